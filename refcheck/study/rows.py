"""One row for each reference of a study."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refcheck.model import Field, Result
from refcheck.report.wording import inert

SCHEMA_FIELDS: tuple[Field, ...] = ("authors", "year", "title", "venue", "volume", "issue", "pages")


class Row(NamedTuple):
    key: str
    domain: str
    title: str
    verdict: str
    score: int | None
    citations: int | None  # 0 for a fabricated reference
    cosine: float | None
    labels: Mapping[Field, str]  # "empty" for a field that the model left out


def row_of(result: Result) -> Row:
    return Row(
        result.key,
        result.reference.extra.get("domain") or "(none)",
        result.reference.title,
        result.verdict,
        result.score,
        0 if result.verdict == "fabricated" else result.citations.count,
        result.similarity,
        {name: result.fields[name].label if name in result.fields else "empty" for name in SCHEMA_FIELDS},
    )


def as_csv(rows: Sequence[Row]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow([*Row._fields[:-1], *(f"{name}_label" for name in SCHEMA_FIELDS)])
    writer.writerows([*map(_cell, row[:-1]), *row.labels.values()] for row in rows)
    return stream.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * inert(value).lstrip().startswith(("=", "+", "-", "@")) + inert(value)
