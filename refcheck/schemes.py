"""The kinds of identifier that a reference may give, and how each is looked up."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from refcheck.evidence import Question, QuestionKind
from refcheck.model import Field, Work
from refcheck.profiles import DOI_ORG, Profile
from refcheck.text.identifiers import ARXIV_DOI_PREFIX, is_well_formed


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

    def identifies(self, reference: Work, record: Work) -> bool:
        return reference.text_of(self.field).rstrip("/") == record.text_of(self.field).rstrip("/") != ""

    def is_key_of(self, key: str, record: Work) -> bool:
        return record.text_of(self.key_field) == key

    def key_of(self, work: Work) -> str:
        """What to look up, or "" if the work gives nothing that can be."""
        value = work.text_of(self.field)
        usable = bool(value) and self.is_well_formed(value) and not value.startswith(self.informal_prefixes)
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
SCHEMES = (DOI, ARXIV_ID)
IDENTIFIERS = tuple(scheme.field for scheme in SCHEMES)


def schemes_of(work: Work) -> list[Scheme]:
    """Those of which it gives a value."""
    return [scheme for scheme in SCHEMES if getattr(work, scheme.field)]
