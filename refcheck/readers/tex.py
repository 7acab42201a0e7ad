"""What a LaTeX document cites, and from which bibliographies: out of its .tex, .aux or .bcf."""

import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from refcheck.readers.files import read_text

_COMMENT = re.compile(r"\\[\\%]|%[^\n]*")
_VERBATIM_START = re.compile(
    r"\\begin\s*\{(comment|verbatim\*?|Verbatim|lstlisting|minted)\}|\\verb\*?([^\sa-zA-Z])|\\iffalse\b"
)
_COMMAND = re.compile(r"\\([a-zA-Z@]+)\*?")
_ARGUMENT = re.compile(
    r"\s*(?:\[(?:[^\[\]]|\[[^\[\]]*\]){0,1000}\]|\([^()]{0,200}\)|<[^<>]{0,200}>|\{([^{}]{0,20000})\})"
)
_BARE_FILE = re.compile(r"[ \t]+([^\s{}\\]+)")
_CITE = re.compile(
    r"[a-zA-Z]*[cC]ite(?!style|text|setup|color|command|indextrue|reset|dash|punct|form|left|right|mid|name$|label|gap)[a-zA-Z]*|[a-z]*cquote|citation"
)
_DEFINE = r"\\(?:(?:re)?newcommand|providecommand|NewDocumentCommand|DeclareRobustCommand|def)\b\*?"
_MACRO = _DEFINE + rf"\s*\{{?\\([a-zA-Z]+)(?:(?!{_DEFINE})[\s\S]){{0,200}}?"
_CITE_MACRO = re.compile(_MACRO + r"\\[a-zA-Z]*cite[a-zA-Z]*[^{\n]{0,40}\{#\d\}")
_INCLUDE_MACRO = re.compile(_MACRO + r"\\(?:input|include|subfile)\s*\{([^{}#]{0,200}#1[^{}#]{0,200})\}")
_STYLES = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}
_RESOURCE_IN_STYLE = re.compile(r"\\(?:addbibresource|bibliography)(?:\[[^\[\]]{0,200}\])?\{([^{}\\#]{1,500})\}")
_INCLUDES = ("input", "include", "subfile", "subfileinclude", "InputIfFileExists", "@input")
_IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
_RESOURCES = ("bibliography", "addbibresource", "addglobalbib", "addsectionbib", "bibdata", "nobibliography")
_is_file = os.path.isfile  # unlike Path.is_file, it takes a name that is too long
_BCF = re.compile(r"<bcf:(citekey|datasource)\b[^<>]*>([^<>]*)<")


@dataclass
class Document:
    """A main file and everything that it includes."""

    files: list[Path] = field(default_factory=list)
    bibliographies: list[Path] = field(default_factory=list)  # .bib files, and .tex files with thebibliography
    citations: dict[str, tuple[Path, int]] = field(default_factory=dict)  # where each key is first cited
    missing: list[tuple[Path, int, str]] = field(default_factory=list)  # included, but not there
    cite_macros: set[str] = field(default_factory=set)
    include_macros: dict[str, str] = field(default_factory=dict)  # the file that each includes, with "#1" in its name


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: "" if match[0][0] == "%" else match[0], text)


def is_main_file(text: str) -> bool:
    text = without_comments(text)
    return bool(re.search(r"\\(?:documentclass|begin\s*\{document\})", text)) and not re.search(
        r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{subfiles\}", text
    )


def read_document(path: Path) -> Document:
    document = Document()
    if path.suffix.lower() != ".bcf":
        _follow(path, path.parent, path.parent, document)
        return document
    for number, line in enumerate(read_text(path).split("\n"), 1):
        for element, value in _BCF.findall(line):
            if element == "citekey":
                document.citations.setdefault(html.unescape(value), (path, number))
            else:
                _add_bibliography(html.unescape(value), [path.parent, path.parent.parent], document)
    return document


def _follow(path: Path, root: Path, folder: Path, document: Document) -> None:
    if any(path.samefile(seen) for seen in document.files):
        return
    document.files.append(path)
    text = _typeset_part(read_text(path))
    document.cite_macros.update(_CITE_MACRO.findall(text))
    document.include_macros.update(_INCLUDE_MACRO.findall(text))
    if "\\bibitem" in text:
        document.bibliographies.append(path)
    folders = [folder, root, path.parent] + [root.parent] * (path.suffix == ".aux")  # an .aux may be in build/
    line, counted = 1, 0
    for command in _COMMAND.finditer(text):
        line, counted = line + text.count("\n", counted, command.start()), command.start()
        name = command[1]
        if name in _INCLUDES or name in _IMPORTS or name in document.include_macros:
            _include(command, (path, line), root, folders, document)
        elif name in _STYLES:
            for style in next(_arguments(command), "").split(","):
                _read_style(root / (style.strip() + _STYLES[name]), folders, document)
        elif name in _RESOURCES:
            for resource in next(_arguments(command), "").split(","):
                _add_bibliography(resource, folders, document)
        else:
            for key in _cited_keys(command, document.cite_macros):
                document.citations.setdefault(key, (path, line))


def _include(command: re.Match[str], at: tuple[Path, int], root: Path, folders: list[Path], document: Document) -> None:
    arguments = _arguments(command)
    base = next(arguments, "") if command[1] in _IMPORTS else ""
    bare = _BARE_FILE.match(command.string, command.end())
    name = next(arguments, bare[1] if bare else "").strip(' "')
    if not name or "#" in name:
        return
    name = document.include_macros.get(command[1], "#1").replace("#1", name)
    candidates = (folder / base / file for folder in folders for file in (name + ".tex", name))
    if target := next((candidate for candidate in candidates if _is_file(candidate)), None):
        _follow(target, root, target.parent if base else folders[0], document)
    elif command[1] != "InputIfFileExists":
        document.missing.append((*at, name))


def _read_style(path: Path, folders: list[Path], document: Document) -> None:
    """A package or class beside the document may name its bibliography. The rest of it is no text to cite from."""
    if _is_file(path) and path not in document.files:
        document.files.append(path)
        for names in _RESOURCE_IN_STYLE.findall(without_comments(read_text(path))):
            for name in names.split(","):
                _add_bibliography(name, folders, document)


def _add_bibliography(name: str, folders: list[Path], document: Document) -> None:
    name = re.sub(r"\\subfix\b|\\jobname\b", lambda m: document.files[0].stem * (m[0] == "\\jobname"), name).strip()
    if not name or "#" in name or "://" in name or name.endswith("-blx"):
        return
    candidates = [folder / (name if name.endswith(".bib") else name + ".bib") for folder in folders]
    found = next((candidate for candidate in candidates if _is_file(candidate)), candidates[0])
    if found.resolve() not in map(Path.resolve, document.bibliographies):
        document.bibliographies.append(found)


def _arguments(command: re.Match[str]) -> Iterator[str]:
    """The braced arguments that follow a command, passing over optional ones."""
    position = command.end()
    while argument := _ARGUMENT.match(command.string, position):
        position = argument.end()
        if argument[1] is not None:
            yield argument[1]


def _cited_keys(command: re.Match[str], cite_macros: set[str]) -> list[str]:
    name = command[1]
    if name != "abx@aux@cite" and name not in cite_macros and (name == "bibcite" or not _CITE.fullmatch(name)):
        return []
    arguments = list(_arguments(command))
    if name == "abx@aux@cite":
        arguments = arguments[-1:]
    elif "volcite" in name.lower():
        arguments = arguments[1::2]
    elif not name.endswith("cites"):
        arguments = arguments[:1]
    keys = (key.strip() for argument in arguments for key in argument.split(","))
    return [key.lstrip("*") or "*" for key in keys if key and not re.search(r"[#\\\s]", key)]


def _typeset_part(text: str) -> str:
    """Without comments and verbatim text, and with every line still in its place."""
    text = without_comments(text)
    kept, cursor = [], 0
    while start := _VERBATIM_START.search(text, cursor):
        closer = f"\\end{{{start[1]}}}" if start[1] else start[2] or "\\fi"
        end = text.find(closer, start.end(), start.end() + (200 if start[2] else 1_000_000))
        skipped = text[start.end() : max(end, start.end())].partition("\\else")[0]
        kept += [text[cursor : start.start()], "\n" * skipped.count("\n")]
        cursor = start.end() + len(skipped) + (len(closer) if start[2] and end >= 0 else 0)
    return "".join(kept) + text[cursor:]
