"""A summary for a pull request or a job's page."""

import re

from refcheck.model import Report, Result
from refcheck.report import wording
from refcheck.text.inert import inert

_LONGEST_QUOTATION = 400
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def render(report: Report) -> str:
    rows = [
        f"| {_text(wording.place(p.file, p.line))} | {_text(p.key)} | {p.code.replace('_', ' ')} | {_text(p.message)} |"
        for p in report.problems
    ]
    rows += [_row(result) for result in wording.worst_first(report) if wording.needs_attention(result) or result.minor]
    parts = ["## refcheck", wording.summary_line(report), *(f"> {_text(warning)}" for warning in report.warnings)]
    if rows:
        parts.append("\n".join(["| Where | Key | Finding | Details |", "|---|---|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def _row(result: Result) -> str:
    reference = result.reference
    finding = ", ".join(wording.labels_of(result)) + ("" if result.accepted is None else ", accepted")
    details = [f"“{wording.shortened(text, _LONGEST_QUOTATION)}”"] if (text := wording.quoted(reference)) else []
    details += [wording.field_sentence(name, field) for name, field in wording.wrong_fields(result).items()]
    details += [wording.field_sentence(name, field) for name, field in wording.minor_fields(result).items()]
    details += [note for note in result.notes if note.code != "minor"]
    details += [*([f"accepted: {result.accepted}"] if result.accepted is not None else [])]
    cells = list(map(_text, details))
    linked = (
        [("record", result.record)] if result.record else [("nearest real work", lead) for lead in result.leads[:1]]
    )
    for name, record in linked:
        if link := wording.link_of(record):
            cells.append(f"[{name}](<{link.replace('|', '%7C')}>)")
    cells += [f"[search {name}](<{link}>)" for name, link in wording.search_links(result).items()]
    place = _text(wording.place(reference.file, reference.line))
    return f"| {place} | {_text(result.key)} | **{finding}** | {'<br>'.join(cells)} |"


def _text(text: str) -> str:
    """With nothing that Markdown or GitHub would turn into markup, a link or a mention."""
    escaped = re.sub(r"[<>&\\`*_\[\]|~$!#]", lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), inert(text))
    return re.sub(r"@|:(?=//)|(?<=www)\.", "\\g<0>\u2060", escaped)
