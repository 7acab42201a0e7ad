"""An arXiv preprint, from the API's feed or from the snapshot."""

import re
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from refcheck.model import Name, Record
from refcheck.records.common import without_tex
from refcheck.text.csl import as_list, as_mapping, as_text
from refcheck.text.identifiers import ARXIV_DOI_PREFIX, arxiv_url, find_arxiv
from refcheck.text.names import split_name
from refcheck.text.words import tidy

ATOM = "{http://www.w3.org/2005/Atom}"


def atom_record(entry: Element) -> Record:
    names = [split_name(name.text or "") for name in entry.iterfind(f"{ATOM}author/{ATOM}name")]
    dates = [entry.findtext(ATOM + key, "") for key in ("published", "updated")]
    return _record(entry.findtext(ATOM + "id", ""), entry.findtext(ATOM + "title", ""), names, dates)


def snapshot_record(item: Any) -> Record:
    work = as_mapping(item)
    parsed = (
        [without_tex(as_text(part)) for part in as_list(person)] for person in as_list(work.get("authors_parsed"))
    )
    names = [Name(*parts[:2]) for parts in parsed if parts]
    if not names:
        names = list(map(split_name, re.split(r",(?: and)? | and ", without_tex(as_text(work.get("authors"))))))
    dates = [as_text(as_mapping(version).get("created")) for version in as_list(work.get("versions"))]
    return _record(as_text(work.get("id")), as_text(work.get("title")), names, dates)


def _record(identifier: str, title: str, names: Iterable[Name], dates: Iterable[str]) -> Record:
    arxiv = find_arxiv(identifier)
    years = list(dict.fromkeys(int(year[0]) for date in dates if (year := re.search(r"\d{4}", date))))
    return Record(
        source="arxiv",
        kind="preprint",
        title=without_tex(tidy(title)),
        authors=tuple(name for name in names if name.family),
        year=years[0] if years else None,
        other_years=tuple(years[1:]),
        venue="arXiv",
        doi=ARXIV_DOI_PREFIX + arxiv if arxiv else "",
        arxiv=arxiv,
        url=arxiv_url(arxiv) if arxiv else "",
    )
