"""Which references a source that holds only one sort of work could hold."""

from refcheck.model import Reference
from refcheck.text.venues import claim_of


def may_be_book(reference: Reference) -> bool:
    """A publisher that is not known as one is read as a venue, but has no volume or pages."""
    if reference.kind == "book":
        return True
    is_located = bool(reference.volume or reference.pages or reference.arxiv)
    if reference.kind not in ("other", "report") or is_located:
        return False
    names_a_publisher = claim_of(reference).sort in ("plain", "informal") and not (reference.url or reference.doi)
    return bool(reference.isbn) or (reference.kind == "other" and names_a_publisher)


def may_be_in_medline(reference: Reference) -> bool:
    """An article in a journal that no other index is known to hold."""
    claim = claim_of(reference)
    is_numbered = bool(reference.volume and reference.pages) and claim.sort not in ("preprint", "series")
    in_a_journal = claim.sort == "journal" or is_numbered or (claim.sort == "plain" and reference.kind == "article")
    is_held_elsewhere = claim.known is not None and bool(claim.known.holder)
    return bool(reference.pmid) or (reference.kind in ("article", "other") and in_a_journal and not is_held_elsewhere)
