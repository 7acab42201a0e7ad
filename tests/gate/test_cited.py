import re
from pathlib import Path

import pytest
from samples import OTTERS, entry

import refcheck

KEYS = "abcdefgh"


@pytest.fixture
def cited(write, services):
    services.papers = [OTTERS]
    write("refs.bib", "".join(entry(OTTERS, key) for key in KEYS))
    return lambda *paths, **options: "".join(result.key for result in refcheck.check(paths, **options))


@pytest.mark.parametrize(
    ("body", "keys"),
    [
        (r"\cite{a, b} \citep[see][p.~3]{c} \Citet*{d}", "abcd"),
        (r"\parencites[1]{a}[2]{b} \textcite{c} \autocite{d} \footfullcite{e}", "abcde"),
        ("\\cite{a,% why\n b} % \\cite{c}\n 50\\% \\cite{d}", "abd"),
        (r"\begin{comment}\cite{a}\end{comment} \iffalse\cite{b}\fi \verb|\cite{c}| \nocite{d}", "cd"),
        (r"\url{http://example.org/x%20y} \cite{a}", "a"),
        (r"\MakeShortVerb{\|} |%| \cite{a}" + "\n", "a"),
        (r"\verb|%| \cite{a}", "a"),
        (r"\let\ifdraft\iffalse \cite{a} \ifdraft x\fi", "a"),
        (r"\iffalse \cite{a} \else \cite{b} \fi", "b"),
        (r"\newcommand{\work}[2]{#1~\cite{#2}} \work{Otters}{a} \def\key{b}\cite{\key}", "ab"),
        (r"\newcommand{\of}[1]{\cite{otters#1}} \cite{a}", KEYS),
        (r"\cite{a} \input{gone}", KEYS),
        (r"\cite{a} \input{glyphtounicode}", "a"),
        (r"\newcommand{\see}[1]{\citep{#1}} \see{a}", "a"),
        ("\\newcommand{\\see}[1]{%\n(see~\\cite{#1})} \\see{a}", "a"),
        (r"\nocite{*}", KEYS),
    ],
)
def test_citation_commands(cited, write, body, keys):
    assert cited(write("main.tex", body + r"\bibliography{refs}")) == keys


def test_the_hook_finds_a_document_whose_parts_are_elsewhere(cited, run, write):
    write("main.tex", r"\input{preamble}\begin{document}\chap{one}\end{document}")
    write("preamble.tex", r"\documentclass{book}\usepackage{url,thesis}\newcommand{\chap}[1]{\input{ch/#1}}")
    write("thesis.sty", r"\addbibresource{refs.bib}\def\x{\cite{b}}")
    write("refs.bib", entry(OTTERS, "a", year=2011) + entry(OTTERS, "b", year=2011) + entry(OTTERS, "c", year=2011))
    assert "refcheck fix --write" in run("hook", write("ch/one.tex", r"\cite{a}")).stdout
    assert cited("main.tex") == "ab"
    write("thesis.sty", "")
    assert cited("main.tex") == "a"


def test_a_list_without_keys_is_checked_whole(cited, write):
    write("main.tex", r"\cite{a}\bibliography{refs}")
    write("answer.md", "1. Quill, M. (2018). Tidal rhythms of otters. Tides, 4, 1-9.")
    assert (cited("answer.md", cited_in="main.tex"), cited("main.tex", "answer.md")) == ("1", "a1")


def test_a_document_is_never_an_empty_pass(cited, write):
    assert cited(write("own.tex", r"\bibitem{q} M. Quill. Tidal rhythms of otters. Tides, 4:1--9, 2018.")) == "q"
    with pytest.raises(refcheck.ReadError, match="cites nothing"):
        refcheck.read(write("main.tex", r"\bibliography{refs}"))


def test_includes_are_followed_once(cited, write):
    write("main.tex", r"\addbibresource{refs.bib}\input{one}\include{ch/two}\subfile{ch/three.tex}")
    write("one.tex", r"\cite{a}\input{main}")
    write("ch/two.tex", r"\cite{b}\input{ch/deep}")
    write("ch/deep.tex", r"\cite{c}")
    write("ch/three.tex", r"\cite{d}")
    assert cited("main.tex") == cited("refs.bib", cited_in="main.tex") == "abcd"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.aux", "\\citation{a,c}\n\\bibdata{refs}"),
        ("main.aux", "\\abx@aux@cite{0}{a}\n\\abx@aux@cite{0}{c}"),
        ("main.bcf", '<bcf:citekey order="1">a</bcf:citekey>\n<bcf:citekey order="2">c</bcf:citekey>'),
    ],
)
def test_what_latex_wrote(cited, write, name, text):
    assert cited("refs.bib", cited_in=write(name, text)) == "ac"


def test_a_cited_key_with_no_entry_is_a_finding(cited, write):
    path = write("main.tex", "\\bibliography{refs}\n\\cite{a,nobody}")
    report = refcheck.check(path)
    assert [(p.code, p.file, p.line, p.key) for p in report.problems] == [("missing_entry", "main.tex", 2, "nobody")]
    assert (report.exit_code, refcheck.check(path, fail_on="missing_entry").exit_code) == (0, 1)


def test_a_broken_entry_counts_only_if_it_is_cited(cited, write):
    write("refs.bib", entry(OTTERS) + "@article{broken, title = {Open\n")
    codes = [
        refcheck.check(write("main.tex", rf"\bibliography{{refs}}\cite{{{key}}}")).exit_code for key in ("a", "broken")
    ]
    assert codes == [0, 1]


def test_a_document_without_its_bibliography_is_an_error(run, write):
    assert run("hook", write("main.tex", r"\documentclass{book}\cite{a}\bibliography{gone}")).exit_code == 1
    with pytest.raises(refcheck.ReadError, match=r"main.tex: cannot find gone.bib"):
        refcheck.check(write("main.tex", r"\cite{a}\bibliography{gone}"))


def test_a_file_or_a_bibliography_may_be_named_through_a_macro(cited, write):
    write("secs/one.tex", r"\cite{b}")
    assert cited(write("main.tex", r"\def\dir{secs}\newcommand{\db}{refs}\input{\dir/one}\bibliography{\db}")) == "b"


def test_an_include_that_cannot_be_resolved_is_named(cited, write):
    report = refcheck.check(write("main.tex", r"\cite{a}\input{\somewhere/one}\bibliography{refs}"))
    assert report.problems[0].message == r"cannot resolve '\somewhere/one', so every entry is checked"


def test_a_second_list_with_commands_of_its_own_is_followed(cited, write):
    write("more.bib", entry(OTTERS, "x") + entry(OTTERS, "y"))
    assert (
        cited(write("main.tex", r"\newcites{app}{More}\cite{a}\citeapp{x}\bibliography{refs}\bibliographyapp{more}"))
        == "ax"
    )


def test_a_bibliography_is_found_on_bibinputs_or_nearby(cited, write, monkeypatch):
    main = write("paper/main.tex", r"\cite{a}\bibliography{refs}")
    write("paper/.latexmkrc", "ensure_path('BIBINPUTS', '..//');")
    assert cited(main) == "a"
    write("paper/.latexmkrc", "")
    monkeypatch.setenv("BIBINPUTS", str(Path.cwd()))
    assert cited(main) == "a"
    assert cited(write("other.tex", r"\cite{b}\bibliography{\unknown}")) == "b"


def test_a_document_with_only_its_typeset_list_is_checked_by_that(write):
    write("main.bbl", r"\bibitem{q} M. Quill. Tidal rhythms of otters. Tides, 4:1--9, 2018.")
    assert [reference.key for reference in refcheck.read(write("main.tex", r"\cite{q}\bibliography{gone}"))] == ["q"]


def test_includes_that_nest_too_deep_are_refused(write):
    for depth in range(1200):
        write(f"{depth}.tex", rf"\input{{{depth + 1}}}")
    with pytest.raises(refcheck.ReadError, match=r"100\.tex:1: includes nest deeper than the limit of 100"):
        refcheck.read("0.tex")


def test_text_between_entries_does_not_block(cited, write):
    write("refs.bib", entry(OTTERS) + ",\n  author = {Al Other},\n}\n")
    report = refcheck.check(write("main.tex", r"\cite{a,TODO}\bibliography{refs}"))
    assert (report.exit_code, [problem.code for problem in report.problems]) == (0, ["suspect_entry", "missing_entry"])


@pytest.mark.parametrize(("body", "keys"), [(r"\cite{a,b}", "ab"), (r"\nocite{*}", "ab"), (r"\cite{a}", "a")])
def test_an_entry_behind_a_percent_sign_counts_if_bibtex_would_print_it(cited, write, body, keys):
    write("refs.bib", entry(OTTERS) + "% " + entry(OTTERS, "b") + re.sub("(?m)^", "% ", entry(OTTERS, "c")))
    assert cited(write("main.tex", body + r"\bibliography{refs}")) == keys


def test_a_table_may_cite(cited, write):
    write("survey.csv", "Work,Key\nOtters,b\n")
    assert cited(write("main.tex", r"\csvreader{survey.csv}{Key=\key}{\cite{\key}}\bibliography{refs}")) == "b"


def test_a_document_none_of_whose_keys_has_an_entry_blocks(cited, run, write):
    outcome = run("hook", write("main.tex", r"\documentclass{book}\cite{nobody}\bibliography{refs}"))
    assert (outcome.exit_code, "has none of the keys that it cites" in outcome.stdout) == (1, True)
