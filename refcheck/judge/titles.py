"""How alike two titles are, and the kind of difference between them."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding, Weight
from refcheck.model import Record
from refcheck.text.spelling import SHORTEST_WITH_A_TYPO, SYMBOL_NAMES, is_typo, standard_words
from refcheck.text.words import STOP_WORDS, content_words, is_english, is_latin, squash, words

NEAR_SHARE_OF_WORDS = 0.74
NEAR_SHARE_OF_LETTERS = 0.86
LOOSE_SHARE_OF_WORDS = 0.5
DISTINCTIVE_WORDS = 4
MOST_SLIPS = 2
_LONGEST_SYMBOL = 2
_LONGEST_MAIN_TITLE = 400

_BEFORE_SUBTITLE = re.compile(r"[:?!|;]|, in (?=[A-Z])|\.(?= )|[(\[—]| [–-]+ |--")
# What a database adds after a title: "Otters. [Review] [45 refs]", "Otters (extended abstract)".
_TAG = re.compile(r"(?<=[^\s\"])[\s.?]*(?:\[[^\[\]]*(?:\].{0,30})?|\([^()]*\)\W*)$")
_TEX_LEFT_BEHIND = re.compile(r"mbox|math(?:bb|bf|cal|frak|rm|scr|sf)|text(?:bf|it|rm|sc|tt)")
_NEGATIONS = frozenset({"no", "not", "non", "never", "without", "cannot", "dont", "anti"})
_SHORT_WORDS = (STOP_WORDS - {"a"}) | _NEGATIONS | {"do", "if", "we", "up", "so"}


class Likeness(IntEnum):
    OTHER = 0
    LOOSE = 1  # half of the words
    NEAR = 2  # a word or two changed
    PART = 3  # one lacks the other's subtitle or tag
    SAME = 4


class TitleMatch(NamedTuple):
    likeness: Likeness
    share: float
    title: str  # the closest of the record's titles


def match_title(cited: str, record: Record) -> TitleMatch:
    return max(_match(cited, title) for title in (record.title, *record.other_titles))


def _match(cited: str, found: str) -> TitleMatch:
    if not (squash(cited) and squash(found)):
        return TitleMatch(Likeness.OTHER, 0, found)
    if squash(cited) == squash(found) or _standard(cited) == _standard(found):
        return TitleMatch(Likeness.SAME, 1, found)
    share = Indel.normalized_similarity(words(cited), words(found))
    if _is_part(cited, found) or _is_part(found, cited) or _untagged(cited) == _untagged(found):
        return TitleMatch(Likeness.PART, share, found)
    letters = Indel.normalized_similarity(squash(cited), squash(found))
    if share >= NEAR_SHARE_OF_WORDS or letters >= NEAR_SHARE_OF_LETTERS:
        return TitleMatch(Likeness.NEAR, max(share, letters), found)
    loose = share >= LOOSE_SHARE_OF_WORDS or squash(cited) in squash(found)
    return TitleMatch(Likeness.LOOSE if loose else Likeness.OTHER, share, found)


@lru_cache(maxsize=1 << 14)
def _standard(title: str) -> str:
    return "".join(standard_words(title))


def _untagged(title: str) -> str:
    return _standard(_TAG.sub("", title))


def _is_part(short: str, long: str) -> bool:
    """Whether `short` is `long` without its subtitle, or without a system's name before the colon."""
    name, _, rest = long.partition(": ")
    if " " not in name and squash(rest) == squash(short):
        return is_distinctive(short)
    if not _standard(long).startswith(_standard(short)):
        return False
    cuts = _BEFORE_SUBTITLE.finditer(long, 2, _LONGEST_MAIN_TITLE)
    return short.endswith(("…", "...")) or any(_standard(long[: cut.start()]) == _standard(short) for cut in cuts)


def is_distinctive(title: str) -> bool:
    """Whether two works are unlikely to share this title by chance."""
    return len(content_words(title)) >= DISTINCTIVE_WORDS


def title_difference(cited: str, match: TitleMatch) -> Finding:
    found = match.title
    if not (cited and found):
        return NOT_ON_RECORD
    if match.likeness == Likeness.SAME or (match.likeness == Likeness.PART and _is_part(cited, found)):
        return SAME
    if match.likeness == Likeness.PART:
        has_tag = _TAG.search(cited) or _TAG.search(found) or squash(cited).endswith(squash(found))
        return Difference.TAG() if has_tag else Difference.ADDED_SUBTITLE()
    translated = match.share < LOOSE_SHARE_OF_WORDS and is_english(cited) != is_english(found)
    if translated or is_latin(cited) != is_latin(found):
        return Difference.OTHER_SCRIPT()
    if match.likeness == Likeness.OTHER:
        return Difference.OTHER_TITLE()
    return _difference_in_words(cited, found)(_changes(cited, found))


def _difference_in_words(cited: str, found: str) -> Difference:
    before, whole, after = squash(found).partition(squash(cited))
    if whole and len(before + after) > SHORTEST_WITH_A_TYPO and before + after in whole:
        return Difference.SYMBOLS  # the record has the words that were in italics twice
    kinds = [_kind_of_edit(ours, theirs, words(cited)) for ours, theirs in _edits(cited, found)]
    slips = [kind for kind in kinds if kind.weight == Weight.SLIP]
    if len(slips) > MOST_SLIPS or slips.count(Difference.ONE_WORD_MORE_OR_LESS) > 1:
        return Difference.CHANGED_WORDS
    return max(kinds, key=lambda kind: kind.weight, default=Difference.TAG)


def _edits(cited: str, found: str) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Each run of cited words that the record lacks, with the run that the record has in its place."""
    ours, theirs = (standard_words(_TAG.sub("", title)) for title in (cited, found))
    i = j = 0
    for block in Indel.opcodes(ours, theirs).as_matching_blocks():
        if "".join(ours[i : block.a]) != "".join(theirs[j : block.b]):
            yield ours[i : block.a], theirs[j : block.b]
        i, j = block.a + block.size, block.b + block.size


def _kind_of_edit(ours: Sequence[str], theirs: Sequence[str], whole: Sequence[str]) -> Difference:
    changed = [*ours, *theirs]
    if len(_NEGATIONS.intersection(ours)) != len(_NEGATIONS.intersection(theirs)):
        return Difference.CHANGED_WORDS
    if all(map(_is_symbol, changed)):
        return Difference.CHANGED_WORDS if _is_another_symbol(ours, theirs) else Difference.SYMBOLS
    if ours and theirs:
        plain = ("".join(word for word in run if word not in STOP_WORDS) for run in (ours, theirs))
        if is_typo("".join(ours), "".join(theirs)) or is_typo(*plain):
            return Difference.TYPO
        return Difference.SYMBOLS if _differ_in_a_symbol(ours, theirs) else Difference.CHANGED_WORDS
    if STOP_WORDS.issuperset(changed):
        return Difference.SMALL_WORD
    one_word = len([word for word in changed if word not in STOP_WORDS]) == 1
    return Difference.ONE_WORD_MORE_OR_LESS if one_word and len(whole) > DISTINCTIVE_WORDS else Difference.CHANGED_WORDS


def _is_symbol(word: str) -> bool:
    is_fragment = len(word) <= _LONGEST_SYMBOL and word not in _SHORT_WORDS
    return is_fragment or word in SYMBOL_NAMES or not word.isalpha() or bool(_TEX_LEFT_BEHIND.match(word))


def _is_another_symbol(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """A formula may be cut or shuffled, as "Yb171" for "171Yb". "3D" for "2D", or "beta" for "alpha", is a change."""
    shorter, longer = sorted(("".join(ours), "".join(theirs)), key=len)
    if _TEX_LEFT_BEHIND.search(longer):
        return False
    if shorter.isdigit() and longer.isdigit():
        return True
    return sorted(shorter) != sorted(longer) and OSA.distance(shorter, longer) > len(longer) - len(shorter)


def _differ_in_a_symbol(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """As where a footnote mark or a lost formula has stuck to a word."""
    shorter, longer = sorted(("".join(ours), "".join(theirs)), key=len)
    return shorter in longer and _is_symbol(longer.replace(shorter, "", 1)) and not longer.isalpha()


def _changes(cited: str, found: str) -> str:
    extra = " ".join(word for word in words(cited) if word not in words(found))
    missing = " ".join(word for word in words(found) if word not in words(cited))
    if extra and missing:
        return f"has '{extra}' where the record has '{missing}'"
    if extra or missing:
        return f"adds '{extra}'" if extra else f"lacks '{missing}'"
    return "its words are repeated or in another order"


_BETWEEN_PARTS = re.compile(r"[.,;:?!|\"“”‘()\[\]]|//|\s[–—-]\s|(?<=\d{4}) | (?=[Ii]n [A-Z\d]|by [A-Z])")


def stands_in(title: str, raw: str) -> bool:
    """Whether a formatted reference holds this title, whole, between two marks of punctuation."""
    target = squash(title)
    if len(content_words(title)) <= 1 or target not in squash(raw):
        return False
    text, edges = "", {0}
    for piece in _BETWEEN_PARTS.split(raw):
        text += squash(piece)
        edges.add(len(text))
    return any(text.startswith(target, start) and start + len(target) in edges for start in edges)
