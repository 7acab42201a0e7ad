"""JSON from users and services, where any value may have the wrong type; and CSL, which several of them speak."""

from collections.abc import Mapping
from typing import Any

from refcheck.model import Kind, Name
from refcheck.text.names import split_name
from refcheck.text.words import without_markup

_TYPES: dict[Kind, str] = {
    "article": "article-journal journal-article",
    "proceedings": "paper-conference proceedings-article conference-paper",
    "chapter": "chapter book-chapter book-section book-part reference-entry entry-encyclopedia entry-dictionary",
    "book": "book monograph edited-book reference-book proceedings",
    "preprint": "posted-content preprint",
    "thesis": "thesis dissertation",
    "report": "report standard patent legislation legal_case manuscript",
    "web": "webpage post post-weblog article-newspaper article-magazine",
    "software": "software",
    "dataset": "dataset",
    "review": "peer-review review-book book-review component paratext supplementary-materials",
    "notice": "erratum retraction",
}
KINDS = {name: kind for kind, names in _TYPES.items() for name in names.split()}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def as_texts(value: Any) -> list[str]:
    """The plain strings in a string, a number or a list of them."""
    items = (int(item) if isinstance(item, float) and item.is_integer() else item for item in as_list(value))
    return [text for item in items if type(item) in (str, int) and (text := without_markup(str(item)))]


def as_text(value: Any) -> str:
    return next(iter(as_texts(value)), "")


def as_number(value: Any) -> int | None:
    text = as_text(value)
    return int(text) if text.isdecimal() and len(text) < 10 else None


def csl_year(date: Any) -> int | None:
    parts = as_list(as_mapping(date).get("date-parts"))
    return as_number(as_list(parts[0])[:1]) if parts else None


def csl_name(person: Any) -> Name:
    fields = as_mapping(person)
    family = as_texts([fields.get(key) for key in ("dropping-particle", "non-dropping-particle", "family")])
    if family:
        return Name(" ".join(family), as_text(fields.get("given")))
    return split_name(as_text(fields.get("literal") or fields.get("name") or fields.get("given") or person))


def csl_names(people: Any) -> tuple[Name, ...]:
    return tuple(name for person in as_list(people) if (name := csl_name(person)).family)
