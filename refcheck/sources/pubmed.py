"""PubMed's E-utilities. A search gives only PMIDs, so a second request fetches their records."""

import re
from collections.abc import Collection, Sequence
from xml.etree import ElementTree

import requests

from refcheck.evidence import Answer, Question
from refcheck.model import Record
from refcheck.records.medline import ARTICLE_TAGS, pubmed_record
from refcheck.sources.answers import Answers, by_identifier, by_title, opening_words, required
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service, ServiceError, garbled, status_error
from refcheck.text.csl import as_texts

_MOST_HITS = 100
_MATCHED = re.compile(r"\|(\d+)\|(?:AMBIGUOUS )?([\d,]+)\s*$", re.M)  # our key, and the PMIDs


def pmids(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    return by_identifier(questions, _fetch(service, [question.text for question in questions], timeout), "pmid")


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    """By proximity, since a quoted phrase is looked up in an index that lacks most titles."""
    term = " OR ".join(map(_condition, questions))
    body = json_of(_send(service, "esearch.fcgi", timeout, term=term, retmode="json", retmax=str(_MOST_HITS)))
    found, count = (
        as_texts(required(body, list, "esearchresult", "idlist")),
        required(body, str, "esearchresult", "count"),
    )
    return by_title(questions, _fetch_next(service, found, timeout), crowded=count != str(len(found)))


def _condition(question: Question) -> str:
    title = f'"{opening_words(question.text)}"[ti:~0]'
    return f"({title} AND {question.narrow}[au])" if question.narrow else f"({title})"


def places(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    """By journal, year, volume and first page."""
    lines = "\r".join(f"{question.text}|{question.narrow}|{key}|" for key, question in enumerate(questions))
    text = _send(service, "ecitmatch.cgi", timeout, retmode="xml", bdata=lines).text
    if text.lstrip().startswith(("<", "{")) or (text.strip() and "|" not in text):
        raise garbled()
    matched = {int(key): found.split(",") for key, found in _MATCHED.findall(text)}
    records = _fetch_next(service, [pmid for found in matched.values() for pmid in found], timeout)
    return {
        question: Answer(tuple(record for record in records if record.pmid in matched.get(key, ())))
        for key, question in enumerate(questions)
    }


def _fetch_next(service: Service, found: Collection[str], timeout: float) -> list[Record]:
    if not found:
        return []
    service.wait_for_a_turn()
    return _fetch(service, found, timeout)


def _fetch(service: Service, found: Collection[str], timeout: float) -> list[Record]:
    response = _send(service, "efetch.fcgi", timeout, retmode="xml", id=",".join(found))
    try:
        root = ElementTree.fromstring(response.content)
    except (ElementTree.ParseError, ValueError):
        raise garbled() from None
    if root.tag != "PubmedArticleSet":
        raise garbled()
    return [pubmed_record(element) for element in root if element.tag in ARTICLE_TAGS]


def _send(service: Service, utility: str, timeout: float, **form: str) -> requests.Response:
    """As a form, so that the key is in no URL. A refusal repeats the key, so none is ever quoted."""
    sender = {"tool": "refcheck", "email": service.mailto, "api_key": service.key}
    form |= {"db": "pubmed"} | {name: value for name, value in sender.items() if value}
    response = send(f"{service.url}/entrez/eutils/{utility}", timeout, form=form, also=(400,))
    if response.status_code == 200:
        return response
    if service.key and "API key invalid" in response.text:
        raise ServiceError("lasting", "refused the key", "correct or unset NCBI_API_KEY")
    raise status_error(response.status_code, None)
