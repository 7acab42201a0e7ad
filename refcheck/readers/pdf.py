"""The reference list of a PDF. A reference's line is the number of its page."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography
from refcheck.readers.formatted import parse_manuscript
from refcheck.readers.formatted.listing import has_hanging_indents, opens_reference
from refcheck.readers.formatted.manuscript import is_heading
from refcheck.readers.limits import MAX_PDF_PAGES
from refcheck.text.words import tidy

# TeX's default fonts draw an accent as a character of its own, before its letter.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘¯˙˚˝¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0304\u0307\u030a\u030b\u0327", strict=True)
)
_ACCENTED = re.compile(rf"(?<=[cCsS])¸| ?([{''.join(_ACCENTS)}]) ?([^\W\d])")
_HYPHEN = "\ufffe"  # pdfium's mark for a hyphen that ends a line; no line break follows it
# Fonts without a character map give these codes of TeX's T1 encoding as they are.
_T1_CODES = str.maketrans(
    {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi"}
)
# Word's PDFs give the ligatures of Calibri as these letters, often with a space after them.
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ī": "ff", "Į": "fi", "Ň": "fl", "Ō": "ft", "ĸ": "ffi", "ƫ": "tti"}
_LINE = re.compile(f"[^\r\n {_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?")
_BROKEN_WORD = re.compile(rf"(\w{{0,40}}){_HYPHEN}(\w*)")
_LINE_NUMBERS = (re.compile(r"^(\d{1,5})(?: +|$)"), re.compile(rf"(?<!\d) ?(\d{{1,5}})(?={_HYPHEN}?$)"))
# TeX stretches a link at its punctuation to fill the line.
_STRETCHED_LINK = re.compile(
    r"""(?:https?\ ?:|\b10\ ?\.\ ?\d{4,9}\ ?/)
        (?: \S
          | \ [/._:=?&-] (?:\ (?![/._:=?&-]))?
          | (?<=[/._:=?&-]) (?:\ |\n\ *) (?=\S{1,200}\ [/._=?&-] | [a-z\d/]\S{0,200}[/\n] )
          | (?<=\w[/-]) \  (?=[a-z.]{0,50}\d)
        )+""",
    re.X,
)
_HANGING_POINTS = (7, 40)
_MOST_LINES_AN_ITEM = 6
_LINES_AT_AN_EDGE = 4
_MARGIN_IN_LINES = 1.7
_PARAGRAPH_GAP = 1.15  # times the usual distance between lines


class _Line(NamedTuple):
    page: int
    start: int  # in the text of the page
    text: str
    left: float = 0
    height: float = 0
    bottom: float = 0


def parse_pdf(data: bytes, file: str) -> Bibliography:
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError(f"Reading {file}", "pdf") from None
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PDF_PAGES:
                raise ReadError(file, f"more than the limit of {MAX_PDF_PAGES:,} pages")
            pages = [_lines(page.get_textpage(), number) for number, page in enumerate(document, 1)]
    except pypdfium2.PdfiumError:
        raise ReadError(file, "not a PDF, or a damaged or encrypted one") from None
    if not any(pages):
        raise ReadError(file, "has no text, so it is probably a scan; run it through OCR first")
    indented = [line for page in _without_running_heads(pages) for line in _with_indents(page)]
    lines = _rejoined(_with_gaps_as_indents(list(_without_later_sections(indented))))
    text = _STRETCHED_LINK.sub(_closed_up, _unhyphenated("\n".join(line.text for line in lines)))
    return parse_manuscript(_without_ligatures(text), file, [line.page for line in lines])


def _lines(text_page: Any, page: int) -> list[_Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    matches = _LINE.finditer(text_page.get_text_range().replace("\x02", _HYPHEN))
    lines = []
    for line in _without_numbering([_Line(page, match.start(), match[0].rstrip()) for match in matches]):
        index = max(0, FPDFText_GetCharIndexFromTextIndex(text_page, line.start))
        left, bottom, _, top = text_page.get_charbox(index, loose=True)
        # An accent over a capital is drawn higher than the line, and so may be moved to its end.
        text = _ACCENTED.sub(_composed, line.text.translate(_T1_CODES)).rstrip(" " + "".join(_ACCENTS))
        lines.append(line._replace(text=text, left=left, height=top - bottom, bottom=bottom))
    return lines


def _without_numbering(lines: list[_Line]) -> list[_Line]:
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
        lines[index] = lines[index]._replace(text=re.sub(r"(?<=\w)-$", _HYPHEN, text), start=start)
    lines = [line for line in lines if line.text]
    return [line for i, line in enumerate(lines) if 0 < i < len(lines) - 1 or not re.fullmatch(r"\d{1,4}", line.text)]


def _composed(match: re.Match[str]) -> str:
    if not match[1]:
        return _ACCENTS[match[0]]
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    in_capitals = re.fullmatch("[A-Z]{2}", match.string[max(0, match.start() - 2) : match.start()])
    return " " * (match[0].startswith(" ") and letter.isupper() and not in_capitals) + letter


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """A line near the top or the foot that other pages have too, but for the number of the page."""
    edges = list(map(_set_apart, pages))
    counts = Counter(shape for lines in edges for shape in {shape for line in lines for shape in _shapes(line)})

    inner = {line.text for page, edge in zip(pages, edges, strict=True) for line in page if line not in edge}

    def is_running(line: _Line) -> bool:
        # Two references may end alike, each near the top of a page.
        may_end_a_reference = line.text.endswith(".")
        if is_heading(line.text) or (may_end_a_reference and line.text in inner):
            return False
        return max(counts[shape] for shape in _shapes(line)) >= (max(3, len(pages) // 2) if may_end_a_reference else 2)

    return [
        [line for line in page if not (line in edge and is_running(line))]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _shapes(line: _Line) -> list[str]:
    """Its text; and for each of its numbers, its text with that number counted from the page."""
    text = tidy(line.text)[:200]
    numbers = re.finditer(r"\d{1,5}", text)
    return [text, *(f"{text[: n.start()]}#{int(n[0]) - line.page}{text[n.end() :]}" for n in numbers)]


def _set_apart(page: list[_Line]) -> set[_Line]:
    """The few lines at the top and at the foot that white space parts from the rest."""
    by_height = sorted(page, key=lambda line: line.bottom)
    apart: set[_Line] = set()
    for inwards in (by_height, by_height[::-1]):
        for count, (outer, inner) in enumerate(pairwise(inwards[: _LINES_AT_AN_EDGE + 1]), 1):
            if abs(inner.bottom - outer.bottom) > _MARGIN_IN_LINES * min(outer.height, inner.height):
                apart.update(inwards[:count])
    return apart if len(page) > 1 else set(page)


def _with_indents(page: list[_Line]) -> Iterator[_Line]:
    """Indent each line that starts a little right of its neighbours, which is how lists hang."""
    least, most = _HANGING_POINTS
    for index, line in enumerate(page):
        offsets = [line.left - other.left for other in page[max(0, index - 20) : index + 20] if len(other.text) > 25]
        hangs = sum(least < offset < most for offset in offsets) > sum(least < -offset < most for offset in offsets) / 2
        yield line._replace(text="  " * hangs + line.text)


def _without_later_sections(lines: list[_Line]) -> Iterator[_Line]:
    """An appendix may have any name, but its heading is as large as that of the references."""
    large = 1.1 * median(line.height for line in lines) if lines else 0
    heading, ended = 0.0, False
    for line in lines:
        if is_heading(line.text):
            heading, ended = line.height, False
        elif large < 0.98 * heading < line.height and len(line.text) < 80:
            ended = True
        if not ended:
            yield line


def _with_gaps_as_indents(lines: list[_Line]) -> list[_Line]:
    """A list that does not hang may have space between its items. Each line that follows none is then indented."""
    start = max((index + 1 for index, line in enumerate(lines) if is_heading(line.text)), default=len(lines))
    listed = lines[start:]
    steps = [above.bottom - line.bottom for above, line in pairwise(listed)]
    downwards = sorted(step for step in steps if step > 1)
    if not downwards or has_hanging_indents([line.text for line in listed]):
        return lines
    usual = downwards[len(downwards) // 4]
    gaps = [step for step in downwards if step > usual * _PARAGRAPH_GAP]
    if len(gaps) < len(downwards) / _MOST_LINES_AN_ITEM:
        return lines
    marked = listed[:1]
    for step, line in zip(steps, listed[1:], strict=True):
        is_new_column = step < -1 or line.page != marked[-1].page
        opens = opens_reference(line.text) if is_new_column else step > usual * _PARAGRAPH_GAP
        marked.append(line._replace(text=line.text.lstrip() if opens else "  " + line.text))
    return lines[:start] + marked


def _rejoined(lines: list[_Line]) -> list[_Line]:
    """A line that ends within a word takes in the next."""
    groups: list[list[_Line]] = []
    for line in lines:
        if groups and groups[-1][-1].text.endswith(_HYPHEN):
            groups[-1].append(line._replace(text=line.text.lstrip()))
        else:
            groups.append([line])
    return [group[0]._replace(text="".join(line.text for line in group)) for group in groups]


def _unhyphenated(text: str) -> str:
    """A hyphen at the end of a line stays if the document has both halves as words, and never the two as one."""
    vocabulary = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).lower()))

    def joined(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        compound = first in vocabulary and second in vocabulary and len(first) > 2 and first + second not in vocabulary
        in_link = "/" in text[max(0, match.start() - 100) : match.start()].rpartition(" ")[2]
        return match[1] + "-" * (compound or in_link or not match[2][:1].islower()) + match[2]

    return _BROKEN_WORD.sub(joined, text)


def _without_ligatures(text: str) -> str:
    """No language has the first of Calibri's within a word, so it shows that the others are ligatures too."""
    if not re.search("[a-z]Ɵ", text):
        return text
    return re.sub(f"([{''.join(_CALIBRI)}]) ?", lambda ligature: _CALIBRI[ligature[1]], text)


def _closed_up(link: re.Match[str]) -> str:
    return re.sub(r"(?<=\S) +", "", link[0])
