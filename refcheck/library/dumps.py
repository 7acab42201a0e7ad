"""The public dumps, cut into chunks that other processes turn into rows."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from refcheck.archives import members_of
from refcheck.errors import ReadError
from refcheck.library.files import trusted_records
from refcheck.library.index import Row, row_of
from refcheck.model import Record
from refcheck.readers.recognise import ARCHIVE_SUFFIXES
from refcheck.records.arxiv import snapshot_record
from refcheck.records.crossref import crossref_record
from refcheck.records.dblp import KINDS, dblp_record
from refcheck.records.medline import ARTICLE_TAGS, pubmed_record
from refcheck.records.openalex import openalex_record

CHUNK_BYTES = 2_000_000
MAX_RECORD_BYTES = 200_000_000  # an old Crossref part is one JSON document of 5,000 works
_ARCHIVES = (".tar.gz", *(suffix for suffix in ARCHIVE_SUFFIXES if suffix != ".gz"))  # a plain .gz is one part
_SUFFIXES = (".gz", ".jsonl", ".json", ".xml", ".bib", *_ARCHIVES)
_XML_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")
_XML_FIELDS = {"title": "title", "year": "year", "journal": "venue", "booktitle": "venue", "volume": "volume",
               "number": "number", "pages": "pages", "series": "series"}  # fmt: skip


class XmlDump(NamedTuple):
    root: str
    record_end: re.Pattern[bytes]
    record_of: Callable[[ElementTree.Element], Record | None]


class Chunk(NamedTuple):
    file: str
    line: int
    root: str  # of XML; "" for JSON Lines
    encoding: str
    data: bytes


def is_part_of_a_dump(name: str) -> bool:
    base = name.rpartition("/")[2]
    return base.endswith(_SUFFIXES) and not base.startswith(("manifest", "deleted_ids", "."))


def chunks(path: Path, advance: Callable[[int], None]) -> Iterator[Chunk | list[Row]]:
    """`advance` is told how many more bytes of the file have been read."""
    try:
        with path.open("rb") as raw:
            read = 0
            for chunk in _from_archive(raw, path) if path.name.lower().endswith(_ARCHIVES) else _from_file(raw, path):
                yield chunk
                advance(max(0, raw.tell() - read))
                read = max(read, raw.tell())
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "damaged or cut short; download it again"
        raise ReadError(str(path), cause.lower()) from None


def _from_archive(raw: IO[bytes], path: Path) -> Iterator[Chunk | list[Row]]:
    with members_of(path, raw) as members:
        for name, content in members:
            if is_part_of_a_dump(name) and not name.endswith((".bib", *_ARCHIVES)):
                yield from _from_file(content, path / name)


def _from_file(raw: Any, path: Path) -> Iterator[Chunk | list[Row]]:
    zipped = raw.peek(2)[:2] == b"\x1f\x8b"
    stream: Any = BufferedReader(gzip.open(raw) if zipped else raw)  # noqa: SIM115 (closed with `raw`)
    try:
        opening = stream.peek(2000)[:2000].removeprefix(b"\xef\xbb\xbf").lstrip()
        if opening.startswith((b"{", b"<")) or zipped:
            encoding = "latin-1" if b"iso-8859-1" in opening.lower() else "utf-8"
            yield from _cut(stream, str(path), _xml_root(opening, path), encoding)
        else:
            yield list(map(row_of, trusted_records(path)))
    finally:
        stream.detach()  # `raw` is its opener's to close


def _xml_root(opening: bytes, path: Path) -> str:
    root = next((root for root in _XML_DUMPS if b"<" + root.encode() in opening), "")
    if opening.startswith(b"<") and not root:
        raise ReadError(str(path), "a web page or other XML, not DBLP's or PubMed's dump; download it again")
    return root if opening.startswith(b"<") else ""


def _cut(stream: IO[bytes], file: str, root: str, encoding: str) -> Iterator[Chunk]:
    line, held = 1, bytearray()
    # A document spread over lines cannot be cut at a line's end.
    whole = not root and re.match(rb'\s*\{\s*(?:"items"|\n)', stream.peek(100))  # type: ignore[attr-defined]
    while block := stream.read(CHUNK_BYTES):
        if root:
            tail = max(0, len(block) - 100_000)
            ends = [match.end() for match in _XML_DUMPS[root].record_end.finditer(block, tail)]
            end = ends[-1] if ends else 0
        else:
            end = 0 if whole else block.rfind(b"\n") + 1
        if end:
            data, held = bytes(held) + block[:end], bytearray(block[end:])
            yield Chunk(file, line, root, encoding, data)
            line += data.count(b"\n")
        else:
            held += block
        if len(held) > MAX_RECORD_BYTES:
            raise ReadError(file, f"a record is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB", line)
    if root and not held.rstrip().endswith(f"</{root}>".encode()):
        raise ReadError(file, "cut short; download it again", line)
    yield Chunk(file, line, root, encoding, bytes(held).replace(b"\n", b" ") if whole else bytes(held))


def rows_of(chunk: Chunk | list[Row]) -> list[Row]:
    if isinstance(chunk, list):
        return chunk
    records = _xml_records(chunk) if chunk.root else _json_records(chunk)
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
    if opening := re.search(rf"<{chunk.root}\b[^>]*>", text[:2000]):
        text = "\n" * text.count("\n", 0, opening.end()) + text[opening.end() :]
    # The entities of dblp.dtd are those of HTML, so the file itself is not needed.
    text = _XML_ENTITY.sub(
        lambda match: chr(name2codepoint.get(match[1], 0xFFFD)), text.replace(f"</{chunk.root}>", "")
    )
    try:
        elements = ElementTree.fromstring(f"<part>{text}</part>")
    except ElementTree.ParseError as error:
        raise ReadError(chunk.file, "invalid XML", chunk.line + error.position[0] - 1) from None
    yield from filter(None, map(_XML_DUMPS[chunk.root].record_of, elements))


def _pubmed_record(element: ElementTree.Element) -> Record | None:
    return pubmed_record(element) if element.tag in ARTICLE_TAGS else None


def _dblp_record(element: ElementTree.Element) -> Record | None:
    if element.tag not in KINDS:
        return None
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


_XML_DUMPS = {
    dump.root: dump
    for dump in (
        XmlDump("dblp", re.compile(rb"</(?:%s|www)>" % "|".join(KINDS).encode()), _dblp_record),
        XmlDump("PubmedArticleSet", re.compile(rb"</(?:%s)>" % "|".join(ARTICLE_TAGS).encode()), _pubmed_record),
    )
}
