"""The title that follows a byline."""

from typing import NamedTuple

from refcheck.readers.formatted.byline import Byline
from refcheck.readers.formatted.cuts import ends, past_marks
from refcheck.readers.formatted.signs import heaviest
from refcheck.readers.formatted.tokens import shape_pattern, tokenised

_QUOTED = shape_pattern("quote+ (.*?) [stop comma]* unquote+", "⟦“Otters,”⟧ Tides")
_PARTLY_QUOTED = shape_pattern("quote [^quote]* unquote [^quote]* quote", "⟦“Otters” and “⟧Seals”")


class Title(NamedTuple):
    text: str
    rest: str
    clear: bool  # no other reading of where it ends comes close
    quoted: bool = False


def find_title(text: str, byline: Byline) -> Title:
    """`byline` is that of the same text."""
    tokens, start = tokenised(text), byline.title_at
    end, clear = heaviest(ends(tokens.shape, start, byline.shape), "end")
    rest = text[tokens.start_of(past_marks(tokens.shape, end)) :]
    quoted = None if _PARTLY_QUOTED.match(tokens.shape, start, end) else _QUOTED.fullmatch(tokens.shape, start, end)
    return Title(tokens.between(*(quoted.span(1) if quoted else (start, end))), rest, clear, quoted is not None)
