"""Edits to a file's text, applied and shown as a diff. Every other byte stays."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from refcheck.readers.files import Decoded

CONTEXT = 3  # lines


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, edits: Sequence[Edit], offset: int = 0) -> str:
    """`text` starts at `offset` of what the edits refer to."""
    pieces, cursor = [], 0
    for edit in sorted(edits):
        pieces += [text[cursor : edit.start - offset], edit.text]
        cursor = edit.end - offset
    return "".join(pieces) + text[cursor:]


def encoded_like(data: bytes, before: Decoded, after: str) -> bytes:
    """In the encoding of `data`, with its byte-order mark if it has one."""
    family = before.encoding.removesuffix("-sig")
    codecs = (f"{family}-le", f"{family}-be") if family in ("utf-16", "utf-32") else (family,)
    codec = next(codec for codec in codecs if data.endswith(before.exact.encode(codec, "surrogateescape")))
    return data.removesuffix(before.exact.encode(codec, "surrogateescape")) + after.encode(codec, "surrogateescape")


class _Change(NamedTuple):
    first: int  # line, from 0
    stop: int
    edits: list[Edit]


def unified_diff(text: str, edits: Sequence[Edit], file: str) -> Iterator[str]:
    """From the edits themselves, since comparing the two texts takes more than linear time."""
    lines = text.removesuffix("\n").split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    changes: list[_Change] = []
    for edit in sorted(edits):
        first, stop = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end)
        earlier = changes.pop() if changes and first < changes[-1].stop else _Change(first, stop, [])
        earlier.edits.append(edit)
        changes.append(earlier._replace(stop=stop))
    hunks: list[list[_Change]] = []
    for change in changes:
        if not hunks or change.first - hunks[-1][-1].stop > 2 * CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    yield from (f"--- {file}", f"+++ {file}") if hunks else ()
    growth = 0
    for hunk in hunks:
        first = cursor = max(0, hunk[0].first - CONTEXT)
        stop = min(len(lines), hunk[-1].stop + CONTEXT)
        body = []
        for change in hunk:
            old = lines[change.first : change.stop]
            new = spliced("\n".join(old), change.edits, starts[change.first]).split("\n")
            body += [*_marked(" ", lines[cursor : change.first]), *_marked("-", old), *_marked("+", new)]
            cursor = change.stop
        body += _marked(" ", lines[cursor:stop])
        length = len([line for line in body if not line.startswith("-")])
        yield f"@@ -{first + 1},{stop - first} +{first + growth + 1},{length} @@"
        yield from body
        growth += length - (stop - first)


def _marked(mark: str, lines: Sequence[str]) -> list[str]:
    return [mark + line for line in lines]
