"""One spelling for words that have several, and what counts as a slip of the hand."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from refcheck.text.words import words

SHORTEST_WITH_A_TYPO = 5
SHORTEST_WITH_TWO_TYPOS = 10

# Written out by some, lost by others.
SYMBOL_NAMES = frozenset(
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "ell ast odot sim approx simeq lesssim gtrsim leq geq sqrt infty deg".split()
)
_NUMERALS = ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight nine ten")
_SHORT_FORMS = {"versus": "vs", "towards": "toward"} | {
    word: str(number) for names in _NUMERALS for number, word in enumerate(names.split(), 1)
}
_ARTICLES = ("a", "an", "the")
_CHAPTER_NUMBER = re.compile(r"^(?:chapter \w+|\d+)[ .:–—-]{2,}", re.I)
_VARIANTS = {
    re.compile(r"(?<=\w[iy])s(?=e[drs]?$|ations?$|ing$|abl)"): "z",  # optimise
    re.compile(r"(?<=\w\wo)u(?=r)"): "",  # colour
    re.compile(r"(?<=l)l(?=e[dr]s?$|ing$)"): "",  # modelling
    re.compile(r"(?<=dg)e(?=ment)"): "",  # judgement
    re.compile(r"[ao](?=e\w\w)"): "",  # anaemia, oedema
    re.compile(r"(?<=[bt])re(?=s?$)"): "er",  # centre
}
_ENDING = re.compile(r"(?:ies|y|e?s|e[dn]?|ing|al)$")
# Words that differ in only these say opposite things, however few letters it takes.
_CONTRASTS = re.compile(r"^(?:un|in(?!t[er])|im|ir|non|dis|de|re|a|hyper|hypo|micro|macro|inter|intra|pre|post|en|ex)")


@lru_cache(maxsize=1 << 14)
def standard_words(title: str) -> tuple[str, ...]:
    """ "The Colour of Otters, Part II" gives color, of, otters, 2."""
    every = words(re.sub(r"(?i)\bpart (?=[IVX\d]+\b)", "", _CHAPTER_NUMBER.sub("", title)))
    if len(every) > 1 and every[0] in _ARTICLES:
        every = every[1:]
    return tuple(map(standard_word, every))


@lru_cache(maxsize=1 << 16)
def standard_word(word: str) -> str:
    if word in _SHORT_FORMS:
        return _SHORT_FORMS[word]
    for variant, standard in _VARIANTS.items():
        word = variant.sub(standard, word)
    return word


def is_typo(a: str, b: str) -> bool:
    """Whether two words differ only in a letter or two, or in their ending: "baysian", or "videos" for "video"."""
    if not (a and b) or re.sub(r"\D", "", a) != re.sub(r"\D", "", b):
        return False
    if _ENDING.sub("", a) == _ENDING.sub("", b) != "":
        return True
    if _CONTRASTS.sub("", a) in (b, _CONTRASTS.sub("", b)) or _CONTRASTS.sub("", b) == a:
        return False
    length = max(len(a), len(b))
    allowed = 2 if length >= SHORTEST_WITH_TWO_TYPOS else 1
    return length >= SHORTEST_WITH_A_TYPO and OSA.distance(a, b, score_cutoff=allowed) <= allowed
