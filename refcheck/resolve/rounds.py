"""Every reference climbs its ladder at once, so that their questions share requests."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from refcheck.evidence import Answer, Failure, Question
from refcheck.judge.dossier import Dossier
from refcheck.model import Reference, Result
from refcheck.resolve.ladder import Ladder, Step
from refcheck.resolve.store import Store
from refcheck.settings import Settings

if TYPE_CHECKING:
    from refcheck.resolve.dispatch import Dispatcher
    from refcheck.sources.service import Conditions

SECONDS_OF_SILENCE = 5  # after a request has timed out, if no service has answered yet
_POLL = 0.02
_HEAD_START = 100  # references of a long list that go ahead, so that its first results come soon
_WHERE_IT_STANDS = ("key", "aliases", "file", "line")
_CLAIMS = attrgetter(*(f.name for f in fields(Reference) if f.compare and f.name not in _WHERE_IT_STANDS))


class Resolved(NamedTuple):
    position: int
    result: Result
    answers: dict[Question, Answer]


@dataclass(eq=False)
class _Case:
    index: int
    ladder: Ladder
    steps: Iterator[Step]
    vouched: bool
    doubting_absence: bool = False
    online: bool = False  # it has needed a request
    failures: dict[str, Failure] = field(default_factory=dict)  # to warn of, by source
    step: Step | None = None
    awaited: set[Question] = field(default_factory=set)


class Rounds:
    def __init__(self, store: Store, settings: Settings, open_dossier: Callable[[Reference], Dossier]) -> None:
        self.failures: dict[str, Failure] = {}  # one for each source
        self._store, self._settings, self._open_dossier = store, settings, open_dossier
        self._dispatcher: Dispatcher | None = None
        self._waiters: dict[Question, list[_Case]] = defaultdict(list)
        self._ready: deque[_Case] = deque()
        self._until_sending = 0  # cases to advance first, so that their questions share requests
        self._resolved: deque[Resolved] = deque()
        self._out_of_time = False

    def resolve(
        self, references: Sequence[Reference], is_vouched: Callable[[Reference], bool], started: float
    ) -> Generator[Resolved, None, None]:
        """Each as soon as it is settled."""
        # Many papers cite a work in the same words, which are judged once.
        alike: dict[object, list[int]] = defaultdict(list)
        for index, reference in enumerate(references):
            alike[_CLAIMS(reference), is_vouched(reference)].append(index)
        copies = {first: others for first, *others in alike.values()}

        def settled() -> Iterator[Resolved]:
            while self._resolved:
                yield (resolved := self._resolved.popleft())
                for index in copies.pop(resolved.position):
                    yield Resolved(index, replace(resolved.result, reference=references[index]), resolved.answers)

        try:
            # The first step of each, so that new entries are being fetched while the known ones are judged.
            for count, index in enumerate(list(copies), 1):
                self._advance(self._open(index, references[index], is_vouched(references[index])), once=True)
                while count == _HEAD_START < len(references) // 2 and self._ready:
                    self._turn(started)
                yield from settled()
            while copies:
                self._turn(started)
                yield from settled()
        finally:
            if self._dispatcher:
                self._dispatcher.stop()
                self._store.put(self._dispatcher.receive(0))

    def _turn(self, started: float) -> None:
        if self._ready:
            if self._dispatcher and not self._out_of_time and self._until_sending <= 0:
                self._release(self._dispatcher.send(first_stage_only=True))
                self._until_sending = len(self._ready)
            self._until_sending -= 1
            self._advance(self._ready.popleft())
        elif self._dispatcher:
            self._release(self._dispatcher.send())
            outcomes = self._dispatcher.receive(0 if self._ready else _POLL)
            self._store.put(outcomes)
            self._release(list(outcomes))
            if time.monotonic() > self._deadline(self._dispatcher.conditions, started):
                self._out_of_time = True
                self._release(list(self._waiters))

    def _deadline(self, conditions: "Conditions", started: float) -> float:
        """There is none for a run that is making progress, unless the user sets one."""
        silent = conditions.first_timeout + SECONDS_OF_SILENCE if conditions.nothing_answers else math.inf
        return min(started + (self._settings.timeout or math.inf), silent)

    def _open(self, index: int, reference: Reference, vouched: bool, doubting_absence: bool = False) -> _Case:
        ladder = Ladder(self._open_dossier(reference))
        return _Case(index, ladder, ladder.steps(), vouched, doubting_absence)

    def _release(self, questions: Sequence[Question]) -> None:
        for question in questions:
            for case in self._waiters.pop(question, ()):
                case.awaited.discard(question)
                if not case.awaited:
                    self._ready.append(case)

    def _advance(self, case: _Case, once: bool = False) -> None:
        if case.step:
            self._record(case, case.step, {})
        for step in case.steps:
            if self._settings.seeks_publication:
                step = step._replace(wanted=[*step.wanted, *step.spare], spare=())
            known = self._ask(case, step)
            case.step = step if case.awaited else None
            if case.awaited:
                return
            self._record(case, step, known)
            if once:
                self._ready.append(case)
                return
        self._finish(case)

    def _ask(self, case: _Case, step: Step) -> dict[Question, Answer | Failure]:
        """Queue what is not known, and return what is."""
        known = {}
        for question in (*step.needed, *step.wanted, *step.ahead, *step.spare):
            spare = question in step.spare
            if outcome := self._store.get(question, case.doubting_absence):
                known[question] = outcome
            elif not (self._store.offline or self._out_of_time or (spare and not case.online)):
                case.online = True
                self._network().add(question, step.stage, spare)
                if question not in step.ahead and question not in case.awaited:
                    case.awaited.add(question)
                    self._waiters[question].append(case)
        return known

    def _record(self, case: _Case, step: Step, known: dict[Question, Answer | Failure]) -> None:
        """In the order of the step, whichever answer came first, so that every run judges alike."""
        for question in (*step.needed, *step.wanted, *step.spare):
            outcome = known.get(question) or self._store.get(question, case.doubting_absence)
            outcome = outcome or self._store.stale(question) or self._unasked(question)
            if isinstance(outcome, Failure) and self._store.predates(question):
                continue
            if isinstance(outcome, Answer):
                case.ladder.dossier.add_answer(question, outcome)
            elif question in step.needed:
                case.ladder.dossier.failures[question] = outcome
            failure = self._store.fresh.get(question, outcome)
            optional = question in step.spare or (self._store.offline and question not in step.needed)
            if isinstance(failure, Failure) and not (optional or case.vouched):
                case.failures.setdefault(failure.source, failure)

    def _unasked(self, question: Question) -> Failure:
        if self._store.offline:
            return Failure(
                question.source,
                "was not asked, because refcheck is offline",
                "run once online, with 'refcheck lock' for a repository",
            )
        return Failure(question.source, "had not been heard when time ran out", "run again to go on from here")

    def _finish(self, case: _Case) -> None:
        dossier, result = case.ladder.dossier, case.ladder.result()
        if result.reason == "source_failed" and (as_locked := self._as_once_locked(case)):
            result, case.failures = as_locked, {}
        self.failures = case.failures | self.failures
        absence_matters = result.verdict != "correct" and not (result.certain or case.vouched or case.doubting_absence)
        if absence_matters and any(self._store.is_doubtful(*evidence) for evidence in dossier.answers.items()):
            self._ready.append(self._open(case.index, dossier.reference, vouched=False, doubting_absence=True))
        else:
            self._resolved.append(Resolved(case.index, result, dossier.answers))

    def _as_once_locked(self, case: _Case) -> Result | None:
        """Offline, what a lock of version 1 holds for a reference is all there is, unless an edit asks for more."""
        dossier, store = case.ladder.dossier, self._store
        if not store.offline:
            return None
        if dossier.reference.raw and store.inherited.isdisjoint(dossier.answers):  # it is now cut elsewhere
            for question, answer in store.inherited_about(dossier.reference.raw).items():
                dossier.add_answer(question, answer)
        is_covered = not store.inherited.isdisjoint(dossier.answers)
        if not is_covered or any(question.kind == "doi" for question in dossier.failures):
            return None
        dossier.failures.clear()
        result = case.ladder.result()
        venue = result.fields.get("venue")
        may_lack_a_version = venue and venue.label != "correct" and (venue.wrong or dossier.full_index)
        return None if result.verdict == "fabricated" or (result.record and may_lack_a_version) else result

    def _network(self) -> "Dispatcher":
        if not self._dispatcher:
            from refcheck.resolve.dispatch import Dispatcher  # the HTTP clients take longer to import than a warm run

            self._dispatcher = Dispatcher(self._settings)
        return self._dispatcher
