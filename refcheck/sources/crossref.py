"""Crossref, through habanero."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from habanero import Crossref

from refcheck.evidence import Answer, Question
from refcheck.records.crossref import SELECT, crossref_record
from refcheck.sources.answers import Answers, by_identifier, required
from refcheck.sources.http import USER_AGENT
from refcheck.sources.service import Service, ServiceError, garbled, status_error, timed_out, unreachable
from refcheck.text.identifiers import find_doi

_BOOKS = ["book", "monograph", "edited-book", "reference-book"]


class _Alias(NamedTuple):
    prime: str  # the DOI that has taken its place


def dois(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    items = _items(service, timeout, filter={"doi": [q.text for q in questions]}, limit=2 * len(questions))
    return by_identifier(questions, map(crossref_record, items))


def isbns(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    """Whole books only: each chapter has its book's ISBN too."""
    wanted = {"isbn": [question.text for question in questions], "type": _BOOKS}
    items = _items(service, timeout, filter=wanted, limit=3 * len(questions))
    return by_identifier(questions, map(crossref_record, items), "isbn")


def single(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    [question] = questions
    body = _works(service, timeout, ids=quote(question.text, safe=""))
    if isinstance(body, _Alias):
        service.wait_for_a_turn()
        body = _works(service, timeout, ids=quote(body.prime, safe=""))
    return {question: Answer((crossref_record(required(body, dict, "message")),) if body else ())}


def search(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    [question] = questions
    items = _items(service, timeout, query_bibliographic=question.text, limit=5)
    return {question: Answer(tuple(map(crossref_record, items)))}


def venue(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    [question] = questions
    year = {"from_pub_date": question.narrow, "until_pub_date": question.narrow} if question.narrow else None
    select = ["DOI", "type", "container-title", "short-container-title", "issued", "volume"]
    items = _items(service, timeout, query_container_title=question.text, filter=year, limit=50, select=select)
    one_a_volume = {(record.venue, record.volume, record.year): record for record in map(crossref_record, items)}
    return {question: Answer(tuple(one_a_volume.values()))}


def _items(service: Service, timeout: float, **query: Any) -> list[Any]:
    return required(_works(service, timeout, **({"select": SELECT} | query)), list, "message", "items")


def _works(service: Service, timeout: float, **query: Any) -> Any:
    client = Crossref(base_url=service.url, mailto=service.mailto or None, ua_string=USER_AGENT, timeout=timeout)
    try:
        return client.works(**query)
    except Exception as error:  # habanero raises a different type on each path, with the cause behind it
        response, failure = _cause_of(error)
        status = response.status_code if "ids" in query and response is not None else None
        if status == 404:
            return None
        if status == 301 and (prime := find_doi(response.headers.get("Location", "").partition("/works/")[2])):
            return _Alias(prime)
        raise failure from None


def _cause_of(error: BaseException | None) -> tuple[Any, ServiceError]:
    while error:
        if (response := getattr(error, "response", None)) is not None:
            return response, status_error(response.status_code, response.headers.get("Retry-After"))
        types = {kind.__name__ for kind in type(error).__mro__}
        if "TransportError" in types:
            return None, timed_out() if "TimeoutException" in types else unreachable()
        error = error.__context__
    return None, garbled()
