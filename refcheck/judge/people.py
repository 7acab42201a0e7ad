"""Whether two names are one person's."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA, Indel

from refcheck.model import Name
from refcheck.text.names import PARTICLES
from refcheck.text.words import words

_RUN_OF_INITIALS = re.compile(r"\b[A-Z](?:[a-z]{0,3}[A-Z]){1,3}\b")
_DIMINUTIVE = re.compile(r"(?<=\w{3})(?:y|ie|[ei]k|ko|ka|ya)$|(?<=\w\w)sha$")
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[b-df-hj-np-tw-z])(?:[iu]?a(?:ng|[ino])?|e(?:ng|[in])?|i(?:o?ng|[enu])?|o(?:ng|u)|u[eino]?)"
    r"|[bpmfw]o){1,2}"
)
_HONORIFIC = re.compile(r"\b(?:Prof|Dr|Mrs?|Sir)\b\.?")
_UMLAUT = re.compile(r"(?<=[aou])e")


class _Parts(NamedTuple):
    family: tuple[str, ...]  # without particles
    given: tuple[str, ...]  # an initial is a word of one letter
    joined_family: str
    family_marks: frozenset[str]  # the ends of words, by which most pairs of strangers are told apart at once
    marks: frozenset[str]


@lru_cache(maxsize=1 << 15)
def _parts(name: Name) -> _Parts:
    family = words(name.family)
    given = _HONORIFIC.sub("", name.given)
    if not given.istitle() and not (
        given.isupper() and name.family.isupper() and len(given) > 2 and re.search("[AEIOU]", given[1:])
    ):
        given = _RUN_OF_INITIALS.sub(lambda run: " ".join(re.findall("[A-Z]", run[0])), given)
    proper, joined = tuple(word for word in family if word not in PARTICLES) or family, "".join(family)
    family_marks = frozenset(end for word in (*proper, joined) for end in (word[:2], word[-3:]))
    marks = family_marks.union([word[:2] for word in words(given)])
    return _Parts(proper, words(given), joined, family_marks, marks)


def family_key(name: Name) -> str:
    return "".join(_parts(name).family[-1:])


def same_person(cited: Name, found: Name) -> bool:
    if cited == found:
        return True
    a, b = _parts(cited), _parts(found)
    if a.family_marks.isdisjoint(b.marks) and b.family_marks.isdisjoint(a.marks):
        return False
    if _families_agree(a, b):
        # Sources cut compound names in different places.
        spilled_a = tuple(word for word in a.family if word not in b.family and word in b.given)
        spilled_b = tuple(word for word in b.family if word not in a.family and word in a.given)
        if _given_agree(a.given + spilled_a, b.given + spilled_b) or _has_taken_an_english_name(a, b):
            return True
    return _agree_in_another_order(a, b) or _agree_in_another_order(b, a)


def same_family(cited: Name, found: Name) -> bool:
    return _families_agree(_parts(cited), _parts(found))


def _families_agree(a: _Parts, b: _Parts) -> bool:
    x, y = a.joined_family, b.joined_family
    if x == y or any(len(word) > 1 and word in b.family for word in a.family):
        return True
    return any(_one_spelling(p, q) for p in {x, *a.family} for q in {y, *b.family})


def _one_spelling(a: str, b: str) -> bool:
    """One letter in a long name is lost by registries, and changed by transliteration, as often as by authors."""
    if max(len(a), len(b)) < 4 or OSA.distance(a, b, score_cutoff=2) > 2:
        return False
    return _UMLAUT.sub("", a) == _UMLAUT.sub("", b) or (max(len(a), len(b)) >= 6 and OSA.distance(a, b) <= 1)


def _agree_in_another_order(a: _Parts, b: _Parts) -> bool:
    """Family name first, a middle name taken for the family name, or a whole name in one field."""
    if not a.given and len(a.family) == 1:
        return a.joined_family in ("".join(b.given) + b.joined_family, b.joined_family + "".join(b.given), *b.given)
    if "".join(a.given) + a.joined_family == "".join(b.given) + b.joined_family:
        return True
    if a.joined_family == "".join(b.given):
        return _given_agree(a.given, b.family)
    whole = b.given + b.family
    rest = tuple(word for word in whole if not any(word == part or _one_spelling(word, part) for part in a.family))
    if len(a.joined_family) < 2 or len(whole) - len(rest) < len(a.family):
        return False
    return bool(rest) and _given_agree(a.given, rest)


def _given_agree(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if not (a and b) or a[0] == b[0]:
        return True
    x, y = "".join(a), "".join(b)
    if x.startswith(y) or y.startswith(x) or (len(y) > 2 and x.endswith(y)):
        return True
    if any(len(names) > 1 and joined == "".join(name[0] for name in names) for joined, names in ((x, b), (y, a))):
        return True  # initials that an export has turned into a word
    # Some go by a middle name.
    pairs = [(a[0], name) for name in b] + [(name, b[0]) for name in a[1:]]
    return any(_one_name(p, q) for p, q in pairs) or _is_also_called(a[0], b[0]) or _is_also_called(b[0], a[0])


def _one_name(a: str, b: str) -> bool:
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    stem = _DIMINUTIVE.sub("", short)
    return long.startswith((stem, re.sub(r"(\w)\1$", r"\1", stem))) or Indel.normalized_similarity(a, b) >= 0.76


def _is_also_called(other: str, name: str) -> bool:
    """A nickname, or its initial."""
    if len(name) == 1:
        return False
    if len(other) == 1:
        return any(nickname[0] == other for nickname in _nicknames().nicknames_of(name))
    return other in _related(name)


def _has_taken_an_english_name(a: _Parts, b: _Parts) -> bool:
    """A Chinese family name, with a Chinese given name on one side only."""
    given = {*a.given[:1], *b.given[:1]}
    chinese = {name for name in given if _PINYIN.fullmatch(name) and not _related(name)}
    english = {name for name in given - chinese if len(name) > 3}
    return bool(chinese and english and _PINYIN.fullmatch(a.joined_family))


def _related(name: str) -> set[str]:
    return set(_nicknames().nicknames_of(name) | _nicknames().canonicals_of(name))


@cache
def _nicknames() -> Any:
    from nicknames import NickNamer

    return NickNamer()
