"""Tells you which references are real, and which of their fields are wrong."""

from refcheck.api import check, read
from refcheck.errors import ReadError, RefcheckError
from refcheck.model import Bibliography, Citations, FieldResult, Name, Problem, Record, Reference, Report, Result
from refcheck.readers import parse
from refcheck.version import __version__

__all__ = [
    "Bibliography",
    "Citations",
    "FieldResult",
    "Name",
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
