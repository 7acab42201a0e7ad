import sys
import time
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, flag, settings_from, show_text, source_options
from refcheck.errors import RefcheckError
from refcheck.gate.repository import named_or_all
from refcheck.readers import parse_bytes
from refcheck.readers.files import read_stream
from refcheck.report import FORMATS, render
from refcheck.report.text import styled
from refcheck.report.wording import summary_line
from refcheck.selection import select
from refcheck.settings import MAY_FAIL
from refcheck.writing import naming_failures, refuse_to_lose, write_atomically

_MANUSCRIPTS = (".tex", ".typ", ".qmd", ".rmd", ".bib", ".bbl", ".ris", ".docx", ".pdf")
_BY_SUFFIX = {".json": "json", ".sarif": "sarif", ".md": "markdown", ".html": "html"}


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("-f", "--format", type=click.Choice(FORMATS), help="Default: text, or what the name of -o suggests.")
@click.option("-o", "--output", type=PATH, help="Write the report to this file.")
@click.option("--summary", type=PATH, help="Also append a Markdown summary to this file.")
@click.option("-v", "--verbose", is_flag=True, help="Show every reference, not only the problems.")
@cited_in_option
@click.option("--fail-on", multiple=True, metavar="LIST", help=f"What gives exit 1, of: {', '.join(MAY_FAIL)}.")
@flag("--allow-incomplete", "Exit 0, not 3, when a source failed.")
@flag("--similarity", "Add the cosine between cited and authentic metadata.")
@source_options
def check(
    files: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    summary: Path | None,
    verbose: bool,
    **options: Any,
) -> None:
    """Check the references in files, in a directory's .bib files, or on standard input (-).

    Reads BibTeX, JSON, RIS, CSV, formatted lists, .bbl, .docx, PDF and archives. For a document, checks what it cites.
    With no file, checks what the hook would.

    Exit codes: 0 passed; 1 a partial, fabricated, suspect, retracted or unreadable entry; 2 bad usage or an
    unreadable file; 3 nothing found wrong, but a source that was needed failed.
    """
    started = time.monotonic()
    paths = [file for file in files if str(file) != "-"]
    settings = settings_from(options, paths)
    piped = parse_bytes(read_stream(sys.stdin.buffer, "<stdin>"), "<stdin>") if len(paths) < len(files) else None
    bibliography = select(paths, settings.cited_in, piped, goes_on=True) if files else named_or_all((), settings)
    lock = find_lock(paths[0] if paths else None)
    if output and str(output) != "-":
        refuse_to_lose(output)
    if summary:
        _refuse_to_append(summary, {*paths, *settings.library, lock.path, *(Path(r.file) for r in bibliography)})
    report = checked(bibliography, settings, lock, started).report
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    if output and str(output) != "-":
        text = click.unstyle(styled(report, verbose)) if format == "text" else render(report, format)
        write_atomically(output, text.encode())
        click.echo(summary_line(report), err=True)
    elif format == "text":
        show_text(report, verbose)
    else:
        click.echo(render(report, format).encode(), nl=False)
    if summary:
        with naming_failures(summary), summary.open("a", encoding="utf-8") as stream:
            stream.write(render(report, "markdown"))
    sys.exit(report.exit_code)


def _refuse_to_append(target: Path, inputs: set[Path]) -> None:
    """Other steps of a CI job write to its summary too, so it may hold anything but the user's own work."""
    if target.resolve() in map(Path.resolve, inputs) or (target.suffix.lower() in _MANUSCRIPTS and target.exists()):
        raise RefcheckError(f"{target} is an input; write the summary to another file")
    if not target.is_file():
        refuse_to_lose(target)
