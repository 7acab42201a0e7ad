import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, OTTERS, entry

import refcheck

LOCK = Path("refcheck.lock")
RETRACTED = replace(OTTERS, crossref={"updated-by": [{"type": "retraction"}]})


@pytest.fixture
def clone(services, tmp_path):
    """Leaves only the files of the repository."""
    services.papers = [OTTERS, KELP, LATTICE]
    return lambda: (shutil.rmtree(tmp_path / "cache", ignore_errors=True), services.requests.clear())


def test_a_fresh_clone_gets_the_same_report_with_no_request(services, clone, run, write):
    path = write("a.bib", entry(OTTERS, year=2011) + entry(LATTICE, "b") + entry(KELP, "c", doi=KELP.doi))
    before = run(path, "-f", "json").stdout
    assert run("lock", path).exit_code == 0
    clone()
    assert (run(path, "-f", "json").stdout, services.requests) == (before, [])


def test_the_lock_is_versioned_and_sorted_and_a_new_entry_only_adds_lines(clone, run, write):
    run("lock", write("a.bib", entry(OTTERS)))
    header, *before = LOCK.read_text().splitlines()
    run("lock", write("a.bib", entry(KELP, "b") + entry(OTTERS)), "--refresh")
    after = LOCK.read_text().splitlines()[1:]
    assert json.loads(header)["refcheck_lock"] == 2
    assert set(before) < set(after)
    assert after == sorted(after)


def test_locking_one_file_keeps_the_others_and_drops_what_is_no_longer_cited(clone, run, write):
    run("lock", write("a.bib", entry(OTTERS) + entry(LATTICE, "b")))
    run("lock", write("b.bib", entry(KELP)))
    run("lock", write("a.bib", entry(OTTERS)))
    assert [paper.title in LOCK.read_text() for paper in (OTTERS, KELP, LATTICE)] == [True, True, False]


def test_a_failed_refresh_loses_nothing(services, clone, run, write):
    run("lock", path := write("a.bib", entry(OTTERS) + entry(LATTICE, "b")))
    before = LOCK.read_text()
    clone()
    services.faults["all"] = "500"
    assert (run("lock", path, "--refresh").exit_code, LOCK.read_text()) == (3, before)


def test_a_lock_never_hides_a_new_mistake(clone, run, write):
    run("lock", write("a.bib", entry(OTTERS)))
    clone()
    assert run(write("a.bib", entry(OTTERS, volume="7")), "--offline").exit_code == 1


def test_a_locked_absence_holds_offline_and_is_asked_again_online(services, clone, run, write):
    run("lock", path := write("a.bib", entry(INVENTED)))
    clone()
    services.papers.append(replace(INVENTED, doi="10.5000/late"))
    assert [refcheck.check(path, offline=offline)[0].verdict for offline in (True, False)] == ["fabricated", "correct"]


def test_refresh_picks_up_a_retraction(services, clone, run, write):
    run("lock", path := write("a.bib", entry(OTTERS)))
    services.papers = [RETRACTED]
    assert run(path).exit_code == 0
    run("lock", path, "--refresh")
    assert run(path, "--offline").exit_code == 1


def test_an_old_lock_gets_a_warning_until_it_is_refreshed(clone, run, write):
    run("lock", path := write("a.bib", entry(OTTERS)))
    LOCK.write_text(re.sub(r'"refreshed": "\d+', '"refreshed": "2001', LOCK.read_text()))
    run("lock", path)
    assert "--refresh" in run(path).stderr
    run("lock", path, "--refresh")
    assert not run(path).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "refcheck.lock:2: holds a merge-conflict marker"),
        ('{"ask": 3}', "refcheck.lock:2: this line is damaged"),
        ('{"refcheck_lock": 99}', "refcheck.lock:2: was written by a newer refcheck"),
    ],
)
def test_a_bad_lock_is_named_by_line(run, write, line, message):
    write(LOCK, '{"refcheck_lock": 1, "refreshed": "2027-01-01"}\n' + line)
    outcome = run(write("a.bib", entry(OTTERS)))
    assert outcome.exit_code == 2
    assert message in outcome.stderr


def test_a_lock_of_version_1_opens_whole(write):
    shutil.copytree(Path(__file__).parent / "version_1", ".", dirs_exist_ok=True)
    report = refcheck.check("a.bib", offline=True)
    assert [(result.verdict, result.accepted) for result in report] == [
        ("correct", None),
        ("fabricated", "on my shelf"),
    ]


def test_an_acceptance_is_shown_and_lasts_until_the_entry_is_edited(services, clone, run, write):
    path = write("sub/a.bib", entry(INVENTED))
    assert run("accept", path, "a", "--reason", "on my shelf").exit_code == 0
    clone()
    outcome = run(write(path, "% moved\n\n" + entry(INVENTED).replace("  ", "\t")))
    assert (outcome.exit_code, services.requests) == (0, [])
    assert "accepted: on my shelf" in outcome.stdout
    assert run(write(path, entry(INVENTED, year=2017))).exit_code == 1


def test_an_acceptance_does_not_cover_a_later_retraction(services, clone, run, write):
    run("accept", path := write("a.bib", entry(OTTERS, year=2011)), "a", "--reason", "mine")
    services.papers = [RETRACTED]
    assert run(path, "--refresh").exit_code == 1


def test_accept_all_adopts_what_fails_now_and_nothing_later(clone, run, write):
    text = entry(INVENTED) + entry(OTTERS, "b", year=2011) + entry(KELP, "c")
    run("accept", path := write("a.bib", text), "--all")
    assert [result.accepted is not None for result in refcheck.check(path)] == [True, True, False]
    assert run(write(path, text + entry(KELP, "d", year=2011))).exit_code == 1


def test_accepting_an_unknown_key_suggests_the_nearest(run, write):
    outcome = run("accept", write("a.bib", entry(OTTERS, "quill2018")), "quil2018", "--reason", "x")
    assert outcome.exit_code == 2
    assert "did you mean 'quill2018'" in outcome.stderr


def test_locking_one_document_keeps_anothers_evidence(clone, run, write):
    write("refs.bib", entry(OTTERS) + entry(KELP, "b"))
    for key in "ab":
        run("lock", write(f"{key}.tex", rf"\cite{{{key}}}\bibliography{{refs}}"))
    clone()
    assert run("refs.bib", "--offline").exit_code == 0


def test_an_acceptance_follows_its_entry_to_another_file(clone, run, write):
    run("accept", write("a.bib", entry(INVENTED)), "a", "--reason", "on my shelf")
    assert run(Path("a.bib").rename("b.bib")).exit_code == 0


def test_a_retraction_that_a_refresh_has_seen_is_not_hidden_again(services, clone, run, write):
    run("lock", path := write("a.bib", entry(OTTERS, doi=OTTERS.doi)))
    services.papers = [RETRACTED]
    assert [run(path, *flags).exit_code for flags in ((), ("--refresh",), ())] == [0, 1, 1]


def as_version_1(lines):
    """What the first release would have written: no versions on the lines, and no venue from a note."""
    rows = [{name: value for name, value in json.loads(line).items() if name != "version"} for line in lines[1:]]
    for row in rows:
        row.get("entry", {}).pop("venue", None)
    return "\n".join(map(json.dumps, [{"refcheck_lock": 1, "refreshed": "2027-01-01"}, *rows]))


def test_an_acceptance_of_version_1_holds_though_more_of_the_entry_is_now_read(run, write):
    path = write("a.bib", entry(INVENTED, type="misc", journal=None, howpublished="NeurIPS"))
    run("accept", path, "a", "--reason", "seen")
    write(LOCK, as_version_1(Path(LOCK).read_text().splitlines()))
    assert refcheck.check(path, offline=True)[0].accepted == "seen"
    run("lock", path)
    assert refcheck.check(path, offline=True)[0].accepted == "seen"


def test_a_lock_of_version_1_need_not_answer_the_questions_that_came_later(run, write, tmp_path):
    run("lock", path := write("a.bib", entry(INVENTED, type="book")))
    lines = [line for line in Path(LOCK).read_text().splitlines() if '"search"' not in line]
    write(LOCK, "\n".join(lines))
    assert refcheck.check(path, offline=True, cache_dir=tmp_path / "new")[0].reason == "source_failed"
    write(LOCK, as_version_1(lines))
    report = refcheck.check(path, offline=True, cache_dir=tmp_path / "new")
    assert (report[0].reason, report.warnings) == ("not_covered", ())


def test_a_newer_retraction_in_the_cache_counts_offline(services, run, write):
    services.papers = [OTTERS]
    run("lock", path := write("a.bib", entry(OTTERS, doi=OTTERS.doi)))
    services.papers = [RETRACTED]
    run(path, "--refresh")
    assert refcheck.check(path, offline=True)[0].retracted


BOOK = "Quill, M., & Vark, L. (2018). Tidal rhythms of coastal otters, 3rd edn. Shore Press, vol. 4."
AS_VERSION_1_CUT_IT = {
    "title": "Tidal rhythms of coastal otters, 3rd edn",
    "authors": "M. Quill, L. Vark",
    "volume": "4",
}


@pytest.mark.parametrize(
    ("old", "new", "accepted"),
    [("", "", "seen"), ("coastal", "river", None), ("vol. 4", "vol. 41", None), (", & ", ", Osei, G., & ", None)],
)
def test_an_acceptance_of_version_1_holds_though_its_text_is_now_cut_elsewhere(write, old, new, accepted):
    line = {"accept": "1", "file": "a.txt", "entry": AS_VERSION_1_CUT_IT, "reason": "seen", "retracted": False}
    write(LOCK, json.dumps({"refcheck_lock": 1, "refreshed": "2027-01-01"}) + "\n" + json.dumps(line))
    assert refcheck.check(write("a.txt", BOOK.replace(old, new)), offline=True)[0].accepted == accepted


def test_a_formatted_reference_is_accepted_as_its_text(run, write):
    run("accept", path := write("a.txt", BOOK), "1", "--reason", "seen")
    assert json.dumps({"text": BOOK}) in Path(LOCK).read_text()
    assert refcheck.check(path, offline=True)[0].accepted == "seen"
    assert refcheck.check(write(path, BOOK.replace("Shore", "Bay")), offline=True)[0].accepted is None


def test_evidence_of_version_1_serves_a_text_that_is_now_cut_elsewhere(write, tmp_path):
    ask = ["openalex", "title", AS_VERSION_1_CUT_IT["title"].lower(), ""]
    line = {"ask": ask, "date": "2027-01-01", "for": ["a.txt"], "records": []}
    write(LOCK, json.dumps({"refcheck_lock": 1, "refreshed": "2027-01-01"}) + "\n" + json.dumps(line))
    reasons = [
        refcheck.check(write("a.txt", text), offline=True)[0].reason for text in (BOOK, BOOK.replace("Tidal", "Odd"))
    ]
    assert reasons == ["not_covered", "source_failed"]
