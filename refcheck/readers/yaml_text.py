"""YAML, in a file of its own or at the head of a Markdown document."""

import re
from typing import Any

from refcheck.errors import ReadError

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*\S)[\s\S]*?\n(?=(?:---|\.\.\.)[ \t]*$)", re.M)


def front_matter(text: str) -> str:
    """From the start of the text, so that its lines have their numbers; or ""."""
    match = _FRONT_MATTER.match(text)
    return match[0] if match else ""


def load_yaml(text: str, file: str) -> Any:
    """Lists, mappings and strings only. No tag is obeyed."""
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "a character that it forbids")
        raise ReadError(file, f"invalid YAML: {cause}", mark.line + 1 if mark else None) from None
    except RecursionError:
        raise ReadError(file, "invalid YAML: it nests too deeply") from None
