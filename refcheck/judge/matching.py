"""One reference beside one record, and the one ranking of how well they match."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from refcheck.judge.authors import AuthorMatch, match_authors
from refcheck.judge.differences import Finding, Weight
from refcheck.judge.numbers import same_first_page, same_volume
from refcheck.judge.scope import may_be_book
from refcheck.judge.titles import Likeness, TitleMatch, is_distinctive, match_title, stands_in
from refcheck.judge.venues import venue_difference
from refcheck.judge.years import years_of
from refcheck.model import Record, Reference
from refcheck.profiles import Profile, profile_of
from refcheck.schemes import schemes_of
from refcheck.text.venues import claim_of, venue_name

SAME_PEOPLE = 0.5  # the share of the people cited


class Match(IntEnum):
    """How well a record matches. "There" is where the reference points: its identifier, pages, or venue and year."""

    NONE = 0
    LOOKALIKE = 1  # elsewhere, with a near title by the same people, or the same title by others
    LOCATED = 2  # there, with either the title or the people
    WORK = 3  # elsewhere, with the title and the people
    VARIANT = 4  # there, with a near title and the people
    VERSION = 5  # there, with the title and the people


@dataclass(frozen=True, eq=False)
class Comparison:
    reference: Reference
    record: Record
    title: TitleMatch
    authors: AuthorMatch
    venue: Finding
    by_identifier: bool
    same_place: bool  # volume and first page
    same_year: bool
    recut: bool  # the title is not the one that the reader cut out, but it stands in the reference

    @property
    def profile(self) -> Profile:
        return profile_of(self.record.source)

    @property
    def published(self) -> bool:
        return self.record.kind != "preprint"

    @property
    def pinned(self) -> bool:
        """An identifier, or the volume and page, lead to it."""
        return self.by_identifier or self.same_place

    @property
    def same_people(self) -> bool:
        return (self.authors.share or 0) >= SAME_PEOPLE

    @cached_property
    def is_cited_version(self) -> bool:
        """Whether it appeared where the reference says. A preprint's identifier may stand beside a published venue."""
        claim = claim_of(self.reference)
        if self.venue.agrees or self.same_place or (self.profile.is_catalog and may_be_book(self.reference)):
            return True
        if self.by_identifier and (self.published or not claim.published):
            return self.reference.doi == self.record.doi or not self.published
        if not claim.published:
            return self.same_year and same_first_page(self.reference, self.record)
        has_other_pages = bool(self.reference.pages) and not same_first_page(self.reference, self.record)
        may_be_elsewhere = has_other_pages and self.venue.weight == Weight.SILENT
        return self.published and self.same_year and not self.venue.wrong and not may_be_elsewhere

    @cached_property
    def match(self) -> Match:
        if self._is_about_the_work():
            return Match.NONE
        same_time = self.same_year or same_first_page(self.reference, self.record)
        in_cited_venue = self.venue.agrees and self.published and same_time
        there = self.pinned or in_cited_venue
        if self.title.likeness >= Likeness.PART:
            return self._match_with_same_title(there)
        no_other_people = self.same_people or self.authors.first or self.authors.share is None
        if self.title.likeness == Likeness.NEAR:
            if self.pinned or (there and no_other_people):
                return Match.VARIANT if no_other_people else Match.LOCATED
            return Match.LOOKALIKE if self.same_people and self.authors.first else Match.NONE
        retitled = self.title.likeness == Likeness.LOOSE and in_cited_venue and self.authors.finding.agrees
        return Match.LOCATED if retitled or self._is_pinned_without_title() else Match.NONE

    def _match_with_same_title(self, there: bool) -> Match:
        """A title decides whether a work exists, but many works share a short one."""
        distinctive = is_distinctive(min(self.reference.title or self.title.title, self.title.title, key=len))
        if self.authors.share is None:
            is_the_work = distinctive or (self.same_year and not self.venue.wrong)
        else:
            has_some = self.authors.share > 0 and (distinctive or (self.authors.first and self.same_year))
            is_the_work = self.same_people or has_some
        if is_the_work or self.pinned:
            return Match.VERSION if self.is_cited_version else Match.WORK
        if self.profile.is_catalog:  # many books share a title, and it lacks many
            return (
                Match.LOOKALIKE
                if self.title.likeness == Likeness.SAME and (distinctive or self.same_year)
                else Match.NONE
            )
        if self.recut or (self.title.likeness == Likeness.PART and not (there and distinctive)):
            return Match.NONE
        if there:
            return Match.LOCATED
        return Match.LOOKALIKE if distinctive or self.same_year else Match.NONE

    def _is_pinned_without_title(self) -> bool:
        if not self.by_identifier:
            named_otherwise = self.venue.wrong and bool(self.reference.title)
            return self.same_place and self.same_people and self.authors.first and not named_otherwise
        untitled = not (self.reference.title and self.record.title) or self.record.kind in ("software", "dataset")
        is_related = self.same_place or self.title.likeness == Likeness.LOOSE
        return untitled or self.same_people or (is_related and bool(self.authors.share))

    def _is_about_the_work(self) -> bool:
        """A review, a correction or the like, unless that is what is cited."""
        if self.record.kind == "notice":
            is_cited = self.title.likeness == Likeness.SAME or (self.by_identifier and self.same_place)
            return bool(self.title.title) and not is_cited
        is_review = self.record.kind == "review" or (self.reference.kind, self.record.kind) == ("book", "article")
        return is_review and not (self.pinned or self.venue.agrees)


def compare(reference: Reference, record: Record) -> Comparison | None:
    """None if the two have too little in common to be worth comparing."""
    if record.kind != "preprint" and venue_name(record.venue).sort == "preprint":  # SSRN registers as a journal
        record = replace(record, kind="preprint")
    title = match_title(reference.title, record)
    is_cut_record = title.likeness == Likeness.PART and len(record.title) < len(reference.title)
    is_whole = title.likeness == Likeness.SAME or is_cut_record
    recut = bool(reference.raw) and not is_whole and stands_in(record.title, reference.raw)
    if recut:
        title = TitleMatch(Likeness.SAME, 1, record.title)
    by_identifier = any(scheme.identifies(reference, record) for scheme in schemes_of(reference))
    same_place = same_first_page(reference, record) and same_volume(reference, record)
    if title.likeness == Likeness.OTHER and not (by_identifier or same_place):
        return None
    venue = venue_difference(reference, record, same_place or (by_identifier and not reference.pages))
    authors, same_year = match_authors(reference, record), reference.year in years_of(record)
    return Comparison(reference, record, title, authors, venue, by_identifier, same_place, same_year, recut)
