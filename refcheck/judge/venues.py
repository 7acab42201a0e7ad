"""The kind of difference between a cited venue and a record's."""

from dataclasses import replace
from functools import lru_cache

from rapidfuzz.distance import Indel

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.judge.numbers import same_first_page
from refcheck.model import Record, Reference
from refcheck.text.spelling import is_typo
from refcheck.text.venues import SECTIONS, VenueName, Words, abbreviates, claim_of, names_of, shortens
from refcheck.text.words import STOP_WORDS, is_latin, squash, words

MEETING_SHARE = 0.66  # of the words of its shorter name: the long names of meetings are paraphrased
JOURNAL_SHARE = 0.75  # of the words of its longer name, where the volume and page agree
SIMILAR_SPELLING = 0.92
STEM = 4
LONG_NAME = 4  # words
LONGEST_ACRONYM = 8
_MOST_WORDS = 30
_GENERIC = frozenset({"journal", "j", "international", "int", "transactions", "trans", "workshop", "workshops"})
_SIMILAR, _OTHER = Difference.SIMILAR_NAME(), Difference.OTHER_VENUE()


def venue_difference(reference: Reference, record: Record, same_place: bool = False) -> Finding:
    """`same_place`: the volume and first page agree, so a name that is merely close is probably the same."""
    finding = _venue_difference(reference, record, same_place)
    if not finding.agrees and reference.venue and f" J. {reference.venue}" in reference.raw:
        # In "Quill, M. J. Am. Chem. Soc.", the J. was read as an initial.
        journal = _venue_difference(replace(reference, venue=f"J. {reference.venue}"), record, same_place)
        return journal if journal.agrees else finding
    return finding


def _venue_difference(reference: Reference, record: Record, same_place: bool) -> Finding:
    cited, found = claim_of(reference), names_of(record)
    if cited.sort == "preprint" and record.kind == "preprint":
        return SAME if record.arxiv or not cited.is_arxiv else NOT_ON_RECORD
    if cited.sort in ("none", "preprint") or record.kind == "preprint" or not found:
        return NOT_ON_RECORD
    if any(name.workshop for name in found) and cited.known and not cited.workshop:
        hosted = any(name.known == cited.known for name in found)
        return Difference.HOST_OF_WORKSHOP() if hosted and reference.pages else _OTHER
    if cited.known and record.kind == "proceedings" and (record.year or 0) <= cited.known.series_until:
        return Difference.UNKNOWN_NAME(record.venue)
    findings = {name: _relate(cited, name, same_place) for name in found}
    if SAME in findings.values():
        return SAME
    if cited.known and any(name.known for name in found):
        return _OTHER
    if record.kind != "article" and any(_may_be_its_meeting(cited, name) for name in found):
        if same_first_page(reference, record):
            return SAME
        if any(_opens(cited, name) for name in found):
            return _SIMILAR
    # A series says nothing, and an acronym little, when the record also has the full name.
    telling = [finding for name, finding in findings.items() if name.sort != "series" and not _is_cryptic(name)]
    finding = min(telling or findings.values(), key=lambda finding: finding.weight)
    is_no_claim = reference.venue_implied and not cited.known
    return Difference.UNKNOWN_NAME(record.venue) if finding.wrong and is_no_claim else finding


def _may_be_its_meeting(cited: VenueName, found: VenueName) -> bool:
    """Whether one name holds the other, or most of its words."""
    names = (found.words, *(found.known.names if found.known else ()))
    holds = any(max(_shared(cited.words, name), _shared(name, cited.words)) >= MEETING_SHARE for name in names)
    return cited.workshop == found.workshop and (holds or _opens(cited, found))


def _opens(cited: VenueName, found: VenueName) -> bool:
    """As where an export has cut the name off."""
    return squash(found.text).startswith(squash(cited.text))


@lru_cache(maxsize=1 << 13)
def _relate(cited: VenueName, found: VenueName, same_place: bool) -> Finding:
    if squash(cited.text) == squash(found.text):
        return SAME
    if cited.known and found.known:
        return SAME if _one_known_venue(cited, found) else _OTHER
    if _one_name(cited, found) or _one_name(found, cited):
        return SAME
    says_little = any(name.sort in ("series", "informal") or _is_cryptic(name) for name in (cited, found))
    if says_little or is_latin(cited.text) != is_latin(found.text):
        return Difference.UNKNOWN_NAME(found.text)
    return _SIMILAR if _are_similar(cited, found, same_place) else _OTHER


def _one_known_venue(a: VenueName, b: VenueName) -> bool:
    held_jointly = any(x.known and x.known.month and x.known.id.lower() in y.words for x, y in ((a, b), (b, a)))
    return (a.known == b.known or held_jointly) and a.workshop == b.workshop


def _one_name(short: VenueName, full: VenueName) -> bool:
    """`short` may be abbreviated or an acronym, and either may add a subtitle, a place or a date."""
    parts = [(short.words, full.words)]
    parts += [(short.words, first) for first in full.segments[:1]] + [
        (first, full.words) for first in short.segments[:1]
    ]
    parts += [(a, b) for a in short.segments for b in full.segments if _names_a_venue(a, short)]
    if any(abbreviates(a, b) for a, b in parts):
        return True
    letters = "".join(short.words)
    is_plain_word = short.text.istitle() and len(short.words) == 1 and len(letters) <= LONGEST_ACRONYM
    if short.known or is_plain_word or not letters or short.words[-1] in SECTIONS:
        return False
    is_given_acronym = letters in full.words and letters.upper() in full.text
    unabridged = tuple(word for word in words(full.text) if word not in STOP_WORDS and word.isalpha())
    spelled_out = (full.words, unabridged, *full.segments[:1], *(full.known.names if full.known else ()))
    return is_given_acronym or any(_spells(letters, name[:_MOST_WORDS]) for name in spelled_out)


def _names_a_venue(segment: Words, venue: VenueName) -> bool:
    """Several words, or an acronym. One word is more often a city or a section."""
    return len(segment) > 1 or (segment[0].upper() in venue.text and segment[0] not in SECTIONS)


@lru_cache(maxsize=1 << 13)
def _spells(letters: str, name: Words) -> bool:
    """Whether the openings of all of a name's words make up these letters, as "jmb" or "transpami"."""
    if not (letters and name):
        return not (letters or name)
    openings = (name[0][:length] for length in range(1, len(name[0]) + 1))
    return any(letters.startswith(start) and _spells(letters.removeprefix(start), name[1:]) for start in openings)


def _is_cryptic(venue: VenueName) -> bool:
    """An acronym or a macro that we do not know, which could stand for anything."""
    if venue.known:
        return False
    in_capitals = all(word.upper() in venue.text for word in venue.words)
    is_odd_word = len(venue.words) == 1 and venue.words[0].title() not in venue.text
    return "@" in venue.text or ((in_capitals or is_odd_word) and len("".join(venue.words)) <= LONGEST_ACRONYM)


def _are_similar(cited: VenueName, found: VenueName, same_place: bool) -> bool:
    known, other = (cited.known, found) if cited.known else (found.known, cited)
    pairs = [(name, other.words) for name in known.names] if known else [(cited.words, found.words)]
    if known and known.month:
        is_held_with_another = other is found and any(_holds(found.words, name) for name in known.names)
        return is_held_with_another or any(_may_garble(name, other) for name in known.names)
    for a, b in pairs:
        less, more = sorted((_shared(a, b), _shared(b, a)))
        if "meeting" in (cited.sort, found.sort) and not known:
            return more >= MEETING_SHARE
        # One more word in a journal's name makes another journal, unless it has the same volume and page.
        lacks_section = len(a) >= LONG_NAME and abbreviates(a, b[: len(a)]) and not known
        if less == 1 or lacks_section or (same_place and (more == 1 or less >= JOURNAL_SHARE)):
            return True
    return False


def _holds(whole: Words, name: Words) -> bool:
    return len(name) > 1 and any(whole[i : i + len(name)] == name for i in range(len(whole)))


def _may_garble(name: Words, other: VenueName) -> bool:
    """Whether a name that we do not know may be a known meeting's, misspelt or cut short."""
    is_cut_short = other.sort == "meeting" and len(other.words) > 1 and _shared(other.words, name) == 1
    return is_cut_short or Indel.normalized_similarity("".join(other.words), "".join(name)) >= SIMILAR_SPELLING


@lru_cache(maxsize=1 << 13)
def _shared(a: Words, b: Words) -> float:
    """The share of `a`'s words that `b` has, going by their stems."""
    own = [word for word in a if word not in _GENERIC] or a
    return len([word for word in own if any(_alike(word, other) for other in b)]) / max(len(own), 1)


@lru_cache(maxsize=1 << 15)
def _alike(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return short == long if short in SECTIONS else shortens(short[:STEM], long) or is_typo(a, b)
