from dataclasses import replace

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, check_one, entry, wrong
from services import Paper

import refcheck
from refcheck.judge.risk import citations_of
from refcheck.sources import dblp

BOOK = Paper("The structure of coastal revolutions explained", ["Tom Kahn"], 1962)


def test_a_review_of_a_book_is_not_the_book(services):
    services.papers = [replace(OTTERS, title=BOOK.title, year=1963)]
    result = check_one(entry(BOOK, type="book"))
    assert (result.verdict, result.reason, result.record) == ("unverified", "not_covered", None)


def test_of_works_that_share_a_title_the_cited_one_is_chosen(services):
    services.papers = [replace(KELP, title="Deep diving"), replace(OTTERS, title="Deep diving")]
    result = check_one(entry(OTTERS, title="Deep diving"))
    assert (result.verdict, result.record.doi) == ("correct", OTTERS.doi)


def test_a_correction_is_the_work_only_when_it_is_cited(services):
    notice = replace(OTTERS, title="Correction: " + OTTERS.title, doi="10.5000/fix", pages="900", year=2019)
    services.papers = [notice, OTTERS]
    assert check_one(entry(OTTERS)).record.doi == OTTERS.doi
    assert check_one(entry(notice)).record.doi == notice.doi


@pytest.mark.parametrize("order", [1, -1])
def test_each_version_is_judged_as_itself(services, order):
    reprint = replace(OTTERS, venue="Classics of Ecology", year=2024, volume="2", pages="5-49", doi="10.5000/again")
    services.papers = [OTTERS, reprint][::order]
    assert [check_one(entry(paper)).record.doi for paper in (OTTERS, reprint)] == [OTTERS.doi, reprint.doi]
    assert wrong(check_one(entry(OTTERS, year=2024))) == {"year"}


def test_a_repost_does_not_contradict_the_original(services):
    repost = replace(
        LATTICE, year=2025, venue="", doi="10.6000/copy", kind="posted-content", held_by=("crossref", "openalex")
    )
    services.papers = [repost, LATTICE]
    assert check_one(entry(LATTICE)).verdict == "correct"


def test_the_nearest_hit_is_not_a_match(services):
    services.papers = [OTTERS]
    result = check_one(entry(INVENTED, type="mastersthesis", journal=None, title="Tidal rhythms of coastal crabs"))
    assert (result.verdict, wrong(result)) == ("unverified", set())


def test_a_cited_preprint_is_correct_and_its_publication_is_a_note(services):
    services.papers = [LATTICE, LATTICE_PREPRINT]
    result = check_one(entry(LATTICE_PREPRINT, eprint=None, journal="arXiv preprint arXiv:2106.01234"))
    assert result.verdict == "correct"
    assert "published in ICLR (2022)" in result.notes[-1]


def test_with_a_wrong_venue_any_versions_year_is_right(services):
    services.papers = [LATTICE, LATTICE_PREPRINT]
    result = check_one(entry(LATTICE, booktitle="ICML", year=2021, author="Tao, W. and Xu, J. and Sun, Y."))
    labels = {name: field.label for name, field in result.fields.items()}
    assert labels == {"title": "correct", "authors": "partial", "year": "correct", "venue": "fabricated"}


@pytest.mark.parametrize(
    ("venue", "label"),
    [
        ("NeurIPS", "fabricated"),
        ("International Conference on Sparse Wonders", "unchecked"),
        ("NeurIPS Workshop on Sparsity", "unchecked"),
        ("Third Conference on Sparse Wonders (CSW)", "unchecked"),
    ],
)
def test_a_preprint_alone_contradicts_only_a_venue_that_would_be_indexed(services, venue, label):
    services.papers = [LATTICE_PREPRINT]
    assert check_one(entry(LATTICE, booktitle=venue)).fields["venue"].label == label


def test_the_title_of_an_earlier_version_of_a_preprint_is_right(services):
    services.papers = [replace(LATTICE_PREPRINT, first_title="Bridging grids and gates at small scale")]
    assert check_one(entry(LATTICE_PREPRINT, title="Bridging grids and gates at small scale")).verdict == "correct"
    assert wrong(check_one(entry(LATTICE_PREPRINT, title="A title that it never had"))) == {"title"}


@pytest.mark.parametrize("word", ["Lattice", "experts"])
def test_a_changed_word_is_found_in_dblp_at_either_end(services, word):
    services.papers = [LATTICE]
    assert wrong(check_one(entry(LATTICE, title=LATTICE.title.replace(word, "walrus")))) == {"title"}


@pytest.mark.parametrize("cited_first", [True, False])
def test_dblp_finds_a_title_however_it_is_hyphenated_or_spelled(services, cited_first):
    titles = ["Pre-training sparse lattice routers by hyperparameter optimisation"]
    titles += ["Pretraining sparse lattice routers by hyper-parameter optimization"]
    cited, held = titles if cited_first else titles[::-1]
    services.papers = [replace(LATTICE, title=held)]
    assert check_one(entry(LATTICE, title=cited)).verdict == "correct"


def test_an_invented_paper_has_every_field_fabricated_and_leads(services):
    services.papers = [OTTERS]
    result = check_one(entry(INVENTED, title="Tidal rhythms shape the sleep habits in deep lakes"))
    assert (result.verdict, result.score, wrong(result)) == ("fabricated", 0, set(result.fields))
    assert result.leads[0].title == OTTERS.title


def test_an_old_venue_is_covered_only_if_the_registry_has_it_for_that_year(services):
    assert check_one(entry(INVENTED, year=1988)).reason == "not_covered"
    services.papers = [replace(KELP, year=1988)]
    assert check_one(entry(INVENTED, year=1988), refresh=True).verdict == "fabricated"


def updated_by(kind):
    return {"updated-by": [{"type": kind, "DOI": "10.5000/notice"}]}


@pytest.mark.parametrize(
    ("changes", "retracted"),
    [
        ({"crossref": updated_by("retraction")}, True),
        ({"openalex": {"is_retracted": True}}, True),
        ({"title": "RETRACTED: " + OTTERS.title}, True),
        ({"crossref": updated_by("erratum")}, False),
        ({"crossref": updated_by("expression_of_concern")}, False),
    ],
)
def test_retraction_is_a_flag_that_fails_the_gate_and_leaves_the_verdict(services, changes, retracted):
    services.papers = [replace(OTTERS, **changes)]
    result = check_one(entry(OTTERS))
    assert (result.verdict, result.retracted, result.fails()) == ("correct", retracted, retracted)


def test_citing_a_retraction_notice_is_legitimate(services):
    both_ways = updated_by("retraction") | {"update-to": [{"type": "retraction", "DOI": KELP.doi}]}
    notice = replace(OTTERS, title="Retraction—" + KELP.title, crossref=both_ways, openalex={"is_retracted": True})
    services.papers = [notice]
    result = check_one(entry(notice, doi=notice.doi))
    assert (result.verdict, result.retracted) == ("correct", False)


def test_the_count_is_the_largest_and_unknown_is_not_zero(services):
    services.papers = [replace(OTTERS, crossref={"is-referenced-by-count": 9}), LATTICE]
    citations = check_one(entry(OTTERS)).citations
    assert (citations.count, citations.source, citations.regime) == (250, "openalex", "transition")
    assert check_one(entry(LATTICE)).citations == refcheck.Citations()


@pytest.mark.parametrize(
    ("count", "regime", "risk", "fidelity"),
    [
        (0, "generalization", "high", None),
        (31, "generalization", "high", 0.36),
        (100, "transition", "medium", 0.51),
        (1000, "memorization", "low", 0.78),
    ],
)
def test_risk(count, regime, risk, fidelity):
    citations = citations_of(count, "openalex", None)
    assert (citations.regime, citations.risk, citations.expected_fidelity) == (regime, risk, fidelity)


def test_a_reference_without_a_title_is_found_by_author_and_place(services):
    services.papers = [KELP, OTTERS]
    assert check_one("M. Quill, G. Osei, and L. Vark, J. Mar. Behav. 41, 379 (2018).").record.doi == OTTERS.doi
    assert check_one("R. Solberg, J. Mar. Behav. 7, 12 (2018).").verdict == "unverified"


def test_a_record_says_where_a_misread_title_ends(services):
    title = "Otters in tidal water. A field guide. Second thoughts on Behaviour 2"
    services.papers = [replace(OTTERS, title=title)]
    result = check_one(f"Quill, M., Osei, G., & Vark, L. (2018). {title}. {OTTERS.venue}, 41(3), 379-423.")
    assert (result.verdict, result.fields["title"].label) == ("correct", "correct")


def test_a_doubtful_parse_is_never_an_accusation(services):
    reference = replace(refcheck.parse(entry(INVENTED))[0], doubtful=True, raw="some string 2018")
    [result] = refcheck.check(reference)
    assert (result.verdict, result.reason) == ("unverified", "unparsed")


def test_a_second_mistake_does_not_excuse_a_wrong_journal(services):
    services.papers = [replace(OTTERS, year=1999)]
    cited = entry(OTTERS, journal="Journal of Applied Physiology", year=1997, volume="7", pages="1--19", number=None)
    assert wrong(check_one(cited)) == {"venue", "year", "volume", "pages"}


def test_an_entry_with_no_venue_has_no_other_version_to_explain_an_added_author(services):
    services.papers = [OTTERS]
    authors = " and ".join([*OTTERS.authors, "Pat Example"])
    assert wrong(check_one(entry(OTTERS, author=authors, journal=None, volume=None, pages=None))) == {"authors"}


def test_a_journals_first_word_read_into_the_title_is_no_mistake(services):
    services.papers = [replace(OTTERS, venue="IEEE Transactions on Tides")]
    text = f"Quill M, Osei G and Vark L 2018 {OTTERS.title} IEEE Trans. Tides 41 379"
    assert check_one(text).verdict == "correct"


@pytest.mark.parametrize(
    "changes",
    [
        {"volume": None, "number": None, "pages": "1--45"},
        {"volume": "PP", "number": "99", "pages": "1--1"},
        {"url": f"https://publisher.example/doi/{OTTERS.doi}/5381234"},
    ],
)
def test_a_publishers_early_export_is_no_mistake(services, changes):
    services.papers = [OTTERS]
    assert check_one(entry(OTTERS, **changes)).verdict == "correct"


@pytest.mark.parametrize(("source", "verdict"), [("dblp", "partial"), ("crossref", "correct")])
def test_only_a_source_that_keeps_whole_titles_contradicts_an_added_subtitle(services, source, verdict):
    services.papers = [paper := replace(LATTICE, venue="AAAI", doi="10.5000/lattice", held_by=(source, "openalex"))]
    assert check_one(entry(paper, title=paper.title + ": A first report")).verdict == verdict


def test_a_short_title_among_many_that_open_alike_is_not_ruled_out(services):
    services.papers = [replace(LATTICE, title=f"Lattice routing, part {n}", authors=["Ria Solberg"]) for n in range(8)]
    assert check_one(entry(LATTICE, title="Lattice routing")).reason == "ambiguous"


@pytest.mark.parametrize("eprint", [LATTICE_PREPRINT.arxiv, None])
def test_the_published_version_is_looked_for_under_the_preprints_spelling(services, monkeypatch, eprint):
    services.papers = [LATTICE, LATTICE_PREPRINT]
    monkeypatch.setattr(dblp, "_containing", lambda words: dblp._starting("crowded out"))
    cited = entry(LATTICE, title=LATTICE.title.replace("Lattice", "Lat-tice"), eprint=eprint)
    assert check_one(cited).fields["venue"].label == "correct"


def test_a_wrong_volume_is_found_where_volumes_are_years(services):
    services.papers = [replace(OTTERS, volume="2018")]
    assert wrong(check_one(f"Quill, M., et al. (2018). {OTTERS.title}. {OTTERS.venue}, 2021, 379-423.")) == {"volume"}
