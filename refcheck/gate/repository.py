"""The references of a repository: for each bibliography, those that its documents cite."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from refcheck.errors import RefcheckError
from refcheck.model import Bibliography
from refcheck.readers import files_under, read
from refcheck.readers.files import read_text
from refcheck.readers.tex import is_main_file, read_document
from refcheck.resolve.lock import FILE_NAME
from refcheck.selection import cited_by, select


def named_or_all(files: Sequence[Path], cited_in: Sequence[Path]) -> Bibliography:
    """The references of these files or, with none, all that the hook checks."""
    bibliography = select(files, cited_in) if files else references_in_repository((), cited_in)
    if not (files or bibliography or bibliography.problems):
        raise RefcheckError("found no references under this folder; name a file")
    return bibliography


def references_in_repository(changed: Sequence[Path], cited_in: Sequence[Path] = ()) -> Bibliography:
    """Those that the changed files bear on; all, if none is named. A .bib that no document uses is checked whole."""
    mains = cited_in or [path for path in _files(".tex") if is_main_file(read_text(path))]
    documents = [document for document in map(read_document, mains) if any(map(Path.is_file, document.bibliographies))]
    touched = {path.resolve() for path in changed}
    used = {path.resolve() for document in documents for path in document.bibliographies}
    affected = [d for d in documents if not changed or touched & set(map(Path.resolve, d.files + d.bibliographies))]
    unused = [
        path for path in changed or _files(".bib") if path.suffix.lower() == ".bib" and path.resolve() not in used
    ]
    return Bibliography.join([cited_by(affected, {}), *map(read, unused)])


@contextmanager
def staged_copy() -> Iterator[list[Path]]:
    """Work in a copy of what is staged, whatever the working tree holds. Yields the changed files."""
    sources = [":(icase)*.bib", ":(icase)*.tex"]
    try:
        changed = _git("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d", "-z", "--", *sources)
        with TemporaryDirectory() as folder:
            files = _git("ls-files", "-z", "--", *sources, "*" + FILE_NAME) if changed else []
            _git("checkout-index", "-z", "--stdin", f"--prefix={folder}/", paths=files)
            (Path(folder) / ".git").mkdir()  # the search for the lock ends here
            with chdir(folder):
                yield changed
    except (FileNotFoundError, subprocess.CalledProcessError):
        raise RefcheckError("--staged needs git, and the top of a repository as the working folder") from None


def _git(*arguments: str, paths: Sequence[Path] = ()) -> list[Path]:
    listing = b"".join(os.fsencode(path.as_posix()) + b"\0" for path in paths)
    output = subprocess.run(["git", *arguments], input=listing, capture_output=True, check=True).stdout
    return [Path(os.fsdecode(name)) for name in output.split(b"\0") if name]


def _files(suffix: str) -> list[Path]:
    """Those that git tracks, so that drafts and build products do not count. Outside a repository, all."""
    try:
        tracked = _git("ls-files", "-z", "--", "*" + suffix)
    except (OSError, subprocess.CalledProcessError):
        tracked = []
    return [path for path in tracked if path.is_file()] or files_under(Path(), suffix)
