"""A record in a folder, and the command run on it."""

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
COMMAND = [sys.executable, "-m", "record"]
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the outside sample files in ../shared are absent"
)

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
WHY = ("--kind", "error", "--why", "Misread.")


def start_the_day_at_noon():
    """Sets a time zone in which it is about noon, so that no run of the tests crosses midnight.

    The commands and git inherit it. A worker keeps the zone that its parent chose.
    """
    if not os.environ.get("TZ", "").startswith("NOON"):
        hours_behind_utc = datetime.datetime.now(datetime.UTC).hour - 12
        os.environ["TZ"] = f"NOON{hours_behind_utc:+}"
    time.tzset()


def seeds(*, usual, long):
    """The seeds of a random test: a few, or many where LONG_RUNS is set, as it is in CI."""
    return range(long if os.environ.get("LONG_RUNS") else usual)


start_the_day_at_noon()
TODAY = datetime.date.today().isoformat()


def program(name):
    """Its path. Without it the test is skipped, except in CI."""
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert shutil.which(name), f"CI must install {name}"
    return shutil.which(name)


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Folder:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def with_moss(self):
        self.add(WORK, NOTE, ROW)
        return self

    def path(self, name):
        return self.root / (f"notes/{name}.yaml" if re.fullmatch(r"[A-Z]+-[\w-]+", name) else name)

    def write(self, name, content):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return self.path(name)

    def add(self, *entries):
        for entry in entries:
            text = (
                entry
                if isinstance(entry, str)
                else yaml.safe_dump(entry, sort_keys=False, allow_unicode=True)
            )
            self.write(re.search(r"id: ([A-Z]+-[\w-]+)", text)[1], text)

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new).encode())

    def append(self, name, text):
        self.write(name, (self.read(name) + textwrap.dedent(text)).encode())

    def files(self, under="notes"):
        found = (path for path in sorted((self.root / under).rglob("*")) if path.is_file())
        return {str(path.relative_to(self.root / under)): path.read_bytes() for path in found}

    def entries(self):
        loaded = (
            yaml.load(data, yaml.CBaseLoader)
            for name, data in self.files().items()
            if name.endswith(".yaml")
        )
        return {entry["id"]: entry for entry in loaded}

    def run(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            code = run([str(argument) for argument in arguments])
        return Result(code, out.getvalue(), err.getvalue())

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.code == 0, result.out + result.err
        return result

    def json(self, *arguments):
        return self.ok(*arguments, "--format", "json").json

    def findings(self, *arguments):
        return self.run("validate", "--format", "json", *arguments).json["findings"]

    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]

    def errors(self, *arguments):
        return [finding for finding in self.findings(*arguments) if finding["severity"] == "error"]

    def stale(self):
        return {
            (one["cause"], item) for one in self.findings() if one["cause"] for item in one["items"]
        }

    def silent(self, *arguments):
        """What the guard objects to, once all is staged."""
        self.git("add", "-A")
        return [
            one["id"]
            for one in self.findings("--staged", *arguments)
            if one["rule"] == "silent-edit"
        ]

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.root, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def commit(self):
        if self.git("rev-parse", check=False).returncode:
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "A step")
        return self


def copy_of_project(folder):
    """The working tree as a repository of its own, so that what is not yet committed is tested too."""
    for name in ("record", "templates", "schemas"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, folder)
    return Folder(folder).commit()
