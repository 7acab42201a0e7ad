"""What a PDF repeats at the top and the foot of its pages."""

import re
from collections import Counter
from itertools import pairwise

from refcheck.readers.formatted.manuscript import is_heading
from refcheck.readers.pdf.lines import Line
from refcheck.text.words import tidy

_LINES_AT_AN_EDGE = 4
_MARGIN_IN_LINES = 1.7


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A line near the top or the foot that other pages have too, but for the number of the page."""
    edges = list(map(_set_apart, pages))
    counts = Counter(shape for lines in edges for shape in {shape for line in lines for shape in _shapes(line)})

    inner = {line.text for page, edge in zip(pages, edges, strict=True) for line in page if line not in edge}

    def is_running(line: Line) -> bool:
        # Two references may end alike, each near the top of a page.
        may_end_a_reference = line.text.endswith(".")
        if is_heading(line.text) or (may_end_a_reference and line.text in inner):
            return False
        return max(counts[shape] for shape in _shapes(line)) >= (max(3, len(pages) // 2) if may_end_a_reference else 2)

    return [
        [line for line in page if not (line in edge and is_running(line))]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _shapes(line: Line) -> list[str]:
    """Its text; and for each of its numbers, its text with that number counted from the page."""
    text = tidy(line.text)[:200]
    numbers = re.finditer(r"\d{1,5}", text)
    return [text, *(f"{text[: n.start()]}#{int(n[0]) - line.page}{text[n.end() :]}" for n in numbers)]


def _set_apart(page: list[Line]) -> set[Line]:
    """The few lines at the top and at the foot that white space parts from the rest."""
    by_height = sorted(page, key=lambda line: line.bottom)
    apart: set[Line] = set()
    for inwards in (by_height, by_height[::-1]):
        for count, (outer, inner) in enumerate(pairwise(inwards[: _LINES_AT_AN_EDGE + 1]), 1):
            if abs(inner.bottom - outer.bottom) > _MARGIN_IN_LINES * min(outer.height, inner.height):
                apart.update(inwards[:count])
    return apart if len(page) > 1 else set(page)
