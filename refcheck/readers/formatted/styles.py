"""What sets a style apart is mostly its labels and the order of its numbers. Each is rewritten in the common form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refcheck.readers.formatted.byline import leading_names
from refcheck.readers.formatted.patterns import YEAR, pattern


class Rewrite(NamedTuple):
    pattern: str
    replacement: str
    example: tuple[str, str]  # a test holds each to it


_LAW_JOURNAL = r"(?P<journal>[A-Z][^\d,()]{2,80}?)"
_PINPOINTS = r"(?:(?:,| at) \d+(?:[-–]\d+)?(?: n\. ?\d+)?)*"
REWRITES = {
    "TeX's opening quotes": Rewrite("``", "“", ("``Otters", "“Otters")),
    "TeX's closing quotes": Rewrite("''", "”", ("Otters''", "Otters”")),
    "a hyphen that does not break": Rewrite("‑", "-", ("Sohl‑Vark", "Sohl-Vark")),
    "a ligature in a symbol font": Rewrite("↵", "ff", ("e↵ect", "effect")),
    "a space within a bracket": Rewrite(r"\( ", "(", ("( 2018)", "(2018)")),
    "a space before a comma and quote": Rewrite(r" ,([\"”])", r",\1 ", ("Otters ,”Tides", "Otters,” Tides")),
    "a space before a mark": Rewrite(
        r"(?<![.,\d]) ([.,]) ?(?! ?\.|NET|\d)|(?<=\d) ([.,]) ?(?! ?[.\d])", r"\1\2 ", ("Phys .Rev", "Phys. Rev")
    ),
    "a lost space after a mark": Rewrite(
        r"(?<=[a-z],)(?=[A-Z]|in )|(?<=\w,[\"”])(?=\w)|(?<=[a-z]{3}\.)(?=[A-Z]{3})",
        " ",
        ("tides,Nature", "tides, Nature"),
    ),
    "thousands in pages": Rewrite(
        r"\b(pp?\. ?\d{1,3}) (\d{3})(?:([-–]\d{1,3}) (\d{3}))?\b", r"\1\2\3\4", ("pp. 15 849–15 854", "pp. 15849–15854")
    ),
    "marks of East Asian type": Rewrite("[，、]", ", ", ("王，李", "王, 李")),
    "a full stop of East Asian type": Rewrite("[．。]", ". ", ("水獭．潮汐", "水獭. 潮汐")),
    "others, in other languages": Rewrite(
        r"(?<=,) ?等(?=\s*\.)|\bи др\b| (?:y otros|y cols|e colab|et coll|ir kt|vd|idr|m\.fl)\b",
        " et al",
        ("LI W,等.", "LI W, et al."),
    ),
    "a code for proceedings": Rewrite(
        r" ?\[[CMA](?:/OL)?\] ?\.? ?// ?", ". In: ", ("Otters[C]//Tides", "Otters. In: Tides")
    ),
    "a code for a journal": Rewrite(r" ?\[[JCN](?:/OL)?\]\.?", ". ", ("Otters[J].Tides", "Otters. Tides")),
    "a code for a book": Rewrite(r" ?\[M\]\.?", ". Books, ", ("Otters[M].Beijing", "Otters. Books, Beijing")),
    "a code for a thesis": Rewrite(r" ?\[D\]\.?", ". Thesis, ", ("Otters[D].Beijing", "Otters. Thesis, Beijing")),
    "a code for a web page": Rewrite(r" ?\[EB/OL\]\.?", ". Online, ", ("Otters[EB/OL].2018", "Otters. Online, 2018")),
    "authors again, after a slash": Rewrite(
        r" / [^/]{3,200} // ", " // ", ("Otters / M. Quill // Tides", "Otters // Tides")
    ),
    "dashes between areas": Rewrite(
        r"\. [–—] (?=\w{1,4}\. ?\d|№|\d{4}\.)", ". ", ("Tides. – 2018. – Т. 4", "Tides. 2018. Т. 4")
    ),
    "a volume's label": Rewrite(
        r"(?<=[,.] )(?:v|t|Bd|Jg|Jhg|Band|Т|Том)\.? ?(?=\d+\b)", "vol. ", ("Tides, v. 4", "Tides, vol. 4")
    ),
    "an issue's label": Rewrite(
        rf"(?<=[,.] )(?:n|Nr|H|Heft|№|n[º°]|núm|Вып)\.? ?(?!{YEAR})(?=\d+\b)", "no. ", ("4, Nr. 2", "4, no. 2")
    ),
    "the pages' label": Rewrite(r"(?<=[,.] )(?:С|P|Pp|págs?)\. ?(?=\d+[-–]\d)", "pp. ", ("2. С. 1–9", "2. pp. 1–9")),
    "law: the year and volume first": Rewrite(
        rf" [(\[](?P<year>{YEAR})[)\]] (?P<volume>\d+(?:\(\d+\))?) {_LAW_JOURNAL} (?P<page>\d+){_PINPOINTS}\.?$",
        r", \g<journal> \g<volume>, \g<page> (\g<year>).",
        ("‘Otters’ (1958) 71 Shore Law Review 593, 600.", "‘Otters’, Shore Law Review 71, 593 (1958)."),
    ),
    "law: the volume first": Rewrite(
        rf"(?<![A-Z]\.), (?P<volume>\d+) {_LAW_JOURNAL} (?P<page>\d+){_PINPOINTS} \((?P<year>{YEAR})\)\.?$",
        r". \g<journal> \g<volume>, \g<page> (\g<year>).",
        ("Otters, 4 Shore L. Rev. 193, 195 (1890).", "Otters. Shore L. Rev. 4, 193 (1890)."),
    ),
    "the year of a first edition": Rewrite(
        rf"(?<=\()\[{YEAR}\] ?(?=\d)|(?<=\d) ?\[{YEAR}\](?=\))", "", ("Quill ([1986] 1999)", "Quill (1999)")
    ),
    "a journal's J. after an initial": Rewrite(
        r"(?<=[A-Z]\.) (?=J\. (?:Am|Appl|Biol|Chem|Comput|Mater|Med|Mol|Org|Phys)\. (?!Commun|Lett|Rev|Sci\. \d))",
        ", ",
        ("Osei, G. J. Org. Chem.", "Osei, G., J. Org. Chem."),
    ),
    "others within a name, as BibTeX prints 'Quill, Marta et al.'": Rewrite(
        r"^([A-Z][\w-]+(?: [A-Z]\.?)?) et al\.? ([A-Z][\w-]+)\. (?=[^.]+ [a-z]+ [a-z]{4})",
        r"\1 \2 et al. ",
        ("Marta et al. Quill. Tides of coastal otters", "Marta Quill et al. Tides of coastal otters"),
    ),
    "others, in brackets": Rewrite(r"\[ ?(et al\.?)\]", r"\1", ("Quill M. [et al.]", "Quill M. et al.")),
    "initials in brackets": Rewrite(r"(?<=\w) \(((?:[A-Z]\.-?){1,3})\)", r" \1", ("QUILL (M.)", "QUILL M.")),
    "a decimal that a PDF has pulled apart": Rewrite(r"(?<=\d) \. (?=\d)", ".", ("2 . 76", "2.76")),
    "a word that a PDF has pulled apart": Rewrite(
        r"(?<=[a-z]{2}-) (?!(?:and|or|und|to)\b)(?=[a-z])", "", ("Vrijen- hoek", "Vrijen-hoek")
    ),
    "a lost space after 'and'": Rewrite(r"(?<=\band)(?=[A-Z][a-z])", " ", ("Quill andOsei", "Quill and Osei")),
}
_COMPILED = [(re.compile(rewrite.pattern), rewrite.replacement) for rewrite in REWRITES.values()]
_LETTER = pattern(r"(?:^|(?<=[.;:,] ))\(?([a-z])\) ", "5392. ⟦(b) ⟧Osei, G.")
_AFTER_A_WORK = pattern(r"(?<=[\d)]);(?: and)? (?=[A-Z])", "5392 (1991)⟦; ⟧G. Osei")
_LOCATOR = pattern(rf"\d\D{{1,4}}{YEAR}|{YEAR}\D{{1,4}}\d", "Tides ⟦1991, 1⟧13")


def in_common_form(text: str) -> str:
    for found, replacement in _COMPILED:
        text = found.sub(replacement, text)
    return text


def works_in(text: str) -> list[str]:
    """Chemists and physicists give several works under one number: lettered, or with semicolons between."""
    letters = list(_in_alphabet_order(text))
    if len(letters) > 1:
        ends = [*(letter.start() for letter in letters[1:]), len(text)]
        return [text[letter.end() : end].strip(" ;,") for letter, end in zip(letters, ends, strict=True)]
    works: list[str] = []
    for part in _AFTER_A_WORK.split(text):
        if works and not (_LOCATOR.search(works[-1]) and _LOCATOR.search(part) and leading_names(part).sure):
            works[-1] += "; " + part
        else:
            works.append(part)
    return works


def _in_alphabet_order(text: str) -> Iterator[re.Match[str]]:
    expected = "a"
    for letter in _LETTER.finditer(text):
        if letter[1] == expected:
            yield letter
            expected = chr(ord(expected) + 1)
