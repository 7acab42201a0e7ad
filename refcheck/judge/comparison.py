"""One reference beside one record."""

from dataclasses import dataclass

from refcheck.judge.authors import AuthorMatch, match_authors
from refcheck.judge.finding import CORRECT
from refcheck.judge.numbers import judge_volume, same_first_page, years_of
from refcheck.judge.titles import Likeness, TitleMatch, match_title, stands_in
from refcheck.judge.venues import Relation, relate_venue
from refcheck.model import Record, Reference

# Who is believed first. OpenAlex merges and guesses, so it contradicts only where nobody else speaks.
AUTHORITY = {"library": 3, "crossref": 2, "datacite": 2, "doi.org": 2, "arxiv": 1, "dblp": 1, "openalex": 0}


@dataclass(frozen=True, slots=True)
class Comparison:
    record: Record
    title: TitleMatch
    authors: AuthorMatch
    venue: Relation
    by_identifier: bool
    same_place: bool  # volume and first page
    same_year: bool
    recut: bool  # the title is not the one that the reader cut out, but it stands in the reference

    @property
    def authority(self) -> int:
        return AUTHORITY[self.record.source]

    @property
    def published(self) -> bool:
        return self.record.kind != "preprint"

    @property
    def authors_agree(self) -> bool:
        """At least half of the people cited, or there is nothing to compare."""
        return self.authors.share is None or self.authors.share >= 0.5


def compare(reference: Reference, record: Record) -> Comparison | None:
    """None if the two have too little in common to be worth comparing."""
    title = match_title(reference.title, record)
    whole = title.likeness == Likeness.SAME or (
        title.likeness == Likeness.PART and len(record.title) < len(reference.title)
    )
    recut = not whole and bool(reference.raw) and stands_in(record.title, reference.raw)
    if recut:
        title = TitleMatch(Likeness.SAME, 1, record.title)
    by_identifier = (reference.doi == record.doi != "") or (reference.arxiv == record.arxiv != "")
    same_place = same_first_page(reference, record) and judge_volume(reference, record) == CORRECT
    if title.likeness == Likeness.OTHER and not (by_identifier or same_place):
        return None
    return Comparison(
        record,
        title,
        match_authors(reference, record),
        relate_venue(reference, record, same_place or (by_identifier and not reference.pages)),
        by_identifier,
        same_place,
        reference.year in years_of(record),
        recut,
    )
