"""The result for a reference that no record matches. Absence has three strengths: proof, suspicion and none."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from refcheck.evidence import BY_IDENTIFIER, Failure, Question
from refcheck.judge.differences import Difference, Finding
from refcheck.judge.dossier import Dossier
from refcheck.judge.identifiers import identifier_difference
from refcheck.judge.titles import Likeness, is_distinctive, match_title
from refcheck.model import FIELDS, FieldResult, Label, Note, Reason, Record, Result, Verdict
from refcheck.profiles import CROSSREF, profile_of
from refcheck.schemes import ISBN, schemes_of
from refcheck.text.venues import claim_of
from refcheck.text.words import squash

LEADS = 3
WEAKEST_LEAD = 0.25  # the share of the title's words
_MAY_LEAD_TO_THE_WORK = (Difference.NO_RECORD, Difference.OF_WHOLE_BOOK)


class Why(NamedTuple):
    reason: Reason | None  # None if there is proof
    words: str


def not_found(dossier: Dossier) -> Result:
    reference = dossier.reference
    identifiers = {scheme.field: identifier_difference(dossier, scheme) for scheme in schemes_of(reference)}
    reason, why = _weigh(dossier, [finding for name, (finding, _) in identifiers.items() if name != ISBN.field])
    has_false_isbn = ISBN.field in identifiers and identifiers[ISBN.field][0].wrong
    if has_false_isbn and reason not in (None, "not_in_library", "source_failed"):
        reason, why = "suspect", "the book was not found, and its ISBN is not right; check it"
    fabricated = reason in (None, "not_in_library")
    label: Label = "fabricated" if fabricated else "unchecked"
    fields = {name: FieldResult(label, cited) for name in FIELDS if (cited := reference.text_of(name))}
    for name, (finding, holder) in identifiers.items():
        source = holder.source if holder else None
        fields[name] = fields[name]._replace(note=finding.note, source=source, difference=finding.kind.code)
    if not fabricated and reason != "source_failed" and (book := dossier.its_book):
        fields["venue"] = FieldResult("correct", reference.venue, book.title, book.source)
        fields |= {n: fields[n]._replace(label="correct") for n, (finding, _) in identifiers.items() if finding.agrees}
        why = why if reason == "suspect" else f"its book exists ({book.url}), but no source lists the chapter"
    notes = [Note("reason", why), *(Note("field", f"{name}: {f.note}") for name, f in fields.items() if f.note)]
    leads = _leads(dossier) if fabricated or reason == "suspect" else ()
    verdict: Verdict = "fabricated" if fabricated else "unverified"
    return Result(reference, verdict, fields, reason, notes=tuple(notes), leads=leads)


def _weigh(dossier: Dossier, identifiers: Collection[Finding]) -> Why:
    reference, failures = dossier.reference, dossier.failures.values()
    if any(map(_leaves_it_open, dossier.failures)):
        return Why("source_failed", worded(failures))
    has_false_identifier = any(finding.wrong for finding in identifiers)
    is_located = bool(reference.authors and reference.venue and reference.volume and reference.pages)
    if reference.doubtful or not (reference.title or has_false_identifier or is_located):
        why = Why("unparsed", "no record matches it, but its title could not be told with confidence")
    elif dossier.closed_world:
        return Why("not_in_library", "not in your library, which is all that may be cited")
    elif any(finding.kind in _MAY_LEAD_TO_THE_WORK for finding in identifiers):
        why = Why("ambiguous", "its identifier may be right, but no record of the work was found")
    elif proof := "its identifier is false" if has_false_identifier else _proof(dossier):
        return Why(None, f"no such work in {_sources_asked(dossier)}; {proof}")
    elif not (reference.title or dossier.full_index):
        why = Why("not_covered", "not found, but it has no title, and nothing shows that its journal is indexed")
    elif gap := dossier.gap:
        why = Why(gap.reason, f"not found, but {gap.why}")
    elif _is_crowded_out(dossier) and not is_distinctive(reference.title) and _title_is_common(dossier):
        why = Why("ambiguous", "too many works have a title like it to rule it out")
    else:
        unheard = f" ({worded(failures)})" if failures else ""
        return Why("suspect", f"not found in {_sources_asked(dossier)}{unheard}; check it")
    return Why("source_failed", worded(failures)) if failures else why


def _leaves_it_open(failed: Question) -> bool:
    profile = profile_of(failed.source)
    return profile.has_authority and not (profile.is_specialist and failed.kind not in BY_IDENTIFIER)


def _proof(dossier: Dossier) -> str:
    """That the sources would hold the work, or "". Batches alone are never enough: Crossref's search must agree."""
    has_near_work = any(c.title.likeness >= Likeness.NEAR and c.same_people for c in dossier.comparisons)
    lacks_a_specialist = any(profile_of(question.source).is_specialist for question in dossier.failures)
    if has_near_work or lacks_a_specialist or _is_crowded_out(dossier) or not dossier.has_heard(CROSSREF):
        return ""
    for c in dossier.comparisons:
        has_its_own_pages = c.record.kind == "article" and not c.authors.share and c.profile.has_authority
        if c.same_place and c.venue.agrees and c.same_year and has_its_own_pages:
            return f"its volume and page are those of “{c.record.title}”"
    index, known = dossier.full_index, claim_of(dossier.reference).known
    # Proceedings are indexed whole. A journal is indexed piecemeal, so outside its registry a gap needs a witness.
    if dossier.failures and index and not index.holds_doi_records and known and not known.month:
        return ""
    return (
        f"{index.name} holds this venue and year"
        if index and dossier.has_heard(index) and dossier.reference.title
        else ""
    )


def _is_crowded_out(dossier: Dossier) -> bool:
    """Whether some source had too many hits for every search that it was asked."""
    crowded = {question.source for question, answer in dossier.answers.items() if answer.crowded}
    return not all(dossier.has_heard(profile_of(source)) for source in crowded)


def _title_is_common(dossier: Dossier) -> bool:
    """A search for half of its words may be crowded though no work has the title."""
    is_whole_crowded = any(answer.crowded and question.kind != "loose" for question, answer in dossier.answers.items())
    return is_whole_crowded or any(squash(r.title).startswith(squash(dossier.reference.title)) for r in dossier.records)


def _sources_asked(dossier: Dossier) -> str:
    return ", ".join(sorted({profile_of(question.source).name for question in dossier.answers}, key=str.lower))


def worded(failures: Iterable[Failure]) -> str:
    causes = {profile_of(failure.source).name: failure.cause for failure in sorted(failures)}
    if len(causes) > 1 and len(set(causes.values())) == 1:
        return f"{', '.join(causes)}: each {next(iter(causes.values()))}"
    return "; ".join(f"{name} {cause}" for name, cause in causes.items())


def _leads(dossier: Dossier) -> tuple[Record, ...]:
    records = {record.title.lower(): record for record in dossier.records}.values()
    shares = [(match_title(dossier.reference.title, record).share, record) for record in records]
    nearest = sorted(shares, key=lambda pair: (-pair[0], pair[1].url))
    return tuple(record for share, record in nearest[:LEADS] if share >= WEAKEST_LEAD)
