"""When absence is evidence: whether the sources would hold the work that a reference describes."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from refcheck.judge.venue_names import Known
from refcheck.judge.venues import Relation, claim_of, relate_venue
from refcheck.model import Reason, Record, Reference
from refcheck.text.words import is_english, is_latin

RECENT = 2005  # since then, nearly every journal and proceedings registers DOIs
OLD = 1970  # before then, even an indexed journal has gaps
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


def gap_in_coverage(reference: Reference, today: date, neighbours: Sequence[Record] = ()) -> Gap | None:
    """`neighbours` are other records that were seen; those from the cited venue show that it is indexed."""
    claim, year = claim_of(reference), reference.year
    if reference.kind in _UNINDEXED and not claim.known and not (reference.arxiv and claim.sort == "preprint"):
        return Gap("not_covered", f"the sources hold few {_UNINDEXED[reference.kind]}")
    if claim.sort == "preprint":
        return _gap_for_preprint(reference, today)
    if not claim.published or claim.sort == "series":
        return Gap("not_covered", "it names no journal or conference")
    if claim.workshop or (claim.known and claim.known.index == "none"):
        return Gap("not_covered", f"the sources hold only part of {'workshops' if claim.workshop else claim.text}")
    if not year:
        return Gap("ambiguous", "it gives no year")
    if year > today.year + 1:
        return None
    if year < max(OLD, claim.known.since if claim.known else 0) or not is_latin(reference.title):
        return Gap("not_covered", f"the sources hold only part of this venue's {year} volume")
    same_venue = [record for record in neighbours if relate_venue(reference, record, False) == Relation.SAME]
    if not claim.known and not _should_be_indexed(reference) and not any(r.year == year for r in same_venue):
        return Gap(
            "not_covered", f"nothing shows that the sources index this venue for {year}", claim.sort != "meeting"
        )
    if _is_too_new(year, claim.known, today):
        in_print = bool(reference.volume and reference.pages)
        if not (in_print and any(record.volume == reference.volume for record in same_venue)):
            return Gap("too_new", "it may be too new to be indexed", in_print)
    return None


def _gap_for_preprint(reference: Reference, today: date) -> Gap | None:
    if not re.search("arxiv|corr", claim_of(reference).text, re.I):
        return Gap("not_covered", "the sources hold only part of this preprint server")
    if reference.year and reference.year <= today.year + 1 and _is_too_new(reference.year, None, today):
        return Gap("too_new", "it may be too new to be indexed")
    return None


def _should_be_indexed(reference: Reference) -> bool:
    """A recent, international journal or conference, going by how it is cited."""
    claim = claim_of(reference)
    formal = claim.sort == "journal" or bool(reference.volume and reference.pages)
    if claim.sort == "meeting":
        formal = bool(
            re.search(r"international|\bint\.|annual|ieee|acm|^(?:conference|symposium) on", claim.text, re.I)
        )
    seen_online = bool(reference.url) and not reference.doi
    regional = not is_english(claim.text) or _REGIONAL.search(claim.text)
    return formal and (reference.year or 0) >= RECENT and not (seen_online or regional)


def _is_too_new(year: int, known: Known | None, today: date) -> bool:
    months = known.month + MONTHS_TO_INDEX_A_MEETING if known and known.month else 16
    return (today.year - year) * 12 + today.month < months
