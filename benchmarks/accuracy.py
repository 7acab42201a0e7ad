"""Accuracy on the labelled sets, whole and by halves, and the share of miscited entries that `fix` mends.

usage: accuracy.py SHARED [SET.EXT ...]
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, labels_of, run

import refcheck

SETS = ("hallmark.bib", "fields.bib", "fields.json", "fields.txt", "hard.bib", "everyday.bib")
PARTS = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}


def check(shared, path, home):
    return json.loads(run(shared, [REFCHECK, path, "--format", "json"], home, address=True)["stdout"])


def score(shared, labels, references, folder):
    (folder / "labels").write_text("".join(json.dumps(label) + "\n" for label in labels))
    (folder / "report").write_text(json.dumps({"references": references}))
    output = subprocess.check_output([shared / "cases" / "score", folder / "labels", folder / "report"])
    return ", ".join(f"{name} {figure['of']} ({figure['percent']}%)" for name, figure in json.loads(output).items())


def fixing(shared, folder):
    original, copy = shared / "cases" / "fields.bib", folder / "fields.bib"
    shutil.copyfile(original, copy)
    run(shared, [REFCHECK, "fix", copy, "--write"], folder / "fields", address=True)
    fixed = copy.read_bytes()
    run(shared, [REFCHECK, "fix", copy, "--write"], folder / "fields", address=True)
    truths = [label["truth"] for label in labels_of(shared, "fields")]
    verdicts = [reference["verdict"] for reference in check(shared, copy, folder / "fields")["references"]]
    mended = sum(pair == ("miscited", "correct") for pair in zip(truths, verdicts, strict=True))
    entries = zip(truths, *(path.read_text().split("\n@") for path in (original, copy)), strict=True)
    altered = sum(truth != "miscited" and before != after for truth, before, after in entries)
    assert len(refcheck.read(copy)) == len(truths)
    print(f"fix: {mended}/{truths.count('miscited')} miscited entries mended, {altered} others altered,", end=" ")
    print("a second run changes", "nothing" if fixed == copy.read_bytes() else "SOMETHING")


def main(shared, *names):
    shared = Path(shared).absolute()
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file in names or SETS:
            stem = Path(file).stem
            references, labels = (
                check(shared, shared / "cases" / file, folder / stem)["references"],
                labels_of(shared, stem),
            )
            for part, rows in PARTS.items():
                print(f"{file}, {part}: {score(shared, labels[rows], references[rows], folder)}", flush=True)
        if not names or "fields.bib" in names:
            fixing(shared, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
