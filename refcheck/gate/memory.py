"""What the hook remembers between commits, in the repository's private folder. Losing it only repeats a message."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from refcheck.errors import RefcheckError
from refcheck.gate.git import private_folder
from refcheck.writing import write_atomically

FILE_NAME = "refcheck-hook-1.json"


@dataclass
class Memory:
    unchecked: list[str] = field(default_factory=list)  # files with references that a source left unanswered
    told: list[str] = field(default_factory=list)  # the remarks that have been printed

    @classmethod
    def recall(cls) -> "Memory":
        with suppress(OSError, ValueError, TypeError):
            if folder := private_folder():
                return cls(**json.loads((folder / FILE_NAME).read_bytes()))
        return cls()

    def save(self) -> None:
        with suppress(OSError, RefcheckError):
            if folder := private_folder():
                write_atomically(folder / FILE_NAME, json.dumps(asdict(self)).encode())
