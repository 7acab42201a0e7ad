"""EndNote's XML, as it is exported and as it stands in a Word file's citations."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Kind, Reference
from refcheck.readers.entries import UnreadableEntryError, make_reference, unreadable
from refcheck.text.lines import with_lines
from refcheck.text.names import split_name
from refcheck.text.words import squash, tidy

_RECORD = re.compile(r"<record>.*?(?:</record>|\Z)", re.S)
_PATHS = {
    "title": "titles/title", "venue": "titles/secondary-title", "year": "dates/year", "volume": "volume",
    "issue": "number", "pages": "pages", "doi": "electronic-resource-num", "url": "urls/related-urls/url",
}  # fmt: skip
_KINDS: dict[str, Kind] = {
    "journalarticle": "article", "conferenceproceedings": "proceedings", "conferencepaper": "proceedings",
    "booksection": "chapter", "book": "book", "editedbook": "book", "thesis": "thesis", "report": "report",
    "webpage": "web", "newspaperarticle": "web", "computerprogram": "software", "dataset": "dataset",
}  # fmt: skip


def parse_endnote(text: str, file: str) -> Bibliography:
    references, problems = [], []
    for number, (line, record) in enumerate(with_lines(_RECORD, text), 1):
        try:
            references.append(endnote_reference(record[0], str(number), file, line))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line, str(number), str(error)))
    if not (references or problems):
        raise ReadError(file, "XML, but not EndNote's; export BibTeX, RIS or CSL-JSON")
    return Bibliography(tuple(references), tuple(problems))


def records_in(text: str) -> Iterator[str]:
    return (record[0] for record in _RECORD.finditer(text))


def endnote_reference(xml: str, key: str, file: str, line: int) -> Reference:
    try:
        record = ElementTree.fromstring(xml)  # without the document's head, it can declare no entity
    except ElementTree.ParseError as error:
        raise UnreadableEntryError(f"invalid XML: {error.msg}") from None

    def texts(path: str) -> list[str]:
        return [text for element in record.iterfind(path) if (text := tidy("".join(element.itertext())))]

    kind = next((element.get("name", "") for element in record.iterfind("ref-type")), "")
    values = {name: "".join(texts(path)[:1]) for name, path in _PATHS.items()}
    values["doi"] = values["doi"] if "10." in values["doi"] else ""  # the field also holds other numbers
    authors = tuple(map(split_name, texts("contributors/authors/author")))
    return make_reference(
        key=key, file=file, line=line, kind=_KINDS.get(squash(kind), "other"), authors=authors, **values
    )
