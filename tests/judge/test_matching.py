"""The ranking of records, with a case on each side of every threshold."""

from dataclasses import replace

import pytest
from samples import KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry, wrong
from services import crossref_item

import refcheck
from refcheck.judge.matching import Match, compare
from refcheck.judge.titles import Likeness, match_title
from refcheck.records.crossref import crossref_record

RECORD = crossref_record(crossref_item(OTTERS))
ELSEWHERE = {"journal": None, "volume": None, "pages": None}
NEAR = OTTERS.title.replace("foraging", "hunting")


@pytest.mark.parametrize(
    ("cited", "match"),
    [
        ({}, Match.VERSION),
        ({"title": NEAR}, Match.VARIANT),
        (ELSEWHERE, Match.WORK),
        ({"title": "Kelp of the north"}, Match.LOCATED),
        ({"author": "Al Other", "pages": None}, Match.LOCATED),
        (ELSEWHERE | {"title": NEAR}, Match.LOOKALIKE),
        (ELSEWHERE | {"author": "Al Other"}, Match.LOOKALIKE),
        (ELSEWHERE | {"title": NEAR, "author": "Marta Quill and Al Other"}, Match.LOOKALIKE),
        (ELSEWHERE | {"title": NEAR, "author": "Marta Quill and Al Other and Bo Else"}, Match.NONE),
        (ELSEWHERE | {"title": NEAR, "author": "Al Other and Marta Quill"}, Match.NONE),
        ({"title": "Kelp of the north", "author": "Al Other"}, Match.NONE),
        ({"type": "book", **ELSEWHERE}, Match.NONE),
    ],
)
def test_ranking(cited, match):
    assert compare(refcheck.parse(entry(OTTERS, **cited))[0], RECORD).match == match


@pytest.mark.parametrize(
    ("title", "likeness"),
    [
        ("Long nights shape the foraging of coastal otters", Likeness.NEAR),
        ("Long nights guide the foraging of coastal otters", Likeness.LOOSE),
        ("Tidel rhythm shapes the foraging of costal otters", Likeness.NEAR),
        ("Long nights guide our foraging of coastal otters", Likeness.LOOSE),
        ("Long nights guide our sleep of coastal otters", Likeness.OTHER),
    ],
)
def test_likeness(title, likeness):
    assert match_title(title, RECORD).likeness == likeness


@pytest.mark.parametrize(
    ("title", "match"), [("Otters tides kelp", Match.NONE), ("Otters tides kelp foam", Match.LOOKALIKE)]
)
def test_only_a_distinctive_title_by_strangers_is_a_lookalike(title, match):
    [reference] = refcheck.parse(entry(OTTERS, title=title, author="Al Other", year=2010, **ELSEWHERE))
    assert compare(reference, replace(RECORD, title=title)).match == match


def test_a_retitled_version_is_the_cited_one_and_its_preprint_confirms_the_title(services):
    services.papers = [replace(LATTICE, title=LATTICE.title.replace("tiny", "small")), LATTICE_PREPRINT]
    result = check_one(entry(LATTICE))
    assert (result.verdict, result.record.venue, result.fields["title"].label) == ("correct", "ICLR", "correct")


def test_the_second_part_of_a_work_confirms_nothing_about_the_first(services):
    second = replace(OTTERS, title=OTTERS.title + " II", pages="500-540", doi="10.5000/two")
    services.papers = [replace(OTTERS, title=OTTERS.title + " I"), second]
    assert wrong(check_one(entry(OTTERS, title=OTTERS.title + " I", pages="600--640"))) == {"pages"}


def test_the_retraction_of_a_namesake_by_strangers_is_not_the_references(services):
    services.papers = [replace(OTTERS, openalex={"is_retracted": True})]
    assert not check_one(entry(OTTERS, author="Al Other", **ELSEWHERE)).retracted
    assert check_one(entry(OTTERS, **ELSEWHERE)).retracted


def test_a_namesake_by_strangers_confirms_nothing(services):
    services.papers = [OTTERS, replace(OTTERS, authors=["Al Other"], year=2011, volume="2", doi="10.5000/other")]
    assert wrong(check_one(entry(OTTERS, year=2011, **ELSEWHERE))) == {"year"}


def test_an_aggregators_title_is_disowned_by_the_registry_of_its_doi(services):
    services.papers = [replace(KELP, openalex={"title": OTTERS.title})]
    assert check_one(entry(KELP, title=OTTERS.title, **ELSEWHERE)).record is None


def test_a_notice_is_not_retracted_because_another_source_mistakes_it_for_the_work(services):
    updates = {"update-to": [{"type": "retraction", "DOI": KELP.doi}]}
    services.papers = [replace(OTTERS, crossref=updates, openalex={"is_retracted": True})]
    assert not check_one(entry(OTTERS, doi=OTTERS.doi)).retracted
