"""Files to bytes and text."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

from charset_normalizer import from_bytes

from refcheck.errors import ReadError
from refcheck.readers.limits import MAX_FILE_BYTES


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_bytes(path: Path) -> bytes:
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


def decode(data: bytes, file: str) -> Decoded:
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise ReadError(file, "not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return Decoded(str(best), best.encoding)


def read_text(path: Path) -> str:
    return with_plain_line_ends(decode(read_bytes(path), str(path)).text)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
