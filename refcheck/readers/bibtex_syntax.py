"""The structure of a BibTeX file: its entries, and where each field's value stands in the text."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from refcheck.errors import ReadError
from refcheck.readers.limits import MAX_ENTRIES, MAX_FIELD_CHARS, MAX_NESTING, too_many_entries

# Its warnings repeat what we report as problems, with line numbers that drift.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_HEAD = re.compile(r"@\s*(\w+)\s*([{(])\s*")
_LOOSE_HEAD = re.compile(r"^[ \t]*@[ \t]*\w+\s*[{(]", re.M)
_WITHOUT_BRACE = re.compile(r"^[ \t]*@(?!comment)\w+\W+[\w:-]+,", re.M | re.I)  # "@article key,"
_STRAY_FIELD = re.compile(r"^[ \t]*(?:author|title|year|journal|booktitle|doi)\s*=", re.M | re.I)
STRAY = "stray"  # the type of fields that stand between entries
_KEY = re.compile(r"([^,={}\n]*?)\s*(?:,|(?=[})]\Z))")
_FIELD_NAME = re.compile(r"[\s,]*([^\s=,{}\"#()]+)\s*=\s*")
_BARE = re.compile(r"[^\s,#{}\"()=]+")
_AFTER_PIECE = re.compile(r"\s*(#\s*|,|[})]\Z)")
_END = re.compile(r"[\s,]*[})]\Z")
# Most fields are one short piece with no braces inside, and reading those in one step halves the time.
_PLAIN_FIELD = re.compile(_FIELD_NAME.pattern + r'(\{[^{}\\]{0,9999}\}|"[^{}"\\]{0,9999}")\s*,')
_DELIMITER = re.compile(r'\\[\\{}"]|[{}"]')
_COMMENT_CONTEXT = re.compile(r'^[ \t]*@[ \t]*\w+\s*[{(]|\\.|[{}"%]', re.M)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.M)


class Piece(NamedTuple):
    """One part of a `#` concatenation."""

    text: str
    is_macro: bool


class RawField(NamedTuple):
    pieces: tuple[Piece, ...]
    start: int  # offsets of the whole value, delimiters included
    end: int
    line: int


@dataclass(frozen=True, slots=True)
class RawEntry:
    """An entry or a @string. Names are lower-case; `error` says why it could not be read."""

    type: str
    key: str
    line: int
    fields: dict[str, RawField]
    error: str = ""


class _BrokenError(Exception):
    pass


class _Lines:
    def __init__(self, text: str) -> None:
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def scan(text: str, file: str) -> Iterator[RawEntry]:
    """Every entry and @string in file order. Offsets refer to `text` as given."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    lines = _Lines(text)
    if conflict := _CONFLICT.search(text):
        raise ReadError(file, "holds a merge-conflict marker; resolve the conflict first", lines.at(conflict.start()))
    if next(islice(_HEAD.finditer(text), MAX_ENTRIES, None), None):
        raise too_many_entries(file)
    cuts = [0, *(head.start() for head in _LOOSE_HEAD.finditer(text)), len(text)]
    stretches = [_LOOSE_HEAD.sub(_tight_head, _without_comments(text[a:b]), count=1) for a, b in pairwise(cuts)]
    text = "".join(stretches)
    yield from filter(None, (_block(text, start, end, lines) for start, end in _split(text)))


def _split(text: str) -> list[tuple[int, int]]:
    """Where each entry, comment and broken piece starts and ends."""
    from bibtexparser.model import ParsingFailedBlock
    from bibtexparser.splitter import Splitter

    spans: list[tuple[int, int]] = []
    has_failed = False
    for block in Splitter(text).split().blocks:
        raw = (block.raw or "").strip()
        if not raw.endswith("}"):  # a broken block may end with the opening of the next
            raw = re.sub(r"(?<=.)@\w*$", "", raw, flags=re.S)
        start = text.index(raw, spans[-1][1] if spans else 0)
        end = start + len(raw)
        # It gives up within an entry at what BibTeX forgives, as a doubled comma. The rest of the entry follows.
        spans.append((spans.pop()[0] if has_failed and not raw.startswith("@") else start, end))
        has_failed = type(block) is ParsingFailedBlock
    return spans


def _block(text: str, start: int, end: int, lines: _Lines) -> RawEntry | None:
    if head := _HEAD.match(text, start, end):
        return None if head[1].lower() in ("comment", "preamble") else _entry(text, head, end, lines)
    if broken := _WITHOUT_BRACE.search(text, start, end):
        return RawEntry("", "", lines.at(broken.start()), {}, "it has no opening brace")
    if stray := _STRAY_FIELD.search(text, start, end):
        return RawEntry(STRAY, "", lines.at(stray.start()), {})
    return None


def _tight_head(match: re.Match[str]) -> str:
    """BibTeX allows space within "@ article {", and the splitter does not. The space moves; no offset does."""
    head = match[0].lstrip()
    return match[0].removesuffix(head) + "".join(head.split()) + "".join(re.findall(r"\s", head))


def _without_comments(text: str) -> str:
    """Blank each % comment that is outside a value, keeping every offset."""
    if "%" not in text:
        return text
    kept, cursor, depth, quoted = [], 0, 0, False
    for mark in _COMMENT_CONTEXT.finditer(text):
        token, at = mark[0], mark.start()
        if at < cursor:
            continue
        if token == "%" and depth <= 1 and not quoted:
            end = text.find("\n", at)
            end = len(text) if end < 0 else end
            kept += [text[cursor:at], " " * (end - at)]
            cursor = end
        elif token.lstrip().startswith("@"):
            depth, quoted = 1, False
        elif token == '"':
            quoted ^= depth == 1
        elif token in "{}":
            depth = max(0, depth + (1 if token == "{" else -1))
    return "".join(kept) + text[cursor:]


def _entry(text: str, head: re.Match[str], end: int, lines: _Lines) -> RawEntry:
    kind, line, position, key = head[1].lower(), lines.at(head.start()), head.end(), ""
    if kind != "string" and (found := _KEY.match(text, position, min(end, position + 1000))):
        key, position = found[1], found.end()
    fields: dict[str, RawField] = {}
    try:
        while not _END.match(text, position, end):
            if plain := _PLAIN_FIELD.match(text, position, end):
                value = RawField((Piece(plain[2][1:-1], False),), *plain.span(2), lines.at(plain.start(1)))
                fields.setdefault(plain[1].lower(), value)
                position = plain.end()
                continue
            if not (name := _FIELD_NAME.match(text, position, end)):
                rest = text[position:end].strip(" \t\r\n,")
                raise _BrokenError(f"expected a field at '{rest.splitlines()[0][:30]}'" if rest else "it is not closed")
            pieces, value_end, position = _value(text, name, end, lines)
            value = RawField(pieces, name.end(), value_end, lines.at(name.start(1)))
            fields.setdefault(name[1].lower(), value)  # BibTeX keeps the first of a repeated field
    except _BrokenError as error:
        return RawEntry(kind, key, line, fields, str(error))
    return RawEntry(kind, key, line, fields)


def _value(text: str, name: re.Match[str], end: int, lines: _Lines) -> tuple[tuple[Piece, ...], int, int]:
    """The pieces of a value, where the value ends and where the next field may start."""
    pieces, position = [], name.end()
    try:
        while True:
            if text.startswith(("{", '"'), position, end):
                piece_end = _closing(text, position, end)
                pieces.append(Piece(text[position + 1 : piece_end - 1], False))
            else:
                bare = _BARE.match(text, position, end)
                piece_end = bare.end() if bare else position
                pieces.append(Piece(text[position:piece_end], text[position:piece_end][:1].isalpha()))
            if piece_end - name.end() > MAX_FIELD_CHARS:
                raise _BrokenError(f"is longer than the limit of {MAX_FIELD_CHARS:,} characters")
            if not (after := _AFTER_PIECE.match(text, piece_end, end)):
                more = text[piece_end:end].strip()
                raise _BrokenError("is not followed by a comma" if more else "or the entry lacks its closing brace")
            if not after[1].startswith("#"):
                return tuple(pieces), piece_end, after.start(1)
            position = after.end()
    except _BrokenError as error:
        raise _BrokenError(f"the value of '{name[1]}' on line {lines.at(name.start(1))} {error}") from None


def _closing(text: str, start: int, end: int) -> int:
    depth, closer = 0, "}" if text[start] == "{" else '"'
    for mark in _DELIMITER.finditer(text, start + 1, end):
        if mark[0] == closer and depth == 0:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth > MAX_NESTING:
            raise _BrokenError(f"nests braces deeper than the limit of {MAX_NESTING}")
    raise _BrokenError("is never closed")
