"""The citations that Zotero, Mendeley and EndNote keep in a Word file. Each holds the whole of its reference."""

import binascii
import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from typing import Any

from refcheck.model import Bibliography, Reference
from refcheck.readers.endnote import endnote_reference, records_in
from refcheck.readers.entries import UnreadableEntryError, unreadable
from refcheck.readers.json_references import json_reference
from refcheck.text.csl import as_list, as_mapping
from refcheck.text.words import squash

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MENDELEY_TAG = re.compile(r"MENDELEY_CITATION_v\d_(.+)", re.S)


def cited_in_fields(paragraphs: Iterable[tuple[int, Any]], file: str) -> Bibliography:
    """Each work once, at the paragraph where it is first cited."""
    references: dict[tuple[object, ...], Reference] = {}
    problems = []
    for number, code in _codes(paragraphs):
        try:
            for reference in _references(code, file, number):
                references.setdefault((squash(reference.title), reference.year, reference.authors), reference)
        except UnreadableEntryError as error:
            problems.append(unreadable(file, number, "", str(error)))
    return Bibliography(tuple(references.values()), tuple(problems))


def _codes(paragraphs: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, str]]:
    """The instruction of each field. Word cuts one into runs, and fields nest."""
    open_fields: list[list[str]] = []
    for number, paragraph in paragraphs:
        for element in paragraph.iter(*(W + name for name in ("fldChar", "instrText", "fldSimple", "fldData", "tag"))):
            if next(element.iterancestors(W + "del", W + "moveFrom"), None) is not None:
                continue
            mark = element.get(W + "fldCharType")
            if mark == "begin":
                open_fields.append([])
            elif mark == "end" and open_fields:
                yield number, "".join(open_fields.pop())
            elif element.tag == W + "instrText" and open_fields:
                open_fields[-1].append(element.text or "")
            else:
                yield number, _whole_code(element)


def _whole_code(element: Any) -> str:
    """EndNote keeps a long citation as data, and Mendeley Cite keeps all in the tags of content controls."""
    tagged = _MENDELEY_TAG.fullmatch(element.get(W + "val", ""))
    if not (tagged or element.tag == W + "fldData"):
        return str(element.get(W + "instr", ""))
    try:
        decoded = b64decode((tagged[1] if tagged else element.text or "") + "==").decode(errors="replace")
    except binascii.Error:
        decoded = "{"
    return f"CSL_CITATION {decoded}" if tagged else decoded


def _references(code: str, file: str, paragraph: int) -> Iterator[Reference]:
    if "<EndNote>" in code:
        yield from (endnote_reference(record, "", file, paragraph) for record in records_in(code))
    elif "CSL_CITATION" in code:
        try:
            citation, _ = json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))
        except (ValueError, RecursionError):
            raise UnreadableEntryError("a citation field is damaged") from None
        for item in map(as_mapping, as_list(as_mapping(citation).get("citationItems"))):
            yield json_reference(item.get("itemData"), "", file, paragraph)
