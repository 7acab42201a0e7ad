"""Every kind of difference between a cited field and a record's, and what it means. docs/verdicts.md gives examples."""
# ruff: noqa: PIE796

from enum import Enum, IntEnum
from typing import NamedTuple


class Weight(IntEnum):
    """From the kindest to the hardest."""

    AGREES = 0  # a normal way of writing
    SILENT = 1  # the record does not speak to it
    NOISE = 2  # minor
    SLIP = 3  # minor if all else agrees, and otherwise a mistake
    PARTLY_WRONG = 4
    WRONG = 5


class Difference(Enum):
    """A kind's weight and its note, in which {} stands for the particulars."""

    SAME = Weight.AGREES, ""
    NOT_ON_RECORD = Weight.SILENT, ""
    OTHER_VERSION = Weight.NOISE, "the record is of another version"
    OTHER_SCRIPT = Weight.NOISE, "the record is in another language"
    LOOSELY_DESCRIBED = Weight.NOISE, "software and data sets are cited in many ways"
    MISREAD = Weight.NOISE, "the reference may have been cut in the wrong place"
    NOT_READ = Weight.NOISE, "the reference seems to give one, which could not be read"

    SYMBOLS = Weight.NOISE, "the titles differ only in symbols, which records often lose"
    TAG = Weight.NOISE, "one of the titles has a tag"
    TYPO = Weight.SLIP, "{}"
    SMALL_WORD = Weight.SLIP, "{}"
    ONE_WORD_MORE_OR_LESS = Weight.SLIP, "{}"
    ADDED_SUBTITLE = Weight.PARTLY_WRONG, "the record has only part of it"
    CHANGED_WORDS = Weight.PARTLY_WRONG, "{}"
    OTHER_TITLE = Weight.WRONG, "the record has another title"

    GROUP_FOR_MEMBERS = Weight.NOISE, "a group may stand for its members"
    DAMAGED_NAME = Weight.NOISE, "the record has {}"
    SHORT_RECORD = Weight.NOISE, "the record's list is incomplete"
    OTHER_ORDER = Weight.SILENT, "the record lists them in another order"
    OTHER_FIRST_NAME = Weight.SLIP, "the record has {}"
    OTHER_FIRST_AUTHOR = Weight.SLIP, "the first author is {}"
    FIRST_AUTHOR_ONLY = Weight.SLIP, "it names only the first author, as some exports do"
    DROPPED_AUTHOR = Weight.PARTLY_WRONG, "leaves out {}"
    ADDED_AUTHOR = Weight.PARTLY_WRONG, "{} not among its authors"
    APPENDED_AUTHOR = Weight.PARTLY_WRONG, "{} not among its authors"
    OTHER_PEOPLE = Weight.WRONG, "none of them is among its authors"

    EARLY_ACCESS = Weight.SILENT, "it was probably online before it was printed"
    OTHER_EDITION = Weight.SILENT, "the record has {}, and there may be other editions or revisions"
    NEXT_YEAR_OR_LAST = Weight.SLIP, "it may be another date of the same item"
    NEAR_YEAR = Weight.WRONG, ""
    OTHER_YEAR = Weight.WRONG, ""

    UNKNOWN_NAME = Weight.SILENT, "the record has “{}”, which may be the same venue"
    ONLY_PREPRINT = Weight.SILENT, "only the preprint was found"
    SIMILAR_NAME = Weight.NOISE, "the two names are alike"
    HOST_OF_WORKSHOP = Weight.SLIP, "it appeared in a workshop of this conference"
    UNINDEXED_VERSION = Weight.NOISE, "it may also have appeared there, in a version that the sources lack"
    NEVER_PUBLISHED_THERE = Weight.WRONG, "only a preprint was found, and this venue's index does not have the work"
    OTHER_VENUE = Weight.WRONG, ""

    OTHER_NUMBERING = Weight.SILENT, "it is numbered in more than one way"
    NUMBERED_IN_PROCEEDINGS = Weight.NOISE, "proceedings are often numbered in more than one way"
    COUNTED_FROM_ONE = Weight.NOISE, "the pages may be those of a copy"
    SECOND_PAGINATION = Weight.SILENT, "the record has pages {}; this venue has two paginations"
    NEAR_PAGES = Weight.SLIP, "one end of the range is different"
    ONE_END_WRONG = Weight.PARTLY_WRONG, "the {} page is different"
    OTHER_NUMBER = Weight.WRONG, ""
    IN_WRONG_VENUE = Weight.WRONG, "the work did not appear in the cited venue"

    NOT_AN_IDENTIFIER = Weight.SILENT, "this is not a registered {}"
    NO_RECORD = Weight.SILENT, "it may be right, but its record is not available"
    OF_WHOLE_BOOK = Weight.SILENT, "it belongs to a whole book"
    OF_ANOTHER_WORK = Weight.WRONG, "it belongs to another work, “{}”"
    UNREGISTERED = Weight.WRONG, "it is not registered"
    LAPSED = Weight.NOISE, "it is not registered, but may have been"
    CHECK_DIGIT = Weight.WRONG, "its check digit or its length is wrong"
    OTHER_IDENTIFIER = Weight.WRONG, ""

    def __new__(cls, *_: object) -> "Difference":
        kind = object.__new__(cls)
        kind._value_ = len(cls.__members__)  # or two kinds with the same weight and note would be one
        return kind

    def __init__(self, weight: Weight, note: str) -> None:
        self.weight, self.note, self.code = weight, note, self.name.lower()

    def __call__(self, particulars: object = "") -> "Finding":
        return Finding(self, self.weight, str(particulars))


class Finding(NamedTuple):
    """What one record says about one field. A source's defects may make it weigh less than its kind does."""

    kind: Difference
    weight: Weight
    particulars: str

    @property
    def agrees(self) -> bool:
        return self.weight == Weight.AGREES

    @property
    def wrong(self) -> bool:
        return self.weight >= Weight.PARTLY_WRONG

    @property
    def note(self) -> str | None:
        return self.kind.note.format(self.particulars) or None


SAME = Difference.SAME()
NOT_ON_RECORD = Difference.NOT_ON_RECORD()
