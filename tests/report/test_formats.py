import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from samples import INVENTED, KELP, OTTERS, entry

import refcheck
from refcheck.report import FORMATS

ROOT = Path(__file__).parents[2]
HOSTILE = "Tides <script>alert(1)</script> [a](https://example.org) | @all \x9b2J\n::error::100% sure"


@pytest.fixture
def bib(services, write):
    services.papers = [OTTERS, replace(KELP, crossref={"updated-by": [{"type": "retraction"}]})]
    entries = entry(OTTERS, volume="9") + entry(KELP, "b") + entry(INVENTED, "c") + entry(INVENTED, "d", type="book")
    return write("my refs.bib", entries + entry(OTTERS, "e") + "@article{f, title = {")


def test_text_shows_problems_and_with_v_everything(run, bib):
    text = run(bib).stdout
    assert re.findall(r"^my refs.bib:\d+: (\w+)", text, re.M) == [
        "error",
        "fabricated",
        "retracted",
        "partial",
        "unverified",
        "warning",
    ]
    assert "my refs.bib:1: partial: a: wrong volume\n" in text
    assert "      cited   9\n      found   41 (Crossref)\n    record    https://doi.org/10.5000/otters\n" in text
    assert re.search(r"250 citations \(OpenAlex, [\d-]+\), transition regime", run(bib, "-v").stdout)
    assert text.endswith("5 references: 2 correct, 1 partial, 1 fabricated, 1 unverified, 1 retracted, 1 unreadable\n")
    assert "correct: e" not in text
    assert "correct: e" in run(bib, "-v").stdout


def test_only_a_terminal_gets_colour(run, bib):
    assert "\x1b[" in run(bib, color=True).stdout
    assert "\x1b[" not in run(bib).stdout + run(bib, color=True, env={"NO_COLOR": "1"}).stdout


def test_json(run, bib):
    report = json.loads(run(bib, "-f", "json").stdout)
    first = report["references"][0]
    assert (report["schema"], report["complete"], report["problems"][0]["line"]) == (1, True, 46)
    assert first["fields"]["volume"] == {
        "label": "fabricated",
        "cited": "9",
        "found": "41",
        "source": "crossref",
        "note": None,
        "minor": False,
        "difference": "other_number",
    }
    assert (first["score"], first["citations"]["expected_fidelity"], first["similarity"]) == (1, 0.63, None)


def test_annotations_point_at_the_wrong_field(run, bib):
    assert "::error file=my refs.bib,line=6,title=refcheck partial::a: volume" in run(bib, "-f", "github").stdout
    results = json.loads(run(bib, "-f", "sarif").stdout)["runs"][0]["results"]
    levels = {result["ruleId"]: result["level"] for result in results}
    assert levels == dict.fromkeys(("unreadable_entry", "partial", "retracted", "fabricated"), "error") | {
        "unverified": "warning",
        "duplicate_work": "warning",
    }
    assert results[2]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20refs.bib"},
        "region": {"startLine": 6},
    }


@pytest.mark.skipif(not os.environ.get("SARIF_SCHEMA"), reason="needs the path of the 2.1.0 schema in SARIF_SCHEMA")
@pytest.mark.parametrize("fault", [None, "500"])
def test_sarif_follows_its_schema(services, run, bib, fault):
    services.faults["all"] = fault
    validator = jsonschema.Draft7Validator(json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))
    assert list(validator.iter_errors(json.loads(run(bib, "-f", "sarif").stdout))) == []


def test_the_summary_is_appended(run, write, bib):
    summary = write("summary.md", "Earlier step\n")
    run(bib, "--summary", summary)
    assert summary.read_text().startswith("Earlier step\n## refcheck")
    assert "| my refs.bib:1 | a | **partial** |" in summary.read_text()


@pytest.mark.parametrize("format", FORMATS)
def test_text_stays_text(format):
    reference = refcheck.Reference(key=HOSTILE, file=HOSTILE, title=HOSTILE, line=1)
    record = refcheck.Record(source="library", title=HOSTILE, url="javascript:alert(1)")
    fields = {"title": refcheck.FieldResult("partial", HOSTILE, HOSTILE + "!", "library", HOSTILE)}
    text = refcheck.Report((refcheck.Result(reference, "partial", fields, record=record),)).render(format)
    assert "\x9b" not in text
    assert "\n::error::" not in text
    if format in ("markdown", "html"):
        assert not re.search("<script|javascript:", text)
    if format in ("markdown", "sarif"):
        assert "[a](" not in text


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_documented_workflows_use_the_action_rightly(write):
    shutil.copy(ROOT / "action.yml", "action.yml")
    subprocess.run(["git", "init", "-q"], check=True)
    workflows = re.findall(r"(?s)```yaml\n(on:.*?)```", (ROOT / "docs" / "gate.md").read_text())
    for number, workflow in enumerate(workflows):
        write(f".github/workflows/{number}.yml", re.sub(r"OWNER/refcheck@\w+", "./", workflow))
    # actionlint reads an action's inputs but not its steps, so those are given to it as a job.
    inputs, _, steps = (ROOT / "action.yml").read_text().partition("runs:\n  using: composite\n")
    declared = re.sub(r"(?m)^    default:", "    type: string\n    default:", inputs[inputs.index("inputs:") :])
    head = (
        "on:\n  workflow_call:\n"
        + re.sub("(?m)^(?=.)", "    ", declared)
        + "jobs:\n check:\n  runs-on: ubuntu-latest\n"
    )
    write(".github/workflows/steps.yml", head + steps)
    done = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (len(workflows), done.returncode, done.stdout) == (2, 0, "")


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_low_count_is_a_warning_only_beside_a_field_in_doubt(services, run, write, format):
    services.papers = [KELP]
    sound, doubted = (run(write("a.bib", entry(KELP, volume=n)), "-v", "-f", format).stdout for n in (KELP.volume, 9))
    assert ("0 citations" in sound, "invent details" in sound) == (True, False)
    assert "check its volume" in doubted
