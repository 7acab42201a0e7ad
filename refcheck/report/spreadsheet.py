"""CSV in which text stays text."""

import csv
import io
from collections.abc import Iterable

from refcheck.text.inert import inert

_OPENS_A_FORMULA = ("=", "+", "-", "@")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_cell, row) for row in rows)
    return stream.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = inert(value)
    return "'" + text if text.lstrip().startswith(_OPENS_A_FORMULA) else text
