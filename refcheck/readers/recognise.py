"""Formats that we know and do not read. Each is refused by name, so that none is taken for prose."""

import re
from pathlib import Path

from refcheck.errors import ReadError
from refcheck.readers.files import is_file, read_bytes

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".tar.bz2", ".tar.xz")
_GZIP = b"\x1f\x8b"
_EXPORT = "export BibTeX, RIS, CSV or CSL-JSON"
_SAVE = "save it as .docx or PDF"
_BY_SUFFIX = {
    ".doc": f"an old Word file; {_SAVE}",
    ".odt": f"an OpenDocument text; {_SAVE}",
    ".pages": f"a Pages document; {_SAVE}",
    ".epub": f"an EPUB book; {_SAVE}",
    ".enl": f"an EndNote library; {_EXPORT}",
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "a spreadsheet; save it as CSV"),
    **dict.fromkeys((".rar", ".7z"), "an archive of a kind that is not read; make a zip"),
}
_BY_OPENING = {
    r"\{\\rtf": f"RTF; {_SAVE}",
    r"%!PS": "PostScript; convert it to PDF",
    r"(?i:<!doctype html|<html)": "an HTML page; save its reference list as text",
    r"%0 [A-Z]": f"EndNote's tagged format; {_EXPORT}",
    r"%\s*% This bibliography was produced by using j(?:ox|ur)": "a .bbl of jurabib; check the .bib or the PDF",
    r"FN (?:Clarivate|Thomson|ISI)|PT [JBSC]\nAU ": "Web of Science's plain text; export it as tab-delimited or RIS",
    r"RT [A-Z][\w ,]+\n[A-Z][A-Z\d] ": f"RefWorks' tagged format; {_EXPORT}",
    r"<\?xml[^>]*>\s*<mods|<mods": f"MODS XML; {_EXPORT}",
    r"<\?xml[^>]*>\s*<rdf:|<rdf:": f"RDF; {_EXPORT}",
}
_OPENING = r"\s*(?:" + "|".join(f"({pattern})" for pattern in _BY_OPENING) + ")"


def is_archive(path: Path) -> bool:
    """arXiv serves its archives with no suffix."""
    if path.name.lower().endswith(ARCHIVE_SUFFIXES) or not is_file(path):
        return path.name.lower().endswith(ARCHIVE_SUFFIXES) and not path.is_dir()
    return not path.suffix[1:].isalpha() and read_bytes(path).startswith(_GZIP)


def refuse_by_suffix(file: str) -> None:
    for suffix, what in _BY_SUFFIX.items():
        if file.lower().endswith(suffix):
            raise ReadError(file, f"this is {what}")


def refuse_by_opening(text: str, file: str) -> None:
    if opening := re.match(_OPENING, text):
        raise ReadError(file, f"this is {list(_BY_OPENING.values())[(opening.lastindex or 1) - 1]}")
