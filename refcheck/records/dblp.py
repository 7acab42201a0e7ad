"""A DBLP publication."""

import re
from collections.abc import Iterable, Mapping

from refcheck.model import Kind, Record
from refcheck.records.common import is_notice, without_tex
from refcheck.text.csl import as_number
from refcheck.text.identifiers import arxiv_of_doi, find_arxiv, find_doi
from refcheck.text.names import split_name

KINDS: dict[str, Kind] = {
    "article": "article", "inproceedings": "proceedings", "incollection": "chapter", "book": "book",
    "proceedings": "book", "phdthesis": "thesis", "mastersthesis": "thesis", "data": "dataset",
}  # fmt: skip


def dblp_record(row: Mapping[str, str], authors: Iterable[str]) -> Record:
    """`row` has the names of the SPARQL query's variables."""
    title, venue = without_tex(row.get("title", "")).removesuffix("."), row.get("venue", "")
    doi = find_doi(row.get("doi", ""))
    kind = "notice" if is_notice(title) else KINDS.get(row.get("type", "").rpartition("#")[2].lower(), "other")
    preprint = venue == "CoRR" or "ePrint Arch" in venue
    year, event_year = as_number(row.get("year")), as_number(row.get("event_year"))
    return Record(
        source="dblp",
        kind="preprint" if preprint else kind,
        title=title,
        authors=tuple(split_name(name) for name in authors if name),
        year=year,
        other_years=(event_year,) if event_year and event_year != year else (),
        venue="arXiv" if venue == "CoRR" else re.sub(r" \((?:\d+|Poster)\)$", "", venue),
        other_venues=(row["series"],) if row.get("series") else (),
        volume="" if preprint else row.get("volume") or row.get("series_volume", ""),
        issue=row.get("number", ""),
        pages=row.get("pages", ""),
        doi=doi,
        arxiv=arxiv_of_doi(doi) or find_arxiv(row.get("page", "")) or find_arxiv(row.get("volume", "")),
        url=row.get("work", ""),
    )
