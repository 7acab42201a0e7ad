"""What the name of a venue says: which venue it is, and what sort of place."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from refcheck.model import Record, Reference
from refcheck.text.words import STOP_WORDS, squash, words

Sort = Literal["none", "preprint", "informal", "series", "meeting", "journal", "plain"]
Words = tuple[str, ...]

_DATA = Path(__file__).parent.parent / "data"
_MOST_SEGMENTS = 12
_LONGEST_CONTRACTION = 5
_SHORT_NAME_WORDS = 2
_SHORTEST_ACRONYM = 3
_ORDINAL = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:twenty|thirty|forty|fifty|sixty)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin"
    r"|ten|eleven|twelf|\w+teen|\w+tie)th)?"
)
_FILLER = frozenset(
    "proceedings proc procs conference conferences conf symposium symp meeting annual annu ieee acm cvf rsj "
    "sigplan sigact sigsac volume vol part pt poster oral spotlight track main long short papers".split()
)
SECTIONS = frozenset("abcdefgx")  # as in Physical Review A
_BETWEEN_SEGMENTS = re.compile(r"[,:;()\[\]/=]| [–—-]+ |[–—]|(?<=[a-z]{7})\. ")
_INVERTED = re.compile(r"^([^,]+), ([^,]+ (?:on|of))$")  # "Signal Processing, IEEE Transactions on"
_SPONSOR = re.compile(r"computer society", re.I)
_ACRONYM = re.compile(r"\b(?:[A-Z][A-Za-z]*[A-Z]|\w+Sys|(?i:sig[a-z]+|neurips|aaai))\b")
_WORKSHOP = re.compile(
    r"(?i:workshop)(?! (?:and|&) (?i:conference proc))|\w@\w|\b[A-Z][A-Za-z]+[A-Z]{2}-?W\b|\bCVPRW\b"
    r"|Tiny Papers|(?:Spring|Fall) Symp|Doctoral|Tutorial"
)
_MEETING = re.compile(r"\b(?:procs?\b|proceeding|conf\b|conferenc|symp|congress|colloq|meeting|workshop)", re.I)
_PREPRINT = re.compile(r"\w*rxiv|\bcorr\b|\bpreprint|\be-?prints?\b|\bssrn\b|research square|open ?review", re.I)
_PARTICULARS = re.compile(r"\d|\b(?!ACM|IEEE)[A-Z]\w+[A-Z]|(?:[Ff]irst|[Ss]econd|[Tt]hird|[hnrfv]th)\b")
_ARXIV = re.compile(r"arxiv|\bcorr\b", re.I)
# The first that fits is the guess.
_SORTS: dict[Sort, re.Pattern[str]] = {
    "preprint": _PREPRINT,
    "informal": re.compile(
        r"\btech(?:nical|\.)? ?rep|\b(?:thesis|dissertation|(?:working|white|discussion) ?paper|manuscript|blog|github"
        r"|(?:model|system) card"
        r"|submitted|under review|in preparation|unpublished|personal comm|available|retrieved|url|https?|www\.|lecture"
        r"s? (?!notes in)|(?:times|news|thread|press|post|report|publishers?|web(?:site)?|online)$|verlag)"
        r"| (?:bv|llc|ltd|inc|ag)\.?$",
        re.I,
    ),
    "series": re.compile(
        r"lect\w*\.? notes|\bLN[CA][SI]\b|\bPMLR\b|proc\w*\.? (?:of )?mach\w*\.? learn\w*\.? res|\bCEUR\b|\bLIPIcs\b"
        r"|JMLR.*(?:proceedings|W&CP|org)|proceedings? series|conference series|\bSPIE\b|^procedia|AIP conf"
        r"|communications in computer and information|advances in intelligent systems|SIG\w+ notices"
        r"|frontiers in artificial intelligence and",
        re.I,
    ),
    "meeting": _MEETING,
    "journal": re.compile(
        r"\b(?:journal|j\b|trans|letters|lett\b|reviews?\b|rev\b|annals|ann\b|bulletin|quarterly|advances|frontiers"
        r"|acta|archives|communications|reports|nature|ieee|acm)",
        re.I,
    ),
}


class Known(NamedTuple):
    """A line of data/venues.txt."""

    id: str
    holder: str  # the source that has all of it, or ""
    since: int
    month: int | None  # None for a journal
    other_year: int  # how far the year of its print or its posting is from the meeting's
    paged_twice: bool  # its open-access proceedings and its publisher's have different pages
    series_until: int  # the last year in which a journal also printed proceedings, or 0
    names: tuple[Words, ...]  # each as its significant words


class VenueName(NamedTuple):
    text: str
    sort: Sort
    words: Words  # without filler
    segments: tuple[Words, ...]
    known: Known | None
    workshop: bool

    @property
    def published(self) -> bool:
        return self.sort not in ("none", "preprint", "informal")

    @property
    def is_bare(self) -> bool:
        """Whether it is only words, with no acronym, number or host by which to look it up."""
        return not (self.known or _PARTICULARS.search(self.text))

    @property
    def is_arxiv(self) -> bool:
        return self.sort == "preprint" and _ARXIV.search(self.text) is not None


def claim_of(reference: Reference) -> VenueName:
    """Where a reference says that it appeared. "Phys. Rev." with the volume "D49" says "Phys. Rev. D"."""
    venue = reference.venue or ("arXiv" if reference.arxiv else "")
    section = re.fullmatch(r"([A-G]) ?\d+", reference.volume)
    if venue and section and section[1].lower() not in words(venue):
        venue = f"{venue} {section[1]}"
    return venue_name(venue)


def names_of(record: Record) -> list[VenueName]:
    return [venue_name(name) for name in (record.venue, *record.other_venues) if name]


def known_meeting_of(record: Record) -> Known | None:
    return next((name.known for name in names_of(record) if name.known and name.known.month), None)


@lru_cache(maxsize=1 << 13)
def venue_name(text: str) -> VenueName:
    text = _INVERTED.sub(r"\2 \1", text)
    whole = _significant(text)
    segments = tuple(filter(None, map(_significant, _BETWEEN_SEGMENTS.split(text)[:_MOST_SEGMENTS])))
    known = None if _PREPRINT.search(text) or "://" in text else _identify(text, whole, segments)
    return VenueName(text, _sort(text, known), whole, segments, known, _WORKSHOP.search(text) is not None)


def _sort(text: str, known: Known | None) -> Sort:
    if known:
        return "meeting" if known.month else "journal"
    if not any(map(str.isalpha, text)):
        return "none"
    if squash(re.sub(r"(?i)^the |[,(].*", "", text)) in _outlets():
        return "informal"
    return next((sort for sort, pattern in _SORTS.items() if pattern.search(text)), "plain")


def _significant(text: str) -> Words:
    every = words(_SPONSOR.sub("", text) if _MEETING.search(text) else text)
    kept = [word for word in every if word not in STOP_WORDS and word not in _FILLER and not _ORDINAL.fullmatch(word)]
    return (*kept, "a") if every[-1:] == ("a",) else tuple(kept)


def abbreviates(short: Sequence[str], full: Sequence[str]) -> bool:
    """Word for word, as "J. Mol. Biol." does. A last letter such as "A" names a section, and is no abbreviation."""
    if len(short) != len(full) or not short or (short[-1] in SECTIONS and short[-1] != full[-1]):
        return False
    return all(map(shortens, short, full))


def shortens(short: str, full: str) -> bool:
    """As "biol" does "biology", and "natl" does "national"."""
    if full.startswith(short):
        return True
    letters = iter(full)
    is_contraction = len(short) <= _LONGEST_CONTRACTION and short[0] == full[0] and not set(short[1:]) & set("eiou")
    return is_contraction and all(letter in letters for letter in short)


def _identify(text: str, whole: Words, segments: tuple[Words, ...]) -> Known | None:
    acronyms, names = _table()
    if known := acronyms.get("".join(whole)) or acronyms.get(squash(text)):
        return known
    for candidate in (whole, *segments):
        for name, known in names.get("".join(word[0] for word in candidate), ()):
            # One word of a longer name, or a journal's name after "Conference on", is a coincidence.
            is_enough = candidate == whole or (len(name) > 1 and (known.month or len(whole) <= len(name) + 1))
            is_journal_as_meeting = not known.month and _MEETING.search(text) and len(name) <= _SHORT_NAME_WORDS
            is_named = candidate == name or (len(name) > 1 and abbreviates(candidate, name))
            if is_named and is_enough and not is_journal_as_meeting:
                return known
    for token in [] if "journal" in whole else _ACRONYM.findall(re.sub(r"(?<=[A-Z])\d+", "", text)):
        known = acronyms.get(token.lower()) or acronyms.get(token.removesuffix("W").lower())
        if known and (known.month or f"({token})" in text) and len(token) >= _SHORTEST_ACRONYM:
            return known
    return None


def _lines(file: str) -> list[str]:
    return [line for line in (_DATA / file).read_text("utf-8").splitlines() if line and not line.startswith("#")]


@cache
def _outlets() -> frozenset[str]:
    return frozenset(squash(name) for line in _lines("outlets.txt") for name in line.split("; "))


@cache
def _table() -> tuple[dict[str, Known], dict[str, list[tuple[Words, Known]]]]:
    """The known venues by acronym, and by the first letters of each name."""
    acronyms: dict[str, Known] = {}
    names = defaultdict(list)
    for line in _lines("venues.txt"):
        short, holder, since, when, spelled = line.split(" | ")
        month, _, remark = when.removesuffix(" paged twice").partition(" ")
        own = tuple(map(_significant, spelled.split("; ")))
        known = Known(
            short.split()[0],
            "" if holder == "none" else holder,
            int(since),
            None if month == "-" else int(month),
            0 if month == "-" else int(remark or 0),
            when.endswith("paged twice"),
            int(remark or 0) if month == "-" else 0,
            own,
        )
        acronyms |= {squash(acronym): known for acronym in short.split()}
        for name in own:
            names["".join(word[0] for word in name)].append((name, known))
    return acronyms, names
