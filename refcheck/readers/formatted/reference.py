"""One formatted reference."""

from typing import Any

from refcheck.model import Reference
from refcheck.readers.authors import parse_authors
from refcheck.readers.entries import UnreadableEntryError, make_reference
from refcheck.readers.formatted.byline import find_byline, leading_names
from refcheck.readers.formatted.labelled import is_labelled, labelled_fields
from refcheck.readers.formatted.names import people_with_initials
from refcheck.readers.formatted.patterns import YEAR, pattern
from refcheck.readers.formatted.source import parse_source
from refcheck.readers.formatted.styles import in_common_form
from refcheck.readers.formatted.title import find_title
from refcheck.readers.limits import MAX_FORMATTED_CHARS
from refcheck.text.identifiers import find_arxiv, find_doi, named_isbn, named_pmid
from refcheck.text.words import tidy, without_markup

_TAG = r"\[\^? ?(?P<tag>[^\[\]\s]{1,30}|[^\[\]\d]{1,60}[ (]\d{2,4}[a-z]?\)?) ?\](?!\()(?::|(?<=\d\])\.)?"
_FAMILY_NAME = r"(?:[a-z]{2,3} )*[A-ZÀ-Þ](?:[^\W\d]|['’-])+"
_BEFORE_A_NAME = rf"[ -]?(?=[A-Z]\.[ -]?[A-Z]|{_FAMILY_NAME}(?<!\d[A-Z]{{2}}),? (?:[A-Z]+\b|[A-Z][a-z]+, ))"
_NUMBER = rf"\(?(?P<number>\d{{1,4}})(?:[.)](?![\d:,])|{_BEFORE_A_NAME})"
_BULLET = rf"(?:[*•+▪◦‣]|[-–](?! +\(?{YEAR}[a-z]?[):.])) +"  # a dash before a date repeats the authors
MARKER = pattern(rf"\s*(?:{_BULLET}|(?:\*\*)?(?:{_TAG}|{_NUMBER})(?:\*\*)?\s*)", "⟦[12] ⟧Quill, M.")
_MARKDOWN_LINK = pattern(
    r"\[([^\[\]]{0,500})\]\((https?://(?:[^\s()]|\([^\s()]*\)){1,500})\)", "⟦[Otters](https://example.org)⟧."
)
_EMPHASIS = pattern(r"\*+|(?<!`)`(?!`)|(?<!\w)_+(?=\w)|(?<=[\w.,?])_+(?!\w)|\\(?=[&_*.\[\]()-])", "⟦*⟧Tides*, 41")
_URL = pattern(r"https?://[^\s>]+", "<⟦https://example.org/a⟧>")
_LINK_LABEL = (
    r"\b(?:URL|doi|DOI|Available(?: at| from| online)?|Retrieved from|Dispon[ií][bv]\w+ (?:em|en|sur)"
    r"|(?:Online|Online verfügbar|Verfügbar|Abrufbar) unter) ?:? ?"
)
_ACCESSED = r"(?i:(?:last |letzter |zuletzt )?(?:accessed|cited|citado|acesso|consult[ée]|zugriff|abgerufen|stand))\b"
# What is no part of the authors, the title or the source.
_ASIDES = {
    "a link": pattern(
        rf"(?:{_LINK_LABEL})?<?(?:https?://|\bwww\.|(?<![\d.])10\.\d{{4,9}}/)\S+", "1–9. ⟦doi: 10.5000/otters⟧"
    ),
    "a button": pattern(r"\[(?:[Oo]nline|CrossRef|PubMed|Google Scholar|Link|PDF|Internet)\]\.?", "1–9. ⟦[CrossRef]⟧"),
    "the day of access": pattern(
        rf" ?[(\[]{_ACCESSED}[^()\[\]]{{0,25}}\d{{4}}[^()\[\]]{{0,10}}[)\]]", "2007⟦ [cited 2012 Apr 9]⟧;17"
    ),
    "PubMed's numbers": pattern(r"\b(?:PubMed (?:Central )?)?(?:PMID:? ?\d+\b|PMCID:? ?\w+)[.;]?", "⟦PMID: 123.⟧"),
    "a standard number": pattern(
        r"\b(?i:ISBN|ISSN)(?:-?1[03]\b)?:? ?\d(?:[\d–-]| (?=\d)){6,16}[Xx]?\b\.?", "Tides. ⟦ISSN: 1234-5678.⟧"
    ),
    "a language": pattern(r"(?<=[.?] )(?:en|eng|english)\.(?= )|(?<= )en\.(?= in )", "Otters. ⟦en.⟧ In: Tides"),
}
# PubMed's own form names other works after the article, up to its PMID.
_NOTICES = pattern(
    r"(?<=\. )(?:Retraction|Erratum|Comment|Update|Expression of [cC]oncern) (?:in|on|of|for): .*?(?=PMID|$)",
    "1-9. ⟦Erratum in: Tides. 2019;42:1. ⟧PMID: 123",
)
_SIGN_OF_PEOPLE = pattern(r"[,&]|\b[A-Z]\.|\bet al\b|[cC]ollaboration", "Quill ⟦et al⟧.")
_NUMBERS_OF_A_SOURCE = pattern(r"\d\W+\d", "Tides 4⟦1, 3⟧79")
_NUMBERS_WITHIN = 100  # characters


def parse_reference(text: str, key: str, file: str, line: int) -> Reference:
    if len(text) > MAX_FORMATTED_CHARS:
        raise UnreadableEntryError(f"it is longer than the limit of {MAX_FORMATTED_CHARS:,} characters")
    text = _without_marker(text)
    link = _URL.search(text)
    identifiers = {"doi": find_doi(text), "arxiv": find_arxiv(text), "url": link[0].rstrip(".,;)") if link else ""}
    identifiers |= {"pmid": named_pmid(text), "isbn": named_isbn(text)}
    fields = _fields(prepared(text))
    names = fields.pop("authors")
    authors, et_al = people_with_initials(names) or parse_authors(names)
    return make_reference(
        key=key, file=file, line=line, raw=_as_seen(text), authors=authors, et_al=et_al, **fields, **identifiers
    )


def prepared(text: str) -> str:
    """The text that is cut into authors, title and source."""
    text = _as_seen(_without_marker(text))
    for aside in _ASIDES.values():
        text = aside.sub("", text)
    return tidy(in_common_form(text.rstrip())).rstrip(" ,;(")


def after_marker(text: str) -> str:
    marker = MARKER.match(text)
    return text[marker.end() :] if marker else text


def _without_marker(text: str) -> str:
    return _NOTICES.sub("", after_marker(without_markup(text)))


def _as_seen(markdown: str) -> str:
    return tidy(_EMPHASIS.sub("", _MARKDOWN_LINK.sub(lambda link: link[1] if " " in link[1] else "", markdown)))


def _fields(text: str) -> dict[str, Any]:
    if is_labelled(text):
        return labelled_fields(text)
    byline = find_byline(text)
    title = find_title(text, byline)
    if title.quoted and not byline.authors:
        after = title.rest.removeprefix("by ").lstrip(":( ")
        byline = leading_names(after)
        title = title._replace(rest=after[byline.end :].lstrip(" ,.:;)–—-"))
    elif _opens_with_its_title(byline.authors, title.text, title.rest):
        title = title._replace(text=byline.authors.strip(" ."), rest=text[byline.end :].lstrip(" ."), clear=False)
        byline = byline._replace(authors="")
    source = parse_source(title.rest, dated=bool(byline.date))
    return source | {
        "authors": byline.authors,
        "edited": byline.edited,
        "title": title.text,
        "year": byline.date or source.get("year", ""),
        "doubtful": not (byline.sure and byline.clear and title.clear),
    }


def _opens_with_its_title(authors: str, title: str, rest: str) -> bool:
    """A work without authors does, as in "The Otter Workbench. (n.d.). In Shorepedia"."""
    is_located = _NUMBERS_OF_A_SOURCE.search(rest[:_NUMBERS_WITHIN].partition("Retrieved")[0])
    has_no_title = not title or title.startswith(("In ", "Retrieved"))
    return bool(authors) and has_no_title and not (is_located or _SIGN_OF_PEOPLE.search(authors))
