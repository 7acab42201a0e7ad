import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, colour, settings_from, source_options
from refcheck.errors import RefcheckError
from refcheck.gate.fixes import Fixed, fix_file, results_by_file
from refcheck.gate.repository import named_or_all
from refcheck.gate.rewrites import Requests
from refcheck.gate.splicing import unified_diff
from refcheck.model import Report
from refcheck.readers.files import read_bytes, readable
from refcheck.report.wording import counted
from refcheck.text.inert import inert
from refcheck.writing import refuse_if_read_only, write_atomically


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("--write", is_flag=True, help="Apply the corrections.")
@click.option("--replace", "keys", multiple=True, metavar="KEY", help="Give this entry all of its record's fields.")
@click.option("--published", is_flag=True, help="Move preprints to their published versions.")
@click.option("--add-dois", is_flag=True, help="Add the DOIs that are missing.")
@cited_in_option
@source_options
def fix(
    files: tuple[Path, ...], write: bool, keys: tuple[str, ...], published: bool, add_dois: bool, **options: Any
) -> None:
    """Show the corrections to .bib files that are certain, and any that you ask for, as a diff.

    With no file, takes what the hook checks. Exits as a check would afterwards: 1 while anything is still wrong.
    """
    settings = replace(settings_from(options, files), seeks_publication=published)
    bibliography = named_or_all(files, settings)
    names = list(dict.fromkeys(reference.file for reference in bibliography))
    contents = {file: read_bytes(Path(file)) for file in names if file.lower().endswith(".bib")}
    if names and not contents:
        raise RefcheckError(f"{names[0]}: only .bib files can be fixed")
    report = checked(bibliography, settings, find_lock(files[0] if files else None)).report
    _refuse_to_guess(keys, report)
    requests = Requests(keys, published, add_dois)
    fixes = {
        file: fix_file(contents[file], file, results, requests) for file, results in results_by_file(report).items()
    }
    for file, fixed in fixes.items():
        _show(fixed, file)
    if write:
        _write({file: fixed for file, fixed in fixes.items() if fixed.edits}, contents)
    mended = {id(result) for fixed in fixes.values() for result in fixed.mended}
    left = replace(report, results=tuple(result for result in report if id(result) not in mended))
    count = sum(fixed.fields for fixed in fixes.values())
    done = (
        f"corrected {counted(count, 'field')}" if write else f"{counted(count, 'field')} can be corrected; add --write"
    )
    click.echo(done if count else "nothing that can be corrected with certainty", err=True)
    if failing := len([result for result in left if result.fails(report.fail_on)]):
        click.echo(f"{counted(failing, 'reference')} left for you to look at; a check shows why", err=True)
    sys.exit((left if write else report).exit_code)


def _refuse_to_guess(keys: tuple[str, ...], report: Report) -> None:
    for key in keys:
        results = [result for result in report if result.key == key]
        if len(results) != 1:
            raise RefcheckError(f"{'several entries have' if results else 'no checked entry has'} the key '{key}'")
        if not results[0].record:
            raise RefcheckError(f"'{key}' has no record to take its fields from; find the work with 'refcheck cite'")


def _write(fixes: dict[str, Fixed], contents: dict[str, bytes]) -> None:
    """All of the files, or none."""
    for file in fixes:
        refuse_if_read_only(Path(file))
        if read_bytes(Path(file)) != contents[file]:
            raise RefcheckError(f"{file} changed while it was being checked; nothing was written")
    for file, fixed in fixes.items():
        write_atomically(Path(file), fixed.data)


def _show(fixed: Fixed, file: str) -> None:
    for line in map(readable, unified_diff(fixed.before, fixed.edits, file)):
        shade = {"+": "green", "-": "red", "@": "cyan"}.get(line[0])
        ending = "\r" if line.endswith("\r") else ""
        safe = "\t".join(map(inert, line.removesuffix(ending).split("\t"))) + ending
        click.echo(click.style(safe, fg=shade), color=colour())
    for result, name, character in fixed.suggestions:
        value = f"{name} “{result.fields[name].found}”"
        why = f"not written, since pdflatex needs more set-up for “{character}”"
        click.echo(inert(f"{file}:{result.reference.line}: suggestion: {result.key}: {value} ({why})"), err=True)
