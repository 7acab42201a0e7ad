"""A DataCite DOI."""

from typing import Any

from refcheck.model import Kind, Name, Record
from refcheck.records.common import without_tex
from refcheck.text.csl import as_list, as_mapping, as_number, as_text
from refcheck.text.identifiers import arxiv_of_doi, arxiv_url, doi_url
from refcheck.text.names import split_name

FIELDS = "doi,titles,creators,publicationYear,types,dates"
_KINDS: dict[str, Kind] = {
    "Preprint": "preprint", "Software": "software", "Dataset": "dataset", "Collection": "dataset", "Book": "book",
    "JournalArticle": "article", "ConferencePaper": "proceedings", "Dissertation": "thesis", "Report": "report",
}  # fmt: skip


def datacite_record(item: Any) -> Record:
    work = as_mapping(as_mapping(item).get("attributes"))
    doi = as_text(work.get("doi") or as_mapping(item).get("id")).lower()
    arxiv = arxiv_of_doi(doi)
    entries = sorted(map(as_mapping, as_list(work.get("titles"))), key=lambda entry: bool(entry.get("titleType")))
    titles = [without_tex(as_text(entry.get("title"))) for entry in entries] or [""]
    dates = [as_mapping(date) for date in as_list(work.get("dates"))]
    years = {as_number(as_text(date.get("date"))[:4]) for date in dates if date.get("dateType") == "Submitted"}
    year = as_number(work.get("publicationYear"))
    general_type = as_text(as_mapping(work.get("types")).get("resourceTypeGeneral"))
    return Record(
        source="datacite",
        kind="preprint" if arxiv else _KINDS.get(general_type, "other"),
        title=titles[0],
        other_titles=tuple(titles[1:]),
        authors=tuple(name for creator in as_list(work.get("creators")) if (name := _name(creator)).family),
        year=year,
        other_years=tuple(sorted(other for other in years if other and other != year)),
        venue="arXiv" if arxiv else "",
        doi=doi,
        arxiv=arxiv,
        url=arxiv_url(arxiv) if arxiv else doi_url(doi),
        notices=("withdrawal",) * any(date.get("dateType") == "Withdrawn" for date in dates),
    )


def _name(creator: Any) -> Name:
    fields = as_mapping(creator)
    if family := as_text(fields.get("familyName")):
        return Name(family, as_text(fields.get("givenName")))
    return split_name(as_text(fields.get("name") or fields.get("givenName")))
