"""The references of someone else's paper: a file, a folder or an archive. Nothing outside it is read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from refcheck.archives import is_archive, members_of
from refcheck.documents import DOCUMENT_SUFFIXES, is_main_document
from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography, Problem
from refcheck.readers.files import confined_to, files_under
from refcheck.readers.limits import MAX_ARCHIVE_FILES, MAX_UNZIPPED_BYTES
from refcheck.readers.recognise import ARCHIVE_SUFFIXES
from refcheck.selection import select

# A paper often comes in several forms. The first kind that gives any reference stands for it.
_KINDS = (DOCUMENT_SUFFIXES, ARCHIVE_SUFFIXES, (".docx", ".pdf"), (".bbl",), (".bib", ".ris", ".nbib"), (".txt", ".md"))
_NOT_READ = (".doc", ".odt", ".rtf", ".pages", ".rar", ".7z")  # tried last, for the message that names them
_CHUNK_BYTES = 1 << 20


def read_submission(path: Path) -> Bibliography:
    with confined_to(path):
        return _from_folder(path, opens_archives=True) if path.is_dir() else select([path])


def _from_folder(folder: Path, opens_archives: bool) -> Bibliography:
    errors: list[ReadError] = []
    for suffixes in (*_KINDS, _NOT_READ):
        files = [file for file in files_under(folder, suffixes) if opens_archives or not is_archive(file)]
        files = list(filter(is_main_document, files)) if suffixes == DOCUMENT_SUFFIXES else files
        if parts := list(_readable(files, errors)):
            unread = tuple(Problem("suspect_entry", e.file, e.line or 0, f"not read: {e.cause}") for e in errors)
            whole = Bibliography.join(parts)
            return Bibliography(tuple(dict.fromkeys(whole)), (*dict.fromkeys(whole.problems), *unread))
    raise errors[0] if errors else ReadError(str(folder), "holds no manuscript or bibliography")


def _readable(files: Sequence[Path], errors: list[ReadError]) -> Iterator[Bibliography]:
    for file in files:
        try:
            yield select([file])
        except ReadError as error:
            errors.append(error)
        except MissingExtraError as error:
            errors.append(ReadError(str(file), str(error)))


def read_archive(archive: Path) -> Bibliography:
    with TemporaryDirectory(prefix="refcheck-") as folder:

        def named(file: str) -> str:
            return str(archive / os.path.relpath(file, folder))

        _unpack(archive, Path(folder))
        try:
            with confined_to(Path(folder)):
                found = _from_folder(Path(folder), opens_archives=False)
        except ReadError as error:
            raise ReadError(named(error.file), error.cause.replace(folder, str(archive)), error.line) from None
    references = tuple(replace(reference, file=named(reference.file)) for reference in found)
    problems = (replace(p, file=named(p.file), message=p.message.replace(folder, str(archive))) for p in found.problems)
    return Bibliography(references, tuple(problems))


def _unpack(archive: Path, folder: Path) -> None:
    size = 0
    with members_of(archive) as members:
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
