"""Speed beside paper-preflight on the replica: with an empty cache, with a warm one, as a hook and as a library.

usage: speed.py SHARED PEER_COMMAND [SET ...]
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, run

SETS = ("paper-cs", "paper-journals", "hallmark")
# Runs inside the replica, so that its start-up is not counted. Prints the median seconds and the peak megabytes.
TIMER = """
import resource, statistics, subprocess, sys, time
times = []
for _ in range(int(sys.argv[1])):
    started = time.perf_counter()
    subprocess.run(sys.argv[2:], capture_output=True)
    times.append(time.perf_counter() - started)
print(statistics.median(times), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
API = """
import refcheck, statistics, sys, time
times = []
for reference in list(refcheck.read(sys.argv[1])) * 3:
    started = time.perf_counter()
    refcheck.check(reference)
    times.append(time.perf_counter() - started)
median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
print(f"median {median * 1000:.1f} ms, 95th percentile {slow * 1000:.1f} ms")
"""


def timed(shared, command, home, repeats=1, **options):
    totals = run(shared, [sys.executable, "-c", TIMER, str(repeats), *command], home, **options)
    seconds, megabytes = map(float, totals["stdout"].split())
    return totals | {"seconds": seconds, "megabytes": megabytes}


def show(name, ours, peers=None):
    line = f"{name}: {ours['seconds']:.2f} s, {ours['requests']} requests, {ours['openalex_credits']} credits"
    line += f", {ours['by_status'].get('429', 0)} refused, {ours['megabytes']:.0f} MB"
    if peers:
        line += (
            f"; peer {peers['seconds']:.2f} s, {peers['requests']} requests: {peers['seconds'] / ours['seconds']:.1f}x"
        )
    print(line, flush=True)


def beside_the_peer(shared, peer, name, folder):
    path = shared / "cases" / f"{name}.bib"
    commands = [REFCHECK, path, "-f", "json"], [peer, "check", path, "-f", "json", "--max-findings", "100000"]
    for address in (True,) if name == "hallmark" else (False, True):
        home = folder / f"{name}-{address}"
        cold = [timed(shared, command, home, address=address) for command in commands]
        show(f"{name}, empty cache, {'with an' if address else 'no'} address", *cold)
    show(f"{name}, warm", *(timed(shared, command, home, 7, address=True) for command in commands))
    show(f"{name}, warm, as the hook", timed(shared, [REFCHECK, "hook", path], home, 7, cwd=folder))
    print(
        f"{name}, one reference through the API, warm:",
        run(shared, [sys.executable, "-c", API, path], home)["stdout"],
        end="",
    )
    return home


def larger(shared, home, folder):
    """From the checked hallmark.bib: one new entry, and the same entries many times under new keys."""
    text = (shared / "cases" / "hallmark.bib").read_text()
    labels = map(json.loads, (shared / "cases" / "fields.labels.jsonl").read_text().splitlines())
    entries = zip(labels, (shared / "cases" / "fields.bib").read_text().lstrip("@").split("\n@"), strict=True)
    new = next(entry for label, entry in entries if label["truth"] == "sound" and "doi =" in entry)
    path = folder / "larger.bib"
    path.write_text(f"{text}\n@{new.replace('{r', '{new', 1)}")
    show("one new entry with a DOI among 1,063", timed(shared, [REFCHECK, path, "-f", "json"], home))
    for copies in (3, 10):
        path.write_text("\n".join(re.sub(r"(?m)^(@\w+\{)", rf"\g<1>c{copy}", text) for copy in range(copies)))
        show(f"{copies * 1063:,} references, warm", timed(shared, [REFCHECK, path, "-f", "json"], home, 3))


def main(shared, peer, *names):
    shared = Path(shared).absolute()
    with TemporaryDirectory() as folder:
        for name in names or SETS:
            home = beside_the_peer(shared, peer, name, Path(folder))
            if name == "hallmark":
                larger(shared, home, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
