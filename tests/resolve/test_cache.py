import sqlite3
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from samples import INVENTED, KELP, LATTICE, OTTERS, check_one, entry

import refcheck
from refcheck.resolve.cache import FILE_NAME
from refcheck.resolve.store import DAY

MIXED = entry(OTTERS) + entry(LATTICE, "b") + entry(INVENTED, "c")


@pytest.fixture
def wait(monkeypatch):
    now = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: now() + days * DAY)


def test_a_warm_run_makes_no_request_and_gives_the_same_report(services):
    services.papers = [OTTERS, LATTICE]
    cold = refcheck.check(refcheck.parse(MIXED))
    services.requests.clear()
    assert refcheck.check(refcheck.parse(MIXED)) == cold
    assert not services.requests


def test_absences_expire_before_records(services, wait):
    services.papers = [OTTERS, LATTICE]
    refcheck.check(refcheck.parse(MIXED))
    services.papers.append(replace(INVENTED, doi="10.5000/late"))
    wait(1)
    assert check_one(entry(INVENTED)).verdict == "fabricated"
    wait(3)
    services.requests.clear()
    assert refcheck.check(refcheck.parse(entry(OTTERS) + entry(LATTICE, "b"))).summary["correct"] == 2
    assert not services.requests
    assert check_one(entry(INVENTED)).verdict == "correct"


def test_retraction_status_is_refreshed(services, wait):
    services.papers = [OTTERS]
    check_one(entry(OTTERS))
    services.papers = [replace(OTTERS, crossref={"updated-by": [{"type": "retraction"}]})]
    wait(15)
    assert check_one(entry(OTTERS)).retracted


def test_old_records_stand_in_for_a_failed_service_but_old_absences_do_not(services, wait):
    services.papers = [OTTERS, LATTICE]
    refcheck.check(refcheck.parse(MIXED))
    services.faults["all"] = "500"
    wait(200)
    assert [result.verdict for result in refcheck.check(refcheck.parse(MIXED))] == ["correct", "correct", "unverified"]


def test_a_corrupt_cache_is_one_warning_and_then_starts_anew(services, write, tmp_path):
    services.papers = [OTTERS]
    write(tmp_path / "cache" / FILE_NAME, b"not a database" * 100)
    reports = [refcheck.check(refcheck.parse(entry(OTTERS))) for _ in range(2)]
    assert [(report.exit_code, len(report.warnings)) for report in reports] == [(0, 1), (0, 0)]


def test_a_cache_that_cannot_be_made_is_one_warning(services, write):
    services.papers = [OTTERS]
    report = refcheck.check(refcheck.parse(entry(OTTERS)), cache_dir=write("a-file", "") / "cache")
    assert (report.exit_code, len(report.warnings)) == (0, 1)


def test_a_read_only_cache_is_still_read(services, monkeypatch):
    services.papers = [OTTERS, KELP]
    check_one(entry(OTTERS))
    services.papers = [KELP]
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **more: connect(f"file:{path}?mode=ro", uri=True))
    report = refcheck.check(refcheck.parse(entry(OTTERS) + entry(KELP, "b")))
    assert (report.summary["correct"], len(report.warnings)) == (2, 1)


def test_parallel_processes_share_the_cache(services, write):
    services.papers = [OTTERS, LATTICE]
    command = [sys.executable, "-m", "refcheck", write("a.bib", MIXED)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(4)]
    outputs = {process.communicate() for process in processes}
    assert [errors for _, errors in outputs] == [b""]


def test_a_kill_loses_no_evidence(services, write):
    services.papers = [KELP, LATTICE]
    path = write("a.bib", entry(KELP, doi=KELP.doi) + entry(LATTICE, "b"))
    # DBLP is asked only when the earlier rounds are over.
    services.faults["dblp"] = lambda request: process.kill() or "drop"
    process = subprocess.Popen([sys.executable, "-m", "refcheck", path])
    assert process.wait() != 0
    assert [result.verdict for result in refcheck.check(path, offline=True)] == ["correct", "unverified"]
