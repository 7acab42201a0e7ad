"""Words and links that typesetting has broken."""

import re

from refcheck.readers.pdf.lines import HYPHEN, Line

# Word's PDFs give the ligatures of Calibri as these letters, often with a space after them.
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ī": "ff", "Į": "fi", "Ň": "fl", "Ō": "ft", "ĸ": "ffi", "ƫ": "tti"}
_BROKEN_WORD = re.compile(rf"(\w{{0,40}}){HYPHEN}(\w*)")
# TeX stretches a link at its punctuation to fill the line.
_STRETCHED_LINK = re.compile(
    r"""(?:https?\ ?:|\b10\ ?\.\ ?\d{4,9}\ ?/)
        (?: \S
          | \ [/._:=?&-] (?:\ (?![/._:=?&-]))?
          | (?<=[/._:=?&-]) (?:\ |\n\ *) (?=\S{1,200}\ [/._=?&-] | [a-z\d/]\S{0,200}[/\n] )
          | (?<=\w[/-]) \  (?=[a-z.]{0,50}\d)
        )+""",
    re.X,
)


def mended(text: str) -> str:
    return _without_ligatures(_STRETCHED_LINK.sub(_closed_up, _unhyphenated(text)))


def rejoined(lines: list[Line]) -> list[Line]:
    """A line that ends within a word takes in the next."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and groups[-1][-1].text.endswith(HYPHEN):
            groups[-1].append(line._replace(text=line.text.lstrip()))
        else:
            groups.append([line])
    return [group[0]._replace(text="".join(line.text for line in group)) for group in groups]


def _unhyphenated(text: str) -> str:
    """A hyphen at the end of a line stays if the document has both halves as words, and never the two as one."""
    vocabulary = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).lower()))

    def joined(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        compound = first in vocabulary and second in vocabulary and len(first) > 2 and first + second not in vocabulary
        in_link = "/" in text[max(0, match.start() - 100) : match.start()].rpartition(" ")[2]
        return match[1] + "-" * (compound or in_link or not match[2][:1].islower()) + match[2]

    return _BROKEN_WORD.sub(joined, text)


def _without_ligatures(text: str) -> str:
    """No language has the first of Calibri's within a word, so it shows that the others are ligatures too."""
    if not re.search("[a-z]Ɵ", text):
        return text
    return re.sub(f"([{''.join(_CALIBRI)}]) ?", lambda ligature: _CALIBRI[ligature[1]], text)


def _closed_up(link: re.Match[str]) -> str:
    return re.sub(r"(?<=\S) +", "", link[0])
