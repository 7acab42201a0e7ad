"""BibTeX and biblatex entries as references: macros, inheritance and the meaning of fields."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Field, Kind, Name, Problem, Reference
from refcheck.readers.authors import parse_authors
from refcheck.readers.bibtex_syntax import STRAY, RawEntry, RawField, scan
from refcheck.readers.entries import UnreadableEntryError, make_reference, unreadable
from refcheck.readers.limits import MAX_EXPANSION, MAX_FIELD_CHARS
from refcheck.text.identifiers import find_arxiv, find_doi, named_isbn, named_pmid
from refcheck.text.latex import latex_to_text
from refcheck.text.names import is_group, split_name
from refcheck.text.venues import venue_name

# The BibTeX fields that may give each of ours, best first.
FIELD_NAMES: dict[Field, tuple[str, ...]] = {
    "title": ("title",),
    "authors": ("author",),
    "year": ("year", "date"),
    "venue": ("journal", "journaltitle", "booktitle", "eventtitle", "shortjournal"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages", "eid"),
    "doi": ("doi",),
    "arxiv": ("eprint", "arxiv", "arxivid"),
    "pmid": ("pmid", "pmcid"),
    "isbn": ("isbn",),
}
_LOCATED = frozenset(name for names in FIELD_NAMES.values() for name in names)
_TYPES: dict[Kind, str] = {
    "article": "article",
    "proceedings": "inproceedings conference",
    "chapter": "incollection inbook inreference bookinbook suppbook suppcollection",
    "book": "book mvbook booklet collection mvcollection proceedings mvproceedings reference mvreference periodical",
    "thesis": "phdthesis mastersthesis thesis",
    "report": "techreport report manual standard patent legislation legal jurisdiction unpublished",
    "web": "online electronic www webpage",
    "software": "software",
    "dataset": "dataset data",
}
_KINDS = {entry_type: kind for kind, types in _TYPES.items() for entry_type in types.split()}
_MAY_IMPLY_A_VENUE = ("article", "proceedings", "other")
_CONTAINERS = ("string", "xdata", "set")
_INHERITED = ("author", "editor", "year", "date", "volume", "number", "series", *FIELD_NAMES["venue"])
_FREE_TEXT = ("url", "note", "howpublished", "journal", "journaltitle", "booktitle", "volume", "number", "pages")
_REMARKS = ("note", "howpublished", "pubstate", "year", "volume", "pages")
_MACRO_MARK = "\0"  # before the name of an undefined macro; no file that is read as text holds it
_NAME_BREAK = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.I)
_BRACED = re.compile(r"\{[^{}\\,]*\}")


def parse_bibtex(text: str, file: str) -> Bibliography:
    macros = _Macros(file, budget=MAX_EXPANSION * len(text) + MAX_FIELD_CHARS)
    entries = [(_without_unread_fields(entry), macros.expand(entry)) for entry in scan(text, file)]
    by_key = {entry.key.lower(): fields for entry, fields in reversed(entries)}
    references, problems = [], []
    for entry, fields in entries:
        try:
            if entry.error:
                raise UnreadableEntryError(entry.error)
            if entry.type == STRAY:
                message = "this looks like part of an entry, but is outside any, so BibTeX ignores it"
                problems.append(Problem("suspect_entry", file, entry.line, message))
            elif entry.type not in _CONTAINERS:
                inherited = _inherited(fields, by_key)
                macros.spend(sum(map(len, inherited.values())), entry.line)
                references.append(_reference(entry, inherited | fields, file))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, entry.line, entry.key, str(error)))
    return Bibliography(tuple(references), (*problems, *macros.problems))


def _without_unread_fields(entry: RawEntry) -> RawEntry:
    """Keeping millions of them would make the garbage collector the slowest part of reading."""
    return replace(entry, fields={name: raw for name, raw in entry.fields.items() if name in _LOCATED})


class _Macros:
    """The @string definitions seen so far."""

    def __init__(self, file: str, budget: int) -> None:
        self.problems: list[Problem] = []
        self._file, self._budget = file, budget
        self._strings: dict[str, str] = {}

    def spend(self, characters: int, line: int) -> None:
        self._budget -= characters
        if self._budget < 0:
            raise ReadError(self._file, f"macros and crossrefs expand it past {MAX_EXPANSION} times its size", line)

    def expand(self, entry: RawEntry) -> dict[str, str]:
        values = {name: value for name, raw in entry.fields.items() if (value := self._value(entry, name, raw)).strip()}
        if entry.type == "string":
            self._strings |= dict.fromkeys(entry.fields, "") | values
        return values

    def _value(self, entry: RawEntry, name: str, raw: RawField) -> str:
        texts = []
        for text, is_macro in raw.pieces:
            if is_macro and text.lower() in self._strings:
                text = self._strings[text.lower()]
                self.spend(len(text), raw.line)
            elif is_macro and name in FIELD_NAMES["venue"]:
                message = f"'{text}' is not defined by a @string in this file, so only its name is compared"
                self.problems.append(Problem("suspect_entry", self._file, raw.line, message, entry.key))
                text = _MACRO_MARK + text
            elif is_macro and name in ("title", "author"):
                # It may be defined in another file or by the style. Its name is no claim to hold against the entry.
                message = f"'{text}' is not defined by a @string in this file, so '{name}' is not checked"
                self.problems.append(Problem("suspect_entry", self._file, raw.line, message, entry.key))
                return ""
            texts.append(text)
        return "".join(texts)


def _inherited(child: Mapping[str, str], by_key: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    inherited: dict[str, str] = {}
    for _ in range(4):  # deeper than biblatex's own chains, and an end to loops
        for key in child.get("xdata", "").split(",")[:10] if "xdata" in child else ():
            inherited = {**by_key.get(key.strip().lower(), {}), **inherited}
        if "crossref" not in child:
            break
        child = by_key.get(child["crossref"].strip().lower(), {})
        own_title = {"booktitle": child["title"]} if "title" in child else {}
        inherited = own_title | {name: child[name] for name in _INHERITED if name in child} | inherited
    return inherited


def given_names(entry_type: str, present: Collection[str]) -> dict[Field, str]:
    """For each of our fields, the BibTeX field that gives it, or ""."""
    given = {field: next(filter(present.__contains__, names), "") for field, names in FIELD_NAMES.items()}
    if entry_type in ("inproceedings", "conference", "incollection") and "booktitle" in present:
        given["venue"] = "booktitle"
    return given


def _reference(entry: RawEntry, values: Mapping[str, str], file: str) -> Reference:
    given = given_names(entry.type, values)

    def text(name: str) -> str:
        return latex_to_text(values[name]) if name in values else ""

    title, venue, kind = text("title"), text(given["venue"]), _KINDS.get(entry.type, "other")
    if entry.type == "inbook" and not venue and text("chapter")[:1].isalpha():
        title, venue = text("chapter"), title
    if "subtitle" in values:
        title = f"{title}: {text('subtitle')}"
    authors, et_al = _names(values.get("author") or (values.get("editor", "") if kind == "book" else ""))
    free_text = " ".join(values[name] for name in _FREE_TEXT if name in values)
    link = re.search(r"https?://[^\s{}]+", f"{free_text} {values.get('title', '')}")
    archive = (values.get("archiveprefix") or values.get("eprinttype") or "arxiv").strip("{} ").lower()
    pmid = text(given["pmid"]) or text("eprint" if archive in ("pubmed", "pmid", "pmc", "pmcid") else "")
    if given["pmid"] == "pmcid" and pmid.isdecimal():
        pmid = "PMC" + pmid
    implied = _MACRO_MARK in values.get(given["venue"], "")
    if not venue and kind in _MAY_IMPLY_A_VENUE:
        venue = _implied_venue(text("howpublished"), text("note"), text("archiveprefix") or text("eprinttype"))
        implied = bool(venue)
    return make_reference(
        key=entry.key,
        file=file,
        line=entry.line,
        kind=kind,
        title=title,
        authors=authors,
        et_al=et_al,
        edited=bool(authors) and "author" not in values,
        year=text(given["year"]),
        venue=venue,
        venue_implied=implied,
        remark=" ".join(values[name] for name in _REMARKS if name in values),
        series=text("series"),
        aliases=tuple(values.get("ids", "").replace(",", " ").split()),
        volume=text("volume"),
        issue=text(given["issue"]),
        pages=text(given["pages"]),
        doi=values.get("doi") or find_doi(values.get("note", "")),
        arxiv=(archive == "arxiv" and find_arxiv(text(given["arxiv"]))) or find_arxiv(re.sub("[{}]", "", free_text)),
        pmid=pmid or named_pmid(values.get("note", "")),
        isbn=values.get("isbn") or named_isbn(values.get("note", "")),
        url=link[0].replace("\\", "") if link else "",
        field_lines={field: entry.fields[name].line for field, name in given.items() if name in entry.fields},
    )


def _implied_venue(published_as: str, note: str, archive: str) -> str:
    """A note may say anything, so it counts only if it reads as a venue. A link is no venue."""
    if published_as and not re.search(r"://|www\.", published_as):
        return published_as
    if note and venue_name(note).sort in ("journal", "meeting", "preprint", "informal") and "://" not in note:
        return note
    return archive if venue_name(archive).sort == "preprint" else ""


def split_authors(value: str) -> Iterator[str]:
    """The text between each "and" that is outside braces."""
    start = depth = 0
    for mark in _NAME_BREAK.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and len(mark[0]) == 3:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


def _names(value: str) -> tuple[tuple[Name, ...], bool]:
    names: list[Name] = []
    et_al = False
    for latex in split_authors(value):
        text = latex_to_text(latex)
        if "family=" in text:
            parts = dict(re.findall(r"(\w+)=\s*([^,]*)", text))
            names.append(Name(f"{parts.get('prefix', '')} {parts['family']}".strip(), parts.get("given", "")))
        elif _BRACED.fullmatch(latex) and is_group(text):
            names.append(Name(text))
        elif _is_one_name(text):
            names.append(split_name(text))
        else:
            listed, shortened = parse_authors(text)
            names += listed
            et_al |= shortened
    return tuple(name for name in names if name.family), et_al


def _is_one_name(text: str) -> bool:
    return text.count(",") < 2 and not re.search(
        r"[;&…]|\.\.\.|\bet\.? ?al\b|\bothers\b|not shown|\band\b|^\S+ (?!I[IV]+,)[A-Z]{1,3},", text
    )
