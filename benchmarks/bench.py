"""What a step is timed on: one version of the code, with a record of its own in git."""

import compileall
import importlib.metadata
import itertools
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Step, Timing, timed

PROJECT = Path(__file__).resolve().parent.parent
WORK = PROJECT / "benchmarks/.work"
# Longer than the time for which the cache distrusts a file that has just changed.
SETTLE_SECONDS = 2.1


class Code(NamedTuple):
    # The folder that holds the package.
    folder: Path
    # Empty for the working tree.
    commit: str


def present_code() -> Code:
    return _compiled(Code(PROJECT, commit=""))


def code_at(commit: str) -> Code:
    """Checks a commit out under .work, with any library that only it needs."""
    folder = WORK / "earlier-code"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=PROJECT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    missing = [requirement for requirement in project["dependencies"] if _is_missing(requirement)]
    if missing:
        install = [sys.executable, "-m", "pip", "install", "-q", "--target", str(folder)]
        subprocess.run([*install, *missing], check=True)
    return _compiled(Code(folder, commit))


def _is_missing(requirement: str) -> bool:
    if "win32" in requirement:
        return False
    name = re.split(r"[^\w.-]", requirement)[0]
    return not list(importlib.metadata.distributions(name=name))


def _compiled(code: Code) -> Code:
    """As pip does for an installed package, and has done for the peers."""
    compileall.compile_dir(code.folder / "record", quiet=1)
    return code


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def commit_all(folder: Path, message: str) -> None:
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message)


def committed_folder(name: str, write: Callable[[Path], None]) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    write(folder)
    git(folder, "init", "-b", "main")
    git(folder, "config", "user.name", "bench")
    git(folder, "config", "user.email", "bench@example.org")
    git(folder, "config", "gc.auto", "0")
    commit_all(folder, "The reference work")
    time.sleep(SETTLE_SECONDS)
    return folder


class Bench:
    def __init__(self, code: Code, name: str, write: Callable[[Path], None]) -> None:
        if code.commit:
            name += "-earlier"
        self.folder = committed_folder(name, write)
        self.environment = {"PYTHONPATH": str(code.folder)}
        # The note that the steps edit.
        self.note = self.folder / "notes/readings/NOTE-7.yaml"
        self._edits = itertools.count()

    def python(self, *arguments: str) -> Timing:
        return timed([sys.executable, *arguments], self.folder, self.environment)

    def record(self, arguments: str) -> Timing:
        return self.python("-m", "record", *arguments.split())

    def step(self, arguments: str, before: Callable[[], object] = lambda: None) -> Step:
        """A `record` command. `before` prepares each run, and is not timed."""

        def run() -> Timing:
            before()
            return self.record(arguments)

        return run

    def git(self, *arguments: str) -> None:
        git(self.folder, *arguments)

    def restore(self) -> None:
        """Undoes every change to the entries."""
        self.git("checkout", "HEAD", "--", "notes")
        self.git("clean", "-fdq", "notes")

    def remove(self, *folders: str) -> None:
        for name in folders:
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def fill_cache(self) -> None:
        time.sleep(SETTLE_SECONDS)
        self.record("validate")
        self.record("validate --staged")

    def reword_a_section(self) -> None:
        self._edit(self.note, " Compare ", f" Turn {next(self._edits)}. Compare ")

    def add_a_claim(self) -> None:
        name = f"C{100 + next(self._edits)}"
        claim = f"id: {name}, date: 2026-02-01, statement: More., strength: weak, rests_on: [C1]"
        self._edit(self.note, "\nclaims:\n", "\nclaims:\n  - {" + claim + "}\n")

    def retitle_the_most_cited_work(self) -> None:
        self._edit(self.folder / "notes/works/LIT-1.yaml", "\ntitle: ", "\ntitle: More ")

    def _edit(self, path: Path, old: str, new: str) -> None:
        text = path.read_text("utf-8")
        path.write_text(text.replace(old, new, 1), "utf-8")
        self.git("add", str(path))
