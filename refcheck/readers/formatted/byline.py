"""The authors and the date that open a reference."""

from functools import lru_cache
from typing import NamedTuple

from refcheck.readers.formatted.cuts import opening_of, starts
from refcheck.readers.formatted.names import list_ends, regular_end
from refcheck.readers.formatted.signs import heaviest
from refcheck.readers.formatted.tokens import CODES, Tokens, shape_pattern, tokenised

_NAMES = shape_pattern(
    "[closed initialled full unclosed] | odd .* [letter caps etal] mark* $ | dated_opening $",
    "⟦Marta Quill and Lena Vark⟧",
)
_ODD_NAMES = shape_pattern("odd stop closing $", "⟦Quill M, Geoffrey Osei and Vark L.⟧")
_DATED_OPENING = shape_pattern("dated_opening", "⟦Institut für Gezeiten (Hrsg.) (2013):⟧ Otter")
_FAMILY_FIRST = shape_pattern("particle* plain (?: comma [plain letter] | bare ) ", "⟦Quill, Marta⟧ (2018)")
_CLOSING = shape_pattern("closing", "⟦, eds. (2018).⟧ Otters")
_AFTER_AUTHORS = shape_pattern(
    "loose_marks (?: collaboration | editors (?= [mark bracket year] | $ ) | date | $ )", "Quill, M.⟦, eds.⟧, 2018"
)
_EDITORS = shape_pattern("[role Ed]", "(⟦Hrsg⟧.)")
_YEAR = shape_pattern("[year years undated]", "(May ⟦2018⟧)")
_LAST_MARKS = shape_pattern("loose_marks $", "Quill, M.⟦:⟧")


class Byline(NamedTuple):
    authors: str
    date: str
    edited: bool  # the authors are editors
    end: int  # in the text
    sure: bool  # these are names, and not the first words of a sentence
    clear: bool  # no other reading of where they end comes close
    title_at: int  # the index of the next token
    shape: str


def find_byline(text: str) -> Byline:
    """Of a whole reference, in which what follows the names helps to tell where they end."""
    tokens = tokenised(text)
    return _byline(tokens, *heaviest(starts(tokens.shape), "start"))


@lru_cache(maxsize=64)
def leading_names(text: str) -> Byline:
    """As many names as open any text, be it a part of a reference or prose, and their date."""
    tokens = tokenised(text)
    regular = regular_end(tokens.shape)
    longest = max(list_ends(tokens.shape), default=0)
    closing = _CLOSING.match(tokens.shape, regular) if regular else None
    if not (closing and _YEAR.search(closing[0])):
        # A date close behind is a better guide than the form of names, which has exceptions.
        closing = _DATED_OPENING.match(tokens.shape, max(longest - 1, 0)) or closing
    return _byline(tokens, closing.end() if closing else 0, clear=True)


def opens_with_names_and_date(text: str) -> bool:
    """And with the family name first, as no line within a reference does."""
    return _FAMILY_FIRST.match(tokenised(text).shape) is not None and bool(leading_names(text).date)


def is_only_names(text: str) -> bool:
    tokens = tokenised(text.rstrip(" ,"))
    return len(tokens.shape) in list_ends(tokens.shape)


def starts_with_names(text: str) -> bool:
    return regular_end(tokenised(text).shape) > 0


def _byline(tokens: Tokens, title_at: int, clear: bool) -> Byline:
    names_end, opening = opening_of(tokens.shape, title_at)
    closing = _AFTER_AUTHORS.search(tokens.shape, names_end, title_at)
    authors_end = closing.start() if closing else title_at
    year = _YEAR.search(tokens.shape, authors_end, title_at)
    last_marks = _LAST_MARKS.search(tokens.shape, authors_end, title_at)
    is_joined = CODES["and"] in tokens.shape[:names_end]
    return Byline(
        authors=tokens.between(0, authors_end),
        date=tokens.between(*year.span()) if year else "",
        edited=_EDITORS.search(tokens.shape, authors_end, title_at) is not None,
        end=tokens.end_before(last_marks.start() if last_marks else title_at),
        sure=bool(_NAMES.match(opening) or (is_joined and _ODD_NAMES.match(opening))),
        clear=clear,
        title_at=title_at,
        shape=opening,
    )
