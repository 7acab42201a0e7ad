"""The verdict on one reference."""

import time
from collections.abc import Mapping

from refcheck.evidence import SOURCE_NAMES
from refcheck.judge.comparison import Comparison
from refcheck.judge.dossier import Dossier
from refcheck.judge.fields import is_cited_version, judge_fields
from refcheck.judge.finding import Finding
from refcheck.judge.identifiers import MAY_LEAD_TO_THE_WORK, judge_identifier
from refcheck.judge.numbers import same_first_page
from refcheck.judge.risk import citations_of
from refcheck.judge.titles import Likeness, is_distinctive, match_title
from refcheck.judge.venues import Relation, claim_of
from refcheck.model import FIELDS, IDENTIFIERS, Citations, Field, FieldResult, Reason, Record, Result, Verdict

Fields = Mapping[Field, FieldResult]
_LEADS = 3


def judge(dossier: Dossier, fields: Fields | None = None) -> Result:
    """`fields` saves judging them again, if the caller has them for this evidence."""
    return _found(dossier, fields or judge_fields(dossier)) if dossier.versions else _not_found(dossier)


def is_settled(dossier: Dossier, fields: Fields) -> bool:
    """Whether no further record could change the verdict on a work that was found."""
    reference, best = dossier.reference, dossier.versions[0]
    wrong = {name for name, result in fields.items() if result.wrong}
    if not wrong:
        claims = [fields[name] for name in ("title", "year", "venue") if name in fields]
        if all(result.label == "correct" for result in claims) and (best.authority or best.authors.share):
            return True
    if not best.authority or "venue" in wrong or not is_cited_version(reference, best):
        return False
    if not best.published and best.authors.share == 0:
        return False
    if best.by_identifier:
        return best.title.likeness >= Likeness.NEAR or best.same_place or not reference.title
    if best.title.likeness >= Likeness.PART:
        return best.same_place or best.same_year or is_distinctive(reference.title)
    return best.same_place


def _found(dossier: Dossier, fields: Fields) -> Result:
    reference, best = dossier.reference, dossier.versions[0]
    wrong = any(result.wrong for result in fields.values())
    verdict: Verdict = "partial" if wrong else "correct"
    reason, notes = None, _notes(dossier, fields)
    if doubt := _doubt(dossier, fields, wrong):
        verdict, reason = "unverified", doubt[0]
        notes.insert(0, doubt[1])
        fields = {name: r._replace(label="unchecked") if r.wrong else r for name, r in fields.items()}
    same = [c.record for c in dossier.versions if c is best or c.record.doi == best.record.doi != ""]
    return Result(
        reference,
        verdict,
        fields,
        reason,
        best.record,
        retracted=any(r.retracted for r in same) and not any(r.kind == "notice" for r in same) and _is_sure(best),
        citations=_citations(dossier),
        notes=tuple(notes),
        certain=not doubt and _is_certain(dossier, fields),
    )


def _is_sure(c: Comparison) -> bool:
    return (
        c.by_identifier or c.same_place or (c.title.likeness >= Likeness.NEAR and c.authors.share != 0) or c.same_year
    )


def _doubt(dossier: Dossier, fields: Fields, wrong: bool) -> tuple[Reason, str] | None:
    reference, best = dossier.reference, dossier.versions[0]
    in_library = best.record in dossier.records[: dossier.trusted]
    trusted = in_library and (best.published or not claim_of(reference).published)
    if dossier.failures and not trusted:
        unchecked_identifier = any(
            fields[name].label == "unchecked" and not fields[name].note for name in IDENTIFIERS if name in fields
        )
        earlier_versions = any(question.kind == "versions" for question in dossier.failures)
        if (unchecked_identifier and not wrong) or earlier_versions or not is_settled(dossier, fields):
            return "source_failed", _failed(dossier)
    if wrong and reference.doubtful and best.title.likeness < Likeness.SAME and reference.title:
        return "unparsed", "it could not be split into fields with confidence, and differs from the nearest record"
    if not (wrong or best.by_identifier or best.same_place or best.title.likeness >= Likeness.PART):
        return "ambiguous", "a work with a similar title exists, but not the version that is cited"
    return None


def _failed(dossier: Dossier) -> str:
    failures = {failure.source: failure for failure in dossier.failures.values()}
    if len(causes := {failure.cause for failure in failures.values()}) == 1 and len(failures) > 1:
        return f"{', '.join(SOURCE_NAMES[source] for source in sorted(failures))}: each {causes.pop()}"
    return "; ".join(f"{SOURCE_NAMES[source]} {failures[source].cause}" for source in sorted(failures))


def _is_certain(dossier: Dossier, fields: Fields) -> bool:
    """Whether the best record is the cited version, so that its values may replace the cited ones."""
    reference, best = dossier.reference, dossier.versions[0]
    if not best.authority or reference.doubtful:
        return False
    exact = best.title.likeness >= Likeness.PART
    signs = [
        exact and is_distinctive(reference.title),
        best.title.likeness >= Likeness.NEAR,
        best.authors.first,
        best.by_identifier,
        same_first_page(reference, best.record),
        best.same_year and best.venue == Relation.SAME,
    ]
    if "venue" in fields and fields["venue"].wrong:
        works = {c.record.doi or c.record.url for c in dossier.versions if c.published and c.authority}
        one_version = best.published and best.same_year and (len(works) == 1 or best.by_identifier)
        return one_version and sum(signs) >= 3
    return is_cited_version(reference, best) and sum(signs) + (exact and best.venue == Relation.SAME) >= 3 and signs[1]


def _notes(dossier: Dossier, fields: Fields) -> list[str]:
    reference, best = dossier.reference, dossier.versions[0]
    notes = [f"{name}: {result.note}" for name, result in fields.items() if result.note and result.label == "unchecked"]
    if not (reference.title or reference.authors):
        notes.append("the identifier exists; there is nothing else to check")
    if not best.published and not claim_of(reference).published:
        later = [c for c in dossier.versions if c.published and c.record.venue and c.authors.share]
        if published := max(later, key=lambda c: c.authority, default=None):
            record = published.record
            state = ", and retracted" if record.retracted else ""
            notes.append(f"published in {record.venue} ({record.year}){state}: {record.url}")
    notes += [f"the publisher has issued a notice: {notice}" for notice in best.record.notices]
    return notes


def _citations(dossier: Dossier) -> Citations:
    counted = [c.record for c in dossier.versions if c.record.citations is not None]
    if not counted:
        return Citations()
    record = max(counted, key=lambda record: record.citations or 0)
    asked = next((answer.time for answer in dossier.answers.values() if record in answer.records), None)
    return citations_of(
        record.citations or 0, record.source, time.strftime("%F", time.gmtime(asked)) if asked else None
    )


def _not_found(dossier: Dossier) -> Result:
    reference = dossier.reference
    identifiers = {name: judge_identifier(dossier, name) for name in IDENTIFIERS if getattr(reference, name)}
    reason, why = _why_not_found(dossier, [finding for finding, _ in identifiers.values()])
    fabricated = reason in (None, "not_in_library")
    fields = {
        name: FieldResult("fabricated" if fabricated else "unchecked", cited)
        for name in FIELDS
        if (cited := reference.text_of(name))
    }
    for name, (finding, holder) in identifiers.items():
        fields[name] = fields[name]._replace(note=finding.note, source=holder.source if holder else None)
    notes = (why, *(f"{name}: {result.note}" for name, result in fields.items() if result.note))
    verdict: Verdict = "fabricated" if fabricated else "unverified"
    return Result(reference, verdict, fields, reason, notes=notes, leads=_leads(dossier) if fabricated else ())


def _why_not_found(dossier: Dossier, identifiers: list[Finding]) -> tuple[Reason | None, str]:
    reference = dossier.reference
    if dossier.failures:
        return "source_failed", _failed(dossier)
    if reference.doubtful or not (reference.title or reference.doi or reference.arxiv):
        return "unparsed", "no record matches it, but its title could not be told with confidence"
    if dossier.closed_world:
        return "not_in_library", "not in your library, which is all that may be cited"
    if any(finding in MAY_LEAD_TO_THE_WORK for finding in identifiers):
        return "ambiguous", "its identifier may be right, but no record of the work was found"
    if not any(finding.wrong for finding in identifiers):
        if not reference.title:
            return "unparsed", "it has no title, and its identifier could not be looked up"
        if gap := dossier.gap:
            return gap.reason, f"not found, but {gap.why}"
    index = "dblp" if claim_of(reference).in_dblp else "openalex"
    crowded = [answer.crowded for q, answer in dossier.answers.items() if q.source == index and q.kind != "doi"]
    if crowded and all(crowded):
        return "ambiguous", "too many works have a title like it to rule it out"
    asked = sorted({SOURCE_NAMES[question.source] for question in dossier.answers}, key=str.lower)
    return None, f"no such work in {', '.join(asked)}"


def _leads(dossier: Dossier) -> tuple[Record, ...]:
    shares = {
        record.title.lower(): (match_title(dossier.reference.title, record).share, record) for record in dossier.records
    }
    nearest = sorted(shares.values(), key=lambda pair: (-pair[0], pair[1].url))
    return tuple(record for share, record in nearest[:_LEADS] if share >= 0.25)
