import pytest
from samples import KELP, OTTERS, entry

import refcheck
from refcheck import Name
from refcheck.text.latex import latex_to_text


def parse(text):
    return refcheck.parse(text, "a.bib")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Lov{\'a}sz, Szeg{\H o} and Dvo{\v r}{\'a}k", "Lovász, Szegő and Dvořák"),
        (r"Growth of \emph{E. coli} in CO$_2$", "Growth of E. coli in CO2"),
        (r"{Schr\"odinger} {Bridges}", "Schrödinger Bridges"),
        (r"50% of R&D in \texttt{na\"ive} {DNA}", "50% of R&D in naïve DNA"),
        (r"\href{https://example.org/a%20b}{A~title}", "A title"),
        (r"$\alpha$-helices in \TeX{} and \apj", "α-helices in TeX and apj"),
        (r"\BIBforeignlanguage{en}{Tides}.\hskip 1em plus 0.5em minus 0.4em\relax Press", "Tides. Press"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert latex_to_text(latex) == text


def test_macros_concatenation_and_inheritance():
    child, parent = parse("""
        @string{mb = "Marine " # {Behaviour}}
        @STRING(pmb = "Proceedings on " # MB)
        @InProceedings{child, title = "Otters", crossref = {PARENT}, year = 2019, month = mar}
        @proceedings{parent, title = pmb, year = {2018}, volume = 4}""")
    assert (child.venue, child.year, child.volume) == ("Proceedings on Marine Behaviour", 2019, "4")
    assert parent.title == child.venue


def test_biblatex_fields():
    [reference] = parse("""@article{a, title = {Otters}, subtitle = {A survey}, journaltitle = {Tides},
        date = {2018-05-01}, eprint = {2106.01234v2}, eprinttype = {arXiv},
        author = {family=Maaten, prefix=van der, given=Laurens and {The Otter Consortium} and others}}""")
    assert (reference.title, reference.venue, reference.year) == ("Otters: A survey", "Tides", 2018)
    assert reference.authors == (Name("van der Maaten", "Laurens"), Name("The Otter Consortium"))
    assert (reference.arxiv, reference.et_al) == ("2106.01234", True)


def test_comments_are_not_entries_or_fields():
    [reference] = parse("""% @article{old, title = {Gone}}
        @comment{a remark} Some prose.
        @article{a, year = 2000, % why, indeed
          title = {100% real}, pages = {1--2}}""")
    assert (reference.title, reference.pages, reference.line) == ("100% real", "1–2", 3)


def test_lines_stay_right_after_a_backslash_that_ends_one():
    references = parse("@misc{a, title = {One\\\ntwo}}\n@misc{b,\n title = {Three}}")
    assert (references[1].line, references[1].field_lines["title"]) == (3, 4)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("@article{bad,\n title = {Open,\n year = 2000\n", "'title' on line 11 is never closed"),
        ("@article{bad,\n title = {One}\n year = 2000}\n", "'title' on line 11 is not followed by a comma"),
        ("@article bad,\n title = {One}}\n", "no opening brace"),
        ("@article{bad, title = " + "{" * 200 + "}" * 200 + "}\n", "deeper than the limit"),
        ("@article{bad, title = {" + "word " * 2000 + "}}\n", "longer than the limit"),
    ],
)
def test_a_broken_entry_is_one_located_problem(broken, cause):
    bibliography = parse(entry(OTTERS) + broken + entry(KELP, "b"))
    [problem] = bibliography.problems
    assert [reference.key for reference in bibliography] == ["a", "b"]
    assert (problem.code, problem.file) == ("unreadable_entry", "a.bib")
    assert problem.line in (10, 11)
    assert cause in problem.message


def test_an_undefined_macro_stands_for_its_name():
    bibliography = parse("@article{a, title = {Otters}, journal = jmb}")
    assert (bibliography[0].venue, bibliography.problems[0].code) == ("jmb", "suspect_entry")
    assert bibliography[0].venue_implied


def test_macros_that_double_and_double_are_refused():
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))
    with pytest.raises(refcheck.ReadError, match=r"a\.bib:\d+: macros and crossrefs expand it"):
        parse('@string{m0 = "ha"}\n' + doubling)


def test_a_merge_conflict_is_named():
    with pytest.raises(refcheck.ReadError, match=r"a\.bib:10: holds a merge-conflict marker"):
        parse(entry(OTTERS) + "<<<<<<< HEAD\n")


def test_too_many_entries_are_refused_even_on_one_line():
    with pytest.raises(refcheck.ReadError, match="more than the limit of 200,000 entries"):
        parse("@a{b}" * 200_001)


def test_entries_may_share_a_line_and_commas_may_double():
    bibliography = parse("@misc{a, title = {One}} @misc{b, title = {Two}}\n@misc{c, year = 2000,, title = {Three}}")
    assert ([reference.title for reference in bibliography], bibliography.problems) == (["One", "Two", "Three"], ())
