"""Changes to entries that are made only on request: a whole record, the published version, a missing DOI."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from refcheck.citing import preferred
from refcheck.gate.splicing import Edit
from refcheck.judge.publication import is_published
from refcheck.model import Record, Result
from refcheck.profiles import profile_of
from refcheck.readers.bibtex import FIELD_NAMES
from refcheck.readers.bibtex_syntax import RawEntry
from refcheck.report.entries import bibtex_fields, bibtex_type
from refcheck.text.venues import claim_of, venue_name

_DESCRIBE_THE_WORK = {name for names in FIELD_NAMES.values() for name in names} | {"subtitle", "crossref"}
_OF_A_PREPRINT = {"archiveprefix", "eprinttype", "primaryclass", "eprintclass"}
_OF_A_VENUE = {"issn", "month", "address", "location", "publisher", "series", "editor", "organization"}
_LONGEST_HEAD = 2000  # characters before a value, within which its name stands


class Requests(NamedTuple):
    replace: Collection[str] = ()  # keys
    published: bool = False
    add_dois: bool = False


class Rewrite(NamedTuple):
    type: str  # "" leaves it
    fields: Mapping[str, str]
    is_whole: bool  # other fields that describe the work go


def rewrite_for(result: Result, requests: Requests) -> Rewrite | None:
    record = result.record
    if not record:
        return None
    if requests.published and (published := _published(result, record)):
        return _whole(published)
    if result.key in requests.replace:
        return _whole(record)
    doi = bibtex_fields(record).get("doi") if requests.add_dois and _lacks_its_doi(result, record) else None
    return Rewrite("", {"doi": doi}, is_whole=False) if doi else None


def _whole(record: Record) -> Rewrite:
    return Rewrite(bibtex_type(record), bibtex_fields(record), is_whole=True)


def _published(result: Result, record: Record) -> Record | None:
    if result.verdict != "correct" or record.kind != "preprint" or claim_of(result.reference).published:
        return None
    best = preferred(result.versions, record)
    return best if is_published(best) and not best.retracted else None


def _lacks_its_doi(result: Result, record: Record) -> bool:
    """A preprint's DOI does not belong on an entry for the published version."""
    reference, venue = result.reference, result.fields.get("venue")
    is_cited_version = venue.label == "correct" if venue else reference.year == record.year
    is_sure = result.verdict == "correct" and profile_of(record.source).has_authority and bool(reference.authors)
    return is_sure and is_cited_version and not reference.doi


def edits_for(text: str, entry: RawEntry, rewrite: Rewrite, result: Result) -> list[Edit]:
    """The key stays, and so does every field that does not describe the work."""
    stale = list(_stale(text, entry, rewrite, result)) if rewrite.is_whole else []
    kept = [raw for name, raw in entry.fields.items() if name not in stale]
    edits = [_removal(text, entry, name) for name in stale]
    for name, value in rewrite.fields.items():
        if (raw := entry.fields.get(name)) and " ".join(text[raw.start : raw.end].strip('{}"').split()) != value.strip(
            "{}"
        ):
            edits.append(Edit(raw.start, raw.end, "{" + value + "}"))
    first = min(raw.start for raw in entry.fields.values())
    head = _last(rf"@\s*({re.escape(entry.type)})\s*[{{(][^,]*,", text, first)
    if rewrite.type not in ("", entry.type):
        edits.append(Edit(*head.span(1), rewrite.type))
    indent = re.match(r"[ \t]*(\r?\n[ \t]*)", text[head.end() : first])
    added = [f"{indent[1] if indent else ' '}{n} = {{{v}}}" for n, v in rewrite.fields.items() if n not in entry.fields]
    if added and kept:
        end = max(raw.end for raw in kept)
        edits.append(Edit(end, end, "".join("," + field for field in added)))
    elif added:
        edits.append(Edit(head.end(), head.end(), "".join(field + "," for field in added)))
    return edits


def _stale(text: str, entry: RawEntry, rewrite: Rewrite, result: Result) -> Iterator[str]:
    """The fields that the record does not give, and that would be wrong beside those that it does."""
    labels = {
        name: result.fields[field] for field, names in FIELD_NAMES.items() if field in result.fields for name in names
    }
    matched_type = bibtex_type(result.record) if result.record else ""
    is_moved = ("venue" in result.fields and result.fields["venue"].wrong) or rewrite.type != matched_type
    for name, raw in entry.fields.items():
        value = text[raw.start : raw.end]
        is_sound = name in labels and not labels[name].wrong
        may_stay = name in ("volume", "number", "pages", "doi", "isbn", "pmid") and not is_moved
        is_preprints_own = name in FIELD_NAMES["arxiv"] or name in _OF_A_PREPRINT
        names_the_preprint = name in ("howpublished", "note", "publisher") and venue_name(value).sort == "preprint"
        links_to_wrong_doi = (
            name == "url" and "doi" in labels and labels["doi"].wrong and labels["doi"].cited in value.lower()
        )
        gives_no_other = name in ("year", "date") and "year" not in rewrite.fields
        gives_no_other |= name in FIELD_NAMES["venue"] and rewrite.fields.keys().isdisjoint(FIELD_NAMES["venue"])
        if name in rewrite.fields or (is_sound and (may_stay or gives_no_other)):
            continue
        if is_preprints_own:
            yield from [name] if "arxiv" in labels and labels["arxiv"].wrong else []
        elif (
            name in _DESCRIBE_THE_WORK
            or ((names_the_preprint or name in _OF_A_VENUE) and is_moved)
            or links_to_wrong_doi
        ):
            yield name


def _removal(text: str, entry: RawEntry, name: str) -> Edit:
    raw = entry.fields[name]
    opening = _last(rf"(?:\r?\n)?[ \t]*{re.escape(name)}\s*=\s*\Z", text, raw.start)
    comma = re.compile(r"\s*,").match(text, raw.end)
    return Edit(opening.start(), comma.end() if comma else raw.end, "")


def _last(pattern: str, text: str, end: int) -> re.Match[str]:
    """Raises LookupError if a comment stands in the way."""
    matches: Sequence[re.Match[str]] = list(re.compile(pattern, re.I).finditer(text, max(0, end - _LONGEST_HEAD), end))
    return matches[-1]
