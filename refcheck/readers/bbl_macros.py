"""What the macros of bibliography styles print. Any other is dropped, and its argument stays."""

import re
from collections.abc import Mapping

# The number of a macro's arguments, and what it prints of them.
_PRINTS = {
    **dict.fromkeys(("doi", "showDOI", "doibase", "mn@doi", "dodoi", "doiprefix", "DOIprefix"), (0, " doi:")),
    **dict.fromkeys(("BBA", "harvardand"), (0, " and ")),
    **dict.fromkeys(("BCBL", "BCBT"), (0, ",")),
    **dict.fromkeys(("BOthers", "BOthersPeriod", "betal", "etal"), (0, " et al. ")),
    **dict.fromkeys(("BED", "BEDS"), (0, "Eds.")),
    **dict.fromkeys(("BPG", "BPGS"), (0, "pp. ")),
    **dict.fromkeys(("APACrefatitle", "APACrefbtitle"), (2, "{1}")),
    **dict.fromkeys(
        ("begin", "end", "APACinsertmetastar", "showISSN", "showISBN", "urldef", "bptok", "BibitemShut"), (1, " ")
    ),
    **dict.fromkeys(("AX", "corporateAX", "bptnote", "citeauthoryear"), (1, "")),
    "btxifchangecase": (2, "{1}"),
    "thinspace": (0, " "),
    "BPBI": (0, ". "),
    "BHBI": (0, ".-"),
    "BDBL": (0, ". . . "),
    "BIn": (0, "In "),
    "BVOL": (0, "vol. "),
    "harvardyearleft": (0, "("),
    "harvardyearright": (0, ")"),
    "APACrefYear": (1, "({0})"),
    "APACrefYearMonthDay": (3, "({0})"),
    "APACjournalVolNumPages": (4, "{0}, {1}({2}), {3}"),
    "APACaddressPublisher": (2, "{0}: {1}"),
    "mciteSetBstMidEndSepPunct": (3, ""),
    "showeprint": (1, " arXiv:{0}"),
}
_SILENT = re.compile(
    r"BIB\w+[sS]pacing|urlprefix|URLprefix|newline|bib\w?namefont|Bibitem\w+|show(?:article|book)title|mcite\w+|EOS"
    r"|EndOfBibitem|PrintBackRefs|CurrentBib|endbibitem|B(?:Cnt|BO[PQ]|BC[PQ])\w*|tempurl|Eprint|href@noop|unskip"
    r"|[be]group|capitalize"
)
# Styles that speak several languages have a macro for each word, such as \bbland or \btxpagesshort.
_WORD_MACRO = re.compile(r"(?:bbl|[bB]tx)(\w+?)(?:long|short)?")
_WORDS = {
    **dict.fromkeys(("p", "pp", "page", "pages"), " pp "),
    **dict.fromkeys(("vol", "volume"), " vol "),
    **dict.fromkeys(("no", "number"), " no. "),
    **dict.fromkeys(("ed", "eds", "editor", "editors"), " eds. "),
    **dict.fromkeys(("techrep", "techreport"), " Technical report "),
    **dict.fromkeys(("phdthesis", "phdth", "mthesis", "masthesis"), " Thesis "),
    **{word: f" {word} " for word in ("and", "in", "of", "edition", "chapter")},
    "authorcolon": ": ",
    "andcomma": ",",
    "etal": " et al. ",
    "fnamespace": " ",
}
_MACRO = re.compile(r"\\([a-zA-Z@]+)(?:\s*\[[^\[\]]{0,200}\](?=\s*\{)|(?:(?<=short)|(?<=long))\s*\{\.\})?")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_ARGUMENT = re.compile(r"\s*" + _BRACED)
_PLAIN_DEFINITION = re.compile(
    r"\\(?:def|(?:provide|new|renew)command\*?)\s*\{?\\([a-zA-Z]+)\s*\}?\s*\{((?:[^{}\\#]|\\[ &,]){0,200})\}"
)


def defined_in(bbl: str) -> dict[str, str]:
    """The macros that the file defines as plain text, as it may the name of a journal."""
    return dict(_PLAIN_DEFINITION.findall(bbl))


def as_printed(latex: str, defined: Mapping[str, str]) -> str:
    pieces, cursor = [], 0
    while macro := _MACRO.search(latex, cursor):
        pieces.append(latex[cursor : macro.start()])
        count, printed = _PRINTS.get(macro[1]) or (0, _printed_alone(macro[1], defined))
        arguments: list[str] = []
        cursor = macro.end()
        while len(arguments) < count and (argument := _ARGUMENT.match(latex, cursor)):
            arguments.append(as_printed(argument[1], defined))
            cursor = argument.end()
        arguments += [""] * (count - len(arguments))
        pieces.append(macro[0] if printed is None else printed.format(*arguments).replace("()", ""))
    return "".join(pieces) + latex[cursor:]


def _printed_alone(macro: str, defined: Mapping[str, str]) -> str | None:
    """None for a macro that is not a style's, such as an accent."""
    if _SILENT.fullmatch(macro):
        return ""
    if word := _WORD_MACRO.fullmatch(macro):
        return _WORDS.get(word[1], "")
    return defined.get(macro)
