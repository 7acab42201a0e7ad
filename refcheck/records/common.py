"""What records from several sources have in common."""

import re

from refcheck.text.latex import latex_to_text

_RETRACTED = re.compile(
    r"\s*\[?(?:RETRACTED|WITHDRAWN|REMOVED)(?: (?:ARTICLE|CHAPTER))?(?:[:\]]| [–—-])\s*|\[Retracted\]\s*"
)
_NOTICE = re.compile(
    r"(?:(?:author |publisher )?correction|erratum|errata|corrigendum|addendum|retraction(?: not(?:e|ice))?"
    r"|notice of retraction|(?:editorial )?expression of concern)(?:\s*[:—–]| (?:to|for)\s*[:“\"‘]|$)",
    re.I,
)


def without_retraction_mark(title: str) -> tuple[str, bool]:
    """The title proper, and whether its publisher has marked it as retracted."""
    mark = _RETRACTED.match(title)
    return (title[mark.end() :], True) if mark else (title, False)


def is_notice(title: str) -> bool:
    return _NOTICE.match(title) is not None


def without_tex(title: str) -> str:
    return latex_to_text(title) if "\\" in title or title.count("$") > 1 else title
