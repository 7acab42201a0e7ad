import difflib
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, colour, settings_from, source_options
from refcheck.errors import RefcheckError
from refcheck.gate.fixes import Fixed, fix_file
from refcheck.gate.repository import named_or_all
from refcheck.readers.files import read_bytes
from refcheck.report.wording import inert
from refcheck.writing import write_atomically


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("--write", is_flag=True, help="Apply the corrections.")
@cited_in_option
@source_options
def fix(files: tuple[Path, ...], write: bool, **options: Any) -> None:
    """Show the corrections to .bib files that are certain, as a diff.

    With no file, takes what the hook checks. Exits as a check would afterwards: 1 while anything is still wrong.
    """
    settings = settings_from(options, files)
    bibliography = named_or_all(files, settings.cited_in)
    names = list(dict.fromkeys(reference.file for reference in bibliography))
    contents = {file: read_bytes(Path(file)) for file in names if file.lower().endswith(".bib")}
    if names and not contents:
        raise RefcheckError(f"{names[0]}: only .bib files can be fixed")
    report = checked(bibliography, settings, find_lock(files[0] if files else None)).report
    count, mended = 0, set()
    for file, data in contents.items():
        results = [result for result in report if result.reference.file == file]
        fixed = fix_file(data, file, results)
        if write and fixed.fields:
            if read_bytes(Path(file)) != data:
                raise RefcheckError(f"{file} changed while it was being checked; nothing was written to it")
            write_atomically(Path(file), fixed.data)
            left = {id(result) for result, _ in fixed.left}
            mended |= {id(r) for r in results if r.verdict == "partial" and not r.retracted and id(r) not in left}
        _show(fixed, file)
        count += fixed.fields
    fields = f"{count} field{'s' * (count != 1)}"
    done = f"corrected {fields}" if write else f"{fields} can be corrected; add --write to do it"
    click.echo(done if count else "nothing that can be corrected with certainty", err=True)
    sys.exit(replace(report, results=tuple(result for result in report if id(result) not in mended)).exit_code)


def _show(fixed: Fixed, file: str) -> None:
    for line in _diff(fixed, file):
        shade = {"+": "green", "-": "red", "@": "cyan"}.get(line[0])
        safe = "\t".join(map(inert, line.rstrip("\r").split("\t"))) + "\r" * line.endswith("\r")
        click.echo(click.style(safe, fg=shade), color=colour())
    for result, why in fixed.left:
        click.echo(inert(f"{file}:{result.reference.line}: left alone: {result.key}: {why}"), err=True)


def _diff(fixed: Fixed, file: str) -> Iterator[str]:
    before, after = (text.removesuffix("\n").split("\n") for text in (fixed.before, fixed.after))
    return difflib.unified_diff(before, after, file, file, lineterm="") if fixed.fields else iter(())
