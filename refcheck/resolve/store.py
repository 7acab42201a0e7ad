"""The answers that need no request: this run's, the lock's and the cache's, and how long each is trusted."""

import time
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from refcheck.evidence import Answer, Failure, Question, is_absence
from refcheck.profiles import profile_of
from refcheck.resolve.cache import Cache
from refcheck.text.words import query_words

DAY = 86400
ABSENCE_DAYS = 2  # when a verdict rests on it
RECORD_DAYS = 14  # a record may be retracted at any time
SEARCH_DAYS = 90
_FEWEST_TELLING_WORDS = 3


@dataclass
class Store:
    cache: Cache
    locked: Mapping[Question, Answer]
    offline: bool
    refresh: bool
    inherited: Set[Question] = frozenset()  # locked by version 1, whose ladder asked other questions
    fresh: dict[Question, Answer | Failure] = field(default_factory=dict)

    def get(self, question: Question, doubting_absence: bool) -> Answer | Failure | None:
        """None means that the service must be asked."""
        if question in self.fresh:
            outcome = self.fresh[question]
            return self.stale(question) or outcome if isinstance(outcome, Failure) else outcome
        if self.offline:
            return self.stale(question)
        if self.refresh:
            return None
        if (locked := self._locked(question)) and not (doubting_absence and is_absence(question, locked)):
            return locked
        answer = self.cache.get(question)
        return answer if answer and _is_current(question, answer, doubting_absence) else None

    def _locked(self, question: Question) -> Answer | None:
        """A lock must not hide a retraction that this machine has learned of since."""
        locked = self.locked.get(question)
        if locked and locked.records:
            cached = self.cache.get(question)
            if cached and cached.time > locked.time and any(record.retracted for record in cached.records):
                return cached
        return locked

    def predates(self, question: Question) -> bool:
        """Whether we are offline with a lock that was made before the question's source was known."""
        return self.offline and bool(self.inherited) and profile_of(question.source).since_lock > 1

    def inherited_about(self, text: str) -> dict[Question, Answer]:
        """The searches that version 1 made for a formatted reference, wherever it took the title to end."""
        given = set(query_words(text))
        asked = (question for question, searched in self._inherited_words if searched <= given)
        return {question: self.locked[question] for question in asked}

    @cached_property
    def _inherited_words(self) -> list[tuple[Question, set[str]]]:
        searches = ((q, set(query_words(q.text))) for q in self.inherited if q.kind in ("title", "search"))
        return sorted((question, words) for question, words in searches if len(words) >= _FEWEST_TELLING_WORDS)

    def is_doubtful(self, question: Question, answer: Answer) -> bool:
        """Whether an answer would be asked again if a verdict rested on its absences."""
        if self.offline or question in self.fresh or not is_absence(question, answer):
            return False
        return answer is self.locked.get(question) or not _is_current(question, answer, doubting_absence=True)

    def put(self, outcomes: Mapping[Question, Answer | Failure]) -> None:
        self.fresh |= outcomes
        self.cache.put({question: answer for question, answer in outcomes.items() if isinstance(answer, Answer)})

    def stale(self, question: Question) -> Answer | None:
        """Old evidence is better than none. But an old absence in the cache accuses nobody."""
        if locked := self._locked(question):
            return locked
        answer = self.cache.get(question)
        return answer if answer and (answer.records or self.offline or _is_current(question, answer, True)) else None


def _is_current(question: Question, answer: Answer, doubting_absence: bool) -> bool:
    days = SEARCH_DAYS
    if doubting_absence and is_absence(question, answer):
        days = ABSENCE_DAYS
    elif question.kind in ("doi", "single") or any(profile_of(r.source).knows_retractions for r in answer.records):
        days = RECORD_DAYS
    return time.time() - answer.time < days * DAY
