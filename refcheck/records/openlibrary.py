"""A book in Open Library: one edition, or a work with its editions pooled."""

import re
from collections.abc import Mapping
from typing import Any

from refcheck.model import Record
from refcheck.text.csl import as_list, as_mapping, as_text, as_texts
from refcheck.text.identifiers import find_isbn
from refcheck.text.names import split_name

FIELDS = "key,title,subtitle,author_name,first_publish_year,publish_year,publisher"


def edition_record(item: Any, isbn: str) -> Record:
    edition = as_mapping(item)

    def names(key: str) -> list[str]:
        return as_texts([as_mapping(named).get("name") for named in as_list(edition.get(key))])

    years = re.findall(r"(?<!\d)[12]\d{3}(?!\d)", as_text(edition.get("publish_date")))
    return _record(edition, names("authors"), years, names("publishers"), find_isbn(isbn))


def work_record(item: Any) -> Record:
    """Its years and publishers do not line up, so it names a publisher only if it has just one."""
    work = as_mapping(item)
    years = as_texts([work.get("first_publish_year"), *as_list(work.get("publish_year"))])
    publishers = as_texts(work.get("publisher"))
    return _record(work, as_texts(work.get("author_name")), years, publishers if len(publishers) == 1 else [], "")


def _record(book: Mapping[str, Any], authors: list[str], dates: list[str], publishers: list[str], isbn: str) -> Record:
    years = list(dict.fromkeys(int(year) for year in dates if year.isdecimal()))
    return Record(
        source="openlibrary",
        kind="book",
        title=": ".join(as_texts([book.get("title"), book.get("subtitle")])),
        authors=tuple(dict.fromkeys(map(split_name, authors))),
        year=years[0] if years else None,
        other_years=tuple(years[1:]),
        publisher=next(iter(publishers), ""),
        isbn=isbn,
        url="https://openlibrary.org" + as_text(book.get("key")),
    )
