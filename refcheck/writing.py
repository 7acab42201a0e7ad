"""Files that are replaced whole or not at all, and never if they are someone's own work."""

import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from refcheck.errors import RefcheckError

_ENDS = 4096  # the bytes at each end of a file by which it is known
_SUMMARY = rb"[\d,]+ references?: [\d,]+ correct[^\n]*"
# How each file that refcheck writes begins or ends.
_OWN_OPENINGS = re.compile(
    rb'\{"schema": \d+, "complete"'
    rb'|\{\s*"\$schema": "[^"]*sarif[^{]*\{\s*"tool": \{\s*"driver": \{\s*"name": "refcheck"'
    rb"|SQLite format 3\0[\s\S]{52}RFCK"
    rb'|\{\s*"version": \d+,\s*"references": \d+,\s*"verdicts"'
    rb"|key,domain,title,verdict,score,|submission,references,fabricated,"
    rb'|\{"version": \d+, "request"'
)
_OWN_MARKDOWN = re.compile(rb"## refcheck\s+" + _SUMMARY)
_OWN_ENDINGS = re.compile(
    rb"(?:(?:\A|\n)" + _SUMMARY + rb"|<footer>Made by refcheck [^<]*</footer>(?:\s*</\w+>)+)\s*\Z"
)


def refuse_to_lose(target: Path) -> None:
    """Raises unless `target` is new, empty or written by refcheck. Call it before work that may be long."""
    if target.is_dir() or not target.parent.is_dir():
        raise RefcheckError(f"cannot write {target}: {'it is a folder' if target.is_dir() else 'no such folder'}")
    if target.is_file() and target.stat().st_size and not _is_own(target):
        raise RefcheckError(f"{target} exists, and refcheck did not write it; choose another name, or delete it")
    refuse_if_read_only(target)


def refuse_if_read_only(target: Path) -> None:
    """Renaming a new file over it would succeed, and so would anything that root does."""
    if target.is_file() and not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise RefcheckError(f"cannot write {target}: it is read-only")


def _is_own(path: Path) -> bool:
    with path.open("rb") as stream:
        opening = stream.read(_ENDS)
        stream.seek(max(0, path.stat().st_size - _ENDS))
        ending = stream.read()
    ends_as_markdown = ending.rstrip().rpartition(b"\n")[2].startswith((b"| ", b"> ")) or ending.rstrip().endswith(
        b" |"
    )
    is_markdown = _OWN_MARKDOWN.match(opening) and ends_as_markdown
    return bool(is_markdown or _OWN_OPENINGS.match(opening) or _OWN_ENDINGS.search(ending))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that becomes `path` if the block ends well. A symbolic link stays one."""
    refuse_if_read_only(path)
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with naming_failures(path):
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    finally:
        if temporary.exists():
            temporary.unlink()


@contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """Another process that changes the same file waits its turn."""
    import getpass
    import tempfile
    import zlib

    from filelock import FileLock

    # Not beside the file, where it would be committed.
    name = f"refcheck-{zlib.crc32(os.fsencode(getpass.getuser() + os.path.realpath(path))):x}"
    with FileLock(Path(tempfile.gettempdir(), name)):
        yield


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefcheckError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None


def write_atomically(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with naming_failures(path):
            path.write_bytes(data)
        return
    with replacing(path) as temporary:
        temporary.write_bytes(data)
