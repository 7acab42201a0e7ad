"""Whether a difference may be our own doing: a formatted reference that the reader cut in the wrong place."""

from refcheck.judge.matching import Comparison
from refcheck.model import Field
from refcheck.schemes import IDENTIFIERS
from refcheck.text.venues import claim_of
from refcheck.text.words import squash, words

SHORTEST_TELLING_VALUE = 4  # a shorter one stands in most references by chance


def may_be_misread(name: Field, found: str, best: Comparison) -> bool:
    """`found` is the record's value."""
    reference = best.reference
    if not reference.raw:
        return False
    if name in IDENTIFIERS:
        return found.startswith(reference.text_of(name))  # broken across lines
    if name == "title":
        added = words(reference.title)[len(words(found)) :]
        runs_into_venue = bool(added) and squash(best.record.venue).startswith(added[0])
        return runs_into_venue and squash(reference.title).startswith(squash(found))
    if name == "venue" and claim_of(reference).sort == "plain" and not reference.volume:
        return True  # it may be a publisher, a place or a remark
    return best.recut or _stands_elsewhere(name, found, best)


def _stands_elsewhere(name: Field, found: str, best: Comparison) -> bool:
    reference = best.reference
    is_accounted_for = found == reference.volume or (name == "venue" and squash(found) in squash(reference.venue))
    if name not in ("year", "pages", "venue") or is_accounted_for or len(found) < SHORTEST_TELLING_VALUE:
        return False
    rest = _spaced(reference.raw)
    for taken in filter(None, (reference.title, reference.doi)):
        rest = rest.replace(_spaced(taken), " ", 1)
    return _spaced(found) in rest


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
