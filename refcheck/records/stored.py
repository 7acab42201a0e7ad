"""A record as the cache, the lock and an index store it. A new field needs a new version of the last two."""

from collections.abc import Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any

from refcheck.model import Name, Record

_FIELDS = [field.name for field in fields(Record)]
_VALUES = attrgetter(*_FIELDS)
_TYPES = {
    **dict.fromkeys(_FIELDS, str),
    **dict.fromkeys(("authors", "editors", "other_titles", "other_venues", "other_years", "notices"), list),
    "other_identifiers": list,
    **dict.fromkeys(("year", "early_year", "citations"), int),
    **dict.fromkeys(("et_al", "retracted", "online_only"), bool),
}


def to_stored(record: Record) -> dict[str, Any]:
    """Only what is given. A count of 0 is."""
    values = zip(_FIELDS, _VALUES(record), strict=True)
    return {name: value for name, value in values if value or (value == 0 and name == "citations")}


def from_stored(stored: Mapping[str, Any]) -> Record:
    """Raises TypeError, KeyError or AttributeError if `stored` is damaged."""
    values = dict(stored)
    for name, value in stored.items():
        if type(value) is not _TYPES[name]:
            raise TypeError(name)
        if isinstance(value, list):
            values[name] = tuple(map(Name._make, value) if name in ("authors", "editors") else value)
    return Record(**values)
