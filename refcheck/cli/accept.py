import difflib
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, settings_from, source_options, warn
from refcheck.errors import RefcheckError
from refcheck.gate.repository import named_or_all
from refcheck.model import Bibliography
from refcheck.report.wording import inert, status_of
from refcheck.selection import select

_ADOPTED = "already there when refcheck was adopted"


@click.command()
@click.argument("file", type=PATH, required=False)
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option("--reason", help="Why the entry is right. Reports show it.")
@click.option("--all", "everything", is_flag=True, help="Accept every entry that fails now, to adopt the hook.")
@cited_in_option
@source_options
def accept(file: Path | None, keys: tuple[str, ...], reason: str | None, everything: bool, **options: Any) -> None:
    """Vouch for an entry, until it is edited. The acceptance is kept in refcheck.lock.

    With --all and no file, takes what the hook checks.
    """
    if everything == bool(keys):
        raise click.UsageError("give a file and a key, or --all")
    if not (everything or (reason and reason.strip())):
        raise click.UsageError("say why, with --reason")
    settings = settings_from(options, [file] if file else [])
    if file and keys:
        bibliography = _entries(select([file]), keys, file)
    else:
        bibliography = named_or_all([file] if file else [], settings.cited_in)
    lock = find_lock(file)
    report, evidence, _ = checked(bibliography, settings, lock)
    accepted = [result for result in report if not everything or result.fails(report.fail_on)]
    if everything and not report.complete:
        raise RefcheckError("some entries could not be checked, so nothing was accepted; run it again")
    lock.accept(accepted, reason or _ADOPTED)
    for result, answers in zip(report, evidence, strict=True):
        lock.keep(result.reference.file, answers)
    lock.save()
    for result in accepted:
        state = "retracted" if result.retracted else status_of(result)
        click.echo(inert(f"accepted {result.key} ({state})"))
    for problem in filter(report.problem_fails, report.problems):
        warn(f"{problem.file}:{problem.line}: {problem.message}; this has to be mended, and cannot be accepted")
    click.echo(inert(f"wrote {lock.path}; commit it"))


def _entries(bibliography: Bibliography, keys: tuple[str, ...], file: Path) -> Bibliography:
    known = [reference.key for reference in bibliography]
    for key in keys:
        if key not in known:
            broken = next((p for p in bibliography.problems if p.key == key and p.code == "unreadable_entry"), None)
            close = "".join(f"; did you mean '{match}'?" for match in difflib.get_close_matches(key, known, 1))
            raise RefcheckError(
                f"{broken.file}:{broken.line}: {broken.message}" if broken else f"{file} has no entry '{key}'{close}"
            )
    return Bibliography(tuple(reference for reference in bibliography if reference.key in keys))
