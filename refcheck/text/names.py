"""One person's name, split into family and given names."""

import re
from functools import lru_cache

from refcheck.model import Name

PARTICLES = frozenset(
    {"af", "al", "ben", "bin", "da", "das", "de", "degli", "dei", "del", "della", "den", "der", "di", "do", "dos",
     "du", "el", "la", "le", "op", "st", "te", "ten", "ter", "van", "vander", "von", "zu", "zur"}
)  # fmt: skip
_SUFFIX = re.compile(r"(?<=[\s,])(?:[JS]n?r\.?|II|III|IV|2nd|3rd|\d{4})(?=\s*(?:,|$))")
_GROUP = re.compile(
    r"\b(?:team|consortium|collaboration|collaborative|collaborators|group|committee|association|society|institutes?"
    r"|organi[sz]ation|council|investigators|project|network|initiative|cent(?:er|re)s?|university|laboratory|labs?"
    r"|foundation|department|ministry|agency|commission|contributors|developers|community|inc|corporation|research|groups|administration|bureau|bank|nations|union|office|bundesamt|\w*ministerium|institut)\b",
    re.I,
)
_FAMILY_IN_CAPITALS = re.compile(
    r"(?:[A-Z]{2,3} )*[A-ZÀ-Þ'’-]{4,}(?: [A-ZÀ-Þ-]{4,})*(?= [A-ZÀ-Þ][a-zß-ÿ])"
)  # LE GOFF Anne
_BARE_INITIALS = re.compile(r"(?:[^\W\d_]\.?-?){1,4}")


@lru_cache(maxsize=1 << 15)
def is_group(text: str) -> bool:
    """Whether a name is that of an organisation."""
    return _GROUP.search(text) is not None


@lru_cache(maxsize=1 << 15)
def split_name(text: str) -> Name:
    """Read "Laurens van der Maaten", "van der Maaten, L." or "Watson JD". A suffix such as "Jr." is dropped."""
    parts = [part for piece in _SUFFIX.sub("", text).split(",") if (part := " ".join(piece.split()))]
    if len(parts) != 1:
        return Name(parts[0], " ".join(parts[1:])) if parts else Name("")
    words = parts[0].split()
    if len(words) == 1 or is_group(text):
        return Name(parts[0])
    if family_first := _FAMILY_IN_CAPITALS.match(parts[0]):
        return Name(family_first[0], parts[0][family_first.end() :].strip())
    cut = len(words)
    while cut > 1 and _are_initials(words[cut - 1]):
        cut -= 1
    if cut < len(words) and not words[0].endswith(".") and not (words[0].isupper() and len(words[-1].strip(".")) > 2):
        return Name(" ".join(words[:cut]), " ".join(words[cut:]))
    cut = next((i for i, word in enumerate(words[:-1]) if _is_particle(word, first=i == 0)), len(words) - 1)
    return Name(" ".join(words[cut:]), " ".join(words[:cut]))


def _are_initials(word: str) -> bool:
    return word.isupper() and _BARE_INITIALS.fullmatch(word) is not None and (len(word) < 4 or "." in word)


def _is_particle(word: str, first: bool) -> bool:
    # A leading "Ben", "Di" or "Van" is a given name.
    return word in PARTICLES or (not first and word.istitle() and word.lower() in PARTICLES)
