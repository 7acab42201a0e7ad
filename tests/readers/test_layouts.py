"""Where the items of a typeset list open, and which lines are the list."""

import textwrap

import pytest

from refcheck.readers.formatted.manuscript import is_heading
from refcheck.readers.pdf.layout import with_hanging_indents
from refcheck.readers.pdf.lines import Line, lines_of
from refcheck.readers.pdf.sections import possible_lists

ITEMS = [
    "Osei, G. (2017). Kelp and storms along the coast of the northern bays. Tides, 2, 3–4.",
    "Quill, M., Roe, A., Doe, B., Osei, G., Vark, L., & Yu, H. (2018). Tidal rhythms. Shore Press.",
    "Interview with the keeper of the lighthouse at the mouth of the bay, in May.",
    "Roe, A. (2020). Do otters sleep when the tide is out, and if so where? Sleep Notes, 4, 1–9.",
    "Vark, L. (2019). Seals, and why they are not otters, in four bays of the west. Tides, 3, 5–6.",
]
PROSE = ["otters follow the tide in most of the bays that were watched, and"] * 30
LETTER, LEADING = 5, 12  # points


def typeset(items, first=0, later=0, space=0, page=1):
    lines, bottom = [], 800
    for item in items:
        bottom -= space
        for index, text in enumerate(textwrap.wrap(item, 66)):
            left, bottom = 50 + (later if index else first), bottom - LEADING
            lines.append(Line(page, 0, text, left, left + LETTER * len(text), 10, bottom))
    return lines


def items_in(lines):
    return "\n".join(line.text for line in lines).replace("\n  ", " ").split("\n")


@pytest.mark.parametrize("layout", [{"later": 5}, {"later": 60}, {"first": 15}, {"space": 4}, {}], ids=str)
def test_each_device_finds_even_an_item_without_names(layout):
    assert items_in(with_hanging_indents(typeset(ITEMS, **layout))) == ITEMS


@pytest.mark.parametrize("layout", [{"later": 15}, {"space": 4}], ids=str)
def test_an_item_without_names_at_the_top_of_a_page(layout):
    lines = typeset(ITEMS[:2], **layout) + typeset(ITEMS[2:], page=2, **layout)
    assert items_in(with_hanging_indents(lines)) == ITEMS


def test_a_margin_may_shift_within_a_column():
    lines = typeset(ITEMS, later=10)
    shifted = [line._replace(left=line.left + 10) for line in lines[:4]]
    assert items_in(with_hanging_indents(shifted + lines[4:])) == ITEMS


def test_a_line_that_comes_in_two_pieces():
    first, second, *rest = typeset(ITEMS, later=15)
    pieces = first._replace(text="Osei, G. (2017)."), first._replace(text=first.text[17:], left=140)
    assert items_in(with_hanging_indents([*pieces, second, *rest])) == ITEMS


def test_items_need_no_final_stop():
    items = [item.rstrip(".") + " (online)" for item in ITEMS]
    assert items_in(with_hanging_indents(typeset(items, later=15))) == items


def test_what_stands_far_below_the_list_is_no_part_of_its_last_item():
    lines = typeset(ITEMS, later=15)
    address = lines[-1]._replace(text="Shore University", bottom=lines[-1].bottom - 3 * LEADING)
    assert items_in(with_hanging_indents([*lines, address])) == [*ITEMS, "Shore University"]


def test_a_footnote_does_not_part_an_item_from_its_end():
    *first, last = typeset(ITEMS, later=15)
    footnote = Line(1, 0, "1 See Osei, Old Things (Lund, 1999), 12.", 50, 250, 8, first[-1].bottom - 3 * LEADING)
    assert items_in(with_hanging_indents([*first, footnote, last._replace(page=2)])) == ITEMS


def test_a_review_of_the_literature_is_not_the_list():
    lines = typeset(["Literature", *PROSE]) + typeset(["References", *ITEMS], later=15, page=2)
    assert items_in(next(possible_lists(lines))) == ["Literature", "References", *ITEMS]


@pytest.mark.parametrize(
    "line",
    ["L I T E R A T U R", "7 Quellen- und Literaturverzeichnis", "References and further reading", "参 考 文 献"],
)
def test_headings(line):
    assert is_heading(line)
    assert not is_heading(line + " review")


class Page:
    """As pdfium gives a page: its places count UTF-16 units, and it may run lines together."""

    def __init__(self, *words):
        self.text = "".join(text for text, _, _ in words)
        units = ((len(text.encode("utf-16-le")) // 2, left, bottom) for text, left, bottom in words)
        self.boxes = [
            (left + n, bottom, left + n + 1, bottom + 10) for size, left, bottom in units for n in range(size)
        ]

    def get_text_range(self):
        return self.text

    def get_charbox(self, index, loose):
        return self.boxes[index]


def test_lines_are_placed_as_printed(monkeypatch):
    monkeypatch.setattr("pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex", lambda page, place: place)
    page = Page(("𝜀 and 𝜀\r\n", 50, 700), ("4.", 50, 688), ("Roe, A. (2020)", 65, 676))
    placed = [(line.text, line.left, line.bottom) for line in lines_of(page, 1)]
    assert placed == [("𝜀 and 𝜀", 50, 700), ("4.", 50, 688), ("Roe, A. (2020)", 65, 676)]
