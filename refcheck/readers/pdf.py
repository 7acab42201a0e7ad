"""The reference list of a PDF. A reference's line is the number of its page."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography
from refcheck.readers.formatted import parse_list
from refcheck.readers.limits import MAX_PDF_PAGES
from refcheck.text.words import tidy

# TeX's default fonts draw an accent as a character of its own, before its letter.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘¯˙˚˝¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0304\u0307\u030a\u030b\u0327", strict=True)
)
_ACCENTED = re.compile(rf"(?<=[cCsS])¸| ?([{''.join(_ACCENTS)}]) ?([^\W\d])")
# Fonts without a character map give these codes of TeX's T1 encoding as they are.
_T1_CODES = str.maketrans(
    {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi"}
)
_LINE_END_HYPHEN = re.compile(r"(\w{0,40})[\x02\ufffe](\w*)")
_HANGING_POINTS = (4, 30)


class _Line(NamedTuple):
    page: int
    left: float
    text: str


def parse_pdf(data: bytes, file: str) -> Bibliography:
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError(f"Reading {file}", "pdf") from None
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PDF_PAGES:
                raise ReadError(file, f"more than the limit of {MAX_PDF_PAGES:,} pages")
            pages = [list(_lines(page.get_textpage(), number)) for number, page in enumerate(document, 1)]
    except pypdfium2.PdfiumError:
        raise ReadError(file, "not a PDF, or a damaged or encrypted one") from None
    if not any(pages):
        raise ReadError(file, "has no text, so it is probably a scan; run it through OCR first")
    pages = _without_running_heads(pages)
    text = "\n".join(text for page in pages for text in _with_indents(page))
    return parse_list(_unhyphenated(text), file, [line.page for page in pages for line in page])


def _lines(text_page: Any, page: int) -> Iterator[_Line]:
    for match in re.finditer(r"[^\r\n ][^\r\n]*", text_page.get_text_range()):
        left = text_page.get_charbox(min(match.start(), text_page.count_chars() - 1), loose=True)[0]
        text = _ACCENTED.sub(_composed, match[0].translate(_T1_CODES))
        if not text.strip().isdecimal():  # page and line numbers
            yield _Line(page, left, text)


def _composed(match: re.Match[str]) -> str:
    if not match[1]:
        return _ACCENTS[match[0]]
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return " " * (match[0].startswith(" ") and letter.isupper()) + letter


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    def shape(line: _Line) -> str:
        return re.sub(r"^\d+ | \d+$", "", tidy(line.text))

    edges = [{*page[:1], *page[-1:]} for page in pages]
    counts = Counter(text for lines in edges for text in set(map(shape, lines)))
    return [
        [line for line in page if line not in edge or counts[shape(line)] < 2 or line.text.endswith(".")]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _with_indents(page: list[_Line]) -> Iterator[str]:
    """Indent each line that starts a little right of its neighbours, which is how unnumbered lists hang."""
    least, most = _HANGING_POINTS
    for index, line in enumerate(page):
        neighbours = page[max(0, index - 12) : index + 12]
        hangs = any(least < line.left - other.left < most and len(other.text) > 25 for other in neighbours)
        yield "  " * hangs + line.text


def _unhyphenated(text: str) -> str:
    """A hyphen at the end of a line stays if the document has both halves as words, and never the two as one."""
    vocabulary = set(re.findall(r"\w+", _LINE_END_HYPHEN.sub(" ", text).lower()))

    def joined(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        compound = first in vocabulary and second in vocabulary and len(first) > 3 and first + second not in vocabulary
        return match[1] + "-" * (compound or not match[2][:1].islower()) + match[2]

    return _LINE_END_HYPHEN.sub(joined, text)
