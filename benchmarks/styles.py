"""Labelled reference strings in many citation styles: python benchmarks/styles.py SHARED STYLES_FOLDER > styled.jsonl

Real entries are formatted in each style of the folder: by pandoc for a .csl file, and by BibTeX for a .bst file. Each
line has the keys of the strings-*.jsonl files, and the style. A third of the styles is set aside.
"""

import html
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from accuracy import part_of

import refcheck
from refcheck.text.words import squash

WORKS_A_STYLE = 8
KINDS = ("article", "proceedings", "chapter", "book", "thesis", "report")
BIBTEX_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "thesis": ("phdthesis", "series", "school"),
    "report": ("techreport", "series", "institution"),
}
PUBLISHERS = [
    ("Cambridge, MA", "MIT Press"),
    ("Frankfurt am Main", "Suhrkamp"),
    ("Lund", "Studentlitteratur"),
    ("Thousand Oaks", "Sage"),
    ("Weinheim", "Beltz Juventa"),
    ("Paris", "Seuil"),
    ("Durham, NC", "Duke University Press"),
    ("", "Springer"),
]
ENTRY = re.compile(r'<div id="ref-(\d+)"[^>]*>(.*?)(?=<div id="ref-|\Z)', re.S)


def works(shared):
    """Entries of papers, in the part of that set that may be tuned on, and of other people's .bib files."""
    labels = map(json.loads, (shared / "cases/wild.labels.jsonl").read_text().splitlines())
    allowed = {label["key"] for label in labels if part_of("wild", label) == "tuned on"}
    found = [work for work in refcheck.read(shared / "cases/wild.bib") if work.key in allowed]
    for name in ("biblatex-examples", "jabref-5.1", "zotero-better-bibtex", "mendeley", "handwritten-planning", "ads"):
        found += refcheck.read(shared / "files" / f"{name}.bib")
    return [work for work in found if work.kind in KINDS and work.title and work.authors and work.year]


def as_csl(work, number, chance):
    place, publisher = ("", "") if work.kind in ("article", "proceedings") else chance.choice(PUBLISHERS)
    shown = {name: getattr(work, name) for name in ("kind", "title", "authors", "year", "volume", "issue", "pages")}
    venue = work.venue if work.kind in ("article", "proceedings", "chapter") else ""
    item = refcheck.as_csl(refcheck.Record(source="", venue=venue, publisher=publisher, **shown), str(number))
    return item | {"publisher-place": place} if place else item


def by_bibtex(items, style):
    """Each item's text by its number, as refcheck reads it from the .bbl."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m.bib").write_text("".join(map(as_bibtex, items)))
        Path(folder, "m.aux").write_text(f"\\citation{{*}}\n\\bibstyle{{{style.with_suffix('')}}}\n\\bibdata{{m}}\n")
        subprocess.run(["bibtex", "m"], cwd=folder, capture_output=True)
        try:
            read = {work.key: work.raw for work in refcheck.read(Path(folder, "m.bbl"))}
        except refcheck.ReadError:
            return {}
    return {number: read[f"work{number}"] for number in range(len(items)) if read.get(f"work{number}")}


def as_bibtex(item):
    entry_type, container, publisher = BIBTEX_TYPES[item["type"]]
    names = {"title": "title", "container-title": container, "volume": "volume", "issue": "number", "page": "pages"}
    names |= {"publisher": publisher, "publisher-place": "address"}
    fields = {name: re.sub("[&%$#_]", r"\\\g<0>", item[key]) for key, name in names.items() if key in item}
    people = (f"{{{p['literal']}}}" if "literal" in p else f"{p['family']}, {p['given']}" for p in item["author"])
    fields |= {"author": " and ".join(people), "year": item["issued"]["date-parts"][0][0]}
    listed = ", ".join(f"{name} = {{{value}}}" for name, value in fields.items())
    return f"@{entry_type}{{work{item['id']}, {listed}}}\n"


def by_pandoc(items, style):
    """Each item's text by its number. Nothing, for a style that pandoc cannot use."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as library:
        json.dump(items, library)
        library.flush()
        command = ["pandoc", "--citeproc", "--wrap=none", "--csl", style, "--bibliography", library.name]
        page = subprocess.run(command, input="---\nnocite: '@*'\n---\n", text=True, capture_output=True).stdout
    entries = ((int(number), re.sub("<div[^>]*>", " ", entry)) for number, entry in ENTRY.findall(page))
    return {number: " ".join(html.unescape(re.sub("<[^>]*>", "", entry)).split()) for number, entry in entries}


def labelled(work, text):
    fields = {"title": work.title, "journal": work.venue, "volume": work.volume, "pages": work.pages}
    shown = {name: value for name, value in fields.items() if value and squash(value) in squash(text)}
    families = [name.family for name in work.authors if squash(name.family) in squash(text)]
    return {"text": text, "kind": work.kind, "families": families, "date": str(work.year)} | shown


def main(shared, folder):
    every, chance = works(Path(shared)), random.Random(0)
    books = [work for work in every if work.kind not in ("article", "proceedings")]
    for number, style in enumerate(sorted(Path(folder).iterdir())):
        chosen = [*chance.sample(every, WORKS_A_STYLE - 1), chance.choice(books)]
        formatted = by_bibtex if style.suffix == ".bst" else by_pandoc
        texts = formatted([as_csl(work, index, chance) for index, work in enumerate(chosen)], style)
        part = {"style": style.stem, "part": "tuned on" if number % 3 else "set aside"}
        for index, text in texts.items():
            print(json.dumps(labelled(chosen[index], text) | part, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
