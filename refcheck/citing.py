"""From what a writer knows of a work to its record."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from refcheck.checking import run_check
from refcheck.errors import ReadError, RefcheckError
from refcheck.judge.publication import best_to_cite, is_published
from refcheck.judge.titles import LOOSE_SHARE_OF_WORDS, Likeness, is_distinctive, match_title
from refcheck.model import Bibliography, Found, Record, Reference, Result
from refcheck.readers import parse
from refcheck.readers.entries import UnreadableEntryError, make_reference
from refcheck.readers.limits import MAX_FORMATTED_CHARS, MAX_TITLE_CHARS
from refcheck.resolve.lock import Lock
from refcheck.schemes import schemes_of
from refcheck.settings import Settings
from refcheck.text.identifiers import find_arxiv, find_doi, find_isbn, find_pmid
from refcheck.text.words import squash, tidy

MOST_CANDIDATES = 5
_ONLY_AN_IDENTIFIER = re.compile(r"(?i)(?:(?:doi|arxiv|pmid|pmcid|isbn(?:-1[03])?)\W+)?(?:\S+|[\dX -]+)")


def find_works(queries: Sequence[str], settings: Settings, lock: Lock, started: float) -> list[Found]:
    settings = replace(settings, seeks_publication=True, similarity=False)

    def look_up(references: Iterable[Reference]) -> Iterator[tuple[Result, list[Record]]]:
        checked = run_check(Bibliography(tuple(references)), settings, lock, started=started)
        for result, answers in zip(checked.report, checked.evidence, strict=True):
            yield result, [*result.versions, *chain.from_iterable(answer.records for answer in answers.values())]

    readings = list(map(_readings, queries))
    outcomes = look_up(chain.from_iterable(readings))
    found, preprints = [], {}
    for index, (query, own) in enumerate(zip(queries, readings, strict=True)):
        answers = [_found(query, *next(outcomes)) for _ in own]
        found.append(next((answer for answer in answers if answer.record), answers[0]))
        # An identifier says nothing by which to look for a preprint's published version, but its record does.
        if (record := found[-1].record) and record.kind == "preprint" and not own[0].title:
            preprints[index] = record
    again = look_up(Reference(title=r.title, authors=r.authors, arxiv=r.arxiv, doi=r.doi) for r in preprints.values())
    for index, (result, _) in zip(preprints, again, strict=True):
        found[index] = replace(found[index], record=preferred([preprints[index], *result.versions], preprints[index]))
    return found


def _readings(query: str) -> list[Reference]:
    text = tidy(query)
    if not text or len(text) > MAX_FORMATTED_CHARS:
        raise RefcheckError(
            f"a query is a DOI, an identifier, a title or a reference, within {MAX_FORMATTED_CHARS:,} characters"
        )
    if _ONLY_AN_IDENTIFIER.fullmatch(text):
        for name, find in (("doi", find_doi), ("arxiv", find_arxiv), ("pmid", find_pmid), ("isbn", find_isbn)):
            if value := find(text):
                return [make_reference(kind="book" if name == "isbn" else "other", **{name: value})]
    from refcheck.readers.formatted import parse_reference  # slow to import, and an identifier needs none of it

    title = Reference(title=text.strip('"“” .')[:MAX_TITLE_CHARS])
    with suppress(ReadError, UnreadableEntryError):
        read = (
            parse(query) if "\n" in query.strip() or text.startswith(("@", "{")) else [parse_reference(text, "", "", 0)]
        )
        if len(read) > 1 or len(set(filter(None, map(find_doi, text.split())))) > 1:
            raise RefcheckError("a query is one reference; give each in quotation marks of its own")
        if read and (schemes_of(read[0]) or (read[0].authors and (read[0].year or read[0].venue))):
            return [read[0]]
        if read and read[0].authors and read[0].title:  # "Quill. Tidal rhythms", or a title with a full stop in it
            return [title, read[0]]
    return [title]


def _found(query: str, result: Result, records: Sequence[Record]) -> Found:
    reference = result.reference
    is_only_a_title = not (reference.authors or schemes_of(reference))
    works = _works(reference.title or reference.raw, records)
    if result.reason == "source_failed":
        reason = str(result.notes[0])
    elif is_only_a_title:
        exact = [work for work in works if any(_has_title(reference.title, record) for record in work)]
        exact = [w for w in exact if any(match_title(reference.title, r).likeness == Likeness.SAME for r in w)] or exact
        if len(exact) == 1:
            return Found(query, preferred(exact[0], exact[0][0]))
        reason = "several works have this title; add an author" if exact else "no work with this title was found"
    elif result.record and not _doubts(result):
        return Found(query, preferred(result.versions, result.record, is_meant=_is_meant(result)))
    elif not (result.record or reference.title or reference.authors):
        reason = "no record with this identifier was found"
    else:
        reason = _doubts(result) if result.record else result.notes[0]
    candidates = [result.record] if result.record and not is_only_a_title else []
    candidates += (best_to_cite(work) for work in works if result.record not in work or is_only_a_title)
    return Found(query, None, tuple(candidates[:MOST_CANDIDATES]), reason, result.reason != "source_failed")


def _doubts(result: Result) -> str:
    """A wrong year or page is what the writer came to have put right. Another title or identifier is another work."""
    telling = {name: field for name, field in result.fields.items() if field.wrong}
    if "authors" in telling and telling["authors"].label == "partial":
        del telling["authors"]
    if names := [name for name in telling if name in ("title", "authors") or name in _identifiers_of_others(result)]:
        return f"the nearest work differs in its {' and '.join(names)}"
    return "" if result.record and result.record.title else "its record has no title"


def _identifiers_of_others(result: Result) -> list[str]:
    return [name for name, field in result.fields.items() if field.difference == "of_another_work"]


def _is_meant(result: Result) -> bool:
    """Whether the query points to this version of the work, and not just to the work."""
    return any(
        field.label == "correct" for name, field in result.fields.items() if name in ("venue", "doi", "pmid", "isbn")
    )


def _has_title(title: str, record: Record) -> bool:
    match = match_title(title, record)
    lacks_subtitle = match.likeness == Likeness.PART and len(title) < len(match.title) and is_distinctive(title)
    return match.likeness == Likeness.SAME or lacks_subtitle


def _works(title: str, records: Iterable[Record]) -> list[list[Record]]:
    """The records with a title like this, the likest first, grouped by their title and people."""
    shares = {record: match_title(title, record).share for record in records if record.kind not in ("notice", "review")}
    alike = [record for record, share in shares.items() if share >= LOOSE_SHARE_OF_WORDS or _has_title(title, record)]
    works: list[list[Record]] = []
    for record in sorted(alike, key=lambda record: (-shares[record], -len(record.authors))):
        if work := next((work for work in works if _is_one_work(work[0], record)), None):
            work.append(record)
        else:
            works.append([record])
    return works


def _is_one_work(a: Record, b: Record) -> bool:
    people = [{squash(name.family) for name in record.authors or record.editors} for record in (a, b)]
    shares_most = len(people[0] & people[1]) * 2 >= min(map(len, people))
    return a.doi == b.doi != "" or (match_title(a.title, b).likeness >= Likeness.PART and shares_most)


def preferred(versions: Sequence[Record], matched: Record, is_meant: bool = False) -> Record:
    """The published version, and `matched` itself if it is one and was meant."""
    if is_meant and matched.kind != "preprint":
        versions = [record for record in versions if record is matched or record.doi == matched.doi != ""]
    own = [record for record in versions if _is_one_work(matched, record) or record.arxiv == matched.arxiv != ""]
    best = best_to_cite([record for record in own if is_published(record) or record.kind == matched.kind] or [matched])
    return replace(best, retracted=any(record.retracted for record in own if record.doi == best.doi))
