import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, cited_in_option, settings_from, source_options
from refcheck.documents import is_document
from refcheck.gate.repository import named_or_all
from refcheck.report.wording import summary_line
from refcheck.resolve.lock import updating
from refcheck.text.inert import inert


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@cited_in_option
@source_options
def lock(files: tuple[Path, ...], **options: Any) -> None:
    """Write the evidence for these files to refcheck.lock, so that a clone needs no request.

    With no file, locks what the hook checks. Exits 0 whatever the verdicts, or 3 if a source failed.
    """
    settings = settings_from(options, files)
    settings = replace(settings, offline=bool(options["offline"]))  # a settings file may keep only checks offline
    bibliography = named_or_all(files, settings)
    found = find_lock(files[0] if files else None)
    report, evidence, all_answered = checked(bibliography, settings, found)
    # Of a .bib that is locked only as far as one document cites it, another may need the rest.
    in_part = files and (settings.cited_in or any(map(is_document, files)))
    with updating(found.path) as stored:
        if all_answered:  # or else a failure would throw out what is locked
            stored.forget(() if in_part else {*map(str, files), *(reference.file for reference in bibliography)})
        for result, answers in zip(report, evidence, strict=True):
            stored.keep(result.reference.file, answers)
        if settings.refresh and all_answered:
            stored.refreshed = date.today()
    click.echo(inert(f"{stored.path}: {summary_line(report)}"))
    sys.exit(0 if all_answered else 3)
