"""The public dumps, cut into chunks that other processes turn into rows."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from refcheck.errors import ReadError
from refcheck.library.files import trusted_records
from refcheck.library.index import Row, row_of
from refcheck.model import Record
from refcheck.records.arxiv import snapshot_record
from refcheck.records.crossref import crossref_record
from refcheck.records.dblp import KINDS, dblp_record
from refcheck.records.openalex import openalex_record

CHUNK_BYTES = 2_000_000
MAX_RECORD_BYTES = 200_000_000  # an old Crossref part is one JSON document of 5,000 works
_XML_RECORD_END = re.compile(rb"</(?:%s|www)>" % "|".join(KINDS).encode())
_XML_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")
_XML_FIELDS = {"title": "title", "year": "year", "journal": "venue", "booktitle": "venue", "volume": "volume",
               "number": "number", "pages": "pages", "series": "series"}  # fmt: skip


class Chunk(NamedTuple):
    file: str
    line: int
    encoding: str  # of XML; "" for JSON Lines
    data: bytes


def chunks(path: Path, advance: Callable[[int], None]) -> Iterator[Chunk | list[Row]]:
    """`advance` is told how many more bytes of the file have been read."""
    try:
        with path.open("rb") as raw:
            zipped = raw.peek(2)[:2] == b"\x1f\x8b"
            stream: Any = gzip.open(raw) if zipped else raw  # noqa: SIM115 (closed with `raw`)
            opening = stream.peek(2000)[:2000].removeprefix(b"\xef\xbb\xbf").lstrip()
            if not (opening.startswith((b"{", b"<")) or zipped):
                yield list(map(row_of, trusted_records(path)))
                return
            read = 0
            for chunk in _cut(stream, str(path), _xml_encoding(opening, path)):
                yield chunk
                advance(raw.tell() - read)
                read = raw.tell()
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "damaged or cut short; download it again"
        raise ReadError(str(path), cause.lower()) from None


def _xml_encoding(opening: bytes, path: Path) -> str:
    if not opening.startswith(b"<"):
        return ""
    if b"<dblp" not in opening:
        raise ReadError(str(path), "a web page or other XML, not DBLP's dump; download it again")
    return "latin-1" if b"iso-8859-1" in opening.lower() else "utf-8"


def _cut(stream: IO[bytes], file: str, encoding: str) -> Iterator[Chunk]:
    line, held = 1, bytearray()
    # A document spread over lines cannot be cut at a line's end.
    whole = not encoding and re.match(rb'\s*\{\s*(?:"items"|\n)', stream.peek(100))  # type: ignore[attr-defined]
    while block := stream.read(CHUNK_BYTES):
        if encoding:
            tail = max(0, len(block) - 100_000)
            ends = [match.end() for match in _XML_RECORD_END.finditer(block, tail)]
            end = ends[-1] if ends else 0
        else:
            end = 0 if whole else block.rfind(b"\n") + 1
        if end:
            data, held = bytes(held) + block[:end], bytearray(block[end:])
            yield Chunk(file, line, encoding, data)
            line += data.count(b"\n")
        else:
            held += block
        if len(held) > MAX_RECORD_BYTES:
            raise ReadError(file, f"a record is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB", line)
    if encoding and not held.rstrip().endswith(b"</dblp>"):
        raise ReadError(file, "cut short; download it again", line)
    yield Chunk(file, line, encoding, bytes(held).replace(b"\n", b" ") if whole else bytes(held))


def rows_of(chunk: Chunk | list[Row]) -> list[Row]:
    if isinstance(chunk, list):
        return chunk
    records = _xml_records(chunk) if chunk.encoding else _json_records(chunk)
    return [row_of(record) for record in records if record.title]


def _json_records(chunk: Chunk) -> Iterator[Record]:
    for number, line in enumerate(chunk.data.split(b"\n"), chunk.line):
        try:
            document = json.loads(line) if line.strip() else {"items": []}
            yield from map(_json_record, document.get("items", [document]))
        except (ValueError, AttributeError, TypeError, RecursionError):
            raise ReadError(chunk.file, "not a work from Crossref, OpenAlex or arXiv in JSON Lines", number) from None


def _json_record(item: dict[str, Any]) -> Record:
    if "DOI" in item:
        return crossref_record(item)
    if "authorships" in item or "publication_year" in item or "openalex.org" in str(item.get("id")):
        return openalex_record(item)
    if "id" in item and ("authors_parsed" in item or "versions" in item or "authors" in item):
        return snapshot_record(item)
    raise ValueError


def _xml_records(chunk: Chunk) -> Iterator[Record]:
    text = chunk.data.decode(chunk.encoding, errors="replace")
    if opening := re.search(r"<dblp\b[^>]*>", text[:2000]):
        text = "\n" * text.count("\n", 0, opening.end()) + text[opening.end() :]
    # The entities of dblp.dtd are those of HTML, so the file itself is not needed.
    text = _XML_ENTITY.sub(lambda match: chr(name2codepoint.get(match[1], 0xFFFD)), text.replace("</dblp>", ""))
    try:
        elements = ElementTree.fromstring(f"<dblp>{text}</dblp>")
    except ElementTree.ParseError as error:
        raise ReadError(chunk.file, "invalid XML", chunk.line + error.position[0] - 1) from None
    for element in elements:
        if element.tag in KINDS:
            yield _xml_record(element)


def _xml_record(element: ElementTree.Element) -> Record:
    row = {"type": element.tag, "work": "https://dblp.org/rec/" + element.get("key", "")}
    authors = []
    for child in element:
        text = " ".join("".join(child.itertext()).split())
        if child.tag == "author":
            authors.append(text)
        elif child.tag == "ee":
            row.setdefault("doi" if "doi.org/" in text else "page", text)
        elif child.tag in _XML_FIELDS:
            row[_XML_FIELDS[child.tag]] = text
    return dblp_record(row, authors)
