"""What one record says about one field."""

from typing import NamedTuple

from refcheck.model import Label


class Finding(NamedTuple):
    label: Label
    note: str | None = None

    @property
    def wrong(self) -> bool:
        return self.label in ("partial", "fabricated")


CORRECT = Finding("correct")
CONTRADICTED = Finding("fabricated")
SILENT = Finding("unchecked")


def excused(why: str) -> Finding:
    """The values differ, and there is a common reason why both may be right."""
    return Finding("unchecked", why)
