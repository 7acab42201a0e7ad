"""Workflow commands, which GitHub Actions shows as annotations."""

from refcheck.model import Report
from refcheck.report.wording import annotations, summary_line
from refcheck.text.inert import inert

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(report: Report) -> str:
    lines = [
        f"::{_COMMANDS[a.level]} file={_property(a.file)},line={max(a.line, 1)},title=refcheck {a.code}"
        f"::{_data(a.message)}"
        for a in annotations(report)
    ]
    lines += [f"::warning title=refcheck::{_data(warning)}" for warning in report.warnings]
    return "\n".join([*lines, summary_line(report)]) + "\n"


def _data(text: str) -> str:
    return inert(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
