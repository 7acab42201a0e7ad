"""Europe PMC, which takes many titles in one request and answers with whole records."""

from collections.abc import Iterable, Sequence

from refcheck.evidence import Question
from refcheck.model import Record
from refcheck.records.medline import europe_pmc_record
from refcheck.sources.answers import Answers, by_identifier, by_title, lost_canary, opening_words, required
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service

# How phrases are matched is not documented. If this title goes missing, no absence can be trusted.
CANARY = "Basic local alignment search tool"
_MOST_HITS = 100


def pmcids(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    records, _ = _search(service, (f"PMCID:{question.text}" for question in questions), timeout)
    return by_identifier(questions, records, "pmid")


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    asked = [*questions, Question(service.name, "title", CANARY)]
    records, count = _search(service, map(_condition, asked), timeout)
    crowded = count > len(records)
    if not (crowded or any(CANARY.lower() in record.title.lower() for record in records)):
        raise lost_canary()
    return by_title(questions, records, crowded)


def _condition(question: Question) -> str:
    title = f'TITLE:"{opening_words(question.text)}"'
    return f'({title} AND AUTH:"{question.narrow}")' if question.narrow else title


def _search(service: Service, conditions: Iterable[str], timeout: float) -> tuple[list[Record], int]:
    form = {"query": " OR ".join(conditions), "format": "json", "resultType": "core", "pageSize": str(_MOST_HITS)}
    body = json_of(send(service.url + "/europepmc/webservices/rest/searchPOST", timeout, form=form))
    count = required(body, int, "hitCount")
    return list(map(europe_pmc_record, required(body, list, "resultList", "result"))), count
