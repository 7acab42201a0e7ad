"""A LaTeX document, from its .tex or its .aux. TeX is not imitated: this only finds the files, and the plain cases."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from refcheck.documents.document import Document, Mention, too_deep
from refcheck.readers.files import is_file, read_text
from refcheck.readers.limits import MAX_NESTING
from refcheck.text.lines import with_lines
from refcheck.text.tex_comments import typeset_part, without_comments

_COMMAND = re.compile(r"\\([a-zA-Z@]+)\*?")
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,200}\}){0,20000})\}"
_ARGUMENT = re.compile(r"\s*(?:\[(?:[^\[\]]|\[[^\[\]]*\]){0,1000}\]|\([^()]{0,200}\)|<[^<>]{0,200}>|" + _GROUP + ")")
_BARE_FILE = re.compile(r"[ \t]*([^\s{}]+)")  # \input chapter
_CITE = re.compile(
    r"[a-zA-Z]*[cC]ite(?!style|text|setup|color|command|indextrue|reset|dash|punct|form|left|right|mid|name$|label|gap)"
    r"[a-zA-Z]*|[a-z]*cquote|citation|abx@aux@cite"
)
_NOT_CITING = ("bibcite", "newcites", "DeclareCiteCommand", "DeclareMultiCiteCommand")
_COMPUTED_KEY = re.compile(r"[\w:-](?:#\d|\\[a-zA-Z])|#\d[\w:-]")  # "smith#1"
_DEFINE = r"\\(?:(?:re)?newcommand|providecommand|NewDocumentCommand|DeclareRobustCommand|[egx]?def)\b\*?\s*\{?\\"
_CONSTANT = re.compile(_DEFINE + r"([a-zA-Z]+)\}?\s*\{([^{}#]{0,200})\}")  # \newcommand{\secdir}{secs}
_INCLUDE_MACRO = re.compile(  # \newcommand{\chap}[1]{\input{ch/#1}}
    _DEFINE + r"([a-zA-Z]+)(?:(?!\\(?:\w*command|def)\b)[\s\S]){0,200}?"
    r"\\(?:input|include|subfile)\s*\{([^{}#]{0,200}#1[^{}#]{0,200})\}"
)
_STYLES = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls", "LoadClass": ".cls"}
_INCLUDES = ("input", "include", "subfile", "subfileinclude", "includestandalone", "@input")
_OPTIONAL_INCLUDE = re.compile(r"(?i)\w*(?:input|include)(?!graphics|only|pdf|listing|minted|svg)\w*")
_IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
_OF_THE_DISTRIBUTION = re.compile(r"glyphtounicode|epsf|xy(?:pic)?|amssym|pdfcolor|miniltx|.*\.(?:def|cfg|clo|sty|fd)")
_RESOURCE = re.compile(r"(?:no|default)?bibliography(?!style)\w*|add(?:bibresource|globalbib|sectionbib)|bibdata")
_RESOURCE_AS_OPTION = re.compile(r"\\(?:putbib|newrefsection|begin\{refsection\})\s*\[([^\[\]]{1,500})\]")
_BIBINPUTS = re.compile(r"BIBINPUTS\W*?[,=]\s*[\"']([^\"']+)")  # in a latexmkrc
# In a document that has one of these, nothing is certainly a comment.
_CHANGES_COMMENTS = re.compile(r"ShortVerb|ShortInline|\\begin\{alltt\}|\\catcode\W{1,4}%|\\includecomment")
_TABLE = re.compile(r"\{([^{}\\]{1,200}\.(?:csv|tsv))\}")  # a cell may cite
_LARGEST_TABLE = 1_000_000  # bytes; a larger one is data for a plot
_MOST_EXPANSIONS = 4


class _Place(NamedTuple):
    """A file that is being read."""

    path: Path
    folder: Path  # where its includes are looked for first
    depth: int = 0
    is_style: bool = False  # a package names files and keys that it never uses


def is_main_file(path: Path) -> bool:
    text = without_comments(read_text(path))
    is_part = re.search(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{subfiles\}", text)
    return bool(re.search(r"\\(?:documentclass|begin\s*\{document\})", text)) and not is_part


def read_document(path: Path) -> Document:
    reader = _Reader(path)
    reader.follow(_Place(path, path.parent))
    document = reader.document
    if any(map(_CHANGES_COMMENTS.search, document.texts)):
        document.texts = list(map(read_text, document.files.values()))
    if not (document.bibliographies or document.whole_lists) and is_file(typeset := path.with_suffix(".bbl")):
        document.whole_lists.append(typeset)  # as in a submission to arXiv
        document.unfound.clear()
    return document


class _Reader:
    def __init__(self, main: Path) -> None:
        self.document = Document(main)
        self._root = main.parent
        self._constants = {"jobname": main.stem, "subfix": "", "space": " "}
        self._include_macros: dict[str, str] = {}  # the file that each includes, with "#1" in its name

    def follow(self, place: _Place) -> None:
        if not self.document.add_file(place.path):
            return
        text, verbatim = typeset_part(read_text(place.path))
        self.document.texts += [text, verbatim]
        self._constants.update(_CONSTANT.findall(text))
        self._include_macros.update(_INCLUDE_MACRO.findall(text))
        if re.search(r"\\bibitem\s*[\[{](?!#)|\\bib\*?\{[^{}#]+\}\{", text) and not place.is_style:
            self.document.whole_lists.append(place.path)
        for table in filter(is_file, (self._root / name for name in _TABLE.findall(text))):
            if table.exists() and table.stat().st_size <= _LARGEST_TABLE and self.document.add_file(table):
                self.document.texts.append(read_text(table))
        for line, command in with_lines(_COMMAND, text):
            self._obey(command, place, line)

    def _obey(self, command: re.Match[str], place: _Place, line: int) -> None:
        name = command[1]
        if name in _STYLES:
            for style in next(_arguments(command), "").split(","):
                if is_file(path := self._root / (style.strip() + _STYLES[name])):
                    self.follow(place._replace(path=path, is_style=True))
        elif _RESOURCE.fullmatch(name):
            self._add_bibliographies(next(_arguments(command), ""), place, line)
        elif option := _RESOURCE_AS_OPTION.match(command.string, command.start()):
            self._add_bibliographies(option[1], place, line)
        elif name in (*_INCLUDES, *_IMPORTS) or name in self._include_macros or _OPTIONAL_INCLUDE.fullmatch(name):
            self._include(command, place, line)
        elif _CITE.fullmatch(name) and name not in _NOT_CITING:
            self._cite(command, place, line)

    def _cite(self, command: re.Match[str], place: _Place, line: int) -> None:
        for key in _cited_keys(command):
            mention = Mention(place.path, line, key.lstrip("*") or "*")
            if _COMPUTED_KEY.search(key) and not place.is_style:
                self.document.unread.append(mention)
            elif not re.search(r"[#\\\s{}]", key) and (key == "*" or not place.is_style):
                self.document.citations.setdefault(mention.name, mention)

    def _include(self, command: re.Match[str], place: _Place, line: int) -> None:
        macro, arguments = command[1], _arguments(command)
        base = self._expanded(next(arguments, "")) if macro in _IMPORTS else ""
        bare = _BARE_FILE.match(command.string, command.end()) if macro == "input" else None
        written = next(arguments, bare[1] if bare else "").strip(' "')
        if not written or written in self._include_macros.values():
            return
        name = self._expanded(self._include_macros.get(macro, "#1").replace("#1", written))
        candidates = (folder / base / file for folder in self._folders(place) for file in (name + ".tex", name))
        if target := next(filter(is_file, candidates), None):
            if place.depth >= MAX_NESTING:
                raise too_deep(Mention(place.path, line, name))
            self.follow(_Place(target, target.parent if base else place.folder, place.depth + 1, place.is_style))
            return
        is_required = macro in (*_INCLUDES, *_IMPORTS) or macro in self._include_macros
        if is_required and not place.is_style and not _OF_THE_DISTRIBUTION.fullmatch(name.removesuffix(".tex")):
            self.document.unread.append(Mention(place.path, line, name))

    def _add_bibliographies(self, names: str, place: _Place, line: int) -> None:
        for name in map(str.strip, self._expanded(names).split(",")):
            is_generated = name.endswith("-blx") or "://" in name
            if name and not is_generated and not (place.is_style and re.search(r"[#\\]", name)):
                mention = Mention(place.path, line, name if name.lower().endswith(".bib") else name + ".bib")
                self.document.add_bibliography(mention, [*self._folders(place), *self._search_path()])

    def _folders(self, place: _Place) -> list[Path]:
        folders = [place.folder, self._root, place.path.parent]
        return [*folders, self._root / ".."] if place.path.suffix == ".aux" else folders  # it may be in build/

    def _search_path(self) -> list[Path]:
        """BIBINPUTS, from the environment and from latexmk's settings."""
        values = [os.environ.get("BIBINPUTS", "")]
        for settings in filter(is_file, (self._root / "latexmkrc", self._root / ".latexmkrc")):
            values += _BIBINPUTS.findall(read_text(settings))
        return [self._root / folder for value in values for folder in value.split(os.pathsep) if folder]

    def _expanded(self, name: str) -> str:
        for _ in range(_MOST_EXPANSIONS):
            name = re.sub(r"\\([a-zA-Z]+) ?", lambda macro: self._constants.get(macro[1], macro[0]), name[:1000])
        return re.sub("[{}]", "", name)


def _arguments(command: re.Match[str]) -> Iterator[str]:
    """The braced arguments that follow a command, passing over optional ones."""
    position = command.end()
    while argument := _ARGUMENT.match(command.string, position):
        position = argument.end()
        if argument[1] is not None:
            yield argument[1]


def _cited_keys(command: re.Match[str]) -> list[str]:
    name, arguments = command[1], list(_arguments(command))
    if name == "abx@aux@cite":
        arguments = arguments[-1:]
    elif "volcite" in name.lower():
        arguments = arguments[1::2]
    elif not name.endswith("cites"):
        arguments = arguments[:1]
    return [key for argument in arguments for key in map(str.strip, argument.split(",")) if key]
