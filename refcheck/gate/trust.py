"""Which mistakes may be corrected unasked. Knowing the work is not knowing that its record is sound."""

from refcheck.judge.authors import align
from refcheck.judge.differences import Difference
from refcheck.model import Field, Record, Result
from refcheck.profiles import Role, profile_of
from refcheck.text.names import is_group
from refcheck.text.venues import claim_of, names_of

# A slip that is reported because there are several may as well be the record's, and is not here.
_CORRECTABLE = {
    kind.code
    for kind in (
        *(Difference.CHANGED_WORDS, Difference.OTHER_TITLE),
        *(Difference.DROPPED_AUTHOR, Difference.ADDED_AUTHOR, Difference.APPENDED_AUTHOR),
        *(Difference.NEAR_YEAR, Difference.OTHER_YEAR, Difference.OTHER_VENUE, Difference.IN_WRONG_VENUE),
        *(Difference.ONE_END_WRONG, Difference.OTHER_NUMBER),
        *(Difference.OF_ANOTHER_WORK, Difference.UNREGISTERED, Difference.OTHER_IDENTIFIER),
    )
}


def correctable_fields(result: Result) -> list[Field]:
    record = result.record
    if not (record and result.certain and result.verdict == "partial") or result.accepted is not None:
        return []
    names = [name for name, field in result.fields.items() if field.wrong and field.difference in _CORRECTABLE]
    doubts = _doubts(result, record)
    return [name for name in names if not doubts.get(name)]


def _doubts(result: Result, record: Record) -> dict[Field, bool]:
    """For each field, whether records of this kind are often wrong in the way that this one differs."""
    claim = claim_of(result.reference)
    doubts: dict[Field, bool] = {"year": abs((result.reference.year or 0) - (record.year or 0)) == 1}
    if record.kind == "article" or profile_of(record.source).role == Role.LIBRARY:
        return doubts  # a publisher checks a journal's metadata
    # That of proceedings loses authors, gains affiliations, and files workshops under their host.
    # A preprint's is that of its latest version.
    is_preprint, pages = record.kind == "preprint", result.fields.get("pages")
    return doubts | {
        "title": is_preprint,
        "authors": is_preprint or _may_be_the_records_fault(result, record),
        "venue": not claim.known or any(name.workshop for name in (claim, *names_of(record))),
        "pages": pages is not None and pages.difference == Difference.ONE_END_WRONG.code,
    }


def _may_be_the_records_fault(result: Result, record: Record) -> bool:
    """Unless the entry has other people in the place of several of the record's, or drops some from the middle."""
    cited = result.reference.authors
    places = align(cited, record.authors)
    taken = {place.position for place in places.values()}
    strangers = [name for i, name in enumerate(cited) if i not in places and not is_group(str(name))]
    left_out = [j for j in range(len(record.authors)) if j not in taken]
    if strangers:
        return len(strangers) == 1 or not left_out
    return not result.reference.et_al and len(record.authors) - 1 in left_out
