"""One small request of every shape that refcheck relies on, for works whose answers are known."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby
from typing import NamedTuple

from refcheck.evidence import Answer, Failure, Question, QuestionKind
from refcheck.sources.routes import Routes
from refcheck.text.words import squash

Test = Callable[[Answer], bool]


class Probe(NamedTuple):
    source: str
    shape: str
    asked: Sequence[tuple[Question, Test]]  # in one request


class Outcome(NamedTuple):
    probe: Probe
    seconds: float
    failure: Failure | None


def _has(title: str) -> Test:
    return lambda answer: any(squash(title) in squash(r.title) and r.authors and r.year for r in answer.records)


def _is_empty(answer: Answer) -> bool:
    return not (answer.records or answer.registered or answer.crowded)


def _probe(source: str, kind: QuestionKind, shape: str, tests: dict[str, Test], narrow: str = "") -> Probe:
    return Probe(source, shape, [(Question(source, kind, text, narrow), test) for text, test in tests.items()])


_ARTICLE = "grandmaster level in starcraft ii using multi-agent reinforcement learning"
_PREPRINT = "distilling the knowledge in a neural network"
_MEETING = "deep residual learning for image recognition"
_MEDICAL = "hallmarks of cancer: the next generation"
_BOOK = "the texbook"
_DOI, _NO_DOI, _ARXIV_DOI = "10.1038/s41586-019-1724-z", "10.1038/no-such-work", "10.48550/arxiv.1503.02531"
_RETRACTED_DOI, _RETRACTED_PMID = "10.1016/s0140-6736(97)11096-0", "9500320"


def _is_retracted(answer: Answer) -> bool:
    return any(record.retracted for record in answer.records)


PROBES = (
    _probe(
        "crossref", "doi", "DOIs in a batch", {_DOI: _has(_ARTICLE), _RETRACTED_DOI: _is_retracted, _NO_DOI: _is_empty}
    ),
    _probe("crossref", "single", "one DOI", {_DOI: _has(_ARTICLE)}),
    _probe("crossref", "search", "a reference", {f"{_ARTICLE} vinyals nature 2019": _has(_ARTICLE)}),
    _probe("crossref", "venue", "a journal's year", {"nature": lambda answer: bool(answer.records)}, "2019"),
    _probe("crossref", "isbn", "ISBNs", {"9780199567027": _has("shakespeare and ecology")}),
    _probe("openalex", "doi", "DOIs in a batch", {_DOI: _has(_ARTICLE), _NO_DOI: _is_empty}),
    _probe("openalex", "title", "titles in a batch", {_ARTICLE: _has(_ARTICLE), _MEETING: _has(_MEETING)}),
    _probe("openalex", "loose", "a title and author", {_ARTICLE: _has(_ARTICLE)}, "Vinyals"),
    Probe(
        "dblp",
        "titles and words",
        [
            (Question("dblp", "title", _MEETING), _has(_MEETING)),
            (Question("dblp", "loose", _MEETING.replace("deep", "deeper")), _has(_MEETING)),
        ],
    ),
    _probe("datacite", "doi", "DOIs in a batch", {_ARXIV_DOI: _has(_PREPRINT), _NO_DOI: _is_empty}),
    _probe("datacite", "title", "a title and author", {_PREPRINT: _has(_PREPRINT)}, "Hinton"),
    _probe("doi.org", "handle", "a registered DOI", {_DOI: lambda answer: answer.registered}),
    _probe("doi.org", "handle", "an unregistered DOI", {_NO_DOI: _is_empty}),
    _probe("doi.org", "single", "another agency's DOI", {_ARXIV_DOI: _has(_PREPRINT)}),
    _probe("arxiv", "versions", "a preprint's versions", {"1503.02531": _has(_PREPRINT)}),
    _probe("pubmed", "pmid", "PMIDs in a batch", {"21376230": _has(_MEDICAL), _RETRACTED_PMID: _is_retracted}),
    _probe("pubmed", "title", "a title and author", {_MEDICAL: _has(_MEDICAL)}, "Hanahan"),
    _probe("pubmed", "place", "a volume and page", {"cell|2011|144|646": _has(_MEDICAL)}),
    _probe("europepmc", "title", "a title and author", {_MEDICAL: _has(_MEDICAL)}, "Hanahan"),
    _probe("europepmc", "pmid", "PMCIDs", {"PMC2723002": _has("the sequence alignment/map format")}),
    _probe("openlibrary", "isbn", "ISBNs", {"9780201134483": _has(_BOOK)}),
    _probe("openlibrary", "title", "a title and author", {_BOOK: _has(_BOOK)}, "Knuth"),
)


def run_probes(routes: Routes) -> Iterator[Outcome]:
    """The services side by side, and each one's probes in turn."""
    by_source = [list(probes) for _, probes in groupby(PROBES, lambda probe: probe.source)]
    with ThreadPoolExecutor(len(by_source)) as pool:
        try:
            yield from chain.from_iterable(pool.map(lambda probes: [_run(routes, p) for p in probes], by_source))
        finally:
            routes.conditions.over.set()


def _run(routes: Routes, probe: Probe) -> Outcome:
    tests = dict(probe.asked)
    route = routes.route_of(probe.asked[0][0])
    started = time.monotonic() + route.pacer.delay()
    outcomes = {question: outcome for part in route.ask(list(tests)) for question, outcome in part.items()}
    seconds = max(0, time.monotonic() - started)
    failures = [outcome for outcome in outcomes.values() if isinstance(outcome, Failure)]
    if not all(
        isinstance(answer := outcomes.get(question), Answer) and test(answer) for question, test in tests.items()
    ):
        remedy = "its verdicts cannot be trusted; look for a newer refcheck, and report this"
        failures.append(Failure(probe.source, "did not give the answer that is known to be right", remedy))
    return Outcome(probe, seconds, next(iter(failures), None))
