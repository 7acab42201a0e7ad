"""The kinds of difference in volumes, issues and pages."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.model import Record, Reference
from refcheck.text.venues import known_meeting_of

NEAR_PAGES = 2
SAME_LENGTH = 3  # pages more or fewer, between two paginations
LONGEST_SPAN = 12  # of a combined issue, as "1-12"
HIGHEST_PAGE = 999_999
EARLY_ACCESS_ISSUE = "99"

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_PAGE = re.compile(r"(?:\d+:)?[a-z]{0,5}-?0*(\d{1,12})")  # "12", "S12", "e0012", "7:12"
_BESIDE_PAGES = re.compile(r"\.e\d+|(?<=\d),(?=\d{3}\b)|,.*")  # "1,012-1,020.e3, discussion 1021"
_MONTH_AS_VOLUME = re.compile(r"(?!20[01]\d)(?:\d\d)?(0[1-9]|1[0-2]|^[1-9])")
_DASH = re.compile(r"\s*[-–—‐−]+\s*(?<!\b[a-z]-)")


def _numbers(text: str) -> set[int]:
    """Those of "12", "3-4", "Suppl 2" or "XIV"."""
    if re.fullmatch("[ivxlc]{1,9}", text.lower()):
        values = [_ROMAN[letter] for letter in text.lower()]
        return {sum(-value if value < following else value for value, following in pairwise([*values, 0]))}
    if span := re.fullmatch(r"\D*(\d{1,9}) ?[-–] ?(\d{1,9})\D*", text):
        first, last = int(span[1]), int(span[2])
        if 0 < last - first < LONGEST_SPAN:
            return set(range(first, last + 1))
    return {int(number) for number in re.findall(r"\d{1,9}", text)}


def _agree(cited: str, found: str) -> bool:
    return bool(cited) and (cited.lower() == found.lower() or not _numbers(cited).isdisjoint(_numbers(found)))


def same_volume(reference: Reference, record: Record) -> bool:
    return _agree(reference.volume, record.volume)


def volume_difference(reference: Reference, record: Record) -> Finding:
    if same_volume(reference, record):
        return SAME
    if not (_numbers(reference.volume) and _numbers(record.volume)) or record.kind == "preprint":
        return NOT_ON_RECORD
    # Where volumes are years, a journal is cited by its issue: "JHEP 07", "JHEP 1907".
    month = _MONTH_AS_VOLUME.fullmatch(reference.volume) if record.volume == str(record.year) else None
    by_issue = month is not None and (not record.issue or _agree(month[1], record.issue))
    swapped = _agree(reference.volume, record.issue) and _agree(reference.issue, record.volume)
    run_together = reference.volume + reference.issue == record.volume
    if by_issue or swapped or run_together:
        return Difference.OTHER_NUMBERING()
    return Difference.OTHER_NUMBER() if record.kind == "article" else Difference.NUMBERED_IN_PROCEEDINGS()


def issue_difference(reference: Reference, record: Record) -> Finding:
    if _agree(reference.issue, record.issue):
        return SAME
    if not (reference.issue.isdecimal() and record.issue.isdecimal()) or record.kind != "article":
        return NOT_ON_RECORD
    numbered_by_article = bool(record.article_number) or ":" in record.pages or "-" not in record.pages
    if numbered_by_article or reference.issue in (EARLY_ACCESS_ISSUE, record.volume):
        return Difference.OTHER_NUMBERING()
    return Difference.OTHER_NUMBER()


class _Pages(NamedTuple):
    first: int
    last: int | None


@lru_cache(maxsize=1 << 12)
def _pages(text: str) -> _Pages | None:
    """ "379-83" gives 379 and 383."""
    ends = [page[1] for end in _DASH.split(_BESIDE_PAGES.sub("", text.lower())) if (page := _PAGE.search(end))]
    if not ends:
        return None
    first, last = ends[0], ends[0][: -len(ends[-1])] + ends[-1]
    return _Pages(int(first), int(last) if int(last) > int(first) else None)


def same_first_page(reference: Reference, record: Record) -> bool:
    cited = _pages(reference.pages)
    found = filter(None, map(_pages, (record.pages, record.article_number)))
    return cited is not None and any(pages.first == cited.first for pages in found)


def pages_difference(reference: Reference, record: Record) -> Finding:
    cited, found = _pages(reference.pages), _pages(record.pages) or _pages(record.article_number)
    if not (cited and found) or record.kind in ("preprint", "book"):
        return NOT_ON_RECORD
    if same_first_page(reference, record):
        return _last_page_difference(cited, found)
    if _is_second_pagination(cited, found, record):
        meeting = known_meeting_of(record)
        is_known_to = ":" in record.pages or (meeting is not None and meeting.paged_twice)
        return Difference.SECOND_PAGINATION(record.pages) if is_known_to else Difference.NUMBERED_IN_PROCEEDINGS()
    if _is_numbered_otherwise(cited, found, record):
        return Difference.OTHER_NUMBERING()
    is_early_record = found.first == 1 and not (record.volume and record.kind == "article")
    if cited.first == 1 or is_early_record:
        return Difference.COUNTED_FROM_ONE()
    if cited.last and cited.last == found.last:
        return Difference.NEAR_PAGES() if _are_near(cited.first, found.first) else Difference.ONE_END_WRONG("first")
    return Difference.OTHER_NUMBER()


def _last_page_difference(cited: _Pages, found: _Pages) -> Finding:
    if not (cited.last and found.last) or cited.last == found.last or cited.first != found.first:
        return SAME
    if abs(cited.last - found.last) == 1:
        return Difference.OTHER_NUMBERING()  # a last page that is blank or shared
    with_discussion_or_appendix = cited.last > found.last
    if with_discussion_or_appendix or _are_near(cited.last, found.last):
        return Difference.NEAR_PAGES()
    return Difference.ONE_END_WRONG("last")


def _are_near(a: int, b: int) -> bool:
    return abs(a - b) <= NEAR_PAGES or OSA.distance(str(a), str(b)) == 1 or sorted(str(a)) == sorted(str(b))


def _is_second_pagination(cited: _Pages, found: _Pages, record: Record) -> bool:
    """Open-access proceedings are often paged otherwise than the publisher's, and so are numbered articles."""
    in_proceedings = record.kind in ("proceedings", "chapter") or known_meeting_of(record) is not None
    if not ((in_proceedings or ":" in record.pages) and cited.last and found.last):
        return False
    return abs((cited.last - cited.first) - (found.last - found.first)) <= SAME_LENGTH


def _is_numbered_otherwise(cited: _Pages, found: _Pages, record: Record) -> bool:
    """One side has an article's number, or a page within the work."""
    if not cited.last:
        is_within = found.first <= cited.first <= (found.last or 0)
        is_no_page = cited.first > HIGHEST_PAGE or str(cited.first) in record.doi
        return is_within or is_no_page or record.kind != "article" or found.first == 1
    return not found.last and (record.kind != "article" or cited.first == 1)
