"""What a hook prints: of a commit that passes only what is new, and of one that fails only what blocks it."""

import os
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from refcheck.model import Report, Result
from refcheck.report.text import findings
from refcheck.report.wording import minor_fields
from refcheck.text.inert import inert

_NAMED_ON_A_LINE = 4
_REASON = "'I have checked it'"


class Remark(NamedTuple):
    """Something that does not block."""

    identity: str
    is_about_input: bool
    words: str


def remarks_of(report: Report) -> Iterator[Remark]:
    for problem in report.problems:
        yield Remark(f"{problem.file}: {problem.message}", True, f"{problem.file}:{problem.line}: {problem.message}")
    for warning in report.warnings if report.complete else ():
        yield Remark(warning, True, warning)
    for result in report:
        if result.accepted is None and (words := _remark(result)):
            yield Remark(f"{result.reference.file}: {result.key}: {words}", False, f"{result.key} ({words})")


def _remark(result: Result) -> str:
    if result.reason == "source_failed":
        return ""
    outcomes = sorted(result.outcomes - {"correct", "minor"})
    return ", ".join([*outcomes, *(f"minor difference in {name}" for name in minor_fields(result))])


def passing(report: Report, new: Sequence[Remark]) -> Iterator[str]:
    """At most three lines."""
    if unchecked := [r.key for r in report if r.reason == "source_failed" and r.accepted is None]:
        cause = "".join(f" ({warning.partition(';')[0]})" for warning in report.warnings[-1:])
        yield inert(f"refcheck: not checked yet, and left for the next commit{cause}: {_some(unchecked)}")
    if about_references := [remark.words for remark in new if not remark.is_about_input]:
        yield inert(f"refcheck: passed, with remarks on {_some(about_references)}; 'refcheck' shows them")
    if about_input := [remark.words for remark in new if remark.is_about_input]:
        yield inert(f"refcheck: warning: {_some(about_input, most=1)}")


def _some(names: Sequence[str], most: int = _NAMED_ON_A_LINE) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def blocking(report: Report) -> str:
    results = tuple(result for result in report if result.fails(report.fail_on))
    return findings(replace(report, results=results, problems=tuple(filter(report.problem_fails, report.problems))))


def ways_out(report: Report, mendable: Collection[Result], lock: str) -> Iterator[str]:
    """The last lines are commands to paste."""
    failing = [result for result in report if result.fails(report.fail_on)]
    yield "The commit is blocked. Mend what is reported above; 'git commit --no-verify' skips the check once."
    replaceable = [
        r for r in failing if r.verdict == "partial" and r not in mendable and r.reference.file.endswith(".bib")
    ]
    for file, keys in _by_file(replaceable).items():
        yield "To see an entry with its record's fields in place of its own (--write applies them):"
        yield inert(f"  refcheck fix {as_typed([file])} {shlex.join(f'--replace={key}' for key in keys)}")
    for file, keys in _by_file([result for result in failing if result not in mendable]).items():
        yield "To vouch for an entry that you have checked:"
        entries = f"{as_typed([file])} {shlex.join(keys)}"
        command = f"--reason {_REASON} -- {entries}" if " -" in entries else f"{entries} --reason {_REASON}"
        yield inert(f"  refcheck accept {command} && git add {as_typed([lock])}")
    if files := list(_by_file(mendable)):
        yield "To apply the corrections that are certain:"
        yield inert(f"  refcheck fix --write && git add {as_typed(files)}")


def as_typed(files: Sequence[str]) -> str:
    """As the user's shell needs them. Git runs a hook from the top of the repository, and says where the user is."""
    return shlex.join(os.path.relpath(file, os.environ.get("GIT_PREFIX") or ".") for file in files)


def _by_file(results: Collection[Result]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for result in results:
        keys.setdefault(result.reference.file, []).append(result.key)
    return keys
