"""The lines of a PDF's page, each with its place."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

# TeX's default fonts draw an accent as a character of its own, before its letter.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘¯˙˚˝¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0304\u0307\u030a\u030b\u0327", strict=True)
)
_ACCENTED = re.compile(rf"(?<=[cCsS])¸| ?([{''.join(_ACCENTS)}]) ?([^\W\d])")
HYPHEN = "\ufffe"  # pdfium's mark for a hyphen that ends a line; no line break follows it
# Fonts without a character map give these codes of TeX's T1 encoding as they are.
_T1_CODES = str.maketrans(
    {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi"}
)
_LINE = re.compile(f"[^\r\n {HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_TWO_CODE_UNITS = re.compile("[\U00010000-\U0010ffff]")  # pdfium counts in UTF-16, where a letter such as 𝜀 is two
_NO_SPACE = re.compile(rf"[^\s{HYPHEN}]")
_LINE_NUMBERS = (re.compile(r"^(\d{1,5})(?: +|$)"), re.compile(rf"(?<!\d) ?(\d{{1,5}})(?={HYPHEN}?$)"))


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Line(NamedTuple):
    page: int
    start: int  # in the text of the page
    text: str
    left: float = 0
    right: float = 0
    height: float = 0
    bottom: float = 0


def lines_of(text_page: Any, page: int) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    whole = text_page.get_text_range().replace("\x02", HYPHEN)
    doubled = [match.start() for match in _TWO_CODE_UNITS.finditer(whole)]

    @cache
    def box_at(place: int) -> _Box:
        index = FPDFText_GetCharIndexFromTextIndex(text_page, place + bisect_left(doubled, place))
        return _Box(*text_page.get_charbox(max(0, index), loose=True))

    matches = _LINE.finditer(whole)
    printed = [line for match in matches for line in _as_printed(Line(page, match.start(), match[0].rstrip()), box_at)]
    lines = []
    for line in _without_numbering(printed):
        first, last = box_at(line.start), box_at(_last_place(line))
        # An accent over a capital is drawn higher than the line, and so may be moved to its end.
        text = _ACCENTED.sub(_composed, line.text.translate(_T1_CODES)).rstrip(" " + "".join(_ACCENTS))
        lines.append(Line(page, line.start, text, first.left, last.right, first.top - first.bottom, first.bottom))
    return [line for line in lines if line.text]


def _as_printed(line: Line, box_at: Callable[[int], _Box]) -> list[Line]:
    """Where lines are set tightly, or one is very short, pdfium runs them into one."""
    if not line.text or not _lies_below(box_at(_last_place(line)), box_at(line.start)):
        return [line]
    starts, tallest = [0], box_at(line.start)
    for letter in _NO_SPACE.finditer(line.text):
        box = box_at(line.start + letter.start())
        if _lies_below(box, tallest):
            starts.append(letter.start())
        if letter.start() == starts[-1] or box.top - box.bottom > tallest.top - tallest.bottom:
            tallest = box
    ends = [*starts[1:], len(line.text)]
    return [
        Line(line.page, line.start + start, line.text[start:end].rstrip())
        for start, end in zip(starts, ends, strict=True)
    ]


def _lies_below(box: _Box, other: _Box) -> bool:
    return (box.top + box.bottom) / 2 < other.bottom


def _last_place(line: Line) -> int:
    return line.start + max(0, len(line.text.rstrip(HYPHEN)) - 1)


def _without_numbering(lines: list[Line]) -> list[Line]:
    """Without the page's number, and the line numbers in either margin of a submission."""
    found = [{int(m[1]): m for pattern in _LINE_NUMBERS if (m := pattern.search(line.text))} for line in lines]
    counting = {
        index: match
        for index, numbers in enumerate(found)
        for number, match in numbers.items()
        if any(number - 1 in near or number + 1 in near for near in found[max(0, index - 2) : index + 3])
    }
    numbered = len(counting) > max(min(4, len(lines) - 2), len(lines) / 3)
    for index, match in counting.items() if numbered else ():
        text = match.string[: match.start()] + match.string[match.end() :]
        start = lines[index].start + (0 if match.start() else match.end())
        lines[index] = lines[index]._replace(text=re.sub(r"(?<=\w)-$", HYPHEN, text), start=start)
    lines = [line for line in lines if line.text]
    return [line for i, line in enumerate(lines) if 0 < i < len(lines) - 1 or not re.fullmatch(r"\d{1,4}", line.text)]


def _composed(match: re.Match[str]) -> str:
    if not match[1]:
        return _ACCENTS[match[0]]
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    in_capitals = re.fullmatch("[A-Z]{2}", match.string[max(0, match.start() - 2) : match.start()])
    return " " * (match[0].startswith(" ") and letter.isupper() and not in_capitals) + letter
