"""The label of each field of a work that was found: which records may speak to it, and what they say."""

from collections.abc import Callable, Sequence
from datetime import date

from refcheck.judge.comparison import Comparison
from refcheck.judge.coverage import is_bare, should_be_indexed
from refcheck.judge.dossier import Dossier
from refcheck.judge.finding import CONTRADICTED, CORRECT, SILENT, Finding, excused
from refcheck.judge.identifiers import judge_identifier
from refcheck.judge.numbers import OLD, judge_issue, judge_pages, judge_volume, judge_year, same_first_page
from refcheck.judge.titles import judge_title
from refcheck.judge.venues import Relation, claim_of, relate_venue
from refcheck.model import Field, FieldResult, Record, Reference
from refcheck.text.words import is_english, squash, words

Spoken = tuple[Finding, Record | None]
_NUMBERS: dict[Field, Callable[[Reference, Record], Finding]] = {
    "volume": judge_volume,
    "issue": judge_issue,
    "pages": judge_pages,
}
_PAPERS = ("article", "proceedings", "preprint", "other")
_OTHER_VERSION = "the record is of another version"


def judge_fields(dossier: Dossier) -> dict[Field, FieldResult]:
    reference, versions = dossier.reference, dossier.versions
    best = versions[0]
    venue = _judge_venue(dossier)
    on_record = is_cited_version(reference, best) or venue[0].wrong
    own = [c for c in versions if _same_version(c, best)]
    spoken: dict[Field, Spoken] = {
        "title": _hear(versions, lambda c: judge_title(reference.title, c.title, c.record)),
        "authors": _hear(versions, lambda c: c.authors.finding),
        "year": _judge_year(dossier, own, on_record, venue[0]),
        "venue": venue,
    }
    if not on_record:
        if spoken["title"][0].wrong and not best.by_identifier:
            spoken["title"] = excused(_OTHER_VERSION), best.record
        # An entry that names no other place has no unseen version in which to have gained an author.
        elsewhere = claim_of(reference).published or reference.kind not in _PAPERS
        if spoken["authors"][0].wrong and (best.authors.share or 0) >= (0.75 if elsewhere else 1):
            spoken["authors"] = excused(_OTHER_VERSION), best.record
    for name, judge in _NUMBERS.items():
        if getattr(reference, name):
            finding, record = _hear(own, lambda c, judge=judge: judge(reference, c.record))  # type: ignore[misc]
            spoken[name] = (finding, record) if on_record or not finding.wrong else (SILENT, None)
    for name in ("doi", "arxiv"):
        if getattr(reference, name):
            spoken[name] = _judge_identifier(dossier, name, on_record)
    results = {name: _result(reference, name, *said, best) for name, said in spoken.items()}
    return {name: result for name, result in results.items() if result.cited}


def judge_against(reference: Reference, record: Record, today: date) -> dict[Field, FieldResult]:
    """With one record as all that is known. Empty if it is not the same work."""
    dossier = Dossier(reference, today, closed_world=True)
    dossier.add_trusted([record])
    return judge_fields(dossier) if dossier.versions else {}


def is_cited_version(reference: Reference, c: Comparison) -> bool:
    if c.venue == Relation.SAME or c.same_place:
        return True
    if not reference.venue and c.same_year and same_first_page(reference, c.record):
        return True
    if c.by_identifier and (c.published or not claim_of(reference).published):
        return reference.doi == c.record.doi or not c.published
    return c.venue == Relation.UNSURE and c.published and c.same_year and claim_of(reference).published


def _same_version(c: Comparison, best: Comparison) -> bool:
    return c is best or c.record.doi == best.record.doi != "" or c.venue == best.venue == Relation.SAME


def _hear(comparisons: Sequence[Comparison], judge: Callable[[Comparison], Finding]) -> Spoken:
    """Any record may confirm. OpenAlex contradicts only if there is no other, and an excuse beats a contradiction."""
    heard = []
    for c in comparisons:
        if (finding := judge(c)).label == "correct":
            return finding, c.record
        heard.append((finding, c))
    heard = [(finding, c) for finding, c in heard if c.authority] or heard
    speaking = [(finding, c.record) for finding, c in heard if finding != SILENT]
    order = ("unchecked", "partial", "fabricated")
    return min(speaking, key=lambda said: order.index(said[0].label), default=(SILENT, None))


def _judge_year(dossier: Dossier, own: list[Comparison], on_record: bool, venue: Finding) -> Spoken:
    reference, best = dossier.reference, dossier.versions[0]
    if not reference.year:
        return SILENT, None
    if best.published and is_cited_version(reference, best) and not venue.wrong:
        # OpenAlex often dates a conference paper by its preprint.
        strict = [c for c in own if c.authority] if best.record.kind == "proceedings" else own
        return _hear(strict or own, lambda c: judge_year(reference, c.record))
    finding, record = _hear(dossier.versions, lambda c: judge_year(reference, c.record))
    if reference.year > dossier.today.year + 1 and finding.label != "correct":
        return Finding("fabricated", "it is in the future"), best.record
    if finding.wrong and not on_record:
        near = any(abs(reference.year - (c.record.year or 0)) <= 3 for c in dossier.versions)
        reprinted = (
            all(c.record.kind in ("chapter", "book") for c in dossier.versions) and reference.year < dossier.today.year
        )
        if near or reprinted or reference.venue or reference.kind not in ("article", "other", "proceedings"):
            return excused(_OTHER_VERSION), record
    return finding, record


def _judge_venue(dossier: Dossier) -> Spoken:
    reference, versions = dossier.reference, dossier.versions
    claim, best = claim_of(reference), versions[0]
    if best.venue == Relation.SAME:
        return CORRECT, best.record
    if claim.sort == "preprint":
        on_arxiv = next((c.record for c in versions if c.record.arxiv), None)
        return (CORRECT, on_arxiv) if on_arxiv else (SILENT, None)
    if not claim.published:
        return SILENT, None
    published = [c for c in versions if c.published and c.record.venue]
    if not published:
        return _judge_unrecorded_venue(dossier), best.record
    heard = [c for c in published if c.authority] or published
    if unsure := next((c for c in heard if c.venue == Relation.UNSURE and _may_be_cited(reference, c)), None):
        return excused("the two names may be of one venue"), unsure.record
    if reference.raw and claim.sort == "plain" and not reference.volume:
        return excused("this may not be the name of a venue"), heard[0].record
    if any(reference.doi == c.record.doi != "" or c.same_place for c in heard) or not _may_be_unindexed(dossier, heard):
        return CONTRADICTED, heard[0].record
    return excused("it may also have appeared there, in a version that the sources lack"), heard[0].record


def _may_be_cited(reference: Reference, c: Comparison) -> bool:
    return not claim_of(reference).known or c.by_identifier or abs((reference.year or 0) - (c.record.year or 0)) <= 1


def _may_be_unindexed(dossier: Dossier, published: list[Comparison]) -> bool:
    """A workshop paper, a chapter or an old talk is often on record only as its later version or its reprint."""
    reference, gap = dossier.reference, dossier.gap
    if gap is None:
        return False
    if (claim_of(reference).workshop and not is_bare(reference)) or reference.kind in (
        "book",
        "chapter",
        "thesis",
        "report",
    ):
        return True
    reprints = all(c.record.kind in ("chapter", "book", "thesis", "report") for c in published)
    in_a_journal = (
        reference.kind == "article"
        and reference.volume
        and claim_of(reference).sort in ("journal", "plain")
        and is_english(reference.venue)
    )
    return reprints or not (any(c.same_year for c in published) or (in_a_journal and (reference.year or 0) >= OLD))


def _judge_unrecorded_venue(dossier: Dossier) -> Finding:
    """Only a preprint was found. That contradicts a venue whose index would have had the work."""
    reference, claim = dossier.reference, claim_of(dossier.reference)
    if dossier.versions[0].published:
        return SILENT
    neighbours = [record for record in dossier.records if relate_venue(reference, record, False) == Relation.SAME]
    if any(c.published for c in dossier.versions):
        return excused("only the preprint was found")
    if dossier.gap is None and (claim.known or any(record.year == reference.year for record in neighbours)):
        return Finding("fabricated", "only a preprint exists; this venue's index does not have the work")
    looked_for = any(question.kind == "venue" for question in dossier.answers)
    if looked_for and not neighbours and is_bare(reference) and should_be_indexed(reference):
        return Finding("fabricated", "only a preprint exists, and no index knows this venue")
    return excused("only the preprint was found")


def _judge_identifier(dossier: Dossier, name: Field, on_record: bool) -> Spoken:
    finding, record = judge_identifier(dossier, name)
    if not finding.wrong:
        return finding, record if finding == CORRECT else None
    offered = dossier.versions[: 1 if name == "doi" else None] if on_record or name == "arxiv" else []
    return finding, next((c.record for c in offered if c.record.text_of(name)), None)


def _result(
    reference: Reference, name: Field, finding: Finding, record: Record | None, best: Comparison
) -> FieldResult:
    found = _shown(record, name) if record else None
    if finding.wrong and reference.raw and _may_be_misread(reference, name, found or "", best):
        finding = excused("the reference may have been cut in the wrong place")
    cited = found or "" if name == "title" and best.recut else reference.text_of(name)
    return FieldResult(finding.label, cited, found, record.source if record else None, finding.note)


def _may_be_misread(reference: Reference, name: Field, found: str, best: Comparison) -> bool:
    """The reader of formatted references cut the title wrongly, or the right value is elsewhere in the string."""
    if name == "title":
        title, added = words(reference.title)[: len(words(found))], words(reference.title)[len(words(found)) :]
        return title == words(found) and bool(added) and squash(best.record.venue).startswith(added[0])
    if name in ("doi", "arxiv"):
        return name == "doi" and found.startswith(reference.doi)  # broken across lines
    if name == "volume" and found == str(reference.year) and len(reference.volume) < 3 and not reference.issue:
        return True  # the volume was taken for the year, and the issue for the volume
    telling = name in ("year", "pages") or (name == "venue" and squash(found) not in squash(reference.venue))
    telling = telling and found != reference.volume
    elsewhere = " ".join(words(reference.raw)).replace(" ".join(words(reference.title)), "", 1)
    elsewhere = elsewhere.replace(" ".join(words(reference.doi)), "") if reference.doi else elsewhere
    return best.recut or (telling and len(found) > 3 and f" {' '.join(words(found))} " in f" {elsewhere} ")


def _shown(record: Record, name: Field) -> str | None:
    if name == "authors" and not record.authors:
        return ", ".join(map(str, record.editors)) or None
    return record.text_of(name) or (record.article_number if name == "pages" else "") or None
