"""MEDLINE's tagged format, which PubMed saves as .nbib."""

import re
from collections import defaultdict

from refcheck.model import Bibliography, Name, Reference
from refcheck.readers.entries import UnreadableEntryError, make_reference, parse_records
from refcheck.text.names import split_name

_START = re.compile(r"^(?=PMID[-–] ?)", re.M)
_FIELD = re.compile(r"^([A-Z]{2,4})[ \xa0]*[-–][ \xa0]?(.*(?:\n[ \t\xa0]+\S.*)*)", re.M)


def parse_nbib(text: str, file: str) -> Bibliography:
    return parse_records(text, file, _START, _reference)


def _reference(block: str, key: str, file: str, line: int) -> Reference:
    tagged = [(tag, " ".join(value.split())) for tag, value in _FIELD.findall(block)]
    values = defaultdict(list)
    for tag, value in tagged:
        values[tag].append(value)
    if len(values["TI"]) > 1:
        raise UnreadableEntryError("it has two titles; does the next record lack its 'PMID-' line?")

    def first(*tags: str) -> str:
        return next((values[tag][0] for tag in tags if values[tag]), "")

    people = "FAU" if values["FAU"] else "AU"
    return make_reference(
        key=key,
        file=file,
        line=line,
        kind=("chapter" if values["TI"] else "book") if values["BTI"] else "article",
        title=first("TI", "BTI").removesuffix("."),
        authors=tuple(
            Name(value) if tag == "CN" else split_name(value) for tag, value in tagged if tag in (people, "CN")
        ),
        year=first("DP"),
        venue=first("TA", "JT", "BTI") if values["TI"] else "",
        volume=first("VI"),
        issue=first("IP"),
        pages=first("PG"),
        doi=next((value.removesuffix(" [doi]") for value in values["LID"] + values["AID"] if "[doi]" in value), ""),
        pmid=first("PMID"),
    )
