"""Fit the weights in refcheck/data/signs_of_*.toml: python benchmarks/weigh_signs.py FILES_FOLDER [styled.jsonl ...]

Run it after adding a sign, a word or a marked reference. It rewrites the weights in place, and never sees what is set
aside. A weight is four times the log-odds of a conditional logit, rounded. Needs numpy and scipy.
"""

import json
import re
import sys
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from refcheck.readers.formatted import cuts, signs
from refcheck.readers.formatted.reference import prepared
from refcheck.readers.formatted.tokens import DATA, tokenised
from refcheck.text.words import squash

MARKED = Path(__file__).parents[1] / "tests/readers/marked_references.txt"
# How much one string counts. The marked ones are tests, and those of styles.py are many and alike.
WORTH = {"marked": 3, "in a serial": 1, "alone": 0.7, "recast": 0.5, "half recast": 0.1, "styled": 0.25}
APA_BYLINE = "Quill, M., & Vark, L. R. (2018). "
SCALE = 4
SHRINKAGE = 0.15
WRONG_LABELS = 0.002  # the chance of one, which limits how far it can pull


class Labelled(NamedTuple):
    text: str
    title: str
    sort: str
    source: str = ""  # where there is no title, this follows the names


def in_apa(gold, number):
    """The same title and source in the style that models write most; and as they stand, behind its byline."""
    title, journal, book = (gold.get(key, "").strip(' .,;:“”"«»') for key in ("title", "journal", "container-title"))
    imprint = ": ".join(filter(None, (gold.get(key, "").strip(" .,;:()") for key in ("location", "publisher"))))
    book = re.sub("^[Ii]n:? ", "", book)
    numbers = ("41(3), 379-423.", "7, 12–19.", "112, 9.")[number % 3]
    within = ("In A. Roe & B. Doe (Eds.), {} (pp. 1-9).", "In {} (pp. 1–9).")[number % 2]
    source = f"{journal}, {numbers}" if journal else f"{within.format(book)} {imprint}" if book else imprint
    before, found, after = gold["text"].partition(gold["title"])
    if before.rstrip()[-1:] in ".,:)" and found and (journal or book):
        yield Labelled(APA_BYLINE + found + after, title, "half recast")
    if title and source and title.count("“") == title.count("”") and not title.count('"') % 2:
        stop = "" if title.endswith(("?", "!")) else "."
        yield Labelled(f"{APA_BYLINE}{title}{stop} {source}", title, "recast")


def labelled_strings(folder, styled):
    for path in sorted(folder.glob("strings-*.jsonl")):
        for number, gold in enumerate(map(json.loads, path.read_text().splitlines())):
            if number % 3 and "title" in gold:
                is_within = "journal" in gold or "container-title" in gold
                text = re.sub(r"^[—―_–-]+(?=[.,])", "Same Author", gold["text"])
                yield Labelled(text, gold["title"], "in a serial" if is_within else "alone")
                yield from in_apa(gold, len(text))
    for line in (json.loads(line) for path in styled for line in Path(path).read_text().splitlines()):
        # Some styles open with a label that repeats the first name, and one prints BibTeX.
        is_plain = line["families"] and line["text"].lower().count(line["families"][0].lower()) == 1
        if line["part"] == "tuned on" and is_plain and not line["text"].startswith("@"):
            yield Labelled(
                line["text"], line.get("title", ""), "styled", line.get("journal", "") if "volume" in line else ""
            )
    for line in MARKED.read_text().splitlines():
        if "⟦" in line:
            before, title, after = re.split("[⟦⟧]", line)
            yield Labelled(before + title + after, title, "marked", prepared(after))


def choices(labelled):
    """For the start and then the end of the title: each reading, and whether it is the right one."""
    tokens = tokenised(prepared(labelled.text))
    pieces = [squash(tokens.text[start:end]) for start, end in tokens.spans]
    letters_before = [0, *accumulate(map(len, pieces))]
    title = squash(labelled.title)
    first = "".join(pieces).find(title or squash(labelled.source)) if title or labelled.source else -1
    starts = cuts.starts(tokens.shape)
    start = next((place for place in starts if letters_before[place] == first), None)
    if start is None:
        return
    yield "start", [(reading, letters_before[place] == first) for place, reading in starts.items()]
    ends = cuts.ends(tokens.shape, start, starts[start].opening)
    if first + len(title) in map(letters_before.__getitem__, ends):
        yield "end", [(reading, letters_before[place] == first + len(title)) for place, reading in ends.items()]


def fitted(choice, cases):
    """`cases` are pairs of a worth and readings."""
    column = {sign.name: index for index, sign in enumerate(signs.signs_of(choice))}
    readings = [reading for _, readings in cases for reading in readings]
    cells = [
        (row, column[s.name]) for row, (reading, _) in enumerate(readings) for s in signs.signs_in(reading, choice)
    ]
    shown = csr_matrix((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(readings), len(column)))
    is_right, worth = np.array([right for _, right in readings]), np.array([worth for worth, _ in cases])
    counts = np.array([len(readings) for _, readings in cases])
    firsts = np.cumsum(counts) - counts

    def loss_and_slope(weights):
        scores = shown @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), counts))
        chances = odds / np.repeat(np.add.reduceat(odds, firsts), counts)
        right = np.add.reduceat(chances * is_right, firsts)
        pull = np.repeat(worth / (right + WRONG_LABELS), counts) * chances * (np.repeat(right, counts) - is_right)
        loss = SHRINKAGE * weights @ weights - worth @ np.log(right + WRONG_LABELS)
        return loss, shown.T @ pull + 2 * SHRINKAGE * weights

    return [round(SCALE * weight) for weight in minimize(loss_and_slope, np.zeros(len(column)), jac=True).x]


def main(folder, *styled):
    cases = {"start": [], "end": []}
    for labelled in labelled_strings(Path(folder), styled):
        for choice, readings in choices(labelled):
            cases[choice].append((WORTH[labelled.sort], readings))
    for choice in cases:
        path = DATA / f"signs_of_{choice}.toml"
        *pieces, last = re.split(r"(?<=\nweight = )-?\d+", path.read_text())
        weights = fitted(choice, cases[choice])
        path.write_text("".join(f"{piece}{weight}" for piece, weight in zip(pieces, weights, strict=True)) + last)
        print(f"{path.name}: {len(weights)} signs, fitted to {len(cases[choice]):,} references")


if __name__ == "__main__":
    main(*sys.argv[1:])
