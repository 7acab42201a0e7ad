"""Building an index from dumps, in bounded memory."""

import gc
import os
import signal
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from refcheck.errors import ReadError, RefcheckError
from refcheck.library.dumps import chunks, is_part_of_a_dump, rows_of
from refcheck.library.index import Row, fill
from refcheck.writing import refuse_to_lose, replacing

_MOST_WORKERS = 6


def build_index(dumps: Sequence[Path], output: Path, progress: Callable[[int, int], None]) -> int:
    """Returns the number of works. `output` is replaced only by a whole index."""
    files = [file for dump in dumps for file in _files(dump)]
    refuse_to_lose(output)
    if output.exists() and not output.is_file():
        raise RefcheckError(f"cannot write {output}: it is not a file")
    with replacing(output) as temporary:
        try:
            with closing(sqlite3.connect(temporary)) as database:
                count = fill(database, _rows(files, progress))
        except sqlite3.Error as error:
            raise RefcheckError(f"cannot write {output}: {error}") from None
        if not count:
            raise RefcheckError(f"no works found in {', '.join(map(str, dumps))}")
    return count


def _files(dump: Path) -> list[Path]:
    if not dump.exists():
        raise ReadError(str(dump), "no such file or directory")
    parts = (path for path in dump.rglob("*") if is_part_of_a_dump(path.name) and path.is_file())
    return sorted(parts) if dump.is_dir() else [dump]


def _rows(files: Sequence[Path], progress: Callable[[int, int], None]) -> Iterator[list[Row]]:
    total, done = sum(file.stat().st_size for file in files), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(done, total)

    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    pending: deque[Future[list[Row]]] = deque()
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        for file in files:
            for chunk in chunks(file, advance):
                pending.append(pool.submit(rows_of, chunk))
                if len(pending) > workers + 1:  # reading must not run ahead of writing
                    yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the build
    gc.freeze()
