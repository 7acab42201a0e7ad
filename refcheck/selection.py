"""Which references are to be checked: all of some files, or those that a LaTeX document cites."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from refcheck.errors import ReadError
from refcheck.model import Bibliography, Problem
from refcheck.readers import bib_files, read

if TYPE_CHECKING:
    from refcheck.readers.tex import Document

_DOCUMENTS = (".tex", ".aux", ".bcf")


def select(paths: Sequence[Path], cited_in: Sequence[Path] = (), given: Bibliography | None = None) -> Bibliography:
    """A document among `paths` stands for what it cites. With `cited_in`, so does every other file."""
    files = [file for path in paths if not is_document(path) for file in (bib_files(path) if path.is_dir() else [path])]
    mains = [path for path in paths if is_document(path)]
    parts = {file.resolve(): read(file) for file in _distinct(files)}
    whole = Bibliography.join([*parts.values(), given or Bibliography()])
    if not (mains or cited_in):
        return whole
    from refcheck.readers.tex import read_document

    documents = [read_document(path) for path in _distinct([*mains, *cited_in])]
    for document in documents[: len(mains)] if parts or given is not None else documents:
        if not document.bibliographies:
            cause = "names no bibliography; give the .bib file, with --cited-in for this one"
            raise ReadError(str(document.files[0]), cause)
        parts |= {path.resolve(): read(path) for path in document.bibliographies if path.resolve() not in parts}
    return cited_part(Bibliography.join([*parts.values(), given or Bibliography()]), documents)


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENTS


def _distinct(paths: Iterable[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def cited_part(bibliography: Bibliography, documents: Sequence["Document"]) -> Bibliography:
    citations = {key: place for document in reversed(documents) for key, place in document.citations.items()}
    cited = {key.lower() for key in citations}  # BibTeX ignores case

    def is_cited(key: str, aliases: Sequence[str] = ()) -> bool:
        return "*" in cited or not cited.isdisjoint(name.lower() for name in (key, *aliases))

    references = tuple(r for r in bibliography.references if is_cited(r.key, r.aliases))
    problems = [problem for problem in bibliography.problems if problem.key and is_cited(problem.key)]
    missing = _missing(bibliography, documents, {key: place for key, place in citations.items() if key != "*"})
    if missing:  # an entry too broken to show its key may be the one that is cited
        problems += [problem for problem in bibliography.problems if not problem.key]
    elif "*" in cited:
        problems = list(bibliography.problems)
    for document in documents:
        for path, line, name in document.missing:
            problems.append(
                Problem("suspect_entry", str(path), line, f"cannot find '{name}', so what it cites is not checked")
            )
    return Bibliography(references, (*problems, *missing))


def _missing(
    bibliography: Bibliography, documents: Sequence["Document"], citations: dict[str, tuple[Path, int]]
) -> list[Problem]:
    def keys(part: Bibliography) -> set[str]:
        named = [name for reference in part for name in (reference.key, *reference.aliases)]
        return {key.lower() for key in (*named, *(problem.key for problem in part.problems))}

    known = keys(bibliography)
    if any(key.lower() not in known for key in citations):
        seen = {Path(file).resolve() for file in {reference.file for reference in bibliography}}
        others = _distinct(path for document in documents for path in document.bibliographies)
        known = known.union(*(keys(read(path)) for path in others if path.resolve() not in seen and path.is_file()))
    return [
        Problem("missing_entry", str(path), line, f"'{key}' is cited, but no entry has that key", key)
        for key, (path, line) in citations.items()
        if key.lower() not in known
    ]
