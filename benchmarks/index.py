"""Building an index, and checking against it offline, at a given number of works.

The replica's works are repeated, each copy with other words in its title and another DOI, and written in the
formats of the four dumps. A tenth of the references have a word of the title changed.

usage: index.py SHARED WORKS
"""

import gzip
import json
import random
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from replica import REFCHECK

from refcheck.records.crossref import crossref_record
from refcheck.records.dblp import dblp_record
from refcheck.records.openalex import openalex_record
from refcheck.text.latex import text_to_latex

REFERENCES = 20_000
DUMPS = {
    "dblp": "dblp.xml.gz",
    "crossref": "crossref.jsonl.gz",
    "openalex": "openalex.jsonl.gz",
    "arxiv": "arxiv.json.gz",
}


def load(shared):
    works = []
    for source in DUMPS:
        with gzip.open(Path(shared) / "replica" / "data" / f"{source}.jsonl.gz") as lines:
            works += [(source, work) for work in map(json.loads, lines) if work.get("title")]
    return works


def varied(source, work, number, vocabulary, chance):
    title = work["title"][0] if source == "crossref" else work["title"]
    words = [chance.choice(vocabulary) if chance.random() < 0.6 else word for word in title.split()]
    title, doi = " ".join([*words, chance.choice(vocabulary)]), f"10.9999/copy.{number}"
    if source == "crossref":
        return work | {"title": [title], "DOI": doi}
    return work | {"title": title, "doi": doi if source == "dblp" else "https://doi.org/" + doi}


def line_of(source, work):
    if source == "arxiv":
        work = work | {"authors": ", ".join(work["authors"]), "versions": [{"created": work["published"]}]}
    if source != "dblp":
        return json.dumps(work)
    tag, venue = ("article", "journal") if work["type"] == "Article" else ("inproceedings", "booktitle")
    fields = [("author", name) for name in work["authors"]] + [(venue, work.get("venue"))]
    fields += [(name, work.get(name)) for name in ("title", "year", "volume", "pages")]
    fields += [("ee", work.get("doi") and "https://doi.org/" + work["doi"])]
    inner = "\n".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in fields if value)
    return f'<{tag} key="{work["key"]}">\n{inner}\n</{tag}>'


def entry_of(source, work, key, changed, chance):
    if source == "dblp":
        record = dblp_record({name: str(value) for name, value in work.items() if value}, work["authors"])
    else:
        record = (crossref_record if source == "crossref" else openalex_record)(work)
    words = record.title.split()
    if not (record.authors and record.venue and record.year and record.kind != "notice" and len(words) > 4):
        raise ValueError
    if changed:
        words[chance.choice([i for i, word in enumerate(words) if word.isalpha() and len(word) > 3] or [0])] = "Walrus"
    fields = {"title": " ".join(words), "author": " and ".join(", ".join(filter(None, n)) for n in record.authors[:30])}
    fields |= {"journal": record.venue, "year": str(record.year), "volume": record.volume, "pages": record.pages}
    listed = ",\n".join(f"  {name} = {{{text_to_latex(value)}}}" for name, value in fields.items() if value)
    return f"@article{{{'changed' if changed else 'right'}{key},\n{listed}\n}}\n"


def write_inputs(shared, count, folder):
    chance, works = random.Random(0), load(shared)
    chance.shuffle(works)
    vocabulary = [
        word for source, work in works if source == "dblp" for word in work["title"].split() if word.isalpha()
    ]
    with ExitStack() as stack:
        dumps = {s: stack.enter_context(gzip.open(folder / name, "wt", 1, "utf-8")) for s, name in DUMPS.items()}
        references = stack.enter_context((folder / "references.bib").open("w"))
        dumps["dblp"].write('<?xml version="1.0" encoding="UTF-8"?>\n<dblp>\n')
        for number, (source, work) in enumerate(islice(cycle(works), count)):
            work = varied(source, work, number, vocabulary, chance) if number >= len(works) else work
            dumps[source].write(line_of(source, work) + "\n")
            if source != "arxiv" and chance.random() < REFERENCES / count:
                with suppress(ValueError):
                    references.write(entry_of(source, work, number, chance.random() < 0.1, chance))
        dumps["dblp"].write("</dblp>\n")


def measured(command):
    """Seconds, and the peak megabytes of the process and its workers together. Linux only."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(OSError):
            ids = [process.pid, *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]
            peak = max(peak, sum(int(Path(f"/proc/{i}/statm").read_text().split()[1]) for i in ids) * 4096 / 1e6)
        time.sleep(0.05)
    return time.perf_counter() - started, peak


def main(shared, count):
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(shared, int(count), folder)
        index, report = folder / "works.index", folder / "report.json"
        seconds, peak = measured([REFCHECK, "index", *(folder / dump for dump in DUMPS.values()), "-o", index])
        size = index.stat().st_size / 1e6
        print(f"{int(count):,} works: built in {seconds:.1f} s and {peak:.0f} MB; {size:.0f} MB on disk")
        options = ["--library", index, "--offline", "--cache-dir", folder, "-o", report]
        seconds, peak = measured([REFCHECK, folder / "references.bib", *options])
        results = json.loads(report.read_text())["references"]
        print(
            f"{len(results):,} references in {seconds:.1f} s and {peak:.0f} MB: {len(results) / seconds:,.0f} a second"
        )
        for kind, verdict in (("right", "correct"), ("changed", "partial")):
            own = [result["verdict"] == verdict for result in results if result["key"].startswith(kind)]
            print(f"{kind} titles judged {verdict}: {sum(own):,} of {len(own):,} ({sum(own) / len(own):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
