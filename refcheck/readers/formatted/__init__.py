"""Formatted references in any style. Each is read left to right as authors, a date, a title and a source."""

from refcheck.readers.formatted.listing import parse_list, parse_manuscript
from refcheck.readers.formatted.reference import parse_reference

__all__ = ["parse_list", "parse_manuscript", "parse_reference"]
