"""The frozen values that flow through read, resolve, judge and report. Text that is not given is ""."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args, overload

Field = Literal["title", "authors", "year", "venue", "volume", "issue", "pages", "doi", "arxiv", "pmid", "isbn"]
Label = Literal["correct", "partial", "fabricated", "unchecked"]
Verdict = Literal["correct", "partial", "fabricated", "unverified"]
Reason = Literal["suspect", "source_failed", "not_covered", "too_new", "ambiguous", "unparsed", "not_in_library"]
ProblemCode = Literal[
    "unreadable_file",
    "unreadable_entry",
    "duplicate_key",
    "duplicate_work",
    "missing_entry",
    "suspect_entry",
    "nothing_checked",
]
NoteCode = Literal["reason", "field", "minor", "published", "notice", "bare_identifier", "stale_acceptance"]
Kind = Literal[
    "article", "proceedings", "chapter", "book", "preprint", "thesis", "report", "web", "software", "dataset",
    "review", "notice", "other",
]  # fmt: skip

FIELDS: tuple[Field, ...] = get_args(Field)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
DEFAULT_FAIL_ON = frozenset({"partial", "fabricated", "suspect", "retracted"})


class Name(NamedTuple):
    """A person. An organisation, or a person with one name, has only `family`."""

    family: str
    given: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()


@dataclass(frozen=True, slots=True, kw_only=True)
class Work:
    """What both a reference and a record say about a publication, as plain text without markup."""

    kind: Kind = "other"
    title: str = ""
    authors: tuple[Name, ...] = ()
    et_al: bool = False  # the list of authors is knowingly incomplete
    year: int | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""  # bare and lower-case
    arxiv: str = ""  # bare, without a version
    pmid: str = ""  # digits, or a PMCID
    isbn: str = ""  # thirteen digits, if it is a sound one
    url: str = ""

    def text_of(self, name: Field) -> str:
        """One field as a report shows it."""
        if name == "authors":
            return ", ".join(map(str, self.authors)) + (" et al." if self.et_al and self.authors else "")
        return str(getattr(self, name) or "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Reference(Work):
    """One entry of a bibliography: what the user claims."""

    key: str = ""
    file: str = ""
    line: int = 0
    series: str = ""
    venue_implied: bool = False  # `venue` is from a note, or is the name of a macro
    edited: bool = False  # `authors` are its editors
    remark: str = ""  # what else the entry says of its publication, as "in press"
    aliases: tuple[str, ...] = ()  # other keys that cite it
    raw: str = ""  # the whole string, if the reference was a formatted one
    doubtful: bool = False  # the reader may have cut `raw` in the wrong places
    field_lines: Mapping[Field, int] = field(default_factory=dict, compare=False)
    extra: Mapping[str, str] = field(default_factory=dict, compare=False)  # such as a study's `domain`


@dataclass(frozen=True, slots=True, kw_only=True)
class Record(Work):
    """One source's description of one version of a work."""

    source: str
    other_titles: tuple[str, ...] = ()  # translations, and the titles of earlier versions
    other_venues: tuple[str, ...] = ()  # abbreviations, the series, the event
    other_years: tuple[int, ...] = ()  # online or print; later versions of a preprint
    early_year: int | None = None  # when it may have been readable, ahead of its publication
    online_only: bool = False  # its only date is the online one
    article_number: str = ""
    other_identifiers: tuple[str, ...] = ()  # its PMCID, and the ISBNs of other bindings
    publisher: str = ""
    editors: tuple[Name, ...] = ()
    citations: int | None = None
    retracted: bool = False
    notices: tuple[str, ...] = ()  # other than retraction: "correction", "expression of concern" ...

    def has_identifier(self, name: Field, value: str) -> bool:
        return value in self.other_identifiers or value.rstrip("/") == self.text_of(name).rstrip("/") != ""


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding that is not a verdict."""

    code: ProblemCode
    file: str
    line: int
    message: str
    key: str = ""

    @property
    def fails_always(self) -> bool:
        return self.code in ("unreadable_file", "unreadable_entry", "nothing_checked")


@dataclass(frozen=True, slots=True)
class Bibliography(Sequence[Reference]):
    """References in file order, with the problems met while reading them."""

    references: tuple[Reference, ...] = ()
    problems: tuple[Problem, ...] = ()

    @overload
    def __getitem__(self, index: int) -> Reference: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Reference]: ...
    def __getitem__(self, index: int | slice) -> Reference | Sequence[Reference]:
        return self.references[index]

    def __len__(self) -> int:
        return len(self.references)

    def __iter__(self) -> Iterator[Reference]:
        return iter(self.references)

    @classmethod
    def join(cls, parts: Sequence["Bibliography"]) -> "Bibliography":
        references = tuple(reference for part in parts for reference in part.references)
        return cls(references, tuple(problem for part in parts for problem in part.problems))


@dataclass(frozen=True, slots=True)
class Found:
    """The answer to one query for a work."""

    query: str
    record: Record | None = None  # None unless the match is sure
    candidates: tuple[Record, ...] = ()
    reason: str = ""  # why there is no record
    complete: bool = True  # false if a source that was needed failed


class FieldResult(NamedTuple):
    """The label of one field, and the value that it was compared with."""

    label: Label
    cited: str
    found: str | None = None
    source: str | None = None
    note: str | None = None
    minor: bool = False  # it differs in a way that noise explains
    difference: str | None = None  # the kind, by its code

    @property
    def wrong(self) -> bool:
        return self.label in ("partial", "fabricated")


class Note(str):
    """A sentence for people, with a code for programs."""

    __slots__ = ("code",)
    code: NoteCode

    def __new__(cls, code: NoteCode, text: str) -> "Note":
        note = super().__new__(cls, text)
        note.code = code
        return note

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Note, (self.code, str(self))


@dataclass(frozen=True, slots=True)
class Citations:
    """The citation count, read as a risk that a model got details wrong. All None when it is unknown."""

    count: int | None = None
    source: str | None = None
    date: str | None = None
    regime: Literal["generalization", "transition", "memorization"] | None = None
    risk: Literal["high", "medium", "low"] | None = None
    expected_fidelity: float | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """The judgement of one reference."""

    reference: Reference
    verdict: Verdict
    fields: Mapping[Field, FieldResult]
    reason: Reason | None = None
    record: Record | None = None
    retracted: bool = False
    citations: Citations = field(default_factory=Citations)
    notes: tuple[Note, ...] = ()  # when there is a `reason`, the first note spells it out
    leads: tuple[Record, ...] = ()  # the real works nearest to one that was not found
    certain: bool = False  # `record` is beyond doubt the cited version, from a source with authority
    accepted: str | None = None  # the reason that a user gave for vouching for it
    similarity: float | None = None
    versions: tuple[Record, ...] = field(default=(), repr=False)  # every record of the work

    @property
    def key(self) -> str:
        return self.reference.key

    @property
    def score(self) -> int | None:
        return {"correct": 2, "partial": 1, "fabricated": 0}.get(self.verdict)

    @property
    def minor(self) -> bool:
        """Whether a field differs in a way that noise explains."""
        return any(field.minor for field in self.fields.values())

    @property
    def outcomes(self) -> set[str]:
        """Those that `--fail-on` can name."""
        flags = {"suspect": self.reason == "suspect", "retracted": self.retracted, "minor": self.minor}
        return {self.verdict, *(name for name, is_set in flags.items() if is_set)}

    def fails(self, fail_on: frozenset[str] = DEFAULT_FAIL_ON) -> bool:
        """Whether this result closes the gate."""
        return self.accepted is None and not fail_on.isdisjoint(self.outcomes)


@dataclass(frozen=True, slots=True)
class Report(Sequence[Result]):
    """One result for each reference, in file order."""

    results: tuple[Result, ...]
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    fail_on: frozenset[str] = DEFAULT_FAIL_ON
    allow_incomplete: bool = False

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @property
    def summary(self) -> dict[Verdict, int]:
        counts = Counter(result.verdict for result in self.results)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    @property
    def complete(self) -> bool:
        """False if a source that was needed failed."""
        return not any(r.reason == "source_failed" and r.accepted is None for r in self.results)

    def problem_fails(self, problem: Problem) -> bool:
        return problem.fails_always or problem.code in self.fail_on

    @property
    def exit_code(self) -> int:
        if any(problem.code == "unreadable_file" for problem in self.problems):
            return 2
        if any(r.fails(self.fail_on) for r in self.results) or any(map(self.problem_fails, self.problems)):
            return 1
        return 0 if self.complete or self.allow_incomplete else 3
