"""`check`, as programs call it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from refcheck.errors import RefcheckError
from refcheck.model import Bibliography, Name, Reference
from refcheck.results import Report
from refcheck.selection import select
from refcheck.settings import load_settings

AnyPath = str | PathLike[str]


def read(path: AnyPath) -> Bibliography:
    """The references in a file or in a directory's .bib files, or those that a document cites. Uses no network."""
    return select([Path(path)])


def check(
    source: AnyPath | Reference | Iterable[AnyPath | Reference | Bibliography],
    *,
    library: AnyPath | Iterable[AnyPath] | None = None,
    closed_world: bool | None = None,
    cited_in: AnyPath | Iterable[AnyPath] | None = None,
    offline: bool | None = None,
    refresh: bool | None = None,
    similarity: bool | None = None,
    fail_on: str | Iterable[str] | None = None,
    allow_incomplete: bool | None = None,
    timeout: float | None = None,
    mailto: str | None = None,
    openalex_key: str | None = None,
    ncbi_key: str | None = None,
    cache_dir: AnyPath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check a file, a directory, references from `read` or `parse`, or several of them.

    The options mirror the command's flags; one that is None comes from the environment or the settings file.
    `progress` is called with the number of references done and their total. Bad input raises RefcheckError.
    A service that fails raises nothing: its references are unverified, and `report.complete` is false.
    """
    options = {name: value for name, value in locals().items() if name not in ("source", "progress")}
    from refcheck.checking import find_lock, run_check  # reading alone, and --help, need none of the judge

    started = time.monotonic()
    items = [source] if isinstance(source, str | PathLike | Reference | Bibliography) else list(source)
    if any(isinstance(item, str) and ("\n" in item or max(map(len, item.split("/"))) > 255) for item in items):
        raise RefcheckError("check takes paths or references; for text, call check(parse(text))")
    paths = [Path(item) for item in items if isinstance(item, str | PathLike)]
    parts = [_as_bibliography(item) for item in items if not isinstance(item, str | PathLike)]
    given = Bibliography.join(parts)
    near = paths[0] if paths else Path(given[0].file) if given else None
    settings = load_settings(options, near)
    bibliography = select(paths, settings.cited_in, given if parts or not paths else None)
    return Report.of(run_check(bibliography, settings, find_lock(near), progress, started).report)


def _as_bibliography(item: object) -> Bibliography:
    if isinstance(item, Bibliography):
        return item
    if not isinstance(item, Reference):
        raise RefcheckError(f"check takes paths or references, not {type(item).__name__}")
    if not (isinstance(item.year, int | None) and all(isinstance(name, Name) for name in item.authors)):
        raise RefcheckError("a Reference's year is an int, and its authors are a tuple of Name")
    return Bibliography((replace(item, authors=tuple(item.authors)),))
