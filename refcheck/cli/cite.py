import json
import sys
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.citing import find_works
from refcheck.cli.shared import PATH, settings_from, source_options, warn
from refcheck.errors import RefcheckError
from refcheck.gate.splicing import encoded_like
from refcheck.judge.fields import is_the_cited_work, judge_against
from refcheck.model import Found, Record, Reference
from refcheck.readers import parse
from refcheck.readers.files import decode, read_bytes
from refcheck.report.entries import as_bibtex, as_csl, key_for
from refcheck.report.wording import link_of, one_line, shortened
from refcheck.text.inert import inert
from refcheck.writing import alone_with, refuse_if_read_only, write_atomically

_QUOTED_CHARS = 80


@click.command()
@click.argument("queries", nargs=-1, required=True, metavar="QUERY...")
@click.option("-f", "--format", type=click.Choice(("bibtex", "csl")), default="bibtex", help="Default: bibtex.")
@click.option("--add", type=PATH, metavar="FILE.bib", help="Append each entry, unless the work is there already.")
@source_options
def cite(queries: tuple[str, ...], format: str, add: Path | None, **options: Any) -> None:
    """Print the entry for each DOI, arXiv id, PMID, ISBN, title or pasted reference. Put each in quotation marks.

    Every value comes from a record, and the published version is preferred.

    Exit codes: 0 each was found; 1 one has no sure match, and its candidates are on standard error; 3 a source failed.
    """
    started = time.monotonic()
    if add and (add.suffix.lower() != ".bib" or format != "bibtex"):
        raise RefcheckError("--add takes a .bib file, and writes BibTeX")
    found = find_works(queries, settings_from(options, [add] if add else []), find_lock(add), started)
    records = list(dict.fromkeys(answer.record for answer in found if answer.record))
    for answer in found:
        _explain(answer)
    keyed = _append(records, add) if add else _with_keys(records, [])
    if format == "bibtex":
        click.echo("\n".join(as_bibtex(record, key) for key, record in keyed.items()), nl=False)
    elif keyed:
        click.echo(json.dumps([as_csl(record, key) for key, record in keyed.items()], indent=2))
    missing = [answer for answer in found if not answer.record]
    sys.exit(1 if any(answer.complete for answer in missing) else 3 if missing else 0)


def _explain(answer: Found) -> None:
    query = shortened(answer.query, _QUOTED_CHARS)
    if not answer.record:
        click.echo(inert(f"refcheck: no sure match for “{query}”: {answer.reason}"), err=True)
    elif answer.record.retracted:
        warn(f"“{query}” has been retracted")
    for candidate in answer.candidates:
        click.echo(inert(f"    candidate: {one_line(candidate)} {link_of(candidate)}"), err=True)


def _with_keys(records: Sequence[Record], taken: Sequence[str]) -> dict[str, Record]:
    keyed: dict[str, Record] = {}
    for record in records:
        keyed[key_for(record, [*taken, *keyed])] = record
    return keyed


def _append(records: Sequence[Record], path: Path) -> dict[str, Record]:
    """Returns those that were new."""
    refuse_if_read_only(path)
    with alone_with(path):
        data = read_bytes(path) if path.exists() else b""
        decoded = decode(data, str(path))
        there = parse(decoded.text, str(path))
        new = []
        for record in records:
            if same := next((reference for reference in there if _is_entry_for(reference, record)), None):
                click.echo(inert(f"refcheck: already in {path} as '{same.key}'"), err=True)
            else:
                new.append(record)
        keyed = _with_keys(new, [*(k for r in there for k in (r.key, *r.aliases)), *(p.key for p in there.problems)])
        if keyed:
            gap = "" if not decoded.exact else "\n" if decoded.exact.endswith("\n") else "\n\n"
            added = gap + "\n".join(as_bibtex(record, key) for key, record in keyed.items())
            added = added.replace("\n", "\r\n") if "\r\n" in decoded.exact else added
            write_atomically(path, encoded_like(data, decoded, decoded.exact + added))
            click.echo(inert(f"refcheck: added {', '.join(keyed)} to {path}"), err=True)
    return keyed


def _is_entry_for(reference: Reference, record: Record) -> bool:
    fields = judge_against(reference, record, date.today())
    return bool(fields) and is_the_cited_work(fields)
