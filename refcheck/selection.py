"""Which references are to be checked: all of some files, or those that LaTeX documents cite."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Problem
from refcheck.readers import bib_files, read

if TYPE_CHECKING:
    from refcheck.readers.tex import Document

DOCUMENTS = (".tex", ".aux", ".bcf")


def select(paths: Sequence[Path], cited_in: Sequence[Path] = (), given: Bibliography | None = None) -> Bibliography:
    """A document among `paths` stands for what it cites. With a document, other files count only as far as cited."""
    mains = [path for path in paths if path.suffix.lower() in DOCUMENTS]
    files = [file for path in paths if path not in mains for file in (bib_files(path) if path.is_dir() else [path])]
    named = {file.resolve(): read(file) for file in _distinct(files)} | ({Path(): given} if given is not None else {})
    if not (mains or cited_in):
        return Bibliography.join(list(named.values()))
    from refcheck.readers.tex import read_document

    documents = [read_document(path) for path in _distinct([*mains, *cited_in])]
    keys = {key.lower() for document in documents for key in document.citations}
    citable = {path: part for path, part in named.items() if _is_citable(path, part, keys)}
    lists = [part for path, part in named.items() if path not in citable]
    if not (mains or citable) and lists:
        return Bibliography.join(lists)
    for document in documents:
        if not citable and (cause := lacks_bibliography(document)):
            raise ReadError(str(document.files[0]), f"{cause}; name the .bib file too")
    cited = cited_by(documents, citable, only_named=bool(citable) and not mains)
    if mains and not (cited or cited.problems):
        raise ReadError(str(mains[0]), "cites nothing; to check every entry, name only the .bib file")
    return Bibliography.join([cited, *lists])


def _is_citable(path: Path, part: Bibliography, keys: set[str]) -> bool:
    """A Word file or a pasted answer has no keys that LaTeX could cite, so it is checked whole."""
    return path.suffix.lower() in (".bib", ".bbl") or any(r.key.lower() in keys for r in part if not r.key.isdecimal())


def lacks_bibliography(document: "Document") -> str:
    """How, or ""."""
    if any(map(Path.is_file, document.bibliographies)):
        return ""
    return f"cannot find {document.bibliographies[0]}" if document.bibliographies else "names no bibliography"


def cited_by(
    documents: Sequence["Document"], named: Mapping[Path, Bibliography], only_named: bool = False
) -> Bibliography:
    """What each document cites from its own bibliographies, and from the `named` ones."""
    parts = dict(named)
    cited: dict[Path, set[str]] = {path: set() for path in named}
    findings: list[Problem] = []
    for document in documents:
        own = {path.resolve(): path for path in document.bibliographies if path.is_file()}
        parts |= {resolved: read(path) for resolved, path in own.items() if resolved not in parts}
        for path in (*named, *(() if only_named else own)):
            cited.setdefault(path, set()).update(key.lower() for key in document.citations)  # BibTeX ignores case
            if path.suffix.lower() == ".tex":  # thebibliography is printed whole
                cited[path].add("*")
        findings += _findings(document, [parts[path] for path in (*named, *own)])
    any_missing = any(problem.code == "missing_entry" for problem in findings)
    kept = [_cited_part(parts[path], keys, any_missing) for path, keys in cited.items()]
    return Bibliography.join([*kept, Bibliography((), tuple(dict.fromkeys(findings)))])


def _distinct(paths: Iterable[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def _cited_part(bibliography: Bibliography, cited: set[str], any_missing: bool) -> Bibliography:
    if "*" in cited:
        return bibliography
    references = [r for r in bibliography if not cited.isdisjoint(key.lower() for key in (r.key, *r.aliases))]
    # An entry too broken to show its key may be the one that is missing.
    problems = [p for p in bibliography.problems if p.key.lower() in cited or (any_missing and not p.key)]
    return Bibliography(tuple(references), tuple(problems))


def _findings(document: "Document", parts: Sequence[Bibliography]) -> Iterator[Problem]:
    for path, line, name in document.missing:
        yield Problem("suspect_entry", str(path), line, f"cannot find '{name}', so what it cites is not checked")
    known = {key.lower() for part in parts for reference in part for key in (reference.key, *reference.aliases)}
    known |= {"*", *(problem.key.lower() for part in parts for problem in part.problems)}
    absent = "".join(f" ({path} is not there)" for path in document.bibliographies if not path.is_file())
    for key, (path, line) in document.citations.items():
        if key.lower() not in known:
            yield Problem("missing_entry", str(path), line, f"'{key}' is cited, but no entry has that key{absent}", key)
