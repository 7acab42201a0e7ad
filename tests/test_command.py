import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import INVENTED, KELP, OTTERS, entry

import refcheck
from refcheck.report import FORMATS

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def papers(services):
    services.papers = [OTTERS, KELP]


@pytest.mark.parametrize("name", ["paper.bib", "paper.json", "paper.txt"])
def test_the_examples_need_no_network(services, name):
    report = refcheck.check(EXAMPLES / name, library=EXAMPLES / "library.json", closed_world=True)
    assert [(result.verdict, result.score) for result in report] == [("correct", 2), ("partial", 1), ("fabricated", 0)]
    labels = [report[1].fields[name].label for name in ("title", "year", "authors", "venue")]
    assert labels == ["correct", "correct", "partial", "fabricated"]
    assert (report[2].reason, services.requests) == ("not_in_library", [])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("text", "code"), [(entry(OTTERS), 0), (entry(OTTERS, year=2011), 1), ("@article{a, title = {", 1)]
)
def test_the_exit_code_is_the_same_in_every_format(run, write, format, text, code):
    assert run(write("a.bib", text), "--format", format).exit_code == code


def test_fail_on(run, write):
    path = write("a.bib", entry(OTTERS, year=2011) + entry(INVENTED, "b", type="book"))
    codes = [run(path, "--fail-on", names).exit_code for names in ("fabricated", "fabricated,unverified", "typo")]
    assert codes == [0, 1, 2]


def test_directories_standard_input_and_repeated_keys(run, write):
    write("one/a.bib", entry(OTTERS) + entry(KELP))
    write("one/deep/b.bib", entry(KELP, "b"))
    report = json.loads(run("one", "-", "-f", "json", input=entry(OTTERS, "piped")).stdout)
    assert [reference["key"] for reference in report["references"]] == ["a", "a", "b", "piped"]
    assert [problem["code"] for problem in report["problems"]] == ["duplicate_key"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.bib"], "gone.bib: no such file"),
        (["prose.txt"], "prose.txt: no references found"),
        (["a.bib", "--closed-world"], "needs a --library"),
        (["a.bib", "-o", "a.bib"], "a.bib exists, and refcheck did not write it"),
        (["a.bib", "--summary", "chapter.tex"], "chapter.tex is an input"),
        (["a.bib", "-o", "nowhere/report.json"], "no such folder"),
        (["a.bib", "--mailto", "me"], "not an e-mail address"),
    ],
)
def test_bad_usage_exits_2_before_any_request(services, run, write, arguments, message):
    write("a.bib", entry(OTTERS))
    write("chapter.tex", "Years of work")
    write("prose.txt", "Dear editor, thank you for your patience.")
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout, services.requests) == (2, "", [])
    assert message in outcome.stderr


def test_exit_0_never_means_that_nothing_was_read(run, write):
    outcome = run(write("a.bib", "% nothing yet\n"))
    assert (outcome.exit_code, outcome.stderr) == (
        2,
        "refcheck: error: a.bib: has no entries, so nothing was checked\n",
    )
    assert run("a.bib", write("b.bib", entry(OTTERS))).exit_code == 0
    unsplit = run(write("a.txt", "1. otters and so on, pp. 1-9, 2018 and more besides\n"))
    assert (unsplit.exit_code, "nothing was checked" in unsplit.stdout) == (1, True)


def test_a_console_that_cannot_show_a_name_loses_no_results(write):
    command = [sys.executable, "-m", "refcheck", write("a.bib", entry(OTTERS, author="Łukasz Żak"))]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp437"})
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"1 partial" in done.stdout


def test_a_warm_run_does_not_import_the_http_clients(run, write):
    run(write("a.bib", entry(OTTERS)))
    program = "import refcheck, sys; refcheck.check('a.bib'); print({'requests', 'habanero'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_several_bibliographies_share_one_check():
    assert len(refcheck.check([refcheck.parse(entry(OTTERS)), refcheck.parse(entry(KELP))])) == 2
    with pytest.raises(refcheck.RefcheckError, match="strings or whole numbers"):
        refcheck.check(refcheck.Reference(title="Otters", year=[2018]))


def test_text_given_in_place_of_a_path_is_explained():
    with pytest.raises(refcheck.RefcheckError, match=r"check\(parse\(text\)\)"):
        refcheck.check(entry(OTTERS))


@pytest.mark.parametrize(("name", "table"), [("refcheck.toml", ""), ("pyproject.toml", "[tool.refcheck]\n")])
def test_flags_beat_the_settings_file(run, write, name, table):
    write(name, table + 'fail-on = ["fabricated"]\n')
    path = write("sub/a.bib", entry(OTTERS, year=2011))
    assert (run(path).exit_code, run(path, "--fail-on", "partial").exit_code) == (0, 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('openalex-url = "https://example.invalid"', "refcheck.toml:2: unknown setting 'openalex-url'"),
        ('api_key = "sesame"', "a key belongs in the environment"),
        ('offline = "yes"', "refcheck.toml:2: 'offline' must be true or false"),
        ('fail-on = "typo"', "refcheck.toml:2: cannot fail on 'typo'"),
        ("offline", "invalid TOML"),
    ],
)
def test_a_bad_setting_is_an_error(run, write, line, message):
    write("refcheck.toml", "# ours\n" + line)
    outcome = run(write("a.bib", entry(OTTERS)))
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert "sesame" not in outcome.stderr
