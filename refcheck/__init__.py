"""Tells you which references are real, and which of their fields are wrong."""

from refcheck.api import check, read
from refcheck.errors import ReadError, RefcheckError
from refcheck.model import Bibliography, Citations, FieldResult, Name, Note, Problem, Record, Reference
from refcheck.readers import parse
from refcheck.results import Report, Result
from refcheck.version import __version__

__all__ = [
    "Bibliography",
    "Citations",
    "FieldResult",
    "Name",
    "Note",
    "Problem",
    "ReadError",
    "Record",
    "RefcheckError",
    "Reference",
    "Report",
    "Result",
    "__version__",
    "check",
    "parse",
    "read",
]
