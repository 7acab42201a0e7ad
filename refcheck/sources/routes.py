"""Which request answers each kind of question, and the limits that its service sets."""

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from refcheck.errors import RefcheckError
from refcheck.evidence import Answer, Failure, Question
from refcheck.settings import Settings
from refcheck.sources import arxiv, crossref, datacite, dblp, doi_org, europe_pmc, openalex, openlibrary, pubmed
from refcheck.sources.answers import Answers
from refcheck.sources.service import Conditions, Pacer, Service, ServiceError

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
_PACERS: dict[str, Pacer] = defaultdict(Pacer)
_SLOTS: dict[tuple[str, int], threading.Semaphore] = {}


@dataclass(frozen=True, eq=False)
class Route:
    service: Service
    fetch: Callable[[Service, Sequence[Question], float], Answers]
    size: int
    pacer: Pacer
    interval: float
    seconds_each: float = 0  # added to the timeout for each question

    def batch(self, waiting: Sequence[Question]) -> Sequence[Question]:
        """As many of the first questions as fit in one request."""
        room = _URL_BYTES
        for count, question in enumerate(waiting[: self.size]):
            if question.kind == "doi":
                if "," in question.text:  # a separator in every batch syntax
                    return waiting[: count or 1]
                room -= len(quote(question.text, safe="")) + 9
            elif question.source == "openlibrary":
                room -= len(quote(question.text[:_SEARCHED_CHARS] + question.narrow)) + _BYTES_OF_SYNTAX
            if room < 0 and count:
                return waiting[:count]
        return waiting[: self.size]

    def ask(self, questions: Sequence[Question]) -> Iterator[Outcomes]:
        """The outcome of every question. A batch that fails or is crowded is split, down to single questions."""
        send = partial(self.fetch, self.service, questions)
        failure = None
        try:
            answers = self.service.call(self.pacer, self.interval, 9.5 + self.seconds_each * len(questions), send)
        except ServiceError as error:
            answers, failure = {}, self.service.down or Failure(self.service.name, error.cause, error.remedy)
        yield {question: answer._replace(time=time.time()) for question, answer in answers.items()}
        rest = [question for question in questions if question not in answers]
        if failure and (len(rest) == 1 or self.service.down or self.service.conditions.over.is_set()):
            yield dict.fromkeys(rest, failure)
            return
        for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
            yield from self.ask(half)


class Routes:
    """The services of one run."""

    def __init__(self, settings: Settings) -> None:
        mailto, openalex_key = settings.mailto, settings.openalex_key
        self.conditions = Conditions()
        self._test_server = _test_server()
        polite = bool(mailto)
        cr = self._service("crossref", 3 if polite else 1)
        oa, dc = self._service("openalex", 8), self._service("datacite", 3)
        doi, ax, db = self._service("doi.org", 4), self._service("arxiv", 1), self._service("dblp", 1)
        pm, ep, ol = self._service("pubmed", 3), self._service("europepmc", 6), self._service("openlibrary", 3)
        cr.mailto = dc.mailto = pm.mailto = ol.mailto = mailto
        pm.key, ncbi, books = settings.ncbi_key, 0.11 if settings.ncbi_key else 0.37, 1 / 3 if polite else 1
        cr.stop_at_failure_share, oa.key = 0.1, openalex_key
        lists, singles = (1 / 3, 1 / 10) if polite else (1, 1 / 5)
        searches, datacite_interval = 1 / (30 if openalex_key else 10), 300 / (1000 if polite else 500)
        self._routes = {
            ("crossref", "doi"): self._route(cr, crossref.dois, 50, lists),
            ("crossref", "isbn"): self._route(cr, crossref.isbns, 50, lists),
            ("crossref", "single"): self._route(cr, crossref.single, 1, singles, pool="single"),
            ("crossref", "search"): self._route(cr, crossref.search, 1, lists),
            ("crossref", "venue"): self._route(cr, crossref.venue, 1, lists),
            ("openalex", "doi"): self._route(oa, openalex.dois, 90, searches),
            ("openalex", "title"): self._route(oa, openalex.titles, 10, searches),
            ("openalex", "narrowed"): self._route(oa, openalex.titles, 10, searches),
            ("datacite", "doi"): self._route(dc, datacite.dois, 25, datacite_interval),
            ("datacite", "title"): self._route(dc, datacite.titles, 12, datacite_interval),
            ("doi.org", "handle"): self._route(doi, doi_org.handle, 1, 0.1),
            ("doi.org", "single"): self._route(doi, doi_org.single, 1, 0.1),
            ("arxiv", "versions"): self._route(ax, arxiv.versions, 50 // arxiv.VERSIONS, 3),
            ("dblp", "title"): self._route(db, dblp.titles, 49, 10, seconds_each=0.35),  # and the canary
            ("pubmed", "pmid"): self._route(pm, pubmed.pmids, 200, ncbi),
            ("pubmed", "title"): self._route(pm, pubmed.titles, 20, ncbi),
            ("pubmed", "place"): self._route(pm, pubmed.places, 50, ncbi),
            ("europepmc", "pmid"): self._route(ep, europe_pmc.pmcids, 25, 60 / 500),
            ("europepmc", "title"): self._route(ep, europe_pmc.titles, 11, 60 / 500),
            ("openlibrary", "isbn"): self._route(ol, openlibrary.isbns, 49, books),
            ("openlibrary", "title"): self._route(ol, openlibrary.titles, 25, books),
        }
        second = self._routes["pubmed", "pmid"]
        pm.wait_for_a_turn = partial(pm.pace, second.pacer, second.interval)

    def route_of(self, question: Question) -> Route:
        kind = "title" if question.kind == "loose" else question.kind
        narrowed = (question.source, kind) == ("openalex", "title") and question.narrow
        return self._routes[question.source, "narrowed" if narrowed else kind]

    def _service(self, name: str, at_once: int) -> Service:
        url = f"{self._test_server}/{name}" if self._test_server else f"https://{_HOSTS[name]}"
        slots = _SLOTS.setdefault((url, at_once), threading.Semaphore(at_once))
        return Service(name, url, self.conditions, at_once, slots)

    def _route(
        self,
        service: Service,
        fetch: Callable[[Service, Sequence[Question], float], Answers],
        size: int,
        interval: float,
        pool: str = "",
        seconds_each: float = 0,
    ) -> Route:
        interval = 0 if self._test_server else interval * 1.02  # a little over, for jitter on the way
        return Route(service, fetch, size, _PACERS[service.url + pool], interval, seconds_each)


def _test_server() -> str:
    """A stand-in for every service. Only loopback is allowed, so that no setting can send a key elsewhere."""
    address = os.environ.get("REFCHECK_TEST_SERVER", "")
    if address and not re.fullmatch(r"http://127\.0\.0\.1:\d+", address):
        raise RefcheckError("REFCHECK_TEST_SERVER must have the form http://127.0.0.1:PORT")
    return address
