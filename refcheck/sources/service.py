"""The one retry policy, and the decision to give up on a service."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from tenacity import RetryCallState, Retrying

from refcheck.evidence import Failure
from refcheck.sources.pacing import Pacer, Slots

T = TypeVar("T")

ATTEMPTS = 4
LONGEST_WAIT = 10
LONGEST_BUSY = 40  # seconds for which a service may turn every request away before it is given up on
_SLOW_START = 0.3
BACKOFF = 0.25
AFTER_A_REFUSAL = 2  # seconds, if the service does not say
# Failures in a row before giving up. A service that has answered in this run is more likely to recover.
PATIENCE = {False: 3, True: 8}


class ServiceError(Exception):
    """A request that failed. `kind` says what may help: trying again, asking for less, waiting, or nothing."""

    def __init__(
        self,
        kind: Literal["passing", "timeout", "rejected", "heavy", "busy", "lasting"],
        cause: str,
        remedy: str = "run again later",
        retry_after: float = 0,
    ) -> None:
        super().__init__(cause)
        self.kind, self.cause, self.remedy, self.retry_after = kind, cause, remedy, retry_after


@dataclass
class Conditions:
    """How the network has behaved in one run."""

    any_answered: bool = False
    any_down: bool = False
    first_timeout: float = math.inf  # by time.monotonic
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def nothing_answers(self) -> bool:
        return self.any_down and not self.any_answered


@dataclass
class Service:
    """One service during one run."""

    name: str
    url: str
    conditions: Conditions
    at_once: int
    slots: Slots
    mailto: str = ""
    key: str = field(default="", repr=False)
    stop_at_failure_share: float = 1
    wait_for_a_turn: Callable[[], None] = lambda: None  # before a second request for the same questions
    credits_left: int | None = None
    down: Failure | None = None
    _answers: int = 0
    _failures: int = 0
    _strikes: float = 0
    _busy_since: float = math.inf

    def call(self, pacer: Pacer, interval: float, timeout: float, send: Callable[[float], T]) -> T:
        """Run `send(timeout)` in its turn, and again if that may help."""
        retrying = Retrying(retry=self._may_help, wait=_backoff, sleep=self._sleep, reraise=True)
        return retrying(lambda: self._attempt(pacer, interval, timeout, send))

    def _attempt(self, pacer: Pacer, interval: float, timeout: float, send: Callable[[float], T]) -> T:
        with self.slots.one(self.conditions.over):
            self._sleep(0 if self.down else pacer.reserve(interval))
            if self.down or self.conditions.over.is_set():
                raise ServiceError("lasting", "was given up on")
            try:
                result = send(timeout)
            except ServiceError as error:
                if error.kind == "busy":
                    self._wait_out(error)
                elif error.kind != "heavy":
                    pacer.hold(min(error.retry_after, LONGEST_WAIT))
                    self._count(error)
                raise
        if not self._answers:  # the first request sets out late, while its client starts
            pacer.reserve(min(interval, _SLOW_START))
        self._answers, self._strikes, self.conditions.any_answered = self._answers + 1, 0, True
        self._busy_since = math.inf
        return result

    def pace(self, pacer: Pacer, interval: float) -> None:
        self._sleep(pacer.reserve(interval))

    def _wait_out(self, error: ServiceError) -> None:
        self._busy_since = min(self._busy_since, time.monotonic())
        if time.monotonic() - self._busy_since + error.retry_after > LONGEST_BUSY:
            self.down = self.down or Failure(self.name, error.cause, error.remedy)

    def _count(self, error: ServiceError) -> None:
        self._failures += 1
        if error.kind == "timeout":
            self.conditions.first_timeout = min(self.conditions.first_timeout, time.monotonic())
        self._strikes += {"timeout": 3, "rejected": 0.5}.get(error.kind, 1)
        # One request that hangs is bad luck, if other services are answering.
        patience = PATIENCE[self._answers > 0] + (error.kind == "timeout" and self.conditions.any_answered)
        too_many = self._failures >= max(10, self.stop_at_failure_share * (self._answers + self._failures + 1))
        if error.kind == "lasting" or self._strikes >= patience or too_many or self.conditions.nothing_answers:
            self.down = self.down or Failure(self.name, error.cause, error.remedy)
            self.conditions.any_down = True

    def _may_help(self, state: RetryCallState) -> bool:
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, ServiceError) and error.kind == "busy":
            return not self.down
        passing = isinstance(error, ServiceError) and error.kind == "passing"
        retried_timeout = isinstance(error, ServiceError) and error.kind == "timeout" and state.attempt_number == 1
        return (passing or retried_timeout) and not self.down and state.attempt_number < ATTEMPTS

    def _sleep(self, seconds: float) -> None:
        self.conditions.over.wait(seconds)


def _backoff(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, ServiceError) and error.kind == "busy":
        return error.retry_after
    return float(BACKOFF * 2 ** (state.attempt_number - 1))


def seconds_in(retry_after: str | None) -> float:
    return float(retry_after) if retry_after and retry_after.isdecimal() else 0


def status_error(status: int, retry_after: str | None) -> ServiceError:
    """What an HTTP status other than success means."""
    cause = f"answered with status {status}"
    wait = seconds_in(retry_after)
    if wait > LONGEST_WAIT:
        return ServiceError("lasting", f"asked us to stay away for {wait:.0f} s")
    if status in (400, 413, 414, 504):
        return ServiceError("rejected", cause)
    if status in (401, 403):
        return ServiceError("lasting", f"refused us (status {status})", "try from another network")
    return ServiceError("passing", cause, retry_after=wait or (AFTER_A_REFUSAL if status in (406, 429) else 0))


def timed_out() -> ServiceError:
    return ServiceError("timeout", "did not answer in time")


def unreachable() -> ServiceError:
    return ServiceError("passing", "could not be reached", "check your connection, or run again later")


def garbled() -> ServiceError:
    return ServiceError("passing", "sent something other than an answer")
