"""The folder that a screening writes: a page for each submission, their ranking, and how far the run has come."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from refcheck.model import Report
from refcheck.report import html, wording
from refcheck.report.pages import page
from refcheck.report.spreadsheet import as_csv
from refcheck.writing import naming_failures, refuse_to_lose, write_atomically

_COUNTS = ("fabricated", "suspect", "partial", "retracted", "unverified")
_UNREADABLE = 2  # as an exit code
_LONGEST_NAME = 60


class Row(NamedTuple):
    submission: str
    references: int
    fabricated: int
    suspect: int
    partial: int
    retracted: int
    unverified: int
    note: str
    page: str
    exit_code: int  # as if it had been checked alone


def row_of(name: str, report: Report) -> Row:
    counts = wording.counts_of(report)
    notes = [f"{Path(p.file).name} was not read: {p.message}" for p in report.problems if p.code == "unreadable_file"]
    if not notes and (count := sum(problem.code != "duplicate_work" for problem in report.problems)):
        notes.append(f"{wording.counted(count, 'problem')} in reading it")
    if not report.complete:
        notes.append("incomplete: a source that was needed was not heard")
    fabricated, suspect, partial, retracted, unverified = map(counts.__getitem__, _COUNTS)
    note, link = "; ".join(notes), _page_of(name)
    return Row(name, len(report), fabricated, suspect, partial, retracted, unverified, note, link, report.exit_code)


def _page_of(name: str) -> str:
    """Safe on any file system, and different for names that differ only in what is left out."""
    digest = hashlib.sha256(name.encode(errors="surrogateescape")).hexdigest()[:8]
    return f"submissions/{re.sub('[^A-Za-z0-9]+', '-', name)[:_LONGEST_NAME].strip('-') or 'paper'}-{digest}.html"


def summary_of(rows: Sequence[Row]) -> str:
    counts = {f"with {name} references": sum(bool(getattr(row, name)) for row in rows) for name in _COUNTS[:-1]}
    counts["not read, or only in part"] = sum(row.exit_code == _UNREADABLE for row in rows)
    total = wording.counted(sum(row.references for row in rows), "reference")
    found = "".join(f"; {count:,} {what}" for what, count in counts.items() if count)
    return f"{wording.counted(len(rows), 'submission')}, {total}{found}"


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self.index, self._table = folder, folder / "index.html", folder / "summary.csv"
        self._unfinished = folder / ".unfinished.jsonl"
        with naming_failures(folder):
            (folder / "submissions").mkdir(parents=True, exist_ok=True)
        refuse_to_lose(self.index)
        refuse_to_lose(self._table)

    def rows_of_a_stopped_run(self) -> dict[str, Row]:
        """By the fingerprint of each submission, which names the version that wrote it."""
        rows = {}
        for line in self._unfinished.read_bytes().splitlines() if self._unfinished.is_file() else ():
            with suppress(ValueError, TypeError):  # the run may have stopped within a line
                fingerprint, *values = json.loads(line)
                rows[fingerprint] = Row(*values)
        return {fingerprint: row for fingerprint, row in rows.items() if (self.folder / row.page).is_file()}

    def add(self, name: str, fingerprint: str, report: Report) -> Row:
        row = row_of(name, report)
        write_atomically(self.folder / row.page, html.render(report, name).encode())
        if report.complete:
            with naming_failures(self._unfinished), self._unfinished.open("a", encoding="ascii") as stream:
                stream.write("\n" + json.dumps([fingerprint, *row]))
        return row

    def rank(self, title: str, rows: Iterable[Row], to_come: int) -> None:
        ranked = sorted(rows, key=_badness)
        remarks = [f"Unfinished: {to_come:,} more to check. The same command goes on from here."] if to_come else []
        values = {"title": title, "summary": summary_of(ranked), "remarks": remarks, "counts": _COUNTS}
        write_atomically(self.index, page("screen.html", rows=[row._asdict() for row in ranked], **values).encode())
        write_atomically(self._table, as_csv([Row._fields, *ranked]).encode())
        if not to_come:
            self._unfinished.unlink(missing_ok=True)


def _badness(row: Row) -> tuple[object, ...]:
    """One that was not read needs a person more than one that is merely unverified."""
    worst = (-row.fabricated, -row.suspect, -row.partial, -row.retracted)
    return (*worst, row.exit_code != _UNREADABLE, -row.unverified, row.submission)
