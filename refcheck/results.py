"""A report and its results as the API gives them: the model's values, able to render themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, overload

from refcheck import model
from refcheck.report import render


@dataclass(frozen=True, slots=True)
class Result(model.Result):
    """The judgement of one reference."""

    @classmethod
    def of(cls, result: model.Result) -> "Result":
        return cls(*(getattr(result, field.name) for field in fields(result)))

    def as_json(self) -> dict[str, Any]:
        """As the JSON report has it among its `references`."""
        import json

        from refcheck.report.json import as_json

        return dict(json.loads(json.dumps(as_json(self))))

    def _repr_html_(self) -> str:
        return Report((self,))._repr_html_()


@dataclass(frozen=True, slots=True)
class Report(model.Report):
    """One result for each reference, in file order."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> Result: ...
        @overload
        def __getitem__(self, index: slice) -> Sequence[Result]: ...
        def __getitem__(self, index: int | slice) -> Result | Sequence[Result]: ...
        def __iter__(self) -> Iterator[Result]: ...

    @classmethod
    def of(cls, report: model.Report) -> "Report":
        results = tuple(map(Result.of, report))
        return cls(results, report.problems, report.warnings, report.fail_on, report.allow_incomplete)

    def render(self, format: str = "text") -> str:
        """The report as the command writes it with `--format`."""
        return render(self, format)

    def _repr_html_(self) -> str:
        from refcheck.report.html import fragment

        return fragment(self)
