"""One list of hits, asked for by words and shared out among the questions of a batch."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from rapidfuzz.fuzz import ratio

from refcheck.evidence import Answer, Question
from refcheck.model import Field, Record
from refcheck.sources.service import ServiceError, garbled
from refcheck.text.words import query_words, search_words, squash

T = TypeVar("T")
# A question that is left out is asked again in a smaller batch.
Answers = dict[Question, Answer]

_SAME, _RELATED = 90, 60
_MOST_WORDS = 8
_MOST_WORDS_IN_A_PHRASE = 10


def required(body: Any, kind: type[T], *path: str) -> T:
    """The value at `path`. If it is missing, the reply is not an answer, and least of all an empty one."""
    for key in path:
        body = body.get(key) if isinstance(body, dict) else None
    if not isinstance(body, kind):
        raise garbled()
    return body


def word_sets(question: Question) -> list[list[str]]:
    """A hit must have every word of one set. A record may lack the subtitle; a loose title has one half right."""
    whole, main = search_words(question.text), search_words(re.split(r"[:?]| [–—-] ", question.text)[0])
    if question.kind == "title":
        return [(main if len(main) >= 5 else whole)[:_MOST_WORDS]]
    half = max(1, min(len(whole), _MOST_WORDS) // 2)
    return [main[:half] or whole[:half], whole[-half:]]


def opening_words(title: str) -> str:
    """For a search by phrase. Its end is left out, since a subtitle or a tag may differ."""
    return " ".join(query_words(title)[:_MOST_WORDS_IN_A_PHRASE])


def lost_canary() -> ServiceError:
    return ServiceError("lasting", "no longer finds a title that it holds", "look for a newer refcheck")


def by_identifier(questions: Sequence[Question], records: Iterable[Record], name: Field = "doi") -> Answers:
    held = {key: record for record in records for key in (record.text_of(name), *record.other_identifiers)}
    return {q: Answer((held[q.text],) if q.text in held else ()) for q in questions}


def by_title(questions: Sequence[Question], records: Sequence[Record], crowded: bool) -> Answers:
    """In a crowded batch, only a title that was found is answered."""
    answers = {}
    for question in questions:
        same, related = nearest(question.text, records)
        if same or not crowded or len(questions) == 1:
            answers[question] = Answer((*same, *related), crowded)
    return answers


def nearest(title: str, records: Iterable[Record]) -> tuple[list[Record], list[Record]]:
    """The records with nearly this title, and a few with a related one."""
    cited = squash(title)

    def likeness(record: Record) -> float:
        found = squash(record.title)
        one_opens_the_other = bool(found) and (cited.startswith(found) or found.startswith(cited))
        return max(ratio(cited, found), (_SAME - 1) * one_opens_the_other)

    ranked = sorted(((likeness(record), record) for record in records), key=lambda pair: -pair[0])
    same = [record for score, record in ranked if score >= _SAME]
    return same[:25], [record for score, record in ranked if _RELATED <= score < _SAME][:5]
