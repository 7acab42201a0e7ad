"""What the hook remembers between commits, in the repository's private folder. Losing it only costs a repeat."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from refcheck.errors import RefcheckError
from refcheck.gate.git import private_folder
from refcheck.writing import write_atomically

FILE_NAME = "refcheck-hook-1.json"
_PASSES_KEPT = 20


@dataclass
class Memory:
    unchecked: list[str] = field(default_factory=list)  # files with references that a source left unanswered
    told: list[str] = field(default_factory=list)  # the remarks that have been printed

    passed: list[str] = field(default_factory=list)  # the fingerprints of the latest checks that passed in full

    @classmethod
    def recall(cls) -> "Memory":
        with suppress(OSError, ValueError, TypeError):
            if folder := private_folder():
                return cls(**json.loads((folder / FILE_NAME).read_bytes()))
        return cls()

    def add_pass(self, fingerprint: str) -> None:
        self.passed = [*self.passed, fingerprint][-_PASSES_KEPT:]

    def save(self) -> None:
        with suppress(OSError, RefcheckError):
            if folder := private_folder():
                write_atomically(folder / FILE_NAME, json.dumps(asdict(self)).encode())
