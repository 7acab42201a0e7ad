"""One formatted reference."""

import re
from typing import Any

from refcheck.model import Reference
from refcheck.readers.authors import parse_authors
from refcheck.readers.entries import UnreadableEntryError, make_reference
from refcheck.readers.formatted.byline import Byline, find_byline
from refcheck.readers.formatted.labelled import is_labelled, labelled_fields
from refcheck.readers.formatted.source import parse_source
from refcheck.readers.formatted.styles import in_common_form
from refcheck.readers.formatted.title import Title, cut_before_venue, find_title
from refcheck.readers.limits import MAX_FORMATTED_CHARS
from refcheck.text.identifiers import find_arxiv, find_doi, named_isbn, named_pmid
from refcheck.text.words import tidy, without_markup

MARKER = re.compile(
    r"\s*(?:[-*•+▪◦‣–] +|(?:\*\*)?(?:\[\^? ?(?P<tag>[^\[\]\s]{1,30}|[^\[\]\d]{1,60}[ (]\d{2,4}[a-z]?\)?) ?\](?!\():?"
    r"|\(?(?P<number>\d{1,4})(?:[.)](?![\d:,])|[ -](?=[A-Z][a-z]+,? (?:[A-Z]+\b|[A-Z][a-z]+, ))))(?:\*\*)?\s*)"
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{0,500})\]\((https?://(?:[^\s()]|\([^\s()]*\)){1,500})\)")
_EMPHASIS = re.compile(r"\*+|(?<!`)`(?!`)|(?<!\w)_+(?=\w)|(?<=[\w.,?])_+(?!\w)|\\(?=[&_*.\[\]()-])")
_LINK = re.compile(
    r"(?:\b(?:URL|doi|DOI|Available(?: at| from| online)?|Retrieved from) ?:? ?)?<?(?:https?://|\bwww\."
    r"|(?<![\d.])10\.\d{4,9}/)\S+"
    r"|\[(?:Online|CrossRef|PubMed|Google Scholar|Link|PDF|Internet)\]\.?|\b(?:PubMed )?PMID:? ?\d+\b[.;]?"
    r"|\b(?i:ISBN|ISSN)(?:-?1[03]\b)?:? ?\d(?:[\d–-]| (?=\d)){6,16}[Xx]?\b\.?"
    r"|\b(?:(?:PubMed Central )?PMCID:? ?\w+|(?<=[.?] )(?:en|eng|english)(?=\. )|(?<= )en(?=\. in ))\.?",
)
# PubMed's own form names other works after the article, up to its PMID.
_NOTICES = re.compile(
    r"(?<=\. )(?:Retraction|Erratum|Comment|Update|Expression of [cC]oncern) (?:in|on|of|for): .*?(?=PMID|$)"
)
_EDITED = re.compile(r"\((?:[eE]ds?|Hrsg|Hg|dir)\.?\)|, (?:eds?\.|editors?\b)")
_PERSONAL = re.compile(r"[,&]|\b[A-Z]\.|\bet al\b|[cC]ollaboration")  # signs that a byline names people
_THOUSANDS = re.compile(r"\bpp?\. ?(?:\d{1,3} )?\d{3,4}(?:[-–]\d{1,3} \d{3})?\b")  # IEEE's "pp. 15 849–15 854"


def parse_reference(text: str, key: str, file: str, line: int) -> Reference:
    if len(text) > MAX_FORMATTED_CHARS:
        raise UnreadableEntryError(f"it is longer than the limit of {MAX_FORMATTED_CHARS:,} characters")
    text = without_markup(text)
    if marker := MARKER.match(text):
        text = text[marker.end() :]
    text = _NOTICES.sub("", text)
    link = re.search(r"https?://[^\s>]+", text)
    identifiers = {"doi": find_doi(text), "arxiv": find_arxiv(text), "url": link[0].rstrip(".,;)") if link else ""}
    identifiers |= {"pmid": named_pmid(text), "isbn": named_isbn(text)}
    text = _MARKDOWN_LINK.sub(lambda match: match[1] if " " in match[1] else "", text)
    text = tidy(_EMPHASIS.sub("", text))
    fields = _fields(_respaced(in_common_form(_LINK.sub("", text).rstrip())))
    authors, et_al = parse_authors(fields.pop("authors"))
    fields["edited"] = _EDITED.search(text.partition(fields["title"])[0] if fields["title"] else text) is not None
    return make_reference(
        key=key, file=file, line=line, raw=text, authors=authors, et_al=et_al, **fields, **identifiers
    )


def _respaced(text: str) -> str:
    """Text copied from a PDF has spaces on the wrong side of its punctuation."""
    text = text.replace("``", "“").replace("''", "”").replace("‑", "-").replace("↵", "ff").replace("( ", "(")
    text = _THOUSANDS.sub(lambda pages: re.sub(r"(?<=\d) (?=\d)", "", pages[0]), text)
    text = re.sub(r" ,([\"”])", r",\1 ", text)
    text = re.sub(r"(?<![.,]) ([.,])(?! ?\.|NET|\d)", r"\1 ", text)
    return tidy(re.sub(r"(?<=[a-z],)(?=[A-Z]|in )|(?<=\w,[\"”])(?=\w)|(?<=[a-z]{3}\.)(?=[A-Z]{3})", " ", text)).rstrip(
        " ,;("
    )


def _fields(text: str) -> dict[str, Any]:
    if is_labelled(text):
        return labelled_fields(text)
    if text.startswith(("“", '"')):
        title = find_title(text, commas=False)
        after = title.rest.removeprefix("by ").lstrip(":( ")
        byline = find_byline(after)
        rest = after[byline.end :].lstrip(" ,.:;)–—-")
        sure = title.sure
    else:
        byline = find_byline(text)
        title = _title_after(byline, text)
        if not title.text and (shorter := find_byline(text, initials_last=True)).authors.endswith("."):
            # In "LeCun Y. Deep Learning. Nature 521" the title passes for a family name.
            byline, title = shorter, _title_after(shorter, text)
        has_no_title = not re.search(r"\w", title.text) or (byline.date and title.text.startswith("In "))
        is_located = re.search(r"\d\W+\d", title.rest[:100].partition("Retrieved")[0])
        if has_no_title and not _PERSONAL.search(byline.authors) and not is_located:
            # A work without authors opens with its title.
            title, byline = (
                Title(byline.authors.strip(" ."), text[byline.end :].lstrip(" ."), False),
                byline._replace(authors=""),
            )
        rest, sure = title.rest, title.sure
    source = parse_source(rest, dated=bool(byline.date))
    lacks_venue = not source.get("venue") and source.get("kind", "article") == "article"
    if lacks_venue and (cut := cut_before_venue(title, rest)):
        title, sure, source = cut, False, parse_source(cut.rest, dated=bool(byline.date))
    year = byline.date or source.get("year", "")
    return source | {
        "authors": byline.authors,
        "title": title.text,
        "year": year,
        "doubtful": not (byline.sure and sure),
    }


def _title_after(byline: Byline, text: str) -> Title:
    after = text[byline.end :]
    return find_title(after.lstrip(" ,.:;–—"), commas=after.lstrip().startswith(","))
