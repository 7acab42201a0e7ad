"""Options and output that several subcommands have in common."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from refcheck.model import Bibliography, Report
from refcheck.settings import Settings, load_settings
from refcheck.text.inert import inert

if TYPE_CHECKING:
    from refcheck.checking import Checked, Progress
    from refcheck.resolve.lock import Lock

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
_SECONDS_BEFORE_A_BAR = 1


def flag(name: str, help: str) -> Callable[[F], F]:
    """None when it is not given, so that the settings file has its say."""
    return click.option(name, is_flag=True, default=None, help=help)


def source_options(command: F) -> F:
    for option in (
        click.option("--cache-dir", type=PATH, help="Where evidence is cached. Also REFCHECK_CACHE_DIR."),
        click.option(
            "--mailto", metavar="ADDRESS", help="Your address; Crossref answers faster. Also REFCHECK_MAILTO."
        ),
        click.option("--timeout", type=float, metavar="SECONDS", help="Stop asking, and report what is known by then."),
        flag("--refresh", "Ask the services again, whatever is cached or locked."),
        flag("--offline", "Use only the lock, the cache and libraries."),
        flag("--closed-world", "Call whatever is not in a library fabricated, and use no network."),
        click.option("--library", type=PATH, multiple=True, help="Trusted records: BibTeX, CSL-JSON or an index."),
    ):
        command = option(command)
    return command


cited_in_option = click.option("--cited-in", type=PATH, multiple=True, help="Only what this document cites.")


def settings_from(options: Mapping[str, Any], files: Sequence[Path]) -> Settings:
    return load_settings({name: value for name, value in options.items() if value != ()}, files[0] if files else None)


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    """On a terminal, once the work has proved slow."""
    started = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() - started > _SECONDS_BEFORE_A_BAR:
                bars.append(stack.enter_context(click.progressbar(length=total, label=label, file=sys.stderr)))
            for bar in bars:
                bar.update(done - bar.pos)

        yield show


def checked(bibliography: Bibliography, settings: Settings, lock: "Lock", started: float | None = None) -> "Checked":
    from refcheck.checking import run_check  # the hook shares these options, and often needs no check

    with progress_bar("Checking") as progress:
        outcome = run_check(bibliography, settings, lock, progress, started)
    for warning in outcome.report.warnings:
        warn(warning)
    return outcome


def warn(message: str) -> None:
    click.echo(f"refcheck: warning: {inert(message)}", err=True)


def colour() -> bool | None:
    """None leaves it to click, which colours only a terminal."""
    return False if os.environ.get("NO_COLOR") else None


def show_text(report: Report, verbose: bool = False) -> None:
    from refcheck.report.text import styled

    click.echo(styled(report, verbose), nl=False, color=colour())
