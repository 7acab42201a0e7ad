import gzip
import json
import random
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry, wrong
from services import crossref_item, openalex_item

from refcheck.library import dumps

DBLP = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp>
<www key="homepages/1"><author>Wen Tao</author><title>Home Page</title></www>
<inproceedings key="conf/iclr/Tao22"><author>Wen Tao 0001</author><author>Priya Na&iuml;r</author>
<author>Oskar Lind</author><author>Ada Mbeki</author><title><i>{LATTICE.title}</i>.</title>
<year>2022</year><booktitle>ICLR</booktitle></inproceedings>
</dblp>
"""
SNAPSHOT = {
    "id": LATTICE_PREPRINT.arxiv,
    "title": LATTICE.title.replace(" for ", "\n  for "),
    "authors_parsed": [[*name.split()[::-1], ""] for name in LATTICE.authors],
    "versions": [{"created": "Wed, 2 Jun 2021 10:00:00 GMT"}],
}
CITED = (OTTERS, KELP, LATTICE, LATTICE_PREPRINT)


@pytest.fixture
def index(run, write):
    write("dumps/dblp.xml.gz", gzip.compress(DBLP.encode()))
    write("dumps/crossref/0.jsonl.gz", gzip.compress(json.dumps(crossref_item(OTTERS)).encode()))
    write("dumps/openalex/part_000.gz", gzip.compress(json.dumps(openalex_item(KELP)).encode()))
    write("dumps/arxiv.json", json.dumps(SNAPSHOT) + "\n")
    assert "4 works" in run("index", "dumps", "-o", "works.index").stdout
    return Path("works.index")


def test_every_dump_confirms_its_work_with_no_request(services, index):
    results = [check_one(entry(paper), library=index) for paper in CITED]
    assert [result.record.source for result in results] == ["crossref", "openalex", "dblp", "arxiv"]
    assert ({result.verdict for result in results}, services.requests) == ({"correct"}, [])


def test_an_index_of_version_1_opens():
    library = Path(__file__).with_name("version_1.index")
    assert {check_one(entry(paper), library=library, closed_world=True).verdict for paper in CITED} == {"correct"}
    assert wrong(check_one(entry(OTTERS, title=OTTERS.title + "men"), library=library, closed_world=True)) == {"title"}


def test_any_one_word_may_be_changed(index):
    for word in OTTERS.title.split():
        result = check_one(entry(OTTERS, title=OTTERS.title.replace(word, "walrus")), library=index, offline=True)
        assert (result.verdict, wrong(result)) == ("partial", {"title"})


def test_absence_from_a_library_proves_nothing_unless_the_world_is_closed(index):
    assert check_one(entry(INVENTED), library=index, offline=True).verdict == "unverified"
    closed = check_one(entry(INVENTED), library=index, closed_world=True)
    assert (closed.verdict, closed.reason) == ("fabricated", "not_in_library")


def test_no_work_is_lost_where_a_dump_is_cut_into_chunks(run, write, monkeypatch):
    chance, record = random.Random(0), DBLP[DBLP.index("<inproc") : DBLP.index("</dblp>")]
    write("a.xml", DBLP.replace(record, record * 40))
    write("a.jsonl", "".join(json.dumps(crossref_item(replace(KELP, doi=f"10.5000/{n}"))) + "\n" for n in range(40)))
    for _ in range(5):
        monkeypatch.setattr(dumps, "CHUNK_BYTES", chance.randrange(100, 2000))
        assert "80 works" in run("index", "a.xml", "a.jsonl", "-o", "works.index").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(DBLP.encode())[:-20], "bad: damaged or cut short"),
        (DBLP.removesuffix("</dblp>\n"), "cut short"),
        ("<html>Making sure you're not a bot!</html>", "bad: a web page"),
        (json.dumps(SNAPSHOT) + "\n{oops\n", "bad:2: not a work"),
    ],
    ids=["gzip", "xml", "html", "json"],
)
def test_a_failed_build_leaves_the_old_index(run, write, index, content, message):
    before = index.read_bytes()
    outcome = run("index", "dumps", write("bad", content), "-o", index)
    assert (outcome.exit_code, index.read_bytes(), list(Path().glob(".*"))) == (2, before, [])
    assert message in outcome.stderr


def test_a_build_never_replaces_another_file(run, write):
    bib = write("a.bib", entry(OTTERS))
    assert (run("index", bib, "-o", bib).exit_code, bib.read_text()) == (2, entry(OTTERS))


def test_a_newer_or_damaged_index_is_named(run, write, index):
    bib = write("a.bib", entry(OTTERS))
    assert "is damaged" in run(bib, "--library", write("cut.index", index.read_bytes()[:5000])).stderr
    sqlite3.connect(index).execute("pragma user_version = 99").connection.close()
    assert "built by a newer refcheck" in run(bib, "--library", index).stderr
