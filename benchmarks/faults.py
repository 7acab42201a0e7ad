"""Every fault of the replica, on each service and on all, always and 30% of the time, and a spent budget.

A run is wrong if it accuses a reference that a healthy run does not, or gives the wrong exit code or no warning.
Afterwards a healthy run with the same cache must give the healthy verdicts: no failure was cached.

Under what the live services are known to do, it must also keep 93% of the correct verdicts, stop on every invention,
and end within 100 s. With --live, only those conditions are run.

usage: faults.py SHARED [--live] [SET ...]
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, run

HOSTS = ("all", "crossref", "openalex", "dblp", "datacite", "doi.org", "arxiv", "ncbi", "ebi", "openlibrary")
KINDS = ("500", "429", "html", "garbled", "hang", "drop")
LIVE = [("--credits", "0"), *(("--fault", fault) for fault in ("openalex:cutoff", "openalex:shed:0.3", "dblp:heavy"))]
CONDITIONS = LIVE + [("--fault", ":".join(fault)) for fault in product(HOSTS, KINDS, ("1", "0.3"))]
SIDE_BY_SIDE = 8
ACCUSING = ("partial", "fabricated")
STOPPING = (*ACCUSING, "suspect")
LEAST_KEPT, LONGEST = 0.93, 100


def verdicts(totals):
    return ["suspect" if r["reason"] == "suspect" else r["verdict"] for r in json.loads(totals["stdout"])["references"]]


def trial(shared, command, healthy, options):
    with TemporaryDirectory() as home:
        totals = run(shared, command, home, options=options)
        recovered = verdicts(run(shared, command, home, address=True)) == healthy
    report, got = json.loads(totals["stdout"]), verdicts(totals)
    accused = sum(new in ACCUSING and new != old for new, old in zip(got, healthy, strict=True))
    failing = any(verdict in STOPPING for verdict in got) or any(r["retracted"] for r in report["references"])
    expected = 1 if failing else 0 if report["complete"] else 3
    sound = not accused and recovered and totals["exit"] == expected and (report["complete"] or report["warnings"])
    kept = sum(new == old == "correct" for new, old in zip(got, healthy, strict=True)) / healthy.count("correct")
    suspected = sum(new == "suspect" and old not in STOPPING for new, old in zip(got, healthy, strict=True))
    invented = [new for new, old in zip(got, healthy, strict=True) if old in ("fabricated", "suspect")]
    stopped = sum(verdict in STOPPING for verdict in invented)
    if options in LIVE:
        sound = sound and kept >= LEAST_KEPT and stopped == len(invented) and totals["seconds"] <= LONGEST
    print(
        f"{' '.join(options):32} {totals['seconds']:5.1f} s, exit {totals['exit']}, {got.count('unverified'):3} "
        f"unverified, {kept:.0%} kept, {stopped}/{len(invented)} stopped, {accused} newly accused, "
        f"{suspected} newly suspect"
        f"{'' if recovered else ', not recovered'}{'' if sound else '  WRONG'}",
        flush=True,
    )
    return totals["seconds"], bool(sound)


def main(shared, *names):
    conditions = LIVE if "--live" in names else CONDITIONS
    for name in [name for name in names if name != "--live"] or ("paper-cs.bib", "paper-journals.bib"):
        command = [REFCHECK, Path(shared).absolute() / "cases" / name, "--format", "json"]
        with TemporaryDirectory() as home:
            healthy = verdicts(run(shared, command, home))
        with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
            futures = [pool.submit(trial, shared, command, healthy, options) for options in conditions]
        seconds, sound = zip(*(future.result() for future in futures), strict=True)
        print(f"{name}: {sum(sound)} of {len(sound)} runs right; the longest took {max(seconds):.1f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
