"""Settings: from flags or keywords, then the environment, then refcheck.toml or pyproject.toml."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from refcheck.errors import ReadError, RefcheckError
from refcheck.model import DEFAULT_FAIL_ON
from refcheck.readers.files import is_file, read_text

LOCK_FILE = "refcheck.lock"
MAY_FAIL = (
    "partial",
    "fabricated",
    "suspect",
    "retracted",
    "minor",
    "unverified",
    "missing_entry",
    "duplicate_key",
    "duplicate_work",
)
_KEYS = {"openalex_key": "OPENALEX_API_KEY", "ncbi_key": "NCBI_API_KEY"}
_ENVIRONMENT = {"mailto": "REFCHECK_MAILTO", "cache_dir": "REFCHECK_CACHE_DIR", **_KEYS}
_LIST = "a string or a list of strings"
# A settings file arrives with a repository, so it can name no host and no key.
_FILE_KEYS = {
    "mailto": "a string",
    "cache_dir": "a string",
    "fail_on": _LIST,
    "library": _LIST,
    "cited_in": _LIST,
    "timeout": "a number",
    **dict.fromkeys(("closed_world", "offline", "allow_incomplete", "similarity"), "true or false"),
}


@dataclass(frozen=True)
class Settings:
    cache_dir: Path | None  # None for no cache
    mailto: str = ""
    openalex_key: str = field(default="", repr=False)
    ncbi_key: str = field(default="", repr=False)
    fail_on: frozenset[str] = DEFAULT_FAIL_ON
    library: tuple[Path, ...] = ()
    cited_in: tuple[Path, ...] = ()
    closed_world: bool = False
    offline: bool = False
    refresh: bool = False
    allow_incomplete: bool = False
    similarity: bool = False
    timeout: float | None = None
    seeks_publication: bool = False  # wait for the sources that may know where a preprint was published


def load_settings(options: Mapping[str, Any], near: Path | None = None) -> Settings:
    """An option that is None is not given. The settings file is looked for from `near`, then from here."""
    values = _from_file(near)
    values |= {name: os.environ[variable] for name, variable in _ENVIRONMENT.items() if os.environ.get(variable)}
    values |= {name: value for name, value in options.items() if value is not None}
    for name in ("library", "cited_in"):
        values[name] = tuple(map(Path, _listed(values.get(name, ()))))
    if "fail_on" in values:
        values["fail_on"] = _fail_on(values["fail_on"])
    if "cache_dir" not in values:
        from platformdirs import user_cache_path

        values["cache_dir"] = user_cache_path("refcheck", appauthor=False)
    values |= {name: values.get(name, "").strip() for name in ("mailto", *_KEYS)}
    values["cache_dir"] = Path(values["cache_dir"]).expanduser()
    return _checked(Settings(**values))


def _checked(settings: Settings) -> Settings:
    if settings.closed_world and not settings.library:
        raise RefcheckError("--closed-world needs a --library")
    if settings.offline and settings.refresh:
        raise RefcheckError("--refresh needs the network, so it cannot go with --offline")
    if settings.timeout is not None and not settings.timeout > 0:
        raise RefcheckError("the timeout must be more than 0 seconds")
    if settings.mailto and not re.fullmatch(r"[!-'*-?A-~]+@[\w.-]+", settings.mailto, re.ASCII):
        raise RefcheckError(f"the contact address {settings.mailto!r} is not an e-mail address")
    for name, variable in _KEYS.items():
        if not re.fullmatch("[!-~]*", getattr(settings, name)):
            raise RefcheckError(f"{variable} holds a space or a character that no key has")
    return settings


def _listed(value: Any) -> Iterable[Any]:
    return [value] if isinstance(value, str | os.PathLike) else value


def _fail_on(value: Any) -> frozenset[str]:
    names = frozenset(name for item in _listed(value) for name in item.replace(",", " ").split()) - {"none"}
    if unknown := sorted(names.difference(MAY_FAIL)):
        raise RefcheckError(f"cannot fail on '{unknown[0]}'; choose from {', '.join(MAY_FAIL)}, or none")
    return names


def project_folders(near: Path | None) -> Iterator[Path]:
    """From a file's folder up to the top of its repository; then likewise from the working folder."""
    starts = [Path(os.path.normpath(near.absolute())) / "_"] if near else []
    for start in (*starts, Path.cwd() / "_"):
        for folder in start.parents:
            yield folder
            if (folder / ".git").exists():
                break


def find_lock_path(near: Path | None) -> Path:
    """Of the nearest lock. If there is none, at the top of the repository, or in the working folder."""
    folders = list(project_folders(near))
    folder = next((folder for folder in folders if is_file(folder / LOCK_FILE)), None)
    folder = folder or next((folder for folder in folders if (folder / ".git").exists()), Path.cwd())
    return Path(os.path.relpath(folder / LOCK_FILE))


def _from_file(near: Path | None) -> dict[str, Any]:
    for folder in project_folders(near):
        for path in (folder / "refcheck.toml", folder / "pyproject.toml"):
            if path.is_file() and (table := _table(path)) is not None:
                return {key.replace("-", "_"): _value(path, key, value) for key, value in table.items()}
    return {}


def _table(path: Path) -> dict[str, Any] | None:
    text = read_text(path)
    if path.name == "pyproject.toml" and not re.search(r"^\s*(?:\[\s*)?(?:tool\.)?\"?refcheck\b", text, re.M):
        return None
    import tomllib

    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ReadError(str(path), f"invalid TOML: {error}") from None
    tool = document.get("tool")
    table = tool.get("refcheck") if isinstance(tool, dict) else None
    return table if isinstance(table, dict) else document if path.name == "refcheck.toml" else None


def _value(path: Path, key: str, value: Any) -> Any:
    def error(cause: str) -> ReadError:
        text = read_text(path)
        found = re.search(rf"^[ \t\[\"]*{re.escape(key)}\b", text[max(0, text.find("[tool.refcheck")) :], re.M)
        offset = max(0, text.find("[tool.refcheck")) + found.start() if found else None
        return ReadError(str(path), cause, None if offset is None else text.count("\n", 0, offset) + 1)

    name = key.replace("-", "_")
    if name not in _FILE_KEYS:
        known = ", ".join(known.replace("_", "-") for known in _FILE_KEYS)
        hint = (
            f"a key belongs in the environment, as {' or '.join(_KEYS.values())}"
            if "key" in name
            else f"the settings are {known}"
        )
        raise error(f"unknown setting '{key}'; {hint}")
    strings = isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
    fits = {"a string": type(value) is str, _LIST: strings, "a number": type(value) in (int, float)}
    if not fits.get(_FILE_KEYS[name], type(value) is bool):
        raise error(f"'{key}' must be {_FILE_KEYS[name]}")
    if name in ("library", "cited_in"):
        return [Path(os.path.relpath(path.parent / Path(item).expanduser())) for item in _listed(value)]
    try:
        return (
            _fail_on(value)
            if name == "fail_on"
            else path.parent / Path(value).expanduser()
            if name == "cache_dir"
            else value
        )
    except RefcheckError as problem:
        raise error(str(problem)) from None
