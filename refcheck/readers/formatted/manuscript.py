"""Where the list is in a whole manuscript."""

import re
from collections.abc import Sequence

from refcheck.readers.formatted.patterns import pattern

_DECORATION = r"[#*_\s]{0,12}(?:[\dIVX]{1,4}\.?\s+)?"  # "## 7. "
_WHICH = (
    r"(?:supplementa(?:ry|l)|additional|appendix|methods?|select(?:ed)?|s\.?i\.?|list of|cited|bibliographic(?:al)?"
    r"|primary|secondary|zitierte|verwendete|benutzte|weiterführende|ausgewählte|sonstige) "
)
_NAME_OF_THE_LIST = (
    r"r ?eferences?|bibliography|works (?:cited|consulted)|literature"
    r"|(?:primär|sekundär|auswahl|internet)?(?:literatur|quellen|bibliogra(?:f|ph)[ií][ae])"
    r"(?:verzeichnis|liste|angaben|hinweise|nachweise?|auswahl)?|referenzen"
    r"|(?:r[eé]f[eé]rences?|refer[eê]ncias)(?: bibliogr[aá]\w+)?|riferimenti bibliografici"
    r"|literatuur|referenties|litteratur|referenser|literatura|kaynakça|kaynaklar|daftar pustaka"
    r"|(?:список )?литератур[аы]|参考文献|참고\s*문헌"
)
_WHAT_ELSE = rf"(?:{_NAME_OF_THE_LIST}|notes|anmerkungen|sources|links|(?:further|suggested|recommended) readings?)"
_AND = r"(?:-? (?:and|und|&|et) | ?/ ?)"
_HEADING = pattern(
    rf"{_DECORATION}(?:{_WHAT_ELSE}{_AND})?(?:{_WHICH})?(?:{_NAME_OF_THE_LIST})"
    rf"(?: cited| list|{_AND}{_WHAT_ELSE}| \((?:auswahl|selection|continued)\))?[:：*_\s]*",
    "⟦## 7. Notes and selected references⟧",
    re.I,
)
_LETTER_SPACING = pattern(r"(?<=\b[^\W\d]) +(?=[^\W\d]\b)", "L⟦ ⟧I T E R A T U R")
_AFTER_LIST = pattern(
    _DECORATION + r"(?:(?:[A-Z]\.? )?append(?:ix|ices)|supplementary m|acknowledge?ments?\b|author biograph|anhang\b"
    r"|about the authors?|figure legends|(?:der |die )?autor(?:in|en|innen)?$|zu[rm] autor|impressum|annexes?\b)",
    "⟦A. Appendix⟧: proofs",
    re.I,
)
_BLOCK_QUOTE = pattern(r"^(?:> ?)+", "⟦> ⟧Quill, M.")
LONGEST_HEADING = 80


def is_heading(line: str) -> bool:
    return len(line) < LONGEST_HEADING and _HEADING.fullmatch(_LETTER_SPACING.sub("", line)) is not None


def ends_the_list(line: str) -> bool:
    return len(line) < LONGEST_HEADING and _AFTER_LIST.match(line) is not None


def list_section(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The lines under each heading such as "References", or all of them if there is none."""
    headings = {number for number, line in enumerate(lines) if is_heading(line)}
    section, inside = [], not headings
    for number, line in enumerate(lines):
        if number in headings or (headings and ends_the_list(line)):
            inside = number in headings
            section.append((number, ""))
        elif inside:
            section.append((number, _BLOCK_QUOTE.sub("", line.rstrip())))
    return section


def densest_run(is_reference: Sequence[bool], worth: int = 1) -> range:
    """The stretch in which references most outweigh the rest, if each is worth so many of those."""
    best, best_lead, start, lead = range(0), 0, 0, 0
    for index, counts in enumerate(is_reference):
        if lead <= 0:
            start, lead = index, 0
        lead += worth if counts else -1
        if lead > best_lead:
            best, best_lead = range(start, index + 1), lead
    return best
