"""Opening a library, whatever its format."""

import sqlite3
from dataclasses import fields
from functools import lru_cache
from pathlib import Path

from refcheck.errors import ReadError
from refcheck.library.index import Index, fill, is_index, row_of
from refcheck.model import Record, Reference, Work
from refcheck.readers import read
from refcheck.records.common import without_retraction_mark
from refcheck.text.identifiers import arxiv_url, doi_url, is_well_formed
from refcheck.text.venues import claim_of


def open_library(path: Path) -> Index:
    try:
        status = path.stat()
        built = path.is_file() and is_index(path)
    except OSError as error:
        raise ReadError(str(path), (error.strerror or "cannot be read").lower()) from None
    return Index.open(path) if built else _in_memory(path, (path.resolve(), status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _in_memory(path: Path, _revision: object) -> Index:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    fill(database, [list(map(row_of, trusted_records(path)))])
    return Index(database, str(path))


def trusted_records(path: Path) -> list[Record]:
    bibliography = read(path)
    for problem in bibliography.problems:
        # Left out in silence, it would make a real work look fabricated in a closed world.
        if problem.code == "unreadable_entry":
            raise ReadError(problem.file, problem.message, problem.line)
    return list(map(as_record, bibliography))


def as_record(entry: Reference) -> Record:
    values = {field.name: getattr(entry, field.name) for field in fields(Work)}
    title, retracted = without_retraction_mark(entry.title)
    link = doi_url(entry.doi) if is_well_formed(entry.doi) else arxiv_url(entry.arxiv) if entry.arxiv else entry.url
    kind = "preprint" if claim_of(entry).sort == "preprint" else entry.kind
    if kind == "other" and entry.volume:
        kind = "article"
    values |= {"title": title, "kind": kind, "url": link, "venue": claim_of(entry).text}
    return Record(source="library", retracted=retracted, other_venues=(entry.series,) * bool(entry.series), **values)
