"""Judging a DOI or an arXiv identifier."""

from refcheck.judge.dossier import Dossier
from refcheck.judge.finding import CORRECT, SILENT, Finding, excused
from refcheck.judge.titles import Likeness, match_title
from refcheck.model import Field, Record
from refcheck.text.identifiers import ARXIV_DOI_PREFIX, is_well_formed

UNREGISTERED_ACM_PREFIX = "10.5555/"
_NO_RECORD = excused("it is registered, but its record is not available")
_WHOLE_BOOK = excused("it belongs to a whole book")
_TOO_NEW = excused("it may be too new to be registered")
MAY_LEAD_TO_THE_WORK = (_NO_RECORD, _WHOLE_BOOK, _TOO_NEW)


def doi_of(dossier: Dossier, field: Field) -> str:
    """arXiv registers a DOI for each of its identifiers."""
    reference = dossier.reference
    return reference.doi if field == "doi" else ARXIV_DOI_PREFIX + reference.arxiv


def judge_identifier(dossier: Dossier, field: Field) -> tuple[Finding, Record | None]:
    """The finding, and the record that the identifier leads to."""
    cited, doi = dossier.reference.text_of(field), doi_of(dossier, field)
    for version in dossier.versions:
        found = version.record.text_of(field)
        if found == cited or (found and cited.startswith(found + "/") and cited in dossier.reference.url.lower()):
            return CORRECT, version.record
    if doi.startswith(UNREGISTERED_ACM_PREFIX):
        return excused("ACM shows 10.5555 identifiers, but they are not registered DOIs"), None
    if not is_well_formed(doi):
        return excused("this is not a DOI"), None
    if holder := dossier.holder_of(doi):
        return _judge_holder(dossier, holder), holder
    if dossier.is_unregistered(doi):
        if doi.startswith(f"{ARXIV_DOI_PREFIX}{dossier.today:%y%m}."):
            return _TOO_NEW, None
        return Finding("fabricated", "it is not registered"), None
    best = dossier.versions[0].record if dossier.versions else None
    if dossier.closed_world and best and best.text_of(field):
        return Finding("fabricated"), None
    registered = any(q.text == doi and answer.registered for q, answer in dossier.answers.items())
    return _NO_RECORD if registered else SILENT, None


def _judge_holder(dossier: Dossier, holder: Record) -> Finding:
    if any(version.record.doi == holder.doi for version in dossier.versions):
        return CORRECT
    if not holder.title or holder.source == "openalex":
        return _NO_RECORD
    reference = dossier.reference
    in_that_book = match_title(reference.venue, holder).likeness >= Likeness.LOOSE
    if holder.kind == "book" and (in_that_book or reference.kind in ("chapter", "book")):
        return _WHOLE_BOOK
    if holder.kind == "notice" and dossier.versions and match_title(reference.title, holder).likeness:
        return Finding("partial", f"it belongs to a notice, “{holder.title}”")
    return Finding("fabricated", f"it belongs to another work, “{holder.title}”")
