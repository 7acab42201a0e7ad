"""What each source is, and how far it is believed. The judge and the ladder know a source only by its profile."""

from enum import IntEnum
from typing import NamedTuple

from refcheck.model import FIELDS, Field


class Role(IntEnum):
    """Who is believed first."""

    AGGREGATOR = 0  # merges and guesses: it contradicts only where nobody else speaks, and may fail unmissed
    INDEX = 1  # describes, with care, works that others publish
    REGISTRY = 2  # holds what the publisher deposited
    LIBRARY = 3  # the user's own


class Profile(NamedTuple):
    id: str  # as records, questions and reports have it
    name: str
    role: Role
    contradicts: tuple[Field, ...] = FIELDS  # any source may confirm any field
    defects: tuple[str, ...] = ()  # kinds of difference that its records show against sound references
    habits: tuple[str, ...] = ()  # kinds so common with it that they are not worth a note
    doi_prefixes: tuple[str, ...] = ()  # of the DOIs that it owns. Crossref is asked for those that nobody claims
    holds_doi_records: bool = False  # its record of a DOI is the registered one
    knows_retractions: bool = False
    counts_citations: bool = False  # better than the registries do
    shares_hits: bool = True  # the titles of a batch compete for one list of hits
    is_specialist: bool = False  # it holds one field's works, so a search of it that fails leaves the others' standing
    is_catalog: bool = False  # one record of a book stands for all of its editions
    since_lock: int = 1  # the first version of the lock that can hold its answers

    @property
    def has_authority(self) -> bool:
        return self.role > Role.AGGREGATOR


CROSSREF = Profile(
    "crossref", "Crossref", Role.REGISTRY, defects=("added_subtitle",), holds_doi_records=True, knows_retractions=True
)
DATACITE = Profile(
    "datacite",
    "DataCite",
    Role.REGISTRY,
    doi_prefixes=("10.48550/", "10.5281/", "10.6084/", "10.4230/", "10.13140/", "10.17605/", "10.5061/", "10.7910/"),
    holds_doi_records=True,
)
DOI_ORG = Profile("doi.org", "doi.org", Role.REGISTRY, defects=("added_subtitle",), holds_doi_records=True)
ARXIV = Profile("arxiv", "arXiv", Role.INDEX)
DBLP = Profile("dblp", "DBLP", Role.INDEX, shares_hits=False)
OPENALEX = Profile(
    "openalex",
    "OpenAlex",
    Role.AGGREGATOR,
    contradicts=("title", "authors", "year", "venue", "volume", "pages"),
    defects=("added_subtitle", "appended_author", "other_first_author", "near_year"),
    counts_citations=True,
)
PUBMED = Profile("pubmed", "PubMed", Role.INDEX, knows_retractions=True, is_specialist=True, since_lock=2)
EUROPE_PMC = PUBMED._replace(id="europepmc", name="Europe PMC")
OPEN_LIBRARY = Profile(
    "openlibrary",
    "Open Library",
    Role.INDEX,
    contradicts=("authors", "isbn"),
    defects=("added_author", "appended_author", "dropped_author", "first_author_only", "other_first_author"),
    habits=("added_subtitle", "tag"),
    is_catalog=True,
    since_lock=2,
)
LIBRARY = Profile("library", "your library", Role.LIBRARY, defects=("added_subtitle",), holds_doi_records=True)

PROFILES = {
    profile.id: profile
    for profile in (CROSSREF, DATACITE, DOI_ORG, ARXIV, DBLP, OPENALEX, PUBMED, EUROPE_PMC, OPEN_LIBRARY, LIBRARY)
}


def profile_of(source: str) -> Profile:
    """A source that we do not know, as in a lock edited by hand, has no authority."""
    return PROFILES.get(source) or Profile(source, source, Role.AGGREGATOR)
