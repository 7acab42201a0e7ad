"""A reference list, cut into references: numbered, bulleted, wrapped, or among prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Problem, Reference
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.formatted.byline import find_byline, starts_with_names
from refcheck.readers.formatted.chat import as_labelled_lines
from refcheck.readers.formatted.labelled import field_of, is_labelled
from refcheck.readers.formatted.reference import MARKER, parse_reference
from refcheck.readers.limits import MAX_ENTRIES, MAX_FORMATTED_CHARS
from refcheck.text.words import tidy

_DECORATION = r"[#*_\s]{0,12}(?:[\dIVX]{1,4}\.?\s+)?"
_HEADING = re.compile(
    _DECORATION
    + r"(?:(?:supplementa(?:ry|l)|additional|appendix|methods?|selected|s\.?i\.?) )?"
    + r"(?:r ?eferences(?: cited| and notes)?|reference list|bibliography|works cited|literature(?: cited)?)[:*_\s]*",
    re.I,
)
_AFTER_LIST = re.compile(
    _DECORATION + r"(?:(?:[A-Z]\.? )?append(?:ix|ices)|supplementary m|acknowledge?ments?\b|author biograph)", re.I
)
_BREAK = re.compile(r"\s*(?:#{1,6} [^\d].*|[-=*_~`]{3,}\w*)?\s*")
_DITTO = re.compile(r"[—―_–-]+(?=[.,]| \()")
_YEAR = re.compile(r"(?<![\d/])(?:1[5-9]|20)\d\d(?!\d)|\(n\. ?d\.\)|\bin press\b")
_IDENTIFIER = re.compile(r"10\.\d{4,9}/|arxiv(?::|\.org/)", re.I)
_FINISHED = re.compile(r"(?:(?<!\b[A-Z])\.|[\d\]]|\d\)|://\S+)[*_]*$")
_BROKEN_LINK = re.compile(r"(?:https?:|10\.\d{4,9}/|\b10\.(?:\d{4,9})?$)\S*(?<=[/._:=?(-])$")


@dataclass
class _Item:
    line: int
    indent: int
    marker: re.Match[str] | None
    lines: list[str] = field(default_factory=list)
    dated: bool = False  # a year has been seen

    @property
    def text(self) -> str:
        parts, last = [], ""
        for line, following in zip(self.lines, [*self.lines[1:], ""], strict=True):
            last = (last + line).rpartition(" ")[2][-500:]
            runs_on = re.search(r"\w[-–]$", last) or (
                _BROKEN_LINK.search(last) and re.match(r"[a-z\d/]|\S*\d\S*$", following)
            )
            last = last if runs_on else ""
            parts.append(line if runs_on else line + " ")
        return "".join(parts).strip()


def parse_list(text: str, file: str, line_numbers: Sequence[int] = ()) -> Bibliography:
    """`line_numbers` replaces 1, 2, 3 ... for a document whose positions are pages or paragraphs."""
    references: list[Reference] = []
    problems: list[Problem] = []
    lines = text.split("\n")
    if len(lines) > MAX_ENTRIES and len(list(filter(_YEAR.search, lines))) > MAX_ENTRIES:
        raise ReadError(file, f"more than the limit of {MAX_ENTRIES:,} entries")
    items = list(_items(_list_section(as_labelled_lines(lines))))
    for item in _references_among(items):
        if len(references) >= MAX_ENTRIES:
            raise ReadError(file, f"more than the limit of {MAX_ENTRIES:,} entries")
        line = line_numbers[item.line] if line_numbers else item.line + 1
        key = (item.marker and (item.marker["tag"] or item.marker["number"])) or str(
            len(references) + len(problems) + 1
        )
        try:
            references.append(parse_listed(item.text, key, file, line, references[-1] if references else None))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line, key, str(error)))
    if len({reference.key for reference in references}) < len(references):  # several lists, each counting from 1
        references = [replace(reference, key=str(number)) for number, reference in enumerate(references, 1)]
    return Bibliography(tuple(references), tuple(problems))


def parse_listed(text: str, key: str, file: str, line: int, previous: Reference | None) -> Reference:
    """A reference in a list, where a dash stands for the authors of the one before."""
    if not (previous and (ditto := _DITTO.match(text))):
        return parse_reference(text, key, file, line)
    reference = parse_reference("Same Author" + text[ditto.end() :], key, file, line)
    return replace(reference, authors=previous.authors + reference.authors[1:], et_al=previous.et_al, raw=text)


def is_heading(line: str) -> bool:
    return len(line) < 60 and _HEADING.fullmatch(line) is not None


def _list_section(lines: list[str]) -> list[tuple[int, str]]:
    """The lines under each heading such as "References", or all of them if there is none."""
    headings = [number for number, line in enumerate(lines) if is_heading(line)]
    section, inside = [], not headings
    starts = set(headings)
    for number, line in enumerate(lines):
        if number in starts or (headings and len(line) < 80 and _AFTER_LIST.match(line)):
            inside = number in starts
            section.append((number, ""))
        elif inside:
            section.append((number, re.sub(r"^(?:> ?)+", "", line.rstrip())))
    return section


def _items(lines: list[tuple[int, str]]) -> Iterator[_Item]:
    item: _Item | None = None
    count = 0  # the number of the last numbered item
    hanging = _has_hanging_indents([line for _, line in lines])
    for number, line in lines:
        if _BREAK.fullmatch(line):
            yield from [item] if item else []
            item = None
            continue
        indent = len(line) - len(line.lstrip())
        line = tidy(line).lstrip("# ")
        marker = MARKER.match(line)
        if marker and item and not _is_next_marker(marker, count):
            marker = None
        count = int(marker["number"]) if marker and marker["number"] else count
        text = line[marker.end() :] if marker else line
        if item is None or not _continues(item, text, indent, marker is not None, hanging):
            yield from [item] if item else []
            item = _Item(number, indent, marker)
        item.lines.append(text)
        item.dated = item.dated or bool(_YEAR.search(text) or _IDENTIFIER.search(text))
    yield from [item] if item else []


def _has_hanging_indents(lines: list[str]) -> bool:
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    return sum(after > before for before, after in pairwise(indents)) > len(indents) / 8


def _is_next_marker(marker: re.Match[str], count: int) -> bool:
    """A wrapped line may start with "2017." or "[Online]" without being a new item."""
    if marker["number"]:
        return marker["number"] == "1" or (count > 0 and 0 <= int(marker["number"]) - count <= 3)
    return not marker["tag"] or (bool(re.search(r"\d", marker["tag"])) and not marker["tag"].startswith("arXiv"))


def _continues(item: _Item, text: str, indent: int, marked: bool, hanging: bool) -> bool:
    if ":" in text and field_of(text.partition(":")[0]) not in ("", "title"):
        return True
    if marked:
        return False
    if item.marker:
        apart = (_is_remark(text) and not text[:1].islower()) or (hanging and not indent)
        return not (item.dated and apart and _FINISHED.search(item.lines[-1][-500:]) and _has_title(item))
    if hanging:
        return indent > item.indent
    if not item.dated:
        return not item.lines[-1].endswith(":") and not (_is_remark(item.lines[0]) and _opens_reference(text))
    return not (_opens_reference(text) and (_FINISHED.search(item.lines[-1][-500:]) or find_byline(text).date))


def _has_title(item: _Item) -> bool:
    opening = " ".join(item.lines[:20])[:MAX_FORMATTED_CHARS]
    return len(opening) > find_byline(opening).end + 10


def _is_remark(text: str) -> bool:
    return not starts_with_names(text) and not re.search(r"\d", text) and len(re.findall(r"\b[a-z]+\b", text)) > 3


def _opens_reference(text: str) -> bool:
    text = text[:MAX_FORMATTED_CHARS].replace("*", "")
    if _DITTO.match(text) or re.match(r"\W*(?:https?://\S*|doi: ?)?10\.\d{4}\S+$", text):
        return not text.startswith("http")
    byline = find_byline(text)
    if text.startswith("In ") or not byline.sure:
        return False
    personal = re.search(r"\b[A-Z]{1,3}\b[.,]|^\w+, \w+\.|\b(?:and|et al)\b", byline.authors + text[byline.end :][:1])
    rest = text[byline.end :].strip(" .,")
    return bool(byline.date and rest) or bool(personal and not rest[:1].isdigit()) or len(rest.split()) > 7


def _references_among(items: list[_Item]) -> Iterator[_Item]:
    """Leave out prose. An odd item that has a reference's marker, or stands between two, is kept and reported."""
    plain = [_is_reference(item) for item in items]
    shapes = {_shape(item) for item, sure in zip(items, plain, strict=True) if sure and item.marker}
    for index, item in enumerate(items):
        between = 0 < index < len(items) - 1 and plain[index - 1] and plain[index + 1] and not item.marker
        if (
            plain[index]
            or (_shape(item) in shapes and not item.text.rstrip("*").endswith(":") and not _is_remark(item.text))
            or (between and not shapes and (item.dated or "://" in item.text) and not item.text.endswith(":"))
        ):
            yield item


def _shape(item: _Item) -> tuple[str, int]:
    return (re.sub(r"\w+", "1", item.marker[0].strip()) if item.marker else "", item.indent)


def _is_reference(item: _Item) -> bool:
    text = item.text[:MAX_FORMATTED_CHARS].replace("*", "")
    if _IDENTIFIER.search(text) or _DITTO.match(text) or is_labelled(text):
        return True
    byline = find_byline(text)
    if not item.dated:
        return byline.sure and bool(re.search(r"\b[A-Z]\.", byline.authors)) and len(text) > byline.end + 20
    after = text[byline.end :]
    is_sentence = re.match(r",? [a-z]+ [a-z]", after) or text.endswith(":")
    return (byline.sure and not is_sentence) or bool(
        re.search(r"\d[:,(] ?\d+\)?[,:]? ?\d*[-–]\d|\bpp\. ?\d|^[“\"]", text)
    )
