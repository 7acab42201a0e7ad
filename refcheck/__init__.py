"""Tells you which references are real, and which of their fields are wrong."""

from refcheck.api import as_bibtex, as_csl, check, check_each, cite, parse, read
from refcheck.errors import ReadError, RefcheckError
from refcheck.model import Bibliography, Citations, FieldResult, Found, Name, Note, Problem, Record, Reference
from refcheck.results import Report, Result
from refcheck.version import __version__

__all__ = [
    "Bibliography",
    "Citations",
    "FieldResult",
    "Found",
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
    "as_bibtex",
    "as_csl",
    "check",
    "check_each",
    "cite",
    "parse",
    "read",
]
