"""Markdown, Quarto, R Markdown and Typst."""

import json
import shutil
import subprocess

import pytest
from samples import INVENTED, KELP, OTTERS, entry

import refcheck

BIB = entry(OTTERS, "otters18") + entry(KELP, "kelp:19") + entry(INVENTED, "squid")
HEAD = "---\ntitle: Otters\nbibliography: refs.bib\n---\n"
HAYAGRIVA = f"""otters18:
  type: article
  title: {OTTERS.title}
  author: ["Quill, Marta", "Osei, Geoffrey"]
  date: 2018-05
  page-range: 379-423
  serial-number:
    doi: {OTTERS.doi}
  parent:
    type: periodical
    title: {OTTERS.venue}
    volume: 41
"""
BOTH = ["otters18", "kelp:19"]


@pytest.mark.parametrize(
    ("files", "cited"),
    [
        ({"a.md": HEAD + "[see @otters18, p. 3; -@kelp:19]. A squid wrote to me@squid. <!-- @squid -->"}, BOTH),
        ({"a.qmd": "@otters18 and @fig-map.\n{{< include _b.qmd >}}",
          "_b.qmd": "@kelp:19.", "_quarto.yml": HEAD[4:-4]}, BOTH),
        ({"a.Rmd": HEAD + "```{r child=c('a.Rmd', 'b.Rmd')}\n```\n\\citep{otters18}", "b.Rmd": "[@{kelp:19}]"}, BOTH),
        ({"ch/a.Rmd": "[@otters18]", "index.Rmd": HEAD}, ["otters18"]),
        ({"a.md": "---\nbibliography:\n  - refs.bib\nnocite: |\n  @*\n---\n"}, [*BOTH, "squid"]),
        ({"a.md": "---\nreferences:\n- id: x1\n  title: Otters\n  issued:\n  - year: 2018\n---\n[@x1]"}, ["x1"]),
        ({"a.typ": '= A <intro>\n@intro @otters18. // @squid\n#include "b.typ"\n#bibliography("refs.bib")',
          "b.typ": "#cite(<kelp:19>)"}, BOTH),
        ({"a.typ": '#bibliography(("w.yml",), full: true)', "w.yml": HAYAGRIVA}, ["otters18"]),
    ],
)  # fmt: skip
def test_a_document_stands_for_what_it_cites(write, files, cited):
    write("refs.bib", BIB)
    [main, *_] = [write(name, text) for name, text in files.items()]
    bibliography = refcheck.read(main)
    assert ([reference.key for reference in bibliography], bibliography.problems) == (cited, ())


def test_a_computed_include_may_cite_anything(write):
    write("refs.bib", BIB)
    assert len(refcheck.read(write("a.typ", '#for c in ("b",) { include c + ".typ" }\n#bibliography("refs.bib")'))) == 3


def test_hayagriva(write):
    [reference] = refcheck.read(write("w.yml", HAYAGRIVA))
    assert (reference.kind, reference.year, reference.venue, reference.volume) == ("article", 2018, OTTERS.venue, "41")
    assert (reference.doi, reference.authors[1].family) == (OTTERS.doi, "Osei")


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_cites_the_same_and_its_bibliographies_are_read(write):
    write("refs.bib", BIB)
    paper = write("a.md", HEAD + "@otters18 says so [cf. @kelp:19, ch. 2].\n\nsquid@squid.org\n")

    def pandoc(*arguments):
        return subprocess.run(["pandoc", *arguments], capture_output=True, text=True, check=True).stdout

    assert sorted(r.key for r in refcheck.read(paper) if f'id="ref-{r.key}"' in pandoc(paper, "--citeproc")) == sorted(
        BOTH
    )
    converted = refcheck.read(write("refs.yaml", pandoc("refs.bib", "-s", "-t", "markdown")))
    assert [(r.key, r.year, r.pages) for r in converted] == [
        ("otters18", 2018, "379-423"),
        ("kelp:19", 2019, "11-30"),
        ("squid", 2018, "1-9"),
    ]


def test_a_chat_answer_is_still_a_list(write):
    answer = write(
        "a.md", f"Thanks, [@marta](https://example.org):\n\n1. Quill, M. (2018). *{OTTERS.title}*. Tides, 4, 1-9."
    )
    assert [reference.title for reference in refcheck.read(answer)] == [OTTERS.title]


def test_a_missing_key_and_broken_yaml_name_their_lines(write):
    write("refs.bib", BIB)
    [problem] = refcheck.read(write("a.qmd", HEAD + "[@otters18]\n[@gone]")).problems
    assert (problem.code, problem.line) == ("missing_entry", 6)
    with pytest.raises(refcheck.ReadError, match=r"b\.qmd:\d: invalid YAML"):
        refcheck.read(write("b.qmd", "---\nbibliography: [refs.bib\n---\n[@otters18]"))


@pytest.mark.parametrize(("name", "text"), [("a.qmd", HEAD + "[@{}]"), ("a.typ", '@{}\n#bibliography("refs.bib")')])
def test_the_hook_and_cited_in(run, write, services, name, text):
    services.papers += [OTTERS, KELP]
    write("refs.bib", BIB)
    write("README.md", "Ask [@someone].")
    write(name, text.format("otters18"))
    subprocess.run("git init -q && git add .", shell=True, check=True)
    assert run("hook", "--staged").exit_code == 0
    write(name, text.format("squid"))
    assert (run("hook", "--staged").exit_code, run("hook", "--changed", name).exit_code) == (0, 1)
    assert len(json.loads(run("refs.bib", "--cited-in", name, "-f", "json").stdout)["references"]) == 1


def test_the_hook_checks_again_only_what_may_have_changed(run, write, services, monkeypatch):
    services.papers += [OTTERS]
    write("refs.bib", BIB.replace("@article{squid,", "@article{squid, ids = {alias},"))
    subprocess.run(["git", "init", "-q"], check=True)

    def exit_code(text):
        return run(
            "hook", "--changed", write("a.tex", rf"\documentclass{{x}}\cite{{otters18}} {text}\bibliography{{refs}}")
        ).exit_code

    assert exit_code("") == 0
    with monkeypatch.context() as without_the_judge:
        without_the_judge.delattr("refcheck.checking.run_check")
        assert exit_code("More prose. ") == 0
    assert (exit_code(r"\own{squid}"), exit_code(r"\own{alias}"), exit_code("")) == (1, 1, 0)
    write("refs.bib", BIB.replace("{41}", "{9}"))
    assert exit_code("") == 1


def test_a_changed_library_or_a_deleted_bibliography_bears_on_the_documents(run, write):
    write("refcheck.toml", 'library = "lib/all.bib"\nclosed-world = true')
    write("p/a.qmd", HEAD + "[@otters18]")
    bib, library = write("p/refs.bib", BIB), write("lib/all.bib", BIB)
    assert run("hook", "--changed", library).exit_code == 0
    assert run("hook", "--changed", write(library, entry(KELP))).exit_code == 1
    bib.unlink()
    assert "cannot find refs.bib" in run("hook", "--changed", bib).stdout
