"""What follows the title: the venue, and the numbers that locate the work in it."""

import re
from itertools import islice
from typing import Any

from refcheck.model import Kind
from refcheck.readers.formatted.byline import find_byline

_YEAR = r"(?:1[6-9]|20)\d\d"
_PAGE = r"[A-Za-z]{0,5}\d+(?:[:.]\d+|\.?e\d+|[A-Za-z])?"
_RANGE = rf"{_PAGE} ?[-–—‐−]{{1,2}} ?{_PAGE}"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]*\b\.?"
# A year is told from a volume or a page by its setting. The first setting that occurs wins.
_DATES = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<!\d)\( ?(?:[\w.–-]+,? ){{0,2}}(?P<year>{_YEAR})[a-z]? ?\)|(?<=\d)\((?P<late>{_YEAR})\)",
        rf"(?P<year>{_YEAR})(?: {_MONTH}(?: \d+)?)? ?;",
        rf"(?:\b{_MONTH} (?:\d\d?, )?|(?<=, )(?<!\), ))(?P<year>{_YEAR})[a-z]?(?=\.(?!\d)|$)",
        rf"(?:\b{_MONTH} )?(?<![\w–-])(?<!vol\. )(?P<year>{_YEAR})[a-z]?(?![\w–-])",
    )
)
_LABELLED = {
    "pages": re.compile(rf"\b(?:pp? ?\.|pp|pages?|S\.|Article(?: No\.)?) ?({_RANGE}|{_PAGE})(?!\w)"),
    "volume": re.compile(r"\b[Vv]ol(?:ume| ?\.)? ?(\d+\w?|[IVXLC]+\b)"),
    "issue": re.compile(r"\b(?:[Nn]o ?\.|[Ii]ssue|[Nn]umber) ?(\w+(?:[-–/]\w+)?)"),
}
_NUMBERS = re.compile(
    rf"(?<![\w–-])(?P<volume>[A-Z]?\d+[A-Z]?(?:[-–]\d+(?=[,(]))?)(?: ?\((?P<issue>[^()]{{1,20}})\)|(?:, "
    rf"|\.)(?P<second>\d+(?:[-–]\d+)?)(?=[ ,]*§, ?\w*\d))?"
    rf"(?:[\s,:;§]+(?P<pages>{_RANGE}|{_PAGE}))?(?=[\s§]*(?:[,.;:\[(]|$))"
)
_LONE_RANGE = re.compile(rf"(?<=[,.:] )({_RANGE})(?=[.,]|$| §)")
_IN = re.compile(r"[Ii]n ?:? ")
_EDITORS = re.compile(r"(.{0,400}?),? ?(?:\([eE]ds?\.?\)|\b(?<!\()(?:[eE]ds?\.|editors?\b))[,.:]? (?=\w)")
_EDITORS_ASIDE = re.compile(r"\((?:eds?|edited by)\.? [^()]{1,400}\)")
_VENUE_END = re.compile(
    r"§|\.? [–—-] (?=[A-Z]\w* [a-z]+ [a-z]+ )|\([^()]*$"
    r"|, edited by|(?<=[a-z]{7})(?<!Internat)\. (?=\w+(?:[ ,:]|\.$))|\. (?=[A-Z]\w+ [a-z]+ [a-z]+ )"
)
_MEETING = re.compile(r"\b(?:proc\b|proceedings|conf\b|conference|symp\b|symposium|workshop|meeting|congress)", re.I)
_NOT_A_VENUE: dict[Kind, re.Pattern[str]] = {
    "thesis": re.compile(r"\b(?:thesis|dissertation|diss\.)", re.I),
    "report": re.compile(
        r"\btech(?:nical|\.) rep|\bworking paper|\breport no|\bunpublished|\bmanuscript|\bpatent\b", re.I
    ),
    "software": re.compile(r"\[computer software\]|\bgithub\b|\bpackage version", re.I),
    "web": re.compile(r"^\W*(?:retrieved|available|accessed|online|url)\b|\bblog\b", re.I),
    "book": re.compile(
        r"\b(?:press|publish\w+|verlag|books|springer|wiley|routledge|elsevier|sage|pearson|mcgraw|prentice|addison)\b"
        r"|^\(?\w+ edn?\b|^[A-Z][\w .,]{2,25}: [A-Z][^\d]*(?:\d{4}\W*)?$",
        re.I,
    ),
}
_TRANSLATION = re.compile(r"^(?:\[[^\]]{3,300}\]|\([^()]{3,100}Trans\.\))\. (?=[A-Z])")
_TAKEN = "§"


def parse_source(text: str, dated: bool) -> dict[str, Any]:
    """The fields that `text` gives. `dated`: the year came before the title, so no number here is one."""
    fields: dict[str, Any] = {}
    within = _IN.match(text)
    rest = _without_editors(text[within.end() :]) if within else _TRANSLATION.sub("", text)
    for name, pattern in _LABELLED.items():
        if match := pattern.search(rest):
            fields[name], rest = match[1], _taken(rest, match)
    for pattern in _DATES[: 1 if dated else None]:
        if matches := list(pattern.finditer(rest)):
            match = matches[-1] if within else matches[0]
            fields["year"], rest = match[match.lastgroup or 0], _taken(rest, match)
            break
    in_proceedings = bool(within or _MEETING.search(rest)) and not re.search(r"\d\(\d+\)", rest)
    if "arxiv" in rest.lower() or rest.startswith("CoRR"):
        return fields | {"kind": "preprint", "venue": "arXiv", "volume": ""}
    rest = _with_numbers_taken(rest, fields, in_proceedings)
    venue = _VENUE_END.split(rest.lstrip(_TAKEN + " ,.;"), maxsplit=1)[0].strip(" ,;:(")
    venue = re.sub(r"\s*\($|(?<!\. \w{4})(?<!\. \w{3})\.$", "", venue).strip(" ,")
    if within or in_proceedings:
        in_a_book = _EDITORS.match(text) or _NOT_A_VENUE["book"].search(text[:400])
        kind = "proceedings" if _MEETING.search(venue) else "chapter" if in_a_book else "other"
        return fields | {"kind": kind, "venue": venue}
    if "volume" in fields and "pages" in fields:
        return fields | {"kind": "article", "venue": venue}
    other = next((kind for kind, pattern in _NOT_A_VENUE.items() if pattern.search(text[:200])), None)
    return fields | ({"kind": other} if other else {"venue": venue if re.search(r"[^\W\d]{2}", venue) else ""})


def _without_editors(text: str) -> str:
    """Most styles name them before the book; ACM and IEEE after it."""
    if not (edited := _EDITORS.match(text)):
        return _EDITORS_ASIDE.sub(_TAKEN, text)
    before, after = edited[1], text[edited.end() :]
    if find_byline(before).end < len(before) - 1 or _MEETING.search(before):
        for comma in islice(re.finditer(", ", before), 8):
            if find_byline(names := before[comma.end() :]).end >= len(names) - 1 and not _MEETING.search(names):
                book = before[: comma.start()]
                return f"{book} {_TAKEN} {after}" if re.search(r"\b[A-Z]{3}|(?:\w{2,} ){2}\w{2}", book) else after
    return after


def _with_numbers_taken(text: str, fields: dict[str, Any], in_proceedings: bool) -> str:
    numbers = None if "volume" in fields else _NUMBERS.search(text)
    # In the name of a meeting, a number alone is its year or its place in a series.
    if numbers and numbers.start() and not (in_proceedings and not numbers["pages"]):
        if not numbers["pages"] and re.search("[-–]", numbers["volume"]):
            fields.setdefault("pages", numbers["volume"])
            return _taken(text, numbers)
        in_name = in_proceedings and not text[: numbers.start()].endswith(", ")
        if not (in_name and re.fullmatch(_YEAR, numbers["volume"])):
            found = {
                "volume": numbers["volume"],
                "issue": numbers["issue"] or numbers["second"],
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
