"""The functions that programs call."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from refcheck import readers
from refcheck.errors import NoReferencesError, RefcheckError
from refcheck.model import Bibliography, Found, Name, Record, Reference, Work
from refcheck.readers.entries import UnreadableEntryError, make_reference
from refcheck.results import Report, Result
from refcheck.selection import select
from refcheck.settings import Settings, load_settings
from refcheck.text.csl import as_text

if TYPE_CHECKING:  # reading alone, and --help, need none of the judge
    from refcheck.checking import Run

AnyPath = str | PathLike[str]
Source = AnyPath | Reference | Mapping[str, Any]
_LONGEST_FILE_NAME = 255
_TEXTS = [field.name for field in fields(Work) if field.name not in ("kind", "authors", "et_al")]


class Options(TypedDict, total=False):
    """They mirror the command's flags. One that is None comes from the environment or the settings file."""

    library: AnyPath | Iterable[AnyPath] | None
    closed_world: bool | None
    cited_in: AnyPath | Iterable[AnyPath] | None
    offline: bool | None
    refresh: bool | None
    similarity: bool | None
    fail_on: str | Iterable[str] | None
    allow_incomplete: bool | None
    timeout: float | None
    mailto: str | None
    openalex_key: str | None
    ncbi_key: str | None
    cache_dir: AnyPath | None


def read(path: AnyPath) -> Bibliography:
    """The references in a file or in a directory's .bib files, or those that a document cites. Uses no network."""
    return select([Path(path)])


def parse(text: str, file: str = "<text>") -> Bibliography:
    """The references in text of any format that is read, or none. `file` names it in findings."""
    try:
        return readers.parse(text, file)
    except NoReferencesError:
        return Bibliography()


def check(
    source: Source | Iterable[Source | Bibliography],
    *,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[Options],
) -> Report:
    """Check a file, a directory, references from `read` or `parse`, dicts, or several of them.

    `progress` is called with the number of references done and their total, when it changes. Bad input raises
    RefcheckError. A service that fails raises nothing: its references are unverified, and `report.complete` is false.
    """
    return Report.of(_run(source, options).to_the_end(progress).report)


def check_each(
    source: Source | Iterable[Source | Bibliography], **options: Unpack[Options]
) -> Generator[Result, None, None]:
    """As `check`, but yields each result as it settles. Closing the generator stops the requests."""
    run = _run(source, options)

    def results() -> Generator[Result, None, None]:
        with closing(run.settling()) as settling:
            yield from map(Result.of, settling)

    return results()


def cite(query: str, **options: Unpack[Options]) -> Found:
    """The record for a DOI, an arXiv id, a PMID, an ISBN, a title or a pasted reference, if the match is sure."""
    from refcheck.checking import find_lock
    from refcheck.citing import find_works

    if not isinstance(query, str):
        raise RefcheckError(f"cite takes a string, not {type(query).__name__}")
    [found] = find_works([query], _settings(options, None), find_lock(None), time.monotonic())
    return found


def as_bibtex(record: Record, key: str = "") -> str:
    """A record as a BibTeX entry. Without `key`, one is made from its author, year and title."""
    from refcheck.report import entries

    return entries.as_bibtex(record, key)


def as_csl(record: Record, key: str = "") -> dict[str, Any]:
    """A record as an item of CSL-JSON."""
    from refcheck.report import entries

    return entries.as_csl(record, key)


def _settings(options: Mapping[str, Any], near: Path | None) -> Settings:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument '{unknown[0]}'")
    return load_settings(options, near)


def _run(source: Any, options: Mapping[str, Any]) -> "Run":
    from refcheck.checking import Run, find_lock

    started = time.monotonic()
    is_one = isinstance(source, str | PathLike | Bibliography | Mapping) or not isinstance(source, Iterable)
    items = [source] if is_one else list(source)
    names = (part for item in items if isinstance(item, str) for part in item.split("/"))
    if any("\n" in name or len(name) > _LONGEST_FILE_NAME for name in names):
        raise RefcheckError("check takes paths or references; for text, call check(parse(text))")
    paths = [Path(item) for item in items if isinstance(item, str | PathLike)]
    parts = [_as_bibliography(item, n) for n, item in enumerate(items, 1) if not isinstance(item, str | PathLike)]
    given = Bibliography.join(parts)
    near = paths[0] if paths else Path(given[0].file) if given else None
    settings = _settings(options, near)
    bibliography = select(paths, settings.cited_in, given if parts or not paths else None)
    return Run(bibliography, settings, find_lock(near), started)


def _as_bibliography(item: object, number: int) -> Bibliography:
    try:
        if isinstance(item, Bibliography):
            return replace(item, references=tuple(map(_as_if_read, item)))
        if isinstance(item, Mapping):
            from refcheck.readers.json_references import json_reference

            return Bibliography((json_reference({str(k): v for k, v in item.items()}, str(number), "", number),))
        return Bibliography((_as_if_read(item),))
    except UnreadableEntryError as error:
        raise RefcheckError(f"cannot read item {number}: {error}") from None


def _as_if_read(reference: object) -> Reference:
    """A Reference that was built by hand may hold numbers, links and whole names."""
    from refcheck.readers.authors import parse_authors

    if not isinstance(reference, Reference):
        raise RefcheckError(f"check takes paths, references or dicts, not {type(reference).__name__}")
    values = {field.name: getattr(reference, field.name) for field in fields(reference)}
    if any(not isinstance(values[name], str | int | None) for name in _TEXTS):
        raise RefcheckError("the fields of a Reference are strings or whole numbers, but for its authors")
    values |= {name: str(values[name] or "") for name in (*_TEXTS, "key")}
    people = [values["authors"]] if isinstance(values["authors"], str) else list(values["authors"] or ())
    read = [((person,), False) if isinstance(person, Name) else parse_authors(as_text(person)) for person in people]
    if any(not names for names, _ in read if not isinstance(values["authors"], str)):
        raise RefcheckError("a Reference's authors are each a Name or a string")
    values["authors"] = tuple(name for names, _ in read for name in names)
    values["et_al"] = reference.et_al or any(is_cut for _, is_cut in read)
    return make_reference(**values)
