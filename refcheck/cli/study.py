import json
import sys
from pathlib import Path
from typing import Any

import click

from refcheck.checking import find_lock
from refcheck.cli.shared import PATH, checked, progress_bar, settings_from, source_options, warn
from refcheck.errors import MissingExtraError, ReadError, RefcheckError
from refcheck.readers import read
from refcheck.readers.files import read_text
from refcheck.report.wording import summary_line
from refcheck.study.prompts import TOPICS
from refcheck.study.rows import as_csv, row_of
from refcheck.text.inert import inert
from refcheck.writing import refuse_to_lose, write_atomically


@click.group()
def study() -> None:
    """Measure a model's references."""


@study.command()
@click.option("--url", required=True, help="An OpenAI-compatible endpoint, as http://localhost:8080/v1.")
@click.option("--model", required=True, help="The model's name there.")
@click.option("-o", "--output", required=True, type=PATH, help="The JSON file to write.")
@click.option("--topic", multiple=True, help="A topic. Default: 20 in computer science.")
@click.option("--topics", type=PATH, help="A file with one topic on each line.")
@click.option("-n", "--count", default=5, show_default=True, type=click.IntRange(1), help="Papers on each topic.")
@click.option(
    "--rubric",
    type=click.FloatRange(0, 1, max_open=True),
    metavar="T",
    help="Tell the model that a wrong answer costs T/(1-T), a right one earns 1 and none 0.",
)
@click.option("--consistency", is_flag=True, help="Ask again about each title; keep it only if the answers agree.")
@click.option("--temperature", type=float, help="Default: the endpoint's.")
@click.option("--max-tokens", type=click.IntRange(1), help="Default: the endpoint's.")
def generate(
    url: str,
    output: Path,
    topic: tuple[str, ...],
    topics: Path | None,
    count: int,
    rubric: float | None,
    consistency: bool,
    **parameters: Any,
) -> None:
    """Ask a model for recent papers. The key, if any, comes from REFCHECK_MODEL_KEY.

    Raw answers are kept beside the output, and the same command resumes from them.
    """
    from refcheck.study import generate as generating
    from refcheck.study.chat import Chat, ChatError

    listed = [line.strip() for line in read_text(topics).split("\n") if line.strip()] if topics else []
    if topics and not listed:
        raise ReadError(str(topics), "has no topics")
    raw = output.with_suffix(".raw.jsonl")
    if not generating.is_generated(output, raw):
        refuse_to_lose(output)
    refuse_to_lose(raw)
    chat = Chat(url, {name: value for name, value in parameters.items() if value is not None}, raw)
    try:
        with progress_bar("Asking") as progress:
            chosen = list(dict.fromkeys([*topic, *listed])) or TOPICS
            generated = generating.generate(chat.ask, chosen, count, rubric, consistency, progress)
    except ChatError as error:
        click.echo(inert(f"refcheck: error: {error}; the same command resumes"), err=True)
        sys.exit(3)
    write_atomically(output, (json.dumps(generated.records, indent=1, ensure_ascii=False) + "\n").encode())
    if generated.without_references:
        warn(f"no references in the answers on: {', '.join(generated.without_references)} (see {raw})")
    dropped = f"; {generated.inconsistent} dropped as inconsistent" * consistency
    click.echo(inert(f"{output}: {len(generated.records)} references{dropped}"))


@study.command()
@click.argument("file", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="DIR", help="The folder to write to.")
@source_options
def analyze(file: Path, output: Path, **options: Any) -> None:
    """Check a file of references, and write report.html, statistics.json and rows.csv."""
    try:
        from refcheck.study.page import study_page
        from refcheck.study.statistics import analyse
    except ImportError:
        raise MissingExtraError("study analyze", "study") from None
    bibliography, settings = read(file), settings_from(options | {"similarity": True}, [file])
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RefcheckError(f"cannot make the folder {output}: {error.strerror}") from None
    for name in ("rows.csv", "statistics.json", "report.html"):
        refuse_to_lose(output / name)
    report = checked(bibliography, settings, find_lock(file)).report
    for problem in report.problems:
        warn(f"{problem.file}:{problem.line}: {problem.message}")
    rows = list(map(row_of, report))
    numbers = analyse(rows)
    write_atomically(output / "rows.csv", as_csv(rows).encode())
    write_atomically(output / "statistics.json", (json.dumps(numbers, indent=1) + "\n").encode())
    write_atomically(output / "report.html", study_page(file.name, rows, numbers).encode())
    click.echo(inert(f"{summary_line(report)}; see {output / 'report.html'}"))
    sys.exit(0 if report.complete else 3)
