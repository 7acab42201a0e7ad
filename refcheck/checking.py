"""One check from start to end: references and settings in, a report out."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from refcheck.evidence import Answer, Failure, Question
from refcheck.judge.dossier import Dossier
from refcheck.judge.duplicates import duplicate_works
from refcheck.judge.titles import Likeness
from refcheck.model import Bibliography, Note, Problem, Reference, Report, Result
from refcheck.profiles import profile_of
from refcheck.resolve.cache import Cache
from refcheck.resolve.lock import Lock, read_lock
from refcheck.resolve.rounds import Resolved, Rounds
from refcheck.resolve.store import Store
from refcheck.settings import Settings, find_lock_path

Progress = Callable[[int, int], None]


class Checked(NamedTuple):
    report: Report
    evidence: Sequence[Mapping[Question, Answer]]  # for each result
    all_answered: bool  # no request failed, not even one that old evidence stood in for


def find_lock(near: Path | None) -> Lock:
    return read_lock(find_lock_path(near))


def run_check(
    bibliography: Bibliography,
    settings: Settings,
    lock: Lock,
    progress: Progress | None = None,
    started: float | None = None,
) -> Checked:
    return Run(bibliography, settings, lock, started or time.monotonic()).to_the_end(progress)


class Run:
    def __init__(self, bibliography: Bibliography, settings: Settings, lock: Lock, started: float) -> None:
        """`started` is the moment, by time.monotonic, from which the timeout counts."""
        self._bibliography, self._settings, self._lock, self._started = bibliography, settings, lock, started
        self._today = date.today()
        self._resolved: list[Resolved] = []
        self._failures: list[Failure] = []
        self._cache_warning: str | None = None
        if settings.similarity:
            from refcheck.similarity import load_model

            load_model()  # if it is missing, say so before any request

    def settling(self) -> Generator[Result, None, None]:
        with closing(self._resolving()) as results:
            yield from (self._with_similarity([result])[0] for result in results)

    def to_the_end(self, progress: Progress | None = None) -> Checked:
        settings = self._settings
        with closing(self._resolving()) as results:
            for done, _ in enumerate(results, 1):
                if progress:
                    progress(done, len(self._bibliography))
        resolved = sorted(self._resolved, key=lambda each: each.position)
        in_order = self._with_similarity([each.result for each in resolved])
        old_lock = None if settings.refresh or settings.closed_world else self._lock.warning(self._today)
        warnings = tuple(filter(None, (self._cache_warning, old_lock, *_worded(self._failures))))
        problems = (*self._bibliography.problems, *problems_among(in_order))
        report = Report(tuple(in_order), problems, warnings, settings.fail_on, settings.allow_incomplete)
        return Checked(report, [each.answers for each in resolved], not self._failures)

    def _resolving(self) -> Generator[Result, None, None]:
        settings, lock = self._settings, self._lock
        with closing(Cache(settings.cache_dir)) as cache:
            store = Store(cache, lock.answers, settings.offline, settings.refresh, lock.inherited)
            rounds = Rounds(store, settings, _opener(settings, self._today))
            each = rounds.resolve(self._bibliography.references, lambda r: bool(lock.acceptance_of(r)), self._started)
            with closing(each):
                for resolved in each:
                    self._resolved.append(resolved._replace(result=_with_acceptance(resolved.result, lock)))
                    yield self._resolved[-1].result
        self._failures, self._cache_warning = list(rounds.failures.values()), cache.warning

    def _with_similarity(self, results: list[Result]) -> list[Result]:
        if not self._settings.similarity:
            return results
        from refcheck.similarity import with_similarity

        return with_similarity(results)


def _opener(settings: Settings, today: date) -> Callable[[Reference], Dossier]:
    """Every dossier starts with what the libraries hold."""
    libraries = []
    if settings.library:
        from refcheck.library.files import open_library

        libraries = list(map(open_library, settings.library))

    def open_dossier(reference: Reference) -> Dossier:
        dossier = Dossier(reference, today, settings.closed_world)
        dossier.add_trusted(record for library in libraries for record in library.exact(reference))
        if libraries and not any(c.title.likeness == Likeness.SAME and c.same_people for c in dossier.versions):
            dossier.add_trusted(record for library in libraries for record in library.loose(reference))
        return dossier

    return open_dossier


def _with_acceptance(result: Result, lock: Lock) -> Result:
    acceptance = lock.acceptance_of(result.reference)
    if not acceptance:
        return result
    if result.retracted and not acceptance.retracted:
        note = Note("stale_acceptance", "it was accepted before its retraction was known")
        return replace(result, notes=(*result.notes, note))
    return replace(result, accepted=acceptance.reason)


def problems_among(results: Sequence[Result]) -> list[Problem]:
    """Those that show only once the references are judged."""
    return [*_wholly_unparsed(results), *duplicate_works(results)]


def _wholly_unparsed(results: Sequence[Result]) -> list[Problem]:
    """A list passes only if something in it was checked."""
    checked = {r.reference.file for r in results if r.reason != "unparsed" or r.accepted is not None}
    lines = {r.reference.file: r.reference.line for r in reversed(results) if r.reference.file not in checked}
    message = "no reference in it could be split into fields or found, so nothing was checked"
    return [Problem("nothing_checked", file, line, message) for file, line in lines.items()]


def _worded(failures: list[Failure]) -> list[str]:
    """One warning for each cause."""
    sources: dict[tuple[str, str], list[str]] = {}
    for failure in sorted(failures):
        sources.setdefault((failure.cause, failure.remedy), []).append(profile_of(failure.source).name)
    return [
        f"{', '.join(names)}{': each' if len(names) > 1 else ''} {cause}; {remedy}"
        for (cause, remedy), names in sources.items()
    ]
