"""The limits that a service sets, kept by every thread, and by every process that has the same folder."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_LONGEST_QUEUE = 300  # seconds; a later turn was written before the clock was set back
_LONGEST_MEMORY = 7 * 86400
_POLL = 0.02


class SharedNumber:
    """In a file if that works, and in this process in any case."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._own, self._lock = path, 0.0, threading.Lock()

    def get(self) -> float:
        with suppress(OSError, ValueError):
            if self._path and time.time() - self._path.stat().st_mtime < _LONGEST_MEMORY:
                return float(self._path.read_bytes())
        return self._own

    def set(self, value: float) -> None:
        self._own = value
        if self._path:
            try:
                self._path.write_text(repr(value))
            except OSError:
                self._path = None

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._lock, ExitStack() as stack:
            with suppress(OSError):
                if self._path:
                    stack.enter_context(FileLock(f"{self._path}.lock", timeout=1))
            yield


class Pacer:
    """Keeps the starts of requests apart."""

    def __init__(self, path: Path | None = None) -> None:
        self._next = SharedNumber(path)

    def delay(self) -> float:
        delay = self._next.get() - time.time()
        return delay if 0 < delay < _LONGEST_QUEUE else 0

    def reserve(self, interval: float) -> float:
        """Take the next turn, and return the seconds until it."""
        with self._next.alone():
            delay = self.delay()
            self._next.set(time.time() + delay + interval)
        return delay

    def hold(self, seconds: float) -> None:
        with self._next.alone():
            self._next.set(time.time() + max(self.delay(), seconds))


class Slots:
    """Keeps the number of open requests down."""

    def __init__(self, count: int, path: Path | None = None) -> None:
        self._own = threading.Semaphore(count)
        self._files = [f"{path}.{number}.lock" for number in range(count)] if path else []

    @contextmanager
    def one(self, over: threading.Event) -> Iterator[None]:
        """Waits for a slot, or until the run is `over`."""
        with self._own, ExitStack() as stack:
            with suppress(OSError):
                while self._files and not any(_took(file, stack) for file in self._files):
                    if over.wait(_POLL):
                        break
            yield


def _took(file: str, stack: ExitStack) -> bool:
    try:
        stack.enter_context(FileLock(file, blocking=False))
    except Timeout:
        return False
    return True
