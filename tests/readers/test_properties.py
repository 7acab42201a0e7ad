"""Seeded random input for the parsers and the normalisers."""

import json
import random
from contextlib import suppress

import pytest
from samples import KELP, OTTERS, entry

import refcheck
from refcheck.readers.authors import parse_authors
from refcheck.text.identifiers import find_doi
from refcheck.text.latex import latex_to_text
from refcheck.text.to_latex import text_to_latex
from refcheck.text.words import squash, tidy, words

SEEDS = {
    "a.bib": '@string{j = "Tides"}\n' + entry(OTTERS) + entry(KELP, "b", crossref="a") + "@misc(c, title = j # j)",
    "a.json": json.dumps({"papers": [{"author": ["Quill, M."], "title": "Otters", "issued": {"date-parts": [[1]]}}]}),
    "a.ris": "TY  - JOUR\nAU  - Quill, M.\nTI  - Otters\nUR  - x\nPY  - 2018\nER  - \n" * 2,
    "a.bbl": "\\bibitem[Q(2018)]{a} M.~Quill. \\newblock Otters. \\newblock {\\em Tides}, 4(2):1--9, 2018.\n" * 2,
    "b.bbl": "\\entry{a}{article}{}\\name{author}{1}{}{{{hash=1}{family={Quill}}}}\\field{title}{Otters}\n\\endentry",
    "a.txt": "References\n1. Quill, M., et al. (2018). *Otters*. In A. Roe (Ed.), Tides, 1-9.\n[2] ———, “Kelp,” 2019.",
}
PIECES = [
    *"{}[]()\"',.;:\\%@#=$&*_-–\n\t 019²٣Aaß“”?/",
    "10.5000/",
    "@a{",
    "@a(",
    "\n@",
    "et al.",
    " and ",
    "In ",
    "\ud800",
    "\\bibitem{",
]
WORDS = "tidal Müller Łukasz naïve R&D 50% α-helix CO2 x_y #1 Dvořák $5 otters".split()


def damaged(text, chance):
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(len(text) + 1)
        inserted = chance.choice([*PIECES, "", text[chance.randrange(len(text) + 1) :][:20]])
        text = text[:start] + inserted + text[start + chance.choice((0, 0, 1, 9)) :]
    return text


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_input_is_read_or_refused_and_can_be_judged(name):
    chance, read = random.Random(name), []
    for _ in range(400):
        text = damaged(SEEDS[name], chance)
        with suppress(refcheck.ReadError):
            bibliography = refcheck.parse(text, name)
            assert all(1 <= item.line <= text.count("\n") + 1 for item in (*bibliography, *bibliography.problems))
            read += bibliography
    assert len(refcheck.check(read, offline=True)) == len(read) > 30


def test_damage_to_one_entry_loses_no_other():
    chance = random.Random(1)
    for _ in range(300):
        text = entry(OTTERS, "before") + damaged(entry(KELP, "hurt"), chance) + "\n" + entry(OTTERS, "after")
        assert {"before", "after"} <= {reference.key for reference in refcheck.parse(text, "a.bib")}, text


def test_normalisers_are_stable():
    chance = random.Random(2)
    for _ in range(500):
        text = " ".join(chance.choices(WORDS, k=5))
        assert latex_to_text(text_to_latex(text)) == text
        assert squash(text.upper()) == squash(text.replace(" ", "-"))
        noisy = damaged(text + " doi:10.5000/a(b)c", chance)
        assert tidy(tidy(noisy)) == tidy(noisy)
        assert words(" ".join(words(noisy))) == words(noisy)
        assert find_doi(find_doi(noisy)) == find_doi(noisy)


@pytest.mark.parametrize("form", ["{1}, {0[0]}.", "{0[0]}. {1}", "{0} {1}", "{1} {0[0]}"])
def test_lists_of_names_keep_their_families(form):
    chance = random.Random(form)
    for _ in range(200):
        families = chance.choices(
            ["Quill", "van der Maaten", "Müller", "Yu", "O'Neil", "Sohl-Vark"], k=chance.randint(1, 6)
        )
        names = [form.format(chance.choice(["Marta", "Émile", "Wen"]), family) for family in families]
        text = ", ".join(names[:-1]) + chance.choice([", & ", " and ", ", "]) * (len(names) > 1) + names[-1]
        assert [name.family for name in parse_authors(text)[0]] == families, text


STYLES = [
    "{family}, {initial}., & Vark, L. ({year}). {title}. {journal}, {volume}(2), {pages}.",
    "{initial}. {family} and L. Vark, “{title},” {journal}, vol. {volume}, no. 2, pp. {pages}, {year}.",
    "{family} {initial}, Vark L. {title}. {journal}. {year};{volume}(2):{pages}.",
    "Marta {family} and Lena Vark. {title}. {journal}, {volume}(2):{pages}, {year}.",
    "{family}, Marta / Vark, Lena ({year}): {title}. In: {journal} {volume} (2), S. {pages}.",
]


@pytest.mark.parametrize("style", STYLES)
def test_a_formatted_reference_gives_back_its_fields(style):
    chance = random.Random(style)
    for _ in range(200):
        first, middle, last = chance.sample(
            ["otters", "coastal foraging", "CO2", "the Baltic", "E. coli", "α-helix"], 3
        )
        fields = {
            "family": chance.choice(["Quill", "van der Maaten", "Müller", "O'Neil", "Sohl-Vark"]),
            "title": f"Tidal {first}{chance.choice([' and', ':', ', and', ' (in winter) with'])} {middle} near {last}",
            "journal": chance.choice(["Journal of Marine Behaviour", "Shore Review", "Tides"]),
            "year": chance.randint(1900, 2026),
            "volume": str(chance.randint(1, 400)),
            "pages": f"{(page := chance.randint(1, 900))}–{page + 9}",
        }
        text = style.format(initial=chance.choice("AJMÉ"), **fields)
        [r] = refcheck.parse(text)
        assert [r.authors[0].family, r.title, r.venue, r.year, r.volume, r.pages] == list(fields.values()), text
