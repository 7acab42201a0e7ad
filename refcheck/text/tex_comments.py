"""The parts of a TeX file that are certainly not typeset. Every line keeps its place."""

import re

# After one of these, a % on the same line may be an ordinary character.
_LITERAL_PERCENT = re.compile(r"\\(?:url|href|nolinkurl|path|doi|[vV]erb|lstinline|mintinline|catcode)|://")
_PERCENT = re.compile(r"(?<!\\)(?:\\\\)*%")
_VERBATIM = r"\\begin\s*\{(?P<environment>verbatim\*?|Verbatim|lstlisting|minted)\}|\\verb\*?(?P<delimiter>[^\sa-zA-Z])"
# "\let\ifdraft\iffalse" hides nothing, so an \iffalse counts only where no other command stands before it.
_HIDDEN = r"(?P<comment>\\begin\s*\{comment\})|(?P<assigned>\\[a-zA-Z@]{1,40}[ =]{0,3})?\\iffalse\b"
_OPENING = re.compile(f"{_VERBATIM}|{_HIDDEN}")
_END_OF_FALSE = re.compile(r"\\(?:else|fi)(?![a-zA-Z])")
_END_OF_COMMENT = re.compile(r"\\end\s*\{comment\}")


def without_comments(text: str) -> str:
    return "\n".join(_without_comment(line) if "%" in line else line for line in text.split("\n"))


def _without_comment(line: str) -> str:
    percent = _PERCENT.search(line)
    if not percent or _LITERAL_PERCENT.search(line, 0, percent.start()):
        return line
    return line[: percent.end() - 1]


def typeset_part(text: str) -> tuple[str, str]:
    """The text without comments and verbatim passages; and those passages."""
    text = without_comments(text)
    kept, verbatim, cursor = [], [], 0
    unclosed: set[re.Pattern[str]] = set()  # searching for them again would take quadratic time
    while opening := _OPENING.search(text, cursor):
        closer = _closer_of(opening)
        closing = closer.search(text, opening.end()) if closer and closer not in unclosed else None
        if closer and not closing:
            unclosed.add(closer)
        end = closing.end() if closing else opening.end()
        skipped = text[opening.end() : end]
        kept += [text[cursor : opening.start()], " ", "\n" * text.count("\n", opening.start(), end)]
        if opening["environment"] or opening["delimiter"]:
            verbatim.append(skipped)
        cursor = end
    return "".join(kept) + text[cursor:], "\n".join(verbatim)


def _closer_of(opening: re.Match[str]) -> re.Pattern[str] | None:
    if opening["environment"]:
        return re.compile(rf"\\end\s*\{{{re.escape(opening['environment'])}\}}")
    if opening["delimiter"]:
        return re.compile(re.escape(opening["delimiter"]) + "|\n")
    if opening["comment"]:
        return _END_OF_COMMENT
    return None if opening["assigned"] else _END_OF_FALSE
