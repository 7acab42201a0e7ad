"""One work under two keys."""

from collections.abc import Iterator, Sequence

from refcheck.judge.fields import is_the_cited_work
from refcheck.model import Problem, Result


def duplicate_works(results: Sequence[Result]) -> Iterator[Problem]:
    """Within a file: two entries for one record, or for a preprint and its published version."""
    first: dict[tuple[str, str], Result] = {}
    for result in results:
        reference = result.reference
        names = [(reference.file, name) for name in _names(result)]
        earlier = next((first[name] for name in names if name in first and _is_same(first[name], result)), None)
        if earlier and earlier.key.lower() != result.key.lower():
            message = f"'{result.key}' is the same work as '{earlier.key}'"
            yield Problem("duplicate_work", reference.file, reference.line, message, result.key)
        for name in names:
            first.setdefault(name, result)


def _names(result: Result) -> list[str]:
    if not (result.record and is_the_cited_work(result.fields)):
        return []
    return [name for record in result.versions if (name := record.doi or record.url or record.title)]


def _is_same(one: Result, other: Result) -> bool:
    """A conference paper and its journal version may both be meant, and so may two editions or volumes of a book."""
    a, b = one.record, other.record
    if not (a and b):
        return False
    if a.kind == "book":
        return (one.reference.year, one.reference.volume) == (other.reference.year, other.reference.volume)
    is_one_version = (a.doi or a.url) == (b.doi or b.url) or (a.year, a.kind) == (b.year, b.kind)
    return is_one_version or "preprint" in (a.kind, b.kind)
