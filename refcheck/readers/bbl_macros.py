"""What the macros of bibliography styles print. Any other is dropped, and its argument stays."""

import re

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
)
_MACRO = re.compile(r"\\([a-zA-Z@]+)(?:\s*\[[^\[\]]{0,200}\](?=\s*\{))?")
_ARGUMENT = re.compile(r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")


def as_printed(latex: str) -> str:
    pieces, cursor = [], 0
    while macro := _MACRO.search(latex, cursor):
        pieces.append(latex[cursor : macro.start()])
        count, printed = _PRINTS.get(macro[1], (0, "" if _SILENT.fullmatch(macro[1]) else None))
        arguments: list[str] = []
        cursor = macro.end()
        while len(arguments) < count and (argument := _ARGUMENT.match(latex, cursor)):
            arguments.append(as_printed(argument[1]))
            cursor = argument.end()
        arguments += [""] * (count - len(arguments))
        pieces.append(macro[0] if printed is None else printed.format(*arguments).replace("()", ""))
    return "".join(pieces) + latex[cursor:]
