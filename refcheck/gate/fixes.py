"""Corrections that are certain, as edits to a BibTeX file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from refcheck.gate.rewrites import Requests, edits_for, rewrite_for
from refcheck.gate.splicing import Edit, encoded_like, spliced
from refcheck.gate.trust import correctable_fields
from refcheck.gate.values import NoSafeValueError, corrected
from refcheck.judge.differences import Difference, Weight
from refcheck.judge.fields import judge_against
from refcheck.model import Field, Record, Reference, Report, Result
from refcheck.readers import parse
from refcheck.readers.bibtex import given_names
from refcheck.readers.bibtex_syntax import RawEntry, scan
from refcheck.readers.files import decode, read_bytes, readable
from refcheck.text.to_latex import NeedsSetUpError

_Place = tuple[int, str]  # an entry's line and key
NO_REQUESTS = Requests()
_PLACE_FIELDS = ("venue", "volume", "issue", "pages")


class Suggestion(NamedTuple):
    """A correction that is certain, but that pdflatex could not print without more set-up."""

    result: Result
    field: Field
    character: str


class Fixed(NamedTuple):
    before: str
    edits: list[Edit]
    data: bytes
    fields: int
    mended: list[Result]  # those that have no mistake left
    suggestions: list[Suggestion]


def mendable(report: Report) -> list[Result]:
    """Those that `fix --write` would leave with nothing wrong."""
    by_file = results_by_file([result for result in report if correctable_fields(result)])
    return [r for file, results in by_file.items() for r in fix_file(read_bytes(Path(file)), file, results).mended]


def results_by_file(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Those from .bib files."""
    by_file: dict[str, list[Result]] = {}
    for result in results:
        if result.reference.file.lower().endswith(".bib"):
            by_file.setdefault(result.reference.file, []).append(result)
    return by_file


def fix_file(data: bytes, file: str, results: Sequence[Result], requests: Requests = NO_REQUESTS) -> Fixed:
    decoded = decode(data, file)
    text = decoded.exact
    asked = {(r.reference.line, r.key): (r, rewrite) for r in results if (rewrite := rewrite_for(r, requests))}
    wrong = {place: r for r in results if (place := (r.reference.line, r.key)) not in asked and correctable_fields(r)}
    entries = [entry for entry in scan(decoded.text, file) if entry.type != "string"] if wrong or asked else []
    parents = {_value(entry, "crossref").lower() for entry in entries}
    places = Counter((entry.line, entry.key) for entry in entries)
    proposed: dict[_Place, dict[Field, list[Edit]]] = {}
    suggestions = []
    for entry in entries:
        result = wrong.get(place := (entry.line, entry.key))
        if not (result and result.record) or entry.key.lower() in parents or places[place] > 1:
            continue
        for name in correctable_fields(result):
            try:
                proposed.setdefault(place, {})[name] = list(_edits(text, entry, name, result.reference, result.record))
            except NeedsSetUpError as error:
                suggestions.append(Suggestion(result, name, str(error)))
            except NoSafeValueError:
                continue
    kept = _that_hold(proposed, text, file, wrong)
    edits = [edit for fields in kept.values() for own in fields.values() for edit in own]
    mended = [wrong[place] for place, fields in kept.items() if _is_mended(wrong[place], fields)]
    count = sum(map(len, kept.values()))
    for entry in entries:
        if (place := (entry.line, entry.key)) in asked and places[place] == 1 and entry.key.lower() not in parents:
            result, rewrite = asked[place]
            with suppress(LookupError):
                edits += (own := edits_for(text, entry, rewrite, result))
                count += len(own)
                mended += [result] if rewrite.is_whole and not result.retracted else []
    return Fixed(text, edits, encoded_like(data, decoded, spliced(text, edits)), count, mended, suggestions)


def _is_mended(result: Result, fields: Mapping[Field, object]) -> bool:
    """A slip that was a mistake only beside others is minor once they are gone."""
    left = [field for name, field in result.fields.items() if field.wrong and name not in fields]
    is_lone_slip = len(left) == 1 and Difference[str(left[0].difference).upper()].weight == Weight.SLIP
    return not result.retracted and (is_lone_slip or not left)


def _value(entry: RawEntry, name: str) -> str:
    return "".join(piece.text for piece in entry.fields[name].pieces).strip() if name in entry.fields else ""


def _edits(text: str, entry: RawEntry, field: Field, reference: Reference, record: Record) -> Iterator[Edit]:
    name = given_names(entry.type, [name for name in entry.fields if _value(entry, name)])[field]
    raw = entry.fields.get(name)
    if not raw or (field == "title" and "subtitle" in entry.fields):  # it is inherited, or stands elsewhere
        raise NoSafeValueError
    written = text[raw.start : raw.end]
    delimited = len(raw.pieces) == 1 and written[0] in '{"'
    inner = written[1:-1] if delimited else ""
    value = corrected(field, inner, reference, record)
    if name == "date" and "/" in inner:  # a range
        raise NoSafeValueError
    if delimited:
        value = written[0] + value + written[-1]
    elif not (written.isdecimal() and value.isdecimal()):
        value = "{" + value + "}"  # in place of a macro, whose definition other entries share
    yield Edit(raw.start, raw.end, value)
    if field == "doi" and (url := entry.fields.get("url")):
        link = re.compile(rf"(?<=doi\.org/){re.escape(reference.doi)}(?=[}}\"])", re.I)
        yield from (Edit(*same.span(), record.doi) for same in link.finditer(text, url.start, url.end))


def _that_hold(
    proposed: Mapping[_Place, Mapping[Field, list[Edit]]], text: str, file: str, results: Mapping[_Place, Result]
) -> dict[_Place, dict[Field, list[Edit]]]:
    """Read the outcome back, and keep only the edits that made their field right."""
    edits = [edit for fields in proposed.values() for own in fields.values() for edit in own]
    if not edits:
        return {}
    before, after = (parse(readable(version), file) for version in (text, spliced(text, edits)))
    if [reference.key for reference in before] != [reference.key for reference in after]:
        return {}
    reread = {(old.line, old.key): new for old, new in zip(before, after, strict=True)}
    kept = {}
    for place, fields in proposed.items():
        result = results[place]
        right = _right_fields(reread[place], result)
        # A venue changes together with its numbers or not at all, or the entry would mix two places.
        moves = "venue" in result.fields and result.fields["venue"].wrong
        if not (moves and any(name in result.fields and name not in right for name in _PLACE_FIELDS)):
            kept[place] = {name: own for name, own in fields.items() if name in right}
    return kept


def _right_fields(reference: Reference, result: Result) -> set[Field]:
    """A list of authors may keep a difference that was never reported, as in their order."""
    fields = judge_against(reference, result.record, date.today()) if result.record else {}
    may_differ = ("title", "authors")
    return {name for name, f in fields.items() if f.label == "correct" or (name in may_differ and not f.wrong)}
