"""Documents that stand for what they cite. Each reader is imported when it is needed."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from refcheck.documents.document import Document
from refcheck.errors import ReadError

_WRITTEN = {".tex": "tex", ".typ": "typst", **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown")}
_READERS = _WRITTEN | {".aux": "tex", ".bcf": "bcf"}
DOCUMENT_SUFFIXES = tuple(_WRITTEN)


def is_document(path: Path) -> bool:
    reader = _READERS.get(path.suffix.lower())
    try:
        return bool(_reader_of(path).is_document(path)) if reader == "markdown" else reader is not None
    except ReadError:
        return False  # reading it as a list gives the same error


def is_main_document(path: Path) -> bool:
    """Whether it is a whole that may cite, and not a part that another includes."""
    return bool(_reader_of(path).is_main_file(path))


def _reader_of(path: Path) -> ModuleType:
    return import_module(f"refcheck.documents.{_READERS.get(path.suffix.lower(), 'tex')}")


def read_document(path: Path) -> Document:
    document: Document = _reader_of(path).read_document(path)
    return document
