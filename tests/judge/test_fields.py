"""Each field against one registry record, as people write it and as registries damage it."""

from datetime import date

import pytest
from samples import OTTERS, entry
from services import crossref_item

import refcheck
from refcheck.judge.fields import judge_against
from refcheck.records.crossref import crossref_record
from refcheck.text.names import split_name

PROCEEDINGS = {
    "type": "proceedings-article",
    "container-title": ["2018 IEEE Conference on Computer Vision and Pattern Recognition"],
}


def judged(field, record=None, **cited):
    [reference] = refcheck.parse(entry(OTTERS, doi=OTTERS.doi, **cited))
    return judge_against(reference, crossref_record(crossref_item(OTTERS) | (record or {})), date(2027, 1, 1))[field]


def people(*names):
    return {"author": [split_name(name)._asdict() for name in names]}


@pytest.mark.parametrize(
    ("cited", "record", "label"),
    [
        ("OtterNet: A scalable tide model", {"title": ["OtterNet"], "subtitle": ["A Scalable Tide Model"]}, "correct"),
        ("OtterNet", {"title": ["OtterNet: A scalable tide model"]}, "correct"),
        ("OtterNet: A scalable tide model", {"title": ["OtterNet"]}, "unchecked"),
        ("Tidal rhythms shape the foraging…", {}, "correct"),
        ("Evaluating tumour burden de novo", {}, "fabricated"),
        (r"Growth of \emph{E. coli} in CO$_2$", {"title": ["Growth of<i>E. coli</i>in CO<sub>2</sub>"]}, "correct"),
        (
            r"Tides \& $\alpha$-waves",
            {"title": ["Tides &amp; <mml:math><mml:mi>α</mml:mi></mml:math> waves"]},
            "correct",
        ),
        ("Sea otters at dusk", {"title": ["SEA OTTERS<i>Sea otters</i> at dusk"]}, "unchecked"),
        ("Toward otters versus seals", {"title": ["Towards Otters vs. Seals"]}, "correct"),
        ("PRE-TRAINING otters", {"title": ["Pretraining Otters"]}, "correct"),
        ("Modeling color judgment, Part 2", {"title": ["Modelling colour judgement. II"]}, "correct"),
        ("Приливы и выдры", {"title": ["ПРИЛИВЫ И ВЫДРЫ"]}, "correct"),
        ("沿岸水獭的觅食节律", {"title": ["沿岸水獭的觅食节律"]}, "correct"),
        ("沿岸海豹的觅食节律研究", {"title": ["沿岸水獭的觅食节律研究"]}, "partial"),
        ("Tides and otters", {"title": ["Приливы и выдры"]}, "unchecked"),
        ("Otter counts at z 2243 7.6 and beyond", {"title": ["Otter counts at z ≃ 7.6 and beyond"]}, "unchecked"),
        ("Otter traces in Cs3Sb", {"title": ["OTTER TRACES IN Cs3Sb1"]}, "unchecked"),
        ("Otter traces in 2D tide pools", {"title": ["Otter traces in 3D tide pools"]}, "partial"),
        ("Otters of the shore. II", {"title": ["Otters of the shore. III"]}, "partial"),
        ("Tides are not all you need", {"title": ["Tides are all you need"]}, "partial"),
        ("Tides are all you require", {"title": ["Tides are all you need"]}, "partial"),
        ("Something else entirely", {}, "fabricated"),
        (OTTERS.title, {"title": []}, "unchecked"),
    ],
)
def test_titles(cited, record, label):
    assert judged("title", record, title=cited).label == label


def test_a_changed_word_is_named():
    result = judged("title", title=OTTERS.title.replace("foraging", "hunting"))
    assert result.note == "has 'hunting' where the record has 'foraging'"


@pytest.mark.parametrize(
    ("cited", "listed", "label"),
    [
        (
            r"Lov{\'a}k, L. and Szab{\H o}, G. and Dvo{\v r}ek, A.",
            ["László Lovák", "Gábor Szabő", "Anna Dvořek"],
            "correct",
        ),
        ("van der Meer, L.", ["Laurens van der Meer"], "correct"),
        ("Watts JD and Crane FH", ["James D. Watts", "Francis Crane"], "correct"),
        ("Smith, Jr., John", ["John Smith 0001"], "correct"),
        ("Smith IV, David H and Max Fox", ["David H. Smith", "Max Fox"], "correct"),
        ("Wei, Li and Xuan Long Do", ["Wei Li", "Do Xuan Long"], "correct"),
        ("Mueller, K. and Schroeder, C.", ["Karl MÃ¼ller", "Chris Schröder de Wit"], "correct"),
        ("Xiaofan Zhou", ["Kevin Zhou"], "unchecked"),
        ("Xiaofan Quill and Max Fox", ["Kevin Quill", "Max Fox"], "partial"),
        ("Smith, Ha", ["Henry A. Smith"], "correct"),
        ("BI, Yan; LU, Nai", ["Yan Bi", "Nai Lu"], "correct"),
        ("Garcia, M.", ["María García-López"], "correct"),
        ("Osei, G.", ["Geoffrey Osei"], "correct"),
        ("Osei, Geoff and Bill Vark and Misha Orlov", ["Geoffrey Osei", "William Vark", "Mikhail Orlov"], "correct"),
        ("Marta Quill and Osei, Gregory", ["Marta Quill", "Geoffrey Osei"], "unchecked"),
        ("Marta Quill and Osei, X.", ["Marta Quill", "Geoffrey Osei"], "partial"),
        ("Marta Quill and others", OTTERS.authors, "correct"),
        ("Quill, M., et al.", OTTERS.authors, "correct"),
        ("Quill, M., . . . Vark, L.", OTTERS.authors, "correct"),
        ("Marta Quill and Lena Vark", OTTERS.authors, "partial"),
        ("Lena Vark and others", OTTERS.authors, "partial"),
        ("Marta Quill and Pat Example", ["Marta Quill"], "partial"),
        ("Pat Example and Sam Sample", OTTERS.authors, "fabricated"),
        ("Lena Vark and Marta Quill and Geoffrey Osei", ["Geoffrey Osei", "Marta Quill", "Lena Vark"], "correct"),
        (" and ".join(f"A. {name}" for name in "Quill Bo Cy Du Ek Fa Go Hu Iz".split()), ["A. Quill"], "unchecked"),
        ("Marta Quill and Lena Vark", ["Marta Quill", "The Otter Consortium", "Lena Vark"], "correct"),
        ("{Otter Research Team}", OTTERS.authors, "unchecked"),
        ("OtterAI", ["OtterAI", "Marta Quill"], "correct"),
        ("Marta Quill", ["Марта Квилл"], "unchecked"),
    ],
)
def test_authors(cited, listed, label):
    assert judged("authors", people(*listed), author=cited).label == label


def test_an_added_author_is_named():
    assert judged("authors", author=" and ".join([*OTTERS.authors, "Pat Example"])).note.startswith(
        "Pat Example is not"
    )


@pytest.mark.parametrize(
    ("cited", "found", "label"),
    [
        ("J. Mar. Behav.", ["Journal of Marine Behaviour"], "correct"),
        ("JMB", ["Journal of Marine Behaviour"], "correct"),
        ("Proc Natl Acad Sci U S A", ["Proceedings of the National Academy of Sciences"], "correct"),
        ("ASTROPHYS J SUPPL S", ["The Astrophysical Journal Supplement Series"], "correct"),
        (r"\mnras", ["Monthly Notices of the Royal Astronomical Society"], "correct"),
        ("Shores: A Journal of Coasts", ["Shores"], "correct"),
        ("MICCAI", ["Lecture Notes in Computer Science", "Medical Image Computing – MICCAI 2018"], "correct"),
        ("MICCAI", ["Lecture Notes in Computer Science"], "unchecked"),
        ("IEEE Trans. PAMI", ["IEEE Transactions on Pattern Analysis and Machine Intelligence"], "correct"),
        ("Phys Rev E Stat Nonlin Soft Matter Phys", ["Physical Review E"], "unchecked"),
        ("IEEE T Pattern Anal", ["IEEE Transactions on Pattern Analysis and Machine Intelligence"], "unchecked"),
        ("Elsevier BV", ["Journal of Marine Behaviour"], "unchecked"),
        ("AISTATS", ["AISTATS", "JMLR Workshop and Conference Proceedings"], "correct"),
        ("XQZ", ["Journal of Marine Behaviour"], "unchecked"),
        ("Phys. Rev. A", ["Physical Review B"], "fabricated"),
        ("Phys. Rev. A", ["Physical Review Applied"], "fabricated"),
        ("Nature", ["Nature Communications"], "fabricated"),
        ("Journal of Marine Chemistry", ["Journal of Marine Behaviour"], "fabricated"),
        ("International Conference on Quantum Machine Learning", ["ICML"], "fabricated"),
        ("CVPR", ["2018 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)"], "correct"),
        ("CVPR", ["2018 IEEE Conference on Computer Vision and Pattern Recognition Workshops (CVPRW)"], "unchecked"),
        ("CVPR Workshops", ["2018 IEEE Conference on Computer Vision and Pattern Recognition"], "fabricated"),
    ],
)
def test_venues(cited, found, label):
    assert judged("venue", {"container-title": found}, journal=cited).label == label


def dated(**years):
    return {name.replace("_", "-"): {"date-parts": [[year]]} for name, year in years.items()}


@pytest.mark.parametrize(
    ("cited", "record", "label"),
    [
        (2018, dated(published_online=2018, published_print=2019), "correct"),
        (2019, dated(published_online=2018, published_print=2019), "correct"),
        (2020, dated(published_online=2018, published_print=2019), "fabricated"),
        (2019, dated(published_online=2018), "unchecked"),
        (2020, dated(published_online=2018), "fabricated"),
        (2021, dated(created=2021), "fabricated"),
        (2017, dated(created=2017), "unchecked"),
        (2018, dated(issued=None), "unchecked"),
        (2016, PROCEEDINGS | dated(created=2016) | {"container-title": [OTTERS.venue]}, "fabricated"),
    ],
)
def test_years(cited, record, label):
    assert judged("year", record, year=cited).label == label


@pytest.mark.parametrize(
    ("cited", "record", "label"),
    [
        ("379--423", {"page": "379"}, "correct"),
        ("379--83", {"page": "379-383"}, "correct"),
        ("4101", {"page": "004101"}, "correct"),
        ("e4101", {"page": None, "article-number": "e4101"}, "correct"),
        ("1--12", {"page": None, "article-number": "4101"}, "unchecked"),
        ("379--400", {}, "partial"),
        ("479--523", {}, "fabricated"),
        ("479--523", {"type": "proceedings-article"}, "unchecked"),
        ("479--480", {"type": "proceedings-article"}, "fabricated"),
    ],
)
def test_pages(cited, record, label):
    assert judged("pages", record, pages=cited).label == label


@pytest.mark.parametrize(
    ("field", "cited", "record", "label"),
    [
        ("volume", {"volume": "XLI"}, {}, "correct"),
        ("volume", {"volume": "14"}, {}, "fabricated"),
        ("volume", {}, {"volume": None}, "unchecked"),
        ("issue", {"number": "3"}, {"issue": "2-4"}, "correct"),
        ("issue", {"number": "4"}, {}, "fabricated"),
    ],
)
def test_volumes_and_issues(field, cited, record, label):
    assert judged(field, record, **cited).label == label


def test_values_of_the_wrong_type_are_unknown():
    record = crossref_record(
        {"DOI": ["10.5000/x"], "title": "Plain", "author": {"family": 7}, "issued": [], "page": {}}
    )
    assert (record.doi, record.title, record.year, record.pages) == ("10.5000/x", "Plain", None, "")
