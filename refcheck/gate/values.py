"""The right value of a field, as BibTeX, keeping as much of what the user wrote as is right."""

import re

from rapidfuzz.distance import Indel

from refcheck.judge.authors import align
from refcheck.model import Field, Name, Record, Reference
from refcheck.readers.bibtex import split_authors
from refcheck.text.latex import latex_to_text, text_to_latex
from refcheck.text.words import is_latin, squash

_MOST_AUTHORS = 100


def corrected(name: Field, written: str, reference: Reference, record: Record) -> str:
    """`written` is the value without its delimiters. Raises ValueError if there is no safe way to write it."""
    value = record.text_of(name) or (record.article_number if name == "pages" else "")
    if not value or re.search(r"\ufffd|\?\w", value):
        raise ValueError("the record has no sound value")
    if name == "title":
        return _title(written, value)
    if name == "authors":
        return _authors(written, reference, record)
    if name == "pages":
        single_dash = re.search(r"\w-\w", written) is not None
        return (
            _latex(re.sub(r"\s*[-–—]+\s*", "-", value)).replace("{-}", "-").replace("-", "-" if single_dash else "--")
        )
    if name in ("doi", "arxiv"):
        if re.search(r"[{}\\\"%#]", value):
            raise ValueError("BibTeX cannot hold it as it is")
        link = re.match(r"(?:https?://(?:dx\.)?doi\.org/|doi:|arxiv:)?", written, re.I)
        return (link[0] if link else "") + (value.replace("_", r"\_") if r"\_" in written else value)
    return _latex(value)


def _latex(text: str) -> str:
    return text_to_latex(text) if is_latin(text) else re.sub(r"[&%#_$]", r"\\\g<0>", re.sub(r'[{}\\"]', "", text))


def _title(written: str, title: str) -> str:
    """Only the words that differ are replaced, so that braces, macros and line breaks stay."""
    if len(_words(written)) == 1 and written.startswith("{") and written.endswith("}") and " " in written:
        return "{" + _title(written[1:-1], title) + "}"
    old, new = _words(written), title.split()
    keys = [squash(latex_to_text(written[start:end])) for start, end in old]
    if title.isupper():
        new = [word.capitalize() if written.istitle() else word.lower() for word in new]
    edited, cursor = "", 0
    blocks = Indel.opcodes(keys, list(map(squash, new))).as_matching_blocks()
    i = j = 0
    for block in blocks:
        if (i, j) != (block.a, block.b):
            words = " ".join(map(_protected, new[j : block.b]))
            start = old[i][0] if i < block.a else old[i - 1][1] if i else 0
            end = old[block.a - 1][1] if i < block.a else start
            if i == block.a:
                words = " " + words if i else words + " "
            elif not words:  # the space goes with the words
                start, end = (old[i - 1][1], end) if i else (start, old[block.a][0] if block.size else end)
            edited, cursor = edited + written[cursor:start] + words, end
        i, j = block.a + block.size, block.b + block.size
    return edited + written[cursor:]


def _words(latex: str) -> list[tuple[int, int]]:
    """The spans of the words, with a group in braces or a formula as one."""
    spans, start, depth, in_math = [], None, 0, False
    for mark in re.finditer(r"\\.|[\s\S]", latex + " "):
        depth += (mark[0] == "{") - (mark[0] == "}")
        in_math ^= mark[0] == "$"
        if not mark[0].isspace() or (mark.start() < len(latex) and (depth or in_math)):
            start = mark.start() if start is None else start
        elif start is not None:
            spans.append((start, mark.start()))
            start = None
    return spans


def _protected(word: str) -> str:
    """Styles turn capitals to lower case, which spoils an acronym."""
    return "{" + _latex(word) + "}" if re.search(r"(?<=[^-\s])[A-Z]", word) else _latex(word)


def _authors(written: str, reference: Reference, record: Record) -> str:
    if record.et_al:
        raise ValueError("the record's list is incomplete")
    pieces = [piece for piece in split_authors(written) if piece.lower() != "others"]
    places = align(reference.authors, record.authors) if len(pieces) == len(reference.authors) else {}
    kept = {place.position: pieces[index] for index, place in places.items()}
    count = min(max(len(reference.authors), 1) if reference.et_al else len(record.authors), _MOST_AUTHORS)
    names = [kept.get(j) or _name(name, "," in pieces[0]) for j, name in enumerate(record.authors[:count])]
    separator = re.search(r"\s+and\s+", written)
    return (separator[0] if separator else " and ").join(names + ["others"] * (count < len(record.authors)))


def _name(name: Name, family_first: bool) -> str:
    family, given = (_latex(part.title() if part.isupper() and len(part) > 3 else part) for part in name)
    if not given or re.search(r",|\band\b", family + " " + given):
        return "{" + f"{given} {family}".strip() + "}"
    return f"{family}, {given}" if family_first or " " in family else f"{given} {family}"
