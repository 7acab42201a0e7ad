"""Every fault of the replica, on each service and on all, always and 30% of the time, and a spent budget.

A run is wrong if it accuses a reference that a healthy run does not, or gives the wrong exit code or no warning.
Afterwards a healthy run with the same cache must give the healthy verdicts: no failure was cached.

usage: faults.py SHARED [SET ...]
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK, run

HOSTS = ("all", "crossref", "openalex", "dblp", "datacite", "doi.org", "arxiv")
KINDS = ("500", "429", "html", "garbled", "hang", "drop")
CONDITIONS = [("--credits", "0")] + [("--fault", ":".join(fault)) for fault in product(HOSTS, KINDS, ("1", "0.3"))]
SIDE_BY_SIDE = 6


def verdicts(totals):
    return [reference["verdict"] for reference in json.loads(totals["stdout"])["references"]]


def trial(shared, command, healthy, options):
    with TemporaryDirectory() as home:
        totals = run(shared, command, home, options=options)
        recovered = verdicts(run(shared, command, home, address=True)) == healthy
    report, got = json.loads(totals["stdout"]), verdicts(totals)
    accused = sum(new in ("partial", "fabricated") and new != old for new, old in zip(got, healthy, strict=True))
    failing = any(r["verdict"] in ("partial", "fabricated") or r["retracted"] for r in report["references"])
    expected = 1 if failing else 0 if report["complete"] else 3
    sound = not accused and recovered and totals["exit"] == expected and (report["complete"] or report["warnings"])
    print(
        f"{' '.join(options):32} {totals['seconds']:5.1f} s, exit {totals['exit']}, {got.count('unverified'):3} "
        f"unverified, {accused} newly accused{'' if recovered else ', not recovered'}{'' if sound else '  WRONG'}",
        flush=True,
    )
    return totals["seconds"], bool(sound)


def main(shared, *names):
    for name in names or ("paper-cs", "paper-journals"):
        command = [REFCHECK, Path(shared).absolute() / "cases" / f"{name}.bib", "--format", "json"]
        with TemporaryDirectory() as home:
            healthy = verdicts(run(shared, command, home))
        with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
            futures = [pool.submit(trial, shared, command, healthy, options) for options in CONDITIONS]
        seconds, sound = zip(*(future.result() for future in futures), strict=True)
        print(f"{name}: {sum(sound)} of {len(sound)} runs right; the longest took {max(seconds):.1f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
