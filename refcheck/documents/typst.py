"""A Typst document."""

import re
from pathlib import Path

from refcheck.documents.document import Document, Mention, blanked, find_include
from refcheck.readers.files import read_text
from refcheck.text.lines import with_lines

_NAME = r"\w(?:[\w-]|[.:](?=[\w-]))*"
_CITATION = re.compile(rf"(?<![\\\"])@({_NAME})(?![\w/])|\bcite\(\s*(?:<({_NAME})>|label\(\"([^\"]+)\"\))")
_LABEL = re.compile(rf"(?<![(,]) ?<({_NAME})>")
# A comment, or something in which "//" opens none.
_COMMENT_OR_TEXT = re.compile(r'(?P<comment>(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z))|"(?:[^"\\\n]|\\.){0,500}"|`[^`]*`')
_STRING_OR_RAW = re.compile(r'(?<!label\()"[^"\n\s]{0,500}"|`[^`]*`')
_BIBLIOGRAPHY = re.compile(r"\bbibliography\(((?:[^()]|\([^()]*\)){0,2000})\)")
_FILE = re.compile(r'"([^"]+\.(?:bib|ya?ml))"', re.I)
_INCLUDE = re.compile(r'\b(?:include|import)\s*\(?\s*"([^"@][^"\n]{0,300})"(?!\s*\+)')
_COMPUTED = re.compile(
    r'#include\s+[^\s"(]\S*|\binclude\s*\(?\s*(?:"[^"\n]*"|[\w.]+)\s*\+|\bcite\(\s*(?!<|label\("[^"]*"\))\S+'
)


def is_main_file(path: Path) -> bool:
    document = read_document(path)
    return bool(document.bibliographies or document.unfound)


def read_document(path: Path) -> Document:
    document = Document(path)
    _follow(document, path, depth=0)
    labels = {label for text in document.texts for label in _LABEL.findall(text)}
    document.citations = {key: mention for key, mention in document.citations.items() if key not in labels}
    return document


def _follow(document: Document, path: Path, depth: int) -> None:
    if not document.add_file(path):
        return
    text = _COMMENT_OR_TEXT.sub(lambda m: "\n" * m[0].count("\n") if m["comment"] else m[0], read_text(path))
    document.texts.append(text)
    for line, match in with_lines(_CITATION, blanked(_STRING_OR_RAW, text)):
        key = match[1] or match[2] or match[3]
        document.citations.setdefault(key, Mention(path, line, key))
    document.unread += (Mention(path, line, code[0]) for line, code in with_lines(_COMPUTED, text))
    folders = [path.parent, document.main.parent, Path()]
    for line, call in with_lines(_BIBLIOGRAPHY, text):
        # A template is often given the file's name by the document that uses it.
        for name in _FILE.findall(call[1]) or _FILE.findall(" ".join(document.texts)):
            document.add_bibliography(Mention(path, line, name.lstrip("/")), folders)
        if re.search(r"\bfull:\s*true", call[1]):
            document.citations.setdefault("*", Mention(path, line, "*"))
    for line, include in with_lines(_INCLUDE, text):
        name = include[1]
        if target := find_include(Mention(path, line, name), folders, depth):
            _follow(document, target, depth + 1)
        elif name.endswith(".typ"):
            document.unread.append(Mention(path, line, name))
