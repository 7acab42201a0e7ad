"""Folders of submissions, and archives."""

import csv
import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest
from samples import INVENTED, KELP, OTTERS, entry

import refcheck
from refcheck import submission
from refcheck.screen import run as screening

MAIN = r"\documentclass{article}\begin{document}\cite{a}\bibliography{refs}\end{document}"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def rows():
    return list(csv.DictReader(io.StringIO(Path("out/summary.csv").read_text())))


@pytest.fixture
def folder(services, write):
    services.papers += [OTTERS, KELP]
    write("in/good.bib", entry(KELP))
    write("in/=slip<b>.bib", entry(OTTERS, volume=9))
    write("in/overleaf.zip", zipped({"p/main.tex": MAIN, "p/refs.bib": entry(INVENTED) + entry(KELP, "uncited")}))
    write("in/sources/main.tex", MAIN)
    write("in/sources/refs.bib", entry(OTTERS))
    write("in/scan.pdf", b"%PDF-1.4 and no more")
    write("in/.DS_Store", b"\0")


def test_submissions_are_ranked_and_each_has_a_page_of_its_own(run, folder):
    assert run("screen", "in", "-o", "out").exit_code == 1
    assert [(row["submission"], row["references"], row["fabricated"], row["partial"]) for row in rows()] == [
        ("overleaf.zip", "1", "1", "0"),
        ("'=slip<b>.bib", "1", "0", "1"),
        ("scan.pdf", "0", "0", "0"),
        ("good.bib", "1", "0", "0"),
        ("sources", "1", "0", "0"),
    ]
    assert "not a PDF" in rows()[2]["note"]
    assert "=slip&lt;b&gt;.bib" in Path("out/index.html").read_text()
    page = Path("out", rows()[0]["page"]).read_text()
    assert INVENTED.title in page
    assert "scholar.google.com" in page
    assert not any(other in page for other in ("good.bib", "slip&lt;", "index.html", "refcheck-"))


def test_a_stopped_run_goes_on_from_where_it_was(run, folder, monkeypatch):
    monkeypatch.setattr(screening, "REFERENCES_IN_A_BATCH", 1)
    check, batches = screening.run_check, []

    def stopping_once(references, *rest, **more):
        batches.append(references)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return check(references, *rest, **more)

    monkeypatch.setattr(screening, "run_check", stopping_once)
    assert run("screen", "in", "-o", "out").exit_code == 130
    assert "3 more to check" in Path("out/index.html").read_text()
    assert run("screen", "in", "-o", "out").exit_code == 1
    assert (len(rows()), sum(map(len, batches[3:]))) == (5, 2)


def test_a_submission_cannot_vouch_for_itself_or_read_its_neighbours(run, services, write):
    services.papers.append(OTTERS)
    write("in/a/refs.bib", entry(INVENTED))
    write("in/a/refcheck.toml", 'library = "refs.bib"')
    write("in/b/main.tex", MAIN.replace("{refs}", "{../a/refs}"))
    Path("in/b/link.bib").symlink_to("../a/refs.bib")
    run("screen", "in", "-o", "out")
    assert [(row["references"], row["fabricated"]) for row in rows()] == [("1", "1"), ("0", "0")]


def test_every_manuscript_in_a_folder_is_read_and_counted_once(run, services, write):
    write("in/a/main.tex", MAIN)
    write("in/a/refs.bib", entry(OTTERS))
    write(
        "in/a/more.zip",
        zipped({"main.tex": MAIN.replace("{a}", "{a,b}"), "refs.bib": entry(OTTERS) + entry(KELP, "b")}),
    )
    write("in/a/code.zip", zipped({"README.md": "Quill, M. (2018). Tidal rhythms. Tides, 4, 1-9."}))
    write("in/a/old.doc", b"\0")
    run("screen", "in", "-o", "out")
    [row] = rows()
    assert (row["references"], row["exit_code"]) == ("2", "2")
    assert "old.doc was not read" in row["note"]


def test_a_library_is_enough_offline(run, services, write):
    write("in/a.bib", entry(OTTERS))
    assert run("screen", "in", "-o", "out", "--offline", "--library", write("all.bib", entry(OTTERS))).exit_code == 0
    assert not services.requests


def test_an_archive_writes_nothing_outside_its_folder(write, tmp_path):
    outside = tmp_path / "escaped.bib"
    with tarfile.open("a.tar.gz", "w:gz") as tar:
        tar.add(write("refs.bib", entry(OTTERS)), "../../../../../../.." + str(outside))
        Path("link.bib").symlink_to(write("private.bib", entry(KELP)).absolute())
        tar.add("link.bib")
    [reference] = refcheck.read("a.tar.gz")
    assert (reference.title, outside.exists()) == (OTTERS.title, False)
    assert reference.file.startswith("a.tar.gz/")


def test_arxivs_form_for_one_file(write):
    listed = r"\begin{thebibliography}{9}\bibitem{a} M. Quill. Tidal rhythms. Tides, 4:1-9, 2018.\end{thebibliography}"
    paper = write("2106.01234.gz", gzip.compress(MAIN.replace(r"\bibliography{refs}", listed).encode()))
    assert [reference.title for reference in refcheck.read(paper)] == ["Tidal rhythms"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.bib": " " * 2000}), "unpacks to more than"),
        (zipped(dict.fromkeys("abcd", "")), "more than the limit of 3 files"),
        (zipped({"figure.png": ""}), "holds no manuscript"),
        (b"PK\3\4 cut short", "damaged"),
    ],
)
def test_an_archive_that_cannot_be_read(write, monkeypatch, content, cause):
    monkeypatch.setattr(submission, "MAX_UNZIPPED_BYTES", 1000)
    monkeypatch.setattr(submission, "MAX_ARCHIVE_FILES", 3)
    with pytest.raises(refcheck.ReadError, match=rf"a\.zip: .*{cause}"):
        refcheck.read(write("a.zip", content))


def test_one_unreadable_file_does_not_stop_the_others(run, folder):
    outcome = run("in/scan.pdf", "in/good.bib")
    assert outcome.exit_code == 2
    assert "in/scan.pdf: error: not a PDF" in outcome.stdout
    assert "1 reference: 1 correct, 1 file(s) not read" in outcome.stdout
