"""Submissions are read in other processes, and checked in batches so that they share requests."""

import hashlib
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from refcheck.checking import Progress, problems_among, run_check
from refcheck.errors import ReadError, RefcheckError
from refcheck.model import Bibliography, Report
from refcheck.readers.files import files_under
from refcheck.resolve.lock import Lock
from refcheck.screen.output import Output, Row
from refcheck.selection import as_problem
from refcheck.settings import LOCK_FILE, Settings
from refcheck.submission import read_submission
from refcheck.version import __version__

REFERENCES_IN_A_BATCH = 2000
_READ_AHEAD = 100
_MOST_READERS = 8
_LEFT_BY_PROGRAMS = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
Read = tuple[Path, Bibliography]


def screen_folder(
    folder: Path, out: Path, settings: Settings, progress: Progress, warn: Callable[[str], None]
) -> list[Row]:
    started, paths = time.monotonic(), _submissions(folder, out)
    output, title = Output(out), f"Submissions in “{folder.resolve().name}”"
    fingerprints = {path: _fingerprint(path, settings) for path in paths}
    done = {} if settings.refresh else output.rows_of_a_stopped_run()
    rows = [done[fingerprints[path]] for path in paths if fingerprints[path] in done]
    warnings: set[str] = set()
    for batch in _batches(_read_ahead([path for path in paths if fingerprints[path] not in done])):
        references = Bibliography(tuple(reference for _, part in batch for reference in part))
        # A submission's own lock could vouch for anything.
        shared = run_check(references, settings, Lock(out / LOCK_FILE), started=started).report
        for warning in sorted(set(shared.warnings) - warnings):
            warn(warning)
        warnings.update(shared.warnings)
        rows += (output.add(path.name, fingerprints[path], report) for path, report in _apart(shared, batch))
        if len(rows) < len(paths):
            output.rank(title, rows, to_come=len(paths) - len(rows))
        progress(len(rows), len(paths))
    output.rank(title, rows, to_come=0)
    return rows


def _submissions(folder: Path, out: Path) -> list[Path]:
    if not folder.is_dir():
        raise RefcheckError(f"{folder} is not a folder; put the submissions in one")
    if folder.resolve() in (out.resolve(), (out / "submissions").resolve()):
        raise RefcheckError(f"the pages would land among the submissions in {folder}; choose another folder for -o")
    paths = (path for path in folder.iterdir() if not path.name.startswith(_LEFT_BY_PROGRAMS))
    if not (found := sorted(path for path in paths if not out.resolve().is_relative_to(path.resolve()))):
        raise RefcheckError(f"{folder} holds no submissions")
    return found


def _fingerprint(path: Path, settings: Settings) -> str:
    files = [*(files_under(path, "") if path.is_dir() else [path]), *settings.library]
    states = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
    facts = (__version__, path.name, states, settings.closed_world, sorted(settings.fail_on))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _read_ahead(paths: Sequence[Path]) -> Iterator[Read]:
    """A file that kills its reader, as a damaged PDF can, costs only its own row."""
    waiting = deque(paths)
    while waiting:
        try:
            for read in _in_processes(list(waiting)):
                waiting.popleft()
                yield read
        except BrokenProcessPool:
            path = waiting.popleft()
            try:
                yield from _in_processes([path])
            except BrokenProcessPool:
                yield path, _unreadable(ReadError(str(path), "the reader crashed on it"))


def _in_processes(paths: Sequence[Path]) -> Iterator[Read]:
    workers = min(len(paths), os.cpu_count() or 1, _MOST_READERS)
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    futures: Iterator[Future[Bibliography]] = (pool.submit(_read, path) for path in paths)
    try:
        ahead = deque(islice(futures, _READ_AHEAD))
        for path in paths:
            yield path, ahead.popleft().result()
            ahead.extend(islice(futures, 1))
    finally:
        pool.shutdown(cancel_futures=True)


def _read(path: Path) -> Bibliography:
    try:
        if not (path.is_file() or path.is_dir()):
            raise ReadError(str(path), "not a file or a folder")
        return read_submission(path)
    except ReadError as error:
        return _unreadable(error)
    except Exception as error:  # whatever one submission does, the others are screened
        return _unreadable(ReadError(str(path), str(error).replace(str(path), path.name) or type(error).__name__))


def _unreadable(error: ReadError) -> Bibliography:
    return Bibliography((), (as_problem(error),))


def _batches(submissions: Iterable[Read]) -> Iterator[list[Read]]:
    batch: list[Read] = []
    for submission in submissions:
        batch.append(submission)
        if sum(len(part) for _, part in batch) >= REFERENCES_IN_A_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _apart(shared: Report, batch: Sequence[Read]) -> Iterator[tuple[Path, Report]]:
    results = iter(shared.results)
    for path, part in batch:
        own = tuple(islice(results, len(part)))
        yield path, replace(shared, results=own, problems=(*part.problems, *problems_among(own)), warnings=())
