"""Typeset bibliographies: thebibliography, as in a .tex or BibTeX's .bbl, and biblatex's own .bbl."""

import re

from refcheck.model import Bibliography, Reference
from refcheck.readers.bbl_macros import as_printed, defined_in
from refcheck.readers.bibtex import parse_bibtex
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.formatted.listing import parse_item
from refcheck.text.latex import latex_to_text
from refcheck.text.lines import with_lines
from refcheck.text.tex_comments import without_comments

_OPTION = r"(?:\[(?:[^\[\]]|\[[^\[\]]*\]){0,3000}\][\s%]*)?"
_VALUE = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}"
_SKIPPED = _VALUE.replace("((?:", "(?:(?:", 1)
_ITEM = re.compile(
    rf"\\(?:bibitem\s*{_OPTION}|harvarditem\s*{_OPTION}(?:{_SKIPPED}\s*){{2}})\{{([^{{}}]*)\}}"
    r"|\\end\s*\{(?:mcite)?thebibliography\}"
)
_AMSREFS = re.compile(r"\\bib\*?\{([^{}]*)\}\{(\w+)\}\s*" + _VALUE)
_AMSREFS_AUTHOR = re.compile(r"\bauthor\s*=\s*" + _VALUE + r"(?:\*\{[^{}]*\})?\s*,?")
_DITTO = re.compile(r"^\s*(?:\\bysame|\\leavevmode\\vrule[^,]*)")
_BIBLATEX_ENTRY = re.compile(r"\\entry\{([^{}]*)\}\{(\w+)\}")
_BIBLATEX_FIELD = re.compile(r"\\field\{(\w+)\}" + _VALUE + r"|\\verb\{(\w+)\}\s*\\verb (.*)")
_BIBLATEX_NAME = re.compile(rf"(family|given|prefix)={_VALUE}|hash=|\\(?:name|list|strng|field)\b")


def parse_bbl(text: str, file: str) -> Bibliography:
    if _BIBLATEX_ENTRY.search(text):
        return parse_bibtex(_as_bibtex(text), file)
    text = without_comments(text)
    if _AMSREFS.search(text):
        return parse_bibtex(_amsrefs_as_bibtex(text), file)
    marks = list(with_lines(_ITEM, text))
    defined = defined_in(text)
    references: list[Reference] = []
    problems = []
    for (line, mark), end in zip(marks, [*(mark.start() for _, mark in marks[1:]), len(text)], strict=False):
        if mark[1] is None:
            continue
        latex = _DITTO.sub("---", as_printed(text[mark.end() : end], defined))
        try:
            previous = references[-1] if references else None
            references.extend(parse_item(latex_to_text(latex), mark[1].strip(), file, line, previous))
        except UnreadableEntryError as error:
            problems.append(unreadable(file, line, mark[1], str(error)))
    return Bibliography(tuple(references), tuple(problems))


def _amsrefs_as_bibtex(text: str) -> str:
    """Its records are BibTeX entries but for their heads, and a field for each author."""
    out, cursor = [], 0
    for record in _AMSREFS.finditer(text):
        key, entry_type, body = record.groups()
        authors = " and ".join(_AMSREFS_AUTHOR.findall(body))
        fields = " ".join(f"author = {{{authors}}}, {_AMSREFS_AUTHOR.sub('', body)}".split())
        out += ["\n" * text.count("\n", cursor, record.start()), f"@{entry_type}{{{key}, {fields}}}"]
        cursor = record.start()
    return "".join(out)


def _as_bibtex(text: str) -> str:
    """The same entries as BibTeX, each on the line where it stood."""
    before, *parts = _BIBLATEX_ENTRY.split(re.sub(r"\\bibnamedelim\w\s*", " ", text))
    out, seen = ["\n" * before.count("\n")], set()
    for key, entry_type, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        fields = {field or verbatim: value or raw for field, value, verbatim, raw in _BIBLATEX_FIELD.findall(body)}
        fields["author"] = _biblatex_authors(body)
        listed = ", ".join(f"{name} = {{{value}}}" for name, value in fields.items() if name != "crossref")
        listed = re.sub(r"\\bibrangedash\s*", "--", " ".join(listed.split()))
        # A style that sorts in two ways lists every entry twice.
        out.append(f"@{entry_type}{{{key}, {listed}}}" * (key not in seen) + "\n" * body.count("\n"))
        seen.add(key)
    return "".join(out)


def _biblatex_authors(body: str) -> str:
    people: list[dict[str, str]] = []
    for part in _BIBLATEX_NAME.finditer(body.partition("\\name{author}")[2]):
        if part[0].startswith("\\"):
            break
        if part[0] == "hash=" or not people:
            people.append({})
        people[-1][part[1]] = part[2]
    names = [f"{person.get('prefix', '')} {person.get('family', '')}, {person.get('given', '')}" for person in people]
    return " and ".join(names + ["others"] * ("\\true{moreauthor}" in body))
