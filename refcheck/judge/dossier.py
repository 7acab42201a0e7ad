"""Everything known about one reference so far."""

from collections.abc import Iterable
from datetime import date

from refcheck.evidence import Answer, Failure, Question
from refcheck.judge.coverage import Gap, full_index, gap_of
from refcheck.judge.matching import Comparison, Match, compare
from refcheck.judge.titles import LOOSE_SHARE_OF_WORDS, Likeness, match_title
from refcheck.judge.versions import versions_of
from refcheck.model import Record, Reference
from refcheck.profiles import Profile, profile_of
from refcheck.schemes import Scheme, schemes_of


class Dossier:
    def __init__(self, reference: Reference, today: date, closed_world: bool = False) -> None:
        self.reference, self.today, self.closed_world = reference, today, closed_world
        self.answers: dict[Question, Answer] = {}
        self.failures: dict[Question, Failure] = {}  # of questions that were needed
        self.records: list[Record] = []
        self.trusted: list[Record] = []  # those from a library
        self.comparisons: list[Comparison] = []
        self.revision = 0  # changes with whatever could change a label
        self._versions: list[Comparison] | None = []

    def add_answer(self, question: Question, answer: Answer) -> None:
        self.answers[question] = answer
        if not self._is_confirmed():  # an absence speaks too
            self.revision += 1
        self._add(answer.records)

    def add_trusted(self, records: Iterable[Record]) -> None:
        """A library's records. Those from a dump keep the name of their source."""
        self._add(records)
        self.trusted = list(self.records)

    def _add(self, records: Iterable[Record]) -> None:
        for record in records:
            if record not in self.records:
                self.records.append(record)
                self.comparisons += filter(None, [compare(self.reference, record)])
                self._versions = None
                self.revision += 1

    def _is_confirmed(self) -> bool:
        return any(c.match == Match.VERSION for c in self._versions or ()) and not schemes_of(self.reference)

    @property
    def full_index(self) -> Profile | None:
        return full_index(self.reference, self.today, self.records)

    @property
    def gap(self) -> Gap | None:
        """Why the work may be real though no source has it."""
        return None if self.closed_world or self.full_index else gap_of(self.reference, self.today, self.records)

    @property
    def versions(self) -> list[Comparison]:
        """The records of the work, the cited version first."""
        if self._versions is None:
            sound = [c for c in self.comparisons if c.profile.has_authority or not self._is_disowned(c)]
            self._versions = versions_of(sound, Match.LOCATED)
            # A mere likeness is the work only where a record of what is cited should exist.
            if sound and not self._versions and not self.gap:
                self._versions = versions_of(sound, Match.LOOKALIKE)
            elif not self._versions:
                self._versions = versions_of(self._only_book_of_its_title(), Match.LOOKALIKE)
        return self._versions

    def _only_book_of_its_title(self) -> list[Comparison]:
        """A catalog's records with the cited title, if they are all by the same people."""
        alike = [c for c in self.comparisons if c.profile.is_catalog and c.title.likeness == Likeness.SAME]
        is_crowded = any(a.crowded for q, a in self.answers.items() if profile_of(q.source).is_catalog)
        authors = {name.family for c in alike for name in c.record.authors[:1]}
        return alike if len(authors) == 1 and not is_crowded else []

    @property
    def its_book(self) -> Record | None:
        """The book that a chapter is cited from."""
        books = (record for record in self.records if record.kind == "book" and self.reference.kind == "chapter")
        return next((book for book in books if match_title(self.reference.venue, book).likeness >= Likeness.PART), None)

    def _is_disowned(self, copy: Comparison) -> bool:
        """Whether the registry of a record's DOI shows it to be another work's."""
        doi = copy.record.doi
        if not doi or not any(r.doi == doi and r.title and profile_of(r.source).has_authority for r in self.records):
            return False
        shares = [c.title.share for c in self.comparisons if c.record.doi == doi and c.profile.has_authority]
        return not shares or copy.title.share < min(LOOSE_SHARE_OF_WORDS, *shares)

    def has_heard(self, source: Profile) -> bool:
        """Whether it has answered a search for the work with a list that was not crowded."""
        asked = (q for q, answer in self.answers.items() if q.source == source.id and not answer.crowded)
        return any(question.kind in ("title", "loose", "search") for question in asked)

    def holder_of(self, scheme: Scheme, key: str) -> Record | None:
        """The record that an identifier leads to, from its registry if possible."""
        by_alias = (answer.records for q, answer in self.answers.items() if q.kind == "single" and q.text == key)
        held = [record for record in self.records if scheme.is_key_of(key, record)]
        held += [record for records in by_alias for record in records]
        return max(held, key=lambda record: profile_of(record.source).has_authority, default=None)

    def exists(self, scheme: Scheme, key: str) -> bool | None:
        """What an identifier's register says of it. None if it has not been heard."""
        question = scheme.existence_question(key)
        answer = self.answers.get(question) if question else None
        return None if answer is None else answer.registered or bool(answer.records)
