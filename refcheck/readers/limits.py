"""Limits on input, each far above real use. docs/input.md lists them."""

from refcheck.errors import ReadError

MAX_FILE_BYTES = 100_000_000
MAX_ENTRIES = 200_000
MAX_FIELD_CHARS = 500_000  # the author list of a large physics collaboration is about 100,000
MAX_TITLE_CHARS = 5_000
MAX_NESTING = 100
MAX_EXPANSION = 20  # macros and inherited fields may make a file this many times longer
MAX_FORMATTED_CHARS = 10_000
MAX_UNZIPPED_BYTES = 500_000_000
MAX_ARCHIVE_FILES = 20_000
MAX_PDF_PAGES = 5_000


def too_many_entries(file: str) -> ReadError:
    return ReadError(file, f"more than the limit of {MAX_ENTRIES:,} entries")
