"""What the name of a venue says: which venue it is, and what sort of place."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from refcheck.text.words import STOP_WORDS, words

_ORDINAL = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:twenty|thirty|forty|fifty|sixty)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin"
    r"|ten|eleven|twelf|\w+teen|\w+tie)th)?"
)
_FILLER = frozenset(
    "proceedings proc procs conference conferences conf symposium symp meeting annual annu ieee acm cvf rsj "
    "sigplan sigact sigsac volume vol part pt poster oral spotlight track main long short papers".split()
)
_SECTIONS = frozenset("abcdefgx")
_SEGMENT = re.compile(r"[,:;()\[\]/]| [–—-]+ |[–—]|(?<=[a-z]{7})\. ")
_PREPRINT = re.compile(r"\w*rxiv|\bcorr\b|\bpreprint|\be-?prints?\b|\bssrn\b|research square|open ?review", re.I)
_INFORMAL = re.compile(
    r"\btech(?:nical|\.)? ?rep|\b(?:thesis|dissertation|working paper|white ?paper|manuscript|blog|github|wikipedia"
    r"|submitted|under review|in preparation|unpublished|personal comm|available|retrieved|url|https?|www\.|lecture"
    r"s? (?!notes in)|coursera|times$|thread|press$|verlag|publishers?$)|^(?:springer|elsevier|wiley)$"
    r"| (?:bv|llc|ltd|inc|ag)\.?$",
    re.I,
)
_SERIES = re.compile(
    r"lect\w*\.? notes|\bLN[CA][SI]\b|\bPMLR\b|proc\w*\.? (?:of )?mach\w*\.? learn\w*\.? res|\bCEUR\b|\bLIPIcs\b"
    r"|JMLR.*(?:proceedings|W&CP)|proceedings? series|conference series|\bSPIE\b|^procedia|AIP conf|communications in "
    r"computer and information|advances in intelligent systems|frontiers in artificial intelligence and|SIG\w+ notices",
    re.I,
)
_WORKSHOP = re.compile(
    r"[Ww]orkshop|WORKSHOP|\w@\w|\b[A-Z][A-Za-z]+[A-Z]{2}-?W\b|\bCVPRW\b"
    r"|Tiny Papers|(?:Spring|Fall) Symp|Doctoral|Tutorial"
)
_ACRONYM = re.compile(r"\b(?:[A-Z][A-Za-z]*[A-Z]|\w+Sys|(?i:sig[a-z]+|neurips|aaai))\b")
_MEETING = re.compile(r"\b(?:proc|conf|symp|congress|colloq|meeting|workshop)", re.I)
_JOURNAL = re.compile(
    r"\b(?:journal|j\b|trans|letters|lett\b|reviews?\b|rev\b|annals|ann\b|bulletin|quarterly|advances|frontiers|acta"
    r"|archives|communications|reports|nature|ieee|acm)",
    re.I,
)


class Known(NamedTuple):
    """A line of data/venues.txt."""

    id: str
    holder: str  # of its index
    since: int
    month: int | None  # None for a journal
    names: tuple[tuple[str, ...], ...]  # each as its significant words


class VenueName(NamedTuple):
    text: str
    sort: Literal["none", "preprint", "informal", "series", "meeting", "journal", "plain"]
    words: tuple[str, ...]  # without filler
    segments: tuple[tuple[str, ...], ...]
    known: Known | None
    workshop: bool

    @property
    def published(self) -> bool:
        return self.sort not in ("none", "preprint", "informal")

    @property
    def in_dblp(self) -> bool:
        return self.known is not None and self.known.holder == "dblp"


@lru_cache(maxsize=1 << 13)
def venue_name(text: str) -> VenueName:
    whole = _significant(text)
    pieces = _SEGMENT.split(text)[:12]
    segments = tuple(filter(None, map(_significant, pieces))) if len(pieces) > 1 else (whole,) * bool(whole)
    known = None if _PREPRINT.search(text) else _identify(text, whole, segments)
    workshop = _WORKSHOP.search(re.sub("(?i)workshop (?:and|&) conference proc", "", text)) is not None  # a series
    return VenueName(text, _sort(text, known), whole, segments, known, workshop)


def _sort(
    text: str, known: Known | None
) -> Literal["none", "preprint", "informal", "series", "meeting", "journal", "plain"]:
    if known:
        return "meeting" if known.month else "journal"
    if not any(map(str.isalpha, text)):
        return "none"
    if _PREPRINT.search(text):
        return "preprint"
    if _INFORMAL.search(text):
        return "informal"
    if _SERIES.search(text):
        return "series"
    return "meeting" if _MEETING.search(text) else "journal" if _JOURNAL.search(text) else "plain"


def _significant(text: str) -> tuple[str, ...]:
    every = words(text)
    section = every[-1:] == ("a",)  # as in Physical Review A
    kept = [word for word in every if word not in STOP_WORDS and word not in _FILLER and not _ORDINAL.fullmatch(word)]
    return (*kept, *["a"] * section)


def abbreviates(short: Sequence[str], full: Sequence[str]) -> bool:
    """Word for word, as "J. Mol. Biol." does. A last letter such as "A" names a section, and is no abbreviation."""
    if len(short) != len(full) or not short or (short[-1] in _SECTIONS and short[-1] != full[-1]):
        return False
    return all(map(_shortens, short, full))


def _shortens(short: str, full: str) -> bool:
    if full.startswith(short):
        return True
    letters = iter(full)  # a contraction, as "Natl" or "Mgmt"
    return len(short) <= 5 and short[0] == full[0] and short[-1] in (full[-1], "n") and all(c in letters for c in short)


def _identify(text: str, whole: tuple[str, ...], segments: tuple[tuple[str, ...], ...]) -> Known | None:
    acronyms, names = _table()
    if known := acronyms.get("".join(whole)) or acronyms.get("".join(words(text))):
        return known
    meeting = _MEETING.search(text) is not None
    for candidate in (whole, *segments):
        for name, known in names.get("".join(word[0] for word in candidate), ()):
            # One word of a longer name, or a journal's name after "Conference on", is a coincidence.
            whole_enough = candidate is whole or (len(name) > 1 and (known.month or len(whole) <= len(name) + 1))
            fits = whole_enough and not (meeting and not known.month and known.id != "PNAS")
            if fits and (candidate == name or (len(name) > 1 and abbreviates(candidate, name))):
                return known
    for token in [] if "journal" in whole else _ACRONYM.findall(re.sub(r"(?<=[A-Z])\d+", "", text)):
        known = acronyms.get(token.lower()) or (acronyms.get(token[:-1].lower()) if token.endswith("W") else None)
        if known and known.month and len(token) > 2:
            return known
    return None


@cache
def _table() -> tuple[dict[str, Known], dict[str, list[tuple[tuple[str, ...], Known]]]]:
    """The known venues by acronym, and by the first letters of each name."""
    acronyms: dict[str, Known] = {}
    names = defaultdict(list)
    for line in (Path(__file__).parent.parent / "data" / "venues.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            short, index, since, month, spelled = line.split(" | ")
            own = tuple(map(_significant, spelled.split("; ")))
            known = Known(short.split()[0], index, int(since), None if month == "-" else int(month), own)
            acronyms |= {"".join(words(acronym)): known for acronym in short.split()}
            for name in own:
                names["".join(word[0] for word in name)].append((name, known))
    return acronyms, names
