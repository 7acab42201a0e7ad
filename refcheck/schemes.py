"""The kinds of identifier that a reference may give, and how each is looked up."""

from collections.abc import Callable
from datetime import date
from itertools import islice
from typing import NamedTuple, cast

from refcheck.evidence import Question, QuestionKind
from refcheck.model import Field, Record, Work
from refcheck.profiles import DOI_ORG, EUROPE_PMC, OPEN_LIBRARY, PUBMED, Profile
from refcheck.text.identifiers import ARXIV_DOI_PREFIX, is_sound_isbn, is_well_formed

_PARTS_OF_BOOKS = ("chapter", "proceedings", "article")


class Scheme(NamedTuple):
    field: Field
    name: str
    is_well_formed: Callable[[str], bool]
    key_field: Field  # the field of a record that it is looked up in
    key_prefix: str = ""  # arXiv registers a DOI for each of its identifiers
    register: tuple[Profile, QuestionKind] | None = None  # who can say that no such identifier exists
    informal_prefixes: tuple[str, ...] = ()  # of values that publishers show and do not register
    dated_as: str = ""  # how its values open, if with their month of issue
    outlives_versions: bool = False  # it may be cited with any version of the work
    holders: tuple[tuple[str, Profile], ...] = ()  # who has the records of values that open so, if not DOIs' registries
    may_lapse: bool = False  # its register sometimes deletes one
    check: Callable[[str], bool] = bool  # whether its check digit is right
    of_books: bool = False  # it names a whole book, and a book's catalogs are too thin to prove an absence

    def identifies(self, reference: Work, record: Record) -> bool:
        is_whole = not self.of_books or (record.kind == "book" and reference.kind not in _PARTS_OF_BOOKS)
        return is_whole and record.has_identifier(self.field, reference.text_of(self.field))

    def is_key_of(self, key: str, record: Record) -> bool:
        return record.has_identifier(self.key_field, key) and (record.kind == "book" or not self.of_books)

    def record_questions(self, work: Work) -> list[Question]:
        """For the first of `holders` that fits."""
        key = self.key_of(work)
        fitting = (profile for opening, profile in self.holders if key and key.startswith(opening))
        return [Question(profile.id, cast(QuestionKind, self.field), key) for profile in islice(fitting, 1)]

    def key_of(self, work: Work) -> str:
        """What to look up, or "" if the work gives nothing that can be."""
        value = work.text_of(self.field)
        usable = (
            bool(value)
            and self.is_well_formed(value)
            and self.check(value)
            and not value.startswith(self.informal_prefixes)
        )
        return self.key_prefix + value if usable else ""

    def existence_question(self, key: str) -> Question | None:
        if not self.register:
            return None
        profile, kind = self.register
        return Question(profile.id, kind, key)

    def is_of_this_month(self, value: str, today: date) -> bool:
        return bool(self.dated_as) and value.startswith(today.strftime(self.dated_as))


DOI = Scheme("doi", "DOI", is_well_formed, "doi", register=(DOI_ORG, "handle"), informal_prefixes=("10.5555/",))
ARXIV_ID = Scheme(
    "arxiv", "arXiv identifier", bool, "doi", ARXIV_DOI_PREFIX, DOI.register, dated_as="%y%m.", outlives_versions=True
)
PMID = Scheme(
    "pmid", "PMID", bool, "pmid", register=(PUBMED, "pmid"), holders=(("PMC", EUROPE_PMC), ("", PUBMED)), may_lapse=True
)
ISBN = Scheme("isbn", "ISBN", bool, "isbn", holders=(("", OPEN_LIBRARY),), check=is_sound_isbn, of_books=True)
SCHEMES = (DOI, ARXIV_ID, PMID, ISBN)
IDENTIFIERS = tuple(scheme.field for scheme in SCHEMES)


def schemes_of(work: Work) -> list[Scheme]:
    """Those of which it gives a value."""
    return [scheme for scheme in SCHEMES if getattr(work, scheme.field)]
