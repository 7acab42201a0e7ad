"""The references of a Word manuscript: its citation fields, and its list. A reference's line is its paragraph."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography, Reference
from refcheck.readers.formatted import parse_manuscript
from refcheck.readers.limits import MAX_UNZIPPED_BYTES
from refcheck.readers.word_fields import W, cited_in_fields
from refcheck.text.words import squash

# Through XPath, since `Paragraph.text` leaves out tracked insertions and the content controls of citation managers.
_TEXT = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
_SHARE_OF_THE_TITLE = 0.9  # less, and the item is another work whose title holds a short one
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def parse_docx(data: bytes, file: str) -> Bibliography:
    try:
        import docx
        from docx.oxml.parser import parse_xml
    except ImportError:
        raise MissingExtraError(f"Reading {file}", "docx") from None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise ReadError(file, f"unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB")
            notes = [parse_xml(archive.read(name)) for name in _NOTES if name in archive.namelist()]
        paragraphs = list(enumerate(docx.Document(io.BytesIO(data)).element.body.xpath(".//w:p"), 1))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, AttributeError):
        raise ReadError(file, "not a Word document, or a damaged or encrypted one; save it as .docx") from None
    in_notes = [(len(paragraphs), paragraph) for part in notes for paragraph in part.iter(W + "p")]
    exact = cited_in_fields([*paragraphs, *in_notes], file)
    lines = list(_lines(paragraphs))
    listed = parse_manuscript("\n".join(text for _, text in lines), file, [number for number, _ in lines])
    return _merged(exact, listed) if exact or exact.problems else listed


def _lines(paragraphs: list[tuple[int, Any]]) -> Iterator[tuple[int, str]]:
    for number, paragraph in paragraphs:
        text = "".join(run.text for run in paragraph.xpath(_TEXT))
        yield from ((number, line) for line in (*text.split("\n"), ""))


def _merged(exact: Bibliography, listed: Bibliography) -> Bibliography:
    """A field's data stands for the item that it renders. An item that was typed in has no field, and is kept."""
    unused: dict[str, list[Reference]] = {}
    for reference in exact:
        unused.setdefault(squash(reference.title), []).append(reference)
    titles = re.compile("|".join(sorted(filter(None, unused), key=len, reverse=True)) or "(?!)")
    references: list[Reference] = []
    for item in listed:
        found = titles.search(squash(item.raw))
        is_rendering = found and unused[found[0]] and len(found[0]) >= len(squash(item.title)) * _SHARE_OF_THE_TITLE
        references.append(replace(unused[found[0]].pop(0), line=item.line) if found and is_rendering else item)
    ordered = (*references, *(reference for namesakes in unused.values() for reference in namesakes))
    keyed = tuple(replace(reference, key=str(number)) for number, reference in enumerate(ordered, 1))
    return Bibliography(keyed, (*exact.problems, *listed.problems))
