"""An index of records in SQLite: how it is filled, and how it is asked."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from refcheck.errors import ReadError
from refcheck.library.keys import exact_keys, loose_keys
from refcheck.model import Record, Reference
from refcheck.records.stored import from_stored, to_stored

VERSION = 2
_APPLICATION_ID = int.from_bytes(b"RFCK")
_HITS_A_KEY = 200
_MOST_RECORDS = 12
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Row(NamedTuple):
    title: str
    record: str
    keys: list[int]


def row_of(record: Record) -> Row:
    stored = to_stored(record)
    return Row(stored.pop("title", ""), _encode(stored), exact_keys(record) + loose_keys(record))


def is_index(path: Path) -> bool:
    with path.open("rb") as stream:
        header = stream.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == _APPLICATION_ID


def fill(database: sqlite3.Connection, chunks: Iterable[list[Row]]) -> int:
    """Write an index into an empty database, and return the number of works."""
    database.executescript(f"""
        pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -100000;
        pragma application_id = {_APPLICATION_ID}; pragma user_version = {VERSION};
        create table works(id integer primary key, title text, record text);
        create table keys(key integer, work integer, primary key(key, work)) without rowid;
        create temporary table unsorted(key integer, work integer);""")
    count = 0
    for rows in chunks:
        numbered = list(enumerate(rows, count))
        database.executemany("insert into works values(?, ?, ?)", [(n, row[0], row[1]) for n, row in numbered])
        database.executemany("insert into unsorted values(?, ?)", [(key, n) for n, row in numbered for key in row[2]])
        count += len(rows)
    # Sorted first, the keys are written in one pass.
    database.execute("insert or ignore into keys select key, work from unsorted order by key, work")
    database.commit()
    return count


class Index:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, name

    @classmethod
    def open(cls, path: Path) -> "Index":
        index = cls(
            sqlite3.connect(path.absolute().as_uri() + "?mode=ro&immutable=1", uri=True, check_same_thread=False),
            str(path),
        )
        if index._query("pragma user_version")[0][0] > VERSION:
            raise ReadError(str(path), "was built by a newer refcheck; upgrade to read it")
        return index

    def exact(self, reference: Reference) -> list[Record]:
        return self._best(reference, self._hits(exact_keys(reference)), _HITS_A_KEY)

    def loose(self, reference: Reference) -> list[Record]:
        return self._best(reference, self._hits(loose_keys(reference, looking=True)), _MOST_RECORDS)

    def _hits(self, keys: list[int]) -> dict[int, tuple[str, str]]:
        query = f"select id, title, record from keys join works on id = work where key = ? limit {_HITS_A_KEY}"
        return {number: (title, record) for key in keys for number, title, record in self._query(query, key)}

    def _best(self, reference: Reference, hits: dict[int, tuple[str, str]], most: int) -> list[Record]:
        cited = reference.title.lower()
        ranked = sorted(hits.values(), key=lambda hit: -ratio(cited, hit[0].lower()))
        try:
            return [from_stored(json.loads(record) | {"title": title}) for title, record in ranked[:most]]
        except (ValueError, TypeError, KeyError):
            raise ReadError(self._name, "is damaged; build it again") from None

    def _query(self, query: str, *values: int) -> list[tuple[int, str, str]]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise ReadError(self._name, f"is damaged ({error}); build it again") from None
