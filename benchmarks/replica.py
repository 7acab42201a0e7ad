"""Running commands inside the replica of the services, which is not part of this project."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

REFCHECK = str(Path(sys.executable).with_name("refcheck"))
ADDRESS = "benchmark@example.org"


def run(shared, command, home, address=False, options=(), cwd=None, key=False):
    """The replica's totals for one command, with its exit code and output. Caches live under `home`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("REFCHECK", "OPENALEX"))}
    environment |= {"XDG_CACHE_HOME": str(home)}
    if address:
        environment |= {"REFCHECK_MAILTO": ADDRESS, "PAPER_PREFLIGHT_EMAIL": ADDRESS}
    if key:
        environment["OPENALEX_API_KEY"] = "any"
    with TemporaryDirectory() as folder:
        log = Path(folder) / "log.json"
        line = [Path(shared).absolute() / "replica" / "run", "--log", log, *options, "--", *command]
        done = subprocess.run(line, env=environment, capture_output=True, text=True, cwd=cwd)
        totals = json.loads(log.read_text())
    return totals | {"exit": done.returncode, "stdout": done.stdout, "stderr": done.stderr}


def labels_of(shared, name):
    return [json.loads(line) for line in (Path(shared) / "cases" / f"{name}.labels.jsonl").read_text().splitlines()]
