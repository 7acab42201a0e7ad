"""Which lines of a PDF are its reference list."""

from collections.abc import Iterable, Iterator
from statistics import median

from refcheck.readers.formatted.manuscript import LONGEST_HEADING, densest_run, ends_the_list, is_heading
from refcheck.readers.formatted.reference import MARKER
from refcheck.readers.pdf.layout import MOST_LINES_AN_ITEM, likely_openings, with_hanging_indents
from refcheck.readers.pdf.lines import Line

_LARGE = 1.1  # times the usual height of a line
_AS_LARGE = 0.98
_FEWEST_ITEMS = 3


def possible_lists(lines: list[Line]) -> Iterator[list[Line]]:
    """Selections of the lines, the likeliest first. The first in which there are references is the list."""
    sections = _headed_sections(lines)
    # A heading may stand in a table of contents, or over a review of the literature.
    yield _laid_out([heading, *(under if _is_a_list(under) else _densest_part(under))] for heading, *under in sections)
    yield with_hanging_indents(_densest_part(lines))
    yield _laid_out(sections) or with_hanging_indents(lines)


def _laid_out(sections: Iterable[list[Line]]) -> list[Line]:
    return [line for heading, *under in sections for line in (heading, *with_hanging_indents(under))]


def _headed_sections(lines: list[Line]) -> list[list[Line]]:
    """Each heading with the lines under it. An appendix may have any name, but its heading is as large."""
    large = _LARGE * median(line.height for line in lines) if lines else 0
    lists: list[list[Line]] = []
    is_open = False
    for line in lines:
        if is_heading(line.text):
            lists.append([line])
            is_open = True
        elif is_open:
            is_as_large = large < _AS_LARGE * lists[-1][0].height < line.height and len(line.text) < LONGEST_HEADING
            is_open = not (is_as_large or ends_the_list(line.text))
            lists[-1] += [line] if is_open else []
    return lists


def _is_a_list(section: list[Line]) -> bool:
    """It opens with a reference, or has as many as a list has."""
    likely = likely_openings(section)
    opens = (bool(named or MARKER.match(line.text)) for line, named in zip(section, likely, strict=True))
    return next(opens, True) or list(opens).count(True) * MOST_LINES_AN_ITEM >= len(section)


def _densest_part(lines: list[Line]) -> list[Line]:
    likely = list(likely_openings(lines))
    run = densest_run(likely, worth=MOST_LINES_AN_ITEM)
    is_a_list = likely[run.start : run.stop].count(True) >= _FEWEST_ITEMS or run.start == 0
    return lines[run.start : run.stop + MOST_LINES_AN_ITEM] if run and is_a_list else []
