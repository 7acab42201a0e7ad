"""PubMed, Europe PMC and Open Library."""

import gzip
import random
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, OTTERS, check_one, entry, wrong
from services import FAULTS, Paper, medline_xml

import refcheck
from refcheck.text.identifiers import find_isbn, find_pmid, is_sound_isbn

ARTICLE = replace(OTTERS, doi="", pmid="111", pmcid="PMC7", held_by=("medline",))
OTHER = replace(KELP, doi="", pmid="222", held_by=("medline",))
BOOK = Paper(
    "Otters of the northern tidal shores", ["Marta Quill"], 1998, isbn="9780306406157", held_by=("openlibrary",)
)
OTHER_BOOK = replace(BOOK, title="Kelp", authors=["Ivo Brandt"], isbn="9781861972712")
VANCOUVER = "Quill M, Osei G, Vark L. {}J Mar Behav. 2018;41(3):379-423."


@pytest.fixture(autouse=True)
def held(services):
    services.papers += [ARTICLE, OTHER, BOOK, OTHER_BOOK, KELP, LATTICE]


@pytest.mark.parametrize(
    ("text", "mistakes"),
    [
        (entry(ARTICLE), set()),
        (entry(ARTICLE, pmid="111"), set()),
        (entry(ARTICLE, pmcid="PMC7"), set()),
        (entry(ARTICLE, pmid="222"), {"pmid"}),
        (entry(ARTICLE, note="PMID: 999"), {"pmid"}),
        (entry(ARTICLE, url="https://pubmed.ncbi.nlm.nih.gov/222/"), {"pmid"}),
        (VANCOUVER.format(f"[{ARTICLE.title}]. ") + " PMID: 111.", set()),
        (VANCOUVER.format(""), set()),
        (entry(BOOK, type="book"), set()),
        (entry(BOOK, type="book", year=2011, isbn="0-306-40615-2"), set()),
        (entry(BOOK, type="book", author="Marta Quill and Lena Vark"), set()),
        (entry(BOOK, type="book", isbn="978-0-19-852663-6"), set()),
        (entry(BOOK, type="book", isbn="0-306-40615-3"), {"isbn"}),
        (entry(BOOK, type="book", isbn=OTHER_BOOK.isbn), {"isbn"}),
        (entry(BOOK, type="book", author="Ria Solberg"), {"authors"}),
        (f"Quill, M. (1998). {BOOK.title}. New Riders. ISBN {OTHER_BOOK.isbn}.", {"isbn"}),
        (f"Solberg, R. (Ed.). (1998). {BOOK.title} (A. B. Vark, Trans.). Shore Press. ISBN {BOOK.isbn}.", set()),
        (f"Quill, M. (1998). {BOOK.title}. Shore Press. ISBN 978-0-306-40615", {"isbn"}),
        (VANCOUVER.format("") + " Erratum in: J Mar Behav. 2019;42:11. doi: 10.5000/kelp. PMID: 111.", set()),
        (entry(LATTICE, isbn="0-306-40615-3"), set()),
    ],
)
def test_what_is_wrong(text, mistakes):
    result = check_one(text)
    assert (result.verdict, wrong(result)) == ("partial" if mistakes else "correct", mistakes)


def test_kinds_of_difference():
    assert check_one(entry(BOOK, type="book", isbn="0306406153")).fields["isbn"].difference == "check_digit"
    deleted = replace(OTTERS, title="Whiskers sense the wakes of passing fish", pages="1-9", volume="7")
    library = Path("library.bib")
    library.write_text(entry(deleted))
    assert check_one(entry(deleted, pmid="999"), library=library).fields["pmid"].difference == "lapsed"


def test_a_missing_book_is_never_fabricated():
    missing = replace(BOOK, title="Squid of the southern ocean trenches", authors=["Ria Solberg"])
    assert check_one(entry(missing, type="book")).reason == "not_covered"
    assert check_one(entry(missing, type="book", isbn=OTHER_BOOK.isbn)).reason == "suspect"


def test_a_chapter_is_checked_as_far_as_its_book():
    result = check_one(entry(INVENTED, type="incollection", journal=None, booktitle=BOOK.title, isbn=BOOK.isbn))
    assert (result.reason, result.fields["venue"].label, result.fields["isbn"].label) == (
        "not_covered",
        "correct",
        "correct",
    )


def test_a_retraction(services):
    services.papers[0] = replace(ARTICLE, medline_type="Retracted Publication")
    assert check_one(entry(ARTICLE)).retracted
    assert check_one(entry(ARTICLE, pmid="111")).retracted


def test_a_conference_paper_is_not_asked_of_them(services):
    check_one(entry(LATTICE, isbn=BOOK.isbn))
    assert services.counts().keys().isdisjoint({"pubmed", "europepmc", "openlibrary"})


@pytest.mark.parametrize("fault", [*FAULTS, "drop"])
def test_one_medical_source_stands_in_for_the_other_and_no_failure_accuses(services, fault):
    for failing in ("europepmc", "pubmed"):
        services.faults = {failing: fault}
        assert check_one(entry(ARTICLE), cache_dir=failing).verdict == "correct"
    services.faults = dict.fromkeys(("europepmc", "pubmed", "openlibrary"), fault)
    assert check_one(entry(ARTICLE, pmid="111")).reason == "source_failed"
    assert check_one(entry(ARTICLE)).verdict == "unverified"
    assert check_one(entry(BOOK, type="book", isbn=BOOK.isbn)).reason == "source_failed"


def test_an_empty_answer_from_open_library_is_a_failure(services):
    services.faults["openlibrary"] = (200, "application/json", "{}")
    assert check_one(entry(BOOK, type="book", isbn=BOOK.isbn)).reason == "source_failed"


def test_the_key_goes_only_to_pubmed_and_is_written_nowhere(services, run, write, tmp_path):
    services.faults["pubmed"] = (429, "application/json", '{"error": "rate limit", "api-key": "s3cret"}')
    outcome = run(write("a.bib", entry(ARTICLE, pmid="111")), "-f", "json", env={"NCBI_API_KEY": "s3cret"})
    assert {request["service"] for request in services.requests if "s3cret" in str(request)} == {"pubmed"}
    assert "s3cret" not in outcome.output
    assert not any(b"s3cret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_nbib():
    text = (
        "PMID- 111\nDP  - 2018 May\nTI  - Tidal\n      rhythms.\nFAU - Quill, Marta\nAU  - Quill M\nCN  - Otter Group\n"
    )
    [reference] = refcheck.parse(text)
    assert (reference.pmid, reference.title, reference.text_of("authors")) == (
        "111",
        "Tidal rhythms",
        "Marta Quill, Otter Group",
    )


def test_an_index_of_pubmeds_baseline(run, write):
    run("index", write("pubmed.xml.gz", gzip.compress(medline_xml([ARTICLE, OTHER]).encode())), "-o", "index")
    assert wrong(check_one(entry(ARTICLE, pmid="222"), library="index", closed_world=True)) == {"pmid"}


def test_an_isbn_is_one_in_any_form_and_no_single_slip_passes():
    chance = random.Random(0)
    for _ in range(200):
        stem = "".join(chance.choices("0123456789", k=9))
        [short] = [stem + digit for digit in "0123456789X" if is_sound_isbn(stem + digit)]
        long = find_isbn(f"ISBN-10: {short[0]}–{short[1:5]}-{short[5:]} (paper)")
        assert (long[3:12], find_isbn(long)) == (stem, long)
        place = chance.randrange(13)
        assert not is_sound_isbn(f"{long[:place]}{(int(long[place]) + chance.randint(1, 9)) % 10}{long[place + 1 :]}")


@pytest.mark.parametrize(("text", "found"), [("0111", "111"), ("pmc7", "PMC7"), ("PMC7; PMID:111", "111"), ("n/a", "")])
def test_pmids(text, found):
    assert find_pmid(text) == found
