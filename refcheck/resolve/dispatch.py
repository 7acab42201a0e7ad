"""Questions into batches, and batches onto threads: services side by side, each at its own pace."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from queue import Empty, SimpleQueue
from typing import NamedTuple

from refcheck.evidence import Answer, Failure, Question
from refcheck.settings import Settings
from refcheck.sources.routes import Outcomes, Route, Routes

_AFTER_EVERY_STAGE = 99


@dataclass
class _Queue:
    stages: dict[Question, int] = field(default_factory=dict)
    spare: dict[Question, int] = field(default_factory=dict)


class _Done(NamedTuple):
    route: Route
    unanswered: list[Question]
    spare: set[Question]


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._routes = Routes(settings)
        self.conditions = self._routes.conditions
        self._queues: dict[Route, _Queue] = {}
        self._in_flight: dict[Question, int] = {}
        self._needed_since: set[Question] = set()  # asked for again, and not as spare, while in flight
        self._busy: Counter[str] = Counter()
        self._arrivals: SimpleQueue[Outcomes | _Done | BaseException] = SimpleQueue()

    def add(self, question: Question, stage: int, spare: bool) -> None:
        queue = self._queues.setdefault(self._routes.route_of(question), _Queue())
        if question in self._in_flight and not spare:
            self._needed_since.add(question)
        if question in self._in_flight or question in queue.stages:
            return
        if spare:
            queue.spare.setdefault(question, stage)
        else:
            queue.spare.pop(question, None)
            queue.stages[question] = stage

    def send(self, first_stage_only: bool = False) -> list[Question]:
        """Start every batch that is due. Returns the spare questions that found no room."""
        waiting = [number for queue in self._queues.values() for number in (queue.stages | queue.spare).values()]
        earliest = 0 if first_stage_only else min((*waiting, *self._in_flight.values()), default=_AFTER_EVERY_STAGE)
        dropped: list[Question] = []
        # Full batches of records come before single searches, since each settles more.
        for route, queue in sorted(self._queues.items(), key=lambda item: -item[0].size):
            if not queue.stages and queue.spare and (route.service.down or route.pacer.delay() > 1):
                dropped += queue.spare
                queue.spare.clear()
            if self._is_free(route) and (batch := _due(route, queue, earliest)):
                spare = {question for question in batch if question not in queue.stages}
                self._in_flight |= {q: queue.stages.pop(q) if q in queue.stages else queue.spare.pop(q) for q in batch}
                self._busy[route.service.name] += 1
                threading.Thread(target=self._work, args=(route, batch, spare), daemon=True).start()
        return dropped

    def receive(self, wait: float) -> Outcomes:
        """Whatever has arrived, waiting up to `wait` seconds for the first of it."""
        outcomes: dict[Question, Answer | Failure] = {}
        try:
            while True:
                arrival = self._arrivals.get(timeout=wait)
                wait = 0
                if isinstance(arrival, BaseException):
                    raise arrival
                if isinstance(arrival, _Done):
                    self._busy[arrival.route.service.name] -= 1
                    self._put_back(arrival)
                else:
                    outcomes |= arrival
        except Empty:
            for question in outcomes:
                del self._in_flight[question]
            return outcomes

    def stop(self) -> None:
        self.conditions.over.set()

    def _is_free(self, route: Route) -> bool:
        """A batch is made up as late as possible, so that it is as full as possible."""
        service = route.service
        return bool(service.down) or (self._busy[service.name] < service.at_once and route.pacer.delay() < 0.03)

    def _put_back(self, done: _Done) -> None:
        for question in done.unanswered:
            is_spare = question in done.spare and question not in self._needed_since
            self.add(question, self._in_flight.pop(question), is_spare)

    def _work(self, route: Route, batch: Sequence[Question], spare: set[Question]) -> None:
        answered: set[Question] = set()
        try:
            for outcomes in route.ask(batch):
                answered.update(outcomes)
                self._arrivals.put(outcomes)
        except BaseException as bug:
            self._arrivals.put(bug)
        self._arrivals.put(_Done(route, [question for question in batch if question not in answered], spare))


def _due(route: Route, queue: _Queue, earliest: int) -> Sequence[Question]:
    waiting = [*islice(queue.stages, route.size), *islice(queue.spare, route.size)]
    if route.service.down:
        return [*queue.stages, *queue.spare]
    batch = route.batch(waiting)
    full = len(batch) < len(queue.stages) or len(queue.stages) == route.size
    nothing_more_is_coming = min((queue.stages | queue.spare).values(), default=_AFTER_EVERY_STAGE) <= earliest
    return batch if full or nothing_more_is_coming else ()
