"""DataCite: arXiv, Zenodo, data sets and software."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from refcheck.evidence import Question
from refcheck.records.datacite import FIELDS, datacite_record
from refcheck.sources.answers import Answers, by_identifier, by_title, required, word_sets
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service


def dois(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    if "," in questions[0].text:  # alone in its batch
        response = send(f"{service.url}/dois/{quote(questions[0].text, safe='')}", timeout, also=(404,))
        items = [] if response.status_code == 404 else [required(json_of(response), dict, "data")]
    else:
        items = _list(service, timeout, {"ids": ",".join(question.text for question in questions)})["data"]
    return by_identifier(questions, map(datacite_record, items))


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    """Among arXiv's records."""
    query = " OR ".join(map(_condition, questions))
    body = _list(service, timeout, {"query": query, "provider-id": "arxiv", "sort": "relevance"})
    crowded = required(body, int, "meta", "total") > len(body["data"])
    return by_title(questions, list(map(datacite_record, body["data"])), crowded)


def _condition(question: Question) -> str:
    sets = (" AND ".join(f'"{word}"' for word in words) for words in word_sets(question))
    condition = "(" + " OR ".join(f"titles.title:({words})" for words in sets) + ")"
    if question.narrow:
        condition += f' AND creators.familyName:"{question.narrow}"'
    return f"({condition})"


def _list(service: Service, timeout: float, params: dict[str, str]) -> Any:
    params |= {"page[size]": "200", "disable-facets": "true", "fields[dois]": FIELDS}
    if service.mailto:
        params["mailto"] = service.mailto
    body = json_of(send(service.url + "/dois", timeout, params=params))
    required(body, list, "data")
    return body
