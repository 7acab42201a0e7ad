import difflib
import random
import shutil
import subprocess
import unicodedata
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, entry

import refcheck
from refcheck.gate.splicing import Edit, spliced, unified_diff
from refcheck.text.to_latex import NeedsSetUpError, protected, text_to_latex

ACCENTED = replace(KELP, title="Kelp & DNA at 50% of CO2_max", authors=["Ivo Brändt", "Noor Haddad", "Łucja O'Neil"])


@pytest.fixture
def fixed(services, run, write):
    services.papers = [OTTERS, KELP, LATTICE, LATTICE_PREPRINT]

    def fixed(content):
        run("fix", path := write("a.bib", content), "--write")
        once = path.read_bytes()
        run("fix", path, "--write")
        assert path.read_bytes() == once
        return once if isinstance(content, bytes) else once.decode()

    return fixed


def test_a_venue_is_not_mended_under_numbers_that_would_stay_invented(fixed):
    text = entry(LATTICE, booktitle="ICML", volume="162", pages="1--30")
    assert fixed(text) == text


def test_a_link_to_the_wrong_doi_is_mended_with_it(fixed):
    text = entry(OTTERS, doi=KELP.doi, url="https://doi.org/" + KELP.doi)
    assert fixed(text) == text.replace(KELP.doi, OTTERS.doi)


def test_without_write_it_shows_a_diff_and_changes_nothing(fixed, run, write):
    outcome = run("fix", path := write("a.bib", entry(OTTERS, year=2011)))
    assert "-  year = {2011},\n+  year = {2018},\n" in outcome.stdout
    assert (outcome.exit_code, path.read_text()) == (1, entry(OTTERS, year=2011))
    assert run("fix", path, "--write").exit_code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_other_byte_stays(fixed, encoding, line_end):
    text = (
        '% Müller\'s file\n@string{jmb = "Journal of Marine Behaviour"}\n@Article( odd:key ,\n\tYEAR=2011, % why\n'
        ' title = "{T}idal rhythms shape the\n   hunting of {coastal} otters",journal=jmb,\n'
        " author={Quill, M. and {Osei}, G. and Vark, L.}, pages = {379-400}, keywords={a} )\ntrailing words"
    ).replace("\n", line_end)
    right = text.replace("2011", "2018").replace("hunting", "foraging").replace("379-400", "379-423")
    assert fixed(text.encode(encoding)) == right.encode(encoding)


@pytest.mark.parametrize(
    ("cited", "right"),
    [
        ("Quill, M. and Example, P. and Osei, G. and Vark, L.", "Quill, M. and Osei, G. and Vark, L."),
        ("Quill, M. and Vark, L.", "Quill, M. and Osei, Geoffrey and Vark, L."),
        ("M. Quill and P. Example and others", "M. Quill and Geoffrey Osei and others"),
    ],
)
def test_right_names_stay_as_they_were_written(fixed, cited, right):
    assert fixed(entry(OTTERS, author=cited)) == entry(OTTERS, author=right)


def test_a_shared_string_is_not_edited(fixed):
    text = "@string{j = {Journal of Soil}}\n" + entry(OTTERS, journal="X").replace("{X}", "j")
    assert fixed(text) == "@string{j = {Journal of Soil}}\n" + entry(OTTERS)


def test_a_crossref_parent_is_not_edited(fixed):
    text = entry(OTTERS, year=None, crossref="p") + "@proceedings{p, year = {2011}}\n"
    assert fixed(text) == text


@pytest.mark.parametrize(
    "text",
    [entry(INVENTED), entry(LATTICE, booktitle="ICML", year=2021), entry(OTTERS)],
    ids=["fabricated", "two versions fit", "sound"],
)
def test_what_is_not_certain_is_left_alone(fixed, text):
    assert fixed(text) == text


def test_openalex_alone_is_no_ground_for_a_fix(fixed, services):
    services.papers = [replace(OTTERS, doi="", held_by=("openalex",))]
    assert fixed(entry(OTTERS, year=2011)) == entry(OTTERS, year=2011)


def test_any_one_mistake_is_mended_and_nothing_else_changes(fixed):
    chance = random.Random(0)
    entries = []
    for number in range(60):
        words = OTTERS.title.split()
        place = chance.randrange(len(words))
        words[place : place + 1] = ["walrus"] if chance.random() < 0.8 else ["{\\em sea} {DNA}"]
        mistakes = {"title": " ".join(words), "year": chance.randint(1990, 2012), "volume": chance.randint(50, 99)}
        mistakes |= {"pages": "12--19", "number": 9, "journal": "Annals of Soil", "author": "Marta Quill and Al Other"}
        name = chance.choice(sorted(mistakes))
        entries.append(entry(OTTERS, f"k{number}", **{name: mistakes[name]}))
    assert fixed("\n".join(entries)) == "\n".join(entry(OTTERS, f"k{number}") for number in range(60))


@pytest.mark.skipif(not shutil.which("biber"), reason="needs TeX")
@pytest.mark.parametrize("program", ["bibtex", "biber"])
def test_the_result_builds(fixed, services, write, program):
    services.papers = [ACCENTED]
    fixed(entry(KELP, title=r"Kelp \& RNA at 50\% of CO2\_min", author="Brandt, I.", doi=KELP.doi))
    assert refcheck.check("a.bib")[0].verdict == "correct"
    head, listing = ("", r"\bibliographystyle{plain}\bibliography{a}")
    if program == "biber":
        head, listing = r"\usepackage{biblatex}\addbibresource{a.bib}", r"\printbibliography"
    write("main.tex", rf"\documentclass{{article}}{head}\begin{{document}}\cite{{a}}{listing}\end{{document}}")
    latex = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "main"]
    assert [subprocess.run(step, capture_output=True).returncode for step in (latex, [program, "main"], latex)] == [
        0
    ] * 3
    assert "{DNA}" in Path("main.bbl").read_text()


IN_PROCEEDINGS = replace(OTTERS, kind="proceedings-article", venue="CVPR", volume="", issue="")
PEOPLE = " and ".join(OTTERS.authors)


@pytest.mark.parametrize(
    ("paper", "cited"),
    [
        (replace(OTTERS, authors=["Al Stranger"]), {"author": PEOPLE}),
        (OTTERS, {"title": OTTERS.title.replace("coastal", "small and shy coastal")}),
        (OTTERS, {"title": OTTERS.title.replace("foraging", "$k$-means")}),
        (OTTERS, {"year": 2019}),
        (OTTERS, {"year": 2019, "title": OTTERS.title.replace("foraging", "forgaing")}),
        (IN_PROCEEDINGS, {"author": PEOPLE + " and Al Omitted"}),
        (IN_PROCEEDINGS, {"author": "Marta Quill and Geoffrey Osei"}),
        (IN_PROCEEDINGS, {"booktitle": "ICCV Workshop on Shores"}),
        (IN_PROCEEDINGS, {"pages": "390--423"}),
        (replace(OTTERS, pages="423-379"), {"pages": "12--19"}),
    ],
)
def test_what_may_be_the_records_fault_is_left_alone(fixed, services, paper, cited):
    services.papers = [paper]
    text = entry(paper, doi=paper.doi, **cited)
    assert fixed(text) == text


def test_only_the_name_that_was_reported_changes(fixed):
    kept = "Quill, M. and Varg, L. and Osei, G."
    assert fixed(entry(OTTERS, author=kept + " and Other, A.")) == entry(OTTERS, author=kept)


def test_maths_and_the_users_spelling_stay(fixed, services):
    services.papers = [replace(OTTERS, title="Modelling α-waves of CO2 near Baltic otters")]
    cited = r"Modeling $\alpha$-waves of CO$_2$ near {Arctic} otters"
    assert fixed(entry(OTTERS, title=cited)) == entry(OTTERS, title=cited.replace("Arctic", "Baltic"))


def test_a_stray_byte_stays(fixed):
    data = ("% 水獭\n" + entry(OTTERS, year=2011, note="X")).encode().replace(b"X", b"\xc3.\x81")
    assert fixed(data) == data.replace(b"2011", b"2018")


def test_a_character_that_needs_a_package_makes_a_suggestion(services, run, write):
    services.papers = [replace(OTTERS, authors=["Marta Quill", "Jan Dąbek", "Lena Vark"])]
    path = write("a.bib", text := entry(OTTERS, author="Marta Quill and Lena Vark"))
    assert "suggestion: a: authors “Marta Quill, Jan Dąbek, Lena Vark”" in run("fix", path, "--write").stderr
    assert path.read_text() == text


def test_a_read_only_file_is_not_written(fixed, run, write):
    (path := write("a.bib", text := entry(OTTERS, year=2011))).chmod(0o444)
    outcome = run("fix", path, "--write")
    assert (outcome.exit_code, "read-only" in outcome.stderr, path.read_text()) == (2, True, text)


def test_entries_that_are_left_alone_are_counted_and_not_listed(fixed, run, write):
    outcome = run("fix", write("a.bib", "".join(entry(INVENTED, f"k{n}") for n in range(9))))
    assert outcome.stderr.splitlines()[1:] == ["9 references left for you to look at; a check shows why"]


def test_the_diff_is_what_difflib_would_give():
    chance = random.Random(0)
    text = "".join(f"line {n}\n" for n in range(60))
    for _ in range(50):
        starts = [text.index(f"line {n}\n") for n in chance.sample(range(0, 60, 2), 4)]
        edits = [Edit(start, start + 4, chance.choice([f"row {start}", f"one {start}\ntwo"])) for start in starts]
        expected = difflib.unified_diff(text.splitlines(), spliced(text, edits).splitlines(), "a", "a", lineterm="")
        assert list(unified_diff(text, edits, "a")) == list(expected)


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX")
def test_whatever_is_written_prints_the_same_with_default_fonts(write):
    written = {}
    for character in map(chr, (*range(0x21, 0x7F), *range(0xA1, 0x250), *range(0x391, 0x3CA), *range(0x2010, 0x2300))):
        with suppress(NeedsSetUpError):
            written[character] = text_to_latex(character)
    assert set("éñłßøα&–<|") <= set(written)
    title = " ".join(protected(word, every_capital=True) for word in "DNA of Müller & Δ <5% α".split())
    write("a.bib", f"@article{{a, title = {{On {title}}}, author = {{A B}}, journal = {{J}}, year = 2000}}")
    body = " ".join(written.values()) + r"\cite{a}\bibliographystyle{plain}\bibliography{a}"
    write("main.tex", rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    latex = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "main"]
    for step in (latex, ["bibtex", "main"], latex):
        subprocess.run(step, capture_output=True, check=True)
    printed = unicodedata.normalize("NFKC", subprocess.check_output(["pdftotext", "main.pdf", "-"], text=True))
    assert "OnDNAofMüller&Δ<5%α" in "".join(printed.replace("∆", "Δ").split())
