"""What a document cites, and from which bibliographies. Where that cannot be told, it errs towards more."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from refcheck.errors import ReadError
from refcheck.readers.files import files_under, is_file
from refcheck.readers.limits import MAX_NESTING

_BETWEEN_KEYS = re.compile(r"[\s,{}\[\]()<>~%=\\\"'`$|;@*]+")
_AROUND_A_KEY = ".:!?-"


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """Without what matches, but with its line ends."""
    return pattern.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


class Mention(NamedTuple):
    """A name that a document gives, and where."""

    file: Path
    line: int
    name: str


def find_include(include: Mention, folders: Sequence[Path], depth: int) -> Path | None:
    """In the first of `folders` that has it. A name that opens with "/" is from the top of the project."""
    if depth >= MAX_NESTING:
        raise too_deep(include)
    return next(filter(is_file, (folder / include.name.lstrip("/") for folder in folders)), None)


def too_deep(include: Mention) -> ReadError:
    return ReadError(str(include.file), f"includes nest deeper than the limit of {MAX_NESTING}", include.line)


@dataclass
class Document:
    """A main file and everything that it includes."""

    main: Path
    files: dict[str, Path] = field(default_factory=dict)  # by their real paths
    bibliographies: list[Path] = field(default_factory=list)
    whole_lists: list[Path] = field(default_factory=list)  # printed whole, as thebibliography is
    citations: dict[str, Mention] = field(default_factory=dict)  # the keys in commands that are known to cite
    texts: list[str] = field(default_factory=list)  # of its files, without what is certainly a comment
    unread: list[Mention] = field(default_factory=list)  # what may cite anything: a missing file, a computed key
    unfound: list[Mention] = field(default_factory=list)  # bibliographies

    def add_file(self, path: Path) -> bool:
        """False if it has been added before."""
        real = os.path.realpath(path)
        is_new = real not in self.files
        self.files.setdefault(real, path)
        return is_new

    def add_bibliography(self, mention: Mention, folders: Sequence[Path]) -> None:
        """From the first of `folders` that has it. Failing that, every file of its name beneath the document."""
        found = next(([folder / mention.name] for folder in folders if is_file(folder / mention.name)), None)
        found = found or [path for path in self.bib_files_nearby if path.name == Path(mention.name).name]
        self.bibliographies += (path for path in found if path not in self.bibliographies)
        if not found:
            self.unfound.append(mention)

    @cached_property
    def bib_files_nearby(self) -> list[Path]:
        return files_under(self.main.parent, ".bib")

    @property
    def cites_everything(self) -> bool:
        return "*" in self.citations or bool(self.unread)

    def mentions(self, keys: Iterable[str]) -> bool:
        """Whether one of an entry's keys occurs anywhere in it. BibTeX ignores their case."""
        return any(
            key in self._text if _BETWEEN_KEYS.search(key) else key in self._words for key in map(str.lower, keys)
        )

    @cached_property
    def _text(self) -> str:
        return "\n".join((*self.texts, *self.citations)).lower()

    @cached_property
    def _words(self) -> set[str]:
        words = set(_BETWEEN_KEYS.split(self._text)) - {""}
        return words | {word.strip(_AROUND_A_KEY) or word for word in words}
