"""DOIs, arXiv identifiers, PMIDs and ISBNs, undressed."""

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

_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]{1,8}(?:-[a-z]{2,4})?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_BARE_ARXIV = re.compile(_ARXIV_ID + r"(?:\s*\[[\w.-]+\])?\.?", re.I)
_NAMED_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf|html)|\s+preprint|\s+e-?prints?)?|\babs)[\s:./,]{1,4}" + _ARXIV_ID, re.I
)

_NAMED_PMID = re.compile(r"(?:\bPMID\W{0,3}|\bPubMed(?: ID)?: ?|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)0*(\d{1,9})\b", re.I)
_PMCID = re.compile(r"\bPMC ?(\d{1,9})\b", re.I)
_ISBN = r"(?<![\d-])(?:97[89][ -]?)?(?:[0-9][ -]?){9}[0-9X](?![\dX])"
_NAMED_ISBN = re.compile(rf"\bISBN(?:[ -]?1[03]\b)?\W{{0,3}}({_ISBN}|[0-9-]{{11,17}})", re.I)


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


def find_pmid(text: str) -> str:
    """In a field for it, where it may stand alone."""
    bare = re.fullmatch(r"\s*0*([0-9]{1,9})\s*", text)
    return bare[1] if bare else named_pmid(text)


def named_pmid(text: str) -> str:
    """A PMID that the text names as one; failing that, a PMCID; or ""."""
    if named := _NAMED_PMID.search(text):
        return named[1]
    return f"PMC{pmcid[1]}" if (pmcid := _PMCID.search(text)) else ""


def named_isbn(text: str) -> str:
    named = _NAMED_ISBN.search(text.translate(_DASHES))
    return named[1] if named else ""


def find_isbn(text: str) -> str:
    """The first sound ISBN in a field, with thirteen digits. Failing that, the first that is shaped like one, or ""."""
    text = re.sub(r"(?i)ISBN[ -]?1[03]\b", "", text[:500].translate(_DASHES).replace("--", "-"))
    found = [re.sub("[ -]", "", isbn).upper() for isbn in re.findall(_ISBN, text, re.I)]
    sound = next(filter(is_sound_isbn, found), "")
    if len(sound) == 10:
        return next(isbn for digit in range(10) if is_sound_isbn(isbn := f"978{sound[:9]}{digit}"))
    cut_short = re.findall(r"\b97[89][0-9]{8,9}\b", text.replace("-", ""))
    return sound or next(iter(found + cut_short), "")


def is_sound_isbn(isbn: str) -> bool:
    """Whether its check digit is right."""
    if re.fullmatch(r"\d{9}[\dX]", isbn):
        return sum(place * "0123456789X".index(digit) for place, digit in enumerate(isbn, 1)) % 11 == 0
    return bool(re.fullmatch(r"\d{13}", isbn)) and (sum(map(int, isbn[::2])) + 3 * sum(map(int, isbn[1::2]))) % 10 == 0


def is_well_formed(doi: str) -> bool:
    return _DOI.fullmatch(doi) is not None


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")


def pubmed_url(pmid: str) -> str:
    is_pmcid = pmid.startswith("PMC")
    return f"https://{'pmc.ncbi.nlm.nih.gov/articles' if is_pmcid else 'pubmed.ncbi.nlm.nih.gov'}/{quote(pmid)}/"


def arxiv_url(arxiv: str) -> str:
    return "https://arxiv.org/abs/" + quote(arxiv)
