"""What every format says, before any of them dresses it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from refcheck.evidence import SOURCE_NAMES
from refcheck.model import Citations, Field, FieldResult, Record, Report, Result
from refcheck.text.words import squash

Level = Literal["error", "warning", "note"]
Span = tuple[str, bool]  # some text, and whether it is wrong

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Annotation(NamedTuple):
    """One finding at one line, for the formats that CI reads."""

    code: str
    level: Level
    file: str
    line: int
    key: str
    message: str


def inert(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def link_of(record: Record) -> str:
    """Only a web address is a link: a library or a lock may hold anything."""
    return record.url if re.fullmatch(r"https?://[!#-;=?-\[\]-_a-~]+", record.url) else ""


def source_name(source: str | None) -> str:
    return SOURCE_NAMES.get(source or "", source or "")


def wrong_fields(result: Result) -> dict[Field, FieldResult]:
    """Those worth showing one by one, which the fields of a fabricated reference are not."""
    return {name: field for name, field in result.fields.items() if field.wrong and result.verdict == "partial"}


def needs_attention(result: Result) -> bool:
    return result.verdict != "correct" or result.retracted


def headline(result: Result) -> str:
    if result.verdict == "partial":
        return "wrong " + ", ".join(wrong_fields(result))
    if result.verdict == "correct":
        return "the work has been retracted" if result.retracted else "confirmed"
    return result.notes[0]


def further_notes(result: Result) -> tuple[str, ...]:
    return result.notes[result.verdict in ("fabricated", "unverified") :]


def one_line(record: Record) -> str:
    first = record.authors[0].family + " et al." * (len(record.authors) > 1) if record.authors else ""
    return ", ".join(filter(None, (first, f"“{record.title}”", record.venue, record.text_of("year"))))


def citations_line(citations: Citations) -> str:
    if citations.count is None:
        return "citations unknown"
    source = ", ".join(filter(None, (source_name(citations.source), citations.date)))
    noun = "citation" if citations.count == 1 else "citations"
    return (
        f"{citations.count:,} {noun} ({source}): {citations.regime} regime, {citations.risk} risk of invented details"
    )


def summary_line(report: Report) -> str:
    counts: dict[str, int] = {
        verdict: count for verdict, count in report.summary.items() if count or verdict == "correct"
    }
    counts["retracted"] = sum(result.retracted for result in report)
    counts["accepted"] = sum(result.accepted is not None for result in report)
    counts["unreadable"] = sum(problem.code == "unreadable_entry" for problem in report.problems)
    parts = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "correct")
    incomplete = "" if report.complete else " (incomplete: a source that was needed did not answer)"
    return f"{len(report):,} reference{'s' * (len(report) != 1)}: {parts}{incomplete}"


def spans(name: Field, value: str, other: str | None) -> list[Span]:
    """`value` in pieces, marking the words or names that `other` does not have in their place."""
    if name not in ("title", "authors", "pages") or not other:
        return [(value, True)]
    pattern = r"(, | et al\.)" if name == "authors" else r"([\s–—-]+)"
    pieces, others = re.split(pattern, value), re.split(pattern, other)
    keys, other_keys = ([_key(name, piece) for piece in side[::2]] for side in (pieces, others))
    same = {i for op in Indel.opcodes(keys, other_keys) if op.tag == "equal" for i in range(op.src_start, op.src_end)}
    return [(piece, i % 2 == 0 and i // 2 not in same) for i, piece in enumerate(pieces) if piece]


def _key(name: Field, piece: str) -> str:
    return squash(piece)[:1] + squash(piece.rpartition(" ")[2]) if name == "authors" else squash(piece)


def annotations(report: Report) -> Iterator[Annotation]:
    for problem in report.problems:
        level: Level = "error" if report.problem_fails(problem) else "warning"
        yield Annotation(problem.code, level, problem.file, problem.line, problem.key, problem.message)
    for result in filter(needs_attention, report):
        yield from _annotations_of(result, report.fail_on)


def _annotations_of(result: Result, fail_on: frozenset[str]) -> Iterator[Annotation]:
    reference = result.reference
    link = link_of(result.record) if result.record else ""
    accepted = f"(accepted: {result.accepted})" if result.accepted is not None else ""

    def at(code: str, line: int, message: str) -> Annotation:
        level: Level = "note" if accepted else "error" if code in fail_on else "warning"
        text = " ".join(filter(None, (f"{reference.key}: {message}", link, accepted)))
        return Annotation(code, level, reference.file, line, reference.key, text)

    if result.retracted:
        yield at("retracted", reference.line, "the work has been retracted.")
    for name, field in wrong_fields(result).items():
        yield at("partial", reference.field_lines.get(name, reference.line), f"{field_sentence(name, field)}.")
    if result.verdict in ("fabricated", "unverified"):
        leads = "".join(f" Nearest real work: {one_line(lead)} {link_of(lead)}" for lead in result.leads[:1])
        title = f"“{shortened(reference.title, 200)}”: " if reference.title else ""
        yield at(result.verdict, reference.line, f"{result.verdict}: {title}{'; '.join(result.notes)}.{leads}")


def field_sentence(name: Field, field: FieldResult) -> str:
    found = f"; {source_name(field.source)} has “{shortened(field.found, 300)}”" if field.found else ""
    note = f" ({field.note})" if field.note else ""
    return f"{name} {field.label}: cited “{shortened(field.cited, 300)}”{found}{note}"
