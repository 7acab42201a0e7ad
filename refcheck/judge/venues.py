"""Comparing a cited venue with a record's."""

import re
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import Indel

from refcheck.judge.venue_names import VenueName, abbreviates, venue_name
from refcheck.model import Record, Reference
from refcheck.text.words import STOP_WORDS, is_latin, squash, words

Words = tuple[str, ...]

_GENERIC = frozenset({"journal", "j", "international", "int", "transactions", "trans", "workshop", "workshops"})
_JMLR_HELD_PROCEEDINGS_UNTIL = 2016


class Relation(IntEnum):
    DIFFERENT = 0
    UNSURE = 1
    SAME = 2


def claim_of(reference: Reference) -> VenueName:
    """Where the reference says that it appeared. An arXiv identifier with no venue says arXiv."""
    return venue_name(reference.venue or ("arXiv" if reference.arxiv else ""))


def relate_venue(reference: Reference, record: Record, same_place: bool) -> Relation:
    """`same_place`: the volume and first page agree, so a name that is merely close is probably the same."""
    cited = claim_of(reference)
    if cited.sort == "preprint" or record.kind == "preprint":
        on_arxiv = bool(record.arxiv) and record.kind == "preprint"
        same = cited.sort == "preprint" and record.kind == "preprint" and (on_arxiv or not _names_arxiv(cited))
        return Relation.SAME if same else Relation.UNSURE
    found = [venue_name(name) for name in (record.venue, *record.other_venues) if name]
    if cited.sort == "none" or not found:
        return Relation.UNSURE
    if any(name.workshop for name in found) and cited.known and not cited.workshop:
        return Relation.DIFFERENT
    relations = [_relate(cited, name, same_place) for name in found]
    if Relation.SAME in relations:
        return Relation.SAME
    in_jmlr = cited.known and cited.known.id == "JMLR" and (record.year or 0) <= _JMLR_HELD_PROCEEDINGS_UNTIL
    if in_jmlr and record.kind == "proceedings":
        return Relation.UNSURE
    if record.kind == "proceedings" and re.search(r"\b(?:journal|transactions)\b", cited.text, re.I) and not same_place:
        return Relation.DIFFERENT
    # A series says nothing, and an acronym little, when the record also has the full name.
    telling = [r for r, name in zip(relations, found, strict=True) if name.sort != "series" and not _is_cryptic(name)]
    return max(telling or relations)


def _names_arxiv(venue: VenueName) -> bool:
    return "arxiv" in venue.text.lower() or "corr" in venue.words


@lru_cache(maxsize=1 << 13)
def _relate(cited: VenueName, found: VenueName, same_place: bool) -> Relation:
    if squash(cited.text) == squash(found.text):
        return Relation.SAME
    if cited.known and found.known:
        joint = cited.known.id.lower() in found.words or found.known.id.lower() in cited.words
        same = (
            cited.known == found.known or (joint and cited.known.month and found.known.month)
        ) and cited.workshop == found.workshop
        return Relation.SAME if same else Relation.DIFFERENT
    if _one_name(cited, found):
        return Relation.SAME
    if {cited.sort, found.sort} & {"series", "informal"} or is_latin(cited.text) != is_latin(found.text):
        return Relation.UNSURE
    if _is_cryptic(cited) or _is_cryptic(found) or _is_loosely_abbreviated(cited, found, same_place):
        return Relation.UNSURE
    known, other = (cited.known, found) if cited.known else (found.known, cited)
    if known and known.month:
        close = any(_may_garble(other.words, name) for name in known.names)
    else:
        meeting = "meeting" in (cited.sort, found.sort) and not known
        pairs = [(name, other.words) for name in known.names] if known else [(cited.words, found.words)]
        close = any(_are_close(a, b, meeting, same_place) for a, b in pairs)
    return Relation.UNSURE if close else Relation.DIFFERENT


def _is_loosely_abbreviated(cited: VenueName, found: VenueName, same_place: bool) -> bool:
    """With an acronym for a run of words, as "IEEE Trans. PAMI"; or with its end left off, or a subtitle added."""
    short, full = ([word for word in words(v.text) if word == "a" or word not in STOP_WORDS] for v in (cited, found))
    for name in (full, *(found.known.names if found.known else ())):
        initials = "".join(word[0] for word in name)
        runs = [word for word in cited.words if len(word) > 1 and word in initials and word.upper() in cited.text]
        if runs and all(word in runs or any(_alike(word, other) for other in (*name, *full)) for word in cited.words):
            return True
    count = min(len(short), len(full))
    far_apart = abs(len(short) - len(full)) > 1  # one more word, as "Lett.", makes another journal
    return (
        (same_place or far_apart)
        and count > 2
        and short[:count] != full[:count]
        and abbreviates(short[:count], full[:count])
    )


def _may_garble(other: Words, name: Words) -> bool:
    """Whether a name that we do not know may be a known meeting's: misspelt, cut short, or with more around it."""
    within = len(name) > 1 and any(abbreviates(other[i : i + len(name)], name) for i in range(len(other)))
    cut_short = len(other) > 1 and all(any(_alike(word, full) for full in name) for word in other)
    return within or cut_short or Indel.normalized_similarity("".join(other), "".join(name)) >= 0.92


def _are_close(a: Words, b: Words, meeting: bool, same_place: bool) -> bool:
    """The long names of meetings are paraphrased. One more word in a journal's name makes another journal."""
    fewer, more = sorted((_unshared(a, b), _unshared(b, a)))
    if meeting:
        return fewer <= 0.34
    return more == 0 or (same_place and (fewer == 0 or more <= 0.25))


def _one_name(a: VenueName, b: VenueName) -> bool:
    """Either may be abbreviated, be an acronym, or add a subtitle, a place or a date."""
    pairs = (
        [(a.words, b.words), (a.words, b.segments[0]), (a.segments[0], b.words)] if a.segments and b.segments else []
    )
    if "meeting" in (a.sort, b.sort) or " - " in a.text + b.text:
        pairs += [(x, y) for x in a.segments for y in b.segments if len(x) > 1 or _has_acronym(a, x)]
    if any(abbreviates(x, y) or abbreviates(y, x) for x, y in pairs):
        return True
    return _is_acronym(a, b) or _is_acronym(b, a)


def _has_acronym(venue: VenueName, segment: tuple[str, ...]) -> bool:
    return len(segment[0]) > 2 and segment[0].upper() in venue.text


def _is_acronym(short: VenueName, full: VenueName) -> bool:
    if len(short.words) != 1 or short.known or short.text.istitle() or len(letters := short.words[0]) < 2:
        return False
    if letters in full.words and (full.sort == "meeting" or letters.upper() in full.text):
        return True
    every = [word for word in words(full.text) if word in full.words or word in ("conference", "symposium", "acm")]
    return letters in ("".join(word[0] for word in name) for name in (full.words, every, *full.segments[:1]))


def _is_cryptic(venue: VenueName) -> bool:
    """An acronym or a macro that we do not know, which could stand for anything."""
    if venue.known or not venue.words or "@" in venue.text:
        return not venue.known or "@" in venue.text
    tokens = venue.text.replace(".", " ").split()
    if len(venue.words) == 1 and len(venue.words[0]) <= 8:
        token = next((token for token in tokens if venue.words[0] in token.lower()), "")
        return not token.istitle() or len(venue.words[0]) <= 4
    return all(len(word) <= 2 or word.upper() in venue.text for word in venue.words) and len("".join(venue.words)) <= 12


def _unshared(a: Words, b: Words) -> float:
    """The share of `a`'s words that `b` lacks, going by their stems."""
    own = [word for word in a if word not in _GENERIC] or a
    return sum(not any(_alike(word, other) for other in b) for word in own) / len(own)


def _alike(a: str, b: str) -> bool:
    shortest = min(len(a), len(b))
    cognates = shortest >= 7 and a[:2] == b[:2] and Indel.normalized_similarity(a, b) >= 0.75
    return a == b if shortest == 1 else cognates or a[: min(shortest, 4)] == b[: min(shortest, 4)]
