"""Open Library. It answers some failures as if it held nothing, so each batch also asks for a book that it holds."""

import re
from collections.abc import Sequence
from typing import Any

from refcheck.evidence import Answer, Question
from refcheck.records.openlibrary import FIELDS, edition_record, work_record
from refcheck.sources.answers import Answers, by_title, lost_canary, opening_words, required
from refcheck.sources.http import USER_AGENT, json_of, send
from refcheck.sources.service import Service, garbled

CANARY = Question("openlibrary", "title", "The TeXbook", "Knuth")
CANARY_ISBN = "9780201134476"
_MOST_HITS = 300
_AFTER_THE_MAIN_TITLE = re.compile(r"(?<=\w)(?:[:?!;—]|\. | [(\[–-]|--).*")


def isbns(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    keys = ",".join(f"ISBN:{isbn}" for isbn in dict.fromkeys((*(q.text for q in questions), CANARY_ISBN)))
    held = required(_get(service, "/api/books.json", timeout, bibkeys=keys, jscmd="data", format="json"), dict)
    if f"ISBN:{CANARY_ISBN}" not in held:
        raise garbled()
    editions = {question: held.get(f"ISBN:{question.text}") for question in questions}
    return {q: Answer((edition_record(edition, q.text),) if edition else ()) for q, edition in editions.items()}


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    query = " OR ".join(map(_condition, (*questions, CANARY)))
    body = _get(service, "/search.json", timeout, q=query, fields=FIELDS, limit=str(_MOST_HITS))
    records = list(map(work_record, required(body, list, "docs")))
    crowded = required(body, int, "numFound") > len(records)
    if not (crowded or any("texbook" in record.title.lower() for record in records)):
        raise lost_canary()
    return by_title(questions, records, crowded)


def _condition(question: Question) -> str:
    title = f'title:"{opening_words(_AFTER_THE_MAIN_TITLE.sub("", question.text))}"'
    return f'({title} AND author:"{question.narrow}")' if question.narrow else f"({title})"


def _get(service: Service, path: str, timeout: float, **params: str) -> Any:
    headers = {"User-Agent": f"{USER_AGENT} ({service.mailto})"} if service.mailto else {}
    return json_of(send(service.url + path, timeout, params=params, headers=headers))
