"""For a terminal. The styles are ANSI codes, which the command strips where they are not wanted."""

from collections.abc import Iterator

from click import style, unstyle

from refcheck.model import Field, FieldResult, Problem, Report, Result
from refcheck.report import wording
from refcheck.text.inert import inert

_COLOURS = {"correct": "green", "partial": "yellow", "unverified": "cyan", "minor": "blue"}
_COLOURS |= dict.fromkeys(("fabricated", "suspect", "retracted"), "red")
_LONGEST_MINOR_VALUE = 90
_MOST_UNCHECKED_IN_FULL = 3
_LONGEST_VALUE = 400


def render(report: Report) -> str:
    return unstyle(styled(report))


def styled(report: Report, verbose: bool = False) -> str:
    return findings(report, verbose) + style(wording.summary_line(report), bold=True) + "\n"


def findings(report: Report, verbose: bool = False) -> str:
    shown = [result for result in report if verbose or wording.needs_attention(result) or _is_worth_a_line(result)]
    # A hundred lines that each blame the same outage would bury the findings.
    unchecked = [] if verbose else [result for result in shown if _is_merely_unchecked(result)]
    if len(unchecked) > _MOST_UNCHECKED_IN_FULL:
        shown = [result for result in shown if not _is_merely_unchecked(result)]
    texts = [_problem(problem, report) for problem in report.problems if report.problem_fails(problem)]
    texts += ["\n".join(_result(result, verbose)) for result in wording.worst_first(shown)]
    texts += [_problem(problem, report) for problem in report.problems if not report.problem_fails(problem)]
    texts += _unchecked(unchecked) if len(unchecked) > _MOST_UNCHECKED_IN_FULL else []
    return "".join(text + ("\n\n" if "\n" in text or text is texts[-1] else "\n") for text in texts)


def _is_worth_a_line(result: Result) -> bool:
    return result.minor or any(note.code == "published" for note in result.notes)


def _is_merely_unchecked(result: Result) -> bool:
    return result.reason == "source_failed" and not result.retracted and result.accepted is None


def _unchecked(results: list[Result]) -> Iterator[str]:
    keys: dict[str, list[str]] = {}
    for result in results:
        keys.setdefault(result.reference.file, []).append(result.key)
    for file, listed in keys.items():
        label = _label("unverified")
        yield f"{style(inert(file), bold=True)}: {label}: {len(listed)} not checked yet\n    {inert(', '.join(listed))}"


def _label(word: str) -> str:
    return style(word, fg=_COLOURS[word], bold=True)


def _place(file: str, line: int) -> str:
    return style(inert(wording.place(file, line)), bold=True)


def _problem(problem: Problem, report: Report) -> str:
    level, colour = ("error", "red") if report.problem_fails(problem) else ("warning", "yellow")
    return f"{_place(problem.file, problem.line)}: {style(level, fg=colour, bold=True)}: {inert(problem.message)}"


def _result(result: Result, verbose: bool) -> Iterator[str]:
    reference, record = result.reference, result.record
    place, key = _place(reference.file, reference.line), inert(result.key)
    if not (verbose or wording.needs_attention(result)):
        yield from (f"{place}: {_label('minor')}: {key}: {difference}" for difference in _minor_differences(result))
        yield from (f"{place}: note: {key}: {inert(note)}" for note in result.notes if note.code == "published")
        return
    labels = [wording.status_of(result)]
    if result.retracted:
        labels = [label for label in labels if label != "correct"] + ["retracted"]
    accepted = f" (accepted: {inert(result.accepted)})" if result.accepted is not None else ""
    yield f"{place}: {', '.join(map(_label, labels))}: {key}: {inert(wording.headline(result))}{accepted}"
    if accepted and not verbose:
        return
    if (reference.raw or "title" not in wording.wrong_fields(result)) and (title := wording.quoted(reference)):
        yield f"    “{inert(wording.shortened(title, _LONGEST_VALUE))}”"
    for name, field in wording.wrong_fields(result).items():
        yield from _field(name, field)
    yield from (_row("minor", difference) for difference in _minor_differences(result))
    unchecked = [name for name, field in result.fields.items() if field.label == "unchecked" and not field.minor]
    if record and unchecked:
        yield _row("unchecked", ", ".join(unchecked))
    yield from (_row("note", inert(note)) for note in wording.further_notes(result))
    yield from (_row("nearest", inert(f"{wording.one_line(lead)} {wording.link_of(lead)}")) for lead in result.leads)
    if result.reason != "source_failed":
        yield from (_row("search", link) for link in wording.search_links(result).values())
    if record:
        yield _row("record", wording.link_of(record) or inert(wording.source_name(record.source)))
    if record and verbose:
        yield _row("citations", inert(wording.citations_line(result.citations)))
    if warning := wording.risk_warning(result):
        yield _row("caution", warning)
    if result.similarity is not None:
        yield _row("cosine", f"{result.similarity:.3f}")


def _minor_differences(result: Result) -> Iterator[str]:
    for name, field in wording.minor_fields(result).items():
        cited, found = wording.differing_parts(name, field, _LONGEST_MINOR_VALUE)
        yield inert(f"{name} “{cited}”; {wording.source_name(field.source)} has “{found}”")


def _row(name: str, text: str) -> str:
    return f"    {style(f'{name:<9}', dim=True)} {text}"


def _field(name: Field, field: FieldResult) -> Iterator[str]:
    cited, found = (inert(wording.shortened(value or "", _LONGEST_VALUE)) for value in (field.cited, field.found))
    note = f": {inert(field.note)}" if field.note else ""
    yield f"    {style(f'{name:<9}', bold=True)} {_label(field.label)}{note}"
    yield _row("  cited", _highlighted(name, cited, found, "red"))
    if found:
        yield _row(
            "  found", f"{_highlighted(name, found, cited, 'green')} ({inert(wording.source_name(field.source))})"
        )


def _highlighted(name: Field, value: str, other: str, colour: str) -> str:
    return "".join(
        style(text, fg=colour, bold=True) if wrong else text for text, wrong in wording.spans(name, value, other)
    )
