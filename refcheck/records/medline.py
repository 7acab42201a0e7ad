"""An article in MEDLINE, as PubMed's XML or Europe PMC's JSON has it."""

import re
from collections.abc import Collection
from typing import Any
from xml.etree.ElementTree import Element

from refcheck.model import Kind, Name, Record
from refcheck.records.common import is_notice, without_retraction_mark
from refcheck.text.csl import as_list, as_mapping, as_number, as_text, as_texts
from refcheck.text.identifiers import pubmed_url
from refcheck.text.words import squash, tidy

ARTICLE_TAGS = ("PubmedArticle", "PubmedBookArticle")
_NOTICE_TYPES = {"retractionnotice", "retractionofpublication", "publishederratum", "expressionofconcern"}
_NOTICES = {"erratumin": "correction", "expressionofconcernin": "expression of concern"}
_AUTHORS_KEPT = {10: range(1984, 1996), 25: range(1996, 2000)}  # in these years, NLM cut longer lists
_TRANSLATED = re.compile(r"\[(.*?)(?: ?\(author's transl\))?\]")
_ADDITIONS = re.compile(r" : .*| = .*| \([^()]*\)$")  # "Lancet (London, England)"
_SHORT_RANGE = re.compile(r"([A-Za-z]*)(\d+)-(\d+)")


def pubmed_record(element: Element) -> Record:
    def text(*paths: str) -> str:
        return next(filter(None, (_text(element.find(path)) for path in paths)), "")

    is_article = element.tag == "PubmedArticle"
    ids = {node.get("IdType"): _text(node) for node in element.iterfind("./*/ArticleIdList/ArticleId")}
    lists = [node for node in element.iterfind(".//AuthorList") if node.get("Type", "authors") == "authors"][-1:]
    return _record(
        "pubmed",
        kind="article" if is_article else "chapter" if text(".//ArticleTitle") else "book",
        titles=[text(".//ArticleTitle", ".//BookTitle"), text(".//VernacularTitle")],
        authors=tuple(_xml_name(node) for each in lists for node in each if node.get("ValidYN") != "N"),
        is_cut=any(each.get("CompleteYN") == "N" for each in lists),
        dates=[text(".//PubDate"), text(".//ArticleDate")],
        venues=[text(".//Journal/Title", ".//BookTitle"), text(".//MedlineTA"), text(".//ISOAbbreviation")],
        pages=text(".//MedlinePgn"),
        types=[_text(node) for node in element.iterfind(".//PublicationType")],
        links=[node.get("RefType", "") for node in element.iterfind(".//CommentsCorrections")],
        pmid=text("./*/PMID"),
        pmcid=ids.get("pmc", ""),
        volume=text(".//JournalIssue/Volume"),
        issue=text(".//JournalIssue/Issue"),
        article_number=text(".//ELocationID[@EIdType='pii']"),
        doi=(ids.get("doi") or text(".//ELocationID[@EIdType='doi']")).lower(),
    )


def _text(element: Element | None) -> str:
    return (
        "" if element is None else tidy(("" if element.text and element.text.strip() else " ").join(element.itertext()))
    )


def _xml_name(author: Element) -> Name:
    family = author.findtext("LastName") or _text(author.find("CollectiveName"))
    return Name(family, author.findtext("ForeName") or author.findtext("Initials") or "")


def europe_pmc_record(item: Any) -> Record:
    work = as_mapping(item)
    place = as_mapping(work.get("journalInfo"))
    journal = as_mapping(place.get("journal"))
    people = map(as_mapping, as_list(as_mapping(work.get("authorList")).get("author")))
    links = as_list(as_mapping(work.get("commentCorrectionList")).get("commentCorrection"))
    kinds: dict[str, Kind] = {"MED": "article", "PMC": "article", "PPR": "preprint"}
    return _record(
        "europepmc",
        kind=kinds.get(as_text(work.get("source")), "other"),
        titles=[as_text(work.get("title"))],
        authors=tuple(
            Name(
                as_text(person.get("lastName") or person.get("collectiveName") or person.get("fullName")),
                as_text(person.get("firstName") or person.get("initials")),
            )
            for person in people
        ),
        is_cut=False,
        dates=as_texts([place.get("yearOfPublication"), work.get("pubYear"), work.get("firstPublicationDate")]),
        venues=as_texts([journal.get("title"), journal.get("medlineAbbreviation")]),
        pages=as_text(work.get("pageInfo")),
        types=as_texts(as_mapping(work.get("pubTypeList")).get("pubType")),
        links=[as_text(as_mapping(link).get("type")) for link in links],
        pmid=as_text(work.get("pmid")),
        pmcid=as_text(work.get("pmcid")),
        volume=as_text(place.get("volume")),
        issue=as_text(place.get("issue")),
        doi=as_text(work.get("doi")).lower(),
        citations=as_number(work.get("citedByCount")),
    )


def _record(
    source: str,
    *,
    kind: Kind,
    titles: Collection[str],
    authors: tuple[Name, ...],
    is_cut: bool,
    dates: Collection[str],
    venues: Collection[str],
    pages: str,
    types: Collection[str],
    links: Collection[str],
    pmid: str,
    pmcid: str,
    **plain: Any,
) -> Record:
    first, *other_titles = [_title(title) for title in titles if squash(title) not in ("", "notavailable")] or [""]
    title, is_marked = without_retraction_mark(first)
    types, links = set(map(squash, types)), set(map(squash, links))
    notice = is_notice(title) or not _NOTICE_TYPES.isdisjoint(types)
    years = list(dict.fromkeys(int(year[0]) for date in dates if (year := re.search(r"[12]\d{3}", date))))
    names = list(dict.fromkeys(name for venue in venues if venue for name in (_ADDITIONS.sub("", venue), venue)))
    return Record(
        source=source,
        kind="notice" if notice else kind,
        title=title,
        other_titles=tuple(other_titles),
        authors=tuple(name for name in authors if name.family),
        et_al=is_cut or any(year in _AUTHORS_KEPT.get(len(authors), ()) for year in years[:1]),
        year=years[0] if years else None,
        other_years=tuple(years[1:]),
        venue=names[0] if names else "",
        other_venues=tuple(names[1:]),
        pages=_in_full(pages),
        pmid=pmid,
        other_identifiers=(pmcid,) if pmcid else (),
        url=pubmed_url(pmid or pmcid) if pmid or pmcid else "",
        retracted=not notice and (is_marked or "retractedpublication" in types or "retractionin" in links),
        notices=tuple(sorted(_NOTICES[link] for link in links if link in _NOTICES)),
        **plain,
    )


def _title(title: str) -> str:
    translated = _TRANSLATED.fullmatch(title := title.removesuffix("."))
    return translated[1] if translated and "]" not in translated[1].partition("[")[0] else title


def _in_full(pages: str) -> str:
    """ "637-41" is 637-641."""
    if not (short := _SHORT_RANGE.fullmatch(pages)):
        return pages
    letters, first, last = short.groups()
    return f"{letters}{first}-{letters}{first[: -len(last)]}{last}"
