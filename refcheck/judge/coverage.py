"""When absence is evidence: whether the sources would hold the work that a reference describes."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from refcheck.judge.numbers import OLD
from refcheck.judge.venue_names import Known
from refcheck.judge.venues import Relation, claim_of, relate_venue
from refcheck.model import Reason, Record, Reference
from refcheck.text.words import is_english, is_latin

RECENT = 2005  # since then, nearly every journal and proceedings registers DOIs
MONTHS_TO_INDEX_A_MEETING = 6
_UNINDEXED = {
    "book": "books",
    "chapter": "chapters of books",
    "thesis": "theses",
    "report": "reports",
    "web": "web pages",
    "software": "software",
    "dataset": "data sets",
}
_REGIONAL = re.compile(
    r"\b(?:univ|college|law\b|national(?! acad)|chinese|china|indian?|korean?|japan|turk|iran|brazil|polish|russia"
    r"|african?|nigeria|pakistan|egypt|indonesia|malaysia|thai|user group|bulletin|abstracts?\b)",
    re.I,
)


class Gap(NamedTuple):
    """Why absence proves nothing."""

    reason: Reason
    why: str
    ask_registry: bool = False  # records from that venue and year would close the gap


_TOO_NEW = Gap("too_new", "it may be too new to be indexed")


def gap_in_coverage(reference: Reference, today: date, neighbours: Sequence[Record] = ()) -> Gap | None:
    """`neighbours` are other records that were seen; those from the cited venue show that it is indexed."""
    claim, year = claim_of(reference), reference.year
    if reference.kind in _UNINDEXED and not claim.known and not (reference.arxiv and claim.sort == "preprint"):
        return Gap("not_covered", f"the sources hold few {_UNINDEXED[reference.kind]}")
    if claim.sort == "preprint":
        return _gap_for_preprint(reference, today)
    if not claim.words and not claim.workshop and _is_unnamed_conference_paper(reference):
        return _TOO_NEW if _is_too_new(year, None, today) else None
    if not claim.published or claim.sort == "series":
        return Gap("not_covered", "it names no journal or conference")
    if claim.workshop or (claim.known and claim.known.holder == "none"):
        return Gap("not_covered", f"the sources hold only part of {'workshops' if claim.workshop else claim.text}")
    if not year:
        return Gap("ambiguous", "it gives no year")
    return None if year > today.year + 1 else _gap_for_venue(reference, year, today, neighbours)


def _gap_for_venue(reference: Reference, year: int, today: date, neighbours: Sequence[Record]) -> Gap | None:
    claim = claim_of(reference)
    if year < max(OLD, claim.known.since if claim.known else 0) or not is_latin(reference.title):
        return Gap("not_covered", f"the sources hold only part of this venue's {year} volume")

    def any_from_venue(test: Callable[[Record], bool]) -> bool:
        return any(test(record) and relate_venue(reference, record, False) == Relation.SAME for record in neighbours)

    if not (claim.known or should_be_indexed(reference) or any_from_venue(lambda record: _shows(record, year))):
        return Gap(
            "not_covered", f"nothing shows that the sources index this venue for {year}", claim.sort != "meeting"
        )
    if _is_too_new(year, claim.known, today):
        in_print = bool(reference.volume and reference.pages)
        if not (in_print and any_from_venue(lambda record: record.volume == reference.volume)):
            return _TOO_NEW._replace(ask_registry=in_print)
    return None


def _shows(neighbour: Record, year: int) -> bool:
    """Whether a record shows that its venue is indexed for a year. One that has begun to register DOIs goes on."""
    return neighbour.year == year or (neighbour.source == "crossref" and RECENT <= (neighbour.year or 0) <= year)


def _gap_for_preprint(reference: Reference, today: date) -> Gap | None:
    if not re.search("arxiv|corr", claim_of(reference).text, re.I):
        return Gap("not_covered", "the sources hold only part of this preprint server")
    return _TOO_NEW if _is_too_new(reference.year, None, today) else None


def should_be_indexed(reference: Reference) -> bool:
    """A recent, international journal or conference, going by how it is cited."""
    claim = claim_of(reference)
    formal = claim.sort == "journal"
    if claim.sort == "meeting":
        formal = bool(
            re.search(r"international|\bint\.|ieee|acm|^(?:annual )?(?:conference|symposium) on", claim.text, re.I)
        )
    seen_online = bool(reference.url) and not reference.doi
    regional = not is_english(claim.text) or _REGIONAL.search(claim.text)
    return formal and (reference.year or 0) >= RECENT and not (seen_online or regional)


def is_bare(reference: Reference) -> bool:
    """Whether a venue is only words. People who have been to a real one add its acronym, number, host or link."""
    claim = claim_of(reference)
    return not (
        claim.known
        or re.search(r"\d|\b(?!ACM|IEEE)[A-Z]\w+[A-Z]|(?:[Ff]irst|[Ss]econd|[Tt]hird|[hnrfv]th)\b", claim.text)
        or reference.url
    )


def _is_unnamed_conference_paper(reference: Reference) -> bool:
    """Semantic Scholar exports reports in this form too. Its entries are known by their link, key or age."""
    exported = reference.url or re.fullmatch(r"[A-Z]\w*\d{4}[A-Z]\w*[A-Z]", reference.key)
    return (
        reference.kind == "proceedings"
        and len(reference.authors) + reference.et_al > 1
        and (reference.year or 0) >= 2020
        and not exported
    )


def _is_too_new(year: int | None, known: Known | None, today: date) -> bool:
    if not year or year > today.year + 1:  # a future year is no excuse
        return False
    months = known.month + MONTHS_TO_INDEX_A_MEETING if known and known.month else 16
    return (today.year - year) * 12 + today.month < months
