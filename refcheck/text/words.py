"""Text as words, with the differences that do not count taken out: case, accents, punctuation, markup."""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from anyascii import anyascii

STOP_WORDS = frozenset(
    {"a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "into", "is", "it", "its", "of", "on", "or",
     "the", "to", "via", "with", "de", "del", "der", "des", "di", "die", "du", "et", "fur", "la", "le", "les", "und"}
)  # fmt: skip

_ENGLISH = frozenset("and at between by during for from of on the through to towards under using with".split())
_BORROWED = re.compile(r"\b(?:de (?:novo|facto|sitter|bruijn)|van der|von (?:neumann|mises)|el nino|la nina|et al)\b")
_NOT_ENGLISH = frozenset(
    "auf con da das dans de del della der des di die do dos du een ein eine el em en et fur het im la las le "
    "les los mit para por pour sobre sur uber um uma una und une van von zum zur acta anales annales "
    "cadernos cahiers ciencia estudios jurnal revista revue rivista tijdschrift zeitschrift".split()
)

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_TAG = re.compile(
    r"</?(?:[a-z]+:[\w-]+|i|b|u|p|br|em|strong|su[bp]|scp?|tt|italic|bold|span|font|title|math|mi|mn|mo|mrow|msu[bp]"
    r"|inf|formula|tex|tex-math|inline-formula|roman|ovl)(?:\s[^<>]{0,300})?/?>",
    re.I,
)
_TEX_BESIDE_MATHML = re.compile(r"<(mml:annotation)\b[^<>]{0,300}>[^<>]*</\1>")
# As "Ã¼" for "ü". After a number, or before a dash, "Å" is a unit.
_MISREAD_UTF8 = re.compile("(?!Å[–—]|(?<=\\d)Å|(?<=\\d )Å)[Â-Åâ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]{1,2}")
_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_LONE_GREEK = re.compile(r"(?<![α-ωά-ώ])[α-ω]{1,2}(?![α-ωά-ώ])")
_UNSPACED_SCRIPT = "[\u3040-\u30ff\u3400-\u9fff]"  # slow to compile, and seldom needed
_SYMBOL = re.compile(r"[^\w\x00-\x7f\u0300-\u036f\u0900-\u0dff]")


def tidy(text: str) -> str:
    """The same visible text on one line, in composed form, with accents that were once decoded wrongly put right."""
    if not (text.isascii() and text.isprintable()):
        text = _MISREAD_UTF8.sub(_read_again, without_colour_codes(text))
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    return " ".join(text.split())


def without_colour_codes(text: str) -> str:
    """As in a model's answer saved from a terminal."""
    return re.sub("\x1b\\[[0-9;?]{0,30}[A-Za-z]", "", text) if "\x1b" in text else text


def without_markup(text: str) -> str:
    """Plain text from a service's HTML, MathML and entities."""
    if "&" in text:
        text = html.unescape(html.unescape(text)) if ";" in text else text
    if "[/" in text:
        text = re.sub(r"\[/?(?:ITAL|CLC|TSUP|TINF|SUP|SUB|BOLD)\]", "", text)
    if "<" in text:
        text = _TAG.sub("", _TEX_BESIDE_MATHML.sub("", text))
    return tidy(text)


def _read_again(match: re.Match[str]) -> str:
    for encoding in ("latin-1", "cp1252"):
        with suppress(UnicodeError):
            return match[0].encode(encoding).decode()
    return match[0]


@lru_cache(maxsize=1 << 15)
def words(text: str) -> tuple[str, ...]:
    """Lower-case ASCII words, for comparing. "Łukasz's α-helix" gives lukaszs, alpha, helix."""
    if not text.isascii():
        text = _SYMBOL.sub(" ", unicodedata.normalize("NFKC", re.sub("[™®©’ʼ‘´]", "", text).replace("×", "x")).lower())
        text = _LONE_GREEK.sub(lambda match: " ".join(["", *map(_letter_name, match[0]), ""]), text)
        text = anyascii(re.sub(_UNSPACED_SCRIPT, r" \g<0> ", text) if max(text, default="") >= "\u3040" else text)
    return tuple(_ASCII_WORD.findall(text.lower().replace("'", "").replace("&", " and ")))


def _letter_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")


@lru_cache(maxsize=1 << 15)
def squash(text: str) -> str:
    """The words run together, so that hyphens and lost spaces do not count."""
    return "".join(words(text))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def query_words(text: str) -> list[str]:
    """Lower-case words in their own script, free of anything that a service could read as query syntax."""
    return _WORD.findall(text.lower().replace("’", "'"))


def search_words(title: str) -> list[str]:
    """The words of a title to search by. Those that an index may hold in another form go, if enough remain."""
    every = query_words(title)
    content = [word for word in every if word not in STOP_WORDS] or every
    plain = [word for word in content if word.isascii() and word.isalpha() and len(word) > 2]
    return plain if len(plain) >= 4 else content


def is_english(text: str) -> bool:
    """A guess from the small words. Text that has none counts as English."""
    every = set(_BORROWED.sub("", " ".join(words(text))).split())
    return is_latin(text) and len(every & _ENGLISH) >= len(every & _NOT_ENGLISH)


def is_latin(text: str) -> bool:
    """Whether most of the letters are of the Latin script."""
    return text.isascii() or sum(1 if char < "\u0370" else -1 for char in text if char.isalpha()) >= 0
