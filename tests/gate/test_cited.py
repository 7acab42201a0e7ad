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
        (r"\begin{comment}\cite{a}\end{comment} \iffalse\cite{b}\fi \verb|\cite{c}| \nocite{d}", "d"),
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
    assert run("hook", write("ch/one.tex", r"\cite{a}")).stdout == "1 reference: 1 correct\n"
    write("thesis.sty", "")
    assert "main.tex:1: warning: names no bibliography" in run("hook", "ch/one.tex").stdout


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
        ("main.aux", "\\citation{a,c}\n\\bibdata{refs}\n\\bibcite{b}{1}"),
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


def test_a_document_without_its_bibliography_is_an_error(write):
    with pytest.raises(refcheck.ReadError, match=r"main.tex: cannot find gone.bib"):
        refcheck.check(write("main.tex", r"\cite{a}\bibliography{gone}"))
