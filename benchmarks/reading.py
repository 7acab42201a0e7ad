"""How well and how fast the readers read: python benchmarks/reading.py FILES_FOLDER [styled.jsonl ...] [-v]

A third of the strings is set aside, and -v never shows its misses.
"""

import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

import refcheck
from refcheck.readers.formatted.listing import parse_listed
from refcheck.text.words import squash, words

APA_SHAPED = re.compile(r"[^\d(]+, [A-Z]\.[^\d(]*\(\d{4}[a-z]?\)\. ")


def scores(gold):
    """Whether the title, the authors and the year of one labelled string are read right."""
    reference = parse_listed(gold["text"], "", "", 0, previous=refcheck.model.Reference())
    yield "title", squash(reference.title) == squash(gold["title"]), reference
    if "author" in gold:
        read = {word for name in reference.authors for word in words(str(name))}
        linking = {"and", "et", "al", "jr", "und", "others", "eds", "ed"}
        yield "authors", read - linking == set(words(gold["author"])) - linking, reference
    if year := re.search(r"\d{4}", gold.get("date", "")):
        yield "year", reference.year == int(year[0]), reference


def strings(folder, verbose):
    right, total = Counter(), Counter()
    for path in sorted(folder.glob("strings-*.jsonl")):
        for number, gold in enumerate(map(json.loads, path.read_text().splitlines())):
            if not gold.get("title"):
                continue
            groups = ["in a serial or a book"] if gold.get("journal") or gold.get("container-title") else ["on its own"]
            groups += ["APA"] if APA_SHAPED.match(gold["text"]) and groups != ["on its own"] else []
            part = "tuned on" if number % 3 else "set aside"
            for field, correct, reference in scores(gold):
                for group in groups:
                    right[group, field, part] += correct
                    total[group, field, part] += 1
                if verbose and not correct and part == "tuned on":
                    print(f"{field}: {gold['text']}\n    read as: {reference.text_of(field)}")
    for key in sorted(total):
        print(*key, f"{100 * right[key] / total[key]:.1f}% of {total[key]}")


def styled(path):
    """The strings of styles.py. Where a style prints no title, none must be read."""
    right, total = Counter(), Counter()
    for gold in map(json.loads, path.read_text().splitlines()):
        reference = parse_listed(gold["text"], "", "", 0, previous=refcheck.model.Reference())
        right[gold["part"]] += squash(reference.title) == squash(gold.get("title", ""))
        total[gold["part"]] += 1
    for part in sorted(total):
        print(path.name, "title", part, f"{100 * right[part] / total[part]:.1f}% of {total[part]}")


def bibtex(folder):
    for path in sorted(folder.glob("*.bib")):
        bibliography, lines = refcheck.read(path), path.read_text(errors="replace").split("\n")
        heads = re.findall(r"^\s*@\s*(?!string|comment|preamble|set\b|xdata)\w+\s*[{(]", "\n".join(lines), re.M | re.I)
        misplaced = sum(
            "@" not in lines[r.line - 1] or r.key not in "".join(lines[r.line - 1 : r.line + 1]) for r in bibliography
        )
        problems = dict(Counter(problem.code for problem in bibliography.problems))
        print(f"{path.name}: {len(bibliography)} of {len(heads)} entries, {misplaced} on a wrong line, {problems}")


def speed(folder):
    largest = max(folder.glob("*.bib"), key=lambda path: path.stat().st_size).read_text()
    for copies in (1, 10):
        # Each copy has its own titles, so that no cache of decoded LaTeX helps.
        text = "".join(re.sub(r'(title =\s*")', rf"\g<1>{copy} ", largest) for copy in range(copies))
        started = time.perf_counter()
        count = len(refcheck.parse(text))
        print(f"{copies} x the largest file: {count / (time.perf_counter() - started):,.0f} entries a second")


if __name__ == "__main__":
    speed(Path(sys.argv[1]))
    bibtex(Path(sys.argv[1]))
    strings(Path(sys.argv[1]), "-v" in sys.argv)
    for name in sys.argv[2:]:
        if name != "-v":
            styled(Path(name))
