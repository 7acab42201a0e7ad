"""What to ask about one reference, cheapest first, for as long as it is unsettled. No I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from refcheck.evidence import Question
from refcheck.judge.coverage import OLDEST_IN_FULL
from refcheck.judge.dossier import Dossier
from refcheck.judge.fields import Fields, judge_fields
from refcheck.judge.scope import may_be_book, may_be_in_medline
from refcheck.judge.titles import Likeness
from refcheck.judge.verdict import judge, needs_more_records
from refcheck.model import Result
from refcheck.profiles import ARXIV, CROSSREF, DATACITE, DBLP, DOI_ORG, EUROPE_PMC, OPENALEX, PUBMED, profile_of
from refcheck.resolve import questions
from refcheck.schemes import DOI, ISBN, PMID
from refcheck.text.venues import claim_of
from refcheck.text.words import query_words

VERSIONS_TO_FETCH = 3


class Stage(IntEnum):
    """A batch that is not full waits for the earlier stages of other references, which may add to it."""

    IDENTIFIERS = 0
    BOOKS = 1
    TITLES = 2
    OTHER_INDEXES = 3
    RECORDS = 4
    SEARCH = 5
    LATE_RECORDS = 6
    LAST_DOUBTS = 7


class Step(NamedTuple):
    stage: Stage
    needed: Sequence[Question] = ()  # if one fails, nobody is accused
    wanted: Sequence[Question] = ()  # retractions, counts and further proof: a failure is only a warning
    spare: Sequence[Question] = ()  # asked only where there is room
    ahead: Sequence[Question] = ()  # sent now, and waited for in a later step


class _Judged(NamedTuple):
    revision: int
    fields: Fields
    settled: bool


class Ladder:
    def __init__(self, dossier: Dossier) -> None:
        self.dossier = dossier
        self._reference, self._claim = dossier.reference, claim_of(dossier.reference)
        known = self._claim.known
        # Such an index is asked for the title. A registry's venues are covered by its own search.
        self._has_own_index = bool(known and known.holder and not profile_of(known.holder).holds_doi_records)
        self._judged = _Judged(-1, {}, False)
        self._asked: set[Question] = set()

    def result(self) -> Result:
        return judge(self.dossier, self._judge().fields)

    def steps(self) -> Iterator[Step]:
        if self.dossier.closed_world or (self._settled and not self._lacks_its_pmid()):
            return
        for step in self._steps():
            needed, wanted, spare = map(self._new, (step.needed, step.wanted, step.spare))
            if needed or wanted or spare or step.ahead:
                yield Step(step.stage, needed, wanted, spare, step.ahead)

    def _new(self, asked: Sequence[Question]) -> list[Question]:
        new = [question for question in asked if question not in self._asked]
        self._asked.update(new)
        return new

    def _steps(self) -> Iterator[Step]:
        dois = questions.cited_dois(self._reference)
        counts = [question for doi in dois for question in questions.citations(doi)]
        is_book = may_be_book(self._reference)
        others = PMID.record_questions(self._reference) + (ISBN.record_questions(self._reference) if is_book else [])
        yield Step(Stage.IDENTIFIERS, [*map(questions.registry, dois), *others], counts)
        unheld = [doi for doi in dois if (a := self.dossier.answers.get(questions.registry(doi))) and not a.records]
        if is_book and not self._settled:
            yield Step(Stage.BOOKS, questions.book(self._reference))
        yield self._titles(unheld)
        registered = filter(self._is_only_registered, unheld)
        singles = [Question(source.id, "single", doi) for doi in registered for source in (CROSSREF, DOI_ORG)]
        if (specialists := self._specialists()).needed or specialists.wanted:
            # With the same batches as other references, which would otherwise wait or be sent twice.
            yield specialists._replace(ahead=self._other_indexes() + self._loosely())
        if self._settled:
            yield self._completing(singles)
        if not self._settled:
            yield from self._searches(singles)
        yield self._records(Stage.LATE_RECORDS)
        yield Step(Stage.LAST_DOUBTS, self._earlier_versions(), self._coverage() + self._its_book())

    def _titles(self, unheld: Sequence[str]) -> Step:
        elsewhere = [Question(DATACITE.id, "doi", doi) for doi in unheld]
        elsewhere += filter(None, map(DOI.existence_question, unheld))
        by_title = questions.title(OPENALEX, self._reference)
        in_medline = may_be_in_medline(self._reference) and (not self._settled or self._lacks_its_pmid())
        medical = questions.title(EUROPE_PMC, self._reference) if in_medline else []
        if not self._settled:
            return Step(Stage.TITLES, elsewhere + by_title, medical)
        is_preprint = not (self._claim.published or self.dossier.versions[0].profile.is_catalog)
        return Step(Stage.TITLES, elsewhere, medical, spare=by_title if is_preprint else [])

    def _lacks_its_pmid(self) -> bool:
        return bool(self._reference.pmid) and not any(c.record.pmid for c in self.dossier.versions)

    def _specialists(self) -> Step:
        """For what has not been found. PubMed stands in for Europe PMC, so one of the two may fail."""
        reference, dossier = self._reference, self.dossier
        if dossier.versions:
            return Step(Stage.OTHER_INDEXES)
        if may_be_book(reference):
            in_crossref = [Question(CROSSREF.id, "isbn", key) for key in filter(None, [ISBN.key_of(reference)])]
            return Step(Stage.OTHER_INDEXES, questions.book(reference, by_anyone=True), in_crossref)
        if not may_be_in_medline(reference):
            return Step(Stage.OTHER_INDEXES)
        asked = questions.place(reference) + questions.title(PUBMED, reference)
        was_heard = dossier.has_heard(EUROPE_PMC) or not reference.title
        return Step(Stage.OTHER_INDEXES, wanted=asked) if was_heard else Step(Stage.OTHER_INDEXES, asked)

    def _its_book(self) -> list[Question]:
        if self._reference.kind != "chapter" or self.dossier.versions:
            return []
        return ISBN.record_questions(self._reference) + questions.book(self._reference)

    def _completing(self, singles: Sequence[Question]) -> Step:
        """For a work that is settled. DBLP may know its pages, or where a preprint was published."""
        records = self._records(Stage.OTHER_INDEXES)
        has_unchecked = any(f.label == "unchecked" for name, f in self._judge().fields.items() if name != ISBN.field)
        worth_asking = (has_unchecked and self._has_own_index) or not self.dossier.versions[0].published
        spare = questions.title(DBLP, self._reference) if worth_asking else []
        return records._replace(needed=[*records.needed, *singles], spare=spare)

    def _searches(self, singles: Sequence[Question]) -> Iterator[Step]:
        reference, records, slow = self._reference, self._records(Stage.OTHER_INDEXES), self._other_indexes()
        yield Step(Stage.OTHER_INDEXES, [*records.needed, *singles, *self._loosely()], records.wanted, ahead=slow)
        if self._has_own_index:
            yield Step(Stage.OTHER_INDEXES, slow)
            if not self.dossier.versions:
                yield Step(Stage.SEARCH, questions.title(DATACITE, reference, loose=True))
        else:
            yield self._records(Stage.RECORDS)
        if self._needs_search():
            yield Step(Stage.SEARCH, questions.search(reference))
        yield Step(Stage.SEARCH, slow + self._respelled())
        yield Step(Stage.SEARCH, wanted=self._retitled())

    def _loosely(self) -> list[Question]:
        """OpenAlex's credits are spent only where no other source will do."""
        has_other_way = bool(self.dossier.versions) or self._has_own_index
        return [] if has_other_way else questions.title(OPENALEX, self._reference, loose=True)

    def _other_indexes(self) -> list[Question]:
        reference, versions, claim = self._reference, self.dossier.versions, self._claim
        asked = []
        if self._has_own_index or not any(c.record.doi and c.venue.agrees for c in versions):
            # Where Crossref holds the venue, its own search will find a changed title.
            may_be_changed = not versions and (self._has_own_index or not reference.volume)
            asked += questions.title(DBLP, reference, loose=may_be_changed and claim.sort != "preprint")
            asked += self._respelled()
        has_preprint = any(c.record.arxiv and c.profile.has_authority for c in versions)
        if not has_preprint and not (versions and claim.published):
            asked += questions.title(DATACITE, reference)
        return asked

    def _respelled(self) -> list[Question]:
        """DBLP more likely spells the title of a published version as its preprint does than as it is cited."""
        reference, versions = self._reference, self.dossier.versions
        if not (versions and self._has_own_index) or any(c.published and c.profile.has_authority for c in versions):
            return []
        title = versions[0].title.title
        differs = query_words(title) != query_words(reference.title)
        return questions.title(DBLP, replace(reference, title=title)) if differs else []

    def _retitled(self) -> list[Question]:
        """Before a venue is called wrong: it may have the work under a title that has changed."""
        venue = self._judge().fields.get("venue")
        is_doubted = self._has_own_index and venue is not None and venue.wrong
        return questions.title(DBLP, self._reference, loose=True) if is_doubted else []

    def _needs_search(self) -> bool:
        if self._settled:
            return False
        has_title = any(c.title.likeness >= Likeness.PART and c.profile.has_authority for c in self.dossier.versions)
        may_be_registered = self._claim.published and not self._has_own_index
        return bool(self.dossier.failures) or may_be_registered or not has_title

    def _records(self, stage: Stage) -> Step:
        """The registries' records of the versions found, and their citation counts."""
        found = dict.fromkeys(c.record.doi for c in self.dossier.versions if c.record.doi)
        dois = list(found)[: 1 if self._settled else VERSIONS_TO_FETCH]
        held = [(record.doi, profile_of(record.source)) for record in self.dossier.records]
        registered = {doi for doi, profile in held if profile.holds_doi_records}
        counted = {doi for doi, profile in held if profile.counts_citations}
        records = [questions.registry(doi) for doi in dois if doi not in registered]
        counts = [question for doi in dois if doi not in counted for question in questions.citations(doi)]
        if self._settled:
            return Step(stage, wanted=[q for q in records if profile_of(q.source).knows_retractions] + counts)
        return Step(stage, records, counts)

    def _is_only_registered(self, doi: str) -> bool:
        holder = self.dossier.holder_of(DOI, doi)
        has_record = holder is not None and profile_of(holder.source).has_authority
        return not has_record and self.dossier.exists(DOI, doi) is not False

    def _earlier_versions(self) -> list[Question]:
        """A preprint's title and authors change, and any version may be cited."""
        dossier, fields = self.dossier, self._judge().fields
        if not dossier.versions:
            preprints = [c for c in dossier.comparisons if c.by_identifier and c.authors.share]
        elif any(fields[name].wrong for name in ("title", "authors") if name in fields):
            preprints = [c for c in dossier.versions[:1] if not c.published and c.authors.share]
        else:
            preprints = []
        return [Question(ARXIV.id, "versions", c.record.arxiv) for c in preprints[:1] if c.record.arxiv]

    def _coverage(self) -> list[Question]:
        """Whether the registry has the cited venue: in that year, or at all if only a preprint was found."""
        dossier, reference, claim = self.dossier, self._reference, self._claim
        if self._settled or not claim.published or (reference.year or 0) < OLDEST_IN_FULL or dossier.full_index:
            return []
        if any(profile_of(question.source).has_authority for question in dossier.failures):
            return []
        if not dossier.versions:
            may_be_journal = claim.sort in ("journal", "plain") and not reference.doubtful
            return [questions.venue(reference)] if may_be_journal else []
        only_preprint = not any(c.published for c in dossier.versions)
        is_unknown = claim.sort in ("journal", "meeting") and not claim.known
        return [questions.venue(reference, any_year=True)] if only_preprint and is_unknown else []

    @property
    def _settled(self) -> bool:
        return self._judge().settled

    def _judge(self) -> _Judged:
        dossier = self.dossier
        if self._judged.revision != dossier.revision:
            fields = judge_fields(dossier) if dossier.versions else {}
            settled = bool(dossier.versions) and not needs_more_records(dossier, fields)
            self._judged = _Judged(dossier.revision, fields, settled)
        return self._judged
