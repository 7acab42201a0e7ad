"""Speed beside paper-preflight on the replica: with an empty cache, with a warm one, as a hook and as a library.

usage: speed.py SHARED PEER_COMMAND [SET ...]
       speed.py SHARED --tools [EARLIER_RELEASE]
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, run

import refcheck

SETS = ("paper-cs", "paper-journals")
MAIN = r"\documentclass{article}\begin{document}\nocite{*}\bibliography{refs}\end{document}"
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
TOOLS = """
import asyncio, os, sys, time, refcheck
from mcp import Client, StdioServerParameters
def show(name, started):
    print(f"{name}: {time.perf_counter() - started:.3f} s")
references = refcheck.read(sys.argv[1])
started = time.perf_counter()
results = refcheck.check_each(references)
next(results)
show(f"first streamed result of {len(references)}", started)
list(results)
async def tools():
    text = open(sys.argv[1]).read()
    started = time.perf_counter()
    async with Client(StdioServerParameters(command=sys.argv[2], args=["mcp"], env=dict(os.environ))) as client:
        show("MCP, start", started)
        for tool, arguments in (("check_references", {"text": text}), ("cite", {"query": sys.argv[3]})):
            started = time.perf_counter()
            await client.call_tool(tool, arguments)
            show(f"MCP, {tool}", started)
if sys.argv[3:]:
    asyncio.run(tools())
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
    for address in (False, True):
        home = folder / f"{name}-{address}"
        cold = [timed(shared, command, home, address=address) for command in commands]
        show(f"{name}, empty cache, {'with an' if address else 'no'} address", *cold)
    warm = [timed(shared, command, home, 7, address=True) for command in commands]
    show(f"{name}, warm", *warm)
    subprocess.run(["git", "init", "-q", repository := folder / name], check=True)
    (repository / "refs.bib").write_text(text := path.read_text())
    (repository / "main.tex").write_text(MAIN)
    hook = [REFCHECK, "hook", "--changed", "--fail-on", "none"]
    for change, file in (("its .tex", "main.tex"), ("another file", "notes.txt")):
        show(
            f"{name}, hook, no reference changed, in {change}",
            timed(shared, [*hook, file], home, 15, cwd=repository),
            warm[1],
        )
    (repository / "refs.bib").write_text(text + "\n")
    show(f"{name}, hook, the .bib changed", timed(shared, [*hook, "refs.bib"], home, cwd=repository), warm[1])
    print(
        f"{name}, one reference through the API, warm:",
        run(shared, [sys.executable, "-c", API, path], home)["stdout"],
        end="",
    )


def tools(shared, folder, earlier=None):
    """`cite`, `fix`, the MCP tools and streaming; and many references, beside an earlier release."""
    paper, wild, hallmark = (shared / "cases" / f"{name}.bib" for name in ("paper-cs", "wild", "hallmark"))
    titles = [reference.title for reference in refcheck.read(shared / "cases" / "paper-journals.bib")]
    doi = next(reference.doi for reference in refcheck.read(hallmark) if reference.doi)
    for name, queries in (("a DOI", [doi]), ("a title", titles[:1]), ("20 titles", titles[1:21])):
        for cache in ("empty cache", "warm"):
            show(f"cite {name}, {cache}", timed(shared, [REFCHECK, "cite", *queries], folder / name, address=True))
    for cache in ("empty cache", "warm"):
        script = [sys.executable, "-c", TOOLS, paper, REFCHECK, doi]
        print(f"{cache}:\n{run(shared, script, folder, address=True)['stdout']}", end="")
    show("fix, 100 references, warm", timed(shared, [REFCHECK, "fix", paper], folder, 3))
    copies = folder / "copies.bib"
    copies.write_text("\n".join(re.sub(r"(?m)^(@\w+\{)", rf"\g<1>c{n}", hallmark.read_text()) for n in range(10)))
    for command in filter(None, (earlier, REFCHECK)):
        home = folder / ("now" if command == REFCHECK else "earlier")
        for name, source, path in (("1,063 references ten times", hallmark, copies), ("6,463 references", wild, wild)):
            run(shared, [command, source], home, address=True, key=True, options=["--fast"])
            show(f"{name}, warm, {home.name}", timed(shared, [command, path, "-f", "json"], home, 3))
    show("fix, 6,463 references, warm", timed(shared, [REFCHECK, "fix", wild], home))
    print(run(shared, [sys.executable, "-c", TOOLS, wild], home)["stdout"], end="")


def main(shared, peer, *names):
    shared = Path(shared).absolute()
    with TemporaryDirectory() as folder:
        if peer == "--tools":
            tools(shared, Path(folder), *names)
        for name in () if peer == "--tools" else names or SETS:
            beside_the_peer(shared, peer, name, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
