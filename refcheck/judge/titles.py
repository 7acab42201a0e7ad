"""Comparing titles."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel

from refcheck.judge.finding import CONTRADICTED, CORRECT, SILENT, Finding, excused
from refcheck.model import Record
from refcheck.text.words import STOP_WORDS, content_words, is_english, is_latin, squash, words

_SUBTITLE = re.compile(r"[:?!|]|, in (?=[A-Z])|\.(?= )|[(\[—]| [–-]+ |--")
_CHAPTER = re.compile(r"^(?:chapter \w+|\d+)[ .:–—-]{2,}", re.I)
_LOST_CHARACTER = re.compile(r"\ufffd|\?(?=\w)")
# British and American spelling, and umlauts written out.
_SPELLINGS = re.compile(
    r"(?<=[iy])s(?=e|ation|ing|abl)|(?<=o)u(?=r)|(?<=l)l(?=e[dr]|ing)|[ao](?=e)|(?<=[aou])e|(?<=dg)e"
)
_NUMERALS = {
    word: str(number)
    for names in ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight nine ten")
    for number, word in enumerate(names.split(), 1)
}
_GREEK = frozenset(
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega".split()
)
# Written out by some, lost by others.
_SYMBOL_NAMES = _GREEK | frozenset(
    "ell star ast sun odot solar sub sup sim approx simeq lesssim gtrsim lt gt le ge leq geq pm times sqrt "
    "infty prime deg tm part approximately equal less greater than".split()
)
_SHORT_FORMS = {"versus": "vs", "towards": "toward"}
_ARTICLES = frozenset({"a", "an", "the"})
_SHORT_WORDS = STOP_WORDS - {"a"} | {"no", "do", "if", "we", "up", "so"}
_WHOLE_TITLES = ("dblp", "arxiv", "datacite", "library")
_WHOLE_TITLES_SINCE = 2005  # older records were typed from tables of contents


class Likeness(IntEnum):
    OTHER = 0
    LOOSE = 1  # half of the words
    NEAR = 2  # a word or two changed
    PART = 3  # one lacks the other's subtitle
    SAME = 4


class TitleMatch(NamedTuple):
    likeness: Likeness
    share: float
    title: str  # the closest of the record's titles


def match_title(cited: str, record: Record) -> TitleMatch:
    match = _match(cited, record.title)
    if match.likeness < Likeness.SAME and record.other_titles:
        return max(match, *(_match(cited, title) for title in record.other_titles))
    return match


def _match(cited: str, found: str) -> TitleMatch:
    if not (squash(cited) and squash(found)):
        return TitleMatch(Likeness.OTHER, 0, found)
    if squash(cited) == squash(found):
        return TitleMatch(Likeness.SAME, 1, found)
    share = Indel.normalized_similarity(words(cited), words(found))
    letters = Indel.normalized_similarity(squash(cited), squash(found))
    if letters > 0.6 and _differ_only_in_form(cited, found):
        return TitleMatch(Likeness.SAME, 1, found)
    if any(lacks(a, b) for lacks in (_lacks_subtitle, _lacks_name) for a, b in ((cited, found), (found, cited))):
        return TitleMatch(Likeness.PART, share, found)
    if share >= 0.74 or letters >= 0.86:
        return TitleMatch(Likeness.NEAR, max(share, letters), found)
    loose = share >= 0.5 or squash(cited) in squash(found)
    return TitleMatch(Likeness.LOOSE if loose else Likeness.OTHER, share, found)


def _differ_only_in_form(cited: str, found: str) -> bool:
    greek = [_GREEK.intersection(words(title)) for title in (cited, found)]
    one_lost_a_letter = greek[0] <= greek[1] or greek[1] <= greek[0]
    if one_lost_a_letter and any(_plain(cited, numerals) == _plain(found, numerals) for numerals in (_NUMERALS, {})):
        return True
    before, shared, after = squash(found).partition(squash(cited))
    if shared and len(before + after) > 5 and shared.startswith(before + after):
        return True  # the record has the words that were in italics twice
    for damaged, whole in ((found, cited), (cited, found)):
        if Indel.distance(squash(damaged), squash(whole)) <= 1.5 * len(_LOST_CHARACTER.findall(damaged)):
            return True
    return False


def _plain(title: str, numerals: Mapping[str, str] = _NUMERALS) -> str:
    every = words(_CHAPTER.sub("", title))
    kept = [numerals.get(word) or _SHORT_FORMS.get(word, word) for word in every if word not in _SYMBOL_NAMES]
    text = "".join(kept[not _ARTICLES.isdisjoint(kept[:1]) :])
    return re.sub(r"(?<=[bt])re", "er", _SPELLINGS.sub(lambda match: "z" * (match[0] == "s"), text))


def _lacks_subtitle(short: str, long: str) -> bool:
    if len(squash(short)) >= len(squash(long)) or not {*words(short)[:3]} & {*words(long)[:4]}:
        return False
    return any(_plain(long[: cut.start()]) == _plain(short) for cut in _SUBTITLE.finditer(long, 2, 400))


def _lacks_name(short: str, long: str) -> bool:
    """A system's name before a colon comes and goes between versions."""
    name, _, rest = long.partition(": ")
    return " " not in name and squash(rest) == squash(short) and is_distinctive(short)


def is_distinctive(title: str) -> bool:
    """Whether two works are unlikely to share this title by chance."""
    return len(content_words(title)) >= 4


def judge_title(cited: str, match: TitleMatch, record: Record) -> Finding:
    found = match.title
    if not found:
        return SILENT
    if match.likeness == Likeness.SAME or (match.likeness == Likeness.PART and len(cited) < len(found)):
        return CORRECT
    may_lack_subtitle = record.source not in _WHOLE_TITLES or (record.year or 0) < _WHOLE_TITLES_SINCE
    if match.likeness == Likeness.PART and (may_lack_subtitle or cited.endswith((")", "]"))):
        return excused("the record has only part of it")
    if cited.endswith(("…", "...")) and squash(found).startswith(squash(cited)):
        return CORRECT
    if record.kind in ("software", "dataset"):
        return excused("software and data sets are cited under many titles")
    if is_latin(cited) != is_latin(found) or (match.share < 0.5 and is_english(cited) != is_english(found)):
        return excused("the record's title is in another language")
    if match.likeness == Likeness.OTHER:
        return CONTRADICTED
    if _differ_only_in_symbols(words(cited), words(found)):
        return excused("the titles differ only in symbols, which records often lose")
    if record.source not in _WHOLE_TITLES and _differ_only_in_symbols(*(_without_articles(t) for t in (cited, found))):
        return excused("the titles differ only in an article")
    return Finding("partial", _changes(cited, found))


def _differ_only_in_symbols(cited: Sequence[str], found: Sequence[str]) -> bool:
    """A formula or a footnote mark may be lost or doubled. One number or letter in place of another is a change."""
    i = j = 0
    for block in Indel.opcodes(cited, found).as_matching_blocks():
        ours, theirs = (_without_symbol_names(side) for side in (cited[i : block.a], found[j : block.b]))
        shorter, longer = sorted(("".join(ours), "".join(theirs)), key=len)
        repeated = not ours and set(theirs) <= set(cited)
        plain_words = [[word for word in side if not _is_symbol(word)] for side in (ours, theirs)]
        lost = shorter in longer and not (all(plain_words) if shorter else any(plain_words))
        another_number = shorter and all(side.isdigit() or side in _NUMERALS for side in (shorter, longer))
        if not (shorter == longer or repeated or (lost and not another_number)):
            return False
        i, j = block.a + block.size, block.b + block.size
    return True


def _without_articles(title: str) -> list[str]:
    return [word for word in words(title) if word not in _ARTICLES]


def _without_symbol_names(run: Sequence[str]) -> list[str]:
    spelled_out = {"equal", "than"}.intersection(run)  # as "approximately equal to"
    return [w for w in run if w in _GREEK or not (w in _SYMBOL_NAMES or (spelled_out and w in STOP_WORDS))]


def _is_symbol(word: str) -> bool:
    return word in _GREEK or not word.isalpha() or (len(word) <= 2 and word not in _SHORT_WORDS)


def _changes(cited: str, found: str) -> str | None:
    extra = [word for word in words(cited) if word not in words(found)]
    missing = [word for word in words(found) if word not in words(cited)]
    if extra and missing:
        return f"has '{' '.join(extra)}' where the record has '{' '.join(missing)}'"
    if extra or missing:
        return f"{'adds' if extra else 'lacks'} '{' '.join(extra or missing)}'"
    return None


def stands_in(title: str, raw: str) -> bool:
    """Whether a formatted reference holds this title, whole, between two marks of punctuation."""
    target = squash(title)
    if len(content_words(title)) < 2 or target not in squash(raw):
        return False
    text, edges = "", {0}
    for piece in re.split(r"[.,;:?!|\"“”‘()\[\]]|//|\s[–—-]\s|(?<=\d{4}) | (?=[Ii]n [A-Z\d]|by [A-Z])", raw):
        text += squash(piece)
        edges.add(len(text))
    return any(text.startswith(target, start) and start + len(target) in edges for start in edges)
