"""A reference list, cut into references: numbered, bulleted, wrapped, or among prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from string import ascii_lowercase

from refcheck.model import Bibliography, Problem, Reference
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.formatted.blocks import with_blocks_joined
from refcheck.readers.formatted.byline import find_byline, starts_with_names
from refcheck.readers.formatted.chat import as_labelled_lines
from refcheck.readers.formatted.labelled import field_of, is_labelled
from refcheck.readers.formatted.manuscript import densest_run, is_heading, list_section
from refcheck.readers.formatted.reference import MARKER, parse_reference
from refcheck.readers.formatted.styles import in_common_form, works_in
from refcheck.readers.limits import MAX_ENTRIES, MAX_FORMATTED_CHARS, too_many_entries
from refcheck.text.words import tidy

_SHORTEST_LIST = 3
_LONGEST_AFTER_AUTHORS = 500  # characters
_LARGEST_GAP = 3
_QUOTED_CHARS = 80
_BREAK = re.compile(r"\s*(?:#{1,6} [^\d].*|[-=*_~`]{3,}\w*)?\s*")
_DITTO = re.compile(r"[—―_–-]+(?=[.,]| \()")
_YEAR = re.compile(r"(?<![\d/])(?:1[5-9]|20)\d\d(?!\d)|\(n\. ?d\.\)|\bin press\b")
_IDENTIFIER = re.compile(r"10\.\d{4,9}/|arxiv(?::|\.org/)", re.I)
_LINK = re.compile(r"://|www\.")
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


def parse_list(text: str, file: str) -> Bibliography:
    return _parsed(_items_of(text, file), file, ())


def parse_manuscript(text: str, file: str, line_numbers: Sequence[int]) -> Bibliography:
    """`line_numbers` are the pages or paragraphs of the lines. With no heading, the list is where references throng."""
    items = _items_of(text, file)
    if any(map(is_heading, text.split("\n"))):
        return _parsed(items, file, line_numbers, is_list=True)
    run = densest_run([_is_reference(item) and _is_compact(item) for item in items])
    is_all = len(run) == len(items)
    return _parsed(
        items[run.start : run.stop] if is_all or len(run) >= _SHORTEST_LIST else [], file, line_numbers, True
    )


def _is_compact(item: _Item) -> bool:
    """Prose that opens with a name and a year runs on."""
    return len(item.text) - find_byline(item.text[:MAX_FORMATTED_CHARS]).end < _LONGEST_AFTER_AUTHORS


def _items_of(text: str, file: str) -> list[_Item]:
    lines = text.split("\n")
    if len(lines) > MAX_ENTRIES and len(list(filter(_YEAR.search, lines))) > MAX_ENTRIES:
        raise too_many_entries(file)
    section = list_section(as_labelled_lines(lines))
    return list(_items(with_blocks_joined(section) if any(map(is_heading, lines)) else section))


def _parsed(items: list[_Item], file: str, line_numbers: Sequence[int], is_list: bool = False) -> Bibliography:
    """`is_list`: the items are known to be a reference list, and not prose that may have some references in it."""

    def line_of(item: _Item) -> int:
        return line_numbers[item.line] if line_numbers else item.line + 1

    references: list[Reference] = []
    kept = _references_among(items, is_list)
    problems = [
        Problem("suspect_entry", file, line_of(item), why) for item, why in _unaccounted_for(items, kept, is_list)
    ]
    if len(kept) > MAX_ENTRIES:
        raise too_many_entries(file)
    labels = [item.marker and (item.marker["tag"] or item.marker["number"]) for item in kept]
    keys = [label or str(number) for number, label in enumerate(labels, 1)]
    if len(set(keys)) < len(keys):  # several lists, each counting from 1
        keys = [str(number) for number in range(1, len(keys) + 1)]
    for item, key in zip(kept, keys, strict=True):
        try:
            references += parse_item(item.text, key, file, line_of(item), references[-1] if references else None)
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line_of(item), key, str(error)))
    return Bibliography(tuple(references), tuple(problems))


def _unaccounted_for(items: list[_Item], kept: list[_Item], is_list: bool) -> Iterator[tuple[_Item, str]]:
    """The numbers that a list skips, and the items among its references that were not taken for one."""
    numbered = [(item, int(item.marker["number"])) for item in kept if item.marker and item.marker["number"]]
    numbered = numbered or [(i, int(i.marker["tag"])) for i in kept if i.marker and (i.marker["tag"] or "").isdecimal()]
    for (_, before), (item, number) in pairwise(numbered):
        if number > before + 1:
            skipped = f"{before + 1}" if number == before + 2 else f"{before + 1} to {number - 1}"
            yield item, f"the list goes from {before} to {number}, so {skipped} was not checked"
    taken, shapes = set(map(id, kept)), {_shape(item) for item in kept if item.marker}
    for item in items if kept else ():
        is_among = is_list and kept[0].line < item.line < kept[-1].line and len(item.text.split()) > _SHORTEST_LIST
        has_their_marker = _shape(item) in shapes and not item.text.rstrip("*").endswith(":")
        if id(item) not in taken and (is_among or has_their_marker):
            yield item, f"not read as a reference: “{item.text[:_QUOTED_CHARS]}”"


def parse_item(text: str, key: str, file: str, line: int, previous: Reference | None) -> list[Reference]:
    """The works under one key. Several get the keys 1a, 1b and so on."""
    works = works_in(text) if len(text) <= MAX_FORMATTED_CHARS else [text]
    keys = [key + letter for letter in ascii_lowercase] if 1 < len(works) <= len(ascii_lowercase) else []
    if not keys:
        return [parse_listed(text, key, file, line, previous)]
    return [parse_listed(work, own, file, line, previous) for work, own in zip(works, keys, strict=False)]


def parse_listed(text: str, key: str, file: str, line: int, previous: Reference | None) -> Reference:
    """A reference in a list, where a dash stands for the authors of the one before."""
    if not (previous and (ditto := _DITTO.match(text))):
        return parse_reference(text, key, file, line)
    reference = parse_reference("Same Author" + text[ditto.end() :], key, file, line)
    return replace(reference, authors=previous.authors + reference.authors[1:], et_al=previous.et_al, raw=text)


def _items(lines: Sequence[tuple[int, str]]) -> Iterator[_Item]:
    item: _Item | None = None
    count = 0  # the number of the last numbered item
    hanging = has_hanging_indents([line for _, line in lines])
    for number, line in lines:
        if _BREAK.fullmatch(line):
            yield from [item] if item else []
            item = None
            continue
        indent = len(line) - len(line.lstrip())
        line = tidy(line).lstrip("# ")
        marker = MARKER.match(line)
        hangs = item is not None and hanging and not item.marker and indent > item.indent and item.dated
        if marker and item and (hangs or not _is_next_marker(marker, count)):
            marker = None
        count = int(marker["number"]) if marker and marker["number"] else count
        text = line[marker.end() :] if marker else line
        if item is None or not _continues(item, text, indent, marker is not None, hanging):
            yield from [item] if item else []
            item = _Item(number, indent, marker)
        item.lines.append(text)
        item.dated = item.dated or bool(_YEAR.search(text) or _IDENTIFIER.search(text))
    yield from [item] if item else []


def has_hanging_indents(lines: list[str]) -> bool:
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    return sum(after > before for before, after in pairwise(indents)) > len(indents) / 8


def _is_next_marker(marker: re.Match[str], count: int) -> bool:
    """A wrapped line may start with "2017." or "[Online]" without being a new item."""
    if marker["number"]:
        step = int(marker["number"]) - count
        is_after_a_gap = (
            step > 0 and not _YEAR.match(marker["number"]) and starts_with_names(marker.string[marker.end() :])
        )
        return marker["number"] == "1" or (count > 0 and (0 <= step <= _LARGEST_GAP or is_after_a_gap))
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
        return not item.lines[-1].endswith(":") and not (_is_remark(item.lines[0]) and opens_reference(text))
    return not (opens_reference(text) and (_FINISHED.search(item.lines[-1][-500:]) or find_byline(text).date))


def _has_title(item: _Item) -> bool:
    opening = " ".join(item.lines[:20])[:MAX_FORMATTED_CHARS]
    return len(opening) > find_byline(opening).end + 10


def _is_remark(text: str) -> bool:
    return not starts_with_names(text) and not re.search(r"\d", text) and len(re.findall(r"\b[a-z]+\b", text)) > 3


def opens_reference(text: str) -> bool:
    text = text[:MAX_FORMATTED_CHARS].replace("*", "")
    if _DITTO.match(text) or re.match(r"\W*(?:https?://\S*|doi: ?)?10\.\d{4}\S+$", text):
        return not text.startswith("http")
    byline = find_byline(text)
    if text.startswith("In ") or not byline.sure:
        return False
    personal = re.search(r"\b[A-Z]{1,3}\b[.,]|^\w+, \w+\.|\b(?:and|et al)\b", byline.authors + text[byline.end :][:1])
    rest = text[byline.end :].strip(" .,")
    return bool(byline.date and rest) or bool(personal and not rest[:1].isdigit()) or len(rest.split()) > 7


def _references_among(items: list[_Item], is_list: bool) -> list[_Item]:
    """Leave out prose. An odd item that has a reference's marker, or stands among references, is kept."""
    plain = [_is_reference(item) for item in items]
    shapes = {_shape(item) for item, sure in zip(items, plain, strict=True) if sure and item.marker}
    found = [index for index, sure in enumerate(plain) if sure]

    def is_kept(index: int, item: _Item) -> bool:
        if item.text.rstrip("*").endswith(":"):
            return False
        if shapes:
            return _shape(item) in shapes and (is_list or not _is_remark(item.text))
        is_between = 0 < index < len(items) - 1 and plain[index - 1] and plain[index + 1] and not item.marker
        is_within = is_list and bool(found) and index < found[-1] and _is_compact(item)
        return (is_between or is_within) and (item.dated or _LINK.search(item.text) is not None)

    return [item for index, item in enumerate(items) if plain[index] or is_kept(index, item)]


def _shape(item: _Item) -> tuple[str, int]:
    return (re.sub(r"\w+", "1", item.marker[0].strip()) if item.marker else "", item.indent)


def _is_reference(item: _Item) -> bool:
    text = in_common_form(works_in(item.text[:MAX_FORMATTED_CHARS])[0].replace("*", ""))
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
