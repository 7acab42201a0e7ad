"""The command. Each subcommand is a module, imported when it is used."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from refcheck.errors import RefcheckError
from refcheck.gate.git import top_of_repository
from refcheck.text.inert import inert
from refcheck.version import __version__

_COMMANDS = ("check", "cite", "fix", "screen", "lock", "accept", "hook", "index", "mcp", "doctor", "study")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"refcheck.cli.{cmd_name}"), cmd_name) if cmd_name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        implied = args[0] not in (*_COMMANDS, "-h", "--help", "--version") if args else top_of_repository()
        return super().parse_args(ctx, ["check", *args] if implied else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RefcheckError as error:
            click.echo(f"refcheck: error: {inert(str(error))}", err=True)
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:  # as when the disk behind standard output is full
            cause = (error.strerror or str(error)).lower()
            click.echo(inert(f"refcheck: error: {error.filename or 'cannot write the output'}: {cause}"), err=True)
            if not error.filename:
                sys.stdout = io.StringIO()  # or Python fails to flush it again on the way out
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("\nrefcheck: interrupted; what was fetched is kept", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="refcheck")
def command() -> None:
    """Tells you which references are real, and which of their fields are wrong.

    'refcheck paper.bib' is short for 'refcheck check paper.bib'. In a repository, 'refcheck' alone checks what the
    hook would.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # for consoles that cannot show every name
    gc.set_threshold(200_000, 50)  # nearly everything that a run makes lives to its end
    try:
        command(prog_name="refcheck")
    except SystemExit as ending:
        # Freeing every object takes a tenth of a warm run. Only other processes leave anything to tidy up.
        if isinstance(ending.code, int) and "multiprocessing" not in sys.modules and not sys.getprofile():
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(ending.code)
        raise
