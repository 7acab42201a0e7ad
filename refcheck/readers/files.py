"""Files to bytes and text."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, NamedTuple

from refcheck.errors import ReadError
from refcheck.readers.limits import MAX_FILE_BYTES

_MOST_NULS = 0.001  # the share of its characters, beyond the first, at which a file is not text
# A byte that is not UTF-8 is read as Windows-1252, one character for one, so that offsets hold.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)} | {0: " "}
_IN_PLACE_OF_FILES: ContextVar[Mapping[str, bytes] | None] = ContextVar("in_place_of_files", default=None)
_ROOT: ContextVar[Path | None] = ContextVar("root", default=None)


class Decoded(NamedTuple):
    exact: str  # encodes to the same bytes again, with the error handler "surrogateescape"
    encoding: str

    @property
    def text(self) -> str:
        return readable(self.exact)


def readable(exact: str) -> str:
    return exact.translate(_STRAY_BYTES)


def decode(data: bytes, file: str) -> Decoded:
    try:
        exact = data.decode(encoding := json.detect_encoding(data), "surrogateescape")
    except UnicodeError:
        raise ReadError(file, "damaged UTF-16; save it as UTF-8") from None
    if exact.count("\0") > 1 + _MOST_NULS * len(exact):
        raise ReadError(file, "not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return Decoded(exact, encoding)


@contextmanager
def in_place_of_files(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Read these contents, as what git has staged, whatever the files hold."""
    token = _IN_PLACE_OF_FILES.set({os.path.realpath(path): data for path, data in contents.items()})
    try:
        yield
    finally:
        _IN_PLACE_OF_FILES.reset(token)


@contextmanager
def confined_to(root: Path) -> Iterator[None]:
    """Files outside this file or folder do not exist, whatever a document or a link within it names."""
    token = _ROOT.set(root.resolve())
    try:
        yield
    finally:
        _ROOT.reset(token)


def _is_in_reach(path: Path) -> bool:
    root = _ROOT.get()
    return root is None or Path(os.path.realpath(path)).is_relative_to(root)


def _stand_in(path: Path) -> bytes | None:
    contents = _IN_PLACE_OF_FILES.get()
    return contents.get(os.path.realpath(path)) if contents else None


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, it takes a name that is too long."""
    return (os.path.isfile(path) and _is_in_reach(path)) or _stand_in(path) is not None  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    if (data := _stand_in(path)) is not None:
        return data
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        raise ReadError(str(path), (error.strerror or "cannot be read").lower()) from None


def read_stream(stream: BinaryIO, file: str) -> bytes:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ReadError(file, f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def read_text(path: Path) -> str:
    return with_plain_line_ends(decode(read_bytes(path), str(path)).text)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def files_under(folder: Path, suffix: str | tuple[str, ...]) -> list[Path]:
    """Outside hidden folders, sorted."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder) if _is_in_reach(folder) else ():
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += (Path(parent, name) for name in names if name.lower().endswith(suffix) and not name.startswith("."))
    return sorted(filter(is_file, found))
