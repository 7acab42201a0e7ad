"""Bibliographies in YAML: CSL, as pandoc reads it, and Hayagriva, which is Typst's."""

import re
from collections.abc import Mapping
from typing import Any

from refcheck.errors import ReadError
from refcheck.model import Bibliography
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.json_references import json_reference
from refcheck.readers.limits import MAX_ENTRIES, too_many_entries
from refcheck.readers.yaml_text import front_matter, load_yaml
from refcheck.text.csl import as_list, as_mapping, as_text
from refcheck.text.lines import with_lines

_KEY = re.compile(r"""^(?:[ \t-]*id:[ \t]*["']?([^\s"']+)|["']?([^\s"']+?)["']?:[ \t]*$)""", re.M)
_ALIAS = re.compile(r"[\s\[,]\*\w")
_MOST_ALIASES = 1000  # each may repeat a long list of authors
# The type in CSL, by Hayagriva's type of the parent, and failing that of the entry.
_BY_PARENT = {"periodical": "article-journal", "proceedings": "paper-conference", "conference": "paper-conference",
              "book": "chapter", "anthology": "chapter", "newspaper": "webpage", "blog": "webpage"}  # fmt: skip
_BY_TYPE = {"web": "webpage", "blog": "webpage", "repository": "software", "anthology": "book", "article": ""}


def parse_yaml(text: str, file: str) -> Bibliography:
    text = front_matter(text) or text
    if len(_ALIAS.findall(text)) > _MOST_ALIASES:
        raise ReadError(file, f"more than the limit of {_MOST_ALIASES:,} YAML aliases")
    document = load_yaml(text, file)
    listed = as_mapping(document).get("references", document)
    items = listed if isinstance(listed, list) else [_as_csl(*pair) for pair in as_mapping(listed).items()]
    if len(items) > MAX_ENTRIES:
        raise too_many_entries(file)
    lines = {match[1] or match[2]: line for line, match in with_lines(_KEY, text)}
    references, problems = [], []
    for number, item in enumerate(items, 1):
        key = as_text(as_mapping(item).get("id")) or str(number)
        try:
            references.append(json_reference(_dated(as_mapping(item)), key, file, lines.get(key, 1)))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, lines.get(key, 1), key, str(error)))
    return Bibliography(tuple(references), tuple(problems))


def _dated(item: Mapping[str, Any]) -> dict[str, Any]:
    """pandoc also writes a date as "- year: 2018"."""
    [issued, *_] = as_list(item.get("issued")) or [None]
    return {**item, "issued": as_mapping(issued).get("year") or issued}


def _as_csl(key: str, value: Any) -> dict[str, Any]:
    entry = as_mapping(value)
    parent = as_mapping(next(iter(as_list(entry.get("parent"))), None))
    own_type, parent_type = (as_text(part.get("type")).lower() for part in (entry, parent))

    def plain(given: Any) -> Any:
        return given.get("value") or given.get("name") if isinstance(given, dict) else given

    numbers = as_mapping(entry.get("serial-number")) or {"doi": entry.get("doi"), "isbn": entry.get("isbn")}
    people = as_list(entry.get("author") or entry.get("editor"))
    return {
        "id": key,
        "type": _BY_PARENT.get(parent_type) or _BY_TYPE.get(own_type, own_type),
        "title": re.sub("[{}]", "", as_text(plain(entry.get("title")))),
        "author": [
            {"family": p.get("name"), "given": p.get("given-name")} if isinstance(p, dict) else p for p in people
        ],
        "container-title": plain(parent.get("title")),
        "issued": entry.get("date") or parent.get("date"),
        "page": entry.get("page-range"),
        "url": plain(entry.get("url")),
        **{name: entry.get(name) or parent.get(name) for name in ("volume", "issue")},
        **{name: numbers.get(name) for name in ("doi", "arxiv", "pmid", "isbn")},
    }
