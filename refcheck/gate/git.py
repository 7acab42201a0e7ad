"""What git knows: the files that it tracks, and what is staged."""

import os
from pathlib import Path

from refcheck.errors import RefcheckError
from refcheck.readers.files import files_under, is_file

_TEXT_FILES = [
    f":(icase)*.{suffix}"
    for suffix in "bib tex sty cls ltx tikz pgf bbl md markdown qmd rmd typ yml yaml json ris lock toml".split()
]


def top_of_repository() -> Path | None:
    return next((folder for folder in (Path.cwd(), *Path.cwd().parents) if (folder / ".git").exists()), None)


def private_folder() -> Path | None:
    """The repository's own, which is never committed. In a worktree or a submodule, .git is a file that names it."""
    if not (top := top_of_repository()):
        return None
    folder = top / ".git"
    return folder if folder.is_dir() else top / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()


def tracked_files(*suffixes: str) -> list[Path]:
    """So that drafts and build products do not count. Outside a repository, or if it tracks none, all."""
    try:
        tracked = _paths("ls-files", "--", *(":(top,icase)*" + suffix for suffix in suffixes))
    except RefcheckError:
        tracked = []
    return list(filter(is_file, tracked)) or files_under(Path(), suffixes)


def staged_changes() -> list[Path]:
    """Files and submodules."""
    return _paths("diff", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none")


def staged_contents(untracked_as_empty: str) -> dict[Path, bytes]:
    """Of the files that differ from what is staged. A file of that name which git does not track counts as empty."""
    differing = _paths("diff", "--name-only", "--no-renames", "--diff-filter=MD", "--", *_TEXT_FILES)
    contents = {path: _git("cat-file", "blob", f":0:{path.as_posix()}") for path in differing if not path.is_symlink()}
    return contents | dict.fromkeys(_paths("ls-files", "--others", "--", f":(glob)**/{untracked_as_empty}"), b"")


def _paths(command: str, *arguments: str) -> list[Path]:
    return [Path(os.fsdecode(name)) for name in _git(command, "-z", *arguments).split(b"\0") if name]


def _git(*arguments: str) -> bytes:
    import subprocess

    try:
        return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise RefcheckError("--staged needs git, and the top of a repository as the working folder") from None
