import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import checked, cited_in_option, settings_from, source_options, warn
from refcheck.errors import RefcheckError
from refcheck.gate.repository import named_or_all, scope_of
from refcheck.model import Bibliography
from refcheck.readers import read
from refcheck.readers.files import is_file
from refcheck.report.wording import status_of
from refcheck.resolve.lock import updating
from refcheck.selection import select
from refcheck.settings import Settings
from refcheck.text.inert import inert

_ADOPTED = "already there when refcheck was adopted"
_LOOKS_LIKE_A_FILE = (".bib", ".tex", ".json")


@click.command()
@click.argument("words", nargs=-1, metavar="[FILE] [KEY]...")
@click.option("--reason", help="Why the entry is right. Reports show it.")
@click.option("--all", "everything", is_flag=True, help="Accept every entry that fails now, to adopt the hook.")
@click.option("--revoke", is_flag=True, help="Take an acceptance back.")
@cited_in_option
@source_options
def accept(words: tuple[str, ...], reason: str | None, everything: bool, revoke: bool, **options: Any) -> None:
    """Vouch for an entry, until it is edited. The acceptance is kept in refcheck.lock.

    A key that only one file has needs no file name. With --all and no file, takes what the hook checks.
    """
    names_a_file = bool(words) and (everything or is_file(Path(words[0])) or words[0].endswith(_LOOKS_LIKE_A_FILE))
    files, keys = ([Path(words[0])], words[1:]) if names_a_file else ([], words)
    if everything == bool(keys) or (everything and revoke):
        raise click.UsageError("give a key, or --all")
    lock = find_lock(files[0] if files else None)
    if revoke:
        with updating(lock.path) as current:
            for key in keys:
                current.revoke(key, str(files[0]) if files else None)
        click.echo(inert(f"revoked {', '.join(keys)}; commit {lock.path}"))
        return
    if not (everything or (reason and reason.strip())):
        raise click.UsageError("say why, with --reason")
    settings = settings_from(options, files)
    if keys:
        bibliography = _entries(
            select(files) if files else _every_entry(settings), keys, str(files[0]) if files else ""
        )
    else:
        bibliography = named_or_all(files, settings)
    report, evidence, _ = checked(bibliography, settings, lock)
    accepted = [result for result in report if not everything or result.fails(report.fail_on)]
    if everything and not report.complete:
        raise RefcheckError("some entries could not be checked, so nothing was accepted; run it again")
    with updating(lock.path) as current:
        current.accept(accepted, reason or _ADOPTED)
        for result, answers in zip(report, evidence, strict=True):
            current.keep(result.reference.file, answers)
    for result in accepted:
        click.echo(inert(f"accepted {result.key} ({'retracted' if result.retracted else status_of(result)})"))
    for problem in filter(report.problem_fails, report.problems):
        warn(f"{problem.file}:{problem.line}: {problem.message}; this has to be mended, and cannot be accepted")
    click.echo(inert(f"wrote {lock.path}; commit it"))


def _every_entry(settings: Settings) -> Bibliography:
    """Of the repository's bibliographies, and of those that its documents use."""
    scope = scope_of(None, settings)
    used = [path for document in scope.documents for path in (*document.bibliographies, *document.whole_lists)]
    files = {path.resolve(): path for path in (*used, *scope.unused)}
    return Bibliography.join(list(map(read, files.values())))


def _entries(bibliography: Bibliography, keys: Sequence[str], file: str) -> Bibliography:
    chosen = Bibliography(tuple(reference for reference in bibliography if reference.key in keys))
    for key in keys:
        files = sorted({reference.file for reference in chosen if reference.key == key})
        if len(files) > 1 and not file:
            raise RefcheckError(f"'{key}' is in {' and '.join(files)}; name the file before the key")
        if files:
            continue
        for problem in bibliography.problems:
            if problem.key == key and problem.fails_always:
                raise RefcheckError(f"{problem.file}:{problem.line}: {problem.message}")
        close = difflib.get_close_matches(key, [reference.key for reference in bibliography], 1)
        hint = f"; did you mean '{close[0]}'?" if close else ""
        raise RefcheckError(f"{file or 'this repository'} has no entry '{key}'{hint}")
    return chosen
