"""Which records are the work that a reference means, and which version it describes."""

from collections.abc import Callable, Sequence

from refcheck.judge.comparison import Comparison
from refcheck.judge.titles import Likeness, is_distinctive
from refcheck.judge.venues import Relation, claim_of
from refcheck.model import Reference


def versions_of(
    reference: Reference, comparisons: Sequence[Comparison], is_covered: Callable[[], bool]
) -> list[Comparison]:
    """The records of the work, the cited version first. Empty if none of them is the work.

    `is_covered`: a record of what the reference describes should exist. If not, a mere resemblance is not a match.
    """
    candidates = [c for c in comparisons if not _is_about_the_work(c)]
    versions = [c for c in candidates if _has_title_and_authors(reference, c)]
    if versions:
        in_cited_venue = any(c.venue == Relation.SAME and c.published for c in versions)
        dois = {c.record.doi for c in versions if c.authority} - {""}
        others = [c for c in candidates if not _has_title_and_authors(reference, c)]
        versions += [c for c in others if c.record.doi in dois or _is_retitled(c, in_cited_venue)]
    elif candidates:
        covered = is_covered()
        versions = (
            [c for c in candidates if _has_near_title(c, covered)]
            or [c for c in candidates if _has_title_of_strangers(reference, c, covered)]
            or [c for c in candidates if _is_pinned(reference, c)]
        )
        if versions:  # of several works, keep the likeliest
            best = max(versions, key=lambda c: (c.by_identifier, c.same_place, c.title.share, *_fit(reference, c)))
            versions = [c for c in candidates if (c in versions and _one_work(c, best)) or _is_its_preprint(c)]
    return sorted(versions, key=lambda c: _fit(reference, c), reverse=True) if len(versions) > 1 else versions


def _is_about_the_work(c: Comparison) -> bool:
    """A review, a correction or the like, unless that is what is cited."""
    if c.record.kind == "notice":
        return bool(c.title.title) and (c.title.likeness < Likeness.SAME and not (c.by_identifier and c.same_place))
    return c.record.kind == "review" and not (c.by_identifier or c.venue == Relation.SAME)


def _has_title_and_authors(reference: Reference, c: Comparison) -> bool:
    if c.title.likeness < Likeness.PART:
        return False
    if c.by_identifier or (c.same_place and c.venue == Relation.SAME):
        return True
    distinctive = is_distinctive(min(reference.title, c.title.title, key=len) or c.title.title)
    if c.authors.share is None:
        return distinctive or (c.same_year and c.venue != Relation.DIFFERENT)
    return c.authors.share >= 0.5 or (c.authors.share > 0 and (distinctive or (c.authors.first and c.same_year)))


def _is_its_preprint(c: Comparison) -> bool:
    return c.by_identifier and not c.published and c.authors_agree


def _is_retitled(c: Comparison, in_cited_venue: bool) -> bool:
    """Another version of a work that was found, under a somewhat different title."""
    if not c.authors_agree:
        return False
    if _is_its_preprint(c):
        return True
    pinned = c.by_identifier or (c.venue == Relation.SAME and c.published and (c.same_year or c.same_place))
    return not in_cited_venue and pinned and c.title.likeness >= (Likeness.LOOSE if c.by_identifier else Likeness.NEAR)


def _has_near_title(c: Comparison, covered: bool) -> bool:
    share = c.authors.share
    in_place = c.venue == Relation.SAME and c.published and c.same_year
    if c.title.likeness == Likeness.NEAR:
        if c.by_identifier or c.same_place:
            return True
        if share is None:
            return in_place
        return (share >= 0.5 and (covered or in_place)) or (c.authors.first and in_place)
    if c.title.likeness == Likeness.LOOSE and share is not None:
        return (c.by_identifier and share > 0) or (c.authors.finding.label == "correct" and in_place)
    return False


def _has_title_of_strangers(reference: Reference, c: Comparison, covered: bool) -> bool:
    """A title decides whether a work exists, but many works share a short one."""
    if c.title.likeness < Likeness.PART or c.recut:
        return False
    in_place = c.venue == Relation.SAME and c.same_year
    if c.title.likeness == Likeness.PART:
        return in_place and c.published and is_distinctive(min(reference.title, c.title.title, key=len))
    return (in_place and c.published) or (covered and (c.same_year or is_distinctive(reference.title)))


def _is_pinned(reference: Reference, c: Comparison) -> bool:
    """The identifier, or the volume and page, point at it, and the authors do not say otherwise."""
    if c.by_identifier:
        untitled = not (reference.title and c.record.title) or c.record.kind in ("software", "dataset")
        return untitled or (c.authors.share or 0) >= 0.5 or (c.same_place and c.authors.first)
    return c.same_place and c.venue != Relation.DIFFERENT and c.authors.first and c.authors_agree


def _one_work(a: Comparison, b: Comparison) -> bool:
    if a is b or a.record.doi == b.record.doi != "":
        return True
    return abs(a.title.share - b.title.share) < 0.02 and a.authors.share == b.authors.share


def _fit(reference: Reference, c: Comparison) -> tuple[object, ...]:
    cited_as_preprint = claim_of(reference).sort == "preprint" and not (reference.doi and not reference.arxiv)
    cited_doi = reference.doi == c.record.doi != ""
    return (
        cited_doi and c.published and (not reference.venue or c.venue == Relation.SAME),
        c.venue == Relation.SAME,
        (c.published != cited_as_preprint) if reference.venue else c.by_identifier,
        bool(c.record.venue),
        c.same_place,
        c.by_identifier,
        c.authority > 0,
        c.title.likeness,
        c.same_year,
        c.venue,
        c.published,
        c.authors.share or 0,
        c.authority,
        c.record.url,  # the same choice on every run
    )
