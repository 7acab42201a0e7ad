"""Which records are of a published version, and which of a work's records to cite."""

import re
from collections.abc import Iterable

from refcheck.model import Record
from refcheck.profiles import profile_of
from refcheck.text.venues import venue_name

_REPOSITORY = re.compile(
    r"(?i)://|^www\.|\b(?:repositor|archive ouverte|zenodo|figshare|hal\b|osf\b|pubmed|europe pmc|researchgate|dspace"
    r"|escholarship|semantic scholar|citeseer|open mind|doaj\b)"
)


def is_published(record: Record) -> bool:
    """An aggregator also lists sites and repositories as venues."""
    name = venue_name(record.venue)
    is_located = bool(record.doi or record.volume or record.pages or name.known)
    is_vouched = profile_of(record.source).has_authority or is_located
    in_a_venue = record.kind in ("article", "proceedings", "chapter") and name.published
    return in_a_venue and is_vouched and not _REPOSITORY.search(record.venue)


def best_to_cite(records: Iterable[Record]) -> Record:
    """The first published version, from the source that describes it best."""

    def merit(record: Record) -> tuple[object, ...]:
        profile, published = profile_of(record.source), is_published(record)
        is_reprint = record.kind == "chapter" and not venue_name(record.venue).known
        earliness = -(record.year or 9999) if published else 0
        is_sound = bool(record.year), profile.has_authority, not is_reprint
        return published, is_sound, earliness, profile.role, bool(record.doi), record.url

    return max(records, key=merit)
