"""Choosing between readings of a reference: each sign that a reading shows adds its weight, and the heaviest wins."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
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
    patterns: list[tuple[int, re.Pattern[str]]]  # each with the index of the part of a reading that must have it


@cache
def signs_of(choice: Choice) -> list[Sign]:
    table = tomllib.loads((DATA / f"signs_of_{choice}.toml").read_text(encoding="utf-8"))
    return [
        Sign(
            name,
            sign["weight"],
            sign["example"],
            [(index, compiled_shape(sign[part])) for index, part in enumerate(Reading._fields) if part in sign],
        )
        for name, sign in table.items()
    ]


def heaviest(readings: Mapping[int, Reading], choice: Choice) -> tuple[int, bool]:
    """The place whose reading is best, and whether it is clearly so. Of equal ones, the first."""
    weights = {place: sum(sign.weight for sign in signs_in(reading, choice)) for place, reading in readings.items()}
    best = max(weights, key=weights.__getitem__)
    return best, all(weights[best] - weight >= CLEAR_LEAD for place, weight in weights.items() if place != best)


def signs_in(reading: Reading, choice: Choice) -> list[Sign]:
    shown = []
    for sign in signs_of(choice):
        for part, pattern in sign.patterns:
            if not pattern.search(reading[part]):
                break
        else:
            shown.append(sign)
    return shown
