"""A document in pandoc's Markdown, as Quarto and R Markdown are."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from refcheck.documents.document import Document, Mention, blanked, find_include
from refcheck.readers.files import is_file, read_text
from refcheck.readers.yaml_text import front_matter, load_yaml
from refcheck.text.csl import as_list, as_mapping
from refcheck.text.lines import with_lines

_KEY = re.compile(r"(?<![\w\\/.@])@(?:\{([^{}\s]{1,200})\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*|\*))")
_IN_BRACKETS = re.compile(r"\[(?:[^\[\]@]{0,200}[\s;-])?@[^\[\]]{1,2000}\](?![(\[:])")
_IN_LATEX = re.compile(r"\\[a-z]*cite[a-z]*\*?(?:\[[^\]]{0,200}\]){0,2}\{([^{}]{1,2000})\}")
_COMMENT = re.compile(r"<!--(?:[^-]|-(?!->)){0,100000}+-->")
_CODE = re.compile(r"^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|\Z)|`[^`\n]+`", re.M)
_CROSS_REFERENCE = re.compile(r"(?i)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn)[-:]")
_INCLUDE = re.compile(r"\{\{<\s*include\s+\"?([^\">]{1,300}?)\"?\s*>\}\}|\bchild\s*[=:]\s*(c\([^()]*\)|[^\s,}]+)")
_PROJECT_FILES = ("_metadata.yml", "_quarto.yml", "_quarto.yaml", "index.Rmd")
_ABOUT_A_PROJECT = ("readme", "changelog", "news", "license", "contributing")


def is_document(path: Path) -> bool:
    """Otherwise it is a list of references, as a chat answer is."""
    text = read_text(path)
    has_citations = _IN_BRACKETS.search(blanked(_CODE, text)) or (path.suffix.lower() != ".md" and _KEY.search(text))
    return bool(has_citations) or is_main_file(path)


def is_main_file(path: Path) -> bool:
    text = read_text(path)
    if re.search(r"^\s*(?:bibliography|references)\s*:", front_matter(text), re.M):
        return True
    is_of_the_paper = path.stem.lower() not in _ABOUT_A_PROJECT and bool(_KEY.search(blanked(_CODE, text)))
    return is_of_the_paper and any("bibliography" in read_text(file) for file in _project_files(path))


def read_document(path: Path) -> Document:
    document = Document(path)
    _follow(document, path, depth=0)
    for file in _project_files(path):
        if document.add_file(file):
            text = read_text(file)
            _obey(document, file, text if file.suffix.startswith(".y") else front_matter(text))
    return document


def _project_files(path: Path) -> Iterator[Path]:
    """From its folder up to that of the project."""
    folder = path.parent
    for real in path.resolve().parents:
        yield from filter(is_file, (folder / name for name in _PROJECT_FILES))
        if any((real / name).exists() for name in ("_quarto.yml", "_quarto.yaml", "_bookdown.yml", ".git")):
            return
        folder = folder.parent if folder.name not in ("", "..") else folder / ".."


def _follow(document: Document, path: Path, depth: int) -> None:
    if not document.add_file(path):
        return
    text = read_text(path)
    _obey(document, path, front_matter(text))
    prose = blanked(_COMMENT, blanked(_CODE, text))
    # Code may print a citation, and a comment within code is none.
    code = " ".join(block[0] for block in _CODE.finditer(text))
    document.texts += [key[1] or key[2] for key in _KEY.finditer(f"{prose} {code}")] + _IN_LATEX.findall(text)
    bracketed = {key[1] or key[2] for citation in _IN_BRACKETS.findall(prose) for key in _KEY.finditer(citation)}
    for line, match in with_lines(_KEY, prose):
        key = match[1] or match[2]
        is_surely_cited = key in bracketed or key == "*" or any(map(str.isdigit, key))  # "@someone" may be a person
        if is_surely_cited and not _CROSS_REFERENCE.match(key):
            document.citations.setdefault(key, Mention(path, line, key))
    for line, name in _includes(blanked(_COMMENT, text)):
        folders = [path.parent, document.main.parent, *(file.parent for file in _project_files(document.main))]
        if target := find_include(Mention(path, line, name), folders, depth):
            _follow(document, target, depth + 1)
        else:
            document.unread.append(Mention(path, line, name))


def _includes(text: str) -> Iterator[tuple[int, str]]:
    for line, include in with_lines(_INCLUDE, text):
        children = re.findall(r"""[^\s"',()]+\.[Rrq]?md\b""", include[2] or "")
        yield from ((line, name) for name in ([include[1]] if include[1] else children))


def _obey(document: Document, file: Path, yaml: str) -> None:
    if not re.search(r"\b(?:bibliography|references|nocite)\b", yaml):
        return
    for settings in _levels(as_mapping(load_yaml(yaml, str(file)))):
        line = yaml.count("\n", 0, max(0, yaml.find("bibliography"))) + 1
        for name in as_list(settings.get("bibliography")):
            if isinstance(name, str) and name:
                document.add_bibliography(Mention(file, line, name), [file.parent, document.main.parent, Path()])
        if isinstance(settings.get("references"), list) and file not in document.bibliographies:
            document.bibliographies.append(file)
        uncited = " ".join(item for item in as_list(settings.get("nocite")) if isinstance(item, str))
        for key in (match[1] or match[2] for match in _KEY.finditer(uncited)):
            document.citations.setdefault(key, Mention(file, line, key))


def _levels(settings: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Quarto also takes these settings under a format."""
    return [settings, *map(as_mapping, as_mapping(settings.get("format")).values())]
