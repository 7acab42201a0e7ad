"""The questions that a reference gives rise to."""

import re

from refcheck.evidence import Question
from refcheck.model import Reference
from refcheck.profiles import CROSSREF, OPEN_LIBRARY, OPENALEX, PROFILES, PUBMED, Profile
from refcheck.schemes import DOI, schemes_of
from refcheck.text.names import PARTICLES, is_group
from refcheck.text.words import query_words, search_words

_SHORT_TITLE_WORDS = 3
_LOOSE_WORDS_ALONE = 6  # fewer need an author beside them
_LONGEST_TITLE = 300
_LONGEST_SEARCH = 400


def cited_dois(reference: Reference) -> list[str]:
    keys = {scheme.key_of(reference) for scheme in schemes_of(reference) if scheme.key_field == DOI.field}
    return sorted(keys - {""})


def registry(doi: str) -> Question:
    """For the agency that most likely holds it."""
    owner = next((profile for profile in PROFILES.values() if doi.startswith(profile.doi_prefixes)), None)
    batchable = "," not in doi and re.fullmatch(r"10\.\d{4,9}/[!-~]+", doi)
    return Question((owner or CROSSREF).id, "doi" if owner or batchable else "single", doi)


def citations(doi: str) -> list[Question]:
    """OpenAlex's record, which has the best count. Its filter cannot carry every DOI."""
    return [] if re.search(r"[,|]|(?:type|language|version):", doi) else [Question(OPENALEX.id, "doi", doi)]


def title(source: Profile, reference: Reference, loose: bool = False) -> list[Question]:
    text = reference.title.lower().rstrip(". ")[:_LONGEST_TITLE]
    if not (words := search_words(text)):
        return []
    # In a shared list of hits, a short or loose title would crowd the others out.
    crowds = source.shares_hits and (loose or len(words) <= _SHORT_TITLE_WORDS)
    narrow = _family_word(reference) if crowds else ""
    is_specific = len(words) > 1 and (narrow or len(words) >= _LOOSE_WORDS_ALONE)
    if crowds and loose and not is_specific:
        return []
    return [Question(source.id, "loose" if loose else "title", text, narrow)]


def _family_word(reference: Reference) -> str:
    """Of one of the first authors; in plain letters if possible, since an index may not fold accents."""
    people = [name for name in reference.authors[:3] if not is_group(str(name))]
    parts = (re.findall(r"[^\W\d_]{2,}", name.family) for name in people if name.given or len(people) > 1)
    longest = [max(words, key=lambda word: (word.lower() not in PARTICLES, len(word))) for words in parts if words]
    return next((word for word in longest if word.isascii()), longest[0] if longest else "")


def book(reference: Reference, by_anyone: bool = False) -> list[Question]:
    """The book itself, or the one that a chapter is in."""
    is_chapter = reference.kind == "chapter"
    text = (reference.venue if is_chapter else reference.title).lower().rstrip(". ")[:_LONGEST_TITLE]
    narrow = "" if by_anyone or is_chapter else _family_word(reference)
    is_specific = len(search_words(text)) >= (1 if narrow else 2)
    return [Question(OPEN_LIBRARY.id, "title", text, narrow)] if is_specific else []


def place(reference: Reference) -> list[Question]:
    page = re.match(r"\w+", reference.pages)
    if not (page and reference.venue and reference.volume):
        return []
    parts = (reference.venue, str(reference.year or ""), reference.volume, page[0])
    text = "|".join(" ".join(query_words(part.replace(".", " "))) for part in parts)
    return [Question(PUBMED.id, "place", text)] if len(text) <= _LONGEST_TITLE else []


def search(reference: Reference) -> list[Question]:
    """Crossref's own search, with everything that would help it."""
    families = [name.family for name in reference.authors[:4]]
    named = "" if reference.venue_implied else reference.venue
    parts = [reference.title, *families, named, str(reference.year or ""), reference.volume, reference.pages]
    text = reference.raw if reference.raw and (reference.doubtful or not reference.title) else " ".join(parts)
    words = query_words(text)
    return [Question(CROSSREF.id, "search", " ".join(words)[:_LONGEST_SEARCH])] if len(words) > 1 else []


def venue(reference: Reference, any_year: bool = False) -> Question:
    return Question(
        CROSSREF.id,
        "venue",
        " ".join(query_words(reference.venue))[:_LONGEST_SEARCH],
        "" if any_year else str(reference.year),
    )
