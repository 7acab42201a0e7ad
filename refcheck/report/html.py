"""One self-contained page, and the same results as a fragment for a notebook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from refcheck.model import Field, FieldResult, Record, Report, Result, Work
from refcheck.report import wording
from refcheck.report.pages import page
from refcheck.schemes import IDENTIFIERS

Piece = tuple[str, Literal["plain", "venue", "wrong"]]
Link = tuple[str, str]  # its name and address

_LONGEST_VALUE = 600
_LONGEST_QUOTATION = 2000
_NOTEBOOK_ROWS = 200
_FILES_IN_A_TITLE = 3
# In APA's order: what stands before each field, and after it.
_AROUND: dict[Field, tuple[str, str]] = {
    "authors": ("", ""),
    "year": (" (", ")."),
    "title": (" ", "."),
    "venue": (" ", ""),
    "volume": (", ", ""),
    "issue": ("(", ")"),
    "pages": (", ", ""),
    **{name: (f" {name}:", "") for name in IDENTIFIERS},
}


class Card(NamedTuple):
    """What a page shows of one result."""

    labels: list[str]
    key: str
    place: str
    cited: list[Piece]
    notes: list[str]
    on_record: list[Piece]
    link: Link | None
    record_notes: list[str]
    leads: list[tuple[str, Link]]
    searches: dict[str, str]


def render(report: Report, subject: str = "") -> str:
    files = list(dict.fromkeys(Path(result.reference.file).name for result in report))
    subject = subject or ", ".join(files[:_FILES_IN_A_TITLE]) + (" and more" if files[_FILES_IN_A_TITLE:] else "")
    return page(
        "report.html",
        title=f"References in {subject}" if subject else "References",
        counts={"all": len(report), **wording.counts_of(report)},
        cards=map(_card, wording.worst_first(report)),
        **_head(report),
    )


def fragment(report: Report) -> str:
    shown = wording.worst_first(report)
    if len(shown) > _NOTEBOOK_ROWS:
        shown = list(filter(wording.needs_attention, shown))[:_NOTEBOOK_ROWS]
    return page("notebook.html", cards=list(map(_card, shown)), total=len(report), **_head(report))


def _head(report: Report) -> dict[str, object]:
    problems = (f"{wording.place(Path(p.file).name, p.line)}: {p.message}" for p in report.problems)
    return {"summary": wording.summary_line(report), "remarks": [*report.warnings, *problems]}


def _card(result: Result) -> Card:
    reference, record, wrong = result.reference, result.record, wording.wrong_fields(result)
    cosine = "" if result.similarity is None else f"; cosine {result.similarity:.3f}"
    return Card(
        wording.labels_of(result),
        result.key,
        wording.place(Path(reference.file).name, reference.line),
        list(_quotation(reference.raw, wrong) if reference.raw else _citation(reference, result)),
        list(_notes(result)),
        list(_citation(record)) if record else [],
        _link(record) if record else None,
        list(filter(None, (wording.citations_line(result.citations) + cosine, wording.risk_warning(result)))),
        [(wording.one_line(lead), _link(lead)) for lead in result.leads],
        wording.search_links(result),
    )


def _notes(result: Result) -> Iterator[str]:
    for name, field in wording.wrong_fields(result).items():
        if name in IDENTIFIERS or result.reference.raw:
            yield wording.field_sentence(name, field)
        elif field.note:
            yield f"{name}: {field.note}"
    yield from (wording.field_sentence(name, field) for name, field in wording.minor_fields(result).items())
    yield from (note for note in result.notes if note.code != "minor")
    if result.accepted is not None:
        yield f"accepted: {result.accepted}"
    if result.record and (unchecked := [name for name, field in result.fields.items() if field.label == "unchecked"]):
        yield "not checked: " + ", ".join(unchecked)


def _link(record: Record) -> Link:
    return wording.source_name(record.source), wording.link_of(record)


def _quotation(raw: str, wrong: dict[Field, FieldResult]) -> Iterator[Piece]:
    """The author's own words. A wrong value is marked if it stands in them just once."""
    raw, done = wording.shortened(raw, _LONGEST_QUOTATION), 0
    for start, name in sorted((raw.index(f.cited), name) for name, f in wrong.items() if raw.count(f.cited) == 1):
        if start >= done:
            yield raw[done:start], "plain"
            yield from _marked(name, wrong[name].cited, wrong[name])
            done = start + len(wrong[name].cited)
    yield raw[done:], "plain"


def _citation(work: Work, result: Result | None = None) -> Iterator[Piece]:
    """With a result, its wrong parts are marked."""
    for name, (before, after) in _AROUND.items():
        value = wording.shortened(work.text_of(name), _LONGEST_VALUE)
        field = result.fields.get(name) if result else None
        is_repeated = name == "arxiv" and value in work.doi + work.venue
        if value and not is_repeated:
            yield before, "plain"
            yield from _marked(name, value, field)
            yield "" if value.endswith((".", "?", "!")) and after == "." else after, "plain"


def _marked(name: Field, value: str, field: FieldResult | None) -> list[Piece]:
    if not (field and field.wrong):
        return [(value, "venue" if name == "venue" else "plain")]
    spans = wording.spans(name, value, field.found if field.label == "partial" else None)
    if not any(is_wrong for _, is_wrong in spans):
        return [(value, "wrong")]
    return [(text, "wrong" if is_wrong else "plain") for text, is_wrong in spans]
