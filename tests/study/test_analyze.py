import csv
import json
import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from samples import INVENTED, OTTERS, check_one, entry
from study_samples import INTERCEPT, SLOPE, planted, row

from refcheck import similarity
from refcheck.study.page import study_page
from refcheck.study.rows import row_of
from refcheck.study.statistics import analyse


def test_planted_parameters_are_recovered():
    fit = analyse(planted(20_000))["logistic"]
    assert (fit["intercept"], fit["slope"]) == (pytest.approx(INTERCEPT, abs=0.1), pytest.approx(SLOPE, abs=0.02))
    assert fit["inflection_citations"] == pytest.approx(math.exp(-INTERCEPT / SLOPE), rel=0.05)
    assert fit["p_slope"] < 0.001


@pytest.mark.parametrize("cosine", [lambda n: 0.9 - n / 100 + n % 2 / 50, lambda n: 0.7 + n % 2 / 10 + n / 2000])
def test_a_slope_that_is_not_significantly_positive_has_no_turning_point(cosine):
    rows = [row(citations=2**n, cosine=cosine(n)) for n in range(12)]
    numbers = analyse(rows)
    assert numbers["logistic"]["inflection_citations"] is None
    assert "not significantly positive" in study_page("a.json", rows, numbers)


def test_a_suspect_reference_scores_0_and_is_counted():
    rows = [row_of(check_one(entry(INVENTED)))]
    assert (rows[0].verdict, rows[0].score, rows[0].citations) == ("suspect", 0, 0)
    assert "The 1 suspect" in study_page("a.json", rows, analyse(rows))


def test_a_planted_line_is_recovered():
    fit = analyse([row(citations=2**n, cosine=0.5 + 0.03 * math.log(2**n)) for n in range(12)])["correlation"]
    assert [fit[name] for name in ("n", "r", "intercept", "slope")] == pytest.approx([12, 1, 0.5, 0.03])


def test_the_median_split_counts_the_fabricated_and_leaves_out_the_unknown():
    low, high = [row(0, 0), row(0, 0), row(1, 5)], [row(1, 15), row(2, 20), row(2, 900)]
    numbers = analyse([*low, *high, row(None), row(2, None)])
    split = numbers["median_split"]
    expected = [10, 1 / 3, 5 / 3, -math.sqrt(8), 4, 0.02371]
    assert [split[name] for name in ("median", "mean_low", "mean_high", "t", "df", "p")] == pytest.approx(
        expected, 1e-3
    )
    assert numbers["left_out"] == {"unverified": 1, "unknown_citations": 1, "zero_citations": 0}


def test_domains_have_t_intervals():
    alone, three = analyse([row(0), row(1), row(2), row(2, domain="kelp")])["domains"]
    assert (alone["interval"], three["interval"]) == (None, pytest.approx([1 - 2.484, 1 + 2.484], abs=0.001))


def test_an_empty_field_is_an_abstention():
    numbers = analyse([row(1, pages="fabricated", issue="empty", volume="unchecked"), row()])
    assert [field["error_rate"] for field in numbers["fields"]] == [0] * 6 + [0.5]
    assert [score["score"] for score in numbers["rubric"]] == pytest.approx([11 / 13, 10 / 13, 8 / 13, 2 / 13])


@pytest.mark.parametrize("rows", [[], [row(None)], planted(4), [row()] * 20])
def test_too_few_points_give_a_sentence(rows):
    numbers = analyse(rows)
    for name in ("median_split", "correlation", "logistic"):
        assert numbers[name]["note"] in study_page("a.json", rows, numbers)
    assert "NaN" not in json.dumps(numbers)


def test_the_command_writes_three_files(services, run, write, monkeypatch):
    model = SimpleNamespace(encode=lambda texts, **options: np.ones((len(texts), 1)))
    monkeypatch.setattr(similarity, "load_model", lambda: model)
    services.papers = [OTTERS]
    records = [
        {"author": paper.authors, "title": paper.title, "year": paper.year, "journal": paper.venue, "domain": "=1+1"}
        for paper in (OTTERS, INVENTED)
    ]
    assert run("study", "analyze", write("a.json", json.dumps(records)), "-o", "out").exit_code == 0
    rows = csv.DictReader(Path("out/rows.csv").read_text().splitlines())
    cells = [(row["domain"], row["score"], row["citations"], row["cosine"], row["pages_label"]) for row in rows]
    assert cells == [("'=1+1", "2", "250", "1.0", "empty"), ("'=1+1", "0", "0", "", "empty")]
    assert json.loads(Path("out/statistics.json").read_text())["verdicts"] == {"correct": 1, "fabricated": 1}
    assert "Fabricated references count as 0 citations" in Path("out/report.html").read_text("utf-8")
