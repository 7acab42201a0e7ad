"""Styles beyond the common ones, tables, and what is refused."""

import json

import docx
import pytest

import refcheck

TITLE = "Tidal rhythms of coastal otters"
ITEM = f"Quill, M. (2018). {TITLE}. Marine Behaviour, 41, 379-423."
FIELDS = ("Quill", TITLE, 2018, "41")


def fields(reference):
    return reference.authors[0].family.title(), reference.title, reference.year, reference.volume


@pytest.mark.parametrize(
    "text",
    [
        f"QUILL M, OSEI G, VARK L, 等. {TITLE}[J]. Marine Behaviour, 2018, 41(3): 379-423.",
        f"QUILL, M.; OSEI, G. {TITLE}. Marine Behaviour, v. 41, n. 3, p. 379-423, 2018.",
        f"Marta Quill & Lena Vark, {TITLE}, 41 Shore L. Rev. 379, 381 (2018).",
        f"Marta Quill, ‘{TITLE}’ (2018) 41 Shore Law Review 379.",
        f"Authors,Title,Year,Source title,Volume\nQuill M.; Osei G.,{TITLE},2018.0,Marine Behaviour,41.0\n",
        f"PT\tAU\tTI\tSO\tVL\tPY\nJ\tQuill, M; Osei, G\t{TITLE}\tMARINE BEHAVIOUR\t41\t2018\n",
        rf"\bib{{a}}{{article}}{{author={{Quill, M.}}, title={{{TITLE}}},"
        rf" journal={{Tides}}, volume={{41}}, date={{2018}}}}",
        rf"\bibitem{{a}} Quill, M. \APACrefYearMonthDay{{2018}}{{}}{{}}. \APACrefatitle{{x}}{{{TITLE}}}."
        r" \APACjournalVolNumPages{Tides}{41}{3}{379--423}.",
    ],
)
def test_the_same_work_in_each_form(text):
    assert list(map(fields, refcheck.parse(text))) == [FIELDS]


def test_names_are_settled_by_the_whole_list():
    [reference] = refcheck.parse(f"Friedhelm Quill, Ben Osei, and Surya Vark. {TITLE}, 2023.")
    assert [name.family for name in reference.authors] == ["Quill", "Osei", "Vark"]
    assert not reference.doubtful


def test_a_web_page_without_authors_opens_with_its_title():
    [page] = refcheck.parse("1. The Otter Workbench. (n.d.). Retrieved May 1, 2023, from https://example.org/otters")
    assert (page.title, page.authors) == ("The Otter Workbench", ())


def test_works_under_one_number():
    text = "(1) (a) Quill, M. Tides 1991, 113, 5392–5397. (b) Osei, G. Tides 1992, 114, 1–9.\n(2) " + ITEM
    assert [(r.key, r.year) for r in refcheck.parse(text)] == [("1a", 1991), ("1b", 1992), ("2", 2018)]


def test_a_gap_in_a_numbered_list_is_a_finding():
    [problem] = refcheck.parse("".join(f"[{n}] {ITEM}\n" for n in (1, 2, 4, 5))).problems
    assert (problem.code, problem.line) == ("suspect_entry", 3)


@pytest.mark.parametrize(
    ("name", "opening", "called"),
    [("a.txt", r"{\rtf1 ", "RTF"), ("a.txt", "%0 Journal Article\n", "EndNote"), ("a.odt", "", "OpenDocument")],
)
def test_a_format_that_is_not_read_is_named(write, name, opening, called):
    with pytest.raises(refcheck.ReadError, match=called):
        refcheck.read(write(name, opening + ITEM))


def test_a_citation_field_in_word_is_read_without_a_list():
    item = {"title": TITLE, "author": [{"family": "Quill"}], "issued": {"date-parts": [[2018]]}, "volume": "41"}
    code = "ADDIN ZOTERO_ITEM CSL_CITATION " + json.dumps({"citationItems": [{"itemData": item}]})
    document = docx.Document()
    for _ in range(2):
        field = docx.oxml.OxmlElement("w:fldSimple")
        field.set(docx.oxml.ns.qn("w:instr"), code)
        document.add_paragraph("Otters follow the tide.")._p.append(field)
    document.save("a.docx")
    assert list(map(fields, refcheck.read("a.docx"))) == [FIELDS]


def test_an_item_that_is_only_a_link():
    [_, link] = refcheck.parse(f"[1] {ITEM}\n[2] https://doi.org/10.5000/otters")
    assert link.doi == "10.5000/otters"


@pytest.mark.parametrize(
    "bbl",
    [
        rf"\bibitem{{a}} \btxnamefont{{M.~Quill \btxandshort{{.}}\ L.~Vark}}\btxauthorcolon\ "
        rf"\btxifchangecase{{x}}{{{TITLE}}}."
        r" Tides, \btxvolumeshort{.}~41, \btxpagesshort{.}\ 379--423, 2018.",
        rf"\providecommand{{\mb}}{{Tides}} \bibitem{{a}} \bgroup M. Quill\egroup{{}} \bbland{{}} L. Vark, {TITLE},"
        r" \mb{} 41 (2018) 379--423.",
    ],
)
def test_the_macros_of_a_style_print_their_words(bbl):
    [reference] = refcheck.parse(bbl)
    assert (fields(reference), reference.authors[1].family, reference.venue) == (FIELDS, "Vark", "Tides")


def test_jurabib_is_refused_by_name():
    with pytest.raises(refcheck.ReadError, match="jurabib"):
        refcheck.parse("%\n% This bibliography was produced by using jurabib.bst\n%\n\\bibitem{a} " + ITEM)


def test_endnotes_xml():
    record = (
        '<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author><style>Quill, M.</style>'
        f"</author></authors></contributors><titles><title>{TITLE}</title></titles><volume>41</volume>"
        "<dates><year>2018</year></dates></record>\n"
    )
    read = refcheck.parse(f'<?xml version="1.0"?>\n<xml><records>\n{record}<record><titles></record></records></xml>')
    assert [(fields(reference), reference.kind, reference.line) for reference in read] == [(FIELDS, "article", 3)]
    assert [(problem.code, problem.line) for problem in read.problems] == [("unreadable_entry", 4)]


@pytest.mark.parametrize(
    ("names", "families"),
    [
        ("Osei G., Yu P., Vark L.", ["Osei", "Yu", "Vark"]),
        ("G. Osei, M. Den Quill y L. Vark", ["Osei", "Den Quill", "Vark"]),
        ("LE QUILL Anne et VARK Paul", ["LE QUILL", "VARK"]),
        ("Quill, J. Marta", ["Quill"]),
        ("Quill, H. H., & Vark, H.", ["Quill", "Vark"]),
        (", ".join(["Marta Quill"] * 400) + ", and Lena Vark", ["Quill"] * 400 + ["Vark"]),
    ],
    ids=range(6),
)
def test_the_form_of_a_list_settles_its_names(names, families):
    [reference] = refcheck.parse(f"{names} (2018). {TITLE}. Tides, 41, 379-423.")
    assert ([name.family for name in reference.authors], reference.title) == (families, TITLE)


@pytest.mark.parametrize(
    "source",
    ["Tides, 41/3 (2018): 379–423.", "In: Tides 41 (2018), H. 3, S. 379–423.", "In: Tides 41 (3), pp. 379–423, 2018."],
)
def test_an_issue_shows_a_journal(source):
    [r] = refcheck.parse(f"Quill, Marta: {TITLE}. {source}")
    assert (r.kind, r.venue, r.volume, r.issue, r.pages, r.year) == ("article", "Tides", "41", "3", "379–423", 2018)


@pytest.mark.parametrize("tail", ["arXiv preprint arXiv:2005.14165 2018", "Tides. 2018 [cited 2022 Apr 9];41:379."])
def test_what_only_looks_like_the_year(tail):
    assert [reference.year for reference in refcheck.parse(f"Quill M. {TITLE}. {tail}")] == [2018]


@pytest.mark.parametrize("ditto", ["Ders. (2019):", "– (2019):", "———, 2019."])
def test_other_ways_to_repeat_the_authors(ditto):
    first, second = refcheck.parse(f"{ITEM}\n{ditto} Kelp and storms. Tides, 2, 3–4.")
    assert (second.authors, second.year, second.title) == (first.authors, 2019, "Kelp and storms")


def test_a_list_numbered_without_marks():
    text = f"1 {ITEM}\n2 Otter Study Group. Kelp and storms. Tides. 2019;2:3-4.\n3{ITEM}"
    assert [(r.key, r.year) for r in refcheck.parse(text)] == [("1", 2018), ("2", 2019), ("3", 2018)]


def test_a_volume_before_labelled_pages():
    [r] = refcheck.parse(f"Quill, Marta (2018): {TITLE}. In: Shore Review 41, S. 379–423.")
    assert (r.kind, r.venue, r.volume, r.pages) == ("article", "Shore Review", "41", "379–423")


def test_a_publishers_place_is_no_venue():
    [r] = refcheck.parse("Statistisches Bundesamt (Hrsg.) (2021): Küstenreport 2021. Bonn")
    assert (r.kind, r.venue, r.authors[0].family) == ("book", "", "Statistisches Bundesamt")


def test_one_bullet_does_not_swallow_the_rest_of_a_list():
    item = ITEM.rstrip(".") + " (online)"
    assert len(refcheck.parse(f"References\n{item}\n- {item}\n{item}\n{item}")) == 4


@pytest.mark.parametrize("stray", ["Table 2. Otters counted, 2019–2021", "Osei (2004) showed that otters dive."])
def test_what_strays_into_a_list_is_named_and_not_checked(stray):
    document = docx.Document()
    for text in ("References", ITEM, ITEM, stray, "Counts by bay", ITEM):
        document.add_paragraph(text)
    document.save("a.docx")
    read = refcheck.read("a.docx")
    assert (len(read), [stray in problem.message for problem in read.problems]) == (3, [True])


@pytest.mark.parametrize(
    "text",
    [
        "Quill DM, Vark S. Tidal Rhythms and the Structure of Kelp. Springer; 1979.",
        "Marta Quill, West Bay, Cold Water Otters and the Kelp War (Lund: Shore Press, 2016)",
        f"Quill, M. {TITLE}. Lund: Shore, 1987. Disponível em:",
        f"[5]. Quill M. {TITLE}. Lund; 1979.",
    ],
)
def test_a_title_that_looks_like_more_names_is_no_prose(text):
    assert [reference.authors[0].family for reference in refcheck.parse(text)] == ["Quill"]


def test_the_last_item_of_a_plain_list_is_not_dropped_in_silence():
    read = refcheck.parse(f"{ITEM}\n\n" * 3 + "about the otters of 2011, on a disc")
    assert (len(read), [problem.line for problem in read.problems]) == (3, [7])


def test_a_list_that_is_not_wrapped_has_a_reference_on_each_line():
    long = ITEM.replace(TITLE, f"{TITLE}, " * 4 + "again").rstrip(".") + " (online)"
    read = refcheck.parse(f"{long}\nOsei, Kelp and storms, Lund 2001\n{ITEM}")
    assert [reference.year for reference in read] == [2018, 2001, 2018]
