"""RIS, as reference managers and publishers export it."""

import re
from typing import Any

import rispy

from refcheck.model import Bibliography, Kind, Reference
from refcheck.readers.entries import UnreadableEntryError, make_reference, parse_records
from refcheck.text.csl import as_text, as_texts
from refcheck.text.names import split_name

_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \t\xa0]+[-–—](?:[ \t\xa0]+|$)", re.M)
_START = re.compile(r"^(?=TY  - )", re.M)
_KINDS: dict[str, Kind] = {
    "JOUR": "article", "EJOUR": "article", "CONF": "proceedings", "CPAPER": "proceedings", "CHAP": "chapter",
    "BOOK": "book", "EDBOOK": "book", "EBOOK": "book", "THES": "thesis", "RPRT": "report", "ELEC": "web",
    "BLOG": "web", "WEB": "web", "NEWS": "web", "COMP": "software", "DATA": "dataset",
}  # fmt: skip


def parse_ris(text: str, file: str) -> Bibliography:
    return parse_records(_TAG.sub(r"\1  - ", text), file, _START, _record)


def _record(block: str, key: str, file: str, line: int) -> Reference:
    """One at a time, so that each has a line and a missing "ER" loses nothing."""
    record, _, rest = block.partition("\nER  -")
    try:
        [entry] = rispy.loads(record + "\nER  - \n")
    except (ValueError, KeyError, rispy.parser.ParseError) as error:
        raise UnreadableEntryError(str(error)) from None
    reference = _reference(entry, key, file, line)
    if _TAG.search(rest):
        raise UnreadableEntryError("the record after it does not start with 'TY  -'", reference)
    return reference


def _reference(entry: dict[str, Any], key: str, file: str, line: int) -> Reference:
    def first(*names: str) -> str:
        return next(filter(None, (as_text(entry.get(name)) for name in names)), "")

    provider = first("name_of_database") + first("database_provider")
    return make_reference(
        key=first("id") or key,
        file=file,
        line=line,
        kind=_KINDS.get(first("type_of_reference"), "other"),
        title=first("title", "primary_title"),
        authors=tuple(map(split_name, as_texts(entry.get("authors") or entry.get("first_authors")))),
        year=first("year", "publication_year", "date"),
        venue=first("alternate_title3", "journal_name", "secondary_title", "alternate_title2", "alternate_title1"),
        volume=first("volume"),
        issue=first("number"),
        pages="-".join(filter(None, (first("start_page"), first("end_page")))),
        doi=first("doi"),
        pmid=first("accession_number") if re.search("(?i)pubmed|medline|nlm", provider) else "",
        isbn=first("issn"),  # one tag holds either
        url=first("urls", "url"),
    )
