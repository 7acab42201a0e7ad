"""The three strengths of absence."""

import json
from dataclasses import replace
from datetime import date

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry

import refcheck
from refcheck.evidence import Answer, Question
from refcheck.judge.coverage import full_index
from refcheck.judge.dossier import Dossier
from refcheck.judge.verdict import judge
from refcheck.report.wording import status_of

NEXT_YEAR = date.today().year + 1
BARE = {"journal": None, "volume": None, "number": None, "pages": None}


def outcome(text):
    result = check_one(text)
    return result.reason or result.verdict


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"journal": "The Lancet"}, "fabricated"),
        ({"journal": "NeurIPS", "volume": None}, "fabricated"),
        (BARE | {"type": "misc", "howpublished": "Advances in Neural Information Processing Systems"}, "fabricated"),
        (BARE | {"type": "misc", "note": "In Proceedings of ICML"}, "fabricated"),
        (BARE | {"type": "misc", "archivePrefix": "arXiv"}, "fabricated"),
        ({"journal": "NeurIPS", "year": NEXT_YEAR + 1}, "fabricated"),
        ({"doi": "10.5000/nowhere", "type": "techreport"}, "fabricated"),
        ({}, "suspect"),
        ({"journal": "Indian Journal of Shores"}, "suspect"),
        ({"url": "https://example.org/paper"}, "suspect"),
        ({"journal": "NeurIPS", "year": NEXT_YEAR}, "suspect"),
        ({"journal": "NeurIPS", "year": None}, "suspect"),
        ({"journal": "NeurIPS Workshop on Shores"}, "suspect"),
        (BARE | {"type": "misc", "key": "Solberg2018MoonlitNB"}, "suspect"),
        ({"year": 2000}, "suspect"),
        ({"year": 1999}, "not_covered"),
        (BARE | {"year": 2015}, "suspect"),
        (BARE | {"year": 2014}, "not_covered"),
        ({"journal": "Annual Meeting of the Shore Society", "year": 2014}, "not_covered"),
        ({"journal": "Revista de Biología del Sur"}, "not_covered"),
        ({"type": "techreport"}, "not_covered"),
        (BARE | {"journal": "The Wall Street Journal"}, "not_covered"),
        (BARE | {"journal": "Shore Company Blog"}, "not_covered"),
        (BARE | {"url": "https://example.org/post"}, "not_covered"),
        (BARE | {"author": "{Shore Council}"}, "not_covered"),
        ({"journal": "The Lancet", "note": "In press", "year": NEXT_YEAR - 3}, "too_new"),
        ({"journal": "The Lancet", "note": "In press", "year": NEXT_YEAR - 4}, "suspect"),
        ({"journal": "The Lancet", "note": "Submitted"}, "too_new"),
    ],
)
def test_what_an_absence_means(changes, expected):
    assert outcome(entry(INVENTED, **changes)) == expected


@pytest.mark.parametrize(
    ("year", "today", "held"),
    [
        (2029, date(2030, 5, 1), False),
        (2029, date(2030, 6, 1), True),
        (1987, date(2030, 1, 1), False),
        (1988, date(2030, 1, 1), True),
    ],
)
def test_an_index_holds_a_meeting_from_its_first_year_until_half_a_year_ago(year, today, held):
    [reference] = refcheck.parse(entry(LATTICE, booktitle="NeurIPS", year=year))
    assert bool(full_index(reference, today, ())) is held


def test_batches_alone_are_no_proof():
    dossier = Dossier(refcheck.parse(entry(LATTICE))[0], date(2030, 1, 1))
    dossier.add_answer(Question("dblp", "loose", "lattice"), Answer())
    assert judge(dossier).reason == "suspect"
    dossier.add_answer(Question("crossref", "search", "lattice"), Answer())
    assert judge(dossier).verdict == "fabricated"


def test_a_near_title_by_most_of_the_same_people_leaves_no_proof(services):
    services.papers = [replace(LATTICE, venue="ICML", year=2019)]
    authors = " and ".join(["Al Other", *LATTICE.authors])
    assert outcome(entry(LATTICE, title=LATTICE.title.replace("tiny", "huge"), author=authors)) == "suspect"


def test_an_undefined_macro_may_name_a_venue():
    assert outcome(entry(INVENTED, journal="X").replace("{X}", "neurips")) == "fabricated"
    assert outcome(entry(INVENTED, journal="X").replace("{X}", "IEEE_J_SHORE")) == "suspect"


def test_an_undefined_macro_that_we_do_not_know_contradicts_nothing(services):
    services.papers = [OTTERS]
    assert outcome(entry(OTTERS, journal="X").replace("{X}", "myfavouritejournal")) == "correct"


@pytest.mark.parametrize(("year", "expected"), [(2018, "fabricated"), (2017, "suspect")])
def test_a_journal_is_held_in_full_for_a_year_in_which_it_registered_articles(services, year, expected):
    services.papers = [replace(KELP, year=year)]
    assert outcome(entry(INVENTED)) == expected


def test_a_volume_and_page_that_are_another_works_are_proof(services):
    services.papers = [replace(OTTERS, year=1960)]
    result = check_one(entry(INVENTED, year=1960, pages=OTTERS.pages))
    assert (result.verdict, OTTERS.title in result.notes[0]) == ("fabricated", True)


@pytest.mark.parametrize(("venue", "expected"), [("The Lancet", "fabricated"), ("Journal of Lanterns", "suspect")])
def test_openalex_failing_alone_lets_no_invention_through(services, venue, expected):
    services.faults["openalex"] = "budget"
    result = check_one(entry(INVENTED, journal=venue))
    assert status_of(result) == expected
    assert expected == "fabricated" or "OpenAlex has spent" in result.notes[0]


def test_a_book_is_not_passed_as_uncovered_while_a_source_is_down(services):
    services.faults["openalex"] = "500"
    assert outcome(entry(INVENTED, type="book")) == "source_failed"


@pytest.mark.parametrize(("pages", "expected"), [(None, "suspect"), ("1--9", "correct")])
def test_a_preprint_under_a_venue_that_nobody_has_heard_of_is_suspect(services, pages, expected):
    services.papers = [LATTICE_PREPRINT]
    assert outcome(entry(LATTICE, booktitle="International Conference on Sparse Wonders", pages=pages)) == expected


def test_a_suspect_reference_fails_the_gate_with_search_links_until_it_is_accepted(run, write):
    path = write("a.bib", entry(INVENTED))
    blocked = run(path)
    assert (blocked.exit_code, run(path, "--fail-on", "fabricated").exit_code) == (1, 0)
    assert "suspect: a: not found" in blocked.stdout
    assert "scholar.google.com/scholar?q=Moonlit+navigation" in blocked.stdout
    run("accept", path, "a", "--reason", "I have read it")
    assert run(path).exit_code == 0


def test_a_minor_difference_is_one_line_with_both_values_and_fails_only_on_request(services, run, write):
    services.papers = [OTTERS]
    path = write("a.bib", entry(OTTERS, year=2019))
    assert run(path).stdout.splitlines()[0] == "a.bib:1: minor: a: year “2019”; Crossref has “2018”"
    assert (run(path).exit_code, run(path, "--fail-on", "minor").exit_code) == (0, 1)
    [result] = json.loads(run(path, "-f", "json").stdout)["references"]
    assert (result["verdict"], result["fields"]["year"]["minor"], result["note_codes"]) == ("correct", True, ["minor"])


def test_notes_stay_strings(services):
    services.papers = [LATTICE, LATTICE_PREPRINT]
    [note] = check_one(entry(LATTICE_PREPRINT)).notes
    assert (note.code, note.startswith("published in ICLR")) == ("published", True)
    assert isinstance(note, refcheck.Note)
