"""Which request answers each kind of question, and the limits that its service sets."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from refcheck.errors import RefcheckError
from refcheck.evidence import Answer, Failure, Question
from refcheck.settings import Settings
from refcheck.sources import arxiv, crossref, datacite, dblp, doi_org, europe_pmc, openalex, openlibrary, pubmed
from refcheck.sources.answers import Answers
from refcheck.sources.pacing import Pacer, SharedNumber, Slots
from refcheck.sources.service import Conditions, Service, ServiceError

Outcomes = Mapping[Question, Answer | Failure]

_HOSTS = {
    "crossref": "api.crossref.org",
    "openalex": "api.openalex.org",
    "dblp": "sparql.dblp.org",
    "datacite": "api.datacite.org",
    "doi.org": "doi.org",
    "arxiv": "export.arxiv.org",
    "pubmed": "eutils.ncbi.nlm.nih.gov",
    "europepmc": "www.ebi.ac.uk",
    "openlibrary": "openlibrary.org",
}
_URL_BYTES = 3200  # of the 4,096 that several services allow, leaving room for the list of fields
_SEARCHED_CHARS, _BYTES_OF_SYNTAX = 100, 45  # of each title that Open Library is asked for
_KNOWN_TO_WORK = 10  # the weight of a DBLP query that has been seen to run
_HEAVY_TO_LIGHT = 3


@cache
def _pacer(name: str, folder: Path | None) -> Pacer:
    return Pacer(folder / name if folder else None)


@cache
def _slots(name: str, at_once: int, folder: Path | None) -> Slots:
    return Slots(at_once, folder / name if folder else None)


@dataclass(frozen=True, eq=False)
class Route:
    service: Service
    fetch: Callable[[Service, Sequence[Question], float], Answers]
    size: int
    pacer: Pacer
    interval: float
    seconds_each: float = 0  # added to the timeout for each question
    weigh: Callable[[Question], int] | None = None  # for a service that finds some requests too heavy
    most_weight: SharedNumber = field(default_factory=lambda: SharedNumber(None))  # 0 until one has been

    def batch(self, waiting: Sequence[Question]) -> Sequence[Question]:
        """As many of the first questions as fit in one request."""
        room, weight_left = _URL_BYTES, (self.weigh and self.most_weight.get()) or math.inf
        for count, question in enumerate(waiting[: self.size]):
            if self.weigh and weight_left < math.inf:
                weight_left -= self.weigh(question)
            if question.kind == "doi":
                if "," in question.text:  # a separator in every batch syntax
                    return waiting[: count or 1]
                room -= len(quote(question.text, safe="")) + 9
            elif question.source == "openlibrary":
                room -= len(quote(question.text[:_SEARCHED_CHARS] + question.narrow)) + _BYTES_OF_SYNTAX
            if min(room, weight_left) < 0 and count:
                return waiting[:count]
        return waiting[: self.size]

    def ask(self, questions: Sequence[Question]) -> Iterator[Outcomes]:
        """A batch that fails or is crowded is split, down to single questions.

        One that is too heavy gets no outcomes, so that its questions go into the lighter batches that follow.
        """
        send = partial(self.fetch, self.service, questions)
        failure = None
        try:
            answers = self.service.call(self.pacer, self.interval, 9.5 + self.seconds_each * len(questions), send)
        except ServiceError as error:
            if error.kind == "heavy" and self._lighten(questions):
                return
            answers, failure = {}, self.service.down or Failure(self.service.name, error.cause, error.remedy)
        yield {question: answer._replace(time=time.time()) for question, answer in answers.items()}
        rest = [question for question in questions if question not in answers]
        if failure and (len(rest) == 1 or self.service.down or self.service.conditions.over.is_set()):
            yield dict.fromkeys(rest, failure)
            return
        for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
            yield from self.ask(half)

    def _lighten(self, questions: Sequence[Question]) -> bool:
        """False if no lighter request is worth trying: the service is overloaded, and is given up on."""
        weight = sum(map(self.weigh, questions)) if self.weigh else 0
        if weight <= _KNOWN_TO_WORK or len(questions) == 1:
            self.service.down = Failure(self.service.name, "could not run even a small query in time")
            return False
        self.most_weight.set(max(_KNOWN_TO_WORK - 1, weight // _HEAVY_TO_LIGHT))
        return True


class Routes:
    """The services of one run."""

    def __init__(self, settings: Settings) -> None:
        mailto, openalex_key = settings.mailto, settings.openalex_key
        self.conditions = Conditions()
        self._test_server = _test_server()
        self._folder = _shared_folder(settings.cache_dir)
        polite = bool(mailto)
        cr = self._service("crossref", 3 if polite else 1)
        oa, dc = self._service("openalex", 8), self._service("datacite", 3)
        doi, ax, db = self._service("doi.org", 4), self._service("arxiv", 1), self._service("dblp", 1)
        pm, ep, ol = self._service("pubmed", 3), self._service("europepmc", 6), self._service("openlibrary", 3)
        cr.mailto = dc.mailto = pm.mailto = ol.mailto = mailto
        pm.key, ncbi, books = settings.ncbi_key, 0.11 if settings.ncbi_key else 0.37, 1 / 3 if polite else 1
        # Under load, OpenAlex fails its searches and goes on with its lookups.
        searching = self._service("openalex", 8)
        self._openalex = (searching, oa)
        cr.stop_at_failure_share, oa.key, searching.key = 0.1, openalex_key, openalex_key
        lists, singles = (1 / 3, 1 / 10) if polite else (1, 1 / 5)
        searches, datacite_interval = 1 / (30 if openalex_key else 10), 300 / (1000 if polite else 500)
        self._routes = {
            ("crossref", "doi"): self._route(cr, crossref.dois, 50, lists),
            ("crossref", "isbn"): self._route(cr, crossref.isbns, 50, lists),
            ("crossref", "single"): self._route(cr, crossref.single, 1, singles, pool="single"),
            ("crossref", "search"): self._route(cr, crossref.search, 1, lists),
            ("crossref", "venue"): self._route(cr, crossref.venue, 1, lists),
            ("openalex", "doi"): self._route(oa, openalex.dois, 90, searches),
            ("openalex", "title"): self._route(searching, openalex.titles, 10, searches),
            ("openalex", "narrowed"): self._route(searching, openalex.titles, 10, searches),
            ("datacite", "doi"): self._route(dc, datacite.dois, 25, datacite_interval),
            ("datacite", "title"): self._route(dc, datacite.titles, 12, datacite_interval),
            ("doi.org", "handle"): self._route(doi, doi_org.handle, 1, 0.1),
            ("doi.org", "single"): self._route(doi, doi_org.single, 1, 0.1),
            ("arxiv", "versions"): self._route(ax, arxiv.versions, 50 // arxiv.VERSIONS, 3),
            ("dblp", "title"): replace(
                self._route(db, dblp.titles, 49, 10),  # and the canary
                seconds_each=0.45,
                weigh=dblp.branches_of,
                most_weight=SharedNumber(self._folder / "dblp-weight" if self._folder else None),
            ),
            ("pubmed", "pmid"): self._route(pm, pubmed.pmids, 200, ncbi),
            ("pubmed", "title"): self._route(pm, pubmed.titles, 20, ncbi),
            ("pubmed", "place"): self._route(pm, pubmed.places, 50, ncbi),
            ("europepmc", "pmid"): self._route(ep, europe_pmc.pmcids, 25, 60 / 500),
            ("europepmc", "title"): self._route(ep, europe_pmc.titles, 11, 60 / 500),
            ("openlibrary", "isbn"): self._route(ol, openlibrary.isbns, 49, books),
            ("openlibrary", "title"): self._route(ol, openlibrary.titles, 25, books),
        }
        for second in (self._routes["pubmed", "pmid"], self._routes["crossref", "single"]):
            second.service.wait_for_a_turn = partial(second.service.pace, second.pacer, second.interval)

    @property
    def credits_left(self) -> int | None:
        """Of OpenAlex's budget for today."""
        return min((s.credits_left for s in self._openalex if s.credits_left is not None), default=None)

    def route_of(self, question: Question) -> Route:
        kind = "title" if question.kind == "loose" else question.kind
        narrowed = (question.source, kind) == ("openalex", "title") and question.narrow
        return self._routes[question.source, "narrowed" if narrowed else kind]

    def _service(self, name: str, at_once: int) -> Service:
        url = f"{self._test_server}/{name}" if self._test_server else f"https://{_HOSTS[name]}"
        return Service(name, url, self.conditions, at_once, _slots(name, at_once, self._folder))

    def _route(
        self,
        service: Service,
        fetch: Callable[[Service, Sequence[Question], float], Answers],
        size: int,
        interval: float,
        pool: str = "",
    ) -> Route:
        interval = 0 if self._test_server else interval * 1.02  # a little over, for jitter on the way
        return Route(service, fetch, size, _pacer(service.name + pool, self._folder), interval)


def _shared_folder(cache_dir: Path | None) -> Path | None:
    with suppress(OSError):
        if cache_dir:
            (folder := cache_dir.absolute() / "limits").mkdir(parents=True, exist_ok=True)
            return folder
    return None


def _test_server() -> str:
    """A stand-in for every service. Only loopback is allowed, so that no setting can send a key elsewhere."""
    address = os.environ.get("REFCHECK_TEST_SERVER", "")
    if address and not re.fullmatch(r"http://127\.0\.0\.1:\d+", address):
        raise RefcheckError("REFCHECK_TEST_SERVER must have the form http://127.0.0.1:PORT")
    return address
