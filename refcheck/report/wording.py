"""What every format says, before any of them dresses it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote_plus

from rapidfuzz.distance import Indel

from refcheck.model import Citations, Field, FieldResult, Record, Reference, Report, Result
from refcheck.profiles import profile_of
from refcheck.text.inert import inert
from refcheck.text.words import squash

STATUSES = ("correct", "partial", "fabricated", "suspect", "unverified")
Level = Literal["error", "warning", "note"]
Span = tuple[str, bool]  # some text, and whether it is wrong

_WORST_FIRST = ("fabricated", "suspect", "retracted", "partial", "unverified", "minor", "accepted", "correct")
_UNITS = {"pdf": "page", "docx": "paragraph"}  # what a line's number counts in these
_LONGEST_QUERY = 200
_PIECES_OF_CONTEXT = 4  # two words, and the gaps after them
_SEARCHES = {
    "Google Scholar": "https://scholar.google.com/scholar?q=",
    "Semantic Scholar": "https://www.semanticscholar.org/search?q=",
}


class Annotation(NamedTuple):
    """One finding at one line, for the formats that CI reads."""

    code: str
    level: Level
    file: str
    line: int
    key: str
    message: str


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def link_of(record: Record) -> str:
    """Only a web address is a link: a library or a lock may hold anything."""
    return record.url if re.fullmatch(r"https?://[!#-;=?-\[\]-_a-~]+", record.url) else ""


def source_name(source: str | None) -> str:
    return profile_of(source or "").name


def wrong_fields(result: Result) -> dict[Field, FieldResult]:
    """Those worth showing one by one, which the fields of a fabricated reference are not."""
    return {name: field for name, field in result.fields.items() if field.wrong and result.verdict == "partial"}


def needs_attention(result: Result) -> bool:
    return result.verdict != "correct" or result.retracted


def minor_fields(result: Result) -> dict[Field, FieldResult]:
    return {name: field for name, field in result.fields.items() if field.minor}


def status_of(result: Result) -> str:
    """The verdict, with a suspect reference told apart from the other unverified ones."""
    return "suspect" if result.reason == "suspect" else result.verdict


def labels_of(result: Result) -> list[str]:
    return [status_of(result), "retracted"] if result.retracted else [status_of(result)]


def counts_of(report: Report) -> dict[str, int]:
    counts = Counter(label for result in report for label in labels_of(result))
    return {label: counts[label] for label in (*STATUSES, "retracted")}


def worst_first(results: Iterable[Result]) -> list[Result]:
    """Those that are equally bad keep their order."""

    def rank(result: Result) -> int:
        labels = ["accepted"] if result.accepted is not None else labels_of(result)
        return min(map(_WORST_FIRST.index, [*labels, "minor"] if result.minor else labels))

    return sorted(results, key=rank)


def place(file: str, line: int) -> str:
    if not line:
        return file
    unit = _UNITS.get(file.lower().rpartition(".")[2])
    return f"{file}, {unit} {line}" if unit else f"{file}:{line}"


def quoted(reference: Reference) -> str:
    """The author's own words, if the reference was written out, and otherwise its title."""
    return reference.raw or reference.title


def search_links(result: Result) -> dict[str, str]:
    """Where to look for a work that was not found."""
    reference = result.reference
    if result.verdict == "correct" or (result.record and result.reason != "suspect"):
        return {}
    query = quote_plus(
        shortened(inert(reference.raw if reference.doubtful else reference.title or reference.raw), _LONGEST_QUERY),
        errors="replace",
    )
    return {name: opening + query for name, opening in _SEARCHES.items()} if query else {}


def headline(result: Result) -> str:
    if result.verdict == "partial":
        return "wrong " + ", ".join(wrong_fields(result))
    if result.verdict == "correct":
        return "the work has been retracted" if result.retracted else "the work exists, and nothing checked is wrong"
    return result.notes[0]


def further_notes(result: Result) -> list[str]:
    """Those that neither the headline nor a field's own line gives."""
    return [note for note in result.notes if note.code not in ("reason", "minor")]


def one_line(record: Record) -> str:
    first = record.authors[0].family + " et al." * (len(record.authors) > 1) if record.authors else ""
    return ", ".join(filter(None, (first, f"“{record.title}”", record.venue, record.text_of("year"))))


def citations_line(citations: Citations) -> str:
    if citations.count is None:
        return "count unknown"
    source = ", ".join(filter(None, (source_name(citations.source), citations.date)))
    return f"{counted(citations.count, 'citation')} ({source}), {citations.regime} regime"


def risk_warning(result: Result) -> str:
    """Only where it tells the reader what to look at."""
    doubted = [name for name, field in result.fields.items() if field.label != "correct"]
    if not (result.record and doubted) or result.citations.risk != "high":
        return ""
    count = counted(result.citations.count or 0, "citation")
    return f"models often invent details of works that are so little cited ({count}); check its {', '.join(doubted)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def summary_line(report: Report) -> str:
    counts = counts_of(report)
    noted = sum(result.minor and result.verdict == "correct" for result in report)
    counts["accepted"] = sum(result.accepted is not None for result in report)
    counts["unreadable"] = sum(problem.code == "unreadable_entry" for problem in report.problems)
    counts["file(s) not read"] = sum(problem.code == "unreadable_file" for problem in report.problems)
    parts = f"{counts.pop('correct'):,} correct" + (f" ({noted:,} with minor differences)" if noted else "")
    parts += "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    incomplete = "" if report.complete else " (incomplete: a source that was needed did not answer)"
    return f"{counted(len(report), 'reference')}: {parts}{incomplete}"


def spans(name: Field, value: str, other: str | None) -> list[Span]:
    """`value` in pieces, marking the words or names that `other` does not have in their place."""
    if name not in ("title", "authors", "pages") or not other:
        return [(value, True)]
    pattern = r"(, | et al\.)" if name == "authors" else r"([\s–—-]+)"
    pieces, others = re.split(pattern, value), re.split(pattern, other)
    keys, other_keys = ([_key(name, piece) for piece in side[::2]] for side in (pieces, others))
    same = {i for op in Indel.opcodes(keys, other_keys) if op.tag == "equal" for i in range(op.src_start, op.src_end)}
    return [(piece, i % 2 == 0 and i // 2 not in same) for i, piece in enumerate(pieces) if piece]


def differing_parts(name: Field, field: FieldResult, most: int) -> tuple[str, str]:
    """The cited and the found value. A long one starts where they first differ."""

    def from_difference(value: str, other: str) -> str:
        pieces = spans(name, value, other)
        first = next((i for i, (_, wrong) in enumerate(pieces) if wrong), 0)
        skips = len(value) > most and first > _PIECES_OF_CONTEXT
        rest = "".join(text for text, _ in pieces[first - _PIECES_OF_CONTEXT :])
        return shortened("…" + rest if skips else value, most)

    return from_difference(field.cited, field.found or ""), from_difference(field.found or "", field.cited)


def _key(name: Field, piece: str) -> str:
    return squash(piece)[:1] + squash(piece.rpartition(" ")[2]) if name == "authors" else squash(piece)


def annotations(report: Report) -> Iterator[Annotation]:
    for problem in report.problems:
        level: Level = "error" if report.problem_fails(problem) else "warning"
        yield Annotation(problem.code, level, problem.file, problem.line or 1, problem.key, problem.message)
    for result in report:
        yield from _annotations_of(result, report.fail_on)


def _annotations_of(result: Result, fail_on: frozenset[str]) -> Iterator[Annotation]:
    reference = result.reference
    link = link_of(result.record) if result.record else ""
    accepted = f"(accepted: {result.accepted})" if result.accepted is not None else ""

    def at(code: str, line: int, message: str) -> Annotation:
        fails = code in fail_on or (code == "suspect" and "unverified" in fail_on)
        level: Level = "error" if fails and not accepted else "note" if accepted or code == "minor" else "warning"
        text = " ".join(filter(None, (f"{reference.key}: {message}", link, accepted)))
        return Annotation(code, level, reference.file, line, reference.key, text)

    if result.retracted:
        yield at("retracted", reference.line, "the work has been retracted.")
    for name, field in wrong_fields(result).items():
        yield at("partial", reference.field_lines.get(name, reference.line), f"{field_sentence(name, field)}.")
    for name, field in minor_fields(result).items():
        yield at("minor", reference.field_lines.get(name, reference.line), f"{field_sentence(name, field)}.")
    if result.verdict in ("fabricated", "unverified"):
        leads = "".join(f" Nearest real work: {one_line(lead)} {link_of(lead)}" for lead in result.leads[:1])
        title = f"“{shortened(reference.title, 200)}”: " if reference.title else ""
        yield at(status_of(result), reference.line, f"{status_of(result)}: {title}{'; '.join(result.notes)}.{leads}")


def field_sentence(name: Field, field: FieldResult) -> str:
    found = f"; {source_name(field.source)} has “{shortened(field.found, 300)}”" if field.found else ""
    note = f" ({field.note})" if field.note else ""
    return f"{name} {'differs' if field.minor else field.label}: cited “{shortened(field.cited, 300)}”{found}{note}"
