"""Lists in which the authors, the title and the source each have a line or a paragraph of their own."""

from collections.abc import Sequence

from refcheck.readers.formatted.byline import leading_names
from refcheck.readers.formatted.reference import MARKER, after_marker
from refcheck.readers.limits import MAX_FORMATTED_CHARS

_Line = tuple[int, str]
_MOST_LINES_A_BLOCK = 5
_FEWEST_LINES_A_BLOCK = 2


def with_blocks_joined(lines: Sequence[_Line]) -> Sequence[_Line]:
    """Each block as one line, authors first, if the whole list is made of such blocks. Otherwise the same lines."""
    filled = [(number, text.strip()) for number, text in lines if text.strip()]
    opening = next((i for i, (_, text) in enumerate(filled[:_FEWEST_LINES_A_BLOCK]) if _is_a_byline(text)), None)
    if opening is None:
        return lines
    bylines = [i for i, (_, text) in enumerate(filled) if _is_a_byline(text)]
    starts = [i - opening for i in bylines]
    blocks = [filled[start:end] for start, end in zip(starts, [*starts[1:], len(filled)], strict=True)]
    if not all(_FEWEST_LINES_A_BLOCK <= len(block) <= _MOST_LINES_A_BLOCK for block in blocks):
        return lines
    return [line for block in blocks for line in ((block[0][0], _joined(block, opening)), (block[0][0], ""))]


def _is_a_byline(text: str) -> bool:
    """Only names, with their year perhaps. A name alone needs an initial, or it may be a title or a journal."""
    text = after_marker(text)
    byline = leading_names(text[:MAX_FORMATTED_CHARS])
    is_personal = byline.date or any(mark in byline.authors for mark in (",", ".", " and "))
    return byline.sure and bool(is_personal) and not text[byline.end :].strip(" .:")


def _joined(block: Sequence[_Line], authors_at: int) -> str:
    texts = [text for _, text in block]
    marker = MARKER.match(texts[0])
    texts[0] = texts[0][marker.end() :] if marker else texts[0]
    authors, title = texts.pop(authors_at), texts.pop(0)
    is_whole_line = bool(texts) and not title.startswith(("“", '"'))
    parts = (
        marker[0].strip() if marker else "",
        authors,
        f"“{title.rstrip('.')}.”" if is_whole_line else title,
        *texts,
    )
    return " ".join(filter(None, parts))
