"""Whether time grows no faster than the job: each is run at one size and at ten times that. Uses no service."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from replica import REFCHECK


def entries(count, year):
    return "".join(
        f"@article{{k{n},\n title = {{Census {n} of otters}},\n author = {{Quill, M.}},\n year = {{{year}}},\n"
        f" journal = {{Tides}},\n doi = {{10.5000/{n}}},\n}}\n"
        for n in range(count)
    )


def included_files(folder, count):
    for number in range(count):
        (folder / f"part{number}.tex").write_text("Otters \\cite{k0}.\n" * 20)
    parts = "".join(f"\\input{{part{number}}}\n" for number in range(count))
    (folder / "main.tex").write_text(parts + "\\bibliography{library}")
    (folder / "library.bib").write_text(entries(1, 2018))
    return ["main.tex"]


def entries_to_fix(folder, count):
    (folder / "library.bib").write_text(entries(count, 2018))
    (folder / "refs.bib").write_text(entries(count, 2011))
    return ["fix", "refs.bib", "--write"]


def seconds(job, count):
    with TemporaryDirectory() as name:
        command = [REFCHECK, *job(Path(name), count), "--library", "library.bib", "--closed-world"]
        started = time.monotonic()
        subprocess.run(command, cwd=name, capture_output=True, check=True)
        return time.monotonic() - started


if __name__ == "__main__":
    for job in (included_files, entries_to_fix):
        small, large = seconds(job, 1000), seconds(job, 10_000)
        print(f"{job.__name__}: 1,000 in {small:.2f} s, 10,000 in {large:.2f} s ({large / small:.1f} times)")
