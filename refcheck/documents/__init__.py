"""Documents that stand for what they cite. Each reader is imported when it is needed."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from refcheck.documents.document import Document
from refcheck.errors import ReadError
from refcheck.readers.files import read_text

_READERS = {".tex": "tex", ".aux": "tex", ".bcf": "bcf"}
DOCUMENT_SUFFIXES = (".tex",)  # of those that people write


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def is_main_document(path: Path) -> bool:
    """Whether it is a whole, and not a part that another includes."""
    try:
        return bool(_reader_of(path).is_main_file(read_text(path)))
    except ReadError:
        return False


def _reader_of(path: Path) -> ModuleType:
    return import_module(f"refcheck.documents.{_READERS.get(path.suffix.lower(), 'tex')}")


def read_document(path: Path) -> Document:
    document: Document = _reader_of(path).read_document(path)
    return document
