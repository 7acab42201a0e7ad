"""The label of each field of a work that was found: which records may speak to it, and what they say together."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding, Weight
from refcheck.judge.dossier import Dossier
from refcheck.judge.identifiers import identifier_difference
from refcheck.judge.matching import Comparison
from refcheck.judge.misreading import may_be_misread, unread_fields
from refcheck.judge.numbers import issue_difference, pages_difference, volume_difference
from refcheck.judge.titles import title_difference
from refcheck.judge.years import year_difference
from refcheck.model import Field, FieldResult, Label, Record, Reference
from refcheck.profiles import Role
from refcheck.schemes import Scheme, schemes_of
from refcheck.text.venues import claim_of, known_meeting_of

Fields = Mapping[Field, FieldResult]

MOST_OF_THE_PEOPLE = 0.75
YEARS_BETWEEN_VERSIONS = 3
_NUMBERS: dict[Field, Callable[[Reference, Record], Finding]] = {
    "volume": volume_difference,
    "issue": issue_difference,
    "pages": pages_difference,
}
_LABELS: dict[Weight, Label] = {Weight.AGREES: "correct", Weight.PARTLY_WRONG: "partial", Weight.WRONG: "fabricated"}
_NOT_PAPERS = ("book", "chapter", "thesis", "report")


class Said(NamedTuple):
    finding: Finding
    record: Record | None = None


def judge_fields(dossier: Dossier) -> Fields:
    reference, versions, best = dossier.reference, dossier.versions, dossier.versions[0]
    venue = _venue(dossier)
    # Where the cited venue is the mistake, no version is missing.
    on_record = best.is_cited_version or venue.finding.wrong
    said: dict[Field, Said] = {
        "title": _hear("title", versions, lambda c: title_difference(reference.title, c.title)),
        "authors": _hear("authors", versions, lambda c: c.authors.finding),
        "year": _year(dossier, venue.finding),
        "venue": venue,
    }
    if not on_record:
        said |= _allowing_for_another_version(said, best)
    said |= {name: _number(dossier, name, venue.finding) for name in _NUMBERS if getattr(reference, name)}
    said |= {scheme.field: _identifier(dossier, scheme, on_record) for scheme in schemes_of(reference)}
    said = {name: _allowing_for_the_reader(name, heard, best) for name, heard in said.items()}
    serious = [name for name, heard in said.items() if heard.finding.weight >= Weight.SLIP]
    results = {name: _result(name, heard, best, lone=len(serious) == 1) for name, heard in said.items()}
    for name, text in unread_fields(best).items():
        results[name] = _result(name, Said(Difference.NOT_READ(), best.record), best, lone=True)._replace(cited=text)
    return {name: result for name, result in results.items() if result.cited}


def judge_against(reference: Reference, record: Record, today: date) -> Fields:
    """With one record as all that is known. Empty if it is not the same work."""
    dossier = Dossier(reference, today, closed_world=True)
    dossier.add_trusted([record])
    return judge_fields(dossier) if dossier.versions else {}


def is_the_cited_work(fields: Fields) -> bool:
    """Whether the record that they were judged against has neither another title nor wholly other people."""
    telling = (field for name, field in fields.items() if name in ("title", "authors"))
    return all(field.label != "fabricated" for field in telling)


def _hear(name: Field, comparisons: Sequence[Comparison], difference: Callable[[Comparison], Finding]) -> Said:
    """Any record may confirm. Failing that, the kindest of those with authority is believed, if there are any."""
    heard = []
    for c in comparisons:
        finding = difference(c)
        if finding.agrees:
            return Said(finding, c.record)
        heard.append((c, _as_far_as_believed(name, finding, c)))
    heard = [(c, finding) for c, finding in heard if c.profile.has_authority] or heard
    speaking = [Said(finding, c.record) for c, finding in heard if finding != NOT_ON_RECORD]
    speaking = [said for said in speaking if said.finding.kind != Difference.OTHER_SCRIPT] or speaking
    return min(speaking, key=lambda said: said.finding.weight, default=Said(NOT_ON_RECORD))


def _as_far_as_believed(name: Field, finding: Finding, c: Comparison) -> Finding:
    """A source's known defect turns a mistake into noise, and says nothing of a lesser difference."""
    if c.record.kind in ("software", "dataset") and finding.weight >= Weight.SLIP:
        return Difference.LOOSELY_DESCRIBED()
    if finding.kind.code in c.profile.habits:
        return finding._replace(weight=Weight.SILENT)
    may_list_others = name == "authors" and c.profile.is_catalog and c.reference.edited
    if name in c.profile.contradicts and not may_list_others and finding.kind.code not in c.profile.defects:
        return finding
    return finding._replace(weight=Weight.NOISE if finding.wrong else Weight.SILENT)


def _copies(versions: Sequence[Comparison]) -> list[Comparison]:
    """The records of the cited version."""
    best = versions[0]
    return [c for c in versions if c is best or c.record.doi == best.record.doi != "" or c.venue == best.venue == SAME]


def _venue(dossier: Dossier) -> Said:
    reference, versions, claim = dossier.reference, dossier.versions, claim_of(dossier.reference)
    if versions[0].venue.agrees:
        return Said(SAME, versions[0].record)
    if not claim.published:
        on_arxiv = [c.record for c in versions if c.record.arxiv and claim.sort == "preprint"]
        return Said(SAME, on_arxiv[0]) if on_arxiv else Said(NOT_ON_RECORD)
    published = [c for c in versions if c.published and c.record.venue]
    if not published:
        return Said(_unrecorded_venue(dossier), versions[0].record)
    said = _hear("venue", published, lambda c: c.venue)
    is_pinned = any(reference.doi == c.record.doi != "" or c.same_place for c in published)
    if said.finding.wrong and not is_pinned and _may_be_unindexed(dossier, published):
        return Said(Difference.UNINDEXED_VERSION(), said.record)
    return said


def _unrecorded_venue(dossier: Dossier) -> Finding:
    """No record names a venue. A preprint alone contradicts one whose index would have had the work."""
    if any(c.published for c in dossier.versions):
        return NOT_ON_RECORD if dossier.versions[0].published else Difference.ONLY_PREPRINT()
    index = dossier.full_index
    return Difference.NEVER_PUBLISHED_THERE() if index and dossier.has_heard(index) else Difference.ONLY_PREPRINT()


def _may_be_unindexed(dossier: Dossier, published: Sequence[Comparison]) -> bool:
    """A workshop paper, a chapter or an old talk is often on record only as its later version or its reprint."""
    reference, claim = dossier.reference, claim_of(dossier.reference)
    if dossier.closed_world or dossier.full_index:
        return False
    only_reprints = all(c.record.kind in _NOT_PAPERS for c in published)
    is_earlier = all((c.record.year or 0) > (reference.year or 0) for c in published) and not reference.volume
    # An index tells a workshop from its host. A publisher may register both under one name.
    indexed = [known_meeting_of(c.record) for c in published if c.profile.role == Role.INDEX]
    is_at_its_host = claim.known is not None and claim.known in indexed
    at_a_workshop = claim.workshop and not claim.is_bare and not is_at_its_host
    return reference.kind in _NOT_PAPERS or only_reprints or is_earlier or at_a_workshop


def _year(dossier: Dossier, venue: Finding) -> Said:
    reference, versions, best = dossier.reference, dossier.versions, dossier.versions[0]
    hear = partial(_hear, "year", difference=lambda c: year_difference(reference, c.record))
    if not (best.published and best.is_cited_version) or venue.wrong:
        said = hear(versions)
        is_to_come = (reference.year or 0) > dossier.today.year + 1
        return Said(Difference.OTHER_YEAR(), best.record) if is_to_come and not said.finding.agrees else said
    # An aggregator often dates a conference paper by its preprint.
    copies = _copies(versions)
    return hear([c for c in copies if c.profile.has_authority or best.record.kind != "proceedings"] or copies)


def _allowing_for_another_version(said: Mapping[Field, Said], best: Comparison) -> dict[Field, Said]:
    """The cited version is not on record, and versions differ a little in their titles, authors and years."""
    reference = best.reference
    is_elsewhere = claim_of(reference).sort not in ("none", "preprint") or reference.kind in _NOT_PAPERS
    years_later = (reference.year or 0) - (best.record.year or 0)
    may_be_reprint = years_later < 0 and (is_elsewhere or best.record.kind in _NOT_PAPERS)
    only_preprint = is_elsewhere and not best.published
    may_differ: dict[Field, bool] = {
        "title": is_elsewhere and not best.by_identifier and not said["authors"].finding.wrong,
        "authors": is_elsewhere and (best.authors.share or 0) >= MOST_OF_THE_PEOPLE,
        "year": may_be_reprint or abs(years_later) <= YEARS_BETWEEN_VERSIONS or only_preprint,
    }
    excused = [name for name, may in may_differ.items() if may and said[name].finding.wrong]
    return {name: Said(Difference.OTHER_VERSION(), best.record) for name in excused}


def _number(dossier: Dossier, name: Field, venue: Finding) -> Said:
    reference, best = dossier.reference, dossier.versions[0]
    said = _hear(name, _copies(dossier.versions), lambda c: _NUMBERS[name](reference, c.record))
    if said.finding.agrees:
        return said
    if venue.wrong:
        falls_with_venue = name != "issue" and not said.finding.wrong and not best.same_place
        return Said(Difference.IN_WRONG_VENUE(), said.record) if falls_with_venue else said
    return said if best.is_cited_version else Said(NOT_ON_RECORD)


def _identifier(dossier: Dossier, scheme: Scheme, on_record: bool) -> Said:
    """A wrong one is shown beside the right one, if that is known."""
    finding, holder = identifier_difference(dossier, scheme)
    if not finding.wrong:
        return Said(finding, holder if finding.agrees else None)
    cited_version = _copies(dossier.versions) if on_record else []
    offered = dossier.versions if scheme.outlives_versions else cited_version
    return Said(finding, next((c.record for c in offered if c.record.text_of(scheme.field)), None))


def _allowing_for_the_reader(name: Field, said: Said, best: Comparison) -> Said:
    if said.finding.weight >= Weight.SLIP and may_be_misread(name, _shown(said.record, name) or "", best):
        return Said(Difference.MISREAD(), said.record)
    return said


def _result(name: Field, said: Said, best: Comparison, lone: bool) -> FieldResult:
    finding, record = said
    weight = Weight.PARTLY_WRONG if finding.weight == Weight.SLIP and not lone else finding.weight
    found = _shown(record, name)
    cited = best.record.title if name == "title" and best.recut else best.reference.text_of(name)
    return FieldResult(
        _LABELS.get(weight, "unchecked"),
        cited,
        found,
        record.source if record else None,
        finding.note,
        minor=weight in (Weight.NOISE, Weight.SLIP),
        difference=finding.kind.code,
    )


def _shown(record: Record | None, name: Field) -> str | None:
    if not record:
        return None
    stand_ins = {"authors": ", ".join(map(str, record.editors)), "pages": record.article_number}
    return record.text_of(name) or stand_ins.get(name) or None
