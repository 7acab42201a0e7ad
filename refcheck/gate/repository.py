"""The references of a repository: for each bibliography, those that its documents cite."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from refcheck.errors import RefcheckError
from refcheck.model import Bibliography, Problem
from refcheck.readers import files_under, read
from refcheck.readers.files import read_text
from refcheck.readers.tex import is_main_file, read_document
from refcheck.resolve.lock import FILE_NAME
from refcheck.selection import cited_by, lacks_bibliography, select

_CHECKED = [":(icase)*.bib", ":(icase)*.tex"]
_INCLUDED = [f":(icase)*.{suffix}" for suffix in ("sty", "cls", "ltx", "tikz", "pgf", "bbl")]


def named_or_all(files: Sequence[Path], cited_in: Sequence[Path]) -> Bibliography:
    """The references of these files or, with none, all that the hook checks."""
    bibliography = select(files, cited_in) if files else references_in_repository((), cited_in)
    if not (files or bibliography or bibliography.problems):
        raise RefcheckError("found no references in this repository; name a file")
    return bibliography


def references_in_repository(changed: Sequence[Path], cited_in: Sequence[Path] = ()) -> Bibliography:
    """Those that the changed files bear on; all, if none is named. A .bib that no document uses is checked whole."""
    mains = cited_in or [path for path in _files(".tex") if is_main_file(read_text(path))]
    documents = list(map(read_document, mains))
    touched = {path.resolve() for path in changed}
    used = {path.resolve() for document in documents for path in document.bibliographies}
    affected = [d for d in documents if not changed or touched & set(map(Path.resolve, d.files + d.bibliographies))]
    unused = [
        path for path in changed or _files(".bib") if path.suffix.lower() == ".bib" and path.resolve() not in used
    ]
    checkable, unchecked = [], []
    for document in affected:
        if not (cause := lacks_bibliography(document)):
            checkable.append(document)
        elif document.citations:
            message = f"{cause}, so what it cites is not checked"
            unchecked.append(Problem("suspect_entry", str(document.files[0]), 1, message))
    return Bibliography.join([cited_by(checkable, {}), *map(read, unused), Bibliography((), tuple(unchecked))])


def staged_changes() -> list[Path]:
    return _git("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d", "-z", "--", *_CHECKED)


@contextmanager
def staged_copy() -> Iterator[None]:
    """Work in a copy of what is staged, whatever the working tree holds."""
    with TemporaryDirectory() as folder:
        files = _git("ls-files", "-z", "--", *_CHECKED, *_INCLUDED, "*" + FILE_NAME)
        _git("checkout-index", "-z", "--stdin", f"--prefix={folder}/", paths=files)
        for file in files:
            if (copy := folder / file).is_symlink() and not copy.exists():  # it leads out of the repository
                copy.unlink()
                copy.symlink_to(file.resolve())
        (Path(folder) / ".git").mkdir()  # the search for the lock ends here
        with chdir(folder):
            yield


def _git(*arguments: str, paths: Sequence[Path] = ()) -> list[Path]:
    listing = b"".join(os.fsencode(path.as_posix()) + b"\0" for path in paths)
    try:
        output = subprocess.run(["git", *arguments], input=listing, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise RefcheckError("--staged needs git, and the top of a repository as the working folder") from None
    return [Path(os.fsdecode(name)) for name in output.split(b"\0") if name]


def _files(suffix: str) -> list[Path]:
    """Those that git tracks, so that drafts and build products do not count. Outside a repository, all."""
    try:
        tracked = _git("ls-files", "-z", "--", ":(top)*" + suffix)
    except RefcheckError:
        tracked = []
    return [path for path in tracked if path.is_file()] or files_under(Path(), suffix)
