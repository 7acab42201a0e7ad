"""The references of someone else's paper: a file, a folder or an archive. Nothing outside it is read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from refcheck.archives import members_of
from refcheck.documents import DOCUMENT_SUFFIXES, is_main_document
from refcheck.errors import MissingExtraError, NoReferencesError, ReadError
from refcheck.model import Bibliography, Problem
from refcheck.readers.files import confined_to, files_under, is_file
from refcheck.readers.limits import MAX_ARCHIVE_FILES, MAX_UNZIPPED_BYTES
from refcheck.readers.recognise import ARCHIVE_SUFFIXES, is_archive
from refcheck.selection import as_problem, select
from refcheck.text.words import squash

_MANUSCRIPTS = (".docx", ".pdf", ".doc", ".odt", ".rtf", ".pages", ".rar", ".7z")  # the last are refused by name
# Without a manuscript, the first of these kinds that gives any reference stands for the paper.
_LISTS = ((".bbl",), (".bib", ".ris", ".nbib"), (".txt", ".md", ".json", ".csv"))
_SAME_PAPER = 0.5  # the share of its references that another form of it has too
_MOST_INNER_ARCHIVES = 5
_CHUNK_BYTES = 1 << 20


def read_submission(path: Path) -> Bibliography:
    with confined_to(path):
        return _from_folder(path, nesting=0) if path.is_dir() else select([path])


def _from_folder(folder: Path, nesting: int) -> Bibliography:
    """`nesting` is 0 for a folder, 1 for an archive, and 2 for an archive within either."""
    errors: list[ReadError] = []
    mains = list(filter(_may_be_main, files_under(folder, DOCUMENT_SUFFIXES)))
    parts = list(_readable(mains, errors, nesting))
    has_sources = bool(parts)
    parts += _readable([*files_under(folder, ARCHIVE_SUFFIXES), *files_under(folder, _MANUSCRIPTS)], errors, nesting)
    for suffixes in _LISTS[:-1] if nesting > 1 else _LISTS:  # an inner archive may be code, with a README
        parts = parts or list(_readable(files_under(folder, suffixes), errors, nesting))
    errors.sort(key=lambda error: isinstance(error, NoReferencesError))
    if not parts:
        raise errors[0] if errors else NoReferencesError(str(folder), "holds no manuscript or bibliography")
    # Beside its sources, a PDF without references is a figure.
    shown = [e for e in errors if not (has_sources and e.file.endswith(".pdf") and isinstance(e, NoReferencesError))]
    return Bibliography.join([*_distinct(parts), Bibliography((), tuple(map(_problem, shown)))])


def _may_be_main(path: Path) -> bool:
    try:
        return is_main_document(path)
    except ReadError:
        return True  # so that reading it gives the cause


def _problem(error: ReadError) -> Problem:
    """A letter without references does no harm. A damaged file may be the manuscript."""
    is_harmless = isinstance(error, NoReferencesError) or error.file.lower().endswith(DOCUMENT_SUFFIXES)
    return replace(as_problem(error), code="suspect_entry") if is_harmless else as_problem(error)


def _distinct(parts: Sequence[Bibliography]) -> Iterator[Bibliography]:
    """A paper often comes in several forms, and the first is read most exactly."""
    seen: set[str] = set()
    for part in parts:
        names = [squash(reference.title or reference.raw or reference.key) for reference in part]
        new = [reference for reference, name in zip(part, names, strict=True) if name not in seen]
        is_typeset_again = len(new) < _SAME_PAPER * len(part) and part[0].file.lower().endswith(".pdf")
        if not is_typeset_again:
            yield replace(part, references=tuple(new))
        seen.update(names)


def _readable(files: Sequence[Path], errors: list[ReadError], nesting: int) -> Iterator[Bibliography]:
    for count, file in enumerate(files):
        try:
            if not is_archive(file):
                yield select([file])
            elif nesting > 1 or count >= _MOST_INNER_ARCHIVES:
                raise ReadError(str(file), "too many archives, or one that lies too deep within others; unpack it")
            else:
                yield read_archive(file, nesting=2)
        except ReadError as error:
            errors.append(error)
        except MissingExtraError as error:
            errors.append(ReadError(str(file), str(error)))


def read_archive(archive: Path, nesting: int = 1) -> Bibliography:
    with TemporaryDirectory(prefix="refcheck-") as folder:

        def named(file: str) -> str:
            return str(archive / os.path.relpath(file, folder))

        _unpack(archive, Path(folder))
        try:
            with confined_to(Path(folder)):
                found = _from_folder(Path(folder), nesting)
        except ReadError as error:
            raise type(error)(named(error.file), error.cause.replace(folder, str(archive)), error.line) from None
    references = tuple(replace(reference, file=named(reference.file)) for reference in found)
    problems = (replace(p, file=named(p.file), message=p.message.replace(folder, str(archive))) for p in found.problems)
    return Bibliography(references, tuple(problems))


def _unpack(archive: Path, folder: Path) -> None:
    size = 0
    if not is_file(archive):
        raise ReadError(str(archive), "no such file or directory")
    with archive.open("rb") as raw, members_of(archive, raw) as members:
        for count, (name, content) in enumerate(members, 1):
            if count > MAX_ARCHIVE_FILES:
                raise ReadError(str(archive), f"holds more than the limit of {MAX_ARCHIVE_FILES:,} files")
            target = folder.joinpath(
                *(part.replace(":", "_") for part in PurePosixPath(name).parts if part.strip("/."))
            )
            if name == archive.stem and not target.suffix[1:].isalpha():  # arXiv's form for a paper of one file
                target = target.with_name(f"{name}.tex")
            target.parent.mkdir(parents=True, exist_ok=True)
            with suppress(IsADirectoryError), target.open("wb") as stream:
                while chunk := content.read(_CHUNK_BYTES):
                    if (size := size + stream.write(chunk)) > MAX_UNZIPPED_BYTES:
                        limit = MAX_UNZIPPED_BYTES // 10**6
                        raise ReadError(str(archive), f"unpacks to more than the limit of {limit} MB")
