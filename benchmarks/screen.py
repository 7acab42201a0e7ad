"""Screening many submissions on the replica: the real PDFs in turn, with zips of LaTeX sources between them.

usage: screen.py SHARED COUNT
"""

import random
import re
import shutil
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK
from speed import MAIN, show, timed

REFERENCES_EACH = 40
ONE_PDF_IN = 10


def main(shared, count):
    shared, chance = Path(shared).absolute(), random.Random(0)
    entries = re.split(r"(?m)^(?=@)", (shared / "cases" / "hallmark.bib").read_text())[1:]
    pdfs = sorted((shared / "files" / "pdfs").rglob("*.pdf"))
    with TemporaryDirectory() as name:
        home, folder = Path(name), Path(name, "in")
        folder.mkdir()
        for number in range(int(count)):
            if number % ONE_PDF_IN == 0:
                shutil.copy(pdfs[number // ONE_PDF_IN % len(pdfs)], folder / f"{number}.pdf")
                continue
            with zipfile.ZipFile(folder / f"{number}.zip", "w") as archive:
                archive.writestr("main.tex", MAIN)
                archive.writestr("refs.bib", "".join(chance.sample(entries, REFERENCES_EACH)))
        command = [REFCHECK, "screen", folder, "-o", home / "out"]
        # Without the replica's delays: the time on the network follows from the number of requests.
        for cache in ("empty cache", "warm"):
            show(
                f"{count} submissions, {cache}",
                timed(shared, command, home, address=True, key=True, options=["--fast"]),
            )
        print((home / "out" / "summary.csv").read_text().count("\n") - 1, "rows")


if __name__ == "__main__":
    main(*sys.argv[1:])
