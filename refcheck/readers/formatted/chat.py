"""The shapes in which models list papers, title first or as a table, each rewritten as one labelled line.

Every line keeps its place, so that line numbers hold.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from refcheck.readers.formatted.byline import find_byline, leading_names, starts_with_names
from refcheck.readers.formatted.labelled import field_of, is_labelled
from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.readers.formatted.title import find_title
from refcheck.readers.formatted.tokens import shape_pattern, tokenised
from refcheck.readers.limits import MAX_FORMATTED_CHARS

_EMOJI = r"(?:[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? *)"
_OPENING = pattern(
    rf"(?P<indent> *)(?P<heading>#{{1,6}} +)?(?P<sign>{_EMOJI}|[-*•+] +)?"
    rf"(?:(?P<bold>\*\*)?(?P<number>\d{{1,4}})[.)](?P<closed>\*\*)? +)?{_EMOJI}?",
    "⟦### 1. ⟧Otters",
)
_SET_OFF = pattern(
    r"(\*{1,3})([^*]{3,400})\1|\[[^\[\]]{3,400}\]\(\S{1,500}\)|[“\"][^“”\"]{8,400}[”\"]", "⟦**Otters**⟧ by M. Quill"
)
_LABELLED_LINE = pattern(r"[*_]*([A-Za-z][\w ()/'’]{1,30}?)[*_]*:[*_]* +(.*)", "⟦**Authors:** M. Quill⟧")
_BETWEEN_CELLS = pattern(r"(?<!\\)\||\t", "Otters ⟦|⟧ 2018")
_URL = pattern(
    r"\(?((?:https?://|(?:doi|arXiv): ?(?!http))(?:[^\s()]|\([^\s()]*\))+)\)?", "Tides ⟦(doi:10.5000/otters)⟧", re.I
)
_MARKUP = pattern(r"\[[^\[\]]*\](?=\(http)|\*", "⟦[paper]⟧(https://example.org)")
_BEFORE_A_DATED_ASIDE = pattern(r" (?=\([^()]*\d{4}[^()]*\)$)", "Otters⟦ ⟧(Quill, 2018)")
_SIGN_OF_A_BYLINE = pattern(r"(?<![\w.])[A-Z]\.(?:,| &| \(|$)|et al|\(\d{4}", "Quill, ⟦M. (⟧2018)")
_PART_BREAK = pattern(r" [–—|·-] |—|(?<=\)): |(?<=[a-z]), (?=\w+[A-Z] \d{4})", "Marta Quill⟦, ⟧ICML 2018")
_YEAR = pattern(rf"\(({YEAR})[a-z]?\)[.,:]?", "Quill ⟦(2018).⟧ ICML")
_UNPAIRED_BRACKET = pattern(r"^\((?!.*\).*\w)|(?<!\(\d)(?<!\(\d\d)\)\.?$", "ICML⟦)⟧")
_BEFORE_A_SENTENCE = pattern(r"(?<=\w{5})\. (?=[A-Z]\w* [a-z])|: (?=\w+ [a-z])", "NeurIPS⟦. ⟧It shows why")
_LETTER_OR_DIGIT = pattern(r"\w", "- ⟦O⟧tters")
_MOST_LINES = 12
_MOST_COLUMNS = 30
_FIRST_WORDS = 12  # characters
_PLAIN_WORD = shape_pattern("word", "Tides of ⟦coastal⟧ otters")
_FIGURE = shape_pattern("figure", "ICML ⟦2018⟧")
_SIGN_OF_A_SOURCE = shape_pattern("[figure ordinal code source_word] | any_word stop any_word", "Shore ⟦Review⟧")


class _Lead(NamedTuple):
    number: str
    title: str
    rest: str


def as_labelled_lines(lines: list[str]) -> list[str]:
    lines = list(_without_tables(lines))
    for index, line in enumerate(lines):
        apart = not index or not lines[index - 1].strip()
        if len(line) < MAX_FORMATTED_CHARS and (lead := _lead(line, apart)):
            following = list(_belonging(lines[index + 1 : index + _MOST_LINES], len(line) - len(line.lstrip())))
            details = [text for text in (lead.rest, *following) if text]
            if details and (lead.title.endswith(":") or not lead.rest) and _is_whole_reference(details[0]):
                lines[index] = lead.number + lead.rest if lead.rest else ""  # it was only a caption
            elif labelled := _labelled(lead, details):
                lines[index : index + 1 + len(following)] = [labelled] + [""] * len(following)
    return lines


def _without_tables(lines: list[str]) -> Iterator[str]:
    columns: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in _BETWEEN_CELLS.split(line.strip(" ").strip("|"))]
        fields = [field_of("title" if cell.strip("*").lower() == "paper" else cell) for cell in cells[:_MOST_COLUMNS]]
        if len(cells) > 1 and "title" in fields:
            columns, line = fields, ""
        elif len(cells) > 1 and columns:
            listed = (f"{name.title()}: {cell}" for name, cell in zip(columns, cells, strict=False) if name and cell)
            line = "- " + " ".join(listed) if _LETTER_OR_DIGIT.search(line) else ""
        else:
            columns = []
        yield line.expandtabs(4)


def _lead(line: str, apart: bool) -> _Lead | None:
    """A title that opens an item: as a heading, in bold or quotes, as a link, or behind its label."""
    opening = _OPENING.match(line)
    if not (opening and (apart or opening[0].strip())):
        return None
    reopened = "**" if opening["bold"] and not opening["closed"] else ""
    text = reopened + line[opening.end() :].strip()
    number = f"{opening['number']}. " if opening["number"] else "- "
    if (label := _LABELLED_LINE.match(text)) and field_of(label[1]):
        alone = field_of(label[1]) == "title" and not is_labelled(" " + label[2].replace("*", ""))
        return _Lead(number, label[2].strip("*"), "") if alone else None
    set_off = _SET_OFF.match(text)
    if not (set_off or opening["heading"]):
        return None
    title, rest = (set_off[0], text[set_off.end() :]) if set_off else (text, "")
    links = " ".join(_URL.findall(title))
    title, *aside = _BEFORE_A_DATED_ASIDE.split(_URL.sub("", title).strip('*[]“”" '))
    is_a_list = starts_with_names(title) and (", " in title or " & " in title)
    if _SIGN_OF_A_BYLINE.search(title) or (is_a_list and not _lower_case_words(title) and ":" not in title):
        return None  # the authors are in bold
    return _Lead(
        number, f"{title}:" if rest.startswith(":") else title, " ".join([*aside, rest.lstrip(" :,."), links]).strip()
    )


def _belonging(lines: list[str], indent: int) -> Iterator[str]:
    """The lines after a title that are about it, without their bullets."""
    for index, line in enumerate(lines):
        ahead = line if line.strip() else next(filter(str.strip, lines[index:]), "")
        opening = _OPENING.match(ahead)
        text = ahead[opening.end() :].strip() if opening else ""
        label = _LABELLED_LINE.match(text)
        field = field_of(label[1]) if label else ""
        if (
            not (opening and _LETTER_OR_DIGIT.search(text))
            or opening["heading"]
            or opening["number"]
            or field == "title"
        ):
            return
        if not (field or len(opening["indent"]) > indent or (line.strip() and not opening["sign"])):
            return
        if index and not label and (_is_whole_reference(text) or _lead(line, apart=False)):
            return
        yield text if line.strip() else ""


def _is_whole_reference(text: str) -> bool:
    text = text[:MAX_FORMATTED_CHARS].replace("*", "")
    byline = find_byline(text)
    title = find_title(text, byline)
    worded = len(title.text.split()) > 2 and not (_names_a_source(title.text) and not _lower_case_words(title.text))
    return byline.sure and worded and bool(title.rest) and not _PART_BREAK.match(text, byline.end)


def _labelled(lead: _Lead, details: list[str]) -> str:
    """Empty if nothing shows that the title is a paper's."""
    fields, parts = {}, []
    details = [_MARKUP.sub("", detail) for detail in details]
    for detail in details:
        label = _LABELLED_LINE.match(detail)
        if label and field_of(label[1]):
            fields[field_of(label[1])] = _URL.sub("", label[2])
        elif not label or label[1].endswith(")"):
            parts += _PART_BREAK.split(" " + detail)
    fields = _unlabelled([_URL.sub("", part) for part in parts], "authors" in fields) | fields
    if not (fields.get("authors") or (fields.get("year") and len(lead.title.split()) > 3)):
        return ""
    listed = "".join(f" {name.title()}: {value}" for name, value in fields.items() if value and name != "link")
    return f"{lead.number}Title: {lead.title.rstrip(':,')}{listed} {' '.join(_URL.findall(' '.join(details)))}"


def _unlabelled(parts: list[str], has_authors: bool) -> dict[str, str]:
    """The authors, the year and the venue, in whatever follows a title. Sentences about the paper are dropped."""
    year = next(filter(None, map(_YEAR.search, parts)), None)
    pieces = (piece for part in parts for piece in _YEAR.split(part)[::2])
    cleaned = (_UNPAIRED_BRACKET.sub("", piece.strip(" ,;")) for piece in pieces)
    texts = [text.removeprefix("by ").removeprefix("By ") for text in islice(filter(None, cleaned), _MOST_LINES)]
    fields = {"year": year[1] if year else ""}
    may_be_names = bool(texts) and not has_authors and not _names_a_source(texts[0][:_FIRST_WORDS].replace(". ", " "))
    if may_be_names and (byline := leading_names(texts[0])).sure:
        # A list that is closed by a year, a dash or a line's end needs no "and" to show where it ends.
        closed = len(texts) > 1 and not (_lower_case_words(texts[0]) or _FIGURE.search(tokenised(texts[0]).shape))
        whole = closed and not (_names_a_source(texts[0].replace(". ", " ")) or _lower_case_words(texts[1]) > 2)
        fields |= {"authors": texts[0] if whole else byline.authors, "year": fields["year"] or byline.date}
        texts[0] = "" if whole else texts[0][byline.end :].lstrip(" ,.;")
    sentences = (_BEFORE_A_SENTENCE.split(text)[0] for text in texts)
    return fields | {"venue": ", ".join(text for text in sentences if text and _lower_case_words(text) < 2)}


def _names_a_source(text: str) -> bool:
    return _SIGN_OF_A_SOURCE.search(tokenised(text).shape) is not None


def _lower_case_words(text: str) -> int:
    return len(_PLAIN_WORD.findall(tokenised(text).shape))
