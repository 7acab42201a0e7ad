"""For programs. docs/formats.md is the contract."""

import json
from typing import Any

from refcheck.model import Record, Report, Result

SCHEMA = 1
_CITATIONS = ("count", "source", "date", "regime", "risk", "expected_fidelity")


def render(report: Report) -> str:
    """One reference on each line."""
    problems = [
        {"code": p.code, "file": p.file, "line": p.line, "key": p.key or None, "message": p.message}
        for p in report.problems
    ]
    head = {"schema": SCHEMA, "complete": report.complete, "summary": report.summary, "warnings": report.warnings}
    references = ",\n".join(json.dumps(as_json(result)) for result in report)
    return f'{json.dumps(head | {"problems": problems})[:-1]}, "references": [\n{references}\n]}}\n'


def as_json(result: Result) -> dict[str, Any]:
    return {
        "key": result.key,
        "file": result.reference.file,
        "line": result.reference.line,
        "verdict": result.verdict,
        "score": result.score,
        "reason": result.reason,
        "retracted": result.retracted,
        "accepted": result.accepted,
        "notes": result.notes,
        "note_codes": [note.code for note in result.notes],
        "fields": {name: field._asdict() for name, field in result.fields.items()},
        "record": _record(result.record) if result.record else None,
        "leads": list(map(_record, result.leads)),
        "citations": {name: getattr(result.citations, name) for name in _CITATIONS},
        "similarity": result.similarity,
    }


def _record(record: Record) -> dict[str, Any]:
    texts = ("venue", "volume", "issue", "pages", "doi", "arxiv", "pmid", "isbn", "url", "source")
    head = {"title": record.title, "authors": list(map(str, record.authors)), "year": record.year}
    return head | {name: getattr(record, name) or None for name in texts}
