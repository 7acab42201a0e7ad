"""Everything known about one reference so far."""

from collections.abc import Iterable
from datetime import date

from refcheck.evidence import Answer, Failure, Question
from refcheck.judge.comparison import Comparison, compare
from refcheck.judge.coverage import Gap, gap_in_coverage
from refcheck.judge.versions import versions_of
from refcheck.model import Record, Reference


class Dossier:
    def __init__(self, reference: Reference, today: date, closed_world: bool = False) -> None:
        self.reference, self.today, self.closed_world = reference, today, closed_world
        self.answers: dict[Question, Answer] = {}
        self.failures: dict[Question, Failure] = {}  # of questions that were needed
        self.records: list[Record] = []
        self.trusted = 0  # how many of the first records are from a library
        self.comparisons: list[Comparison] = []
        self.revision = 0  # changes with whatever could change a label
        self._versions: list[Comparison] | None = []

    def add_answer(self, question: Question, answer: Answer) -> None:
        self.answers[question] = answer
        self.revision += question.kind in ("handle", "single", "venue")  # these speak without adding a record
        self._add(answer.records)

    def add_trusted(self, records: Iterable[Record]) -> None:
        """A library's records. Those from a dump keep the name of their source."""
        self._add(records)
        self.trusted = len(self.records)

    def _add(self, records: Iterable[Record]) -> None:
        for record in records:
            if record not in self.records:
                self.records.append(record)
                self.comparisons += filter(None, [compare(self.reference, record)])
                self._versions = None
                self.revision += 1

    @property
    def gap(self) -> Gap | None:
        return None if self.closed_world else gap_in_coverage(self.reference, self.today, self.records)

    @property
    def versions(self) -> list[Comparison]:
        """The records of the work, the cited version first."""
        if self._versions is None:
            self._versions = versions_of(self.reference, self._sound(), self._is_covered)
        return self._versions

    def _is_covered(self) -> bool:
        return (gap := self.gap) is None or gap.reason == "too_new"

    def _sound(self) -> list[Comparison]:
        """Without OpenAlex's records that the registry of the same DOI shows to be another work's."""
        registered = {record.doi: record for record in self.records if record.source != "openalex" and record.doi}
        related = {c.record.doi: c.title.share for c in self.comparisons if c.authority}
        return [
            c
            for c in self.comparisons
            if c.authority
            or not (c.record.doi in registered and registered[c.record.doi].title)
            or (c.record.doi in related and c.title.share >= min(0.5, related[c.record.doi]))
        ]

    def holder_of(self, doi: str) -> Record | None:
        """The record that a DOI leads to, from its registry if possible."""
        aliased = (
            r for q, answer in self.answers.items() if q.kind == "single" and q.text == doi for r in answer.records
        )
        held = [*(record for record in self.records if record.doi == doi), *aliased]
        return min(held, key=lambda record: record.source == "openalex", default=None)

    def is_unregistered(self, doi: str) -> bool:
        answer = self.answers.get(Question("doi.org", "handle", doi))
        return answer is not None and not answer.registered
