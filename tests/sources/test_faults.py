import json
import time
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry

import refcheck
from refcheck.checking import run_check
from refcheck.evidence import Question
from refcheck.resolve import rounds
from refcheck.resolve.lock import Lock
from refcheck.settings import Settings, load_settings
from refcheck.sources import dblp
from refcheck.sources.pacing import Pacer
from refcheck.sources.routes import Routes
from refcheck.sources.service import status_error

SERVICES = ["crossref", "openalex", "dblp", "datacite", "doi.org"]
SOUND = entry(OTTERS, "a") + entry(KELP, "b", doi=KELP.doi) + entry(LATTICE, "c") + entry(LATTICE_PREPRINT, "d")


@pytest.fixture(autouse=True)
def papers(services):
    services.papers = [OTTERS, KELP, LATTICE, LATTICE_PREPRINT]


@pytest.mark.parametrize("fault", ["500", "429", "html", "garbled", "drop"])
@pytest.mark.parametrize("service", ["all", *SERVICES])
def test_no_fault_accuses_or_is_cached(services, service, fault):
    services.faults[service] = fault
    report = refcheck.check(refcheck.parse(SOUND))
    assert {result.verdict for result in report} <= {"correct", "unverified"}
    assert report.exit_code == (3 if report.summary["unverified"] else 0)
    services.faults.clear()
    assert refcheck.check(refcheck.parse(SOUND)).summary["correct"] == 4


@pytest.mark.parametrize("service", ["crossref", "dblp", "datacite"])
def test_a_failed_lookup_is_never_not_found(services, service):
    services.faults[service] = "500"
    result = check_one(entry(INVENTED))
    assert (result.verdict, result.reason) == ("unverified", "source_failed")


@pytest.mark.parametrize("service", ["crossref", "openalex"])
def test_other_sources_stand_in(services, service):
    services.faults[service] = "500"
    assert refcheck.check(refcheck.parse(SOUND)).summary["correct"] == 4


def test_with_everything_down_the_command_says_so_and_exits_3(services, run, write):
    services.faults["all"] = "drop"
    path = write("a.bib", SOUND)
    outcome = run(path)
    assert (outcome.exit_code, run(path, "--allow-incomplete").exit_code) == (3, 0)
    assert "could not be reached" in outcome.stderr
    assert "4 unverified (incomplete" in outcome.stdout


def test_a_spent_budget_is_not_waited_for_and_the_free_key_is_suggested(services):
    services.faults["openalex"] = "budget"
    report = refcheck.check(refcheck.parse(entry(INVENTED)))
    assert (report.exit_code, services.counts()["openalex"]) == (1, 1)
    assert "free key" in report.warnings[0]


def test_a_slow_service_is_heard_after_another_has_refused(services, monkeypatch):
    monkeypatch.setattr(rounds, "SECONDS_OF_SILENCE", 0)
    services.faults |= {"openalex": "budget", "all": lambda request: time.sleep(0.2)}
    assert check_one(entry(LATTICE)).verdict == "correct"


def test_a_passing_failure_is_retried(services):
    failures = iter(["500", "429"])
    services.faults["dblp"] = lambda request: next(failures, None)
    assert check_one(entry(LATTICE)).verdict == "correct"


def test_a_timeout_returns_what_is_known(services):
    services.faults["dblp"] = "hang"
    report = refcheck.check(refcheck.parse(entry(KELP, doi=KELP.doi) + entry(LATTICE, "c")), timeout=1.5)
    assert [result.reason for result in report] == [None, "source_failed"]
    assert "time ran out" in report.warnings[0]


def test_a_batch_that_is_refused_is_split(services):
    services.faults["openalex"] = lambda request: "400" if "|" in request["params"]["filter"] else None
    report = refcheck.check(refcheck.parse(entry(OTTERS) + entry(KELP, "b")))
    assert [result.citations.source for result in report] == ["openalex", "openalex"]


def test_a_crowded_search_proves_nothing(services):
    services.faults["openalex"] = (200, "application/json", json.dumps({"meta": {"count": 500}, "results": []}))
    assert check_one(entry(INVENTED)).reason == "suspect"
    assert check_one(entry(INVENTED, title="Pelagic squid")).reason == "ambiguous"


def test_a_search_that_was_cut_short_proves_nothing(services):
    body = {"meta": {"count": 0, "db_response_time_ms": 5001}, "results": []}
    services.faults["openalex"] = (200, "application/json", json.dumps(body))
    result = check_one(entry(INVENTED, journal="Journal of Lanterns"))
    assert (result.reason, "OpenAlex cut its search short" in result.notes[0]) == ("suspect", True)


def test_dblp_is_not_believed_if_it_loses_a_title_that_it_holds(services, monkeypatch):
    monkeypatch.setattr(dblp, "CANARY", "No such title at all")
    assert check_one(entry(LATTICE, title="An invented title about routing")).reason == "source_failed"


def test_questions_share_requests(services):
    services.papers = [
        replace(OTTERS, title=f"Otter census number {n} of the north", doi=f"10.5000/{n}") for n in range(60)
    ]
    report = refcheck.check(
        refcheck.parse("".join(entry(p, f"k{n}", doi=p.doi) for n, p in enumerate(services.papers)))
    )
    assert (report.summary["correct"], services.counts()) == (60, {"crossref": 2, "openalex": 1})


def test_punctuation_is_never_query_syntax(services):
    title = 'Guns, germs | "steel" OR !what?: type:x \\ * ~2 (maybe) } #'
    [result] = refcheck.check(replace(refcheck.parse(entry(LATTICE))[0], title=title))
    filters = [r["params"]["filter"].partition(":")[2] for r in services.requests if r["service"] == "openalex"]
    assert result.verdict == "fabricated"
    assert filters
    assert all(set(text) <= set("abcdefghijklmnopqrstuvwxyz2 ") for text in filters)


def test_the_key_goes_only_to_openalex_and_is_stored_nowhere(services, run, write, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENALEX_API_KEY", "sesame")
    path = write("a.bib", SOUND + entry(INVENTED, "e"))
    shown = run("lock", path).output + run(path, "-v").output
    services.faults["openalex"] = (401, "application/json", '{"message": "bad key sesame"}')
    shown += run(path, "--refresh", "-f", "json").output
    assert {r["service"] for r in services.requests if "sesame" in str(r["headers"]) + str(r["params"])} == {"openalex"}
    assert "refused the key" in shown
    assert "sesame" not in shown
    assert not any(b"sesame" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_the_address_goes_to_crossref_and_not_to_openalex(services):
    check_one(entry(OTTERS), mailto="me@example.org")
    assert {r["service"] for r in services.requests if "me@example.org" in str(r["headers"]) + str(r["params"])} == {
        "crossref"
    }


def test_a_url_in_an_entry_is_not_fetched(services):
    check_one(entry(INVENTED, type="online", url=services.url + "/elsewhere/page"))
    assert "elsewhere" not in services.counts()


def test_only_loopback_can_stand_in_for_the_services(monkeypatch):
    monkeypatch.setenv("REFCHECK_TEST_SERVER", "http://example.invalid:80")
    with pytest.raises(refcheck.RefcheckError, match="must have the form"):
        check_one(entry(OTTERS))


def test_the_pacer_keeps_turns_apart(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 100.0)
    pacer = Pacer()
    assert [pacer.reserve(2) for _ in range(3)] == [0, 2, 4]
    pacer.hold(9)
    assert pacer.reserve(2) == 9


def test_a_long_retry_after_is_not_slept_on():
    assert (status_error(429, "3").retry_after, status_error(429, "50000").kind) == (3, "lasting")


def test_a_crowded_batch_is_split_until_each_title_is_answered(services):
    crowded = (200, "application/json", json.dumps({"meta": {"count": 500}, "results": []}))
    services.faults["openalex"] = lambda request: crowded if "|" in request["params"]["filter"] else None
    services.papers = [replace(paper, doi="", held_by=("openalex",)) for paper in (OTTERS, KELP)]
    assert refcheck.check(refcheck.parse(entry(OTTERS) + entry(KELP, "b"))).summary["correct"] == 2


@pytest.mark.parametrize(
    ("question", "mailto", "interval", "at_once"),
    [
        (("dblp", "title"), "", 10, 1),
        (("crossref", "search"), "", 1, 1),
        (("crossref", "doi"), "me@example.org", 1 / 3, 3),
        (("crossref", "single"), "", 1 / 5, 1),
        (("crossref", "single"), "me@example.org", 1 / 10, 3),
        (("openalex", "title"), "", 1 / 10, 8),
        (("datacite", "doi"), "", 300 / 500, 3),
        (("arxiv", "versions"), "", 3, 1),
        (("pubmed", "pmid"), "", 0.37, 3),
        (("europepmc", "title"), "", 60 / 500, 6),
        (("openlibrary", "isbn"), "", 1, 3),
        (("openlibrary", "title"), "me@example.org", 1 / 3, 3),
    ],
)
def test_the_configured_rates_are_the_documented_ones(monkeypatch, question, mailto, interval, at_once):
    monkeypatch.delenv("REFCHECK_TEST_SERVER")
    route = Routes(Settings(None, mailto)).route_of(Question(*question, "x"))
    assert interval <= route.interval <= interval * 1.05
    assert route.service.at_once == at_once


def test_a_run_that_makes_progress_has_no_deadline(services):
    services.faults["openalex"] = "budget"
    started = time.monotonic() - 100_000
    report = run_check(refcheck.parse(SOUND), load_settings({}), Lock(Path("none")), started=started).report
    assert report.summary["correct"] == 4
