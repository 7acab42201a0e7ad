"""Nothing of the user's is written over."""

import subprocess
import sys
from pathlib import Path

import pytest
from samples import OTTERS, entry

from refcheck.report import FORMATS

GENERATE = ("study", "generate", "--url", "http://127.0.0.1:9/v1", "--model", "m")


@pytest.fixture(autouse=True)
def bib(services, write):
    services.papers = [OTTERS]
    return write("a.bib", entry(OTTERS, volume="9"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_replaces_an_empty_file_or_an_earlier_report(run, write, format):
    write("out", "")
    assert [run("a.bib", "-f", format, "-o", "out").exit_code for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("command", [("a.bib",), ("index", "a.bib"), GENERATE])
@pytest.mark.parametrize(
    "text", ["# A submission\n", "## refcheck\n\n1 reference: 1 correct\n\nMy notes on it\n", '[{"title": "Mine"}]']
)
def test_no_command_replaces_any_other_file(run, write, command, text):
    outcome = run(*command, "-o", path := write("s1.md", text))
    assert (outcome.exit_code, path.read_text()) == (2, text)
    assert "refcheck did not write it" in outcome.stderr


def test_a_study_keeps_a_page_of_the_users(run, write):
    page = write("out/report.html", "<p>Mine</p>")
    assert (run("study", "analyze", "a.bib", "-o", "out").exit_code, page.read_text()) == (2, "<p>Mine</p>")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("options", [[], ["-f", "json"], ["-o", "/dev/full"], ["--summary", "/dev/full"]])
def test_a_full_disk_is_a_clear_error(options):
    with Path("/dev/null" if "/dev/full" in options else "/dev/full").open("w") as output:
        done = subprocess.run(
            [sys.executable, "-m", "refcheck", "a.bib", *options], stdout=output, stderr=subprocess.PIPE
        )
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert b"no space left" in done.stderr
