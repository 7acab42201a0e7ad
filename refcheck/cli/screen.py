import sys
from pathlib import Path
from typing import Any

import click

from refcheck.cli.shared import PATH, progress_bar, settings_from, source_options, warn
from refcheck.screen.output import summary_of
from refcheck.screen.run import screen_folder
from refcheck.text.inert import inert


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT", help="The folder for the pages and the CSV.")
@source_options
def screen(folder: Path, output: Path, **options: Any) -> None:
    """Check a folder of submissions, and rank them worst first.

    Each file, archive or subfolder of DIR is one submission. OUT gets index.html, summary.csv and a page for each.
    If the run is stopped, the same command goes on from there.

    Exit codes: 0 all passed; 1 one did not pass, or could not be read; 2 bad usage; 3 a source failed.
    """
    with progress_bar("Screening") as progress:
        rows = screen_folder(folder, output, settings_from(options, ()), progress, warn)
    click.echo(f"{summary_of(rows)}\n{inert(str(output / 'index.html'))}")
    codes = {row.exit_code for row in rows}
    sys.exit(1 if codes & {1, 2} else max(codes))
