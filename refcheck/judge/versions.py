"""Which records are the work that a reference means, and which version it describes."""

from collections.abc import Sequence

from refcheck.judge.matching import Comparison, Match
from refcheck.judge.titles import Likeness
from refcheck.text.venues import claim_of
from refcheck.text.words import squash


def versions_of(comparisons: Sequence[Comparison], weakest: Match) -> list[Comparison]:
    """The records of the work, the cited version first. Empty if none matches at least as well as `weakest`."""
    candidates = [c for c in comparisons if c.match >= weakest]
    if not candidates:
        return []
    best = max(candidates, key=lambda c: (c.match, c.pinned, c.title.share, _fit(c)))
    versions = [c for c in comparisons if _is_version_of(best, c)]
    return sorted(versions, key=_fit, reverse=True) if len(versions) > 1 else versions


def _is_version_of(best: Comparison, c: Comparison) -> bool:
    """A near title by the same people is not enough: it may be the work's second part."""
    is_other_article = best.record.kind == c.record.kind == "article" and best.same_place and not c.same_place
    if is_other_article and c.title.likeness < best.title.likeness and c.record.doi != best.record.doi:
        return False
    if c is best or c.match in (Match.WORK, Match.VERSION):
        return True
    is_copy = c.record.doi == best.record.doi != "" and c.record.kind not in ("notice", "review")
    is_identified = c.by_identifier and c.same_people and (not c.published or c.title.likeness >= Likeness.LOOSE)
    same_as_best = squash(c.record.title) == squash(best.record.title) and c.authors.share == best.authors.share
    return is_copy or is_identified or (same_as_best and c.match > Match.NONE)


def _fit(c: Comparison) -> tuple[object, ...]:
    """What makes one version the cited one, the weightiest first."""
    reference = c.reference
    has_published_doi = bool(reference.doi) and not reference.arxiv
    cited_as_preprint = claim_of(reference).sort == "preprint" and not has_published_doi
    cited_by_doi = reference.doi == c.record.doi != "" and c.published
    return (
        cited_by_doi and (c.venue.agrees or not reference.venue),
        c.venue.agrees,
        (c.published != cited_as_preprint) if reference.venue else c.by_identifier,
        bool(c.record.venue),
        c.same_place,
        c.by_identifier,
        c.profile.has_authority,
        c.title.likeness,
        c.same_year,
        not c.venue.wrong,
        c.published,
        c.authors.share or 0,
        c.profile.role,
        c.record.url,  # the same choice on every run
    )
