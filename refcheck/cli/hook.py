import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, settings_from, show_text, source_options
from refcheck.gate.repository import references_in_repository, staged_changes, staged_copy
from refcheck.model import Report
from refcheck.report.wording import inert
from refcheck.resolve.lock import FILE_NAME

SECONDS = 28  # with start-up and the report, under 30


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[CHANGED]...")
@click.option("--staged", is_flag=True, help="Check what git has staged, as a plain git hook must.")
@click.option("--fail-on", multiple=True, metavar="LIST", help="What blocks a commit, as for 'check'.")
@cited_in_option
@source_options
def hook(files: tuple[Path, ...], staged: bool, **options: Any) -> None:
    """The check that a commit runs: only cited entries, for at most 30 s, and not blocked by being offline.

    With --offline it uses only refcheck.lock and libraries, and blocks a commit that cites something unlocked.
    """
    started = time.monotonic()
    changed = staged_changes() if staged else list(files)
    if staged and not changed:
        return
    settings = settings_from(options, changed)
    only_lock = bool(options["offline"])
    settings = replace(
        settings,
        timeout=options["timeout"] or min(settings.timeout or SECONDS, SECONDS),
        allow_incomplete=not only_lock,
        similarity=False,
        library=tuple(map(Path.absolute, settings.library)),
        # What passes with only the lock must pass in a fresh clone.
        cache_dir=None if only_lock else settings.cache_dir and settings.cache_dir.absolute(),
    )
    nearest = changed[0] if changed else None
    with staged_copy() if staged else nullcontext():
        changed = [] if any(file.name == FILE_NAME for file in changed) else changed
        bibliography = references_in_repository(changed, settings.cited_in)
        report = checked(bibliography, settings, find_lock(nearest), started).report
    show_text(report)
    for line in _next_steps(report, only_lock):
        click.echo(inert(line))
    sys.exit(report.exit_code)


def _next_steps(report: Report, only_lock: bool) -> Iterator[str]:
    if not report.complete and only_lock:
        yield f"Some entries are not in {FILE_NAME}. Run 'refcheck lock', and commit {FILE_NAME}."
    elif not report.complete:
        yield "Entries that are not checked yet do not block a commit; the next one goes on from here."
    if report.exit_code != 1:
        return
    yield "The commit is blocked. Mend what is reported above, or:"
    failing = [result for result in report if result.fails(report.fail_on)]
    if any(result.certain and result.verdict == "partial" for result in failing):
        yield "  apply the corrections that are certain:  refcheck fix --write"
    for result in failing[:1]:
        entry = shlex.join([result.reference.file, result.key])
        yield f"  vouch for an entry that you checked:     refcheck accept {entry} --reason '...'"
    yield "  skip the check this once:                git commit --no-verify"
