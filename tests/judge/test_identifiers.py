from dataclasses import replace

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry, wrong
from services import Paper, crossref_item


@pytest.mark.parametrize(
    "written", [r"10.5000/ot\_ters", "https://doi.org/10.5000/OT_TERS", "10.5000%2Fot_ters", "doi: 10.5000/ot_ters."]
)
def test_a_dressed_up_doi_is_looked_up(services, written):
    services.papers = [replace(OTTERS, doi="10.5000/ot_ters")]
    assert check_one(entry(OTTERS, doi=written)).fields["doi"].label == "correct"


def test_a_doi_in_prose_keeps_its_parentheses_and_loses_the_full_stop(services):
    services.papers = [replace(OTTERS, doi="10.5000/0022(18)9-5")]
    text = f"Quill, M., et al. (2018). {OTTERS.title}. {OTTERS.venue}, 41, 379-423. 10.5000/0022(18)9-5."
    assert check_one(text).fields["doi"][:2] == ("correct", "10.5000/0022(18)9-5")


@pytest.mark.parametrize("doi", ["10.48550/arXiv.2106.01234", "10.48550/arXiv.2106.01234v5"])
def test_arxivs_doi_is_found_at_datacite_with_or_without_a_version(services, doi):
    services.papers = [LATTICE_PREPRINT]
    result = check_one(entry(LATTICE_PREPRINT, eprint=None, doi=doi))
    assert (result.verdict, result.fields["doi"].label) == ("correct", "correct")


def test_a_doi_of_a_small_agency_is_read_through_doi_org(services):
    services.registered["10.7000/small"] = crossref_item(replace(OTTERS, doi="10.7000/small"))
    result = check_one(entry(OTTERS, doi="10.7000/small"))
    assert (result.verdict, result.record.source) == ("correct", "doi.org")


def test_a_doi_that_leads_only_to_a_publishers_page_exists_and_the_page_is_not_fetched(services):
    services.registered["10.7000/walled"] = None
    result = check_one(entry(INVENTED, doi="10.7000/walled"))
    assert (result.verdict, result.reason) == ("unverified", "ambiguous")
    assert "publisher" not in services.counts()


def test_acms_unregistered_identifier_is_a_note(services):
    services.papers = [OTTERS]
    result = check_one(entry(OTTERS, doi="10.5555/123.456"))
    assert (result.verdict, result.fields["doi"].label) == ("correct", "unchecked")
    assert result.notes == ("doi: this is not a registered DOI",)


@pytest.mark.parametrize("doi", [KELP.doi, "10.5000/nowhere"])
def test_a_wrong_doi_is_flagged_and_the_right_one_offered(services, doi):
    services.papers = [OTTERS, KELP]
    result = check_one(entry(OTTERS, doi=doi))
    assert (wrong(result), result.fields["doi"].found) == ({"doi"}, OTTERS.doi)


def test_a_wrong_arxiv_identifier_is_flagged_and_the_right_one_offered(services):
    services.papers = [
        LATTICE_PREPRINT,
        Paper("On gravel", ["Al Other"], 2021, arxiv="2106.09999", held_by=("datacite",)),
    ]
    result = check_one(entry(LATTICE_PREPRINT, eprint="2106.09999"))
    assert (wrong(result), result.fields["arxiv"].found) == ({"arxiv"}, "2106.01234")


def test_a_real_doi_does_not_make_an_invented_paper_real(services):
    services.papers = [KELP]
    result = check_one(entry(INVENTED, doi=KELP.doi))
    assert result.verdict == "fabricated"
    assert KELP.title in result.fields["doi"].note


def test_a_bare_doi_is_only_said_to_exist(services):
    services.papers = [KELP]
    result = check_one(f"@misc{{a, doi = {{{KELP.doi}}}}}")
    assert (result.verdict, list(result.fields)) == ("correct", ["doi"])
    assert "nothing else to check" in result.notes[0]


def test_the_preprints_doi_on_the_published_paper_is_right(services):
    services.papers = [LATTICE, LATTICE_PREPRINT]
    assert check_one(entry(LATTICE, doi=LATTICE_PREPRINT.doi)).verdict == "correct"


def test_a_corrupt_index_record_yields_to_the_registry(services):
    services.papers = [replace(OTTERS, openalex={"title": "An unrelated title on soil"})]
    assert check_one(entry(OTTERS, doi=OTTERS.doi)).verdict == "correct"


def test_a_chapter_cited_with_the_doi_of_its_book_is_not_accused(services):
    services.papers = [Paper("Shores of the north", ["Ed Itor"], 2018, doi="10.5000/book", kind="book")]
    result = check_one(entry(INVENTED, type="incollection", booktitle="Shores of the north", doi="10.5000/book"))
    assert result.verdict == "unverified"
