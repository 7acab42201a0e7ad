"""Evidence in an SQLite file that processes share. A cache that does not work is one warning."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from refcheck.evidence import Answer, Question
from refcheck.records.stored import from_stored, to_stored

FILE_NAME = "evidence-1.sqlite"


class Cache:
    def __init__(self, folder: Path | None) -> None:
        self.warning: str | None = None
        self._path = (folder or Path()) / FILE_NAME
        self._writable = True
        self._database: sqlite3.Connection | None = None
        if folder is None:
            return
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, timeout=5, check_same_thread=False)
            self._database.execute("create table if not exists answers(question text primary key, answer text)")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def get(self, question: Question) -> Answer | None:
        if not self._database:
            return None
        try:
            row = self._database.execute("select answer from answers where question = ?", [_key(question)]).fetchone()
            if not row:
                return None
            records, *rest = json.loads(row[0])
            return Answer(tuple(map(from_stored, records)), *rest)
        except sqlite3.Error as error:
            self._give_up(error)
        except (ValueError, TypeError, KeyError, AttributeError):
            pass  # a damaged row is asked again, and overwritten
        return None

    def put(self, answers: Mapping[Question, Answer]) -> None:
        if not (self._database and self._writable and answers):
            return
        rows = [(_key(q), json.dumps([list(map(to_stored, a.records)), *a[1:]])) for q, a in answers.items()]
        try:
            with self._database:
                self._database.executemany("replace into answers values(?, ?)", rows)
        except sqlite3.Error as error:
            self._writable = False
            self._give_up(error, keep_reading=True)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _give_up(self, error: Exception, keep_reading: bool = False) -> None:
        self.warning = self.warning or f"cannot use the cache {self._path} ({error}); going on without it"
        corrupt = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        if corrupt or not keep_reading:
            self.close()
        if corrupt:
            with suppress(OSError):
                self._path.unlink()  # so that the next run starts a new one


def _key(question: Question) -> str:
    return "\t".join(question)
