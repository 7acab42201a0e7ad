"""OpenAlex."""

from collections.abc import Sequence
from typing import Any

from refcheck.evidence import Question
from refcheck.records.openalex import SELECT, openalex_record
from refcheck.sources.answers import Answers, by_identifier, by_title, required, word_sets
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service, ServiceError, seconds_in, status_error
from refcheck.text.csl import as_number

_CUT_OFF_MS = 4800  # its engine stops at 5,000 and sends what it has, with no other sign
_FREE_KEY = "get a free key at openalex.org/settings/api and set OPENALEX_API_KEY"


def dois(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    body = _works(service, "doi:" + "|".join(question.text for question in questions), timeout)
    return by_identifier(questions, map(openalex_record, body["results"]))


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    """Each title is one arm of the search, or two if it is loose. Either all of a batch name an author, or none."""
    arms = (" ".join(words) for question in questions for words in word_sets(question))
    # An empty arm matches every work, and these two are refused.
    search = "title.search:" + "|".join(dict.fromkeys(arm for arm in arms if arm not in ("", "none", "undefined")))
    if search.endswith(":"):
        return by_title(questions, [], crowded=True)
    if questions[0].narrow:
        names = (question.narrow.lower() for question in questions)
        search += ",raw_author_name.search:" + "|".join(dict.fromkeys(names))
    body = _works(service, search, timeout)
    if isinstance(took := required(body, dict, "meta").get("db_response_time_ms"), int | float) and took >= _CUT_OFF_MS:
        raise ServiceError("rejected", "cut its search short")
    crowded = required(body, int, "meta", "count") > len(body["results"])
    return by_title(questions, list(map(openalex_record, body["results"])), crowded)


def _works(service: Service, conditions: str, timeout: float) -> Any:
    response = send(
        service.url + "/works",
        timeout,
        params={"filter": conditions, "per_page": "100", "select": SELECT},
        headers={"Authorization": f"Bearer {service.key}"} if service.key else {},
        also=(401, 429, 503),
    )
    if (credits := as_number(response.headers.get("X-RateLimit-Remaining"))) is not None:
        service.credits_left = credits
    if response.status_code == 401:
        raise ServiceError("lasting", "refused the key", "correct or unset OPENALEX_API_KEY")
    if response.status_code != 200:
        if "Insufficient budget" in response.text:
            remedy = "it is renewed at midnight UTC" if service.key else _FREE_KEY
            raise ServiceError("lasting", "has spent today's budget for you", remedy)
        if "Anonymous search" in response.text:
            wait = seconds_in(response.headers.get("Retry-After")) or 1
            raise ServiceError("busy", "is too busy to search without a key", _FREE_KEY, wait)
        raise status_error(response.status_code, response.headers.get("Retry-After"))
    body = json_of(response)
    required(body, list, "results")
    return body
