"""The kind of difference between a cited identifier and the work's."""

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.judge.dossier import Dossier
from refcheck.judge.titles import Likeness, match_title
from refcheck.model import Record
from refcheck.profiles import profile_of
from refcheck.schemes import Scheme


def identifier_difference(dossier: Dossier, scheme: Scheme) -> tuple[Finding, Record | None]:
    """The finding, and the record that the identifier leads to."""
    reference = dossier.reference
    cited, key = reference.text_of(scheme.field), scheme.key_of(reference)
    for version in dossier.versions:
        found = version.record.text_of(scheme.field)
        # A DOI that was read from a publisher's link may have more of the link after it.
        is_in_link = bool(found) and cited.startswith(found + "/") and cited in reference.url.lower()
        if scheme.identifies(reference, version.record) or is_in_link:
            return SAME, version.record
    if not key:
        return Difference.NOT_AN_IDENTIFIER(scheme.name), None
    if holder := dossier.holder_of(scheme, key):
        return _holder_difference(dossier, holder), holder
    exists = dossier.exists(scheme, key)
    if exists is None:
        is_listed = dossier.closed_world and any(c.record.text_of(scheme.field) for c in dossier.versions[:1])
        return Difference.OTHER_IDENTIFIER() if is_listed else NOT_ON_RECORD, None
    if exists or scheme.is_of_this_month(cited, dossier.today):
        return Difference.NO_RECORD(), None
    return Difference.UNREGISTERED(), None


def _holder_difference(dossier: Dossier, holder: Record) -> Finding:
    reference = dossier.reference
    if any(version.record is holder or version.record.doi == holder.doi != "" for version in dossier.versions):
        return SAME
    if not (holder.title and profile_of(holder.source).has_authority):
        return Difference.NO_RECORD()
    in_that_book = match_title(reference.venue, holder).likeness >= Likeness.LOOSE
    if holder.kind == "book" and (in_that_book or reference.kind in ("chapter", "book")):
        return Difference.OF_WHOLE_BOOK()
    return Difference.OF_ANOTHER_WORK(holder.title)
