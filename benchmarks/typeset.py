"""Whether a reference gets the same verdict from a PDF, built with real LaTeX, and from its .bbl as from its .bib.

usage: typeset.py SHARED FOLDER [SET ...]

FOLDER keeps the PDFs and the cache. Needs pdflatex, bibtex and biber, with the styles named below.
One style has line numbers, as a submission does, and every document has an appendix after its references.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from rapidfuzz import fuzz, process
from replica import REFCHECK, run

NATBIB = r"\usepackage[numbers]{natbib}"
STYLES = {
    "plain": "",
    "abbrv": "",
    "ieeetr": "",
    "apalike": "",
    "IEEEtran": "",
    "splncs04": "",
    "plainnat": r"\usepackage{natbib}",
    "ACM-Reference-Format": NATBIB,
    "unsrtnat": NATBIB + r"\usepackage{lineno}\linenumbers",
    "biblatex-apa": r"\usepackage[style=apa]{biblatex}\addbibresource{refs.bib}",
    "biblatex-nature": r"\usepackage[style=nature]{biblatex}\addbibresource{refs.bib}",
}


def build(bib, style, columns, folder):
    if (folder / "main.pdf").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(bib, folder / "refs.bib")
    biblatex = style.startswith("biblatex")
    listing = r"\printbibliography" if biblatex else rf"\bibliographystyle{{{style}}}\bibliography{{refs}}"
    fonts = r"\usepackage[T1]{fontenc}\usepackage{lmodern}" if columns == "twocolumn" else ""
    (folder / "main.tex").write_text(
        rf"\documentclass[{columns}]{{article}}{fonts}\usepackage{{url}}{STYLES[style]}\begin{{document}}"
        rf"\section{{Introduction}} Earlier work (Smith, 2019) is long. \nocite{{*}}{listing}"
        r"\appendix\section{More results} Smith, J. (2019). Table 2, pp. 3--4, repeats arXiv:1234.56789.\end{document}"
    )
    latex = ["pdflatex", "-interaction=batchmode", "main"]
    for command in (latex, ["biber" if biblatex else "bibtex", "main"], latex, latex):
        subprocess.run(command, cwd=folder, capture_output=True)


def check(shared, path, home):
    output = run(
        shared, [REFCHECK, path, "-f", "json", "-o", path.with_suffix(path.suffix + ".json")], home, address=True
    )
    return (
        json.loads(path.with_suffix(path.suffix + ".json").read_text())["references"] if output["exit"] != 2 else None
    )


def described(reference):
    return " ".join(reference["fields"].get(name, {}).get("cited", "") for name in ("title", "authors")).lower()[:200]


def disagreements(expected, got):
    """Styles sort the list, so each entry is paired with the most similar reference that was read."""
    texts = list(map(described, got))
    for reference in expected:
        match = process.extractOne(described(reference), texts, scorer=fuzz.token_sort_ratio)
        if not match or got[match[2]]["verdict"] != reference["verdict"]:
            yield reference, got[match[2]] if match else None


def main(shared, folder, *names):
    shared, folder = Path(shared).absolute(), Path(folder).absolute()
    for name in names or ("paper-cs", "paper-journals"):
        bib, home = shared / "cases" / f"{name}.bib", folder / "cache"
        for style in STYLES:
            for columns, suffixes in (("onecolumn", ("pdf", "bbl")), ("twocolumn", ("pdf",))):
                place = folder / f"{name}-{style}-{columns}"
                build(bib, style, columns, place)
                expected = check(shared, place / "refs.bib", home)
                for suffix in suffixes:
                    got = check(shared, place / f"main.{suffix}", home)
                    if got is None:
                        print(f"{name} {style} {columns} {suffix}: refused")
                        continue
                    differing = list(disagreements(expected, got))
                    accused = sum(
                        bool(new) and old["verdict"] == "correct" and new["score"] in (0, 1) for old, new in differing
                    )
                    same = f"{len(expected) - len(differing)}/{len(expected)} same verdict, {accused} newly accused"
                    print(f"{name} {style} {columns} {suffix}: {len(got)} read, {same}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
