"""Corrections that are certain, spliced into a BibTeX file. Every other byte stays."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from refcheck.gate.values import corrected
from refcheck.judge.fields import judge_against
from refcheck.model import Field, Record, Reference, Result
from refcheck.readers import parse
from refcheck.readers.bibtex import given_names
from refcheck.readers.bibtex_syntax import RawEntry, scan
from refcheck.readers.files import decode


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    entry: tuple[int, str]  # its line and key
    field: Field


class Fixed(NamedTuple):
    before: str
    after: str
    data: bytes
    fields: int
    left: list[tuple[Result, str]]  # what was not corrected, and why


def fix_file(data: bytes, file: str, results: Sequence[Result]) -> Fixed:
    text, encoding = decode(data, file)
    entries = [entry for entry in scan(text, file) if entry.type != "string"]
    wrong = {(r.reference.line, r.key): r for r in results if r.verdict in ("partial", "fabricated") and not r.accepted}
    parents = {_value(entry, "crossref").lower() for entry in entries}
    places = Counter((entry.line, entry.key) for entry in entries)
    edits = [
        edit
        for entry in entries
        if (result := wrong.get((entry.line, entry.key))) and result.certain and result.record
        if entry.key.lower() not in parents and places[entry.line, entry.key] == 1
        for edit in _edits(text, entry, result, result.record)
        if _can_encode(edit.text, encoding)
    ]
    edits = _that_hold(edits, text, file, wrong)
    after = _spliced(text, edits)
    mended = {(edit.entry, edit.field) for edit in edits}
    left = [
        (result, _why_left(result, names, result.key.lower() in parents))
        for place, result in wrong.items()
        if (names := [name for name, field in result.fields.items() if field.wrong and (place, name) not in mended])
    ]
    return Fixed(text, after, _encoded_like(data, text, after, encoding), len(mended), left)


def _value(entry: RawEntry, name: str) -> str:
    return "".join(piece.text for piece in entry.fields[name].pieces).strip() if name in entry.fields else ""


def _edits(text: str, entry: RawEntry, result: Result, record: Record) -> Iterator[Edit]:
    names = given_names(entry.type, [name for name in entry.fields if _value(entry, name)])
    for field, outcome in result.fields.items():
        raw = entry.fields.get(names[field])
        if not (outcome.wrong and raw) or (field == "title" and "subtitle" in entry.fields):
            continue
        written = text[raw.start : raw.end]
        delimited = len(raw.pieces) == 1 and written[0] in '{"'
        inner = written[1:-1] if delimited else ""
        try:
            value = corrected(field, inner, result.reference, record)
        except ValueError:
            continue
        if names[field] == "date" and inner[4:5] == "/":
            continue  # a range of dates
        if delimited:
            value = written[0] + value + written[-1]
        elif not (written.isdecimal() and value.isdecimal()):
            value = "{" + value + "}"  # in place of a macro, whose definition other entries share
        yield Edit(raw.start, raw.end, value, (entry.line, entry.key), field)
        if field == "doi" and (url := entry.fields.get("url")):
            link = re.compile(rf"(?<=doi\.org/){re.escape(result.reference.doi)}(?=[}}\"])", re.I)
            for same in link.finditer(text, url.start, url.end):
                yield Edit(*same.span(), record.doi, (entry.line, entry.key), field)


def _that_hold(edits: list[Edit], text: str, file: str, results: dict[tuple[int, str], Result]) -> list[Edit]:
    """Read the outcome back, and keep only the edits that made their field right."""
    if not edits:
        return []
    before, after = parse(text, file), parse(_spliced(text, edits), file)
    if [reference.key for reference in before] != [reference.key for reference in after]:
        return []
    reread = {(old.line, old.key): new for old, new in zip(before, after, strict=True)}
    right = {entry: _right_fields(reread[entry], results[entry]) for entry in {edit.entry for edit in edits}}
    # A venue changes together with its numbers or not at all, or the entry would mix two places.
    stranded = {
        entry
        for entry, names in right.items()
        if (venue := results[entry].fields.get("venue")) and venue.wrong
        if any(name in results[entry].fields and name not in names for name in ("venue", "volume", "issue", "pages"))
    }
    return [edit for edit in edits if edit.field in right[edit.entry] and edit.entry not in stranded]


def _right_fields(reference: Reference, result: Result) -> set[Field]:
    fields = judge_against(reference, result.record, date.today()) if result.record else {}
    return {name for name, field in fields.items() if field.label == "correct"}


def _spliced(text: str, edits: list[Edit]) -> str:
    pieces, cursor = [], 0
    for edit in sorted(edits):
        pieces += [text[cursor : edit.start], edit.text]
        cursor = edit.end
    return "".join(pieces) + text[cursor:]


def _can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, errors="replace").decode(encoding) == text


def _encoded_like(data: bytes, before: str, after: str, encoding: str) -> bytes:
    """With the same byte-order mark, if there was one."""
    codecs = ("utf_16_le", "utf_16_be") if encoding == "utf_16" else (encoding,)
    codec = next(codec for codec in codecs if data.endswith(before.encode(codec)))
    return data.removesuffix(before.encode(codec)) + after.encode(codec)


def _why_left(result: Result, names: list[Field], is_parent: bool) -> str:
    if result.verdict == "fabricated":
        return "fabricated, so there is nothing to correct it to"
    if not result.certain:
        return f"wrong {', '.join(names)}, but the match or the version is not certain"
    cause = "other entries inherit from this one" if is_parent else "it is inherited, or the record has no value to use"
    if "venue" in names and not is_parent:
        cause = "the record cannot replace the venue together with its volume and pages"
    return f"wrong {', '.join(names)}, but {cause}"
