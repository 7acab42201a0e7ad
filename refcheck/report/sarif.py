"""SARIF 2.1.0, for code scanning."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from refcheck.model import Report
from refcheck.report.wording import Annotation, annotations
from refcheck.text.inert import inert
from refcheck.version import __version__

_RULES = {
    "partial": "The work exists, and a field is wrong",
    "fabricated": "No such work was found, although the sources cover it",
    "suspect": "It reads as a recent paper, and no index has it",
    "minor": "A field differs from the record in a way that noise explains",
    "retracted": "The work has been retracted",
    "unverified": "The reference could not be confirmed or ruled out",
    "unreadable_file": "The file cannot be read",
    "unreadable_entry": "The entry cannot be read",
    "duplicate_key": "The key is used twice",
    "duplicate_work": "The work is there under another key too",
    "missing_entry": "A cited key has no entry",
    "nothing_checked": "No reference of a document or a list could be checked",
    "suspect_entry": "Part of the input could not be checked",
}


def render(report: Report) -> str:
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in _RULES.items()]
    notifications = [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": "refcheck", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": report.complete, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, annotations(report))),
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=1) + "\n"


def _result(annotation: Annotation) -> dict[str, Any]:
    path = Path(annotation.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(annotation.line, 1)}}
    return {
        "ruleId": annotation.code,
        "level": annotation.level,
        "message": _message(annotation.message),
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    # Even in plain text, SARIF reads [a](b) as a link and {0} as a placeholder.
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", inert(text)).replace("{", "{{").replace("}", "}}")}
