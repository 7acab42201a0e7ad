import sys
from typing import Any

import click

from refcheck.cli.shared import PATH, colour, settings_from
from refcheck.profiles import profile_of
from refcheck.sources.probes import PROBES, run_probes
from refcheck.sources.routes import Routes
from refcheck.text.inert import inert


@click.command()
@click.option("--mailto", metavar="ADDRESS", help="Your address; Crossref answers faster. Also REFCHECK_MAILTO.")
@click.option("--cache-dir", type=PATH, help="Only to share the rate limits: no cached answer is used.")
def doctor(**options: Any) -> None:
    """Ask each service about works whose answers are known, and show what passed. It costs 21 OpenAlex credits.

    Exit codes: 0 all passed; 3 something failed.
    """
    settings = settings_from(options, ())
    routes, failures = Routes(settings), []
    for probe, seconds, failure in run_probes(routes):
        status = click.style("FAILED", fg="red", bold=True) if failure else click.style("passed", fg="green")
        click.echo(f"{status}  {profile_of(probe.source).name:<13}{probe.shape:<23}{seconds:4.1f} s", color=colour())
        failures += [failure] if failure else []
    click.echo(f"\n{len(PROBES) - len(failures)} of {len(PROBES)} passed.")
    credits = routes.credits_left
    click.echo(f"OpenAlex credits left today: {'unknown' if credits is None else f'{credits:,}'}. A search costs 10.")
    given = {
        "OPENALEX_API_KEY": settings.openalex_key,
        "NCBI_API_KEY": settings.ncbi_key,
        "contact address": settings.mailto,
    }
    click.echo("; ".join(f"{name}: {'set' if value else 'not set'}" for name, value in given.items()) + ".")
    for failure in dict.fromkeys(failures):
        click.echo(inert(str(failure)))
    sys.exit(3 if failures else 0)
