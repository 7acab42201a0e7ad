"""What is asked of a service, and what comes back. The cache and the lock hold these, never verdicts."""

from typing import Literal, NamedTuple

from refcheck.model import Record
from refcheck.profiles import profile_of

QuestionKind = Literal[
    "doi",  # the record of a DOI, in a batch
    "single",  # the same, alone: slower, but follows aliases
    "handle",  # whether a DOI is registered anywhere
    "pmid",  # the record of a PMID or a PMCID
    "isbn",  # the book that has an ISBN
    "place",  # the article at "journal|year|volume|page"
    "versions",  # every version of an arXiv preprint
    "title",  # works with this title
    "loose",  # works with a title like it
    "search",  # the works nearest to a whole reference
    "venue",  # any works from this venue and year
]
BY_IDENTIFIER = ("doi", "single", "handle", "pmid", "isbn", "versions")


class Question(NamedTuple):
    source: str
    kind: QuestionKind
    text: str
    narrow: str = ""  # one word of an author's family name; for a venue, the year


class Answer(NamedTuple):
    """No records means that the source answered and holds none."""

    records: tuple[Record, ...] = ()
    crowded: bool = False  # there were more hits than were returned, so absence proves nothing
    registered: bool = False  # the answer to "handle"
    time: float = 0  # seconds since the epoch


class Failure(NamedTuple):
    """A source that did not answer. Never stored."""

    source: str
    cause: str
    remedy: str = "run again later"

    def __str__(self) -> str:
        return f"{profile_of(self.source).name} {self.cause}; {self.remedy}"


def is_absence(question: Question, answer: Answer) -> bool:
    """Whether an answer may lack something that has been indexed since. Any search may."""
    return question.kind not in BY_IDENTIFIER or not (answer.records or answer.registered)
