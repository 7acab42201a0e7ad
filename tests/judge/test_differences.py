"""Every kind of difference: a case that is of that kind, beside a near one that is not."""

from dataclasses import replace
from datetime import date

import pytest
from samples import OTTERS, entry
from services import crossref_item

import refcheck
from refcheck.evidence import Answer, Question
from refcheck.judge.differences import Difference
from refcheck.judge.dossier import Dossier
from refcheck.judge.fields import judge_fields
from refcheck.records.crossref import crossref_record
from refcheck.text.names import split_name

RECORD = crossref_record(crossref_item(OTTERS))
TITLE, PEOPLE = OTTERS.title, " and ".join(OTTERS.authors)
MEETING = {"kind": "proceedings", "venue": "CVPR", "volume": "", "issue": ""}
AT_MEETING = {"journal": "CVPR", "volume": None, "number": None}
PREPRINT = {"kind": "preprint", "venue": "arXiv", "volume": "", "issue": "", "pages": "", "arxiv": "1801.00001"}
NOWHERE = {"volume": None, "number": None, "pages": None}
OTHER = replace(RECORD, title="Kelp of the north", authors=(), doi="10.5000/x", pages="", volume="")
HANDLE = Question("doi.org", "handle", "10.5000/x")
DBLP_HAS_NONE = {Question("dblp", "title", TITLE.lower()): Answer()}


def names(*people):
    return {"authors": tuple(map(split_name, people))}


def fields_of(record=None, answers=None, text=None, **cited):
    [reference] = refcheck.parse(text or entry(OTTERS, **cited))
    dossier = Dossier(reference, date(2027, 1, 1))
    dossier.add_answer(Question("crossref", "search", "otters"), Answer((replace(RECORD, **record or {}),)))
    for question, answer in (answers or {}).items():
        dossier.add_answer(question, answer)
    return judge_fields(dossier)


def swap(old, new):
    return {"title": TITLE.replace(old, new)}


def held(record):
    return {"doi": "10.5000/x", "answers": {Question("crossref", "doi", "10.5000/x"): Answer((record,))}}


CROWD = [f"Al {family}" for family in "Brandt Haddad Solberg Mbeki Nair Lind".split()]
APA = f"Quill, M., et al. (2011). {TITLE}. {OTTERS.venue}, 41(3), 379-423"
# The kind, its field and outcome; a case of it; a near case and that one's kind.
CASES = [
    ("same", "title", "correct", swap("Tidal", "The tidal"), swap("Tidal", "Lunar"), "changed_words"),
    ("not_on_record", "issue", "unchecked", {"record": {"issue": ""}}, {}, "same"),
    ("other_version", "title", "minor", swap("shape", "drive") | {"record": PREPRINT}, swap("shape", "drive"), "changed_words"),
    ("other_script", "title", "minor", {"record": {"title": "Приливы и выдры"}}, {"record": {"title": "Kelp"}}, "other_title"),
    ("loosely_described", "authors", "minor", {"author": "Al Other", "record": {"kind": "software"}}, {"author": "Al Other"}, "other_people"),
    ("misread", "year", "minor", {"text": APA + " (first printed 2018)."}, {"text": APA}, "other_year"),
    ("not_read", "volume", "minor", {"text": APA.replace("41(3), 379-423", "pp. 379-423 [14]")}, {"text": APA}, "same"),
    ("symbols", "title", "minor", {"title": TITLE + " 171Yb", "record": {"title": TITLE + " Yb171"}}, {"title": TITLE + " 171Yb", "record": {"title": TITLE + " 173Yb"}}, "changed_words"),
    ("tag", "title", "minor", {"title": TITLE + ". [Review] [45 refs]"}, {"title": TITLE + ": A review"}, "added_subtitle"),
    ("typo", "title", "minor", swap("foraging", "forgaing"), swap("foraging", "farming"), "changed_words"),
    ("small_word", "title", "minor", swap("shape the", "shape"), swap("of coastal", "by coastal"), "changed_words"),
    ("one_word_more_or_less", "title", "minor", swap("coastal ", ""), swap("shape", "never shape"), "changed_words"),
    ("added_subtitle", "title", "partial", {"title": TITLE + ": A review", "record": {"source": "dblp"}}, {"record": {"title": TITLE + ": A review"}}, "same"),
    ("changed_words", "title", "partial", {"title": "Greater " + TITLE, "record": {"title": "Less " + TITLE}}, swap("otters", "otter"), "typo"),
    ("other_title", "title", "fabricated", {"title": "Kelp of the north"}, swap("Tidal rhythms", "Long nights"), "changed_words"),
    ("group_for_members", "authors", "minor", {"author": "{Otter Team}"}, {"author": "Otto Teem"}, "other_people"),
    ("damaged_name", "authors", "minor", {"author": PEOPLE.replace("Vark", "Varg")}, {"author": PEOPLE.replace("Vark", "Berg")}, "added_author"),
    ("short_record", "authors", "minor", {"author": " and ".join(["Marta Quill", *CROWD]), "record": names("Marta Quill")}, {"author": " and ".join(["Marta Quill", *CROWD[1:]]), "record": names("Marta Quill")}, "appended_author"),
    ("other_order", "authors", "unchecked", {"author": "Marta Quill and Lena Vark and Geoffrey Osei"}, {}, "same"),
    ("other_first_name", "authors", "minor", {"author": PEOPLE.replace("Geoffrey", "Gregory")}, {"author": PEOPLE.replace("Geoffrey", "Xavier")}, "added_author"),
    ("other_first_author", "authors", "minor", {"author": "Lena Vark and Marta Quill and Geoffrey Osei"}, {"record": names("Geoffrey Osei", "Marta Quill", "Lena Vark")}, "same"),
    ("first_author_only", "authors", "minor", {"author": "Marta Quill"}, {"author": "Lena Vark"}, "dropped_author"),
    ("dropped_author", "authors", "partial", {"author": "Marta Quill and Lena Vark"}, {"author": "Marta Quill and others"}, "same"),
    ("added_author", "authors", "partial", {"author": PEOPLE.replace(" and", " and Al Other and", 1)}, {"author": "Marta Quill and " + PEOPLE}, "same"),
    ("appended_author", "authors", "partial", {"author": PEOPLE + " and Al Other"}, {"author": PEOPLE + " and Al Other", "record": names(*OTTERS.authors, "Shore Consortium")}, "short_record"),
    ("other_people", "authors", "fabricated", {"author": "Al Other and Bo Else"}, {"author": "Marta Quill and Bo Else"}, "added_author"),
    ("early_access", "year", "unchecked", {"year": 2015, "record": {"early_year": 2015}}, {"year": 2014, "record": {"early_year": 2014}}, "other_year"),
    ("other_edition", "year", "unchecked", {"year": 1990, "record": {"kind": "book"}}, {"year": 1990}, "other_year"),
    ("next_year_or_last", "year", "minor", {"year": 2019}, {"year": 2019, "record": {"other_years": (2017,)}}, "near_year"),
    ("near_year", "year", "fabricated", AT_MEETING | {"year": 2019, "record": MEETING}, AT_MEETING | {"year": 2019, "journal": "NIPS", "record": MEETING | {"venue": "NeurIPS"}}, "same"),
    ("other_year", "year", "fabricated", {"year": 2021}, {"year": 2020}, "near_year"),
    ("unknown_name", "venue", "unchecked", {"journal": "XQZ"}, {"journal": "JMB"}, "same"),
    ("only_preprint", "venue", "unchecked", AT_MEETING | {"record": PREPRINT}, {"journal": "arXiv", "record": PREPRINT}, "same"),
    ("similar_name", "venue", "minor", {"journal": OTTERS.venue + " Letters"}, NOWHERE | {"journal": "Marine Behaviour Letters"}, "other_venue"),
    ("host_of_workshop", "venue", "minor", AT_MEETING | {"record": MEETING | {"venue": "CVPR Workshops"}}, AT_MEETING | {"pages": None, "record": MEETING | {"venue": "CVPR Workshops"}}, "other_venue"),
    ("unindexed_version", "venue", "minor", NOWHERE | {"journal": "ICML Workshop on Shores"}, NOWHERE | {"journal": "Workshop on Shores"}, "other_venue"),
    ("never_published_there", "venue", "fabricated", AT_MEETING | {"record": PREPRINT, "answers": DBLP_HAS_NONE}, {"journal": "COLM", "record": PREPRINT, "answers": DBLP_HAS_NONE}, "only_preprint"),
    ("other_venue", "venue", "fabricated", {"journal": "Annals of Soil"}, {"journal": "J. Mar. Behav."}, "same"),
    ("other_numbering", "volume", "unchecked", {"volume": "3", "number": "41"}, {"volume": "3"}, "other_number"),
    ("numbered_in_proceedings", "volume", "minor", {"volume": "7", "record": {"kind": "proceedings"}}, {"volume": "7"}, "other_number"),
    ("counted_from_one", "pages", "minor", {"pages": "1--45"}, {"pages": "2--46"}, "other_number"),
    ("second_pagination", "pages", "unchecked", AT_MEETING | {"pages": "500--547", "record": MEETING}, AT_MEETING | {"pages": "500--548", "record": MEETING}, "other_number"),
    ("near_pages", "pages", "minor", {"pages": "381--423"}, {"pages": "382--423"}, "one_end_wrong"),
    ("one_end_wrong", "pages", "partial", {"pages": "379--400"}, {"pages": "379--460"}, "near_pages"),
    ("other_number", "issue", "fabricated", {"number": "4"}, {"number": "99"}, "other_numbering"),
    ("in_wrong_venue", "volume", "fabricated", {"journal": "ICML", "record": MEETING}, {"journal": "CVPR", "record": MEETING}, "not_on_record"),
    ("not_an_identifier", "doi", "unchecked", {"doi": "10.5555/1.2"}, {"doi": OTTERS.doi}, "same"),
    ("no_record", "doi", "unchecked", {"doi": "10.5000/x", "answers": {HANDLE: Answer(registered=True)}}, {"doi": "10.5000/x"}, "not_on_record"),
    ("of_whole_book", "doi", "unchecked", held(replace(OTHER, kind="book")) | {"type": "incollection"}, held(replace(OTHER, kind="book")), "of_another_work"),
    ("of_another_work", "doi", "fabricated", held(OTHER), held(replace(OTHER, source="openalex")), "no_record"),
    ("unregistered", "doi", "fabricated", {"doi": "10.5000/x", "answers": {HANDLE: Answer()}}, {"doi": "10.5000/x", "answers": {HANDLE: Answer(registered=True)}}, "no_record"),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "name", "outcome", "case", "near", "near_kind"), CASES, ids=[c[0] for c in CASES])
def test_kind(kind, name, outcome, case, near, near_kind):
    field = fields_of(**case)[name]
    assert (field.difference, "minor" if field.minor else field.label) == (kind, outcome)
    assert fields_of(**near)[name].difference == near_kind


def test_in_a_closed_world_any_identifier_but_the_librarys_is_wrong(write):
    library = write("library.bib", entry(OTTERS, doi=OTTERS.doi))
    cited = refcheck.parse(entry(OTTERS, doi="10.5000/x") + entry(OTTERS, "b", doi=OTTERS.doi + "/"))
    report = refcheck.check(cited, library=library, closed_world=True)
    assert [result.fields["doi"].difference for result in report] == ["other_identifier", "same"]


def test_every_kind_has_a_case():
    assert {case[0] for case in CASES} | {"other_identifier", "lapsed", "check_digit"} == {
        kind.code for kind in Difference
    }


def test_several_slips_at_once_are_mistakes():
    fields = fields_of(year=2019, **swap("foraging", "forgaing"))
    assert [(fields[name].label, fields[name].minor) for name in ("title", "year")] == [("partial", False)] * 2


def test_three_slips_in_a_title_are_a_change_and_two_are_not():
    two = TITLE.replace("foraging", "forgaing").replace("Tidal", "Tidall")
    assert fields_of(title=two)["title"].minor
    assert fields_of(title=two.replace("otters", "ottars"))["title"].label == "partial"


@pytest.mark.parametrize(
    ("cited", "found"), [("supervised", "unsupervised"), ("microbial", "macrobial"), ("cats", "bats")]
)
def test_a_word_that_means_something_else_is_no_typo(cited, found):
    assert fields_of(title=f"{TITLE} {cited}", record={"title": f"{TITLE} {found}"})["title"].label == "partial"


def test_an_invented_co_author_is_a_mistake_in_a_list_of_any_length():
    listed = [f"Ana {first}{second}son" for first in "BCDFGHJKLM" for second in ("ala", "eri", "ulo", "ymb") * 3]
    cited = " and ".join([*listed[:60], "Pat Example", *listed[60:]])
    assert fields_of(author=cited, record=names(*listed))["authors"].label == "partial"


@pytest.mark.parametrize(("kept", "label"), [(9, "partial"), (10, "correct")])
def test_a_list_that_a_style_has_cut_needs_no_et_al(kept, label):
    listed = [f"Ana {letter}orsolavik" + letter.lower() * 3 for letter in "MLKJHGFDCBZY"]
    assert fields_of(author=" and ".join(listed[:kept]), record=names(*listed))["authors"].label == label


@pytest.mark.parametrize(("added", "minor"), [("Al Other", True), ("Al Other and Bo Else", False)])
def test_a_version_that_is_not_on_record_may_have_gained_an_author(added, minor):
    assert fields_of(author=f"{PEOPLE} and {added}", record=PREPRINT)["authors"].minor is minor


@pytest.mark.parametrize(("year", "minor"), [(2021, True), (2022, False)])
def test_with_no_venue_a_year_may_be_that_of_a_version_close_in_time(year, minor):
    assert fields_of(journal=None, year=year, **NOWHERE)["year"].minor is minor


@pytest.mark.parametrize(
    ("cited", "minor"), [("Conference on Tides, Shores and Kelp", True), ("Conference on Tides, Soil and Grain", False)]
)
def test_the_name_of_a_meeting_may_be_paraphrased(cited, minor):
    record = MEETING | {"venue": "Symposium on Shores, Tides, Otters and Seals"}
    assert fields_of(journal=cited, record=record, **NOWHERE)["venue"].minor is minor


@pytest.mark.parametrize(("cited", "found", "minor"), [("Brenda", "Brandt", True), ("Quell", "Quilt", False)])
def test_two_letters_are_a_typo_only_in_a_long_name(cited, found, minor):
    assert (
        fields_of(author=f"Lena Vark and Ivo {cited}", record=names("Lena Vark", f"Ivo {found}"))["authors"].minor
        is minor
    )


def test_two_other_first_names_are_a_mistake():
    assert fields_of(author=PEOPLE.replace("Geoffrey", "Gregory").replace("Lena", "Lucy"))["authors"].label == "partial"


def test_an_aggregator_contradicts_only_what_its_profile_allows():
    fields = fields_of(record={"source": "openalex"}, year=2016, number="7", volume="9")
    assert [fields[name].label for name in ("year", "issue", "volume")] == ["unchecked", "unchecked", "fabricated"]


def test_processing_in_a_journals_name_does_not_make_it_proceedings():
    venue = "IEEE Transactions on Signal Processing"
    assert fields_of(journal=venue, pages="479--523", record={"venue": venue})["pages"].label == "fabricated"


@pytest.mark.parametrize(("volume", "label"), [("D41", "correct"), ("B41", "fabricated")])
def test_a_series_letter_on_the_volume_belongs_to_the_journal(volume, label):
    fields = fields_of(journal="Phys. Rev.", volume=volume, record={"venue": "Physical Review D"})
    assert (fields["venue"].label, fields["volume"].label) == (label, "correct")


def test_the_year_in_an_arxiv_identifier_is_right():
    record = PREPRINT | {"arxiv": "1712.00001"}
    assert fields_of(year=2017, journal="arXiv:1712.00001", record=record)["year"].label == "correct"


def test_ssrn_is_a_preprint_server():
    fields = fields_of(record={"venue": "SSRN Electronic Journal", "volume": "", "pages": "", "year": 2017})
    assert (fields["venue"].difference, any(field.wrong for field in fields.values())) == ("only_preprint", False)


def test_an_angstrom_beside_a_dash_is_not_taken_for_damage():
    assert (
        fields_of(title=TITLE + r" at 2 {\AA}--3 {\AA}", record={"title": TITLE + " at 2 Å-3 Å"})["title"].label
        == "correct"
    )


@pytest.mark.parametrize(
    ("cited", "label"),
    [
        ("International Journal of Computer Vision", "fabricated"),
        ("Pattern Recognition", "fabricated"),
        ("CVPR Workshop on Shores", "fabricated"),
        ("Conference on Computer Vision and Pattern Recognition in Medicine", "fabricated"),
        ("2018 IEEE Conference on Computer", "unchecked"),
    ],
)
def test_a_name_within_a_meetings_name_is_another_venue(cited, label):
    record = MEETING | {
        "venue": "2018 IEEE Conference on Computer Vision and Pattern Recognition",
        "other_venues": ("XQZ",),
        "source": "dblp",
    }
    assert fields_of(journal=cited, record=record, **NOWHERE)["venue"].label == label


def test_a_list_that_an_export_has_cut_in_the_wrong_places_is_noise():
    assert fields_of(author="Osei, Marta Quill Geoffrey and Vark, Lena")["authors"].wrong is False


@pytest.mark.parametrize(
    ("volume", "label"), [("03", "unchecked"), ("1803", "unchecked"), ("04", "fabricated"), ("2003", "fabricated")]
)
def test_where_volumes_are_years_the_month_may_stand_for_one(volume, label):
    assert fields_of(volume=volume, record={"volume": "2018"})["volume"].label == label
