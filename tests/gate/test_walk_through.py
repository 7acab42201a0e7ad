"""A thesis under git, with the real pre-commit framework and real commits."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, OTTERS, entry

ROOT = Path(__file__).parents[2]
PAPERS = [replace(OTTERS, title=f"Census {n} of otters on northern shores", doi=f"10.5000/{n}") for n in range(2000)]
REPORT = entry(INVENTED, "report", type="techreport", journal=None)


def sh(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def commit():
    sh("git", "add", "-A")
    return sh("git", "commit", "-m", "Write")


def follow(blocked):
    """Run the command that a blocked commit ends with."""
    return sh("sh", "-c", blocked.stdout.strip().splitlines()[-1])


def use_hook(name):
    """The published definition of the hook, run from this environment so that nothing has to be downloaded."""
    definitions = (ROOT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
    [definition] = re.findall(rf"(?ms)^- id: {name}\n.*?(?=^- |\Z)", definitions)
    Path(".pre-commit-config.yaml").write_text(
        "repos:\n- repo: local\n  hooks:\n" + re.sub("(?m)^(?=.)", "  ", definition)
    )
    assert sh("pre-commit", "install").returncode == 0


@pytest.fixture(autouse=True)
def repository(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    sh("git", "init")


def test_a_thesis_from_adoption_to_ci(services, write, monkeypatch, tmp_path):
    services.papers = PAPERS[:160]
    entries = [entry(paper, f"k{n}", doi=paper.doi) for n, paper in enumerate(PAPERS)]
    entries[7] = entry(PAPERS[7], "k7", doi=PAPERS[7].doi, year=2001)
    bib = write("shared.bib", "".join(entries) + REPORT + entry(INVENTED, "invented"))
    write("main.tex", r"\documentclass{book}\begin{document}\include{ch/one}\bibliography{shared}\end{document}")
    chapter = write("ch/one.tex", "".join(f"\\cite{{k{n}}}\n" for n in range(150)) + "\\cite{report}\n")
    commit()

    # Adoption: the old mistake is accepted in one step, and the uncited entries are never asked about.
    assert "accepted k7 (partial)" in sh("refcheck", "accept", "--all").stdout
    assert "10.5000/1999" not in str([request["params"] for request in services.requests])
    use_hook("refcheck")
    write(chapter, chapter.read_text() + "More prose.\n")
    passed = commit()
    assert passed.returncode == 0
    assert "remarks on report (unverified)" in passed.stdout
    assert "k7" not in passed.stdout
    write(chapter, chapter.read_text() + "Yet more.\n")
    assert "refcheck:" not in commit().stdout

    # A new mistake blocks the commit, and the way out that it names works.
    write(bib, bib.read_text().replace(entries[150], entry(PAPERS[150], "k150", doi=PAPERS[150].doi, volume="9")))
    write(chapter, chapter.read_text() + "\\cite{k150}\n")
    before, blocked = bib.read_text(), commit()
    assert (blocked.returncode, bib.read_text()) == (1, before)
    assert "k7" not in blocked.stdout
    assert "report" not in blocked.stdout.replace("reported", "")
    assert follow(blocked).returncode == 0
    assert commit().returncode == 0

    # So does an invented reference, until its author vouches for it.
    write(chapter, chapter.read_text() + "\\cite{invented}\n")
    assert "accepted invented" in follow(commit()).stdout
    assert commit().returncode == 0

    # On a train, a commit goes through and says what is unchecked.
    services.faults["all"] = "drop"
    write(chapter, chapter.read_text() + "\\cite{k151}\n")
    offline = commit()
    assert offline.returncode == 0
    assert re.search("not checked yet.*: k151", offline.stdout)
    services.faults.clear()

    # The offline hook asks for the lock.
    use_hook("refcheck-offline")
    write(chapter, chapter.read_text() + "\\cite{k152}\n")
    assert follow(commit()).returncode == 0
    assert commit().returncode == 0

    # A co-author's clone, and CI, need no request.
    sh("git", "clone", ".", tmp_path / "clone")
    monkeypatch.setenv("REFCHECK_CACHE_DIR", str(tmp_path / "another cache"))
    services.requests.clear()
    ci = sh("refcheck", "main.tex", "--offline", "--format", "github", cwd=tmp_path / "clone")
    assert (ci.returncode, services.requests) == (0, [])
    assert "155 references: 152 correct, 1 partial, 1 fabricated, 1 unverified, 2 accepted" in ci.stdout


def test_the_plain_hook_checks_what_is_staged(services, write):
    services.papers = [OTTERS]
    shutil.copy(ROOT / "hooks" / "pre-commit", ".git/hooks/pre-commit")
    for staged, in_tree, code in ((2011, 2018, 1), (2018, 2011, 0)):
        sh("git", "add", write("my refs.bib", entry(OTTERS, year=staged)))
        write("my refs.bib", entry(OTTERS, year=in_tree))
        assert sh("git", "commit", "-m", "Cite").returncode == code
    assert sh("git", "commit", "-am", "Cite").returncode == 1
    sh("git", "add", write("notes.txt", "no references"))
    assert sh("git", "commit", "-m", "Note").returncode == 0


def test_the_published_hooks_are_valid():
    assert sh("pre-commit", "validate-manifest", ROOT / ".pre-commit-hooks.yaml").returncode == 0


def test_commands_with_no_file_cover_the_repository_from_any_folder(services, write):
    services.papers = [OTTERS]
    write("bib/refs.bib", entry(OTTERS) + entry(INVENTED, "uncited"))
    write("main.tex", r"\documentclass{book}\cite{a}\bibliography{bib/refs}")
    commit()
    assert sh("refcheck", "lock", cwd="bib").stdout == "../refcheck.lock: 1 reference: 1 correct\n"


def test_the_plain_hook_follows_a_link_and_takes_the_nearest_settings(services, write, tmp_path):
    shutil.copy(ROOT / "hooks" / "pre-commit", ".git/hooks/pre-commit")
    services.papers = [OTTERS]
    write(tmp_path / "export.bib", entry(OTTERS, year=2011))
    write("thesis/main.tex", r"\documentclass{book}\cite{a}\bibliography{refs}")
    Path("thesis/refs.bib").symlink_to("../../export.bib")
    assert "wrong year" in commit().stdout
    write("thesis/refcheck.toml", 'fail-on = "fabricated"')
    assert commit().returncode == 0


def install(hook):
    if hook == "plain":
        shutil.copy(ROOT / "hooks" / "pre-commit", ".git/hooks/pre-commit")
    else:
        use_hook(hook)


@pytest.mark.parametrize("hook", ["plain", "refcheck"])
def test_what_was_left_unchecked_is_taken_up_by_any_commit(services, write, hook):
    install(hook)
    services.faults["all"] = "drop"
    write("refs.bib", entry(INVENTED))
    assert commit().returncode == 0
    services.faults.clear()
    write("notes.txt", "no references")
    assert "suspect: a" in commit().stdout


@pytest.mark.parametrize("hook", ["plain", "refcheck"])
def test_a_bibliography_in_a_submodule_is_seen(services, write, hook):
    def commit_in_submodule(text):
        write("bib/refs.bib", text)
        sh("sh", "-c", "git init && git add -A && git commit -m Entries", cwd="bib")

    services.papers = [OTTERS]
    install(hook)
    commit_in_submodule(entry(OTTERS))
    write("main.tex", r"\documentclass{book}\cite{a}\bibliography{bib/refs}")
    assert commit().returncode == 0
    commit_in_submodule(entry(OTTERS, year=2011))
    assert "wrong year" in commit().stdout


def test_a_stray_byte_in_an_old_file_blocks_nothing(services, write):
    services.papers = [OTTERS]
    install("plain")
    write("old.tex", b"caf\xc3\xa9 \x81 \x00")
    write("refs.bib", entry(OTTERS))
    assert commit().returncode == 0


def test_an_acceptance_that_is_not_staged_does_not_count(write):
    install("plain")
    sh("git", "add", write("refs.bib", entry(INVENTED)))
    sh("refcheck", "accept", "a", "--reason", "on my shelf")
    assert sh("git", "commit", "-m", "Cite").returncode == 1
    assert commit().returncode == 0


def test_a_passing_hook_prints_at_most_three_lines(services, write):
    services.papers = PAPERS[:30]
    install("plain")
    slips = "".join(entry(paper, f"k{n}", doi=paper.doi, year=2019) for n, paper in enumerate(services.papers))
    write("refs.bib", slips + REPORT + entry(INVENTED, "k1", type="book"))
    sh("git", "add", "-A")
    services.faults["dblp"] = "500"
    passed = sh("refcheck", "hook", "--staged")
    assert (passed.returncode, len(passed.stdout.splitlines())) == (0, 3)


def test_bare_refcheck_checks_the_repository_and_a_unique_key_needs_no_file(services, write):
    write("refs.bib", entry(INVENTED) + entry(INVENTED, "twice"))
    write("more/refs.bib", entry(INVENTED, "twice"))
    commit()
    assert "3 references" in sh("refcheck").stdout
    assert "'twice' is in more/refs.bib and refs.bib" in sh("refcheck", "accept", "twice", "--reason", "x").stdout
    sh("refcheck", "accept", "a", "--reason", "on my shelf")
    assert "1 accepted" in sh("refcheck").stdout
    assert [sh("refcheck", "accept", "--revoke", "a").returncode for _ in range(2)] == [0, 2]
    assert "accepted" not in sh("refcheck").stdout


def test_acceptances_made_at_once_are_all_kept(write):
    write("refs.bib", "".join(entry(INVENTED, f"k{n}") for n in range(6)))
    running = [subprocess.Popen(["refcheck", "accept", "refs.bib", f"k{n}", "--reason", "seen"]) for n in range(6)]
    assert [process.wait() for process in running] == [0] * 6
    assert "6 accepted" in sh("refcheck", "refs.bib").stdout


def test_the_way_out_works_from_the_folder_that_the_user_is_in(write, monkeypatch):
    install("plain")
    write("my paper/refs.bib", entry(INVENTED))
    monkeypatch.chdir("my paper")
    assert follow(commit()).returncode == 0
    assert sh("git", "commit", "-m", "Cite").returncode == 0
