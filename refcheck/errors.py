"""The failures that a user can cause and mend. The command turns each into exit code 2."""


class RefcheckError(Exception):
    """Bad usage or bad input. The message says what to change."""


class ReadError(RefcheckError):
    """A file that cannot be read at all."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")
        self.file, self.cause, self.line = file, cause, line

    def __reduce__(self) -> tuple[type, tuple[str, str, int | None]]:
        return type(self), (self.file, self.cause, self.line)  # it crosses between processes


class NoReferencesError(ReadError):
    """A sound file that has no references in it."""


class MissingExtraError(RefcheckError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra: in a clone of refcheck, run pip install ".[{extra}]"')
