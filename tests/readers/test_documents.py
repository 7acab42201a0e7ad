"""Word files, and PDFs made by real LaTeX."""

import shutil
import subprocess
from dataclasses import replace

import docx
import pypdfium2
import pytest
from samples import OTTERS, entry

import refcheck
from refcheck.readers import pdf, word
from refcheck.text.words import squash

APA = "Quill, M. (2018). Tidal rhythms of otters. Marine Behaviour, 41, 379-423."
PAPERS = [
    replace(
        OTTERS,
        title=f"Efficient {'very ' * (n % 5)}characterisation of intercontinental foraging, {n} years on",
        authors=["Jörg Müller", "Geoffrey Osei", "Lena Vark"][: 1 + n % 3],
        year=1950 + n,
        doi=f"10.5000/jmb.{n}-{'0123456789'[: 2 + n % 8]}.2378411",
    )
    for n in range(60)
]
STYLES = {
    "plain": ("", r"\bibliographystyle{plain}\bibliography{refs}"),
    "apalike": ("", r"\bibliographystyle{apalike}\bibliography{refs}"),
    "natbib": (r"\usepackage{natbib,url}", r"\bibliographystyle{plainnat}\bibliography{refs}"),
    "numbered lines": (r"\usepackage{lineno}\linenumbers", r"\bibliographystyle{ieeetr}\bibliography{refs}"),
    "biblatex": (r"\usepackage[style=apa]{biblatex}\addbibresource{refs.bib}", r"\printbibliography"),
}


def test_calibris_ligatures():
    assert pdf.mending.mended("MoƟ vaƟ on of oƩ ers diī ers") == "Motivation of otters differs"
    assert pdf.mending.mended("Rīga") == "Rīga"


def manuscript():
    document = docx.Document()
    for text in ("As Quill (2018) found, otters follow the tide.", "References", APA):
        document.add_paragraph(text)
    return document


def test_a_word_manuscript_with_a_tracked_change():
    document = manuscript()
    run = document.add_paragraph(APA.replace("2018", "2019")).runs[0].element
    insertion = docx.oxml.OxmlElement("w:ins")
    run.addprevious(insertion)
    insertion.append(run)
    document.save("a.docx")
    assert [(reference.year, reference.line) for reference in refcheck.read("a.docx")] == [(2018, 3), (2019, 4)]


def test_a_word_file_that_unzips_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(word, "MAX_UNZIPPED_BYTES", 1000)
    manuscript().save("a.docx")
    with pytest.raises(refcheck.ReadError, match="unzips to more than the limit"):
        refcheck.read("a.docx")


def test_a_scan_is_never_a_pass(run):
    document = pypdfium2.PdfDocument.new()
    document.new_page(600, 800)
    document.save("scan.pdf")
    outcome = run("scan.pdf")
    assert outcome.exit_code == 2
    assert "scan.pdf: has no text, so it is probably a scan" in outcome.stderr


@pytest.mark.skipif(not shutil.which("biber"), reason="needs TeX")
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
@pytest.mark.parametrize("style", STYLES)
def test_a_pdf_and_its_bbl_hold_what_the_bib_does(write, style, columns):
    bib = write("refs.bib", "".join(entry(paper, f"k{n}", doi=paper.doi) for n, paper in enumerate(PAPERS)))
    preamble, listing = STYLES[style]
    write(
        "main.tex",
        rf"\documentclass[{columns}]{{article}}{preamble}\begin{{document}}Otters.\nocite{{*}}{listing}"
        rf"\appendix\section{{More results}}{APA}\end{{document}}",
    )
    latex = ["pdflatex", "-interaction=batchmode", "main"]
    for command in (latex, ["biber" if style == "biblatex" else "bibtex", "main"], latex, latex):
        subprocess.run(command, check=True, capture_output=True)

    def read(path):
        names = ["year", "title", "venue", "volume", "pages"] + ["doi"] * (style in ("natbib", "biblatex"))
        return sorted(
            [*(squash(r.text_of(n)) for n in names), [a.family for a in r.authors]] for r in refcheck.read(path)
        )

    assert read("main.pdf") == read("main.bbl") == read(bib)
