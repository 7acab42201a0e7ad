"""Documents that stand for what they cite. Each reader is imported when it is needed."""

from importlib import import_module
from pathlib import Path

from refcheck.documents.document import Document

_READERS = {".tex": "tex", ".aux": "tex", ".bcf": "bcf"}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def read_document(path: Path) -> Document:
    reader = import_module(f"refcheck.documents.{_READERS.get(path.suffix.lower(), 'tex')}")
    document: Document = reader.read_document(path)
    return document
