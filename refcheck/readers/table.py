"""A table of references, as Scopus, Web of Science, Zotero, PubMed or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Kind, Name, Problem, Reference
from refcheck.readers.authors import parse_authors
from refcheck.readers.entries import UnreadableEntryError, make_reference, unreadable
from refcheck.readers.limits import MAX_ENTRIES, MAX_FIELD_CHARS, too_many_entries
from refcheck.text.names import split_name
from refcheck.text.words import squash, without_markup

# Headings without case or spaces, the best first. The pairs of letters are Web of Science's tags.
_COLUMNS = {
    "key": "key citationkey citekey",
    "title": "title articletitle documenttitle papertitle itemtitle ti",
    "authors": "authors author au authorfullnames af",
    "year": "year publicationyear py date",
    "venue": "sourcetitle publicationtitle journal journalbook venue booktitle source so conferencename",
    "volume": "volume vol vl",
    "issue": "issue is number",
    "pages": "pages",
    "first": "pagestart startpage bp",
    "last": "pageend endpage ep",
    "number": "artno articlenumber ar",
    "doi": "doi di",
    "pmid": "pmid pubmedid pm",
    "isbn": "isbn bn",
    "url": "url link",
    "type": "itemtype documenttype type dt",
}
_KINDS: dict[str, Kind] = {
    "article": "article", "journalarticle": "article", "conferencepaper": "proceedings",
    "proceedingspaper": "proceedings", "booksection": "chapter", "bookchapter": "chapter", "book": "book",
    "thesis": "thesis", "report": "report", "webpage": "web", "blogpost": "web", "newspaperarticle": "web",
    "computerprogram": "software", "dataset": "dataset", "preprint": "preprint",
}  # fmt: skip
_ROWS_ABOVE_THE_HEADER = 10


def find_header(text: str) -> tuple[int, str] | None:
    """The line, from 0, that names a title column and another of ours; and its delimiter."""
    for number, line in enumerate(text.split("\n", _ROWS_ABOVE_THE_HEADER)[:_ROWS_ABOVE_THE_HEADER]):
        for delimiter in ",;\t":
            headings = {squash(cell) for cell in line[:10_000].split(delimiter)}
            named = [name for name, own in _COLUMNS.items() if not headings.isdisjoint(own.split())]
            if "title" in named and len(named) > 1 and not re.match(r"\s*[@%{\[]|.*[=:]\s*[{\"]", line):
                return number, delimiter
    return None


def parse_table(text: str, file: str) -> Bibliography:
    if not (header := find_header(text)):
        raise ReadError(file, "a table, but no column is headed 'Title' beside another such as 'Authors' or 'Year'")
    skipped, delimiter = header
    if text.count("\n") > MAX_ENTRIES:
        raise too_many_entries(file)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARS))
    body = text.split("\n", skipped)[-1]
    # Web of Science's tab-delimited files do not quote, and a title may open with a quotation mark.
    quoting: Any = csv.QUOTE_NONE if body.startswith("PT\t") else csv.QUOTE_MINIMAL
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, quoting=quoting, strict=True)
    references: list[Reference] = []
    problems: list[Problem] = []
    line = skipped + 1
    try:
        headings = list(map(squash, next(rows)))
        line = skipped + rows.line_num + 1
        for row in rows:
            key = str(len(references) + len(problems) + 1)
            try:
                if any(map(str.strip, row[len(headings) :])):
                    raise UnreadableEntryError("it has more cells than there are columns; is a quotation mark missing?")
                if any(map(str.strip, row)) and list(map(squash, row)) != headings:
                    references.append(_reference(dict(zip(headings, row, strict=False)), key, file, line))
            except UnreadableEntryError as error:
                problems.append(unreadable(file, line, key, str(error)))
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise ReadError(file, f"invalid table: {error}", line) from None
    return Bibliography(tuple(references), tuple(problems))


def _reference(cells: Mapping[str, str], key: str, file: str, line: int) -> Reference:
    def first_of(headings: str) -> str:
        return next(filter(None, (without_markup(cells.get(heading, "")) for heading in headings.split())), "")

    given = {name: first_of(headings) for name, headings in _COLUMNS.items()}
    for name in ("volume", "issue", "first", "last", "number", "pmid"):
        given[name] = given[name].removesuffix(".0")  # as a data frame saves a column that has gaps
    if not (given["title"] or given["doi"]):
        raise UnreadableEntryError("it has neither a title nor a DOI")
    authors, et_al = _authors(given["authors"])
    return make_reference(
        key=given["key"] or key,
        file=file,
        line=line,
        kind=_KINDS.get(squash(given["type"]), "other"),
        authors=authors,
        et_al=et_al,
        pages=given["pages"] or "-".join(filter(None, (given["first"], given["last"]))) or given["number"],
        **{name: given[name] for name in ("title", "year", "venue", "volume", "issue", "doi", "pmid", "isbn", "url")},
    )


def _authors(cell: str) -> tuple[tuple[Name, ...], bool]:
    cell = re.sub(r" \(\d+\)|\[No author name available\]|\[Anonymous\]", "", cell)  # Scopus numbers its authors
    if ";" not in cell or "et al" in cell:
        return parse_authors(cell)
    return tuple(split_name(name) for name in cell.split(";") if name.strip()), False
