"""Where each item of a typeset list opens.

A list shows that by one device: its first lines are numbered, stand out or in, or have space above them.
The text shows which, as most items open with names. The device then also finds those that do not.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from refcheck.readers.formatted.byline import opens_with_names_and_date
from refcheck.readers.formatted.items import is_finished, is_next_marker, opens_reference
from refcheck.readers.formatted.manuscript import densest_run
from refcheck.readers.formatted.reference import MARKER, after_marker
from refcheck.readers.pdf.lines import HYPHEN, Line
from refcheck.text.names import PARTICLES

_Marks = list[bool | None]  # whether each line opens an item, where the device can tell

MOST_LINES_AN_ITEM = 10
_WITHIN_NAMES = (",", ";", "/", "&", ".", " and", " und", HYPHEN, *(f" {particle}" for particle in PARTICLES))
_LEAST_INDENT = 4  # points
_MOST_INDENT = 100
_TOLERANCE = 2
_SPACE_ABOVE = 1.15  # times the usual distance between lines
_SAME_LINE = 0.5  # pdfium may end a line at a superscript
_FAR_BELOW = 1.8
_SMALLER_TYPE = 0.92
_LEAST_AGREEMENT = 0.6
_LINES_OF_NAMES = 3
_ROOM_TO_SPARE = 3  # letters, as their widths differ


def with_hanging_indents(lines: list[Line]) -> list[Line]:
    """The same lines, with all but the first of each item indented, whatever the layout was."""
    if not lines:
        return []
    lines = _without_footnotes(lines)
    columns, likely = list(_columns(lines)), list(likely_openings(lines))
    # Tables and unheaded appendices must not hide the device.
    run = densest_run(likely, worth=MOST_LINES_AN_ITEM)
    sample = slice(run.start, run.stop + _LINES_OF_NAMES)
    neighbours = [pair for column in _columns(lines[sample]) for pair in pairwise(column)]
    spacing, indented = _usual_spacing(neighbours), _indented(columns, _usual_indent(neighbours))
    standing_out = [None if mark is None else not mark for mark in indented]
    candidates = (_numbered(lines), standing_out, indented, _spaced(columns, _SPACE_ABOVE * spacing))
    marks = max(candidates, key=lambda marks: _agreement(marks[sample], likely[sample]))
    after_short = _after_a_short_line(columns)
    after_finished = [True, *(is_finished(line.text) for line in lines[:-1])]
    if _agreement(marks[sample], likely[sample]) < _LEAST_AGREEMENT:
        marks, guesses = [short or None for short in after_short], likely
    elif marks is standing_out:
        guesses = after_finished  # a line at neither margin is no part of the item above, if that may be complete
    else:
        guesses = [
            named or (short and ended) for named, short, ended in zip(likely, after_short, after_finished, strict=True)
        ]
    far = _spaced(columns, _FAR_BELOW * spacing)
    below = _spaced(columns, _SAME_LINE * spacing)
    opens = [
        is_far or (is_below is not False and (guess if mark is None else mark))
        for mark, guess, is_far, is_below in zip(marks, guesses, far, below, strict=True)
    ]
    return [line if first else line._replace(text="  " + line.text) for line, first in zip(lines, opens, strict=True)]


def likely_openings(lines: list[Line]) -> Iterator[bool]:
    """By the text alone."""
    texts = [line.text for line in lines]

    def opens(index: int) -> bool:
        above = texts[index - 1] if index else "."
        text = after_marker(" ".join(texts[index : index + _LINES_OF_NAMES]).replace(HYPHEN + " ", ""))
        if is_finished(above):
            return opens_reference(text)
        # Some styles end an item without a full stop.
        return not above.endswith(_WITHIN_NAMES) and opens_with_names_and_date(text)

    return map(opens, range(len(texts)))


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    column = lines[:1]
    for above, line in pairwise(lines):
        if line.page != above.page or line.bottom > above.bottom + above.height:
            yield column
            column = []
        column.append(line)
    yield from [column] if column else []


def _without_footnotes(lines: list[Line]) -> list[Line]:
    """A footnote stands far below the rest of its column, in smaller type. An item may go on in the next column."""
    columns = list(_columns(lines))
    spacing = _usual_spacing([pair for column in columns for pair in pairwise(column)])
    small = _SMALLER_TYPE * median(line.height for line in lines)
    kept: list[Line] = []
    for column in columns[:-1]:
        far = _spaced([column], _FAR_BELOW * spacing)
        foot = max((index for index, is_far in enumerate(far) if is_far), default=len(column))
        kept += column[:foot] if all(line.height < small for line in column[foot:]) else column
    return kept + columns[-1]


def _usual_indent(neighbours: list[tuple[Line, Line]]) -> int:
    steps = (round(abs(line.left - above.left)) for above, line in neighbours)
    indents = Counter(step for step in steps if _LEAST_INDENT < step < _MOST_INDENT)
    return max(indents, key=indents.__getitem__, default=0)


def _usual_spacing(neighbours: list[tuple[Line, Line]]) -> float:
    """The lower quartile of the distances, since most may be those between items."""
    steps = (above.bottom - line.bottom for above, line in neighbours)
    downwards = sorted(step for step in steps if step > 1)
    return downwards[len(downwards) // 4] if downwards else 0


def _agreement(marks: _Marks, likely: list[bool]) -> float:
    """From 0 to 1, as Dice's coefficient. A line that the device cannot tell is one that it does not find."""
    both = [mark for mark, guess in zip(marks, likely, strict=True) if mark and guess]
    return 2 * len(both) / max(1, marks.count(True) + likely.count(True))


def _numbered(lines: list[Line]) -> _Marks:
    marks: _Marks = []
    count = 0
    for line in lines:
        marker = MARKER.match(line.text)
        is_next = marker is not None and is_next_marker(marker, count)
        count = int(marker["number"]) if marker and is_next and marker["number"] else count
        marks.append(is_next)
    return marks


def _indented(columns: list[list[Line]], indent: int) -> _Marks:
    """Whether each line starts right of others by the list's usual indent, or left of them by as much.

    The next line tells best, and then its own column, since margins differ from page to page.
    """

    def among(lefts: Counter[int], line: Line) -> bool | None:
        if not indent:
            return None
        near = range(round(line.left) - _TOLERANCE, round(line.left) + _TOLERANCE + 1)
        outer, inner = (sum(lefts[left + offset] for left in near) for offset in (-indent, indent))
        return outer > inner if outer or inner else None

    everywhere = Counter(round(line.left) for column in columns for line in column)
    marks: _Marks = []
    for column in columns:
        own = Counter(round(line.left) for line in column)
        for line, below in zip(column, [*column[1:], column[-1]], strict=True):
            mark = False if indent and abs(below.left - line.left - indent) <= _TOLERANCE else among(own, line)
            marks.append(among(everywhere, line) if mark is None else mark)
    return marks


def _spaced(columns: list[list[Line]], distance: float) -> _Marks:
    return [
        mark
        for column in columns
        for mark in (None, *(above.bottom - line.bottom > distance for above, line in pairwise(column)))
    ]


def _after_a_short_line(columns: list[list[Line]]) -> list[bool]:
    """Whether each line's first word would have fitted on the line above, which must then have ended an item."""
    rooms: list[float] = []
    for column in columns:
        edge = max(line.right for line in column)
        rooms += (edge - line.right for line in column)

    def would_fit(line: Line, room: float) -> bool:
        letter = (line.right - line.left) / len(line.text)
        may_open = not line.text[0].islower() or opens_reference(line.text)
        return may_open and room > letter * (len(line.text.partition(" ")[0]) + _ROOM_TO_SPARE)

    lines = [line for column in columns for line in column]
    return [True, *map(would_fit, lines[1:], rooms)]
