import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from refcheck.cli.shared import PATH, cited_in_option, colour, settings_from, source_options
from refcheck.documents import DOCUMENT_SUFFIXES
from refcheck.gate.fingerprint import fingerprint_of
from refcheck.gate.git import staged_changes, staged_contents
from refcheck.gate.memory import Memory
from refcheck.gate.repository import scope_of
from refcheck.model import Report
from refcheck.readers.files import in_place_of_files
from refcheck.settings import LOCK_FILE, Settings, find_lock_path

SECONDS = 28  # with start-up and the report, under 30
_BEARS_ON_EVERYTHING = (LOCK_FILE, "refcheck.toml", "pyproject.toml", "latexmkrc", ".latexmkrc")


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[CHANGED]...")
@click.option("--staged", is_flag=True, help="Check what git has staged, as a plain git hook must.")
@click.option("--changed", "only_changed", is_flag=True, help="With no file, check only what an earlier run left.")
@click.option("--fail-on", multiple=True, metavar="LIST", help="What blocks a commit, as for 'check'.")
@cited_in_option
@source_options
def hook(files: tuple[Path, ...], staged: bool, only_changed: bool, **options: Any) -> None:
    """The check that a commit runs: only cited entries, for at most 30 s, and not blocked by being offline.

    With --offline it uses only refcheck.lock and libraries, and blocks a commit that cites something unlocked.
    """
    started, memory = time.monotonic(), Memory.recall()
    changed = [*(staged_changes() if staged else files), *map(Path, memory.unchecked)]
    everything = not (files or staged or only_changed) or any(file.name in _BEARS_ON_EVERYTHING for file in changed)
    if not (changed or everything):
        return
    unstaged = staged_contents(untracked_as_empty=LOCK_FILE) if staged else {}
    with in_place_of_files(unstaged):
        # The settings and the lock are those nearest to a file that may bear on a reference.
        nearest = sorted(changed, key=lambda file: file.suffix.lower() not in (".bib", *DOCUMENT_SUFFIXES))[:1]
        settings = _for_a_commit(settings_from(options, nearest), options)
        scope = scope_of(None if everything else changed, settings)
        lock_path = find_lock_path(nearest[0] if nearest else None)
        is_idle = not (scope.documents or scope.unused or memory.unchecked)
        if is_idle or (not memory.unchecked and fingerprint_of(scope, settings, lock_path) in memory.passed):
            return
        from refcheck.checking import run_check  # most commits change no reference, and need none of the judge
        from refcheck.resolve.lock import read_lock

        checked = run_check(scope.references(), settings, read_lock(lock_path), started=started)
        if (report := checked.report).exit_code:
            _explain(report, str(lock_path), list(unstaged))
        else:
            if checked.all_answered and report.complete and (passed := fingerprint_of(scope, settings, lock_path)):
                memory.add_pass(passed)
            _remark(report, memory)
    sys.exit(report.exit_code)


def _for_a_commit(settings: Settings, options: dict[str, Any]) -> Settings:
    only_lock = bool(options["offline"])
    return replace(
        settings,
        timeout=options["timeout"] or min(settings.timeout or SECONDS, SECONDS),
        allow_incomplete=not only_lock,
        similarity=False,
        cache_dir=None if only_lock else settings.cache_dir,  # what passes with only the lock must pass in a clone
    )


def _remark(report: Report, memory: Memory) -> None:
    from refcheck.report import hook as output

    told = set(memory.told)
    new = [remark for remark in output.remarks_of(report) if remark.identity not in told]
    for line in output.passing(report, new):
        click.echo(line)
    memory.told += [remark.identity for remark in new]
    memory.unchecked = sorted({r.reference.file for r in report if r.reason == "source_failed" and r.accepted is None})
    memory.save()


def _explain(report: Report, lock: str, unstaged: list[Path]) -> None:
    from refcheck.gate.fixes import mendable
    from refcheck.report import hook as output
    from refcheck.text.inert import inert

    click.echo(output.blocking(report), nl=False, color=colour())
    if unstaged:
        click.echo(inert(f"The hook reads what is staged, and {', '.join(map(str, unstaged))} has other changes."))
    if report.exit_code == 1:
        click.echo("\n".join(output.ways_out(report, mendable(report), lock)))
    else:
        click.echo(f"The commit is blocked: some cited entries are not in {LOCK_FILE}. To add them:")
        click.echo(f"  refcheck lock && git add {output.as_typed([lock])}")
