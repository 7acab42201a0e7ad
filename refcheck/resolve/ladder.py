"""What to ask about one reference, cheapest first, for as long as it is unsettled. No I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from refcheck.evidence import Question
from refcheck.judge.dossier import Dossier
from refcheck.judge.fields import judge_fields
from refcheck.judge.titles import Likeness
from refcheck.judge.venues import Relation, claim_of
from refcheck.judge.verdict import Fields, is_settled, judge
from refcheck.model import Result
from refcheck.resolve import questions
from refcheck.text.words import query_words


class Step(NamedTuple):
    """A batch that is not full waits for the steps of earlier rounds, which may add to it."""

    round: int
    needed: Sequence[Question] = ()  # if one fails, nobody is accused
    wanted: Sequence[Question] = ()  # retractions and counts: a failure is only a warning
    spare: Sequence[Question] = ()  # asked only where there is room
    ahead: Sequence[Question] = ()  # sent now, and waited for in a later step


class Ladder:
    def __init__(self, dossier: Dossier) -> None:
        self.dossier = dossier
        self._reference, self._claim = dossier.reference, claim_of(dossier.reference)
        self._judged: tuple[int, Fields, bool] = (-1, {}, False)
        self._asked: set[Question] = set()

    def result(self) -> Result:
        return judge(self.dossier, self._fields)

    def steps(self) -> Iterator[Step]:
        if self.dossier.closed_world or self._settled:
            return
        for step in self._steps():
            needed, wanted, spare = ([q for q in asked if q not in self._asked] for asked in step[1:4])
            self._asked.update(needed, wanted, spare)
            if needed or wanted or spare or step.ahead:
                yield Step(step.round, needed, wanted, spare, step.ahead)

    def _steps(self) -> Iterator[Step]:
        reference = self._reference
        dois = questions.cited_dois(reference)
        yield Step(0, [questions.registry(doi) for doi in dois], [q for doi in dois for q in questions.citations(doi)])
        unheld = [doi for doi in dois if (a := self.dossier.answers.get(questions.registry(doi))) and not a.records]
        by_title = questions.title("openalex", reference)
        if self._settled and self._claim.published:
            by_title = []
        needed = [q for doi in unheld for q in (Question("datacite", "doi", doi), Question("doi.org", "handle", doi))]
        yield Step(1, needed, spare=by_title) if self._settled else Step(1, needed + by_title)
        yield from self._searches(unheld)
        yield self._records(5)
        yield Step(6, self._earlier_versions() + self._coverage())

    def _searches(self, unheld: list[str]) -> Iterator[Step]:
        reference = self._reference
        registered = filter(self._is_only_registered, unheld)
        singles = [Question(source, "single", doi) for doi in registered for source in ("crossref", "doi.org")]
        records = self._records(2)
        if self._settled:
            # DBLP may know the pages, or where a preprint was published.
            unchecked = any(result.label == "unchecked" for result in self._fields.values())
            worth_asking = (unchecked and self._claim.in_dblp) or not self.dossier.versions[0].published
            spare = questions.title("dblp", reference) if worth_asking else []
            yield records._replace(needed=[*records.needed, *singles], spare=spare)
            if self._settled:
                return
        slow = self._other_indexes()
        # OpenAlex's credits are spent only where no other source will do.
        loose = (
            [] if self.dossier.versions or self._claim.in_dblp else questions.title("openalex", reference, loose=True)
        )
        yield Step(2, [*records.needed, *singles, *loose], records.wanted, ahead=slow)
        if self._claim.in_dblp:
            yield Step(2, slow)
            if not self.dossier.versions:
                yield Step(4, questions.title("datacite", reference, loose=True))
        else:
            yield self._records(3)
        if self._needs_search():
            yield Step(4, questions.search(reference))
        yield Step(4, slow + self._respelled())

    def _other_indexes(self) -> list[Question]:
        reference, versions = self._reference, self.dossier.versions
        in_cited_venue = [c for c in versions if c.venue == Relation.SAME]
        asked = []
        if self._claim.in_dblp or not any(c.record.doi for c in in_cited_venue):
            # Where Crossref holds the venue, its own search will find a changed title.
            loose = not versions and (self._claim.in_dblp or not reference.volume) and self._claim.sort != "preprint"
            asked += questions.title("dblp", reference, loose=loose) + self._respelled()
        if not any(c.record.arxiv and c.authority for c in versions) and not (versions and self._claim.published):
            asked += questions.title("datacite", reference)
        return asked

    def _respelled(self) -> list[Question]:
        """DBLP more likely spells the title of a published version as its preprint does than as it is cited."""
        reference, versions = self._reference, self.dossier.versions
        if not (versions and self._claim.in_dblp) or any(c.published and c.authority for c in versions):
            return []
        title = versions[0].title.title
        differs = query_words(title) != query_words(reference.title)
        return questions.title("dblp", replace(reference, title=title)) if differs else []

    def _needs_search(self) -> bool:
        if self._settled:
            return False
        exact = any(c.title.likeness >= Likeness.PART and c.authority for c in self.dossier.versions)
        return bool(self.dossier.failures) or not (exact and (self._claim.in_dblp or not self._claim.published))

    def _records(self, round_number: int) -> Step:
        """The registries' records of the versions found, and their citation counts."""
        versions = self.dossier.versions
        dois = list(dict.fromkeys(c.record.doi for c in versions if c.record.doi))[: 1 if self._settled else 3]
        held = {(r.doi, r.source == "openalex") for r in self.dossier.records if r.source not in ("dblp", "arxiv")}
        records = [questions.registry(doi) for doi in dois if (doi, False) not in held]
        counts = [q for doi in dois if (doi, True) not in held for q in questions.citations(doi)]
        if self._settled:  # only Crossref knows of retractions
            return Step(round_number, wanted=[q for q in records if q.source == "crossref"] + counts)
        return Step(round_number, records, counts)

    def _is_only_registered(self, doi: str) -> bool:
        holder = self.dossier.holder_of(doi)
        return not (self.dossier.is_unregistered(doi) or (holder and holder.source != "openalex"))

    def _earlier_versions(self) -> list[Question]:
        """A preprint's title and authors change, and any version may be cited."""
        dossier = self.dossier
        if not dossier.versions:
            preprints = [c for c in dossier.comparisons if c.by_identifier and c.authors.share]
        elif any(result.wrong for name, result in self._fields.items() if name in ("title", "authors")):
            preprints = [c for c in dossier.versions[:1] if not c.published and c.authors.share]
        else:
            preprints = []
        return [Question("arxiv", "versions", c.record.arxiv) for c in preprints[:1] if c.record.arxiv]

    def _coverage(self) -> list[Question]:
        dossier = self.dossier
        if dossier.failures or self._settled or not self._reference.year:
            return []
        if not dossier.versions:
            return [questions.venue(self._reference)] if (gap := dossier.gap) and gap.ask_registry else []
        only_preprint = not any(c.published for c in dossier.versions)
        unknown = self._claim.sort in ("journal", "meeting") and not (self._claim.known or self._claim.workshop)
        return [questions.venue(self._reference, any_year=True)] if only_preprint and unknown else []

    @property
    def _fields(self) -> Fields:
        return self._judge()[1]

    @property
    def _settled(self) -> bool:
        return self._judge()[2]

    def _judge(self) -> tuple[int, Fields, bool]:
        dossier = self.dossier
        if self._judged[0] != dossier.revision:
            fields = judge_fields(dossier) if dossier.versions else {}
            self._judged = dossier.revision, fields, bool(dossier.versions) and is_settled(dossier, fields)
        return self._judged
