"""The right value of a field, as BibTeX, keeping as much of what the user wrote as is right."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from refcheck.judge.authors import align
from refcheck.judge.people import is_within
from refcheck.model import Field, Name, Record, Reference
from refcheck.readers.bibtex import split_authors
from refcheck.readers.files import readable
from refcheck.schemes import IDENTIFIERS
from refcheck.text.latex import latex_to_text
from refcheck.text.names import is_group
from refcheck.text.spelling import is_typo, standard_word
from refcheck.text.to_latex import is_in_sentence_case, name_to_latex, protected, text_to_latex
from refcheck.text.words import STOP_WORDS, squash

_MOST_ADDED_AUTHORS = 30
_DAMAGE = re.compile(r"\ufffd|\?\w")
_Span = tuple[int, int]


class NoSafeValueError(ValueError):
    """The record has nothing that may take the field's place."""


def corrected(name: Field, written: str, reference: Reference, record: Record) -> str:
    """`written` is the value without its delimiters. Raises NoSafeValueError, or NeedsSetUpError for a character."""
    if name == "isbn" or (name == "pmid" and not reference.pmid.isdecimal()):  # which binding or archive was meant?
        raise NoSafeValueError
    value = record.text_of(name) or (record.article_number if name == "pages" else "")
    if not value or _DAMAGE.search(value):
        raise NoSafeValueError
    if name == "title":
        return _title(written, value)
    if name == "authors":
        return _authors(written, reference, record)
    if name == "pages":
        dash = "-" if re.search(r"\w-\w", written) else "--"
        ends = re.split(r"\s*[-–—]+\s*", value)
        if len(ends[0]) == len(ends[-1]) and ends[0] > ends[-1]:
            raise NoSafeValueError
        return dash.join(map(text_to_latex, ends))
    if name in IDENTIFIERS:
        if re.search(r"[{}\\\"%#]", value):
            raise NoSafeValueError
        link = re.match(r"(?:https?://(?:dx\.)?doi\.org/|doi:|arxiv:)?", written, re.I)
        return (link[0] if link else "") + (value.replace("_", r"\_") if r"\_" in written else value)
    return text_to_latex(value)


def _title(written: str, title: str) -> str:
    """Only words that stand in the place of others are replaced. None is cut, and braces, maths and spelling stay."""
    spans = _words(written)
    if len(spans) == 1 and written.startswith("{") and written.endswith("}") and " " in written:
        return "{" + _title(written[1:-1], title) + "}"
    old, new = [written[start:end] for start, end in spans], title.split()
    if title.isupper():
        new = [word.capitalize() if written.istitle() else word.lower() for word in new]
    in_sentence_case = is_in_sentence_case(new)
    edited, cursor = "", 0
    for ours, theirs in _changed_runs([_key(latex_to_text(readable(word))) for word in old], list(map(_key, new))):
        replaced = " ".join(old[ours])
        if "$" in replaced or r"\(" in replaced or not (new[theirs] and replaced):
            raise NoSafeValueError
        has_names = in_sentence_case or "{" in re.sub(r"\{\\.*?\}", "", replaced)
        numbered = enumerate(new[theirs], theirs.start)
        words = " ".join(protected(word, every_capital=has_names and place > 0) for place, word in numbered)
        edited, cursor = edited + written[cursor : spans[ours][0][0]] + words, spans[ours][-1][1]
    return edited + written[cursor:]


def _key(word: str) -> str:
    return standard_word(squash(word))


def _changed_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Those that differ by more than a typo, a hyphen or a small word, which may be the record's doing."""
    i = j = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        ours, theirs = "".join(old[i : block.a]), "".join(new[j : block.b])
        is_small_word = not (ours and theirs) and ours + theirs in STOP_WORDS
        if not (ours == theirs or is_small_word or is_typo(ours, theirs)):
            yield slice(i, block.a), slice(j, block.b)
        i, j = block.a + block.size, block.b + block.size


def _words(latex: str) -> list[_Span]:
    """The spans of the words, with a group in braces or a formula as one."""
    spans, start, depth, in_math = [], None, 0, False
    for mark in re.finditer(r"\\.|[\s\S]", latex + " "):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == "$":
            in_math = not in_math
        if not mark[0].isspace() or (mark.start() < len(latex) and (depth or in_math)):
            start = mark.start() if start is None else start
        elif start is not None:
            spans.append((start, mark.start()))
            start = None
    return spans


def _authors(written: str, reference: Reference, record: Record) -> str:
    """Strangers go and those who were left out come in. Everyone else stays as written, and in the same order."""
    pieces = list(split_authors(written))
    ending = [pieces.pop()] if pieces[-1].lower() == "others" else []
    cited, listed = reference.authors, record.authors
    if record.et_al or len(pieces) != len(cited) or bool(ending) != reference.et_al:
        raise NoSafeValueError
    places = {i: place.position for i, place in align(cited, listed).items()}
    stays = [i for i, name in enumerate(cited) if i in places or is_group(str(name)) or _is_among(name, listed)]
    wanted = range(min(len(cited), len(listed))) if ending else range(len(listed))
    taken = set(places.values())
    added = [j for j in wanted if j not in taken and not is_group(str(listed[j])) and not _is_among(listed[j], cited)]
    is_run_into_another = any(squash(str(listed[j])) in squash(written) for j in added)
    if len(added) > _MOST_ADDED_AUTHORS or is_run_into_another or not places:
        raise NoSafeValueError
    names = []
    for i in stays:
        while added and added[0] < places.get(i, 0):
            names.append(name_to_latex(listed[added.pop(0)], family_first="," in pieces[0]))
        names.append(pieces[i])
    names += [name_to_latex(listed[j], family_first="," in pieces[0]) for j in added]
    separator = re.search(r"\s+and\s+", written)
    return (separator[0] if separator else " and ").join(names + ending)


def _is_among(name: Name, others: Sequence[Name]) -> bool:
    return any(is_within(name, other) for other in others)
