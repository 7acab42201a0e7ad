"""DOIs and arXiv identifiers, undressed."""

import html
import re
from urllib.parse import quote, unquote

ARXIV_DOI_PREFIX = "10.48550/arxiv."

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d{1,9})*/[^\s\"“”]{1,300}")
_LATEX_IN_DOI = re.compile(r"\\textunderscore\s*|\\textless\s*|\\textgreater\s*|[\\{}$]")
_LATEX_SYMBOLS = {r"\textunderscore": "_", r"\textless": "<", r"\textgreater": ">"}
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\u200b\u00ad"))
_PAGE_OF_DOI = re.compile(r"(?:[?#].+|/(?:full|abstract|e?pdf|meta|fulltext(?:\.html)?)|\.pdf)$")
_PREPRINT_VERSION = re.compile(r"^(10\.48550/arxiv\..+\d|10\.1101/[\d.]+)v\d+(?:\.[a-z.-]+)?$")
_CLOSERS = {")": "(", "]": "[", ">": "<"}

_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]{2,8}(?:-[a-z]{2,4})?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_BARE_ARXIV = re.compile(_ARXIV_ID + r"(?:\s*\[[\w.-]+\])?\.?", re.I)
_NAMED_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf|html)|\s+preprint|\s+e-?prints?)?|\babs)[\s:./,]{1,4}" + _ARXIV_ID, re.I
)


def find_doi(text: str) -> str:
    """The first DOI in a field, a link or a sentence: bare and lower-case, or ""."""
    if "10." not in text:
        return ""
    text = _LATEX_IN_DOI.sub(lambda match: _LATEX_SYMBOLS.get(match[0].strip(), ""), text)
    match = _DOI.search(html.unescape(unquote(text)).translate(_DASHES))
    if not match:
        return ""
    doi = match[0].lower().partition("](")[0]
    if "://" in match.string[: match.start()]:
        doi = _PAGE_OF_DOI.sub("", _without_sentence_end(doi))
    doi = _PREPRINT_VERSION.sub(r"\1", _without_sentence_end(doi))
    return doi if doi.partition("/")[2] else ""


def _without_sentence_end(doi: str) -> str:
    while doi[-1] in ".,;:*'’" or (doi[-1] in _CLOSERS and doi.count(doi[-1]) > doi.count(_CLOSERS[doi[-1]])):
        doi = doi[:-1]
    return doi


def find_arxiv(text: str) -> str:
    """An arXiv identifier that stands alone or that the text names as one, without its version, or ""."""
    match = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    return re.sub(r"\.[a-z]{2}/", "/", match[1].lower()) if match else ""


def arxiv_of_doi(doi: str) -> str:
    """The arXiv identifier within one of arXiv's own DOIs, or ""."""
    return doi.removeprefix(ARXIV_DOI_PREFIX) if doi.startswith(ARXIV_DOI_PREFIX) else ""


def is_well_formed(doi: str) -> bool:
    return _DOI.fullmatch(doi) is not None


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")


def arxiv_url(arxiv: str) -> str:
    return "https://arxiv.org/abs/" + quote(arxiv)
