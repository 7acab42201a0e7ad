"""`cite`, the requests of `fix`, the API for writing tools, and the server for assistants."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry, wrong
from services import Paper

import refcheck
from refcheck.judge.publication import is_published

ROOT = Path(__file__).parent.parent
BOOK = Paper("Otters of the north", ["Marta Quill"], 1998, isbn="9780306406157", held_by=("openlibrary",))
ARTICLE = replace(KELP, pmid="222", held_by=("crossref", "openalex", "medline"))
APA = f"Quill, M., Osei, G., & Vark, L. (2011). {OTTERS.title}. {OTTERS.venue}, 9(3), 379-423."


@pytest.fixture(autouse=True)
def held(services):
    services.papers += [OTTERS, ARTICLE, LATTICE, LATTICE_PREPRINT, BOOK]


@pytest.mark.parametrize(
    ("query", "paper"),
    [
        ("https://doi.org/10.5000/OTTERS", OTTERS),
        (OTTERS.title.upper(), OTTERS),
        (APA, OTTERS),
        (f"Quill M. {OTTERS.title}", OTTERS),
        ("PMID: 222", KELP),
        ("ISBN 0-306-40615-2", BOOK),
        ("arXiv:2106.01234v2", LATTICE),
        (LATTICE.title, LATTICE),
    ],
)
def test_each_kind_of_query_gives_an_entry_that_checks_as_correct(run, query, paper):
    outcome = run("cite", query)
    [reference] = refcheck.parse(outcome.stdout)
    assert (outcome.exit_code, reference.title, reference.venue, reference.year) == (
        0,
        paper.title,
        paper.venue,
        paper.year,
    )
    assert check_one(outcome.stdout).verdict == check_one(run("cite", "-f", "csl", query).stdout).verdict == "correct"


@pytest.mark.parametrize(
    "query", [OTTERS.title.replace("otters", "seals"), APA.replace("otters", "seals"), "10.5000/x"]
)
def test_with_no_sure_match_there_is_no_entry(run, query):
    outcome = run("cite", query)
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert (OTTERS.title in outcome.stderr) == ("seals" in query)


def test_two_works_with_one_title_are_both_candidates(services):
    services.papers.append(replace(INVENTED, title=OTTERS.title, doi="10.5000/other"))
    found = refcheck.cite(OTTERS.title)
    assert (found.record, len(found.candidates)) == (None, 2)


def test_a_failure_is_not_an_absence(run, services):
    services.faults["all"] = "500"
    assert run("cite", OTTERS.doi).exit_code == 3


def test_add_appends_once_under_a_free_key(run, write):
    before = entry(LATTICE_PREPRINT, "quill2018tidal").replace("\n", "\r\n").encode("utf-16")
    bib = write("refs.bib", before)
    for _ in range(2):
        assert run("cite", OTTERS.doi, LATTICE.title, "--add", bib).exit_code == 0
    assert bib.read_bytes().startswith(before)
    assert [reference.key for reference in refcheck.read(bib)] == ["quill2018tidal", "quill2018tidal-2"]


@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs TeX")
def test_an_entry_compiles_whatever_its_record_holds(write):
    title = r"50% of {R&D} in β_1 ≥ #2: \input ~ ^ 水獭 ą"
    record = refcheck.Record(
        source="x", kind="article", title=title, venue="A & B", year=2018, authors=(refcheck.Name("Đąb", "Ö"),)
    )
    write("refs.bib", refcheck.as_bibtex(record))
    write(
        "m.tex",
        r"\documentclass{article}\begin{document}\nocite{*}\bibliographystyle{plain}\bibliography{refs}\end{document}",
    )
    latex = ["pdflatex", "-interaction=batchmode", "m"]
    assert [subprocess.run(step, capture_output=True).returncode for step in (latex, ["bibtex", "m"], latex)] == [
        0,
        0,
        0,
    ]


def test_replace_keeps_the_key_and_other_fields_and_is_a_diff_first(run, write):
    text = entry(
        LATTICE, "mine", "article", booktitle=None, journal="Nature", volume=3, author="Al Other", keywords="moe"
    )
    bib = write("refs.bib", text + entry(KELP, "b"))
    assert "+  booktitle = {ICLR}" in run("fix", bib, "--replace", "mine").stdout
    assert bib.read_text().startswith(text)
    assert run("fix", bib, "--replace", "mine", "--write").exit_code == 0
    assert bib.read_text().startswith("@inproceedings{mine,")
    assert bib.read_text().endswith(entry(KELP, "b"))
    assert ("{moe}" in bib.read_text(), "volume = {3}" in bib.read_text(), run(bib).exit_code) == (True, False, 0)


@pytest.mark.parametrize("key", ["a", "absent"])
def test_replace_needs_an_entry_with_a_record(run, write, key):
    assert run("fix", write("refs.bib", entry(INVENTED)), "--replace", key, "--write").exit_code == 2


@pytest.mark.parametrize("layout", [str, lambda text: " ".join(text.split()).replace(", }", "}")])
def test_preprints_move_and_dois_are_added_on_request(run, write, layout):
    bib = write(
        "refs.bib", layout(entry(LATTICE_PREPRINT, "p", journal="arXiv preprint")) + "\n" + layout(entry(OTTERS))
    )
    assert not run("fix", bib).stdout
    run("fix", bib, "--published", "--add-dois", "--write")
    moved, completed = refcheck.read(bib)
    assert (moved.key, moved.venue, moved.year, completed.doi) == ("p", "ICLR", 2022, OTTERS.doi)
    assert not run("fix", bib, "--published", "--add-dois").stdout


@pytest.mark.parametrize("venue", ["CoRR", "https://otters.example", "Zenodo", "Shore Institutional Repository"])
def test_a_repository_is_no_venue(venue):
    assert not is_published(refcheck.Record(source="openalex", kind="article", venue=venue, doi="10.5000/x"))


def test_one_work_under_two_keys(run, write):
    bib = write("refs.bib", entry(LATTICE) + entry(LATTICE_PREPRINT, "b") + entry(OTTERS, "c") + entry(KELP, "d"))
    assert [(problem.code, problem.key) for problem in refcheck.check(bib).problems] == [("duplicate_work", "b")]
    assert (run(bib).exit_code, run(bib, "--fail-on", "duplicate_work").exit_code) == (0, 1)


def test_references_built_by_hand_are_read_as_typed_ones_are():
    report = refcheck.check(
        [
            refcheck.Reference(title=LATTICE.title, arxiv="2106.01234v1"),
            refcheck.Reference(title=OTTERS.title, doi="https://doi.org/10.5000/KELP"),
            refcheck.Reference(title=OTTERS.title, authors=OTTERS.authors, year="2018", venue=OTTERS.venue, volume=3),
            {"title": OTTERS.title, "author": OTTERS.authors, "year": 2011},
        ]
    )
    assert [(result.verdict, wrong(result)) for result in report] == [
        ("correct", set()),
        *(("partial", {name}) for name in ("doi", "volume", "year")),
    ]
    assert [result.as_json() for result in report] == json.loads(report.render("json"))["references"]


def test_a_formatted_reference_beside_bibtex_is_read():
    assert [reference.year for reference in refcheck.parse(f"{entry(KELP)}\n{APA}\n")] == [2019, 2011]


def test_text_without_references_is_an_empty_bibliography():
    assert len(refcheck.parse("Thanks, that is all for today.")) == len(refcheck.parse("")) == 0


def test_results_come_as_they_settle_and_stopping_stops_the_requests(services):
    check_one(entry(OTTERS))
    services.faults["all"], asked = "hang", len(services.requests)
    results = refcheck.check_each(refcheck.parse(entry(INVENTED, "slow") + entry(OTTERS, "known")))
    assert next(results).key == "known"
    results.close()
    assert len(services.requests) <= asked + 2


def test_progress_is_told_each_change_once():
    calls = []
    refcheck.check(refcheck.parse(entry(INVENTED) + entry(OTTERS, "b")), progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


def test_the_writing_tool_in_the_docs():
    example = ROOT / "examples" / "writing_tool.py"
    assert example.read_text() in (ROOT / "docs" / "api.md").read_text()
    output = subprocess.run([sys.executable, example, KELP.doi], input=APA, capture_output=True, text=True).stdout
    assert output.startswith("line 1: partial\n")
    assert [reference.year for reference in refcheck.parse(output)] == [2018, 2019]


def test_the_server_with_the_sdks_client(write):
    command = StdioServerParameters(command=sys.executable, args=["-m", "refcheck", "mcp"], env=dict(os.environ))

    async def call(*calls):
        async with Client(command) as client:
            return [await client.call_tool(*arguments) for arguments in calls]

    checked, path, cited, empty = asyncio.run(
        call(
            ("check_references", {"text": entry(OTTERS, volume=9) + entry(INVENTED, "b") + entry(KELP, "c")}),
            ("check_references", {"text": str(write("refs.bib", entry(OTTERS)))}),
            ("cite", {"query": OTTERS.doi}),
            ("cite", {"query": " "}),
        )
    )
    invented, partial = checked.structured_content["findings"]
    assert (invented["status"], partial["wrong"]) == ("fabricated", {"volume": {"cited": "9", "found": "41"}})
    assert (path.structured_content["passed"], path.structured_content["findings"]) == (False, [])
    assert cited.structured_content["bibtex"].startswith("@article{quill2018tidal,")
    assert empty.is_error
