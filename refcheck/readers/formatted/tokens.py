"""A reference as a row of tokens, each of one kind. That row is its shape.

"Quill, M. (2018). Otters" has the shape "capital comma letter stop open year close stop capital". A shape is kept as a
string with one character for each token, so that regular expressions can be written over the names of the kinds.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.text.names import PARTICLES

DATA = Path(__file__).parents[2] / "data"
_VOCABULARY = tomllib.loads((DATA / "reference_words.toml").read_text(encoding="utf-8"))
_AS_WRITTEN = dict.fromkeys(PARTICLES, "particle") | {
    word: kind for kind, words in _VOCABULARY["as_written"].items() for word in words.split()
}
_IN_ANY_CASE = {word: kind for kind, words in _VOCABULARY["in_any_case"].items() for word in words.split()}
_PUNCTUATION = {
    "stop": ".",
    "comma": ",·・",
    "semicolon": ";",
    "colon": ":：",
    "ask": "?!",
    "open": "(（",
    "square": "[",
    "close": ")]）",
    "dash": "-–—‐―",
    "slash": "/",
    "bar": "|",
}
_MARKS = {mark: kind for kind, marks in _PUNCTUATION.items() for mark in marks}
_SINGLE_QUOTATION_MARKS = "'`‘’‚‹›"
_QUOTATION_MARKS = _SINGLE_QUOTATION_MARKS + '"“”„«»「」《》'
_ALWAYS_OPENING, _ALWAYS_CLOSING = "„‚「《", "」》"
_USUALLY_OPENING = "“‘«"
_SPACED_QUOTATION_MARKS = {"«": "quote", "»": "unquote", "”": "unquote", "’": "unquote"}
# A token that is in no list of words has the first of these kinds that fits it. Failing that, its letters decide.
_BY_FORM = {
    "etal": pattern(r"et\.? ?al(?:ii)?|& al|(?:and|&) (?:\d+ )?(?:[oO]thers|colleagues)|[ue]\. ?a\.", "⟦et al⟧."),
    "ellipsis": pattern(r"\. ?\. ?\.|…", "Quill, M., ⟦. . .⟧ Vark, L."),
    "undated": pattern(r"[ns]\. ?d\.|o\. ?J\.|[iI]n press|im Druck|[fF]orthcoming", "Quill, M. (⟦n.d.⟧)"),
    "years": pattern(rf"{YEAR} ?[-–/] ?(?:{YEAR}|\d\d)", "Norway, ⟦1979–1986⟧"),
    "range": pattern(r"[A-Za-z]?\d+ ?[-–—‐−]{1,2} ?[A-Za-z]?\d+", "41(3), ⟦379–423⟧"),
    "year": pattern(rf"{YEAR}[a-z]?", "(⟦2018a⟧)"),
    "ordinal": pattern(r"\d+(?:st|nd|rd|th|e|ª)", "⟦2nd⟧ ed."),
    "number": pattern(r"e?\d[\d.]*[A-Za-z]?", "Tides ⟦41⟧"),
    "bar": pattern("//", "Otters ⟦//⟧ Tides"),
}
_HYPHENATED_INITIALS = r"[^\W\d](?:\.? ?[‐-][^\W\d]\b)+"
_TOKEN = pattern(
    "|".join(f"(?:{_BY_FORM[kind].pattern})" + r"(?:(?<=\W)|\b)" for kind in ("etal", "ellipsis", "undated", "years"))
    + rf"|{_BY_FORM['range'].pattern}\b|//|{_HYPHENATED_INITIALS}|[A-Z]&[A-Z]+\b"
    + r"|\w+(?:(?:['’´‐-]|(?<=[a-z])\.(?=[a-z])|(?<=\d)\.(?=\d))\w+)*|\S",
    "⟦J.-P⟧. Quill",
)
_PREFIXED_NAME = pattern(r"(?:d['’]|l['’]|[ae]l-|del?|van|von)(?=[^\W\da-z])", "⟦d'⟧Alembert")
_FIRST_UNSPACED_SCRIPT = "\u3040"
_LONGEST_UNSPACED_NAME = 4
_MOST_BARE_INITIALS = 3
_LONGEST_SHORT_WORD = 5

_WORD_KINDS = "one_capital caps upper short capital code word han_name han particle quote unquote other".split()
# No token is of these kinds. They stand for a whole list of names: see names.py.
_LIST_KINDS = "closed initialled full unclosed odd".split()
_KINDS = [*_WORD_KINDS, *_LIST_KINDS, *_PUNCTUATION, *_BY_FORM, *_AS_WRITTEN.values(), *_IN_ANY_CASE.values()]
CODES = {kind: chr(code) for code, kind in enumerate(dict.fromkeys(_KINDS), ord("À"))}
_PHRASES: dict[str, str] = tomllib.loads((DATA / "reference_shapes.toml").read_text(encoding="utf-8"))
EXAMPLES: dict[re.Pattern[str], str] = {}
_NAME_OR_SET = pattern(r"\[(\^?)([^\]]*)\]|[A-Za-z_]+", "⟦[stop comma]⟧ year")


class Tokens(NamedTuple):
    text: str
    shape: str
    spans: list[tuple[int, int]]

    def start_of(self, index: int) -> int:
        """Where a token starts in the text. One past the last starts at the text's end."""
        return self.spans[index][0] if index < len(self.spans) else len(self.text)

    def end_before(self, index: int) -> int:
        return self.spans[index - 1][1] if index else 0

    def between(self, start: int, end: int) -> str:
        return self.text[self.start_of(start) : self.end_before(end)]


@lru_cache(maxsize=64)
def tokenised(text: str) -> Tokens:
    matches = list(_TOKEN.finditer(text))
    quotes = _quotes([match for match in matches if match[0] in _QUOTATION_MARKS])
    shape = "".join(quotes.get(match.start()) or _code_of(match[0]) for match in matches)
    return Tokens(text, shape, [match.span() for match in matches])


def shape_pattern(expression: str, example: str) -> re.Pattern[str]:
    """`example` is text, with brackets round the tokens of the first match. A test holds each pattern to it."""
    compiled = compiled_shape(expression)
    EXAMPLES[compiled] = example
    return compiled


def compiled_shape(expression: str) -> re.Pattern[str]:
    """A regular expression over kinds of token and the phrases of reference_shapes.toml: "label stop? number"."""
    return re.compile(_expanded(expression).replace(" ", ""))


@cache
def _expanded(expression: str) -> str:
    def expansion(match: re.Match[str]) -> str:
        if match[2] is not None:
            return f"[{match[1]}{''.join(_expanded(name).strip('(?:[])') for name in match[2].split())}]"
        return CODES.get(match[0]) or f"(?:{_expanded(_PHRASES[match[0]])})"

    return _NAME_OR_SET.sub(expansion, expression)


@lru_cache(maxsize=1 << 15)
def _code_of(token: str) -> str:
    listed = _MARKS.get(token) or _AS_WRITTEN.get(token) or _IN_ANY_CASE.get(token.lower())
    if not listed and token.isupper() and len(token) > _MOST_BARE_INITIALS:
        listed = _AS_WRITTEN.get(token.capitalize())
    formed = (kind for kind, form in _BY_FORM.items() if form.fullmatch(token))
    return CODES[listed or next(formed, "") or _kind_of_word(token)]


def _kind_of_word(token: str) -> str:
    letters = "".join(filter(str.isalpha, token))
    if not letters:
        return "number" if token[0].isdigit() else "other"
    if letters[0] >= _FIRST_UNSPACED_SCRIPT:
        return "han_name" if 1 < len(token) <= _LONGEST_UNSPACED_NAME else "han"
    if any(map(str.isdigit, token)):
        return "code"
    if not token[0].isupper():
        return "capital" if _PREFIXED_NAME.match(token) else "word"
    if "&" in token:
        return "upper"  # as the journal A&A
    if not token[1:2].isalpha() and len(letters) <= _MOST_BARE_INITIALS and "'" not in token:
        return "one_capital"
    if token.isupper():
        return "caps" if len(letters) <= _MOST_BARE_INITIALS else "upper"
    return "short" if len(token) <= _LONGEST_SHORT_WORD else "capital"


def _quotes(marks: list[re.Match[str]]) -> dict[int, str]:
    """The codes of those that open and close outermost quotations, by place. An apostrophe does neither."""
    codes: dict[int, str] = {}
    last_of_sort = {mark[0] in _SINGLE_QUOTATION_MARKS: mark.start() for mark in marks}
    open_sort, depth = None, 0
    for mark in marks:
        side, sort = _side_of(mark), mark[0] in _SINGLE_QUOTATION_MARKS
        if open_sort is None:
            open_sort, depth = (sort, 0) if side == "quote" else (None, 0)
        elif sort != open_sort and last_of_sort[open_sort] > mark.start():
            continue
        depth += 1 if side == "quote" else -1
        if (side, depth) in (("quote", 1), ("unquote", 0)):
            codes[mark.start()] = CODES[side]
        open_sort = open_sort if depth > 0 else None
    return codes


def _side_of(mark: re.Match[str]) -> str:
    """Languages disagree on which mark opens a quotation, so the spaces round it decide."""
    before, after = mark.string[: mark.start()][-1:], mark.string[mark.end() : mark.end() + 1]
    if mark[0] in _ALWAYS_OPENING + _ALWAYS_CLOSING:
        return "quote" if mark[0] in _ALWAYS_OPENING else "unquote"
    if before == after == " ":
        return _SPACED_QUOTATION_MARKS.get(mark[0], "quote")
    leaning_on = ",:." if mark[0] in _USUALLY_OPENING else ",:"
    follows_a_gap = before in " ([" or (before in leaning_on + _QUOTATION_MARKS and after.isalnum())
    return "quote" if follows_a_gap and after not in ",." else "unquote"
