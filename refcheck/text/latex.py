"""LaTeX to plain text."""

import html
import re
from functools import cache, lru_cache
from typing import Any

from refcheck.text.words import tidy

# Switches, and commands that only style their argument: the command goes and the text stays.
_STYLE = re.compile(
    r"\\(?:text(?:it|bf|tt|sf|sc|sl|rm|up|md|normal|su(?:per|b)script)|math(?:rm|it|bf|sf|tt|cal|bb|frak|scr|normal)"
    r"|emph|em|it|bf|tt|sf|sc|sl|rm|cal|[mh]box|text|ensuremath|relax|protect|xspace|boldsymbol|bm|operatorname|url"
    r"|(?:it|sc|sl|up)shape|bfseries|(?:rm|sf|tt)family|small|large|footnotesize|newblock|(?:no|allow)break|unskip"
    r"|(?:Make)?(?:[uU]pper|[lL]ower)case|natexlab|ignorespaces|left|right|textcommabelow)(?![a-zA-Z])\s*|\\[-/@]"
)
# Commands whose first argument is not part of the text.
_HIDDEN_ARGUMENT = re.compile(
    r"\\(?:href|noopsort|noop|textcolor|color|(?:BIB)?foreignlanguage|selectlanguage|[hv]space\*?|raisebox|bibinfo|bibfield"
    r"|BibitemShut|label)\s*\{[^{}]{0,2000}\}|\\(?:penalty|kern)\s*-?[\d.]+(?:pt|em)?"
)
# As APS exports an accent: "\ifmmode \check{S}\else \v{S}\fi{}".
_IN_MATHS_OR_ELSE = re.compile(r"\\ifmmode.{0,80}?\\else\s*(.{0,80}?)\\fi(?![a-zA-Z])\s*", re.S)
_SKIP = re.compile(r"\\hskip\s*-?[\d.]+(?:pt|em)?(?:\s*(?:plus|minus)\s*[\d.]+em)*")
_COMMAND = re.compile(r"\\([a-zA-Z]+)(\s*\{(?!\}))?|\\.|[%&#]", re.S)
_ENTITY = re.compile(r"\\?(&(?:amp|apos|quot|lt|gt|nbsp|[nm]dash|[lr][sd]quo|#\d{2,5}|\w(?:acute|grave|uml));)")
_DASHES_AND_QUOTES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
_TYPOGRAPHY = re.compile("|".join(map(re.escape, _DASHES_AND_QUOTES)))


def latex_to_text(latex: str) -> str:
    r"""Decode a value: Lov{\'a}sz on \emph{CO$_2$} gives Lovász on CO2. An unknown macro, as \apj, gives its name."""
    if "&" in latex:  # exports from the web leave HTML's entities in
        latex = _ENTITY.sub(lambda match: html.unescape(match[1]), latex)
    if "\\" in latex:
        latex = _IN_MATHS_OR_ELSE.sub(r"{\1}", latex)
        latex = _STYLE.sub("", _HIDDEN_ARGUMENT.sub("", _SKIP.sub(" ", latex)))
    if "\\" in latex or latex.count("$") > 1:
        latex = _decode(latex)
    return tidy(_TYPOGRAPHY.sub(lambda match: _DASHES_AND_QUOTES[match[0]], latex))


@lru_cache(maxsize=1 << 14)
def _decode(latex: str) -> str:
    decoder = _decoder()

    def known_only(match: re.Match[str]) -> str:
        if not match[0].startswith("\\"):
            return "\\" + match[0]
        if not match[1] or (match[1] != "TeX" and decoder.latex_context.get_macro_spec(match[1])):
            return match[0]
        return match[2] or match[1]

    prepared = _COMMAND.sub(known_only, latex)
    if "$" in prepared:
        prepared = re.sub(r"(?<!\\)[_^]", "", prepared)
    try:
        return str(decoder.latex_to_text(prepared)) if "\\" in prepared else prepared.replace("$", "")
    except Exception:  # pylatexenc raises anything from IndexError to RecursionError on a malformed command
        return re.sub(r"\\[a-zA-Z]*|\$", "", prepared)


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text(math_mode="text", strict_latex_spaces={"between-latex-constructs": True})
