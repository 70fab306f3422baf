"""A record in a folder, the command that is run on it, and the settings that all tests share."""

import contextlib
import datetime
import io
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from record.frontends.cli import run

PROJECT = Path(__file__).parents[2]
SHARED = PROJECT.parent / "shared"
# Starts the command in a process of its own.
COMMAND = [sys.executable, "-m", "record"]
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the outside sample files in ../shared are absent"
)
ENTRY_ID = r"[A-Z]+-[\w-]+"

# The three entries of the `moss` fixture.
WORK = """\
id: LIT-7
date: 2026-03-02
title: Water storage in cushion mosses
authors: ["Vale, Ines", Bo de la Torre]
published: 2019-05
doi: 10.5555/moss.7
key: vale2019water
"""
NOTE = """\
# Read on the train.
id: NOTE-4
date: 2026-03-05
work: LIT-7
depth: full
sections:
  Key insight: |
    Cushions hold water between shoots.
claims:
  - id: C1
    # From the abstract.
    statement: Cushions hold twenty times their dry mass in water.  # check this
    strength: moderate
    support: Table 2
bearings:
  - id: B1
    row: 12
    part: P1
    role: owns
    text: The mechanism is measured here.
    rests_on: [C1]
"""
ROW = """\
id: ROW-12
date: 2026-03-01
title: Moss as a roof sponge
verdict: narrow
parts:
  - id: P1
    statement: Cushions store water.
    verdict: known
    cites: [LIT-7]
  - {id: P2, statement: Storage recovers within a day., verdict: novel}
"""
# The flags that every correction needs.
WHY = ("--kind", "error", "--why", "Misread.")


def start_the_day_at_noon():
    """Sets a time zone in which it is about noon, so that no run of the tests crosses midnight.

    The commands and git inherit it. A worker keeps the zone that its parent chose.
    """
    if not os.environ.get("TZ", "").startswith("NOON"):
        hours_behind_utc = datetime.datetime.now(datetime.UTC).hour - 12
        os.environ["TZ"] = f"NOON{hours_behind_utc:+}"
    time.tzset()


start_the_day_at_noon()
TODAY = datetime.date.today().isoformat()


def scaled(*, usual, long):
    """A size or a count: the usual one, or a greater one where LONG_RUNS is set, as it is in CI."""
    return long if os.environ.get("LONG_RUNS") else usual


# Marks a test that takes too long for every run.
long_run = pytest.mark.skipif(not os.environ.get("LONG_RUNS"), reason="it needs LONG_RUNS=1")


def seeds(*, usual, long):
    """The seeds of a random test: a few, or many where LONG_RUNS is set."""
    return range(scaled(usual=usual, long=long))


def program(name):
    """The path of a program. If it is missing the test is skipped, except in CI, where it fails."""
    path = shutil.which(name)
    if not path and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert path, f"CI must install {name}"
    return path


@dataclass
class Result:
    """A command's exit code, and what it printed."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Folder:
    """A record on disk. A `name` is a path from its root, or the id of an entry in notes/."""

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def with_moss(self):
        self.add(WORK, NOTE, ROW)
        return self

    def path(self, name):
        if re.fullmatch(ENTRY_ID, name):
            return self.root / "notes" / f"{name}.yaml"
        return self.root / name

    def write(self, name, content):
        """Writes bytes as they are, or text without its common indentation. Returns the path."""
        if not isinstance(content, bytes):
            content = textwrap.dedent(content).encode()
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def add(self, *entries):
        """Writes each entry, given as YAML or as plain data, to the file for its id."""
        for entry in entries:
            text = entry
            if not isinstance(entry, str):
                text = yaml.safe_dump(entry, sort_keys=False, allow_unicode=True)
            name = re.search(f"id: ({ENTRY_ID})", text)[1]
            self.write(name, text)

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def replace(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write(name, text.replace(old, new).encode())

    def append(self, name, text):
        longer = self.read(name) + textwrap.dedent(text)
        self.write(name, longer.encode())

    def files(self, under="notes"):
        """The bytes of each file in a folder, by its path from that folder."""
        folder = self.root / under
        paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    def entries(self):
        """Each entry as plain data in which every scalar is text, by its id."""
        entries = {}
        for name, data in self.files().items():
            if name.endswith(".yaml"):
                entry = yaml.load(data, yaml.CBaseLoader)
                entries[entry["id"]] = entry
        return entries

    def run(self, *arguments):
        """Runs the command in this process, so that a crash is raised in the test."""
        out = io.StringIO()
        err = io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            code = run([str(argument) for argument in arguments])
        return Result(code, out.getvalue(), err.getvalue())

    def ok(self, *arguments):
        """Runs a command that must succeed."""
        result = self.run(*arguments)
        assert result.code == 0, result.out + result.err
        return result

    def json(self, *arguments):
        return self.ok(*arguments, "--format", "json").json

    def findings(self, *arguments):
        return self.run("validate", "--format", "json", *arguments).json["findings"]

    def rules(self, *arguments):
        """The rule of each finding."""
        return [finding["rule"] for finding in self.findings(*arguments)]

    def errors(self, *arguments):
        return [finding for finding in self.findings(*arguments) if finding["severity"] == "error"]

    def stale(self):
        """A pair of the cause and the id, for each thing that is stale."""
        pairs = set()
        for finding in self.findings():
            if finding["cause"]:
                pairs.update((finding["cause"], item) for item in finding["items"])
        return pairs

    def silent(self, *arguments):
        """Stages everything, and gives the ids that the guard objects to."""
        self.git("add", "-A")
        findings = self.findings("--staged", *arguments)
        return [finding["id"] for finding in findings if finding["rule"] == "silent-edit"]

    def git(self, *arguments, check=True):
        command = ["git", *map(str, arguments)]
        process = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        if check:
            assert process.returncode == 0, process.stdout + process.stderr
        return process

    def commit(self):
        """Commits everything, first starting a repository if the folder is in none."""
        if not self._is_in_a_repository():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "A step")
        return self

    def _is_in_a_repository(self):
        return any((folder / ".git").exists() for folder in (self.root, *self.root.parents))


def copy_of_project(folder):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    for name in ("record", "templates", "schemas"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, folder)
    return Folder(folder).commit()
