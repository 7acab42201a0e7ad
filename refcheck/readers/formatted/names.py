"""The lists of names that may open a reference."""

import re
from functools import lru_cache
from typing import NamedTuple

from refcheck.readers.formatted.tokens import CODES, compiled_shape, shape_pattern


class _Form(NamedTuple):
    """One way to write a whole list."""

    first: str
    later: str
    kind: str
    example: str


_ANYONE = "family_initials | initials_family | given_family | family name_ends"
_MISSPELT = "[any_word other stop]{1,7} (?= [comma semicolon] and? (?: family_initials | initials_family ) [comma semicolon and etal colon] )"
_MORE_FAMILIES = "(?: comma plain ){0,5} comma? and family (?: comma? open? year | stop? $ )"
# Of two forms that end at one place, the earlier counts.
FORMS = (
    _Form("family_initials", "family_initials", "initialled", "Quill, M., Osei, G., & Vark, L."),
    _Form("initials_family", "initials_family", "initialled", "M. Quill, G. Osei and L. Vark"),
    _Form("family_initials", "initials_family", "initialled", "Quill, M., G. Osei, and L. Vark"),
    _Form("family_given", "given_family | initials_family", "full", "Quill, Marta, Geoffrey Osei, and Lena Vark"),
    _Form("family_given", "family_given | family_initials", "full", "Quill, Marta / Osei, Geoffrey"),
    _Form("given_family | initials_family", "given_family | initials_family", "full", "Marta Quill and G. Osei"),
    _Form(f"family (?= {_MORE_FAMILIES} )", "family name_ends", "full", "Quill, Osei & Vark"),
    _Form("capitalised{1,4} group (?= mark )", "initials_family", "full", "OTTER collaboration, M. Quill"),
    _Form("han_name", "han_name", "full", "王小明, 李华"),
    _Form(
        _ANYONE,
        f"(?: {_ANYONE} ) (?= [mark and etal open year ellipsis] | $ | (?<= stop ) ) | {_MISSPELT} | {_ANYONE}",
        "odd",
        "Quill, G. Osei, Vark L and Marta Roe",
    ),
    _Form(
        f"family_given | {_ANYONE}", f"given_family | family_given | {_ANYONE}", "odd", "Quill, Marta, Osei, Lena Vark"
    ),
)
_COMPILED = [(compiled_shape(form.first), compiled_shape(form.later), form.kind) for form in FORMS]
_BETWEEN = shape_pattern("stop? [comma semicolon slash dash]{0,2} ellipsis? comma? (and comma?)?", "⟦, & ⟧Vark")
_OTHERS = shape_pattern("[comma semicolon stop]{0,2} and? etal", "Quill⟦, and et al⟧.")
_SURE_SEPARATORS = {CODES["semicolon"], CODES["slash"]}


@lru_cache(maxsize=64)
def list_ends(shape: str) -> dict[int, str]:
    """Each place at which a list of names may end, and the kind of that list."""
    ends: dict[int, str] = {}
    for first, later, kind in _COMPILED:
        name = first.match(shape)
        standing = kind
        while name:
            ends.setdefault(name.end(), standing)
            if others := _OTHERS.match(shape, name.end()):
                ends.setdefault(others.end(), "closed")
                break
            between = _BETWEEN.match(shape, name.end())
            if not (between and between[0].strip(CODES["stop"])) or (standing == "closed" and not between[1]):
                break
            standing = _kind_after(between, kind)
            name = later.match(shape, between.end())
    return ends


def _kind_after(between: re.Match[str], kind: str) -> str:
    """ "And" shows where a list ends. A comma does not show that "Marta Quill, Kelp Forests" is two people."""
    if kind != "odd" and between[1]:
        return "closed"
    return "unclosed" if kind == "full" and _SURE_SEPARATORS.isdisjoint(between[0]) else kind
