"""Which references are to be checked: all of some files, or those that documents cite."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from refcheck.documents import is_document, read_document
from refcheck.documents.document import Document
from refcheck.errors import ReadError
from refcheck.model import Bibliography, Problem
from refcheck.readers import bib_files, read, with_commented_out
from refcheck.readers.recognise import is_archive

T = TypeVar("T")
_KEYS_IN_A_MESSAGE = 3


def select(
    paths: Sequence[Path], cited_in: Sequence[Path] = (), given: Bibliography | None = None, goes_on: bool = False
) -> Bibliography:
    """A document among `paths` stands for what it cites. With a document, other files count only as far as cited.

    With `goes_on`, a file that cannot be read is a problem and not an error, if there is anything else to check.
    """
    mains = [path for path in paths if is_document(path)]
    files = [file for path in paths if path not in mains for file in (bib_files(path) if path.is_dir() else [path])]
    errors: list[ReadError] | None = [] if goes_on else None
    named = _each(_read, files, errors) | ({Path(): given} if given is not None else {})
    documents = list((_each(read_document, mains, errors) | _each(read_document, cited_in, None)).values())
    citable = {path: part for path, part in named.items() if _is_citable(path, part, documents)}
    lists = [part for path, part in named.items() if path not in citable]
    if mains or citable or not lists:
        lists.insert(0, cited_by(documents, citable, only_named=bool(citable) and not mains))
    bibliography = Bibliography.join(lists)
    has_entries = bibliography or any(problem.code == "unreadable_entry" for problem in bibliography.problems)
    if (paths or cited_in) and not has_entries:
        if errors:
            raise errors[0]
        if documents:
            raise ReadError(str(documents[0].main), why_nothing_is_cited(documents[0], has_bibliography=bool(citable)))
        raise ReadError(str(paths[0]), "has no entries, so nothing was checked")
    return Bibliography.join([bibliography, Bibliography((), tuple(map(as_problem, errors or ())))])


def as_problem(error: ReadError) -> Problem:
    return Problem("unreadable_file", error.file, error.line or 0, error.cause)


def _each(reader: Callable[[Path], T], paths: Iterable[Path], errors: list[ReadError] | None) -> dict[Path, T]:
    """By their real paths. Without a list for errors, they are raised."""
    found = {}
    for resolved, path in {path.resolve(): path for path in paths}.items():
        try:
            found[resolved] = reader(path)
        except ReadError as error:
            if errors is None:
                raise
            errors.append(error)
    return found


def _read(path: Path) -> Bibliography:
    if not is_archive(path):
        return read(path)
    from refcheck.submission import read_archive

    return read_archive(path)


def _is_citable(path: Path, part: Bibliography, documents: Sequence[Document]) -> bool:
    """A Word file or a pasted answer has no keys that a document could cite, so it is checked whole."""
    if path.suffix.lower() in (".bib", ".bbl"):
        return bool(documents)
    keys = [reference.key for reference in part if not reference.key.isdecimal()]
    return any(document.mentions(keys) for document in documents)


def why_nothing_is_cited(document: Document, has_bibliography: bool = False) -> str:
    if not (has_bibliography or document.bibliographies or document.whole_lists):
        cause = f"cannot find {document.unfound[0].name}" if document.unfound else "names no bibliography"
        return f"{cause}, so nothing that it cites was checked; name the .bib file too"
    if keys := list(document.citations)[:_KEYS_IN_A_MESSAGE]:
        return f"its bibliography has none of the keys that it cites, such as {', '.join(keys)}"
    return "cites nothing; to check every entry, name only the .bib file"


def cited_by(
    documents: Sequence[Document], named: Mapping[Path, Bibliography], only_named: bool = False
) -> Bibliography:
    """What each document cites from its own bibliographies, and from the `named` ones."""
    parts = dict(named)
    readers: dict[Path, list[Document]] = defaultdict(list)
    whole: set[Path] = set()
    findings: list[Problem] = []

    def load(paths: Iterable[Path]) -> list[Path]:
        own = {path.resolve(): path for path in paths}
        parts.update({resolved: read(path) for resolved, path in own.items() if resolved not in parts})
        return list(own)

    for document in documents:
        whole.update(printed := load(document.whole_lists))
        own = [*load(document.bibliographies), *printed]
        missing = _missing_keys(document, [parts[path] for path in (*named, *own)])
        if missing and not named and (document.unfound or not own):  # any bibliography nearby could be meant
            own += load(document.bib_files_nearby)
            missing = _missing_keys(document, [parts[path] for path in own])
        if missing or "*" in document.citations:
            parts |= {path: with_commented_out(parts[path], path) for path in (*named, *own) if path.suffix == ".bib"}
            missing = _missing_keys(document, [parts[path] for path in (*named, *own)])
        for path in dict.fromkeys((*named, *(() if only_named else own))):
            readers[path].append(document)
        findings += _findings(document, missing)
        if missing and not (printed or any(_cited_part(parts[path], [document], True) for path in (*named, *own))):
            findings.append(Problem("nothing_checked", str(document.main), 1, why_nothing_is_cited(document)))
    any_missing = any(problem.code == "missing_entry" for problem in findings)
    kept = [parts[path] if path in whole else _cited_part(parts[path], readers[path], any_missing) for path in readers]
    return Bibliography.join([*kept, Bibliography((), tuple(dict.fromkeys(findings)))])


def _cited_part(bibliography: Bibliography, documents: Sequence[Document], any_missing: bool) -> Bibliography:
    if any(document.cites_everything for document in documents):
        return bibliography

    def is_cited(*keys: str) -> bool:
        return any(document.mentions(keys) for document in documents)

    references = [reference for reference in bibliography if is_cited(reference.key, *reference.aliases)]
    # An entry too broken to show its key may be the one that is missing.
    problems = [p for p in bibliography.problems if (is_cited(p.key) if p.key else any_missing)]
    return Bibliography(tuple(references), tuple(problems))


def _missing_keys(document: Document, parts: Sequence[Bibliography]) -> list[str]:
    known = {key.lower() for part in parts for reference in part for key in (reference.key, *reference.aliases)}
    known.update(problem.key.lower() for part in parts for problem in part.problems)
    return [key for key in document.citations if key.lower() not in known and not (key == "*" and known)]


def _findings(document: Document, missing: Sequence[str]) -> Iterator[Problem]:
    for path, line, name in document.unread:
        yield Problem("suspect_entry", str(path), line, f"cannot resolve '{name}', so every entry is checked")
    for path, line, name in document.unfound if missing or document.citations else ():
        yield Problem("suspect_entry", str(path), line, f"cannot find {name}; any .bib file nearby stands in for it")
    for path, line, key in map(document.citations.__getitem__, missing):
        yield Problem("missing_entry", str(path), line, f"'{key}' is cited, but no entry has that key", key)
