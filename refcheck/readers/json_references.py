"""JSON: CSL-JSON, Niimi's schema, and both as language models emit them."""

import json
import re
from collections.abc import Iterator, Mapping
from json.decoder import JSONObject  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Name, Reference
from refcheck.readers.authors import parse_authors
from refcheck.readers.entries import UnreadableEntryError, make_reference, unreadable
from refcheck.readers.formatted import parse_reference
from refcheck.readers.limits import MAX_ENTRIES, MAX_FIELD_CHARS, MAX_NESTING, too_many_entries
from refcheck.text.csl import KINDS, as_list, as_mapping, as_text, csl_name, csl_year

# Keys are compared in lower case and without separators.
_KEYS = {
    "key": ("id", "key", "citationkey", "citekey"),
    "title": ("title", "papertitle", "articletitle"),
    "year": ("year", "publicationyear", "issued", "date", "published", "publicationdate"),
    "venue": ("journal", "containertitle", "venue", "booktitle", "conference", "journalname", "journaltitle"),
    "volume": ("volume", "vol"),
    "issue": ("issue", "number", "no"),
    "pages": ("pages", "page", "pagerange"),
    "doi": ("doi",),
    "arxiv": ("arxiv", "arxivid", "eprint"),
    "pmid": ("pmid", "pubmedid", "pmcid"),
    "isbn": ("isbn",),
    "url": ("url", "link"),
    "series": ("collectiontitle", "series"),
}
_AUTHOR_KEYS = ("author", "authors")
_NAME_KEYS = {"lastname": "family", "last": "family", "surname": "family", "familyname": "family",
              "firstname": "given", "first": "given", "givenname": "given"}  # fmt: skip
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRUCTURE = re.compile(_STRING + r"|,(?=\s*[\]}])|[\[\]{}]", re.S)
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class _Located(dict[str, Any]):
    """A JSON object that knows where it starts."""

    offset = 0


def parse_json(text: str, file: str) -> Bibliography:
    references, problems = [], []
    line, counted = 1, 0
    for number, (offset, item) in enumerate(_items(text, file), 1):
        if number > MAX_ENTRIES:
            raise too_many_entries(file)
        if offset > counted:
            line, counted = line + text.count("\n", counted, offset), offset
        try:
            if isinstance(item, json.JSONDecodeError):
                raise UnreadableEntryError(f"invalid JSON: {item.msg.lower()}")
            references.append(json_reference(item, str(number), file, line))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line, str(number), str(error)))
    return Bibliography(tuple(references), tuple(problems))


def _items(text: str, file: str) -> Iterator[tuple[int, Any]]:
    """Each reference of a document or of JSON Lines, with its offset. A broken line of JSON Lines is its error."""
    text = _checked_and_without_trailing_commas(text, file)
    lines = text.split("\n")
    one_a_line = (
        sum(line.startswith("{") and len(line) > 2 for line in lines) == sum(map(bool, map(str.strip, lines))) > 1
    )
    offset = 0
    for document in lines if one_a_line else [text]:
        try:
            yield from ((offset + at, item) for at, value in _values(document) for at, item in _unwrapped(at, value))
        except json.JSONDecodeError as error:
            if not one_a_line:
                raise ReadError(
                    file, f"invalid JSON: {error.msg.lower()} at column {error.colno}", error.lineno
                ) from None
            yield offset, error
        offset += len(document) + 1


def _checked_and_without_trailing_commas(text: str, file: str) -> str:
    depth = 0

    def visit(mark: re.Match[str]) -> str:
        nonlocal depth
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
        if depth > MAX_NESTING or len(mark[0]) > MAX_FIELD_CHARS:
            cause = f"past the limit of {MAX_NESTING} levels of nesting or {MAX_FIELD_CHARS:,} characters in a value"
            raise ReadError(file, cause, text.count("\n", 0, mark.start()) + 1)
        return " " if mark[0] == "," else mark[0]

    return _STRUCTURE.sub(visit, text)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    def located_object(state: tuple[str, int], *rest: Any) -> tuple[_Located, int]:
        members, end = JSONObject(state, *rest)
        located = _Located(members)
        located.offset = state[1] - 1
        return located, end

    decoder: Any = json.JSONDecoder(strict=False, parse_int=str)
    decoder.parse_object = located_object
    decoder.scan_once = py_make_scanner(decoder)
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield gap.end(), value


def _unwrapped(offset: int, value: Any) -> Iterator[tuple[int, Any]]:
    """The references within lists and wrapping keys."""
    offset = getattr(value, "offset", offset)
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(offset, item)
    elif isinstance(value, dict) and (inner := _wrapped(value)):
        yield from _unwrapped(offset, inner)
    else:
        yield offset, value


def _wrapped(value: Mapping[str, Any]) -> list[Any]:
    fields = _plain_keys(value)
    if any(key in fields for key in (*_KEYS["title"], "doi", *_AUTHOR_KEYS)):
        lists = (fields.get(key) for key in ("references", "papers", "bibliography"))
        return [item for item in lists if isinstance(item, list) and not any(key in fields for key in _AUTHOR_KEYS)]
    inner = [item for item in value.values() if isinstance(item, dict | list)]
    return [item for item in inner if not all(isinstance(part, str) for part in as_list(item))] or inner


def _plain_keys(item: Mapping[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\W_]", "", key).lower(): value for key, value in item.items()}


def json_reference(item: Any, key: str, file: str, line: int) -> Reference:
    """One object, or one formatted string, as a reference."""
    if isinstance(item, str) and " " in item:
        return parse_reference(item, key, file, line)
    fields = _plain_keys(as_mapping(item))
    given = {name: next((fields[k] for k in keys if fields.get(k)), None) for name, keys in _KEYS.items()}
    values: dict[str, Any] = {name: as_text(value) for name, value in given.items()}
    if isinstance(date := given["year"], dict):
        values["year"] = str(csl_year(date) or date.get("raw") or date.get("literal") or "")
    authors, et_al = json_authors(next((fields[k] for k in _AUTHOR_KEYS if fields.get(k)), None))
    if not (authors or any(values[name] for name in ("title", "url", "doi", "arxiv", "pmid", "isbn"))):
        raise UnreadableEntryError("expected an object with a title, authors or a DOI")
    return make_reference(
        **(values | {"key": values["key"] or key}),
        file=file,
        line=line,
        kind=KINDS.get(as_text(fields.get("type")), "other"),
        authors=authors,
        et_al=et_al,
        extra={name: as_text(fields[name]) for name in ("domain", "author") if isinstance(fields.get(name), str)},
    )


def json_authors(value: Any) -> tuple[tuple[Name, ...], bool]:
    names: list[Name] = []
    et_al = False
    for person in as_list(value):
        if isinstance(person, dict):
            renamed = {_NAME_KEYS.get(key, key): part for key, part in _plain_keys(person).items()}
            names.append(csl_name({**person, **renamed}))
        else:
            listed, shortened = parse_authors(as_text(person))
            names += listed
            et_al |= shortened
    return tuple(name for name in names if name.family), et_al
