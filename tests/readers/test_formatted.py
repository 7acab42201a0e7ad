import textwrap

import pytest

import refcheck

TITLE = "Tidal rhythms shape the foraging of coastal otters"
JOURNAL = "Journal of Marine Behaviour"
MEETING = "Proceedings of the International Conference on Marine Behaviour"
ARTICLES = {
    "APA": f"Quill, M., Osei, G., & Vark, L. (2018). {TITLE}. {JOURNAL}, 41(3), 379–423.",
    "IEEE": f"M. Quill, G. Osei, and L. Vark, “{TITLE},” {JOURNAL}, vol. 41, no. 3, pp. 379–423, Mar. 2018.",
    "ACM": f"Marta Quill, Geoffrey Osei, and Lena Vark. 2018. {TITLE}. {JOURNAL} 41, 3 (2018), 379–423.",
    "Vancouver": f"Quill M, Osei G, Vark L. {TITLE}. {JOURNAL}. 2018;41(3):379–423.",
    "Nature": f"Quill, M., Osei, G. & Vark, L. {TITLE}. {JOURNAL} 41, 379–423 (2018).",
    "Chicago": f"Quill, Marta, Geoffrey Osei, and Lena Vark. “{TITLE}.” {JOURNAL} 41, no. 3 (2018): 379–423.",
    "MLA": f"Quill, Marta, Geoffrey Osei, and Lena Vark. “{TITLE}.” {JOURNAL}, vol. 41, no. 3, 2018, pp. 379–423.",
    "Harvard": f"Quill, M., Osei, G. and Vark, L. (2018) ‘{TITLE}’, {JOURNAL}, 41(3), pp. 379–423.",
    "LNCS": f"Quill, M., Osei, G., Vark, L.: {TITLE}. {JOURNAL} 41(3), 379–423 (2018)",
}
LAYOUTS = {
    "lines": lambda texts: "\n".join(texts),
    "blank lines": lambda texts: "\n\n".join(textwrap.fill(text, 60) for text in texts),
    "hanging": lambda texts: "\n".join(textwrap.fill(text, 60, subsequent_indent="    ") for text in texts),
    "numbered": lambda texts: "\n".join(textwrap.fill(f"[{n}] {text}", 60) for n, text in enumerate(texts, 1)),
    "labelled": lambda texts: "\n".join(f"[Quill et al., 2018{n}] {t}" for n, t in zip("abc", texts, strict=True)),
    "bulleted": lambda texts: "\n".join(f"- {text}" for text in texts),
    "headed": lambda texts: "As Osei (2017) says.\n\nReferences\n" + "\n".join(texts) + "\nAppendix A\n" + texts[0],
    "chat": lambda texts: (
        "Sure! Here are three papers from 2018:\n\n"
        + "".join(f"{n}. {text}\n   This one is a good place to start.\n" for n, text in enumerate(texts, 1))
        + "\nLet me know if you need more."
    ),
}


def families(reference):
    return [name.family for name in reference.authors]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("style", ARTICLES)
def test_every_style_in_every_layout(style, layout):
    references = refcheck.parse(LAYOUTS[layout]([ARTICLES[style]] * 3))
    read = [(families(r), r.year, r.title, r.venue, r.volume, r.pages, r.doubtful) for r in references]
    assert read == [(["Quill", "Osei", "Vark"], 2018, TITLE, JOURNAL, "41", "379–423", False)] * 3


@pytest.mark.parametrize(
    "text",
    [
        f"Quill, M. (2018). {TITLE}. In A. Roe & B. Doe (Eds.), {MEETING} (pp. 15849–15854). Shore Press.",
        f"Marta Quill. 2018. {TITLE}. In {MEETING}, A. Roe and B. Doe (Eds.), Vol. 3. Shore, Inc., 15849–15854.",
        f"M. Quill, “{TITLE},” in {MEETING}, A. Roe and B. Doe, Eds., vol. 3. Shore, 2018, pp. 15 849–15 854.",
        f"Marta Quill. {TITLE}. In Ann Roe and Bo Doe, editors, {MEETING}, pages 15849–15854. Shore, 2018.",
        f"Quill, M. {TITLE} in {MEETING} (eds Roe, A. & Doe, B.) (Shore, 2018), 15849–15854.",
        f"Quill, M. {TITLE} en. in {MEETING} ISSN: 1234-5678 (2018), 15849–15854.",
    ],
)
def test_editors_and_publishers_are_not_the_venue(text):
    [reference] = refcheck.parse(text)
    assert (reference.title, reference.venue, reference.year, reference.pages) == (TITLE, MEETING, 2018, "15849–15854")


@pytest.mark.parametrize(
    "title", ["Does sleep help? A U.S. trial", "Otters vs. seals: Part II", "Foraging in Monterey Bay in 2017"]
)
def test_punctuation_within_a_title_does_not_end_it(title):
    [reference] = refcheck.parse(f"Roe, A. (2020a). {title}. Sleep Notes, 4(2), 1-9.")
    assert (reference.title, reference.venue) == (title, "Sleep Notes")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("OTTER collaboration, Tides at noon, Phys. Lett. B 739 (2014) 320.", "Tides at noon"),
        ("M. Quill, Otters of the bay, South Africa, Nature, 441, 2006, 203-206.", "Otters of the bay, South Africa"),
        ("M. Quill, Tides at noon, Supercond. Sci. Technol. 27, 125001 (2014).", "Tides at noon"),
        ("Quill M. Noon tides. The Otter Bay Study. Ann Epidemiol 1995; 5:278-285.", "Noon tides. The Otter Bay Study"),
        ("王小明, 1995, 海獭与潮汐, 海洋学报 3期.", "海獭与潮汐"),
    ],
)
def test_where_a_title_ends(text, title):
    assert [reference.title for reference in refcheck.parse("[1] " + text)] == [title]


def test_a_family_name_that_looks_like_an_initial():
    [reference] = refcheck.parse(f"T. Yu, G. Osei, L. Yu, and L. Vark, “{TITLE},” {JOURNAL}, vol. 41, 2018.")
    assert families(reference) == ["Yu", "Osei", "Yu", "Vark"]


def test_a_dash_repeats_the_authors():
    first, second = refcheck.parse(ARTICLES["APA"] + "\n———. (2019). Kelp and storms. Tides, 2, 3–4.")
    assert (second.authors, second.title) == (first.authors, "Kelp and storms")


@pytest.mark.parametrize(
    "item",
    [
        f"**Quill, M. (2018).** [{TITLE}](https://doi.org/10.5000/otters). *{JOURNAL}*, *41*(3), 379–423.",
        f"**{TITLE}** by Marta Quill (2018). *{JOURNAL}*, 41(3), 379–423. doi:10.5000/otters.",
        f"**Title:** {TITLE}\n   - **Authors:** Marta Quill\n   - **Year:** 2018\n   - **Journal:** {JOURNAL}\n"
        "   - **DOI:** 10.5000/otters",
    ],
)
def test_a_chat_answer(item):
    [reference] = refcheck.parse(f"Here is one:\n\n1. {item}\n\nI hope that this helps!")
    read = families(reference), reference.year, reference.title, reference.venue, reference.doi, reference.line
    assert read == (["Quill"], 2018, TITLE, JOURNAL, "10.5000/otters", 3)


def test_a_title_on_the_line_after_the_year_is_no_remark():
    [reference] = refcheck.parse(f"[1] Marta Quill and Lena Vark. 2018.\n{TITLE}.\n{JOURNAL} 41, 3 (2018), 379–423.")
    assert reference.title == TITLE


def test_a_link_may_run_over_several_lines():
    [reference] = refcheck.parse(f"[1] {ARTICLES['APA']} https://doi.org/\n10.5000/jmb.2018.\n2378411")
    assert reference.doi == "10.5000/jmb.2018.2378411"


def test_a_reference_without_a_title():
    [reference] = refcheck.parse("M. Quill and L. Vark, Phys. Rev. B 54, 11169 (1996).")
    assert (reference.title, reference.venue, reference.volume, reference.pages) == ("", "Phys. Rev. B", "54", "11169")
