"""refcheck.lock: evidence and acceptances, one JSON object on each line, sorted. docs/formats.md describes it."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from refcheck.errors import ReadError, RefcheckError
from refcheck.evidence import Answer, Question
from refcheck.model import Reference, Result
from refcheck.readers.files import is_file, read_text
from refcheck.records.stored import from_stored, to_stored
from refcheck.resolve.acceptance import Acceptance, entry_of
from refcheck.writing import alone_with, write_atomically

VERSION = 2
OLD_AFTER_DAYS = 90


@dataclass
class Lock:
    path: Path
    refreshed: date | None = None
    answers: dict[Question, Answer] = field(default_factory=dict)
    users: dict[Question, set[str]] = field(default_factory=dict)  # the files that each answer is kept for
    acceptances: dict[str, list[Acceptance]] = field(default_factory=dict)  # by key
    inherited: set[Question] = field(default_factory=set)  # answers that were locked by version 1
    _names: dict[str, str] = field(default_factory=dict)

    def name_of(self, file: str) -> str:
        """A file as the lock names it, the same from any folder and on any system."""
        if file not in self._names:
            self._names[file] = Path(os.path.relpath(Path(file).absolute(), self.path.absolute().parent)).as_posix()
        return self._names[file]

    def acceptance_of(self, reference: Reference) -> Acceptance | None:
        candidates = self.acceptances.get(reference.key, ())
        return next((known for known in candidates if known.holds_for(reference)), None)

    def accept(self, results: Iterable[Result], reason: str) -> None:
        accepted = [
            (
                result.key,
                Acceptance(
                    self.name_of(result.reference.file), entry_of(result.reference), reason, result.retracted, VERSION
                ),
            )
            for result in results
        ]
        for key, new in accepted:
            earlier = self.acceptances.get(key, [])
            self.acceptances[key] = [old for old in earlier if old.file != new.file and old.entry != new.entry]
        for key, new in accepted:
            self.acceptances[key].append(new)

    def revoke(self, key: str, file: str | None) -> None:
        """In one file, or with None in all. An acceptance follows its entry, so one alone is meant wherever it is."""
        known = self.acceptances.get(key)
        if not known:
            raise RefcheckError(f"'{key}' is not accepted in {self.path}")
        others = [acceptance for acceptance in known if file and acceptance.file != self.name_of(file)]
        self.acceptances[key] = others if len(others) < len(known) else []

    def forget(self, files: Iterable[str]) -> None:
        """Stop keeping answers for these files, and for files that are gone."""
        names = set(map(self.name_of, files))
        names |= {name for name in set().union(*self.users.values()) if not (self.path.parent / name).exists()}
        for question, users in self.users.items():
            users -= names
            if not users:
                self.inherited.discard(question)

    def keep(self, file: str, answers: Mapping[Question, Answer]) -> None:
        for question, answer in answers.items():
            if question not in self.answers or not _says_the_same(self.answers[question], answer):
                self.answers[question] = answer
            self.users.setdefault(question, set()).add(self.name_of(file))

    def warning(self, today: date) -> str | None:
        if not (self.answers and self.refreshed and (today - self.refreshed).days > OLD_AFTER_DAYS):
            return None
        return (
            f"{self.path} was last refreshed on {self.refreshed}; run 'refcheck lock --refresh' to pick up retractions"
        )

    def save(self) -> None:
        accepted = [
            {"accept": key, **acceptance._asdict()}
            for key, acceptances in self.acceptances.items()
            for acceptance in acceptances
        ]
        kept = [
            _line(question, answer, self.users[question]) | {"version": 1 if question in self.inherited else VERSION}
            for question, answer in self.answers.items()
            if self.users.get(question)
        ]
        lines = sorted(json.dumps(line, ensure_ascii=False) for line in (*accepted, *kept))
        header = json.dumps({"refcheck_lock": VERSION, "refreshed": str(self.refreshed or date.today())})
        write_atomically(self.path, "".join(line + "\n" for line in (header, *lines)).encode())


@contextmanager
def updating(path: Path) -> Iterator[Lock]:
    """The lock as it is now, saved when the block ends well. Another process that does the same waits its turn."""
    with alone_with(path):
        lock = read_lock(path)
        yield lock
        lock.save()


def read_lock(path: Path) -> Lock:
    """An empty lock if there is no such file."""
    lock = Lock(path)
    for number, line in enumerate(read_text(path).split("\n") if is_file(path) else (), 1):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
            remedy = "delete the marker lines, keeping both sides, then run 'refcheck lock'"
            raise ReadError(str(path), f"holds a merge-conflict marker; {remedy}", number)
        try:
            if line.strip():
                _read_line(lock, json.loads(line), number)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise ReadError(str(path), "this line is damaged; delete it and run 'refcheck lock'", number) from None
    return lock


def _read_line(lock: Lock, line: dict[str, Any], number: int) -> None:
    if "refcheck_lock" in line:
        if line["refcheck_lock"] > VERSION:
            raise ReadError(str(lock.path), "was written by a newer refcheck; upgrade to read it", number)
        lock.refreshed = min(date.fromisoformat(line["refreshed"]), lock.refreshed or date.max)
    elif "accept" in line:
        reason, retracted, version = str(line["reason"]), bool(line["retracted"]), int(line.get("version", 1))
        acceptance = Acceptance(str(line["file"]), dict(line["entry"]), reason, retracted, version)
        known = lock.acceptances.setdefault(line["accept"], [])
        if acceptance not in known:
            known.append(acceptance)
    else:
        question = Question(*line["ask"])
        time = datetime.fromisoformat(line["date"]).replace(tzinfo=UTC).timestamp()
        records = tuple(map(from_stored, line["records"]))
        if question not in lock.answers or time > lock.answers[question].time:  # a merge may leave two
            lock.answers[question] = Answer(records, "crowded" in line, "registered" in line, time)
        lock.users.setdefault(question, set()).update(line["for"])
        if line.get("version", 1) == 1:
            lock.inherited.add(question)


def _line(question: Question, answer: Answer, users: set[str]) -> dict[str, Any]:
    flags = {name: True for name in ("crowded", "registered") if getattr(answer, name)}
    day = str(datetime.fromtimestamp(answer.time, UTC).date())
    return {
        "ask": question,
        "date": day,
        "for": sorted(users),
        **flags,
        "records": list(map(to_stored, answer.records)),
    }


def _says_the_same(old: Answer, new: Answer) -> bool:
    """A count that has crept up is not worth a line in a diff."""
    if old[1:3] != new[1:3] or len(old.records) != len(new.records):
        return False
    return all(
        replace(b, citations=a.citations) == a
        and abs((b.citations or 0) - (a.citations or 0)) <= (a.citations or 0) / 10
        for a, b in zip(old.records, new.records, strict=True)
    )
