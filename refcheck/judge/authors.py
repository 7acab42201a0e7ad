"""Comparing lists of authors."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from refcheck.judge.finding import CONTRADICTED, CORRECT, SILENT, Finding, excused
from refcheck.judge.people import family_key, same_family, same_person
from refcheck.model import Name, Record, Reference
from refcheck.text.names import is_group
from refcheck.text.words import is_latin, words

_LONG_LIST = 20  # styles cut such lists, and some names in them are always damaged
_MOST_PAIRS = 20_000


class AuthorMatch(NamedTuple):
    finding: Finding
    share: float | None  # of the people cited, how many the record has; None if there is nothing to compare
    first: bool = False  # the first person cited is among them


def match_authors(reference: Reference, record: Record) -> AuthorMatch:
    listed = record.authors or record.editors
    if not (reference.authors and listed):
        return AuthorMatch(SILENT, None)
    if reference.authors == (listed[: len(reference.authors)] if reference.et_al else listed):
        return AuthorMatch(CORRECT, 1, True)
    places = align(reference.authors, listed)
    people = [i for i, name in enumerate(reference.authors) if i in places or not _may_be_group(name, reference)]
    if not people or all(is_group(str(name)) for name in listed):
        return _match_groups(reference.authors, listed)
    if is_latin(reference.authors[0].family) != is_latin(listed[0].family) and len(places) < len(people):
        return AuthorMatch(excused("the record's names are in another script"), None)
    extra = [reference.authors[i] for i in people if i not in places]
    if 0 < len(extra) < _LONG_LIST:  # a record may run two people together
        run_together = [set(words(str(name))) for name in listed if len(words(str(name))) > 3]
        extra = [name for name in extra if not any(set(words(str(name))) <= both for both in run_together)]
    finding = _judge(reference, record, places, extra)
    if finding.wrong and record.kind in ("software", "dataset"):
        finding = excused("software and data sets list their makers loosely")
    return AuthorMatch(finding, len(places) / len(people), people[0] in places)


def align(cited: Sequence[Name], listed: Sequence[Name]) -> dict[int, int]:
    """For each cited name that the record has, its place there."""
    places = {i: i for i, pair in enumerate(zip(cited, listed, strict=False)) if same_person(*pair)}
    if len(places) == len(cited):
        return places
    free = {j: name for j, name in enumerate(listed) if j not in places}
    by_family = defaultdict(list)
    for j, name in free.items():
        by_family[family_key(name)].append(j)

    def place(candidates: Callable[[Name], Sequence[int]]) -> None:
        for i, name in enumerate(cited):
            if i not in places:
                j = next((j for j in candidates(name) if j in free and same_person(name, free[j])), None)
                if j is not None:
                    places[i] = j
                    del free[j]

    place(lambda name: by_family[family_key(name)])
    if (len(cited) - len(places)) * len(free) <= _MOST_PAIRS:
        place(lambda _: list(free))
    return places


def _may_be_group(name: Name, reference: Reference) -> bool:
    """A name of one part, as "OpenAI" or "Gemma", unless the style gives nobody a given name."""
    lone = len(reference.authors) == 1 and not reference.et_al
    return _is_group(name) or (not name.given and (lone or any(other.given for other in reference.authors[:3])))


@lru_cache(maxsize=1 << 15)
def _is_group(name: Name) -> bool:
    return is_group(str(name))


def _match_groups(cited: Sequence[Name], listed: Sequence[Name]) -> AuthorMatch:
    if {*words(str(cited[0]))} - {"the"} <= {word for name in listed for word in words(str(name))}:
        return AuthorMatch(CORRECT, 1, True)
    return AuthorMatch(excused("a group stands for its members"), None)


def _judge(reference: Reference, record: Record, places: dict[int, int], extra: list[Name]) -> Finding:
    cited, listed = reference.authors, record.authors or record.editors
    taken = set(places.values())
    if not (taken or extra):
        return SILENT
    missing = [name for j, name in enumerate(listed) if j not in taken and name.given and not _is_group(name)]
    if missing:  # a record may list someone twice
        seen = {listed[j] for j in taken}
        missing = [name for name in missing if name not in seen]
    if extra:
        return _judge_extra(reference, record, extra, missing, bool(places))
    cut_by_style = len(cited) >= _LONG_LIST or (len(cited) >= _LONG_LIST / 2 and max(taken) < len(cited))
    shortened = reference.et_al or cut_by_style or len(places) < len(cited)
    has_group = any(map(_is_group, cited)) or (len(cited) == 1 and not listed[min(taken)].given)
    if missing and not (shortened or has_group):
        return Finding("partial", f"leaves out {_some(missing)} without 'et al.'")
    order = [places[i] for i in sorted(places) if not _is_group(cited[i])]
    passed_over = bool(order) and len(places) == len(cited) and listed[0] in missing and not _is_group(cited[0])
    if (order != sorted(order) or passed_over) and len(listed) < _LONG_LIST:
        keys = list(map(family_key, listed))
        if len(keys) > 2 and keys == sorted(keys):
            return Finding("correct", "the record lists them alphabetically")
        # Authors who contributed equally change places, and publishers shuffle all but the first.
        neighbours_swapped = len(order) > 2 and sum(abs(i - j) for i, j in enumerate(order)) == 2
        if record.source == "openalex" or neighbours_swapped or order[0] == 0:
            return excused("the record lists them in another order")
        return Finding("partial", f"the first author is {listed[0]}")
    return CORRECT


def _judge_extra(reference: Reference, record: Record, extra: list[Name], missing: list[Name], some: bool) -> Finding:
    cited, listed = reference.authors, record.authors or record.editors
    # Some publishers' back files hold only the first author, in capitals.
    only_first = len(listed) == 1 and (len(cited) >= 7 or str(listed[0]).isupper())
    if some and (record.et_al or (not missing and (only_first or any(map(_is_group, listed))))):
        return excused("the record's list is incomplete")
    if len(extra) <= len(cited) * (0.5 if len(listed) >= 100 else 0.1 if len(cited) >= _LONG_LIST else 0):
        return excused(f"the record's long list lacks {_some(extra)}")
    renamed = [(name, other) for name in extra[:5] for other in missing[:_LONG_LIST] if same_family(name, other)]
    if renamed and len(extra) == 1:
        return Finding("partial", f"the record has {renamed[0][1]}, not {renamed[0][0]}")
    if some:
        return Finding("partial", f"{_some(extra)} {'is' if len(extra) == 1 else 'are'} not among its authors")
    return CONTRADICTED


def _some(names: Sequence[Name]) -> str:
    return ", ".join(map(str, names[:4])) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
