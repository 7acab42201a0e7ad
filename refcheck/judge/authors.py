"""The kind of difference between two lists of authors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from refcheck.judge.differences import NOT_ON_RECORD, SAME, Difference, Finding
from refcheck.judge.people import Kinship, family_key, is_within, kinship, same_person
from refcheck.model import Name, Record, Reference
from refcheck.text.names import is_group
from refcheck.text.words import is_latin, words

CUT_BY_STYLE = 10  # styles keep at least this many names of a long list, and exports drop the "et al."
SHORT_LIST = 5
MANY_FOR_ONE = 7  # a record that has one name for so many has lost its list
_MOST_PAIRS = 20_000
_NAMES_IN_A_NOTE = 4


class AuthorMatch(NamedTuple):
    finding: Finding
    share: float | None  # of the people cited, how many the record has; None if there is nothing to compare
    first: bool = False  # the first person cited is among them


class Place(NamedTuple):
    """Where the record has a cited name."""

    position: int
    kinship: Kinship


def match_authors(reference: Reference, record: Record) -> AuthorMatch:
    cited, listed = reference.authors, record.authors or record.editors
    if not (cited and listed):
        return AuthorMatch(NOT_ON_RECORD, None)
    if cited == (listed[: len(cited)] if reference.et_al else listed):
        return AuthorMatch(SAME, 1, True)
    if reference.raw and len(cited) != len(listed) and _words_of(cited) == _words_of(listed):
        return AuthorMatch(SAME, 1, True)  # the reader grouped the same words into other names
    places = align(cited, listed)
    people = [i for i, name in enumerate(cited) if i in places or not _may_be_group(name, reference)]
    if not people or all(is_group(str(name)) for name in listed):
        named = set(words(str(cited[0]))) - {"the"} <= {word for name in listed for word in words(str(name))}
        return AuthorMatch(SAME, 1, True) if named else AuthorMatch(Difference.GROUP_FOR_MEMBERS(), None)
    if is_latin(cited[0].family) != is_latin(listed[0].family) and len(places) < len(people):
        return AuthorMatch(Difference.OTHER_SCRIPT(), None)
    strangers = [i for i in people if i not in places and not _is_repeated(cited[i], listed)]
    if strangers:
        finding = _with_strangers(reference, record, places, strangers)
    else:
        finding = _without_strangers(reference, listed, places)
    return AuthorMatch(finding, len(places) / len(people), people[0] in places)


def align(cited: Sequence[Name], listed: Sequence[Name]) -> dict[int, Place]:
    """By the position of each cited name that the record has. The surest and cheapest pairs are made first."""
    places: dict[int, Place] = {}
    free = dict(enumerate(listed))
    for i, (name, other) in enumerate(zip(cited, listed, strict=False)):
        if name == other:
            places[i] = Place(i, Kinship.SAME)
            del free[i]
    by_family = defaultdict(list)
    for j, name in free.items():
        by_family[family_key(name)].append(j)

    def pair(wanted: Kinship, candidates: Callable[[int], Iterable[int]]) -> None:
        for i, name in [(i, name) for i, name in enumerate(cited) if i not in places] if free else ():
            for j in filter(free.__contains__, candidates(i)):
                if same_person(name, free[j]) if wanted == Kinship.SAME else kinship(name, free[j]) == wanted:
                    places[i] = Place(j, wanted)
                    del free[j]
                    break

    pair(Kinship.SAME, lambda i: [i, *by_family[family_key(cited[i])]])
    if (len(cited) - len(places)) * len(free) <= _MOST_PAIRS:
        pair(Kinship.SAME, lambda _: list(free))
    # In a long list, any name has a chance likeness somewhere. A damaged one stands where it should.
    if len(listed) <= SHORT_LIST:
        pair(Kinship.DAMAGED, lambda _: list(free))
    for wanted in (Kinship.DAMAGED, Kinship.NICKNAME):
        pair(wanted, lambda i: [i, places[i - 1].position + 1] if i - 1 in places else [i])
    return places


def _may_be_group(name: Name, reference: Reference) -> bool:
    """Also a name of one part, as "OpenAI", unless the style gives nobody a given name."""
    stands_alone = len(reference.authors) == 1 and not reference.et_al
    stands_out = stands_alone or any(other.given for other in reference.authors)
    return is_group(str(name)) or (not name.given and stands_out)


def _is_repeated(name: Name, others: Sequence[Name]) -> bool:
    return len(others) ** 2 <= _MOST_PAIRS and any(is_within(name, other) for other in others)


def _with_strangers(reference: Reference, record: Record, places: dict[int, Place], strangers: list[int]) -> Finding:
    cited, listed = reference.authors, record.authors or record.editors
    if len(listed) == 1 and len(cited) >= MANY_FOR_ONE:
        return Difference.SHORT_RECORD()
    if not places:
        return Difference.OTHER_PEOPLE()
    at_the_end = min(strangers) > max(places) and not _left_out(cited, listed, places)
    if record.et_al or (at_the_end and any(is_group(str(name)) for name in listed)):
        return Difference.SHORT_RECORD()
    names = _some([cited[i] for i in strangers]) + (" is" if len(strangers) == 1 else " are")
    return Difference.APPENDED_AUTHOR(names) if at_the_end else Difference.ADDED_AUTHOR(names)


def _without_strangers(reference: Reference, listed: Sequence[Name], places: dict[int, Place]) -> Finding:
    cited = reference.authors
    order = [places[i].position for i in sorted(places) if not is_group(str(cited[i]))]
    left_out = _left_out(cited, listed, places)
    has_group = len(order) < len(cited) or not listed[order[0]].given
    if left_out and _words_of(listed) <= _words_of(cited):  # the list was cut into names in the wrong places
        return Difference.DAMAGED_NAME(_some(left_out))
    if left_out and not (reference.et_al or has_group or len(cited) >= CUT_BY_STYLE):
        if order == [0]:
            return Difference.FIRST_AUTHOR_ONLY()
        return Difference.DROPPED_AUTHOR(f"{_some(left_out)} without 'et al.'")
    if listed[0] in left_out and not has_group and not _is_alphabetical(listed):
        return Difference.DROPPED_AUTHOR(f"the first author, {listed[0]}")
    return _with_the_same_people(cited, listed, places, order)


def _with_the_same_people(
    cited: Sequence[Name], listed: Sequence[Name], places: dict[int, Place], order: list[int]
) -> Finding:
    renamed = [i for i, place in places.items() if place.kinship == Kinship.NICKNAME]
    if len(renamed) > 1:
        return Difference.ADDED_AUTHOR(_some([cited[i] for i in renamed]) + " are")
    if renamed:
        return Difference.OTHER_FIRST_NAME(f"{listed[places[renamed[0]].position]}, not {cited[renamed[0]]}")
    is_reordered = order != sorted(order) and not _is_alphabetical(listed)
    if is_reordered and order[0] != min(order):
        return Difference.OTHER_FIRST_AUTHOR(listed[0])
    if damaged := [listed[place.position] for place in places.values() if place.kinship == Kinship.DAMAGED]:
        return Difference.DAMAGED_NAME(_some(damaged))
    return Difference.OTHER_ORDER() if is_reordered else SAME


def _left_out(cited: Sequence[Name], listed: Sequence[Name], places: dict[int, Place]) -> list[Name]:
    """The record's people who are not cited."""
    taken = {listed[place.position] for place in places.values()}
    people = (name for name in listed if name not in taken and name.given and not is_group(str(name)))
    return [name for name in people if not _is_repeated(name, cited)]


def _words_of(names: Sequence[Name]) -> Counter[str]:
    return Counter(word for name in names for word in words(str(name)) if len(word) > 1)


def _is_alphabetical(names: Sequence[Name]) -> bool:
    """Some publishers sort the list. Two names are in order half of the time."""
    keys = list(map(family_key, names))
    return len(keys[1:]) > 1 and keys == sorted(keys)


def _some(names: Sequence[Name]) -> str:
    more = f" and {len(names) - _NAMES_IN_A_NOTE} more" if len(names) > _NAMES_IN_A_NOTE else ""
    return ", ".join(map(str, names[:_NAMES_IN_A_NOTE])) + more
