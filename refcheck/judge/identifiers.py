"""The kind of difference between a cited identifier and the work's."""

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.judge.dossier import Dossier
from refcheck.judge.scope import may_be_book
from refcheck.judge.titles import Likeness, match_title
from refcheck.model import Record
from refcheck.profiles import profile_of
from refcheck.schemes import Scheme
from refcheck.text.venues import claim_of


def identifier_difference(dossier: Dossier, scheme: Scheme) -> tuple[Finding, Record | None]:
    """The finding, and the record that the identifier leads to."""
    reference = dossier.reference
    cited, key = reference.text_of(scheme.field), scheme.key_of(reference)
    for version in dossier.versions:
        found = version.record.text_of(scheme.field)
        # A DOI that was read from a publisher's link may have more of the link after it.
        is_in_link = bool(found) and cited.startswith(found + "/") and cited in reference.url.lower()
        if version.record.has_identifier(scheme.field, cited) or is_in_link:
            return SAME, version.record
    if scheme.of_books and not (may_be_book(reference) or reference.kind == "chapter"):
        return NOT_ON_RECORD, None  # reference managers put all sorts of numbers there
    if not scheme.check(cited):
        return Difference.CHECK_DIGIT(), None
    if not key:
        return Difference.NOT_AN_IDENTIFIER(scheme.name), None
    if holder := dossier.holder_of(scheme, key):
        return _holder_difference(dossier, holder, scheme), holder
    exists = dossier.exists(scheme, key)
    if exists is None:
        own = dossier.versions[0].record.text_of(scheme.field) if dossier.versions else ""
        is_listed = dossier.closed_world and bool(own) and own.isdecimal() == cited.isdecimal()  # or one is a PMCID
        return Difference.OTHER_IDENTIFIER() if is_listed and not scheme.of_books else NOT_ON_RECORD, None
    if exists or scheme.is_of_this_month(cited, dossier.today):
        return Difference.NO_RECORD(), None
    has_no_other = bool(dossier.versions) and not any(c.record.text_of(scheme.field) for c in dossier.versions)
    return Difference.LAPSED() if scheme.may_lapse and has_no_other else Difference.UNREGISTERED(), None


def _holder_difference(dossier: Dossier, holder: Record, scheme: Scheme) -> Finding:
    reference = dossier.reference
    if any(version.record is holder or version.record.doi == holder.doi != "" for version in dossier.versions):
        return SAME
    is_alias_of_a_notice = holder.kind == "notice" and not scheme.is_key_of(scheme.key_of(reference), holder)
    if is_alias_of_a_notice or not (holder.title and profile_of(holder.source).has_authority):
        return Difference.NO_RECORD()
    in_that_book = match_title(reference.venue, holder).likeness >= Likeness.LOOSE
    if scheme.of_books:
        return SAME if in_that_book else _other_book(dossier, holder)
    if holder.kind == "book" and (in_that_book or reference.kind in ("chapter", "book")):
        return Difference.OF_WHOLE_BOOK()
    return Difference.OF_ANOTHER_WORK(holder.title)


def _other_book(dossier: Dossier, holder: Record) -> Finding:
    """A catalog may file a volume under its series or its set, and a chapter's book may be named loosely."""
    reference = dossier.reference
    is_alike = match_title(reference.title, holder).likeness >= Likeness.NEAR
    is_its_series = match_title(reference.series, holder).likeness >= Likeness.NEAR
    is_unnamed = reference.kind == "chapter" and (not reference.venue or claim_of(reference).sort == "series")
    return (
        Difference.NO_RECORD() if is_alike or is_its_series or is_unnamed else Difference.OF_ANOTHER_WORK(holder.title)
    )
