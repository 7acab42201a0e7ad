"""The questions that a reference gives rise to."""

import re

from refcheck.evidence import Question
from refcheck.judge.identifiers import UNREGISTERED_ACM_PREFIX
from refcheck.model import Reference
from refcheck.text.identifiers import ARXIV_DOI_PREFIX, is_well_formed
from refcheck.text.names import PARTICLES, is_group
from refcheck.text.words import query_words, search_words

_DATACITE_PREFIXES = ("10.48550/", "10.5281/", "10.6084/", "10.4230/", "10.13140/", "10.17605/", "10.5061/", "10.7910/")
_LONGEST_TITLE = 300
_LONGEST_SEARCH = 400


def cited_dois(reference: Reference) -> list[str]:
    dois = {reference.doi, ARXIV_DOI_PREFIX + reference.arxiv if reference.arxiv else ""}
    return sorted(doi for doi in dois if is_well_formed(doi) and not doi.startswith(UNREGISTERED_ACM_PREFIX))


def registry(doi: str) -> Question:
    """For the agency that most likely holds it."""
    if doi.startswith(_DATACITE_PREFIXES):
        return Question("datacite", "doi", doi)
    batchable = "," not in doi and re.fullmatch(r"10\.\d{4,9}/[!-~]+", doi)
    return Question("crossref", "doi" if batchable else "single", doi)


def citations(doi: str) -> list[Question]:
    """OpenAlex's record, which has the best count. Its filter cannot carry every DOI."""
    return [] if re.search(r"[,|]|(?:type|language|version):", doi) else [Question("openalex", "doi", doi)]


def title(source: str, reference: Reference, loose: bool = False) -> list[Question]:
    text = reference.title.lower().rstrip(". ")[:_LONGEST_TITLE]
    if not (words := search_words(text)):
        return []
    # DBLP gives each title its own list of hits. Elsewhere a short or loose one would crowd the others out.
    narrow = _family_word(reference) if source != "dblp" and (loose or len(words) < 4) else ""
    if loose and source != "dblp" and (len(words) < 2 or not (narrow or len(words) >= 6)):
        return []
    return [Question(source, "loose" if loose else "title", text, narrow)]


def _family_word(reference: Reference) -> str:
    """Of one of the first authors; in plain letters if possible, since an index may not fold accents."""
    people = [name for name in reference.authors[:3] if not is_group(str(name))]
    parts = (re.findall(r"[^\W\d_]{2,}", name.family) for name in people if name.given or len(people) > 1)
    longest = [max(words, key=lambda word: (word.lower() not in PARTICLES, len(word))) for words in parts if words]
    return next((word for word in longest if word.isascii()), longest[0] if longest else "")


def search(reference: Reference) -> list[Question]:
    """Crossref's own search, with everything that would help it."""
    families = [name.family for name in reference.authors[:4]]
    parts = [reference.title, *families, reference.venue, str(reference.year or ""), reference.volume, reference.pages]
    text = reference.raw if reference.raw and (reference.doubtful or not reference.title) else " ".join(parts)
    words = query_words(text)
    return [Question("crossref", "search", " ".join(words)[:_LONGEST_SEARCH])] if len(words) > 1 else []


def venue(reference: Reference, any_year: bool = False) -> Question:
    return Question(
        "crossref",
        "venue",
        " ".join(query_words(reference.venue))[:_LONGEST_SEARCH],
        "" if any_year else str(reference.year),
    )
