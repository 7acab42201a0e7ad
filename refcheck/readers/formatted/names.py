"""The lists of names that may open a reference."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from refcheck.model import Name
from refcheck.readers.formatted.tokens import CODES, compiled_shape, shape_pattern, tokenised
from refcheck.text.names import split_name


class _Form(NamedTuple):
    """One way to write a whole list."""

    first: str
    later: str
    kind: str
    example: str


class _Compiled(NamedTuple):
    first: re.Pattern[str]
    later: re.Pattern[str]
    kind: str


_ANYONE = "family_initials | initials_family | given_family | family name_ends"
_NAME_IN_A_LIST = "(?: family_initials | initials_family | given_family ) [comma semicolon and etal colon]"
_MISSPELT = f"[any_word other stop]{{1,7}} (?= [comma semicolon] and? {_NAME_IN_A_LIST} )"
_MORE_FAMILIES = "(?: comma plain ){0,5} comma? and family (?: comma? open? year | stop? $ )"
# Of two forms that end at one place, the earlier counts.
FORMS = (
    _Form("family_initials", "family_initials", "initialled", "Quill, M., Osei, G., & Vark, L."),
    _Form("initials_family", "initials_family", "initialled", "M. Quill, G. Osei and L. Vark"),
    _Form("family_initials", "initials_family", "initialled", "Quill, M., G. Osei, and L. Vark"),
    _Form("given_family | initials_family", "given_family | initials_family", "full", "Marta Quill and G. Osei"),
    _Form("family_given", "given_family | initials_family", "full", "Quill, Marta, Geoffrey Osei, and Lena Vark"),
    _Form("family_given", "family_given | family_initials", "full", "Quill, Marta / Osei, Geoffrey"),
    _Form(f"family (?= {_MORE_FAMILIES} )", "family name_ends", "full", "Quill, Osei & Vark"),
    _Form("capitalised{1,4} group (?= mark )", "initials_family", "full", "OTTER collaboration, M. Quill"),
    _Form("han_name", "han_name", "full", "王小明, 李华"),
    _Form(
        _ANYONE,
        f"(?: {_ANYONE} ) (?: name_ends | (?<= stop ) ) | {_MISSPELT} | {_ANYONE}",
        "odd",
        "Quill, M., Osei, Vark L and Marta Roe",
    ),
    _Form(
        f"family_given | {_ANYONE}", f"given_family | family_given | {_ANYONE}", "odd", "Quill, Marta, Osei, Lena Vark"
    ),
)
_COMPILED = [_Compiled(compiled_shape(form.first), compiled_shape(form.later), form.kind) for form in FORMS]
_BETWEEN = shape_pattern("stop? [comma semicolon slash dash]{0,2} ellipsis? comma? (and comma?)?", "⟦, & ⟧Vark")
_OTHERS = shape_pattern("[comma semicolon stop]{0,2} and? etal", "Quill⟦, and et al⟧.")
_SURE_SEPARATORS = {CODES["semicolon"], CODES["slash"]}


@lru_cache(maxsize=64)
def list_ends(shape: str) -> dict[int, str]:
    """Each place at which a list of names may end, and the kind of that list."""
    ends: dict[int, str] = {}
    for form in _COMPILED:
        for name, kind in _names_in(shape, form):
            ends.setdefault(name.end(), kind)
            if others := _OTHERS.match(shape, name.end()):
                ends.setdefault(others.end(), "closed")
    return ends


@lru_cache(maxsize=64)
def regular_end(shape: str) -> int:
    """Where the longest list of one form ends, or 0 if there is none."""
    return max((end for end, kind in list_ends(shape).items() if kind != "odd"), default=0)


def people_with_initials(text: str) -> tuple[tuple[Name, ...], bool] | None:
    """The names, and whether some are omitted, if all have initials in one form. That form settles "Osei G., Yu P."."""
    tokens = tokenised(text)
    for form in (form for form in _COMPILED if form.kind == "initialled"):
        names = [name for name, _ in _names_in(tokens.shape, form)]
        others = _OTHERS.match(tokens.shape, names[-1].end()) if names else None
        if names and not tokens.shape[(others or names[-1]).end() :].strip(CODES["stop"]):
            is_cut_short = others is not None or CODES["ellipsis"] in tokens.shape
            return tuple(split_name(tokens.between(*name.span())) for name in names), is_cut_short
    return None


def _names_in(shape: str, form: _Compiled) -> Iterator[tuple[re.Match[str], str]]:
    """Each name of a list in one form, with the kind that the list would have if it ended there."""
    name, kind = form.first.match(shape), form.kind
    while name:
        yield name, kind
        between = _BETWEEN.match(shape, name.end())
        if not (between and between[0].strip(CODES["stop"])) or (kind == "closed" and not between[1]):
            return
        name, kind = form.later.match(shape, between.end()), _kind_after(between, form.kind)


def _kind_after(between: re.Match[str], kind: str) -> str:
    """The word "and" shows where a list ends. A comma does not show that "Marta Quill, Kelp Forests" is two people."""
    if kind != "odd" and between[1]:
        return "closed"
    return "unclosed" if kind == "full" and _SURE_SEPARATORS.isdisjoint(between[0]) else kind
