"""What the live services do under load, limits shared between processes, and `doctor`."""

import gzip
import json
import tarfile
import threading
import zipfile
from dataclasses import replace

import pytest
from samples import KELP, LATTICE, OTTERS, check_one, entry, wrong
from services import crossref_item

import refcheck
from refcheck.evidence import Question
from refcheck.settings import Settings
from refcheck.sources import probes, service
from refcheck.sources.pacing import Pacer, Slots
from refcheck.sources.routes import Routes
from refcheck.text.identifiers import find_arxiv

JSON = "application/json"
ONLY_IN_OPENALEX = replace(OTTERS, doi="", year=1995, held_by=("openalex",))
SHED = (429, JSON, '{"message": "Anonymous search is limited"}')


def test_a_search_that_was_cut_off_is_a_failure_and_is_not_cached(services):
    services.papers = [ONLY_IN_OPENALEX]
    services.faults["openalex"] = (
        200,
        JSON,
        json.dumps({"meta": {"count": 0, "db_response_time_ms": 5003}, "results": []}),
    )
    assert check_one(entry(ONLY_IN_OPENALEX)).reason == "source_failed"
    services.faults.clear()
    assert check_one(entry(ONLY_IN_OPENALEX)).verdict == "correct"


@pytest.mark.parametrize(("venue", "reason"), [("NeurIPS", None), ("Journal of Machine Learning Research", "suspect")])
def test_without_openalex_an_invention_still_stops_the_gate(services, venue, reason):
    services.faults["openalex"] = "budget"
    result = check_one(entry(replace(LATTICE, venue=venue)))
    assert (result.reason, result.fails()) == (reason, True)


def test_a_search_that_is_shed_is_sent_again(services, monkeypatch):
    monkeypatch.setattr(service.Service, "_sleep", lambda self, seconds: None)
    services.papers = [ONLY_IN_OPENALEX]
    services.faults["openalex"] = lambda request: SHED if services.counts()["openalex"] < 9 else None
    assert check_one(entry(ONLY_IN_OPENALEX)).verdict == "correct"


def test_lookups_go_on_when_searches_are_shut_off(services):
    services.papers = [OTTERS]
    shut_off = (503, *SHED[1:], ("Retry-After", "60"))
    services.faults["openalex"] = lambda request: shut_off if "search" in request["params"]["filter"] else None
    result = check_one(entry(OTTERS))
    assert (result.verdict, result.citations.count) == ("correct", 250)


def test_a_heavy_query_is_split_at_once_and_the_size_remembered(services):
    services.papers = [
        replace(LATTICE, title=f"{word} {LATTICE.title}")
        for word in (a + b for a in "bcdfghjk" for b in ("ale", "ent", "ion", "ump"))
    ]
    refused = []

    def when_heavy(request):
        if request["params"]["query"].count("AS ?asked") > 40:
            refused.append(request)
            return 429, JSON, '{"exception": "Operation timed out"}'
        return None

    services.faults["dblp"] = when_heavy
    cited = refcheck.parse("".join(entry(paper, f"k{n}") for n, paper in enumerate(services.papers)))
    assert refcheck.check(cited).summary["correct"] == refcheck.check(cited, refresh=True).summary["correct"] == 32
    assert len(refused) == 1


@pytest.mark.parametrize(("count", "crowded"), [(39, False), (40, True)])
def test_a_word_search_that_fills_its_limit_is_crowded(services, count, crowded):
    services.papers = [
        replace(LATTICE, title=f"On {'very ' * n}unrelated sparse mixtures of tiny experts") for n in range(count)
    ]
    question = Question("dblp", "loose", LATTICE.title.lower())
    [answers] = Routes(Settings(None)).route_of(question).ask([question])
    assert answers[question].crowded == crowded


@pytest.mark.parametrize(("prime", "mistakes"), [(OTTERS.doi, set()), (KELP.doi, {"doi"})])
def test_an_alias_is_followed(services, prime, mistakes):
    services.papers, services.registered = [OTTERS, KELP], {"10.5000/alias": None}
    moved = (301, "text/plain", "", ("Location", f"/works/{prime}"))
    services.faults["crossref"] = lambda request: moved if "alias" in request["path"] else None
    result = check_one(entry(OTTERS, doi="10.5000/alias"))
    assert (wrong(result), result.fields["doi"].label == "correct") == (mistakes, not mistakes)


def test_limits_are_shared_through_files(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 100.0)
    assert [Pacer(tmp_path / "pace").reserve(2) for _ in range(3)] == [0, 2, 4]
    never, entered = threading.Event(), threading.Event()

    def enter():
        with Slots(1, tmp_path / "slots").one(never):
            entered.set()

    with Slots(1, tmp_path / "slots").one(never):
        threading.Thread(target=enter).start()
        assert not entered.wait(0.1)
    assert entered.wait(10)


def test_doctor_has_a_probe_for_every_route():
    routes = Routes(Settings(None))
    assert {routes.route_of(probe.asked[0][0]) for probe in probes.PROBES} == set(routes._routes.values())


def test_doctor(run, services, monkeypatch):
    probe = probes._probe("openalex", "doi", "DOIs", {OTTERS.doi: probes._has(OTTERS.title)})
    monkeypatch.setattr(probes, "PROBES", (probe,))
    outcome = run("doctor", env={"OPENALEX_API_KEY": "s3cret"})
    assert (outcome.exit_code, "known to be right" in outcome.stdout, "s3cret" in outcome.output) == (3, True, False)
    services.papers = [OTTERS]
    assert run("doctor").exit_code == 0
    services.faults["openalex"] = "budget"
    assert "get a free key" in run("doctor").stdout


@pytest.mark.parametrize("name", ["dump.tar", "dump.tar.gz", "dump.zip"])
def test_an_index_from_a_dump_as_it_is_downloaded(run, write, name):
    parts = [
        write("d/0.jsonl.gz", gzip.compress(json.dumps(crossref_item(OTTERS)).encode())),
        write("d/1.json", json.dumps({"items": [crossref_item(KELP)]}, indent=1)),
        write("d/README.txt", "About this dump"),
    ]
    with (
        zipfile.ZipFile(name, "w")
        if name.endswith("zip")
        else tarfile.open(name, "w:gz" if "gz" in name else "w") as out
    ):
        for part in parts:
            (out.write if name.endswith("zip") else out.add)(part)
    assert run("index", name, "-o", "index").exit_code == 0
    assert run(write("a.bib", entry(OTTERS) + entry(KELP, "b")), "--library", "index", "--closed-world").exit_code == 0


def test_an_arxiv_archive_of_one_letter():
    assert find_arxiv("arXiv:q-bio/0610040v2") == find_arxiv("q-bio.NC/0610040") == "q-bio/0610040"
