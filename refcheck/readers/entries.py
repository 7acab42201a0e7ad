"""What every reader does with the values that it found."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from refcheck.model import Bibliography, Problem, Reference
from refcheck.readers.limits import MAX_ENTRIES, MAX_TITLE_CHARS, too_many_entries
from refcheck.text.identifiers import arxiv_of_doi, find_arxiv, find_doi, find_isbn, find_pmid
from refcheck.text.words import tidy

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_PLACEHOLDER = re.compile(r"n/?a|n\.[adp]\.|none|null|unknown|tb[ad]|in press|to appear|forthcoming|[-–—?]+", re.I)
_LABEL = re.compile(r"^(?:pp?|pages?|vol|volume|no|issue)\b\.?\s*", re.I)


class UnreadableEntryError(Exception):
    """One entry is broken; the rest of the file is still read."""

    def __init__(self, cause: str, *salvaged: Reference) -> None:
        super().__init__(cause)
        self.salvaged = salvaged


def unreadable(file: str, line: int, key: str, cause: str) -> Problem:
    subject = f"entry '{key}'" if key else "an entry"
    return Problem("unreadable_entry", file, line, f"cannot read {subject}: {cause}", key)


def parse_records(
    text: str, file: str, start: re.Pattern[str], read: Callable[[str, str, str, int], Reference]
) -> Bibliography:
    """For a tagged format. `read` is given each record's text, its number, the file and its line."""
    before, *blocks = start.split(text)
    if len(blocks) > MAX_ENTRIES:
        raise too_many_entries(file)
    references, problems = [], []
    line = before.count("\n") + 1
    for number, block in enumerate(blocks, 1):
        try:
            references.append(read(block, str(number), file, line))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line, str(number), str(error)))
            references += error.salvaged
        line += block.count("\n")
    return Bibliography(tuple(references), tuple(problems))


def make_reference(
    *, year: str = "", doi: str = "", arxiv: str = "", pmid: str = "", isbn: str = "", url: str = "", **fields: Any
) -> Reference:
    """A reference from text as it was typed. Placeholders such as "n/a" count as not given."""
    if fields.get("volume") in ("0", "00", "PP"):  # as publishers export an article that has no issue yet
        fields["volume"] = fields["issue"] = ""
    for name in ("title", "venue", "volume", "issue", "pages"):
        value = tidy(fields.get(name, ""))
        if len(value) > MAX_TITLE_CHARS:
            raise UnreadableEntryError(f"its {name} is longer than the limit of {MAX_TITLE_CHARS:,} characters")
        fields[name] = _given(value if name in ("title", "venue") else _LABEL.sub("", value))
    doi = _given(tidy(doi))
    arxiv = find_arxiv(arxiv) or find_arxiv(url) or find_arxiv(fields["venue"])
    if not find_doi(doi) and find_arxiv(doi):
        arxiv, doi = find_arxiv(doi), ""
    if not doi and re.search(r"doi\.org/|/doi/", url):
        doi = find_doi(url)
    # Something that is not a DOI at all is kept, so that the judge can say so.
    doi = find_doi(doi) or doi[:300]
    fields |= {"pmid": find_pmid(pmid) or find_pmid(url), "isbn": find_isbn(isbn)} if pmid or isbn or url else {}
    found_year = _YEAR.search(year)
    return Reference(
        year=int(found_year[0]) if found_year else None, doi=doi, arxiv=arxiv or arxiv_of_doi(doi), url=url, **fields
    )


def _given(value: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(value) else value


def with_duplicates_noted(bibliography: Bibliography) -> Bibliography:
    """Add a problem for each repeated key, and put the problems in file order. Both entries stay."""
    first: dict[str, Reference] = {}
    problems = list(bibliography.problems)
    for reference in bibliography.references:
        earlier = first.setdefault(reference.key.lower(), reference)
        if reference.key and earlier is not reference:
            message = f"the key '{reference.key}' is already used on line {earlier.line}"
            problems.append(Problem("duplicate_key", reference.file, reference.line, message, reference.key))
    return replace(bibliography, problems=tuple(sorted(problems, key=lambda problem: problem.line)))
