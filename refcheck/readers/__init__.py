"""Files and text to references. The format is told from the content; readers are imported when they are needed."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from refcheck.errors import NoReferencesError, ReadError
from refcheck.model import Bibliography
from refcheck.readers.entries import with_duplicates_noted
from refcheck.readers.files import decode, files_under, read_bytes, read_text, with_plain_line_ends
from refcheck.readers.limits import MAX_FILE_BYTES
from refcheck.readers.recognise import refuse_by_opening, refuse_by_suffix
from refcheck.readers.yaml_text import front_matter
from refcheck.text.words import squash, without_colour_codes

_BIBTEX = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+\s*[{(]", re.M)
_COMMENTED_HEAD = re.compile(r"^[ \t]*%[% \t]*(?=@[a-zA-Z]+\s*\{)", re.M)
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\"\]])")
_RIS = re.compile(r"^[ \t]*TY[ \t\xa0]+[-–—][ \t\xa0]", re.M)
_NBIB = re.compile(r"^PMID[-–] ?\d+\s*\n[A-Z]{2,4}\s*[-–]", re.M)
_TYPESET = re.compile(r"\\(?:bibitem|harvarditem)\b|\\(?:entry|bib)\{")
_XML = re.compile(r"\s*<(?:\?xml|xml>|EndNote>)")
_CSL_YAML = re.compile(r"^references:[ \t]*\n\s*- +[\w-]+:", re.M)
_OPENING_CHARS = 50
_LINE_OF_BIBTEX = re.compile(r"^(?:[ \t@%}].*|[\w-]+\s*=.*|.*[}\"],?[ \t]*)$", re.M)
_PARTS_AROUND_A_FENCE = 3
_TABLES = (".csv", ".tsv")
_FENCE = re.compile(r"^[ \t]*```.*$", re.M)


def read(path: str | PathLike[str]) -> Bibliography:
    """The references in a file, or in a directory's .bib files. Uses no network."""
    path = Path(path)
    if path.is_dir():
        return Bibliography.join(list(map(read, bib_files(path))))
    return parse_bytes(read_bytes(path), str(path))


def bib_files(folder: Path) -> list[Path]:
    if not (files := files_under(folder, ".bib")):
        raise ReadError(str(folder), "has no .bib files")
    return files


def with_commented_out(bibliography: Bibliography, path: Path) -> Bibliography:
    """With the entries whose first line starts with %. BibTeX has no such comments, and prints them if cited."""
    text, count = _COMMENTED_HEAD.subn("", read_text(path))
    if not count:
        return bibliography
    file = bibliography[0].file if bibliography else os.path.relpath(path)
    known = {reference.key for reference in bibliography}
    more = [reference for reference in _bibtex(text, file) if reference.key not in known and reference.title]
    return replace(bibliography, references=tuple(sorted((*bibliography, *more), key=lambda r: r.line)))


def parse_bytes(data: bytes, file: str) -> Bibliography:
    refuse_by_suffix(file)
    if data.startswith(b"%PDF-") or file.lower().endswith(".pdf"):
        from refcheck.readers.pdf import parse_pdf

        return _not_empty(parse_pdf(data, file), file)
    if data.startswith(b"PK\3\4") or file.lower().endswith(".docx"):
        from refcheck.readers.word import parse_docx

        return _not_empty(parse_docx(data, file), file)
    return parse(decode(data, file).text, file)


def parse(text: str, file: str = "<text>") -> Bibliography:
    """The references in BibTeX, JSON, RIS, thebibliography or a formatted list. `file` names it in findings."""
    if len(text) > MAX_FILE_BYTES:
        raise ReadError(file, f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    text = with_plain_line_ends(without_colour_codes(text.removeprefix("\ufeff")))
    is_bib = file.lower().endswith(".bib")
    if is_bib and (_BIBTEX.search(text) or not re.search(r"^[ \t]*[^%\s]", text, re.M)):
        return _not_empty(_bibtex(text, file), file, may_be_empty=True)
    refuse_by_opening(text, file)
    reader, own_text = _reader_for(text, file)
    return _not_empty(_with_those_in_prose(reader(own_text, file), text, file), file)


def _with_those_in_prose(fenced: Bibliography, text: str, file: str) -> Bibliography:
    """An answer may list its references, and give only some of them as code."""
    if len(parts := _FENCE.split(text)) >= _PARTS_AROUND_A_FENCE:
        prose = _keeping(parts, [index % 2 == 0 for index in range(len(parts))])
    elif _BIBTEX.search(text) and not _JSON.match(text):
        prose = _LINE_OF_BIBTEX.sub("", text)
    else:
        return fenced
    from refcheck.readers.formatted import parse_list

    known = {squash(reference.title) for reference in fenced}
    more = [r for r in parse_list(prose, file) if squash(r.title) not in known and r.authors and not r.doubtful]
    keyed = (replace(reference, key=f"line-{reference.line}") for reference in more)
    return replace(fenced, references=tuple(sorted((*fenced, *keyed), key=lambda reference: reference.line)))


def _bibtex(text: str, file: str) -> Bibliography:
    from refcheck.readers.bibtex import parse_bibtex

    return parse_bibtex(text, file)


def _reader_for(text: str, file: str) -> tuple[Callable[[str, str], Bibliography], str]:
    if file.lower().endswith((".yml", ".yaml")) or _CSL_YAML.search(front_matter(text) or text[:_OPENING_CHARS]):
        from refcheck.readers.yaml_references import parse_yaml

        return parse_yaml, text
    if _XML.match(text):
        from refcheck.readers.endnote import parse_endnote

        return parse_endnote, text
    from refcheck.readers.table import find_header, parse_table

    header = find_header(text)
    if file.lower().endswith(_TABLES) or (header and header[1] in text.rstrip().rpartition("\n")[2]):
        return parse_table, text
    if json_text := _json_within(text, file):
        from refcheck.readers.json_references import parse_json

        return parse_json, json_text
    if _BIBTEX.search(text):
        return _bibtex, text
    if _NBIB.search(text):
        from refcheck.readers.nbib import parse_nbib

        return parse_nbib, text
    if _RIS.search(text):
        from refcheck.readers.ris import parse_ris

        return parse_ris, text
    if _TYPESET.search(text):
        from refcheck.readers.bbl import parse_bbl

        return parse_bbl, text
    from refcheck.readers.formatted import parse_list

    return parse_list, text


def _json_within(text: str, file: str) -> str:
    """The JSON in a file or a model's answer, on its own lines and with the prose blanked; "" if there is none."""
    parts = _FENCE.split(text)
    fenced = [index % 2 == 1 and bool(_JSON.match(part)) for index, part in enumerate(parts)]
    if any(fenced):
        return _keeping(parts, fenced)
    if _JSON.match(text):
        return text
    start = re.search(r"^(?:\[\s*\{|\{\s*\")", text, re.M)
    if start and not _BIBTEX.search(text):
        end = max(text.rfind("]"), text.rfind("}")) + 1
        return "\n" * text.count("\n", 0, start.start()) + text[start.start() : end]
    return text if file.lower().endswith((".json", ".jsonl")) else ""


def _keeping(parts: list[str], kept: list[bool]) -> str:
    """The other parts leave only their line ends, so that line numbers hold."""
    return "".join(part if keep else "\n" * part.count("\n") for part, keep in zip(parts, kept, strict=True))


def _not_empty(bibliography: Bibliography, file: str, may_be_empty: bool = False) -> Bibliography:
    if not (bibliography.references or bibliography.problems or may_be_empty):
        raise NoReferencesError(file, "no references found in it")
    return with_duplicates_noted(bibliography)
