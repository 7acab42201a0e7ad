"""Where the list is in a whole manuscript."""

import re
from collections.abc import Sequence

_DECORATION = r"[#*_\s]{0,12}(?:[\dIVX]{1,4}\.?\s+)?"  # "## 7. "
_NAMES_OF_THE_LIST = (
    r"(?:(?:supplementa(?:ry|l)|additional|appendix|methods?|selected|s\.?i\.?|list of) )?"
    r"(?:r ?eferences?(?: cited| and notes| list)?|bibliography|works cited|literature(?: cited)?)|notes and references"
    r"|(?:(?:zitierte|verwendete|weiterführende) )?(?:literatur|quellen)(?:-? und (?:literatur|quellen))?"
    r"(?:verzeichnis|liste|angaben|hinweise|nachweise?)?|referenzen"
    r"|(?:r[eé]f[eé]rences?|refer[eê]ncias)(?: bibliogr[aá]\w+)?|bibliogra(?:f|ph)[ií][ae]|riferimenti bibliografici"
    r"|literatuur|referenties|litteratur|referenser|literatura|kaynakça|kaynaklar|daftar pustaka"
    r"|(?:список )?литератур[аы]|参\s*考\s*文\s*献|참고\s*문헌"
)
_HEADING = re.compile(rf"{_DECORATION}(?:{_NAMES_OF_THE_LIST})[:：*_\s]*", re.I)
_AFTER_LIST = re.compile(
    _DECORATION + r"(?:(?:[A-Z]\.? )?append(?:ix|ices)|supplementary m|acknowledge?ments?\b|author biograph|anhang\b"
    r"|about the authors?|figure legends|(?:der |die )?autor(?:in|en|innen)?$|zu[rm] autor|impressum|annexes?\b)",
    re.I,
)
_LONGEST_HEADING = 80


def is_heading(line: str) -> bool:
    return len(line) < _LONGEST_HEADING and _HEADING.fullmatch(line) is not None


def list_section(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The lines under each heading such as "References", or all of them if there is none."""
    headings = {number for number, line in enumerate(lines) if is_heading(line)}
    section, inside = [], not headings
    for number, line in enumerate(lines):
        if number in headings or (headings and len(line) < _LONGEST_HEADING and _AFTER_LIST.match(line)):
            inside = number in headings
            section.append((number, ""))
        elif inside:
            section.append((number, re.sub(r"^(?:> ?)+", "", line.rstrip())))
    return section


def densest_run(is_reference: Sequence[bool]) -> range:
    """The stretch of items in which references most outnumber the rest."""
    best, best_lead, start, lead = range(0), 0, 0, 0
    for index, counts in enumerate(is_reference):
        if lead <= 0:
            start, lead = index, 0
        lead += 1 if counts else -1
        if lead > best_lead:
            best, best_lead = range(start, index + 1), lead
    return best
