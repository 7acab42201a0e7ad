"""Whether a difference may be our own doing: a formatted reference that the reader cut in the wrong place."""

import re

from refcheck.judge.matching import Comparison
from refcheck.model import Field
from refcheck.schemes import IDENTIFIERS
from refcheck.text.venues import claim_of
from refcheck.text.words import squash, words

SHORTEST_TELLING_VALUE = 4  # a shorter one stands in most references by chance
_IDENTIFIER = re.compile(r"\S*(?:/|\d\.\d)\S*|(?i:pmid|isbn|issn|accessed|retrieved)\b.*")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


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


def unread_fields(best: Comparison) -> dict[Field, str]:
    """Those that the record has and the reader did not find, each with the words of the reference that may give it."""
    reference, record = best.reference, best.record
    if not reference.raw or not (reference.title or reference.authors):
        return {}
    rest = _IDENTIFIER.sub(" ", reference.raw)
    opening = rest.partition(reference.title)[0] if reference.title and reference.title in rest else ""
    for taken in filter(None, (reference.title, reference.venue)):
        rest = rest.replace(taken, " ", 1)
    read = {*re.findall(r"\d+", f"{reference.year} {reference.issue} {reference.pages}"), record.volume}
    numbers = [number for number in re.findall(r"\b\d+\b", rest) if number not in read]
    years = [number for number in numbers if _YEAR.fullmatch(number)]
    seen: dict[Field, str] = {
        "authors": opening.strip(' .,“"') if len(re.findall(r"[^\W\d]+", opening)) > 1 else "",
        "year": next(iter(years), "") if str(record.year) not in years else "",
        "volume": next((n for n in numbers if n not in years), "") if record.kind == "article" else "",
    }
    is_spelt_out = bool(record.volume) and _spaced(record.volume) in _spaced(rest)
    return {
        name: text
        for name, text in seen.items()
        if text and record.text_of(name) and not reference.text_of(name) and not (name == "volume" and is_spelt_out)
    }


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
