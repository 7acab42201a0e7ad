"""Whether two names are one person's."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA, Indel

from refcheck.model import Name
from refcheck.text.names import PARTICLES
from refcheck.text.words import squash, words

SIMILAR_GIVEN_NAMES = 0.72  # Maxim and Maksim
SHORTEST_WITH_TWO_TYPOS = 6

_RUN_OF_INITIALS = re.compile(r"\b[A-Z](?:[a-z]{0,3}[A-Z]){1,3}\b")  # "JD", "YuV"
_HONORIFIC = re.compile(r"\b(?:Prof|Dr|Mrs?|Sir)\b\.?")
_DIMINUTIVE = re.compile(r"(?<=\w{3})(?:y|ie?|[ei]k|ko|ka|ya)$|(?<=\w\w)sha$")  # Andy, Nati, Misha
_UMLAUT = re.compile(r"(?<=[aou])e(?=\w\w)")  # Mueller
_LOST_LETTER = re.compile(r"[?\ufffd]|ï¿½|\b[Â-ÅÎÐÑ](?=\.|$)")  # the last: half of an initial, as BibTeX leaves it
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[b-df-hj-np-tw-z])(?:[iu]?a(?:ng|[ino])?|e(?:ng|[in])?|i(?:o?ng|[enu])?|o(?:ng|u)|u[eino]?)"
    r"|[bpmfw]o){1,2}"
)


class Kinship(IntEnum):
    STRANGERS = 0
    NICKNAME = 1  # the family name, with a first name that may be another of the same person's
    DAMAGED = 2  # misspelt, or with its parts mixed up
    SAME = 3


class _Parts(NamedTuple):
    family: tuple[str, ...]  # without particles
    given: tuple[str, ...]  # an initial is a word of one letter
    joined_family: str
    joined_given: str


@lru_cache(maxsize=1 << 15)
def _parts(name: Name) -> _Parts:
    family = _folded(_LOST_LETTER.sub("", name.family))
    given = _HONORIFIC.sub("", _LOST_LETTER.sub("", name.given))
    in_capitals = name.family.isupper() and re.fullmatch("[A-Z]+[AEIOU][A-Z]+|[A-Z]{2,}[AEIOU]", given)
    if not in_capitals:
        given = _RUN_OF_INITIALS.sub(lambda run: " ".join(re.findall("[A-Z]", run[0])), given)
    proper = tuple(word for word in family if word not in PARTICLES) or family
    names = _folded(given)
    return _Parts(proper, names, "".join(family), "".join(names))


def _folded(text: str) -> tuple[str, ...]:
    return tuple(_UMLAUT.sub("", word) for word in words(text))


@lru_cache(maxsize=1 << 15)
def family_key(name: Name) -> str:
    return "".join(_parts(name).family[-1:])


def same_person(cited: Name, found: Name) -> bool:
    """Allowing for initials, particles, nicknames that are listed, and where a compound name is cut."""
    if cited == found:
        return True
    a, b = _parts(cited), _parts(found)
    if _same_family(a, b) and _given_agree(a.given, b.given):
        return True
    return _is_recut(a, b) or _is_recut(b, a)


def kinship(cited: Name, found: Name) -> Kinship:
    if same_person(cited, found):
        return Kinship.SAME
    a, b = _parts(cited), _parts(found)
    families = product((a.joined_family, *a.family), (b.joined_family, *b.family))
    misspelt = any(_is_misspelt(*pair) for pair in families if pair[0] != pair[1])
    misspelt = misspelt and _given_agree(a.given, b.given, by_nickname=False)
    recut_and_misspelt = not _same_family(a, b) and OSA.distance(squash(str(cited)), squash(str(found))) <= 1
    if misspelt or recut_and_misspelt or _are_swapped(a, b):
        return Kinship.DAMAGED
    if _same_family(a, b) and (_initials(a)[:1] == _initials(b)[:1] or _has_english_name(a, b)):
        return Kinship.NICKNAME
    return Kinship.STRANGERS


def is_within(name: Name, other: Name) -> bool:
    """Whether every word of a name is in another: one person listed twice, or two run together."""
    own, whole = _words_of(name), _words_of(other)
    if set(own).isdisjoint(whole):
        return False
    has_whole_word = any(len(word) > 1 and word in whole for word in own)
    return has_whole_word and all(any(part.startswith(word) for part in whole) for word in own)


@lru_cache(maxsize=1 << 15)
def _words_of(name: Name) -> tuple[str, ...]:
    return words(str(name))


def _same_family(a: _Parts, b: _Parts) -> bool:
    return a.joined_family == b.joined_family or any(len(word) > 1 and word in b.family for word in a.family)


def _is_recut(a: _Parts, b: _Parts) -> bool:
    """Family name first, a middle name taken for the family name, or a whole name in one field."""
    if a.joined_given + a.joined_family in (b.joined_given + b.joined_family, b.joined_family + b.joined_given):
        return True
    whole = b.given + b.family
    if len(a.joined_family) <= 1 or a.family[0] not in whole or not set(a.family).issubset(whole):
        return False
    rest = tuple(word for word in whole if word not in a.family)
    return bool(rest) and _given_agree(a.given, rest, by_nickname=False)


def _is_misspelt(a: str, b: str) -> bool:
    allowed = 2 if max(len(a), len(b)) >= SHORTEST_WITH_TWO_TYPOS else 1
    return OSA.distance(a, b, score_cutoff=allowed) <= allowed


def _are_swapped(a: _Parts, b: _Parts) -> bool:
    """One side took the given name for the family name, and kept only an initial of the other: "T Hua", "H Tong"."""

    def is_among_initials(one: _Parts, other: _Parts) -> bool:
        has_only_initials = all(len(word) == 1 for word in other.given)
        return has_only_initials and any(map(one.joined_family.startswith, other.given))

    return is_among_initials(a, b) and is_among_initials(b, a)


def _initials(parts: _Parts) -> str:
    return "".join(word[0] for word in parts.given)


def _given_agree(a: tuple[str, ...], b: tuple[str, ...], by_nickname: bool = True) -> bool:
    ours, theirs = "".join(a), "".join(b)
    if ours.startswith(theirs) or theirs.startswith(ours):
        return True
    for joined, names in ((ours, b), (theirs, a)):
        if len(names) > 1 and joined == "".join(name[0] for name in names):
            return True  # initials that an export has turned into a word
    # Some go by a middle name.
    pairs = [(a[0], name) for name in b] + [(name, b[0]) for name in a[1:]]
    return any(_one_name(*pair) for pair in pairs) or (
        by_nickname and (_is_nickname(a[0], b[0]) or _is_nickname(b[0], a[0]))
    )


def _one_name(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    stem = re.sub(r"(\w)\1$", r"\1", _DIMINUTIVE.sub("", short))
    return long.startswith(stem) or Indel.normalized_similarity(a, b) >= SIMILAR_GIVEN_NAMES


def _is_nickname(short: str, name: str) -> bool:
    """As "bill", or its initial, for "william"."""
    may_be_english = len(name) > 1 and not (_PINYIN.fullmatch(name) and (len(short) == 1 or _PINYIN.fullmatch(short)))
    return may_be_english and any(short in (nickname, nickname[0]) for nickname in _nicknames().nicknames_of(name))


def _has_english_name(a: _Parts, b: _Parts) -> bool:
    """A Chinese family name, with a Chinese given name on one side and another whole name on the other."""
    given = [name for name in (*a.given[:1], *b.given[:1]) if len(name) > 1]
    chinese = [name for name in given if _PINYIN.fullmatch(name)]
    return bool(_PINYIN.fullmatch(a.joined_family)) and 0 < len(chinese) < len(given)


@cache
def _nicknames() -> Any:
    from nicknames import NickNamer

    return NickNamer()
