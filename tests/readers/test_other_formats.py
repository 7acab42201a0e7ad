import json
from dataclasses import replace

import pytest
from samples import OTTERS

import refcheck

PAPER = {
    "author": "Quill, M., & Müller, J.",
    "year": 2018,
    "title": "Tidal rhythms of otters",
    "journal": "Marine Behaviour",
    "volume": "41",
    "number": "",
    "pages": "379-423",
}
ONE = json.dumps(PAPER)
CSL = {
    "id": "q",
    "title": PAPER["title"],
    "author": [{"family": "Quill", "given": "M."}, {"family": "Müller", "given": "J."}],
    "issued": {"date-parts": [["2018"]]},
    "container-title": ["Marine Behaviour"],
    "volume": 41,
    "page": "379-423",
}
RIS = """TY  - JOUR
AU  - Quill, M.
AU  - Müller, J.
TI  - Tidal rhythms of otters
JO  - Marine Behaviour
PY  - 2018/05/01
VL  - 41
SP  - 379
EP  - 423
ER  -
"""
BIBITEM = r"""\bibitem[Quill and M{\"u}ller(2018)]{q}
M.~Quill and J.~M{\"u}ller.
\newblock Tidal rhythms of otters. % checked
\newblock {\em Marine Behaviour}, 41:\penalty0 379-423, 2018.
"""
BIBLATEX = r"""\entry{q}{article}{}
  \name{author}{2}{}{%
    {{hash=1}{family={Quill}, familyi={Q\bibinitperiod}, given={M.}}}%
    {{hash=2}{family={Müller}, given={J.}}}%
  }
  \field{journaltitle}{Marine Behaviour}
  \field{title}{Tidal rhythms of otters}
  \field{volume}{41}
  \field{year}{2018}
  \field{pages}{379-423}
\endentry
"""
BIBTEX = """@article{q, author = {Quill, M. and Müller, J.}, title = {Tidal rhythms of otters},
  journal = {Marine Behaviour}, year = 2018, volume = 41, pages = {379-423}}
"""
APA = "Quill, M., & Müller, J. (2018). Tidal rhythms of otters. Marine Behaviour, 41, 379-423.\n"
EXPECTED = ("M. Quill, J. Müller", 2018, "Tidal rhythms of otters", "Marine Behaviour", "41", "", "379-423")


def fields(bibliography):
    assert not bibliography.problems
    return [(r.text_of("authors"), r.year, r.title, r.venue, r.volume, r.issue, r.pages) for r in bibliography]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (ONE, 1),
        (f"[{ONE}, {ONE},]", 2),
        (f"{ONE}\n{ONE}\n", 2),
        (f"Here they are:\n```json\n[{ONE}]\n```\nCheck them [carefully].", 1),
        (f'{{"topic": "otters", "result": {{"papers": [{ONE}]}}}}', 1),
        (json.dumps([{key.upper(): str(value) for key, value in PAPER.items()}]), 1),
        (json.dumps([PAPER | {"author": ["M. Quill", "J. Müller"], "number": "N/A", "volume": 41.0}]), 1),
        (json.dumps([CSL]), 1),
        (json.dumps([APA]), 1),
        (RIS * 2, 2),
        (RIS.replace("ER  -\n", ""), 1),
        (RIS.replace("  - ", " – "), 1),
        (r"\begin{thebibliography}{9}" + BIBITEM + r"\end{thebibliography} More text.", 1),
        (BIBLATEX * 2, 1),
    ],
)
def test_formats(text, count):
    assert fields(refcheck.parse(text)) == [EXPECTED] * count


SAVED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "decomposed accents": lambda text: text.replace("ü", "u\u0308").encode(),
    "non-breaking spaces": lambda text: text.replace(" of ", "\xa0of\u200b ").encode(),
    "a terminal's colours": lambda text: f"\x1b[32m{text}\x1b[0m".encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [BIBTEX, APA, RIS, BIBITEM, json.dumps([PAPER], ensure_ascii=False, indent=1)])
def test_a_file_reads_the_same_however_it_was_saved(write, text, saved):
    assert fields(refcheck.read(write("references", SAVED[saved](text)))) == [EXPECTED]


def test_json_has_lines_and_a_broken_line_loses_no_other():
    bibliography = refcheck.parse(f'{ONE}\n{{"title": oops}}\n{ONE}')
    assert [reference.line for reference in bibliography] == [1, 3]
    assert [(problem.code, problem.line) for problem in bibliography.problems] == [("unreadable_entry", 2)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"title": "One"\n{"title": "Two"}]', r"a\.json:3: invalid JSON"),
        ("a.json", "[" * 100_000, r"a\.json:1: past the limit of 100 levels"),
        ("a.json", "[]", "no references found"),
        ("a.txt", "", "no references found"),
        ("a.bib", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not text"),
        ("a.pdf", b"%PDF-1.4 cut short", "damaged or encrypted"),
        ("a.docx", b"PK\3\4 cut short", "not a Word document"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(write, name, content, message):
    with pytest.raises(refcheck.ReadError, match=message):
        refcheck.read(write(name, content))


def test_one_stray_byte_changes_nothing_else(write):
    text = "@article{a, title = {沿岸水獭 Łódź}, note = {X}}".encode()
    assert refcheck.read(write("a.bib", text.replace(b"X", b"\x81")))[0].title == "沿岸水獭 Łódź"


def test_half_an_initial_accuses_nobody(services, write):
    services.papers = [replace(OTTERS, authors=["Marta Quill", "Émile Osei"])]
    item = rf"\bibitem{{a}} M.~Quill and X.~Osei. {OTTERS.title}. {OTTERS.venue}, 41:379--423, 2018."
    assert refcheck.check(write("a.bbl", item.encode().replace(b"X", b"\xc3")))[0].fields["authors"].label == "correct"


def test_too_many_formatted_references_are_refused_before_any_is_read():
    with pytest.raises(refcheck.ReadError, match="limit of 200,000"):
        refcheck.parse("Quill, M. (2018). Otters. Tides, 4, 1-9.\n" * 200_001)
