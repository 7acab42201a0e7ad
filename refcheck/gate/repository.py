"""The references of a repository: for each bibliography, those that its documents cite."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from refcheck.documents import DOCUMENT_SUFFIXES, is_main_document, read_document
from refcheck.documents.document import Document
from refcheck.errors import RefcheckError
from refcheck.gate.git import tracked_files
from refcheck.model import Bibliography
from refcheck.readers import read
from refcheck.readers.files import is_file
from refcheck.selection import cited_by, select
from refcheck.settings import Settings


class Scope(NamedTuple):
    """What a change bears on."""

    documents: list[Document]
    unused: list[Path]  # bibliographies that no document uses, which are checked whole

    def references(self) -> Bibliography:
        return Bibliography.join([cited_by(self.documents, {}), *map(read, self.unused)])


def named_or_all(files: Sequence[Path], settings: Settings) -> Bibliography:
    """The references of these files or, with none, all that the hook checks."""
    if files:
        return select(files, settings.cited_in)
    bibliography = scope_of(None, settings).references()
    if not (bibliography or any(problem.fails_always for problem in bibliography.problems)):
        raise RefcheckError("found no references here; name a file, a directory, or - for standard input")
    return bibliography


def scope_of(changed: Sequence[Path] | None, settings: Settings) -> Scope:
    """Of these files and submodules, or with None, of everything."""
    if not set(map(os.path.realpath, settings.library)).isdisjoint(map(os.path.realpath, changed or ())):
        changed = None
    mains = settings.cited_in or list(filter(is_main_document, tracked_files(*DOCUMENT_SUFFIXES)))
    documents = list(map(read_document, mains))
    used = {os.path.realpath(path) for document in documents for path in document.bibliographies}
    used.update(map(os.path.realpath, settings.library))  # it would be checked against itself
    candidates = tracked_files(".bib") if changed is None else changed
    bibliographies = [path for path in candidates if path.suffix.lower() == ".bib" and is_file(path)]
    unused = [path for path in bibliographies if os.path.realpath(path) not in used]
    if changed is not None:
        touched = set(map(os.path.realpath, changed))
        documents = [document for document in documents if _is_affected(document, touched)]
    return Scope(documents, unused)


def _is_affected(document: Document, touched: set[str]) -> bool:
    paths = {*document.files, *map(os.path.realpath, (*document.bibliographies, *document.whole_lists))}
    folders = {str(folder) for path in paths for folder in Path(path).parents}  # a submodule changes as a whole
    may_use_any = bool(document.unread or document.unfound) and any(
        path.lower().endswith((".bib", *DOCUMENT_SUFFIXES)) for path in touched
    )
    return may_use_any or not touched.isdisjoint(paths | folders)
