"""Which items of a list are references, and what of the list could not be read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from refcheck.model import Bibliography, Problem, Reference
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.formatted.blocks import with_blocks_joined
from refcheck.readers.formatted.byline import find_byline, leading_names
from refcheck.readers.formatted.chat import as_labelled_lines
from refcheck.readers.formatted.items import DATE, DITTO, IDENTIFIER, Item, is_remark, is_sentence, items_of
from refcheck.readers.formatted.labelled import is_labelled
from refcheck.readers.formatted.manuscript import densest_run, is_heading, list_section
from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.readers.formatted.reference import parse_reference
from refcheck.readers.formatted.styles import in_common_form, works_in
from refcheck.readers.limits import MAX_ENTRIES, MAX_FORMATTED_CHARS, too_many_entries

_SHORTEST_LIST = 3
_LONGEST_AFTER_AUTHORS = 500  # characters
_SHORTEST_AFTER_AUTHORS = 20
_SHARE_IN_A_PLAIN_LIST = 0.75  # of its items are references
_QUOTED_CHARS = 80
_LINK = pattern(r"://|www\.", "https⟦://⟧example.org")
_LABEL_OF_A_MARKER = pattern(r"\w+", "[⟦12⟧]")
_MARK_AND_TITLE = pattern(r"^[.,:] [“\"A-Z].*[.,(] ?[A-Z\d].*[^:!?]$", "⟦, Otters and the War (Lund, 2016)⟧")
_SOURCE_AND_YEAR = pattern(rf"\w[.”] .*[,.] {YEAR}\b", "Otter⟦s. Lund, 2018⟧. Available at:")
_INITIAL = pattern(r"\b[A-Z]\.", "Quill, ⟦M.⟧")
_CAPTION = pattern(r"^(?:Table|Tabelle|Fig(?:ure|\.)|Abb(?:ildung|\.)) \w?\d+[.:]", "⟦Table 2.⟧ Otters, 2019–2021")
_SIGN_OF_A_REFERENCE = pattern(r"\d[:,(] ?\d+\)?[,:]? ?\d*[-–]\d|\bpp\. ?\d|^[“\"]", "Tides 4⟦1(3), 379–4⟧23")


def parse_list(text: str, file: str) -> Bibliography:
    return _parsed(_items_of(text, file), file, ())


def parse_manuscript(text: str, file: str, line_numbers: Sequence[int], hanging: bool = False) -> Bibliography:
    """`line_numbers` are the pages or paragraphs of the lines. With no heading, the list is where references throng."""
    items = _items_of(text, file, hanging)
    if any(map(is_heading, text.split("\n"))):
        return _parsed(items, file, line_numbers, is_list=True)
    run = densest_run([_is_reference(item) and _is_compact(item) for item in items])
    is_all = len(run) == len(items)
    return _parsed(
        items[run.start : run.stop] if is_all or len(run) >= _SHORTEST_LIST else [], file, line_numbers, True
    )


def _is_compact(item: Item) -> bool:
    """Prose that opens with a name and a year runs on."""
    return len(item.text) - leading_names(item.text[:MAX_FORMATTED_CHARS]).end < _LONGEST_AFTER_AUTHORS


def _items_of(text: str, file: str, hanging: bool = False) -> list[Item]:
    lines = text.split("\n")
    if len(lines) > MAX_ENTRIES and len(list(filter(DATE.search, lines))) > MAX_ENTRIES:
        raise too_many_entries(file)
    section = list_section(as_labelled_lines(lines))
    return list(items_of(with_blocks_joined(section) if any(map(is_heading, lines)) else section, hanging))


def _parsed(items: list[Item], file: str, line_numbers: Sequence[int], is_list: bool = False) -> Bibliography:
    """`is_list`: the items are known to be a reference list, and not prose that may have some references in it."""

    def line_of(item: Item) -> int:
        return line_numbers[item.line] if line_numbers else item.line + 1

    references: list[Reference] = []
    kept = _references_among(items, is_list)
    problems = [
        Problem("suspect_entry", file, line_of(item), why) for item, why in _unaccounted_for(items, kept, is_list)
    ]
    if len(kept) > MAX_ENTRIES:
        raise too_many_entries(file)
    labels = [item.marker and (item.marker["tag"] or item.marker["number"]) for item in kept]
    keys = [label or str(number) for number, label in enumerate(labels, 1)]
    if len(set(keys)) < len(keys):  # several lists, each counting from 1
        keys = [str(number) for number in range(1, len(keys) + 1)]
    for item, key in zip(kept, keys, strict=True):
        try:
            references += parse_item(item.text, key, file, line_of(item), references[-1] if references else None)
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line_of(item), key, str(error)))
    return Bibliography(tuple(references), tuple(problems))


def _unaccounted_for(items: list[Item], kept: list[Item], is_list: bool) -> Iterator[tuple[Item, str]]:
    """The numbers that a list skips, and the items among its references that were not taken for one."""
    numbered = [(item, int(item.marker["number"])) for item in kept if item.marker and item.marker["number"]]
    numbered = numbered or [(i, int(i.marker["tag"])) for i in kept if i.marker and (i.marker["tag"] or "").isdecimal()]
    for (_, before), (item, number) in pairwise(numbered):
        if number > before + 1:
            skipped = f"{before + 1}" if number == before + 2 else f"{before + 1} to {number - 1}"
            yield item, f"the list goes from {before} to {number}, so {skipped} was not checked"
    taken, shapes = set(map(id, kept)), {_shape(item) for item in kept if item.marker}
    are_most = not is_list and len(kept) >= max(_SHORTEST_LIST, _SHARE_IN_A_PLAIN_LIST * len(items))
    for item in items if kept else ():
        is_among = is_list and kept[0].line < item.line < kept[-1].line and len(item.text.split()) > _SHORTEST_LIST
        is_like_them = are_most and item.dated
        has_their_marker = _shape(item) in shapes and not item.text.rstrip("*").endswith(":")
        if id(item) not in taken and (is_among or is_like_them or has_their_marker):
            yield item, f"not read as a reference: “{item.text[:_QUOTED_CHARS]}”"


def parse_item(text: str, key: str, file: str, line: int, previous: Reference | None) -> list[Reference]:
    """The works under one key. Several get the keys 1a, 1b and so on."""
    works = works_in(text) if len(text) <= MAX_FORMATTED_CHARS else [text]
    keys = [key + letter for letter in ascii_lowercase] if 1 < len(works) <= len(ascii_lowercase) else []
    if not keys:
        return [parse_listed(text, key, file, line, previous)]
    return [parse_listed(work, own, file, line, previous) for work, own in zip(works, keys, strict=False)]


def parse_listed(text: str, key: str, file: str, line: int, previous: Reference | None) -> Reference:
    """A reference in a list, where a dash stands for the authors of the one before."""
    if not (previous and (ditto := DITTO.match(text))):
        return parse_reference(text, key, file, line)
    reference = parse_reference("Same Author" + text[ditto.end() :], key, file, line)
    return replace(reference, authors=previous.authors + reference.authors[1:], et_al=previous.et_al, raw=text)


def _references_among(items: list[Item], is_list: bool) -> list[Item]:
    """Leave out prose. An odd item that has a reference's marker, or stands among references, is kept."""
    plain = [_is_reference(item) for item in items]
    shapes = {_shape(item) for item, sure in zip(items, plain, strict=True) if sure and item.marker}
    found = [index for index, sure in enumerate(plain) if sure]
    are_mostly_marked = len([index for index in found if items[index].marker]) > len(found) / 2

    def is_kept(index: int, item: Item) -> bool:
        if item.text.rstrip("*").endswith(":") or _CAPTION.match(item.text):
            return False
        if are_mostly_marked or (item.marker and shapes):
            return _shape(item) in shapes and (is_list or not is_remark(item.text))
        is_between = 0 < index < len(items) - 1 and plain[index - 1] and plain[index + 1] and not item.marker
        is_within = (
            is_list and not _is_dated_sentence(item.text) and bool(found) and index < found[-1] and _is_compact(item)
        )
        return (is_between or is_within) and (item.dated or _LINK.search(item.text) is not None)

    return [item for index, item in enumerate(items) if plain[index] or is_kept(index, item)]


def _shape(item: Item) -> tuple[str, int]:
    return (_LABEL_OF_A_MARKER.sub("1", item.marker[0].strip()) if item.marker else "", item.indent)


def _is_reference(item: Item) -> bool:
    text = in_common_form(works_in(item.text[:MAX_FORMATTED_CHARS])[0].replace("*", ""))
    if IDENTIFIER.search(text) or DITTO.match(text) or is_labelled(text):
        return True
    if _CAPTION.match(text):
        return False
    byline = leading_names(text)
    if not item.dated:
        return (
            byline.sure and bool(_INITIAL.search(byline.authors)) and len(text) > byline.end + _SHORTEST_AFTER_AUTHORS
        )
    is_prose = is_sentence(text, byline) or (text.endswith(":") and not _SOURCE_AND_YEAR.search(text, byline.end))
    return (
        (byline.sure and not is_prose) or _has_names_and_a_title(text) or _SIGN_OF_A_REFERENCE.search(text) is not None
    )


def _has_names_and_a_title(text: str) -> bool:
    """By the whole text, where the names alone ran on into the title."""
    byline = find_byline(text)
    return byline.sure and _MARK_AND_TITLE.match(text[byline.end :]) is not None


def _is_dated_sentence(text: str) -> bool:
    byline = leading_names(text[:MAX_FORMATTED_CHARS])
    return bool(byline.date) and is_sentence(text, byline)
