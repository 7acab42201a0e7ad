"""Choosing between readings of a reference: each sign that a reading shows adds its weight, and the heaviest wins."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from refcheck.readers.formatted.tokens import DATA, compiled_shape

Choice = Literal["start", "end"]  # of the title
CLEAR_LEAD = 3


class Reading(NamedTuple):
    """The shape of a reference, cut into parts."""

    opening: str = ""  # authors and date, with the marks after them
    title: str = ""
    mark: str = ""
    rest: str = ""


class Sign(NamedTuple):
    name: str
    weight: int
    example: str
    patterns: dict[str, re.Pattern[str]]  # by the part of a reading in which each must be found


@cache
def signs_of(choice: Choice) -> list[Sign]:
    table = tomllib.loads((DATA / f"signs_of_{choice}.toml").read_text(encoding="utf-8"))
    return [
        Sign(
            name,
            sign["weight"],
            sign["example"],
            {part: compiled_shape(sign[part]) for part in Reading._fields if part in sign},
        )
        for name, sign in table.items()
    ]


def heaviest(readings: Mapping[int, Reading], choice: Choice) -> tuple[int, bool]:
    """The place whose reading is best, and whether it is clearly so. Of equal ones, the first."""
    weights = {place: sum(sign.weight for sign in signs_in(reading, choice)) for place, reading in readings.items()}
    best = max(weights, key=weights.__getitem__)
    return best, all(weights[best] - weight >= CLEAR_LEAD for place, weight in weights.items() if place != best)


def signs_in(reading: Reading, choice: Choice) -> list[Sign]:
    allowed = (_allowed_by(shape, part, choice) for shape, part in zip(reading, Reading._fields, strict=True))
    return [signs_of(choice)[index] for index in frozenset.intersection(*allowed)]


@lru_cache(maxsize=1 << 12)
def _allowed_by(shape: str, part: str, choice: Choice) -> frozenset[int]:
    """The indexes of the signs that one part of a reading does not rule out. Many readings share a part."""
    silent, patterns = _patterns_for(part, choice)
    return silent.union([index for index, pattern in patterns if pattern.search(shape)])


@cache
def _patterns_for(part: str, choice: Choice) -> tuple[frozenset[int], list[tuple[int, re.Pattern[str]]]]:
    """The signs that say nothing of a part, and the patterns of the others."""
    signs = list(enumerate(signs_of(choice)))
    silent = frozenset(index for index, sign in signs if part not in sign.patterns)
    return silent, [(index, sign.patterns[part]) for index, sign in signs if part in sign.patterns]
