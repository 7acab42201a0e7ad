"""One row for each reference of a study."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refcheck.model import Field, Result
from refcheck.report import spreadsheet
from refcheck.report.wording import status_of

SCHEMA_FIELDS: tuple[Field, ...] = ("authors", "year", "title", "venue", "volume", "issue", "pages")


class Row(NamedTuple):
    key: str
    domain: str
    title: str
    verdict: str
    score: int | None
    citations: int | None  # 0 for a fabricated or a suspect reference
    cosine: float | None
    labels: Mapping[Field, str]  # "empty" for a field that the model left out


def row_of(result: Result) -> Row:
    is_absent = result.verdict == "fabricated" or result.reason == "suspect"  # as a work that Niimi could not find
    labels = {name: "fabricated" if is_absent else field.label for name, field in result.fields.items()}
    return Row(
        result.key,
        result.reference.extra.get("domain") or "(none)",
        result.reference.title,
        status_of(result),
        0 if is_absent else result.score,
        0 if is_absent else result.citations.count,
        result.similarity,
        {name: labels.get(name, "empty") for name in SCHEMA_FIELDS},
    )


def as_csv(rows: Sequence[Row]) -> str:
    head = [*Row._fields[:-1], *(f"{name}_label" for name in SCHEMA_FIELDS)]
    return spreadsheet.as_csv([head, *([*row[:-1], *row.labels.values()] for row in rows)])
