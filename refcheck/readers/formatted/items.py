"""The lines of a list, gathered into items: numbered, bulleted, wrapped, or among prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from refcheck.readers.formatted.byline import Byline, leading_names, opens_with_names_and_date, starts_with_names
from refcheck.readers.formatted.labelled import field_of
from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.readers.formatted.reference import MARKER
from refcheck.readers.limits import MAX_FORMATTED_CHARS
from refcheck.text.words import STOP_WORDS, tidy

DITTO = pattern(
    r"[—―_–-]+(?=[.,:]| ?\(| \d{4}| and | & |/)|(?:[Dd](?:ers|ies)\.|[Ii]dem\b|[Ee]adem\b|Id\.)", "⟦———⟧. (2019). Kelp"
)
DATE = pattern(rf"(?<![\d/]){YEAR}(?!\d)|\(n\. ?d\.\)|\bin press\b", "Quill, M. (⟦2018⟧)")
IDENTIFIER = pattern(r"10\.\d{4,9}/|arxiv(?::|\.org/)", "doi:⟦10.5000/⟧otters", re.I)
_VERB_AND_MORE = pattern(r"^,? ([a-z]+) [a-z]", "⟦ showed t⟧hat otters dive")
_ONLY_A_DOI = pattern(r"^\W*(?:doi: ?)?10\.\d{4}\S+$", "⟦doi:10.5000/otters⟧")
_BARE_NUMBER = pattern(r"(?P<tag>)(?P<number>\d{1,4}) ?(?=[^\W\da-z])", "⟦7 ⟧Otter Study Group")
_BREAK = pattern(r"\s*(?:#{1,6} [^\d].*|[-=*_~`]{3,}\w*)?\s*", "⟦## Classics⟧")
_FINISHED = pattern(r"(?:(?<!\b[A-Z])\.[”\"]?|[\d\]]|\d\)|://\S+)[*_]*$", "Tides, 41, 379–423⟦.⟧")
_BROKEN_AT_A_DASH = pattern(r"\w[-–]$", "37⟦9–⟧")
_BROKEN_LINK = pattern(r"(?:https?:|10\.\d{4,9}/|\b10\.(?:\d{4,9})?$)\S*(?<=[/._:=?(-])$", "⟦https://doi.org/⟧")
_REST_OF_A_LINK = pattern(r"^(?:[a-z\d/]|\S*\d\S*$)", "⟦S0022-2836⟧")
_SIGN_OF_A_PERSON = pattern(r"\b[A-Z]{1,3}\b[.,]|^\w+, \w+\.|\b(?:and|et al)\b", "Quill ⟦MJ.⟧")
_DIGIT = pattern(r"\d", "Qui⟦1⟧8")
_LOWER_CASE_WORD = pattern(r"\b[a-z]+\b", "A ⟦good⟧ start")
_SMALL_WORDS_BUT_VERBS = STOP_WORDS - {"is", "are", "be"}
_LARGEST_GAP = 3
_LONGEST_ENDING = 500  # characters
_SHORTEST_TITLE = 10
_MOST_OPENING_LINES = 20
_FEWEST_WORDS_OF_A_REMARK = 4
_FEWEST_WORDS_AFTER_PLAIN_NAMES = 8
_LEAST_SHARE_DATED = 0.8
_WIDEST_WRAPPING = 150  # characters
_LEAST_SHARE_OF_INDENTS = 1 / 8


@dataclass
class Item:
    line: int
    indent: int
    marker: re.Match[str] | None
    lines: list[str] = field(default_factory=list)
    dated: bool = False  # a year has been seen

    @cached_property
    def text(self) -> str:
        """Not to be asked for until the item has all of its lines."""
        parts, last = [], ""
        for line, following in zip(self.lines, [*self.lines[1:], ""], strict=True):
            last = (last + line).rpartition(" ")[2][-_LONGEST_ENDING:]
            runs_on = _BROKEN_AT_A_DASH.search(last) or (_BROKEN_LINK.search(last) and _REST_OF_A_LINK.match(following))
            last = last if runs_on else ""
            parts.append(line if runs_on else line + " ")
        return "".join(parts).strip()


def items_of(lines: Sequence[tuple[int, str]], hanging: bool) -> Iterator[Item]:
    """`hanging`: it is known that an indented line goes on with the item above, and that no other does."""
    item: Item | None = None
    count = 0  # the number of the last numbered item
    hanging = hanging or _has_hanging_indents([line for _, line in lines])
    unwrapped = not hanging and _has_a_line_each([line for _, line in lines])
    for number, line in lines:
        if _BREAK.fullmatch(line):
            yield from [item] if item else []
            item = None
            continue
        indent = len(line) - len(line.lstrip())
        line = tidy(line).lstrip("# ")
        marker = MARKER.match(line) or _next_bare_number(line, count, item)
        hangs = item is not None and hanging and not item.marker and indent > item.indent and item.dated
        if marker and item and (hangs or not is_next_marker(marker, count)):
            marker = None
        count = int(marker["number"]) if marker and marker["number"] else count
        text = line[marker.end() :] if marker else line
        stands_alone = unwrapped and item is not None and item.dated and not indent and DATE.search(text)
        if item is None or stands_alone or not _continues(item, text, indent, marker is not None, hanging):
            yield from [item] if item else []
            item = Item(number, indent, marker)
        item.lines.append(text)
        item.dated = item.dated or bool(DATE.search(text) or IDENTIFIER.search(text))
    yield from [item] if item else []


def opens_reference(text: str) -> bool:
    text = text[:MAX_FORMATTED_CHARS].replace("*", "")
    if DITTO.match(text) or _ONLY_A_DOI.match(text):
        return True
    byline = leading_names(text)
    if text.startswith("In ") or not byline.sure or is_sentence(text, byline):
        return False
    rest = text[byline.end :].strip(" .,")
    is_personal = _SIGN_OF_A_PERSON.search(byline.authors + text[byline.end :][:1]) and not rest[:1].isdigit()
    return bool(byline.date and rest) or bool(is_personal) or len(rest.split()) >= _FEWEST_WORDS_AFTER_PLAIN_NAMES


def is_sentence(text: str, byline: Byline) -> bool:
    """As "Quill (2018) showed that otters dive". Names with initials may have run on into a title, and no verb."""
    more = _VERB_AND_MORE.match(text[byline.end :])
    is_within_a_title = more and more[1] in _SMALL_WORDS_BUT_VERBS and _SIGN_OF_A_PERSON.search(byline.authors)
    return more is not None and not is_within_a_title


def is_finished(line: str) -> bool:
    """Whether a reference may end as this line does."""
    return _FINISHED.search(line[-_LONGEST_ENDING:]) is not None


def is_remark(text: str) -> bool:
    is_wordy = len(_LOWER_CASE_WORD.findall(text)) >= _FEWEST_WORDS_OF_A_REMARK
    return is_wordy and not _DIGIT.search(text) and not starts_with_names(text[:MAX_FORMATTED_CHARS])


def _has_a_line_each(lines: list[str]) -> bool:
    """Whether nothing was wrapped, so that most lines are whole references."""
    filled = [line for line in lines if line.strip()]
    dated = list(filter(DATE.search, filled))
    return len(dated) >= _LEAST_SHARE_DATED * len(filled) and any(len(line) > _WIDEST_WRAPPING for line in dated)


def _has_hanging_indents(lines: list[str]) -> bool:
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    deeper = [after for before, after in pairwise(indents) if after > before]
    return len(deeper) > len(indents) * _LEAST_SHARE_OF_INDENTS


def _next_bare_number(line: str, count: int, above: Item | None) -> re.Match[str] | None:
    """In a list numbered without a mark, the next number opens an item even if no person's name follows it."""
    is_bare = above is not None and above.marker is not None and above.marker[0].strip().isdecimal()
    marker = _BARE_NUMBER.match(line) if is_bare else None
    return marker if marker and int(marker["number"]) == count + 1 else None


def is_next_marker(marker: re.Match[str], count: int) -> bool:
    """A wrapped line may start with "2017." or "[Online]" without being a new item."""
    if marker["number"]:
        step = int(marker["number"]) - count
        rest = marker.string[marker.end() :][:MAX_FORMATTED_CHARS]
        is_after_a_gap = step > 0 and not DATE.match(marker["number"]) and starts_with_names(rest)
        return marker["number"] == "1" or (count > 0 and (0 <= step <= _LARGEST_GAP or is_after_a_gap))
    return not marker["tag"] or (bool(_DIGIT.search(marker["tag"])) and not marker["tag"].startswith("arXiv"))


def _continues(item: Item, text: str, indent: int, marked: bool, hanging: bool) -> bool:
    if ":" in text and field_of(text.partition(":")[0]) not in ("", "title"):
        return True
    if marked:
        return False
    if item.marker:
        apart = (is_remark(text) and not text[:1].islower()) or (hanging and not indent)
        is_another = not indent and opens_with_names_and_date(text[:MAX_FORMATTED_CHARS])
        return not (item.dated and ((apart and is_finished(item.lines[-1])) or is_another) and _has_title(item))
    if hanging:
        return indent > item.indent
    if not item.dated:
        return not item.lines[-1].endswith(":") and not (is_remark(item.lines[0]) and opens_reference(text))
    return not (
        opens_reference(text) and (is_finished(item.lines[-1]) or leading_names(text[:MAX_FORMATTED_CHARS]).date)
    )


def _has_title(item: Item) -> bool:
    opening = " ".join(item.lines[:_MOST_OPENING_LINES])[:MAX_FORMATTED_CHARS]
    return len(opening) > leading_names(opening).end + _SHORTEST_TITLE
