"""Where a title ends: at the first mark that is followed by something shaped like a source."""

import re
from typing import NamedTuple

from refcheck.text.words import STOP_WORDS

_QUOTES = {"“": '”"“', '"': '"”', "‘": "’'", "'": "'’", "«": "»", "„": "“”", "”": "”", "`": "'’"}
_MARK = re.compile(r"(?:\.?[,;]|[.?!]+)[”\"’]?(?= |$|[A-Z][a-z])| (?=[(\[A-Z]|//|\| |in |(?:19|20)\d\d [A-Z])")
_SOURCE_CUE = re.compile(
    r"(?:[Ii]n ?:|In (?!vi[tv]|situ|search|defen|praise)|in (?:Proc|[A-Z\d])|Proc\b|Proceedings\b|(?i:arxiv"
    r"|biorxiv|preprint)\b|CoRR\b"
    r"|(?i:(?:ph\. ?d\.?|phd|master['’]?s|doctoral|m\.?sc?\.?) (?:thesis|diss))|Tech(?:nical|\.) [rR]ep|Unpublished\b"
    r"|Retrieved\b|Available\b|(?:Paper|Poster(?: session)?) presented|IEEE Trans"
    r"|Journal of|J\.? [A-Z]|(?:[Vv]ol|[Pp]p)\. ?\d"
    r"|\d{4} In [A-Z]|\(?(?:19|20)\d\d[a-z]?\)?\.?$)"
)
# Nature sets only a change of font between a title and its proceedings.
_IN_PROCEEDINGS = re.compile(
    r"in (?:Proc\b|Proceedings|Advances in|(?:[\w/-]+ ){0,6}?(?:Conference|Symposium|Workshop)\b|[A-Z]{4}\W+\d{4})"
)
_ASIDE = re.compile(
    r"\[[^\]]{3,60}\](?:[.,]|$)|\((?:[^()]*\b(?:ed\.|[Vv]ol\.|No\.|pp\.|[Tt]hesis|issertation|Version|Rep"
    r"|Trans\.\))"
    r"|[^()]*\d{4}\)\.?$)"
)
# Words that open abbreviated journal names, and hardly ever stand in a title.
_JOURNAL_OPENER = re.compile(
    r"(?:(?:J|Acta|Adv|Am|Ann|Appl|Biol|Br|Chem|Clin|Commun|Curr|Eur|Exp|IEEE Trans|Int|Jpn|Mol|Nat|Nucl|Phys|Proc|Rev)"
    r"\.?|(?:Arch|Bull|Can|Class|Math|Trans)\.) ?(?<=[. ])[A-Z]"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs|v|al|etc|St|Dr|Mr|Mrs|Mt|No|no|spp?|var|cv|subsp|ca|cf|Inc|Jr|nov|Pt)|\b\w\.\w|(?:^"
    r"|[ (])[A-Z]|Chapter \d+|\. (?:\d|[IVX]+))$"
)
_PART = re.compile(r"(?:Part \w+|[IVX]{1,4}|\d)[.:,] +(?:[A-Z][a-z]* [a-z]|[a-z]|[A-Z]\w+ [A-Z][a-z]{4})")
_SEGMENT = re.compile(r"[^.?!,;:(\d]*")
_JOURNAL_THEN_NUMBER = re.compile(
    r"(?:[^\W\d][\w'’&/-]{0,7} ?\.:? ?|[^\W\d][\w'’&/-]*:? |[&–-] ){0,14}?[^\W\d][\w'’&/-]* ?[.,]{0,2} ?"
    r"(?:\( ?|(?:[Vv]ol(?:ume)?|[Nn]o|v|pp|Bd) ?\.? ?|(?<=, )[A-Z][a-z]+ )?\d"
)
_UNMARKED_JOURNAL = re.compile(r"(?<=[a-z)]) (?=(?:[A-Z][A-Za-z]*\.? ){1,6}\(?\d+\b[^a-z]*$)")
_NAMES_A_SOURCE = re.compile(
    r"\d|\w\. |\b(?:journal|trans|proc|conf|symp|review|letters|notes|series|press|annals|bulletin|ieee|acm)", re.I
)
# A cut that came too late: after the first word of an abbreviated journal, or after the year.
_SOURCE_IN_TAIL = re.compile(
    r", (?:[A-Z][a-z]{2,9}\. (?:of |[A-Z][a-z]{1,4}\. )|Phys\. |(?:19|20)\d\d\. [A-Z](?!\D+\d))"
)
# The full stop was that of an abbreviated journal's first word: "... Toda lattices, Compos. Math. 141".
_ABBREVIATION_IN_TAIL = re.compile(r"(?<=[a-z]{3})(?<! [A-Z][a-z]{3})(?<! [A-Z][a-z]{4}), ([A-Z][a-z]{1,8})$")
_ABBREVIATED = re.compile(r"(?:[A-Z][a-z]{0,9}\.? ){0,2}[A-Z][a-z]{1,9}(?:\.,? ?[A-Z\d(]| \d)")
_ONLY_A_YEAR = re.compile(r"(?:[A-Z][a-z]+ )?20\d\d[a-z]?(?:\.(?: |$)|$)")  # "Authors. Title, 2023."
_VOLUME_AND_MORE = re.compile(
    r"(?<= )\(?(?:vol\. )?\d+\W{1,4}(?:(?:no|pp?)\. ?)?\d[\d\W]*(?:(?:no|pp?)\.[\d\W]*)*$"
)  # "9: 329-330"
# "... in the immune system Semin Immunol", "... des Karstes, Zoologischer Anzeiger"
_VENUE_AT_THE_END = re.compile(r"(?:(?<=[a-z)]) |[.,] )(?:[A-Z][\w.&-]*(?: (?:of|de|the|and|&)(?= ))* ?){1,7}$")
_YEARS = re.compile(r"\b1\d{3}[-–]\d{2,4}$")  # "Norway, 1979-1986"
_MOST_PHRASES = 4
_SHORTEST_RECUT_TITLE = 3  # words
_LONGEST_TITLE = 1000
_UNSPACED = r"[\u3040-\ud7af]"
_SMALL_WORDS = STOP_WORDS | {"für", "della", "sur", "zur", "y"}


class Title(NamedTuple):
    text: str
    rest: str
    sure: bool


def find_title(text: str, commas: bool) -> Title:
    """Split `text`, which starts with the title. `commas`: the style puts commas, not full stops, between parts."""
    if quoted := _quoted(text):
        return quoted
    if _JOURNAL_THEN_NUMBER.match(text) and _is_only_a_source(text):
        return Title("", text, True)
    cuts = [(text[: m.start()], m[0], text[m.end() :].lstrip()) for m in _MARK.finditer(text, 1, _LONGEST_TITLE)]
    for index, (before, mark, after) in enumerate(cuts):
        if _ends_title(before, mark, after, commas):
            before, mark, after = _past_commas(cuts[index:]) if mark == "," else _extended(cuts[index:])
            if (tail := _SOURCE_IN_TAIL.search(text, max(1, len(before) - 14))) and tail.start() < len(before):
                before, mark, after = text[: tail.start()], ",", text[tail.start() + 2 :]
            elif (
                commas
                and mark == "."
                and (first_word := _ABBREVIATION_IN_TAIL.search(before))
                and _ABBREVIATED.match(after)
            ):
                before, mark, after = before[: first_word.start()], ",", text[first_word.start(1) :]
            kept = mark.rstrip(".") if mark[0] in "?!" else mark.lstrip(".,; ")
            ends_a_part = mark == "," and (commas or _ONLY_A_YEAR.match(after) is not None)
            return Title(before + kept, after.lstrip("/| "), mark[0] in ".?!" or after[:1] in "([" or ends_a_part)
    if unmarked := _UNMARKED_JOURNAL.search(text[:_LONGEST_TITLE]):
        return Title(text[: unmarked.start()], text[unmarked.end() :], False)
    comma_cuts = (
        Title(before, after, False) for before, mark, after in cuts if mark == "," and _is_source(after, True)
    )
    return next(comma_cuts, Title(text.rstrip(". "), "", False))


def cut_before_venue(title: Title, rest: str) -> Title | None:
    """Numbers need a venue before them. If none was found, it is the end of what was taken for the title."""
    text = f"{title.text}, {rest}"
    numbers = _VOLUME_AND_MORE.search(text, 0, _LONGEST_TITLE)
    venue = _VENUE_AT_THE_END.search(text[: numbers.start()].rstrip(" ,.(")) if numbers else None
    if not venue or venue.start() >= len(title.text) or len(text[: venue.start()].split()) < _SHORTEST_RECUT_TITLE:
        return None
    return Title(text[: venue.start()].rstrip(" ,."), text[venue.start() :].lstrip(" ,."), False)


def _past_commas(cuts: list[tuple[str, str, str]]) -> tuple[str, str, str]:
    """The first cut, unless what follows is the title's last phrase, as a place is, and a whole journal follows."""
    first = cuts[0]
    if _SOURCE_CUE.match(first[2]) or _JOURNAL_THEN_NUMBER.match(first[2]):
        return _extended(cuts)
    for before, mark, after in [cut for cut in cuts[1:] if cut[1] in (",", ".")][:_MOST_PHRASES]:
        if names_a_source(_YEARS.sub("", before[len(first[0]) :])):
            break
        if _is_last_journal(after) and not re.match(r"[Vv](?:ol)?\b|pp|[Ss]er\b", after):
            return before, mark, after
    return _extended(cuts)


def _extended(cuts: list[tuple[str, str, str]]) -> tuple[str, str, str]:
    """The first cut, unless what follows it is a second sentence of the title, and a whole source follows that."""
    first = cuts[0]
    if _SOURCE_CUE.match(first[2]) or (_is_last_journal(first[2]) and not re.match(r"The [\w ]+\. [A-Z]", first[2])):
        return first
    for before, mark, after in cuts[1:]:
        between = before[len(first[0]) :]
        if re.search(r"\d[,:(] ?\d|\. In\b|\bpp\b|\bVol|\b[eE]ds?\b", between):
            break
        whole_source = after.startswith("In ") or (_is_last_journal(after) and not re.match(r"[Vv]ol|pp", after))
        if mark[0] in ".?!" and whole_source and not _ABBREVIATION.search(before[-12:]):
            return (
                (before, mark, after)
                if lower_case_words(between) > 1
                or max(len(part.split()) for part in between.split(".")) > 5
                or (re.match(r"\. (?:The|An?) \w+ \w", between) and not names_a_source(between))
                else first
            )
    return first


def _is_last_journal(text: str) -> bool:
    """Whether `text` is a journal's name and its numbers, and no more."""
    match = _JOURNAL_THEN_NUMBER.match(text)
    return (
        match is not None
        and _is_journal(text)
        and not re.search(r"\b(?!pages)[^\W\d]{5,}[ .,]+[^\W\d]{4}", text[match.end() :])
    )


def _quoted(text: str) -> Title | None:
    if not (closers := _QUOTES.get(text[:1])):
        return None
    close = re.search(
        rf"(?<=[,.]) ?[{closers}]+(?![a-z\d])|(?<=[?!])[{closers}]+(?! [a-hj-z])| ?[{closers}]+(?= ?[,.;(–—-]|$"
        rf"| [Ii]n\b| by\b| [A-Z][a-z]*\.? (?:[A-Z\d(]|(?:of|de|für) ))",
        text[1:],
    )
    if not close:
        return None
    return Title(text[1 : close.start() + 1].strip(" ,.`'"), text[close.end() + 1 :].lstrip(" ,.;–—-"), True)


def names_a_source(text: str) -> bool:
    return _NAMES_A_SOURCE.search(text) is not None


def lower_case_words(text: str) -> int:
    return sum(word.islower() and word not in _SMALL_WORDS for word in re.findall(r"[^\W\d][\w'’-]*", text))


def _is_only_a_source(text: str) -> bool:
    """A physics-style reference goes from its authors straight to "Phys. Rev. B 54, 11169 (1996)"."""
    name = re.split(r"\d", text, maxsplit=1)[0].rstrip(" .,(")
    numbers = text[len(name) :]
    is_title_and_journal = re.search(r"\w{4} (?:and|of|in) \w+\. \w", name)
    sentences = is_title_and_journal or re.search(
        r"\w{9}[.?] |\w{3} (?<![A-Z]{3} )\w{4,}[.?] |[,:(]|" + _UNSPACED, name
    )
    return (
        not (sentences or lower_case_words(name) or re.search(r"[^\W\d]{5}", numbers))
        and len(name.split()) <= 6
        and len(re.findall(r"\d+", numbers)) >= 2
    )


def _ends_title(before: str, mark: str, after: str, commas: bool) -> bool:
    if mark == " " and after.startswith("in "):
        return bool((place := _IN_PROCEEDINGS.match(after)) and " in " not in place[0] and re.match("in [^a-z]", after))
    if mark == " ":
        unmarked = _JOURNAL_OPENER.match(after) and re.search(r"\b[a-z]+$", before[-30:]) and _is_abbreviated(after)
        return bool(
            unmarked or _ASIDE.match(after) or re.match(r"//|\| |\d{4} (?:In [A-Z]|[A-Z]\D+\d+\W+\d+\W*\d*$)", after)
        )
    if not after:
        return commas or not re.search(r"\d$", before) or len(re.findall(r"\d+", before[-25:])) < 2
    if _SOURCE_CUE.match(after) or (mark == "," and (_JOURNAL_OPENER.match(after) or _ONLY_A_YEAR.match(after))):
        return True
    if mark[0] in ",;":
        if commas and re.fullmatch(_UNSPACED * 2, before[-1] + after[0]):
            return True
        if _is_abbreviated(after):
            return commas or bool(re.match(r"[^\d.]+\d|\w+\. \w+\.", after))
        return commas and not re.search(r"[a-z]{3}\. [A-Z]", after) and _is_source(after, strict=True)
    if mark[0] in "?!":
        second_sentence = re.match(r"An? \w|\D*\b[a-z]{4,}\. [A-Z]\w+ ", after)
        return mark.endswith(".") or (not second_sentence and _is_source(after, strict=True))
    if _ABBREVIATION.search(before[-12:]):
        return _is_source(after, strict=True) and not before.endswith(("vs", " v", "St", "Dr", "Mr", "Mrs", "Mt"))
    return not _PART.match(after) and _is_source(after, strict=False)


def _is_journal(text: str) -> bool:
    """Whether `text` is one name, perhaps abbreviated, and then a number."""
    match = _JOURNAL_THEN_NUMBER.match(text)
    if not match or re.search(r"\w{7}\. [A-Z]\w+ [a-z]|[a-z] [A-Za-z]+ [a-z]+\. [A-Z]", match[0]):
        return False
    return lower_case_words(match[0]) < (3 if text[:1].isupper() else 1) and len(re.findall(r"\d+", text)) > 1


def _is_abbreviated(text: str) -> bool:
    """Whether `text` is a journal whose full stops, if any, end abbreviations and not a sentence."""
    return _is_journal(text) and not re.match(r"[^\d.]*\w{6}\. [A-Z]\w+[^.\w]", text)


def _is_source(text: str, strict: bool) -> bool:
    """Whether `text` starts with a journal, a publisher or the like, and not with more of a title."""
    segment = _SEGMENT.match(text)
    name, rest = (segment[0], text[segment.end() :]) if segment else ("", text)
    another_sentence = re.match(r"[.?!] +[^\W\d]", rest) and len(name.split()) > 1
    abbreviated = len(name) < 20 and not lower_case_words(name)
    if not strict:
        more_title = another_sentence and lower_case_words(name) > 0 and _JOURNAL_THEN_NUMBER.match(rest[1:].lstrip())
        return not more_title and not (name[:1].islower() and name.split()[0].islower() and another_sentence)
    if not name[:1].isupper() and not re.match(r"[a-z]+[A-Z]|npj", name):
        return False
    if another_sentence and not abbreviated:
        return len(rest) < 40 and not re.search(r"\d+\D+\d", rest) and not lower_case_words(name)
    if _JOURNAL_THEN_NUMBER.match(text):
        return lower_case_words(name) < 5
    return not lower_case_words(name) and not re.match(r",? (?:and )?[a-z]{4}", rest)
