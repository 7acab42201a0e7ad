"""Whether the sources would hold the work that a reference describes: surely, probably, or perhaps not."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from refcheck.judge.titles import is_distinctive
from refcheck.judge.venues import venue_difference
from refcheck.model import Reason, Record, Reference
from refcheck.profiles import DATACITE, Profile, profile_of
from refcheck.text.names import is_group
from refcheck.text.venues import Sort, claim_of
from refcheck.text.words import is_english

OLDEST_IN_FULL = 1970  # before then, even an indexed journal has gaps
RECENT_IN_A_JOURNAL = 2000  # since then, nearly every journal and large meeting is indexed
RECENT = 2015  # since then, so are most small meetings, and a paper with no venue is most often a preprint
YEARS_IN_PRESS = 2
MONTHS_TO_INDEX_A_MEETING = 6
MONTHS_TO_INDEX_A_YEAR = 16  # from its start

_SORT_OF_KIND: dict[str, Sort] = {"article": "journal", "proceedings": "meeting"}
_UNINDEXED = {
    "book": "books",
    "chapter": "chapters of books",
    "thesis": "theses",
    "report": "reports",
    "web": "web pages",
    "software": "software",
    "dataset": "data sets",
}
_ACCEPTED = re.compile(r"\b(?:in press|to appear|forthcoming)", re.I)
_UNPUBLISHED = re.compile(r"\b(?:submitted|under review|in prep|unpublished)", re.I)
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_TRANSLATED = re.compile(r"[(\[][Ii]n [A-Z][a-z]+(?:an|ese|sh|ch|ic|k)\b")  # "(in Russian)"
_SCHOLARLY_LINK = re.compile(r"doi\.org|arxiv|openreview|aclanthology|dblp|neurips|nips\.cc|mlr\.press|thecvf|scholar")


class Gap(NamedTuple):
    """Why a real work may well be in no index."""

    reason: Reason
    why: str


def full_index(reference: Reference, today: date, records: Iterable[Record]) -> Profile | None:
    """The source that holds all of the cited venue and year. Any `records` from there show that a registry does."""
    claim, year = claim_of(reference), reference.year
    may_be_unpublished = _says(reference, _ACCEPTED) or _says(reference, _UNPUBLISHED)
    if not year or claim.workshop or may_be_unpublished or (reference.kind in _UNINDEXED and not claim.known):
        return None
    if claim.is_arxiv:
        return None if _is_too_new(reference, today) else DATACITE
    if claim.known and claim.known.holder and year >= claim.known.since and not _is_too_new(reference, today):
        return profile_of(claim.known.holder)
    for record in records:
        is_registered = record.kind == "article" and profile_of(record.source).holds_doi_records
        same_volume = record.volume == reference.volume != ""
        is_complete = year >= OLDEST_IN_FULL and (same_volume or not _is_too_new(reference, today))
        if is_registered and is_complete and record.year == year and venue_difference(reference, record).agrees:
            return profile_of(record.source)
    return None


def _is_too_new(reference: Reference, today: date) -> bool:
    year, known = reference.year, claim_of(reference).known
    if not year or year > today.year + 1:  # a year that is still to come is no excuse
        return False
    months = known.month + MONTHS_TO_INDEX_A_MEETING if known and known.month else MONTHS_TO_INDEX_A_YEAR
    return (today.year - year) * 12 + today.month < months


def sort_of(reference: Reference, records: Iterable[Record]) -> Sort:
    """What sort of place is cited: as any records from there say, or else as its name suggests."""
    claim = claim_of(reference)
    if claim.sort in ("none", "preprint") or claim.known:
        return claim.sort
    kinds = (record.kind for record in records if venue_difference(reference, record).agrees)
    return next((_SORT_OF_KIND[kind] for kind in kinds if kind in _SORT_OF_KIND), claim.sort)


def gap_of(reference: Reference, today: date, records: Iterable[Record]) -> Gap | None:
    """None if it reads as a recent paper, which some index would probably hold."""
    claim, sort = claim_of(reference), sort_of(reference, records)
    names_a_place = sort in ("journal", "meeting", "series", "preprint") or (sort == "plain" and bool(reference.pages))
    is_overdue = (reference.year or today.year) < today.year - YEARS_IN_PRESS
    if _says(reference, _UNPUBLISHED) or (_says(reference, _ACCEPTED) and not is_overdue):
        return Gap("too_new", "it is marked as not yet published")
    if reference.kind in _UNINDEXED and not (claim.known or claim.is_arxiv):
        return Gap("not_covered", f"the sources hold few {_UNINDEXED[reference.kind]}")
    if sort == "informal" or (not names_a_place and _reads_as_grey_literature(reference)):
        return Gap("not_covered", "it reads as a report, a web page or a press piece, which the sources seldom hold")
    if not (is_english(reference.title) and is_english(claim.text)) or _says(reference, _TRANSLATED):
        return Gap("not_covered", "the sources lack many works that are not in English")
    is_established = claim.known or (names_a_place and sort != "meeting" and reference.kind != "proceedings")
    year = reference.year or max(map(int, _YEAR.findall(reference.raw)), default=None)
    if year and year < (RECENT_IN_A_JOURNAL if is_established else RECENT):
        return Gap("not_covered", f"the sources lack many works of {year}")
    if not (year or names_a_place or is_distinctive(reference.title)):
        return Gap("ambiguous", "it gives too little to tell what kind of work it is")
    return None


def _reads_as_grey_literature(reference: Reference) -> bool:
    """It is by nobody or by an organisation, or links to an ordinary site."""
    people = [name for name in reference.authors if not is_group(str(name))]
    by_people = reference.et_al or len(people) > 1 or any(name.given for name in people)
    return not by_people or (bool(reference.url) and not _SCHOLARLY_LINK.search(reference.url))


def _says(reference: Reference, pattern: re.Pattern[str]) -> bool:
    """Outside its title."""
    remarks = reference.remark or reference.raw.replace(reference.title, "", 1)
    return pattern.search(f"{reference.venue} {remarks}") is not None
