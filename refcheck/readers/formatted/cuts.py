"""The places at which a title may start and end, each with the reading that it gives."""

from itertools import islice

from refcheck.readers.formatted.names import list_ends, regular_end
from refcheck.readers.formatted.signs import Reading
from refcheck.readers.formatted.tokens import CODES, shape_pattern

_MOST_CUTS = 30
_MOST_TOKENS_GIVEN_BACK = 16  # a list may take in the first words of a title, but no more
_MOST_TOKENS_AHEAD = 150
_START = shape_pattern(
    "(?<= [mark close year etal undated] ) (?= [any_word figure ordinal quote bracket other] )", "Quill: ⟦⟧Otters"
)
_PROSE = shape_pattern("word [^word]* word [^word]* word", "Tidal ⟦rhythms of coastal otters⟧")
_END = shape_pattern(
    "(?<! [mark quote bracket] ) (?! [stop comma]+ unquote ) (?= [mark bracket ellipsis] | $ | unmarked_source )"
    "| (?<= [ask unquote] ) (?! [ask unquote] )",
    "Otters at noon⟦⟧. Tides",
)
# What follows a translation or a note tells whether the title ends before it.
_CLOSING_ASIDE = shape_pattern(
    "(?: open [^close]+ close )? square [^close]+ close (?= stop )", "Die Otter ⟦[The otters]⟧. Tides"
)
_MARKS = shape_pattern("[mark ellipsis unquote]*", "⟦.,⟧ Tides")


def starts(shape: str) -> dict[int, Reading]:
    """By the index of the title's first token."""
    lists = list_ends(shape)
    longest = max(lists, default=0)
    earliest = max(0, regular_end(shape) - _MOST_TOKENS_GIVEN_BACK)
    prose = _PROSE.search(shape, longest, longest + _MOST_TOKENS_AHEAD)
    latest = prose.end() if prose else longest + _MOST_TOKENS_AHEAD
    after_a_mark = (match.start() for match in _START.finditer(shape, earliest, latest))
    after_names = (past_marks(shape, end) for end in lists if end >= earliest)
    places = sorted({*after_a_mark, *after_names, len(shape)})
    before = [place for place in places if place <= longest][-_MOST_CUTS:]
    after = [place for place in places if longest < place <= latest][:_MOST_CUTS]
    return {place: starting_at(shape, place) for place in (0, *before, *after)}


def starting_at(shape: str, place: int) -> Reading:
    regular = regular_end(shape)
    unfinished_list = CODES[list_ends(shape)[regular]] if place < regular else ""
    return Reading(opening_of(shape, place)[1], mark=unfinished_list, rest=shape[place : place + _MOST_TOKENS_AHEAD])


def opening_of(shape: str, place: int) -> tuple[int, str]:
    """Where the names before a place end, and the shape up to that place with one token for all of them."""
    lists = list_ends(shape)
    end = max((end for end in lists if end <= place), default=0)
    if lists.get(end) == "odd" and shape[end - 1] == CODES["stop"] and end - 1 in lists:
        end -= 1  # "Yu" in "and Heng Yu." is a name, and not an initial
    if not end:
        return 0, shape[:place]
    initials_stop = CODES["stop"] if shape[end - 1] == CODES["stop"] else ""  # it may close the list too
    return end, CODES[lists[end]] + initials_stop + shape[end:place]


def ends(shape: str, start: int, opening: str) -> dict[int, Reading]:
    """By the index of the token after the title. The first reading has no title."""
    shape = shape[: start + _MOST_TOKENS_AHEAD]
    places = (match.start() for match in islice(_END.finditer(shape, start + 1), _MOST_CUTS))
    return {end: ending_at(shape, start, end, opening) for end in (start, *places)}


def ending_at(shape: str, start: int, end: int, opening: str) -> Reading:
    aside = _CLOSING_ASIDE.match(shape, end) if end > start else None
    mark = aside.end() if aside else end
    after = past_marks(shape, mark)
    return Reading(opening, shape[start:end], shape[mark:after], shape[after:])


def past_marks(shape: str, place: int) -> int:
    marks = _MARKS.match(shape, place)
    return marks.end() if marks else place
