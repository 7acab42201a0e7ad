"""The kind of difference between a cited year and a record's."""

import re

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.model import Record, Reference
from refcheck.text.venues import known_meeting_of

LONGEST_EARLY_ACCESS = 3
NEAR = 2
_HAVE_EDITIONS = ("book", "software", "dataset")
_YEAR_IN_DOI = re.compile(r"/.*?[./-]((?:19|20)\d\d)[./-]")  # 10.1109/tpami.2018.2844175
_YEAR_IN_NAME = re.compile(r"(?<!\d)(?:19|20|['’])(\d\d)(?!\d)")  # "ECCV 2024", "SC '95"


def years_of(record: Record) -> set[int]:
    """Every year that it is rightly cited by: online and in print, of the meeting, of posting, of the volume."""
    if not record.year:
        return set()
    years = {record.year, *record.other_years}
    if record.kind in ("proceedings", "chapter"):
        named = {int(digits) for digits in _YEAR_IN_NAME.findall(" ".join((record.venue, *record.other_venues)))}
        years.update(year for year in range(record.year - NEAR, record.year + NEAR) if year % 100 in named)
    if meeting := known_meeting_of(record):
        years.add(min(years) + meeting.other_year)
    if record.kind == "preprint" and (posted := re.match(r"(?:.*/)?(\d\d)\d\d", record.arxiv)):
        years.update(year for year in (record.year - 1, record.year) if year % 100 == int(posted[1]))
    return years


def year_difference(reference: Reference, record: Record) -> Finding:
    year = reference.year
    if not (year and record.year):
        return NOT_ON_RECORD
    if year in years_of(record):
        return SAME
    ahead = record.year - year
    was_online_earlier = 0 < ahead <= LONGEST_EARLY_ACCESS and _was_online_by(year, record)
    if record.kind == "article" and (was_online_earlier or (record.online_only and ahead == -1)):
        return Difference.EARLY_ACCESS()
    revised_preprint = record.kind == "preprint" and -NEAR <= ahead < 0
    digitised_later = record.kind == "chapter" and ahead > 0 and record.year == record.early_year
    has_editions = record.kind in _HAVE_EDITIONS or reference.kind == "book"
    if has_editions or revised_preprint or digitised_later:
        return Difference.OTHER_EDITION(record.year)
    # A meeting's papers are posted in the year before it, but none is dated after a meeting that is known not to be.
    may_lack_that_date = ahead > 0 if known_meeting_of(record) else not record.other_years
    if abs(ahead) == 1 and may_lack_that_date:
        return Difference.NEXT_YEAR_OR_LAST()
    return Difference.NEAR_YEAR() if abs(ahead) <= NEAR else Difference.OTHER_YEAR()


def _was_online_by(year: int, record: Record) -> bool:
    early = [record.early_year, *map(int, _YEAR_IN_DOI.findall(record.doi))]
    return any(known and known <= year for known in early)
