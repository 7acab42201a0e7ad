import signal
import time
from pathlib import Path

import click

from refcheck.cli.shared import PATH, progress_bar
from refcheck.library.build import build_index
from refcheck.text.inert import inert


@click.command()
@click.argument("dumps", nargs=-1, required=True, type=PATH, metavar="DUMP...")
@click.option("-o", "--output", required=True, type=PATH, help="The index to write, for use with --library.")
def index(dumps: tuple[Path, ...], output: Path) -> None:
    """Build a library from dblp.xml.gz, OpenAlex or Crossref JSON Lines, or arXiv's snapshot.

    A dump may be gzipped, or a folder of parts.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the unfinished file is removed
    started = time.monotonic()
    with progress_bar("Indexing") as progress:
        count = build_index(dumps, output, progress)
    size = output.stat().st_size / 1e6
    click.echo(inert(f"{output}: {count:,} works, {size:,.1f} MB, in {time.monotonic() - started:.0f} s"))
