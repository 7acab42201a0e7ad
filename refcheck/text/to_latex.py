"""Plain text as LaTeX that pdflatex prints with its default fonts and no package."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from refcheck.model import Name
from refcheck.text.words import STOP_WORDS

_BUILT_IN = frozenset(
    "u v H c r d b ss o O l L ae AE oe OE aa AA i j S P dag ddag pounds copyright ldots textellipsis textendash "
    "textemdash textquoteleft textquoteright textquotesingle textquotedblleft textquotedblright textexclamdown "
    "textquestiondown textregistered texttrademark textbar textless textgreater textbackslash textasciitilde "
    "textasciicircum textdegree ensuremath alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota "
    "kappa lambda mu nu xi pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
    "Phi Psi Omega pm times leq geq sim approx infty rightarrow ell".split()
)
_AS_TYPED = str.maketrans({"‐": "-", "‑": "-", "−": "-", "’": "'", "‘": "`", "µ": "μ"})
_SPECIAL = {"|": r"{\textbar}", "×": r"{$\times$}", "±": r"{$\pm$}", "–": "--", "—": "---", "“": "``", "”": "''"}
_INNER_CAPITAL = re.compile(r"(?<=[^-\s(“\"])[A-Z]|^\W*[B-HJ-Z]\W*$|[Α-Ω]")  # DNA, iPhone, vitamin D
_SHORTEST_IN_CAPITALS = 4  # shorter ones may be initials


class NeedsSetUpError(ValueError):
    """A character that needs a package or another font encoding."""


def text_to_latex(text: str) -> str:
    """ASCII. Raises NeedsSetUpError, whose message is the character."""
    text = re.sub(r'(?<!\S)"', "“", text.translate(_AS_TYPED)).replace('"', "”")
    return "".join(map(_character, text))


@cache
def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character in "&%#_$":
        return "\\" + character
    try:
        latex = str(_encoder().unicode_to_latex(character))
    except ValueError:
        raise NeedsSetUpError(character) from None
    # BibTeX counts braces whether or not they are escaped.
    if character in "{}" or not _BUILT_IN.issuperset(re.findall(r"\\([a-zA-Z]+)", latex)):
        raise NeedsSetUpError(character)
    # A style changes the case of whatever follows "{\", which would turn one Greek letter into another.
    return "{" + latex + "}" if "ensuremath" in latex else latex


@cache
def _encoder() -> Any:
    from pylatexenc.latexencode import UnicodeToLatexEncoder

    return UnicodeToLatexEncoder(
        replacement_latex_protection="braces-all", unknown_char_policy="fail", unknown_char_warning=False
    )


def is_in_sentence_case(words: Iterable[str]) -> bool:
    """Then a capital within the title marks a name."""
    return any(word.islower() and word not in STOP_WORDS for word in words)


def protected(word: str, every_capital: bool = False) -> str:
    """Styles turn a title's capitals to lower case, which spoils an acronym or a name."""
    keeps_case = _INNER_CAPITAL.search(word) or (every_capital and word != word.lower())
    latex = text_to_latex(word)
    return "{" + latex + "}" if keeps_case else latex


def name_to_latex(name: Name, family_first: bool = True) -> str:
    in_plain_case = (
        part.title() if part.isupper() and len(part) >= _SHORTEST_IN_CAPITALS and "." not in part else part
        for part in name
    )
    family, given = map(text_to_latex, in_plain_case)
    if not given or re.search(r",|\band\b", f"{family} {given}"):
        return "{" + f"{given} {family}".strip() + "}"
    return f"{family}, {given}" if family_first or " " in family else f"{given} {family}"
