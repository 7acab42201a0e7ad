"""What follows the title: the venue, and the numbers that locate the work in it."""

import re
from itertools import islice
from typing import Any

from refcheck.model import Kind
from refcheck.readers.formatted.byline import is_only_names
from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.readers.formatted.tokens import shape_pattern, tokenised

_TAKEN = "§"  # stands where a number has been read
_PAGE = r"[A-Za-z]{0,5}\d+(?:[:.]\d+|\.?e\d+|[A-Za-z])?"
_RANGE = rf"{_PAGE} ?[-–—‐−]{{1,2}} ?{_PAGE}"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]*\b\.?"
_YEAR_IN_BRACKETS = pattern(
    rf"(?<!\d)\( ?(?:[\w.–-]+,? ){{0,2}}(?P<year>{YEAR})[a-z]? ?\)|(?<=\d)\((?P<late>{YEAR})\)", "41 ⟦(May 2018)⟧ 379"
)
# A year is told from a volume or a page by its setting. The first setting that occurs wins.
_SETTINGS_OF_A_YEAR = {
    "in brackets": _YEAR_IN_BRACKETS,
    "before a semicolon": pattern(rf"(?P<year>{YEAR})(?: {_MONTH}(?: \d+)?)? ?;", "Tides. ⟦2018 Mar;⟧41:1999", re.I),
    "before a full stop": pattern(
        rf"(?:\b{_MONTH} (?:\d\d?, )?|(?<=, )(?<!\), ))(?P<year>{YEAR})[a-z]?(?=\.(?!\d)|$)", "41:1999, ⟦2018⟧.", re.I
    ),
    "alone": pattern(
        rf"(?:\b{_MONTH} )?(?<![\w–-])(?<!vol\. )(?P<year>{YEAR})[a-z]?(?![\w–-])", "Tides ⟦2018⟧, 41, 379", re.I
    ),
}
_LABELLED = {
    "pages": pattern(rf"\b(?:pp? ?\.|pp|pages?|S\.|Article(?: No\.)?) ?({_RANGE}|{_PAGE})(?!\w)", "4, ⟦pp. 1–9⟧."),
    "volume": pattern(r"\b[Vv]ol(?:ume| ?\.)? ?(\d+\w?|[IVXLC]+\b)", "Tides, ⟦vol. XII⟧, no. 3"),
    "issue": pattern(r"\b(?:[Nn]o ?\.|[Ii]ssue|[Nn]umber) ?(\w+(?:[-–/]\w+)?)", "vol. 4, ⟦no. 3/4⟧"),
}
_VOLUME = r"(?<![\w–/-])(?P<volume>[A-Z]?\d+[A-Z]?(?:[-–]\d+(?=[,(]))?)"
_ISSUE_IN_BRACKETS = r" ?\((?P<issue>[^()]{1,20})\)"
_ISSUE_BEFORE_THE_YEAR = rf"(?:, |\.)(?P<second>\d+(?:[-–]\d+)?)(?=[ ,]*{_TAKEN}, ?\w*\d)"  # "41, 3 (2018), 379"
_NUMBERS = pattern(
    rf"{_VOLUME}(?:{_ISSUE_IN_BRACKETS}|/(?P<slashed>\d+)|{_ISSUE_BEFORE_THE_YEAR})?"
    rf"(?:[\s,:;{_TAKEN}]+(?P<pages>{_RANGE}|{_PAGE}))?(?=[\s{_TAKEN}]*(?:[,.;:\[(]|$))",
    "Tides ⟦41(3): 379–423⟧.",
)
_VOLUME_AND_ISSUE = pattern(r"\d ?\(\d{1,3}\)", "Proc. Shore Soc. 4⟦1(3)⟧")
_NAME_AND_VOLUME = pattern(rf"[^\d{_TAKEN}:()]+[a-z]\.?,? \d{{1,3}}(?=[ ,:]+{_TAKEN})", "⟦Shore Review 12⟧, §")
_IMPRINT = shape_pattern(
    "(?: ^ | stop ) (?: capitalised? place (?= [mark and year] | joiner [plain letter stop]+ colon | $ )"
    "| imprint [^figure]* year? mark* $ )",
    "A study⟦. Frankfurt⟧ a. M.: Suhrkamp",
)
_ARXIV_NUMBER = pattern(
    r"(?<=[:/ ])\d{4}\.\d{4,5}(?:v\d+)?\b", "arXiv:⟦2005.14165⟧"
)  # its first half looks like a year
_DASH = pattern("[-–]", "379⟦–⟧423")
_ONLY_A_YEAR = pattern(f"^{YEAR}$", "⟦2018⟧")
_LONE_RANGE = pattern(rf"(?<=[,.:] )({_RANGE})(?=[.,]|$| {_TAKEN})", "Shore Press, ⟦379–423⟧.")
_IN = pattern(r"(?:[Ii]n|[Dd]ans|en(?= [A-Z])) ?:? ", "⟦In: ⟧Tides")
_ROLE = r"(?:[eE]ds?|Hrsg|Hg|dir|éds?)"
_EDITORS = pattern(
    rf"(.{{0,400}}?),? ?(?:\({_ROLE}\.?\)|\b(?<!\()(?:{_ROLE}\.|editors?\b))[,.:]? (?=\w)", "⟦A. Roe (Ed.), ⟧Tides"
)
_EDITORS_ASIDE = pattern(r"\((?:eds?|edited by)\.? [^()]{1,400}\)", "Tides ⟦(eds Roe, A.)⟧")
_COMMA = pattern(", ", "Tides⟦, ⟧A. Roe")
_MOST_COMMAS_IN_A_BOOK = 8
_NAME_OF_A_BOOK = pattern(r"\b[A-Z]{3}|(?:\w{2,} ){2}\w{2}", "⟦Tides of th⟧e North")  # an acronym, or three words
_VENUE_ENDS = {
    "at a number": pattern(_TAKEN, "Tides ⟦§⟧"),
    "at a remark behind a dash": pattern(r"\.? [–—-] (?=[A-Z]\w* [a-z]+ [a-z]+ )", "Tides⟦ – ⟧A good place to start"),
    "at a sentence": pattern(r"\. (?=[A-Z]\w+ [a-z]+ [a-z]+ )", "Tides⟦. ⟧This shows that otters dive"),
    "at a bracket that held a number": pattern(rf"\([^(){_TAKEN}]*(?:{_TAKEN}[^()]*)?$", "Tides ⟦(Shore, §⟧"),
    "after its acronym": pattern(r"(?<=[A-Z\d]\))\. (?=[A-Z])", "Marine Vision (CMV)⟦. ⟧Shore Press"),
    "at its editors": pattern(", edited by", "Tides⟦, edited by⟧ A. Roe"),
    "after a word too long to be abbreviated": pattern(
        r"(?<=[a-z]{7})(?<!Internat)\. (?=\w+(?:[ ,:]|\.$))", "Marine Behaviour⟦. ⟧Shore Press"
    ),
}
_LAST_MARK = pattern(r"\s*\($|(?<!\. \w{4})(?<!\. \w{3})\.$", "Marine Behaviour⟦.⟧")  # but not of "Mar. Biol."
_LETTERS = pattern(r"[^\W\d]{2}", "4, ⟦Ti⟧des")
_MEETING = pattern(
    r"\b(?:proc\b|proceedings|conf\b|conference|symp\b|symposium|workshop|meeting|congress)", "Shore ⟦Conf⟧.", re.I
)
_NOT_A_VENUE: dict[Kind, re.Pattern[str]] = {
    "thesis": pattern(r"\b(?:thesis|dissertation|diss\.)", "PhD ⟦thesis⟧", re.I),
    "report": pattern(
        r"\btech(?:nical|\.) rep|\bworking paper|\breport no|\bunpublished|\bmanuscript|\bpatent\b",
        "⟦Tech. Rep⟧.",
        re.I,
    ),
    "software": pattern(r"\[computer software\]|\bgithub\b|\bpackage version", "R ⟦package version⟧ 1.2", re.I),
    "web": pattern(r"^\W*(?:retrieved|available|accessed|online|url)\b|\bblog\b", "⟦Retrieved⟧ May 1", re.I),
    "book": pattern(
        r"\b(?:press|publish\w+|verlag|books|springer|wiley|routledge|elsevier|sage|pearson|mcgraw|prentice|addison)\b"
        r"|^\(?\w+ edn?\b|^[A-Z][\w .,]{2,25}: [A-Z][^\d]*(?:\d{4}\W*)?$",
        "⟦Durham, NC: Shore, 2018.⟧",
        re.I,
    ),
}
_KIND_WITHIN = 200  # characters
_TRANSLATION = pattern(
    r"^(?:\[[^\]]{3,300}\]|\([^()]{3,100}Trans\.\))\. (?=[A-Z])", "⟦[Otters in the harbour]. ⟧Tides, 41"
)


def parse_source(text: str, dated: bool) -> dict[str, Any]:
    """The fields that `text` gives. `dated`: the year came before the title, so only one in brackets is a year here."""
    fields: dict[str, Any] = {}
    within = _IN.match(text)
    rest = _without_editors(text[within.end() :]) if within else _TRANSLATION.sub("", text)
    rest = _ARXIV_NUMBER.sub(_TAKEN, rest)
    for name, label in _LABELLED.items():
        if match := label.search(rest):
            fields[name], rest = match[1], _taken(rest, match)
    for setting in [_YEAR_IN_BRACKETS] if dated else _SETTINGS_OF_A_YEAR.values():
        if matches := list(setting.finditer(rest)):
            match = matches[-1] if within else matches[0]
            fields["year"], rest = match[match.lastgroup or 0], _taken(rest, match)
            break
    is_meeting = _MEETING.search(rest) is not None
    has_issues = bool(_VOLUME_AND_ISSUE.search(rest)) or (
        not is_meeting and ("issue" in fields or bool(_NAME_AND_VOLUME.match(rest)))
    )
    in_proceedings = bool(within or is_meeting) and not has_issues
    if "arxiv" in rest.lower() or rest.startswith("CoRR"):
        return fields | {"kind": "preprint", "venue": "arXiv", "volume": ""}
    venue = _venue(_with_numbers_taken(rest, fields, in_proceedings))
    in_a_journal = has_issues and "volume" in fields and not (is_meeting or _EDITORS.match(text))
    if (within or in_proceedings) and not in_a_journal:
        in_a_book = _EDITORS.match(text) or _NOT_A_VENUE["book"].search(text[: 2 * _KIND_WITHIN])
        kind = "proceedings" if _MEETING.search(venue) else "chapter" if in_a_book else "other"
        return fields | {"kind": kind, "venue": venue}
    if "volume" in fields and "pages" in fields:
        return fields | {"kind": "article", "venue": venue}
    other = next((kind for kind, sign in _NOT_A_VENUE.items() if sign.search(text[:_KIND_WITHIN])), None)
    if not (other or "volume" in fields) and _IMPRINT.search(tokenised(text[:_KIND_WITHIN]).shape):
        other = "book"
    return fields | ({"kind": other} if other else {"venue": venue if _LETTERS.search(venue) else ""})


def _venue(text: str) -> str:
    text = text.lstrip(_TAKEN + " ,.;")
    end = min((match.start() for end in _VENUE_ENDS.values() if (match := end.search(text))), default=None)
    return _LAST_MARK.sub("", text[:end].strip(" ,;:(")).strip(' ,“”"')


def _without_editors(text: str) -> str:
    """Most styles name them before the book; ACM and IEEE after it."""
    if not (edited := _EDITORS.match(text)):
        return _EDITORS_ASIDE.sub(_TAKEN, text)
    before, after = edited[1], text[edited.end() :]
    if not is_only_names(before):
        for comma in islice(_COMMA.finditer(before), _MOST_COMMAS_IN_A_BOOK):
            if is_only_names(before[comma.end() :]):
                book = before[: comma.start()]
                return f"{book} {_TAKEN} {after}" if _NAME_OF_A_BOOK.search(book) else after
    return after


def _with_numbers_taken(text: str, fields: dict[str, Any], in_proceedings: bool) -> str:
    numbers = None if "volume" in fields else _NUMBERS.search(text)
    # In the name of a meeting, a number alone is its year or its place in a series.
    if numbers and numbers.start() and not (in_proceedings and not numbers["pages"]):
        if not numbers["pages"] and _DASH.search(numbers["volume"]):
            fields.setdefault("pages", numbers["volume"])
            return _taken(text, numbers)
        in_name = in_proceedings and not text[: numbers.start()].endswith(", ")
        if not (in_name and _ONLY_A_YEAR.match(numbers["volume"])):
            found = {
                "volume": numbers["volume"],
                "issue": numbers["issue"] or numbers["slashed"] or numbers["second"],
                "pages": numbers["pages"],
            }
            fields |= {name: value for name, value in found.items() if value and name not in fields}
            text = _taken(text, numbers)
    if "pages" not in fields and (pages := _LONE_RANGE.search(text)):
        fields["pages"] = pages[1]
        return _taken(text, pages)
    return text


def _taken(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + _TAKEN + text[match.end() :]
