"""A reference that names its fields: "Title: ... Authors: ... Journal: ..."."""

import re
from typing import Any

from refcheck.readers.formatted.byline import leading_names
from refcheck.readers.formatted.patterns import pattern
from refcheck.readers.formatted.source import parse_source

_LABELS = {
    "title": r"(?:paper )?title",
    "authors": r"author(?:s|\(s\))?",
    "year": r"(?:publication )?(?:year|date)",
    "venue": r"(?:(?:journal|conference|venue) ?/ ?)?(?:journal|conference|venue)|published in|publication",
    "published": "published",
    "volume": "volume",
    "issue": "issue",
    "pages": "pages",
    "link": "doi|link|url|arxiv(?: id)?",
}
_LABEL = pattern("|".join(f"(?P<{name}>{label})" for name, label in _LABELS.items()), "⟦Paper title⟧", re.I)
# Within a line, only a capital shows that a word before a colon is a label and not part of a title.
_LABEL_IN_TEXT = pattern(rf"(?:^| (?=[A-Z]))(?i:({'|'.join(_LABELS.values())})) ?: ", "Otters⟦ Year: ⟧2018")
_CLOSING_YEAR = pattern(r" ?\((\d{4})\)$", "Otters⟦ (2018)⟧")


def field_of(label: str) -> str:
    """The field that a label or a column's heading names, or ""."""
    match = _LABEL.fullmatch(label.strip(" *_"))
    return (match.lastgroup or "") if match else ""


def is_labelled(text: str) -> bool:
    return any(field_of(label) in ("title", "authors") for label in _LABEL_IN_TEXT.findall(text))


def labelled_fields(text: str) -> dict[str, Any]:
    opening, *parts = _LABEL_IN_TEXT.split(text)
    given: dict[str, str] = {}
    for label, value in zip(parts[::2], parts[1::2], strict=True):
        given.setdefault(field_of(label), value.strip(" ,;"))
    authors, title = given.get("authors", ""), given.get("title", opening)
    byline, dated = leading_names(authors), _CLOSING_YEAR.search(title)
    fields = parse_source(given.get("venue") or given.get("published", ""), dated=False)
    years = (given.get("year"), byline.date, dated and dated[1], fields.get("year"), given.get("published", ""))
    fields |= {name: given[name] for name in ("volume", "issue", "pages") if name in given}
    return fields | {
        "title": title[: dated.start() if dated else None].strip(' “”".'),
        "authors": byline.authors if byline.date else authors,
        "year": next(filter(None, years), ""),
    }
