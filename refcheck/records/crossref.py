"""A Crossref work. CSL-JSON from another agency has nearly the same shape."""

from collections.abc import Mapping
from typing import Any

from refcheck.model import Record
from refcheck.records.common import is_notice, without_retraction_mark, without_tex
from refcheck.text.csl import KINDS, as_list, as_mapping, as_number, as_text, as_texts, csl_names, csl_year
from refcheck.text.identifiers import doi_url, find_isbn
from refcheck.text.words import squash

SELECT = [
    "DOI", "type", "title", "subtitle", "original-title", "author", "editor", "container-title",
    "short-container-title", "event", "issued", "published-print", "published-online", "created", "volume", "issue",
    "page", "article-number", "is-referenced-by-count", "updated-by", "update-to", "ISBN", "publisher",
]  # fmt: skip
_RETRACTIONS = {"retraction", "withdrawal", "removal"}
_NOT_NOTICES = {"new_version", "new_edition", ""}


def crossref_record(item: Any) -> Record:
    work = as_mapping(item)
    doi = as_text(work.get("DOI")).lower()
    titles = [without_tex(title) for title in as_texts(work.get("title"))] or [""]
    title, marked = without_retraction_mark(titles[0])
    subtitle = as_text(work.get("subtitle"))
    if subtitle and squash(subtitle) not in squash(title):
        title = f"{title.rstrip(':')}{'' if title.endswith('?') else ':'} {subtitle}"
    updates = {as_text(as_mapping(update).get("type")) for update in as_list(work.get("updated-by"))}
    notice = not marked and (is_notice(title) or (_updates_another(work, doi) and not updates))
    kind = "notice" if notice else KINDS.get(as_text(work.get("type")), "other")
    containers = as_texts(work.get("container-title"))
    if kind in ("chapter", "proceedings"):
        containers.reverse()  # the series comes before the book
    event = as_mapping(work.get("event"))
    venues = [*containers, *as_texts([event.get("name"), event.get("acronym")])] if event else containers
    dates = [csl_year(work[key]) for key in ("published-print", "issued", "published-online") if key in work]
    years = list(dict.fromkeys(filter(None, dates)))
    people = as_list(work.get("author"))
    isbns = [] if kind == "article" else list(dict.fromkeys(map(find_isbn, as_texts(work.get("ISBN")))))
    return Record(
        source="crossref",
        kind=kind,
        title=title,
        other_titles=(*titles[1:], *as_texts(work.get("original-title"))),
        authors=csl_names(people),
        et_al=_lacks_first_author(people),
        editors=csl_names(work.get("editor")) if kind == "book" else (),
        year=years[0] if years else None,
        other_years=tuple(years[1:]),
        online_only="published-online" in work and "published-print" not in work,
        early_year=csl_year(work.get("created")),
        venue=venues[0] if venues else "",
        other_venues=tuple(dict.fromkeys([*venues, *as_texts(work.get("short-container-title"))]))[bool(venues) :],
        volume=as_text(work.get("volume")),
        issue=as_text(work.get("issue")),
        pages=as_text(work.get("page")),
        article_number=as_text(work.get("article-number")),
        doi=doi,
        isbn=isbns[0] if isbns else "",
        other_identifiers=tuple(isbns[1:]),
        publisher=as_text(work.get("publisher")) if kind in ("book", "chapter", "report", "thesis") else "",
        url=doi_url(doi) if doi else "",
        citations=as_number(work.get("is-referenced-by-count")),
        # Elsevier deposits a retraction in both directions, so a notice can look retracted itself.
        retracted=not notice and (marked or bool(updates & _RETRACTIONS)),
        notices=tuple(sorted(update.replace("_", " ") for update in updates - _RETRACTIONS - _NOT_NOTICES)),
    )


def _updates_another(work: Mapping[str, Any], doi: str) -> bool:
    updates = map(as_mapping, as_list(work.get("update-to")))
    return any(as_text(u.get("DOI")).lower() != doi and as_text(u.get("type")) not in _NOT_NOTICES for u in updates)


def _lacks_first_author(people: list[Any]) -> bool:
    places = [as_mapping(person).get("sequence") for person in people]
    return "additional" in places and "first" not in places
