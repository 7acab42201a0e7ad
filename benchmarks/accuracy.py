"""Accuracy on the labelled sets, how often each kind of difference fires, and what `fix` mends.

usage: accuracy.py SHARED [--reports FOLDER] [SET.EXT ...]

A third of each set is set aside, and only its totals are ever shown. With --reports, the JSON reports in that folder
are scored, and nothing is run.
"""

import argparse
import json
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, labels_of, run

import refcheck
from refcheck.judge.differences import Difference

SETS = (
    "wild.bib databases.bib invented.txt unindexed.txt hallmark.bib fields.bib fields.json fields.txt hard.bib "
    "everyday.bib"
).split()
NEVER_TUNED_ON = ("hard",)
SAME_AS_ANOTHER = ("fields.json", "fields.txt")
BAD = ("flawed", "miscited", "invented")


def number_of(key):
    return int(re.sub(r"\D", "", key))


def part_of(name, label):
    is_set_aside = name in NEVER_TUNED_ON or label.get("paper", number_of(label["key"])) % 3 == 0
    return "set aside" if is_set_aside else "tuned on"


def check(shared, path, home):
    library = path.with_suffix(".library.bib")
    closed = ["--library", library, "--closed-world"] if library.exists() else []
    command = [REFCHECK, path, "--format", "json", *closed]
    return json.loads(run(shared, command, home, address=True, key=True, options=["--fast"])["stdout"])


def score(shared, labels, references, folder):
    (folder / "labels").write_text("".join(json.dumps(label) + "\n" for label in labels))
    (folder / "report").write_text(json.dumps({"references": references}))
    output = subprocess.check_output([shared / "cases" / "score", folder / "labels", folder / "report"])
    figures = json.loads(output).items()
    return ", ".join(f"{name} {figure['of']} ({figure['percent']}%)" for name, figure in figures if name != "lost")


def count_differences(counts, labels, references):
    truths = {number_of(label["key"]): label["truth"] for label in labels}
    for reference in references:
        if truth := truths.get(number_of(reference["key"])):
            for field in reference["fields"].values():
                counts[field.get("difference")]["bad" if truth in BAD else "sound"] += 1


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


def main(shared, reports, sets):
    counts = defaultdict(Counter)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in sets or SETS:
            name = Path(file).stem
            if reports:
                references = json.loads((reports / f"{name}.json").read_text())["references"]
            else:
                references = check(shared, shared / "cases" / file, folder / name)["references"]
            parts = defaultdict(list)
            for label in labels_of(shared, name):
                parts[part_of(name, label)].append(label)
            for part, labels in sorted(parts.items()):
                print(f"{file}, {part}: {score(shared, labels, references, folder)}", flush=True)
            if file not in SAME_AS_ANOTHER:
                count_differences(counts, parts["tuned on"], references)
        print("\nKind of difference, in the parts tuned on: on sound references, on bad ones")
        for kind in Difference:
            print(
                f"{kind.code:24}{kind.weight.name.lower():14}{counts[kind.code]['sound']:7}{counts[kind.code]['bad']:7}"
            )
        if not reports and "fields.bib" in (sets or SETS):
            fixing(shared, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("shared", type=lambda name: Path(name).absolute())
    parser.add_argument("--reports", type=Path)
    parser.add_argument("sets", nargs="*")
    main(**vars(parser.parse_intermixed_args()))
