"""Comparing years, volumes, issues and pages."""

import re
from functools import lru_cache
from typing import NamedTuple

from refcheck.judge.finding import CONTRADICTED, CORRECT, SILENT, Finding, excused
from refcheck.judge.venue_names import venue_name
from refcheck.model import Record, Reference

_PAGE = re.compile(r"(?:\d+:)?([a-z]{0,5})-?0*(\d{1,12})")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_LONGEST_EARLY_ACCESS = 3
OLD = 1970  # before then, even an indexed journal has gaps and changes of numbering


def years_of(record: Record) -> set[int]:
    """With the year of the meeting, where its name has one: the proceedings may come later."""
    years = {*record.other_years, *filter(None, [record.year])}
    if record.kind in ("proceedings", "chapter") and record.year:
        names = " ".join((record.venue, *record.other_venues))
        years.update(
            year for year in range(record.year - 2, record.year + 2) if re.search(f"{year}|['’]{year % 100:02}", names)
        )
    return years


def judge_year(reference: Reference, record: Record) -> Finding:
    year = reference.year
    if not (year and record.year):
        return SILENT
    if year in years_of(record):
        return CORRECT
    ahead = record.year - year
    if record.kind == "article" and 0 < ahead <= _LONGEST_EARLY_ACCESS:
        in_doi = [int(found) for found in re.findall(r"[./-]((?:19|20)\d\d)[./-]", record.doi[7:])]
        in_doi += [2000 + int(found) for found in re.findall(r"^10\.\d+/s\d{5}-0(\d\d)-", record.doi)]
        if any(early and early <= year for early in (record.early_year, *in_doi)):
            return excused(f"it was probably online by {year}, and in print in {record.year}")
    by_volume = (record.source, record.kind) == ("dblp", "article") or venue_name(record.venue).sort == "series"
    if by_volume and abs(ahead) == 1:
        return excused("the record has the year of its volume, which may span two")
    if record.kind == "book" and (reference.doi != record.doi or ahead > 0):
        return excused("a book may have other editions")
    if record.kind == "chapter" and (ahead == 1 or (ahead > 0 and record.year == record.early_year)):
        return excused("a book may be dated later than its contents")
    if record.source == "openalex" and abs(ahead) <= 2:
        return excused("OpenAlex may give the year of another version")
    if record.kind in ("software", "dataset") or (
        record.kind == "preprint" and (-2 if record.arxiv else -10) <= ahead < 0
    ):
        return excused("it may have a later version")
    return CONTRADICTED


def _numbers(text: str) -> set[int]:
    """Those of "12", "3-4", "Suppl 2" or "XIV"."""
    if text.isdecimal() and len(text) < 10:
        return {int(text)}
    if re.fullmatch("[ivxlc]{1,9}", text.lower()):
        values = [_ROMAN[letter] for letter in text.lower()]
        return {sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))}
    found = [int(number) for number in re.findall(r"\d{1,9}", text)]
    span = len(found) == 2 and re.search(r"\d ?[-–] ?\d", text) and 0 < found[1] - found[0] < 12
    return set(range(found[0], found[1] + 1)) if span else set(found)


def judge_volume(reference: Reference, record: Record) -> Finding:
    cited, found = _numbers(reference.volume), _numbers(record.volume)
    if cited & found or reference.volume.lower() == record.volume.lower() != "":
        return CORRECT
    if not (cited and found) or record.kind == "preprint":
        return SILENT
    # The Journal of High Energy Physics and its kin are cited by month or issue, as volume "07" or "1907".
    if found == {record.year} and (issue := _numbers(record.issue)) and {number % 100 for number in cited} == issue:
        return CORRECT
    if record.kind != "article" and (cited == {reference.year} or max(cited) < 60 <= min(found)):
        return excused("proceedings are numbered in more than one way")
    if (record.year or OLD) < OLD and min(found) > max(cited) + 50:
        return excused("the publisher may have numbered its old series anew")
    if re.fullmatch(re.escape(reference.volume + reference.issue) + r"\d?", record.volume) and not record.issue:
        return excused("the record runs volume and issue together")
    return CONTRADICTED


def judge_issue(reference: Reference, record: Record) -> Finding:
    cited, found = _numbers(reference.issue), _numbers(record.issue)
    if cited & found or reference.issue.lower() == record.issue.lower() != "":
        return CORRECT
    if not (reference.issue.isdecimal() and record.issue.isdecimal()) or record.kind != "article":
        return SILENT
    if (record.year or OLD) < OLD and reference.volume != record.volume:
        return SILENT
    if reference.issue in (record.article_number, record.pages.partition(":")[0]) or not record.pages.count("-"):
        return excused("it may be the number of the article")
    return CONTRADICTED


class _Pages(NamedTuple):
    first: int
    last: int | None


@lru_cache(maxsize=1 << 12)
def _pages(text: str) -> _Pages | None:
    text = re.sub(r"\.e\d+|(?<=\d),(?=\d{3}\b)|,.*", "", text.lower())
    ends = [page for end in re.split(r"\s*[-–—‐−]+\s*(?<!\b[a-z]-)", text) if (page := _PAGE.search(end))]
    if not ends:
        return None
    first, last = ends[0][2], ends[-1][2]
    if len(last) < len(first):  # 379-83
        last = first[: -len(last)] + last
    return _Pages(int(first), int(last) if int(last) > int(first) else None)


def same_first_page(reference: Reference, record: Record) -> bool:
    cited = _pages(reference.pages)
    return cited is not None and any(
        (found := _pages(text)) and found.first == cited.first for text in (record.pages, record.article_number)
    )


def judge_pages(reference: Reference, record: Record) -> Finding:
    cited, found = _pages(reference.pages), _pages(record.pages) or _pages(record.article_number)
    if not (cited and found) or record.kind in ("preprint", "book"):
        return SILENT
    if same_first_page(reference, record):
        if not (cited.last and found.last) or cited.last == found.last or found.first != cited.first:
            return CORRECT
        if abs(cited.last - found.last) == 1:
            return excused(f"the record ends on page {found.last}")
        return Finding("partial", "the last page is different")
    if excuse := _other_numbering(record, cited, found, bool(reference.volume)):
        return excused(excuse)
    return (
        Finding("partial", "the first page is different") if cited.last and cited.last == found.last else CONTRADICTED
    )


def _other_numbering(record: Record, cited: _Pages, found: _Pages, in_a_volume: bool) -> str | None:
    if not cited.last and (str(cited.first) in record.doi[-12:] or (found.first == 1 and cited.first > 1)):
        return "it may be the number of the article"
    if not cited.last and found.first <= cited.first <= (found.last or 0):
        return "it is a page within the work"
    if cited.first == 1 and (not (found.last and in_a_volume) or record.kind != "article"):
        return "the pages may be counted from 1"
    if record.kind == "article" and not (record.volume or venue_name(record.venue).sort == "meeting"):
        return "the record has the pages of an early version"
    if (
        record.kind != "article"
        or ":" in record.pages
        or record.source == "dblp"
        or venue_name(record.venue).sort == "meeting"
    ):
        lengths = [pages.last - pages.first if pages.last else None for pages in (cited, found)]
        if lengths[0] is None or lengths[1] is None or abs(lengths[0] - lengths[1]) <= 3:
            return f"the record has pages {record.pages}; some venues have two paginations"
    return None
