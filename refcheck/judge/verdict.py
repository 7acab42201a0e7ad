"""The verdict on one reference."""

import time
from collections.abc import Iterator

from refcheck.judge.absence import Why, not_found, worded
from refcheck.judge.differences import Difference
from refcheck.judge.dossier import Dossier
from refcheck.judge.fields import Fields, judge_fields
from refcheck.judge.matching import Match
from refcheck.judge.publication import best_to_cite, is_published
from refcheck.judge.risk import citations_of
from refcheck.judge.scope import may_be_book
from refcheck.judge.titles import Likeness
from refcheck.judge.venues import venue_difference
from refcheck.model import Citations, Note, Record, Result, Verdict
from refcheck.profiles import profile_of
from refcheck.schemes import IDENTIFIERS, ISBN
from refcheck.text.venues import claim_of


def judge(dossier: Dossier, fields: Fields | None = None) -> Result:
    """`fields` saves judging them again, if the caller has them for this evidence."""
    return _found(dossier, fields or judge_fields(dossier)) if dossier.versions else not_found(dossier)


def needs_more_records(dossier: Dossier, fields: Fields) -> bool:
    """Whether a further record could change the verdict on a work that was found."""
    best = dossier.versions[0]
    wrong = {name for name, field in fields.items() if field.wrong}
    claims = [fields[name] for name in ("title", "year", "venue") if name in fields]
    is_confirmed = not wrong and all(field.label == "correct" for field in claims)
    if is_confirmed and (best.profile.has_authority or best.authors.share):
        return False
    is_beyond_doubt = best.match == Match.VERSION or (best.pinned and best.match >= Match.LOCATED)
    may_be_corrupt = not best.published and best.authors.share == 0
    has_last_word = best.profile.has_authority and best.is_cited_version and not may_be_corrupt
    return "venue" in wrong or not (is_beyond_doubt and has_last_word)


def _found(dossier: Dossier, fields: Fields) -> Result:
    best = dossier.versions[0]
    wrong = any(field.wrong for field in fields.values())
    verdict: Verdict = "partial" if wrong else "correct"
    notes = list(_notes(dossier, fields))
    if doubt := _doubt(dossier, fields, wrong):
        verdict = "unverified"
        notes.insert(0, Note("reason", doubt.words))
        fields = {name: field._replace(label="unchecked") if field.wrong else field for name, field in fields.items()}
    copies = [c.record for c in dossier.versions if c is best or c.record.doi == best.record.doi != ""]
    is_notice = any(record.kind == "notice" for record in copies)
    is_the_work = best.match > Match.LOOKALIKE or best.same_people
    return Result(
        dossier.reference,
        verdict,
        fields,
        doubt.reason if doubt else None,
        best.record,
        retracted=is_the_work and not is_notice and any(record.retracted for record in copies),
        citations=_citations(dossier),
        notes=tuple(notes),
        certain=not doubt and _may_replace_fields(dossier, fields),
        versions=tuple(c.record for c in dossier.versions),
    )


def _doubt(dossier: Dossier, fields: Fields, wrong: bool) -> Why | None:
    reference, best = dossier.reference, dossier.versions[0]
    if _rests_on_a_failure(dossier, fields, wrong):
        return Why("source_failed", worded(dossier.failures.values()))
    if wrong and reference.doubtful and reference.title and best.title.likeness < Likeness.SAME:
        return Why("unparsed", "it could not be split into fields with confidence, and differs from the nearest record")
    if not wrong and _names_an_unheard_of_venue(dossier, fields):
        return Why("suspect", "only a preprint was found, and no index knows a venue of this name; check it")
    return None


def _rests_on_a_failure(dossier: Dossier, fields: Fields, wrong: bool) -> bool:
    best = dossier.versions[0]
    is_trusted = best.record in dossier.trusted and (best.published or not claim_of(dossier.reference).published)
    missed = [question for question in dossier.failures if wrong or profile_of(question.source).has_authority]
    if is_trusted or not missed:
        return False
    silent = Difference.NOT_ON_RECORD.code
    unasked = [
        name for name in IDENTIFIERS if name in fields and (name != ISBN.field or may_be_book(dossier.reference))
    ]
    has_unchecked_identifier = any(fields[name].difference == silent for name in unasked)
    lacks_earlier_versions = any(question.kind == "versions" for question in missed)
    return (has_unchecked_identifier and not wrong) or lacks_earlier_versions or needs_more_records(dossier, fields)


def _names_an_unheard_of_venue(dossier: Dossier, fields: Fields) -> bool:
    """For a preprint: the registry was asked and has no such venue, and nothing but its name says where to look."""
    reference = dossier.reference
    if "venue" not in fields or fields["venue"].difference != Difference.ONLY_PREPRINT.code:
        return False
    was_looked_for = any(question.kind == "venue" for question in dossier.answers)
    is_unlocated = claim_of(reference).is_bare and not (reference.volume or reference.pages or reference.url)
    is_heard_of = any(venue_difference(reference, record).agrees for record in dossier.records)
    return was_looked_for and is_unlocated and not is_heard_of and not dossier.gap


def _may_replace_fields(dossier: Dossier, fields: Fields) -> bool:
    """Whether the best record is beyond doubt the cited version."""
    best = dossier.versions[0]
    is_exact = best.profile.has_authority and not best.profile.is_catalog
    if not is_exact or dossier.reference.doubtful or best.match < Match.WORK:
        return False
    if "venue" not in fields or not fields["venue"].wrong:
        return best.match >= Match.VARIANT and (best.pinned or best.authors.first)
    places = {c.record.doi or c.record.url for c in dossier.versions if c.published and c.profile.has_authority}
    is_of_that_year = best.published and dossier.reference.year in (best.record.year, *best.record.other_years)
    return is_of_that_year and best.authors.first and (len(places) == 1 or best.by_identifier)


def _notes(dossier: Dossier, fields: Fields) -> Iterator[Note]:
    reference, best = dossier.reference, dossier.versions[0]
    for name, field in fields.items():
        if field.note and field.label == "unchecked":
            yield Note("minor" if field.minor else "field", f"{name}: {field.note}")
    if not (reference.title or reference.authors):
        yield Note("bare_identifier", "the identifier exists; there is nothing else to check")
    if not best.published and not claim_of(reference).published and (record := published_version(dossier)):
        state = ", and retracted" if record.retracted else ""
        yield Note("published", f"published in {record.venue} ({record.year}){state}: {record.url}")
    for notice in best.record.notices:
        yield Note("notice", f"the publisher has issued a notice: {notice}")


def published_version(dossier: Dossier) -> Record | None:
    later = [c.record for c in dossier.versions if c.published and c.same_people and is_published(c.record)]
    return best_to_cite(later) if later else None


def _citations(dossier: Dossier) -> Citations:
    counted = [c.record for c in dossier.versions if c.record.citations is not None]
    if not counted:
        return Citations()
    record = max(counted, key=lambda record: record.citations or 0)
    answers = (a for a in dossier.answers.values() if any(r.citations == record.citations for r in a.records))
    asked = next((answer.time for answer in answers), None)
    day = time.strftime("%F", time.gmtime(asked)) if asked else None
    return citations_of(record.citations or 0, record.source, day)
