"""One module for each output format. Each has `render(report)`."""

from importlib import import_module

from refcheck.errors import RefcheckError
from refcheck.model import Report

FORMATS = ("text", "json", "sarif", "github", "markdown", "html")


def render(report: Report, format: str) -> str:
    if format not in FORMATS:
        raise RefcheckError(f"unknown format '{format}'; choose from {', '.join(FORMATS)}")
    return str(import_module(f"refcheck.report.{format}").render(report))
