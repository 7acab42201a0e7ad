"""A list of authors written as one string, in any citation style."""

import re
from collections.abc import Iterator

from refcheck.model import Name
from refcheck.text.names import PARTICLES, is_group, split_name

_OMISSION = re.compile(
    r"\bet\.? ?al(?:ii)?\b\.?|\b(?:\d+ )?others\b|\bcolleagues\b|\(\d+ additional authors not shown\)"
    r"|\. ?\. ?\.|…|\bu\. ?a\.",
    re.I,
)
_ROLE = re.compile(
    r"\((?:eds?|editors?|hrsg|hg|trans)\.?\)|, (?:eds?\.|editors?\b)|,? [JS]r\b\.?|, I{2,3}(?=,|$)", re.I
)
_STRAY_INITIAL = re.compile(r"(?<=\.) [“\"(‘]\.")  # made from a nickname in quotes
_SEPARATOR = re.compile(r"[;&]|\s(?:and|AND|und|et|–)\s|(?<=[\w.]) ?/ ?(?=[^\W\d])")
_PARTS_OF_A_NAME = 2
_FAMILY_GIVEN = r"(?!.*\band\b)[^,&]+, [^,&]+"
_INITIALS = re.compile(r"(?:(?:[^\W\d_]|Ch|Th|Ph|Yu)(?:\.|\b)[\s‐-]*)+")


def parse_authors(text: str) -> tuple[tuple[Name, ...], bool]:
    """The names in "Liu, Z., Lin, Y., et al.", "Z. Liu and Y. Lin" or "Liu Z, Lin Y", and whether some are omitted."""
    text, omissions = _OMISSION.subn(",", _ROLE.sub("", _STRAY_INITIAL.sub("", text)))
    if is_group(text) and not re.search(r"[,;&]", text):
        return (Name(text.strip(" .")),), omissions > 0
    if len(people := re.split(r";| / ", text)) > 1 and all(re.fullmatch(_FAMILY_GIVEN, person) for person in people):
        return tuple(split_name(_without_full_stop(person.strip())) for person in people), omissions > 0
    if families := re.fullmatch(r"([^\W\d]{3,}), ([^\W\d]{3,}),? (?:&|and) ([^\W\d]{3,})", text.strip()):
        return tuple(map(Name, families.groups())), omissions > 0
    groups = [
        [piece for part in group.split(",") if (piece := part.strip(" :")).strip(".")]
        for group in _SEPARATOR.split(f" {text} ")
    ]
    if _are_whole_names(groups):
        return tuple(split_name(_without_full_stop(piece)) for pieces in groups for piece in pieces), omissions > 0
    return tuple(name for pieces in groups for name in _paired(pieces)), omissions > 0


def _are_whole_names(groups: list[list[str]]) -> bool:
    """Whether the list as a whole puts given names first. Then "Ben Poole" is a person, though "ben" is a particle."""
    pieces = [piece for group in groups for piece in group]
    is_inverted = all(len(group) == _PARTS_OF_A_NAME for group in groups if group)
    has_fragment = any(" " not in piece or _are_initials(piece) or piece[0].islower() for piece in pieces)
    return not (has_fragment or is_inverted)


def _paired(pieces: list[str]) -> Iterator[Name]:
    position = 0
    while position < len(pieces):
        piece, following = pieces[position], "".join(pieces[position + 1 : position + 2])
        if following and _is_family_then_given(piece, following, len(pieces) - position):
            yield Name(piece, _without_full_stop(following))
            position += _PARTS_OF_A_NAME
        else:
            yield split_name(_without_full_stop(piece))
            position += 1


def _without_full_stop(name: str) -> str:
    return re.sub(r"(?<=\w\w)\.$", "", name)


def _are_initials(piece: str) -> bool:
    letters = " ".join(word for word in piece.split() if word not in PARTICLES)
    return letters[:1].isupper() and bool(_INITIALS.fullmatch(letters) or (letters.isupper() and len(letters) <= 3))


def _is_family_then_given(piece: str, following: str, remaining: int) -> bool:
    if _are_initials(following):
        # "Yu" may be an initial, but after a whole name "L. Yu" and "Yu L" are whole names too.
        return not (re.search(r"^\w\. | \w\w?$", piece) and re.search(r"\w\. Yu|Yu \w", following))
    family_words = [word for word in piece.split() if word not in PARTICLES] or [piece]
    if is_group(piece) or is_group(following) or _are_initials(family_words[-1]):
        return False
    *before, last = following.split()
    if before and _are_initials(before[0]) and not _are_initials(last):
        return len(piece.split()) == 1  # "Quill, J. Marta", but not "Lena Quill, J. Osei"
    has_particle = family_words[0].lower() in PARTICLES
    return (
        len(family_words) == 1
        or (remaining == _PARTS_OF_A_NAME and (not before or has_particle))
        or (has_particle and not before)
    )
