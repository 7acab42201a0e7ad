"""Where the authors and the date that open a reference end."""

import re
from typing import NamedTuple

from refcheck.text.names import PARTICLES

# One letter stands in for every capital beyond ASCII. A class of them all takes a third of a second to compile.
_CAPITAL = "[A-ZÀ]"
_STAND_INS = {code: "À" for code in (*range(0xC0, 0x500), *range(0x1E00, 0x1F00)) if chr(code).isupper()}
_PARTICLE = rf"(?:(?:{'|'.join(sorted(PARTICLES))}|y|e|ul) |d['’]|l['’]|[ae]l-|del?(?={_CAPITAL}))"
_WORD = rf"{_CAPITAL}[\w'’‐-]{{1,40}}+"
_FAMILY = rf"{_PARTICLE}{{0,3}}{_WORD}(?: {_PARTICLE}{{0,3}}{_WORD}){{0,3}}?"
_INITIAL = rf"(?:{_CAPITAL}|Ch|Th|Ph|Yu)(?: ?\.|(?=[‐-]\w\.))"
_DOTTED = rf"{_INITIAL}(?: ?[‐-]? ?{_INITIAL}|[‐-]\w\b\.?| [a-z]\.){{0,5}}"
_BARE = (
    rf"{_CAPITAL}(?:[‐-]?{_CAPITAL}|[‐-][a-z]| {_CAPITAL}(?=[,.;:]| \(| {_CAPITAL}\b| \d{{4}}| and "
    rf"| et al)){{0,3}}(?![\w'’‐-])"
)
_UNSPACED_NAME = r"[\u3040-\u9fff\uac00-\ud7af]{2,4}\b"
_SUFFIX = r"(?:,? (?:[JS]r\b\.?|II+\b|IV\b|[23][nr]?d\b))?"
_GIVEN = rf"(?!(?:The|Towards?|On|In) )(?:Md\. )?{_WORD}(?: (?:{_DOTTED}|{_CAPITAL}{{1,3}}\b|{_WORD})){{0,3}}?"
_ENDS = r"(?= ?[,.;:(&“\"‘«–/]| (?:and|et|und) (?:[^a-z]|al\b|et\.? al\b|others|colleagues|van|von|d[aeiou] )| \d{4}|$)"

_FAMILY_INITIALS = (
    rf"{_FAMILY}{_SUFFIX}(?:, ?| )(?:{_DOTTED}(?: ?{_CAPITAL}(?=,| and | &))?|{_BARE})(?: (?:van|von|d[aeo]s?)"
    rf"(?: de[rn]?)?(?=[,.]))?{_SUFFIX}"
)
_INITIALS_FAMILY = (
    rf"(?:{_DOTTED}(?: ?{_CAPITAL}(?= ))? ?(?:{_FAMILY}(?: {_DOTTED} {_FAMILY})?{_SUFFIX}{_ENDS}|{_PARTICLE}*{_WORD})"
    rf"|(?:{_CAPITAL} ){{0,2}}{_BARE} {_PARTICLE}*{_WORD}{_ENDS})"
)
_GIVEN_FAMILY = rf"{_GIVEN} {_FAMILY}{_SUFFIX}{_ENDS}"
_FAMILY_GIVEN = rf"{_FAMILY}, {_GIVEN}{_SUFFIX}(?:(?<=\.)|(?! {_CAPITAL}\.){_ENDS})"
_FORWARD = f"(?:{_INITIALS_FAMILY}|{_GIVEN_FAMILY})"
_ANYONE = rf"(?:{_FORWARD}|{_FAMILY}{_ENDS})"
_FULL_NAME_IN_LIST = rf"{_FORWARD}(?=\.|, (?:{_FORWARD}[,.]|[“\"'‘]|\d{{4}}|{_WORD}(?: [a-z]{{2,}}){{3}}))"
_AND = r"(?: ?[,;]? (?:and|AND|And|&|und|et),? | ?,? ?(?:\. ?\. ?\.|…),? ?(?:& )?)"
_COMMA = r"(?: ?[,;/] ?| [–-] )"
_ET_AL = (
    r"(?:[,;.]? (?:(?:and|&) (?:\d+ )?others\b|(?:and|&) (?:colleagues|Others)\b|(?:& |and )?et\.? ?al\b\.?|& al\.))"
)


def _list_of(first: str, rest: str, last: str = "") -> re.Pattern[str]:
    """Names of one form. Names of any form may join them only if "and" or "et al." then closes the list."""
    closed = rf"(?:{_COMMA}(?>{rest}|{_ANYONE})){{0,500}}?(?:(?:{_AND}(?>{last or rest}))+{_ET_AL}?|{_ET_AL})"
    return re.compile(rf"(?>{first})(?:{closed}|(?:{_COMMA}(?>{rest}))*)")


_LISTS = (
    _list_of(_FAMILY_INITIALS, _FAMILY_INITIALS, f"{_FAMILY_INITIALS}|{_ANYONE}"),
    _list_of(rf"(?:[\w ]{{2,30}} (?:[cC]ollaboration|group), )?{_INITIALS_FAMILY}", _INITIALS_FAMILY, _ANYONE),
    _list_of(
        _FAMILY_GIVEN, rf"(?:(?<=[;/] )|(?<=/)){_FAMILY_GIVEN}|{_FULL_NAME_IN_LIST}", f"{_FORWARD}|{_FAMILY_GIVEN}"
    ),
    _list_of(_GIVEN_FAMILY, _FULL_NAME_IN_LIST, _ANYONE),
    re.compile(rf"{_UNSPACED_NAME}(?:[,.·・、] ?{_UNSPACED_NAME}(?= ?[,.(·\d]))*(?=[,.(]| [(\d])"),
    re.compile(r"(?:[\w-]+ ){1,4}[cC]ollaborations?(?=[,.:])"),
    re.compile(rf"{_FAMILY}(?:{_ET_AL}|(?:, {_WORD}){{0,5}}{_AND}{_FAMILY}(?=,? \(?\d{{4}}|\.? ?$))"),
)
_JOURNAL_AS_NAME = re.compile(r", (?:J\.|IEEE|ACM) (?:[A-Z][a-z]{1,7}\.,? ){2,5}(?:[A-Z]\w{0,7},? )?\d")
_EDITORS = re.compile(r"[,.]? ?(?:\((?:[eE]ds?|[eE]ditors?|Hrsg|Hg|dir)\.?\)|(?:[eE]ds?\.|editors?\b))")
_WHEN = r"(?:1[5-9]|20)\d\d[a-z]?"
_DATE = re.compile(
    rf"[\s,.:;]*(?:[(\[] ?(?P<bracketed>(?:\d\d?\.? )?(?:[A-Z][a-zä]+\.?,? )?{_WHEN}\b[^()\[\]]{{0,25}}"
    r"|[ns]\. ?d\.|in p\w+"
    rf"|forthcoming|submitted)[)\]]"
    rf"|(?P<bare>{_WHEN})(?=[.,:;]| [{_CAPITAL[1:-1]}“\"‘]))"
)
_LATER_DATE = re.compile(
    rf" ?\((?:{_WHEN}(?:,[^()]{{0,20}})?|n\. ?d\.|in press)\)(?=[.,:]? [^\W\d]|\. \S)|[.,] {_WHEN}\. (?=\S)"
    rf"|(?<=[,.:]) [“\"«‘'](?=\w)"
)
_APA_DATE = re.compile(rf"(?<=[.,]) \({_WHEN}\)\. (?=\S)")
_PROSE = re.compile(r"\w{3}[.?] \w\w|\b[a-z]{2,} [a-z]{4}|\d\d,|(?:\b\w{3,} ){4}")
_LOWER_WORD = re.compile(r"(?<![\w'’‐-])(?!others|editors?|with)[a-z]{4,}")
_LONGEST_ODD_STRETCH = 600
# A number, a quotation, a plain word, or four capitalised words in a row.
_START_OF_PROSE = re.compile(
    r"\d|[“\"«]|(?<![\w'’‐-])(?!others|with)[a-z]{4,}|(?:\b[A-Z][\w-]{3,} (?:[a-z]{1,3} )*){3}[A-Z]"
)
_NAME_WITH_INITIALS = re.compile(  # ", R. C. Vrijenhoek,", "and Adleman L.", ", Trape JF:", ". Moore JH."
    rf"(?:[,;] | and )(?:{_DOTTED} ?{_WORD}(?= ?[,.:])|{_WORD},? (?:{_DOTTED}|{_CAPITAL}{{1,3}}(?=[.:,;])))"
    rf"|(?<=[A-Z])\. {_WORD} [A-Z]{{2}}(?=\. )"
)
_JOURNAL_WORDS = re.compile(r"\b(?:Phys|Chem|Rev|Proc|Journal|Math|Lett|In)\b")
_GROUP = re.compile(rf"{_CAPITAL}[^.:“\"(]{{1,100}}?(?=[.:] |,? [“\"])")


class Byline(NamedTuple):
    authors: str
    date: str
    end: int
    sure: bool


def find_byline(written: str, initials_last: bool = False) -> Byline:
    """The longest list of names that opens the text. `initials_last` allows only the form "Smith J"."""
    text = written.translate(_STAND_INS)
    patterns = _LISTS[:1] if initials_last else _LISTS
    end = max((match.end() for pattern in patterns if (match := pattern.match(text))), default=0)
    if journal := _JOURNAL_AS_NAME.search(text, max(0, end - 30), end + 60):
        end = min(end, journal.start())
    end = max(end, _past_odd_names(text, end))
    sure = end > 0
    # A date close behind is a better guide than the shape of names, which has exceptions.
    later = _LATER_DATE.search(text, max(end - 1, 0), end + 400)
    if sure and (apa := _APA_DATE.search(text, end, end + 400)) and not _PROSE.search(text, end, apa.end()):
        end = apa.start()
    elif later and _holds_only_names(text[end : later.start()], after_names=sure):
        end, sure = max(end, later.start()), True
    elif not sure and (group := _GROUP.match(text)) and len(_LOWER_WORD.findall(group[0])) < 2:
        end = group.end()
    authors = written[:end]
    if editors := _EDITORS.match(text, end):
        end = editors.end()
    date = _DATE.match(text, end)
    return (
        Byline(authors, date["bracketed"] or date["bare"], date.end(), sure) if date else Byline(authors, "", end, sure)
    )


def _past_odd_names(text: str, end: int) -> int:
    """One odd name must not end a list. It goes on to its last name with initials, if a title follows that."""
    prose = _START_OF_PROSE.search(text, end, end + _LONGEST_ODD_STRETCH)
    if not prose or prose[0][0].isdigit():
        return end
    names = [name.end() for name in _NAME_WITH_INITIALS.finditer(text, max(0, end - 1), prose.end())]
    return max((at for at in names if at <= prose.start() and not _JOURNAL_WORDS.search(text, end, at)), default=end)


def _holds_only_names(text: str, after_names: bool) -> bool:
    if re.search(r"[“\"\d]|\w{4}[.?] \w\w", text) or (after_names and not re.search(r"\b[A-Z]{1,3}\b", text)):
        return False
    return len(_LOWER_WORD.findall(text)) < (1 if after_names else 3) and (not after_names or text[:1] not in ".:")


def starts_with_names(text: str) -> bool:
    text = text.translate(_STAND_INS)
    return any(pattern.match(text) for pattern in _LISTS)
