"""An OpenAlex work."""

from collections.abc import Mapping
from typing import Any

from refcheck.model import Kind, Record
from refcheck.records.common import is_notice, without_retraction_mark, without_tex
from refcheck.text.csl import KINDS, as_list, as_mapping, as_number, as_text
from refcheck.text.identifiers import arxiv_of_doi, doi_url, find_arxiv
from refcheck.text.names import split_name

SELECT = "id,doi,title,publication_year,type,authorships,primary_location,locations,biblio,is_retracted,cited_by_count"
_LIST_CUT = 100


def openalex_record(item: Any) -> Record:
    work = as_mapping(item)
    doi = as_text(work.get("doi")).lower().removeprefix("https://doi.org/")
    title, marked = without_retraction_mark(without_tex(as_text(work.get("title"))))
    places = [as_mapping(place) for place in (work.get("primary_location"), *as_list(work.get("locations"))) if place]
    venues = list(dict.fromkeys(name for place in places if _is_published(place) for name in _names(place)))
    links = [link for place in places if "arxiv" in (link := as_text(place.get("landing_page_url")))]
    arxiv = arxiv_of_doi(doi) or next(filter(None, map(find_arxiv, links)), "")
    kind = "notice" if is_notice(title) else _kind(as_text(work.get("type")), bool(venues), bool(arxiv))
    names = [_printed_name(as_mapping(authorship)) for authorship in as_list(work.get("authorships"))]
    biblio = as_mapping(work.get("biblio"))
    pages = dict.fromkeys(filter(None, (as_text(biblio.get("first_page")), as_text(biblio.get("last_page")))))
    return Record(
        source="openalex",
        kind=kind,
        title=title,
        authors=tuple(split_name(name) for name in names if name),
        et_al=len(names) == _LIST_CUT,
        year=as_number(work.get("publication_year")),
        venue=venues[0] if venues else "arXiv" if arxiv else "",
        other_venues=tuple(venues[1:]),
        volume=as_text(biblio.get("volume")),
        issue=as_text(biblio.get("issue")),
        pages="-".join(pages),
        doi=doi,
        arxiv=arxiv,
        url=doi_url(doi) if doi else as_text(work.get("id")),
        citations=as_number(work.get("cited_by_count")),
        retracted=kind != "notice" and (marked or work.get("is_retracted") is True),
    )


def _kind(work_type: str, published: bool, on_arxiv: bool) -> Kind:
    kind = KINDS.get(work_type, "article")
    if kind in ("article", "preprint", "proceedings") and not published:
        return "preprint" if on_arxiv or kind == "preprint" else "other"
    return "other" if kind == "preprint" else kind


def _is_published(place: Mapping[str, Any]) -> bool:
    if as_mapping(place.get("source")).get("type") in ("repository", "ebook platform"):
        return False
    return place.get("raw_type") != "posted-content" and not any("rxiv" in name.lower() for name in _names(place))


def _names(place: Mapping[str, Any]) -> list[str]:
    names = (as_mapping(place.get("source")).get("display_name"), place.get("raw_source_name"))
    return list(filter(None, map(as_text, names)))


def _printed_name(authorship: Mapping[str, Any]) -> str:
    # The profile's name may be another person's.
    return as_text(authorship.get("raw_author_name") or as_mapping(authorship.get("author")).get("display_name"))
