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
        (
            "Quill M, Vark L. Tides at noon. The Otter Bay Study. Ann Epidemiol 1995; 5:278-285.",
            "Tides at noon. The Otter Bay Study",
        ),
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


PEOPLE = "Marta Quill, Geoffrey Osei, Lena Vark"


@pytest.mark.parametrize(
    ("head", "item"),
    [
        ("", f'1. "{TITLE}" by {PEOPLE} (2018), ICML'),
        ("", f"1. **{TITLE}** – {PEOPLE}, ICML 2018\n   It shows why the tides matter so much."),
        ("", f"- **{TITLE}** (Quill, Osei & Vark, 2018, ICML): a good place to start"),
        ("", f"1. [{TITLE}](https://example.org/a) - {PEOPLE}, ICML 2018"),
        ("", f"**1. {TITLE}**\n{PEOPLE}\n*ICML, 2018*\n"),
        ("", f"### {TITLE} (2018)\n*{PEOPLE}* — ICML\n"),
        ("", f"📄 **{TITLE}**\n{PEOPLE} (2018). ICML.\n"),
        ("", f"### 1. {TITLE}\n\n**Authors:** {PEOPLE}\n**Summary:** Otters, since 1990.\n**Published:** ICML 2018\n"),
        ("## 1. Classics of the field\n", f"- **Start here:** Quill, M., Osei, G., & Vark, L. (2018). {TITLE}. ICML."),
        (
            "| # | Paper | Authors | Year | Venue |\n|---|---|---|---|---|\n",
            f"| 1 | {TITLE} | {PEOPLE} | 2018 | ICML |",
        ),
        ("Title\tAuthors\tYear\tVenue\n", f"{TITLE}\t{PEOPLE}\t2018\tICML"),
    ],
)
def test_the_shapes_in_which_models_list_papers(head, item):
    references = refcheck.parse(f"Here are two:\n\n{head}{item}\n{item}\n\nI hope that these help with your 2018 data!")
    read = [(r.title, families(r), r.year, r.venue, r.doubtful) for r in references]
    assert read == [(TITLE, ["Quill", "Osei", "Vark"], 2018, "ICML", False)] * 2
    assert references[0].line == 3 + head.count("\n")


def test_code_in_an_answer_does_not_hide_its_list():
    answer = f"1. {ARTICLES['APA']}\n2. Vark, L. (2019). Kelp and storms. Tides, 2, 3–4.\n"
    references = refcheck.parse(answer + f"```bibtex\n@article{{q, title = {{{TITLE}}}}}\n```")
    assert [reference.title for reference in references] == ["Kelp and storms", TITLE]


def test_a_supplement_has_references_too():
    text = ARTICLES["APA"]
    assert len(refcheck.parse(f"References\n{text}\nAppendix A\nProse.\nSupplementary References\n{text}")) == 2


def test_a_title_on_the_line_after_the_year_is_no_remark():
    [reference] = refcheck.parse(f"[1] Marta Quill and Lena Vark. 2018.\n{TITLE}.\n{JOURNAL} 41, 3 (2018), 379–423.")
    assert reference.title == TITLE


def test_an_issue_number_that_starts_a_line_is_no_new_item():
    [reference] = refcheck.parse(f"Marta Quill. {TITLE}. {JOURNAL}, 41\n  (1):379–423, 2018.")
    assert (reference.volume, reference.issue, reference.year) == ("41", "1", 2018)


def test_a_link_may_run_over_several_lines():
    [reference] = refcheck.parse(f"[1] {ARTICLES['APA']} https://doi.org/\n10.5000/jmb.2018.\n2378411")
    assert reference.doi == "10.5000/jmb.2018.2378411"


@pytest.mark.parametrize("journal", ["Phys. Rev. B", "J. Am. Chem. Soc.", "IEEE Trans. Intell. Veh."])
def test_a_reference_without_a_title(journal):
    [r] = refcheck.parse(f"M. Quill, L. Vark, {journal} 54, 11169 (1996).")
    assert (families(r), r.title, r.venue, r.volume, r.pages) == (["Quill", "Vark"], "", journal, "54", "11169")


@pytest.mark.parametrize(
    "text",
    [
        f"Quill, Marta / Vark, Lena L. (2018): {TITLE}. {JOURNAL} 41, 379–423.",
        f"Quill M., Vark L. {TITLE} //{JOURNAL}. 2018. Vol. 41. P. 379–423.",
    ],
)
def test_german_and_russian_styles(text):
    [reference] = refcheck.parse(text)
    assert (families(reference), reference.title, reference.venue) == (["Quill", "Vark"], TITLE, JOURNAL)
