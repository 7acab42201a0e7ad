"""The files in a zip or tar archive, as streams. Links and devices are passed over."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO

from refcheck.errors import ReadError

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, LZMAError, EOFError, gzip.BadGzipFile, UnicodeError)
_ZIP_ENCRYPTED = 0x1


@contextmanager
def members_of(path: Path, raw: IO[bytes]) -> Iterator[Iterator[tuple[str, IO[bytes]]]]:
    """Each with its name. A gzip file that is not a tar has one, named as it is but for the suffix."""
    try:
        yield _members(path, raw)
    except _DAMAGE:
        raise ReadError(str(path), "not an archive, or a damaged one") from None
    except NotImplementedError:
        raise ReadError(str(path), "compressed in a way that is not read; make an ordinary zip") from None
    except OSError as error:
        raise ReadError(str(path), (error.strerror or "a damaged archive").lower()) from None


def _members(path: Path, raw: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(raw) as archive:
            for entry in archive.infolist():
                if entry.flag_bits & _ZIP_ENCRYPTED:
                    raise ReadError(str(path), "the archive is encrypted")
                if not entry.filename.endswith(("/", "\\")):
                    with archive.open(entry) as stream:
                        yield entry.filename.replace("\\", "/"), stream
    elif tarfile.is_tarfile(raw):
        with tarfile.open(fileobj=raw) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
    else:
        with gzip.open(raw) as single:
            yield path.stem, single  # type: ignore[misc]
