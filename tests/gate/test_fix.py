import random
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, LATTICE, LATTICE_PREPRINT, OTTERS, entry

import refcheck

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
