"""A model's references on a list of topics."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from refcheck.errors import ReadError
from refcheck.judge.fields import judge_against
from refcheck.library.files import as_record
from refcheck.model import Reference
from refcheck.readers import parse
from refcheck.study.prompts import details_prompt, papers_prompt
from refcheck.text.words import squash


@dataclass
class Generated:
    records: list[dict[str, str]] = field(default_factory=list)  # in Niimi's schema, with a domain
    without_references: list[str] = field(default_factory=list)  # topics
    inconsistent: int = 0


def generate(
    ask: Callable[[str], str],
    topics: Sequence[str],
    count: int,
    confidence: float | None,
    consistency: bool,
    progress: Callable[[int, int], None],
) -> Generated:
    generated = Generated()
    for done, topic in enumerate(topics, 1):
        references = references_in(ask(papers_prompt(topic, count, confidence)))[:count]
        generated.without_references += [topic] * (not references)
        for reference in references:
            if consistency and not _agrees(reference, references_in(ask(details_prompt(reference.title, confidence)))):
                generated.inconsistent += 1
            else:
                generated.records.append(_in_schema(reference) | {"domain": topic})
        progress(done, len(topics))
    return generated


def references_in(answer: str) -> list[Reference]:
    answer = re.sub(r"(?s)^.*</think>", "", answer)
    try:
        references = list(parse(answer, "answer.json"))
    except ReadError:
        references = list(_whole_objects(answer))
    first: dict[str, Reference] = {}
    for reference in references:
        first.setdefault(squash(reference.title), reference)  # a model that repeats itself has given one paper
    return [reference for title, reference in first.items() if title]


def _whole_objects(answer: str) -> Iterator[Reference]:
    """What can be saved from an array that is cut short or broken."""
    for text in re.findall(r"\{[^{}]*\}", answer):
        with suppress(ReadError):
            yield from parse(text, "answer.json")


def _agrees(first: Reference, seconds: list[Reference]) -> bool:
    """By refcheck's own comparison: no field differs, and something besides the title, which we gave, is confirmed."""
    if not seconds:
        return False
    fields = judge_against(first, as_record(replace(seconds[0], title=first.title)), date.today())
    confirmed = [name for name, result in fields.items() if result.label == "correct" and name != "title"]
    return bool(confirmed) and not any(result.wrong for result in fields.values())


def _in_schema(reference: Reference) -> dict[str, str]:
    names = [", ".join(filter(None, name)) for name in reference.authors] + ["et al."] * reference.et_al
    return {
        "author": reference.extra.get("author") or "; ".join(names),
        "year": reference.text_of("year"),
        "title": reference.title,
        "journal": reference.venue,
        "volume": reference.volume,
        "number": reference.issue,
        "pages": reference.pages,
    }


def is_generated(output: Path, raw: Path) -> bool:
    """Whether a file is an earlier output: a list of records, each with its topic, beside its raw answers."""
    try:
        return raw.is_file() and all("domain" in record for record in json.loads(output.read_bytes()))
    except (OSError, ValueError, TypeError):
        return False
