"""The workflow of `init --pages`. Its shell steps run with real git, in fresh clones."""

import os
import shutil
import subprocess

import pytest
import yaml
from support import WHY, Folder

WORKFLOW = ".github/workflows/record.yml"


class Server:
    """A repository that runs the workflow at each push to `main`."""

    def __init__(self, author):
        self.author = author
        self.top = Folder(author.root.parent)
        self.top.git("init", "--bare", "-b", "main", "server.git")
        self.before = "0" * 40
        self.runs = 0
        jobs = yaml.safe_load(author.read(WORKFLOW))["jobs"]
        steps = [*jobs["validate"]["steps"], *jobs["publish"]["steps"]]
        self.scripts = {step["name"]: step["run"] for step in steps if "name" in step}

    def publishes_a_push(self):
        address = self.top.path("server.git").as_uri()
        self.author.git("push", "--force", address, "main")
        self.runs += 1
        self.top.git("clone", address, f"run-{self.runs}")
        runner = Folder(self.top.path(f"run-{self.runs}"))
        pushed = runner.git("rev-parse", "HEAD").stdout.strip()
        variables = {
            "BASE": self.before,
            "GITHUB_ENV": str(runner.path(".git/variables")),
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_SHA": pushed,
            "PUBLISHED_BRANCH": "refs/heads/main",
        }
        self.before = pushed
        self.run_step("Choose the commit to compare with", runner, variables)
        base = runner.read(".git/variables").strip().removeprefix("BASE=")
        if runner.errors("--since", base):
            return False
        self.run_step("Remember what was published", runner, variables)
        return True

    def run_step(self, name, runner, variables):
        command = ["bash", "-e", "-c", self.scripts[name]]
        subprocess.run(command, cwd=runner.root, env=os.environ | variables, check=True)


@pytest.fixture
def server(moss):
    moss.ok("init", "--pages")
    server = Server(moss.commit())
    assert server.publishes_a_push()
    return server


def test_a_silent_edit_is_not_published_by_the_next_push(moss, server):
    moss.replace("NOTE-4", "twenty", "twelve")
    moss.commit()
    assert not server.publishes_a_push()
    moss.commit()
    assert not server.publishes_a_push()
    moss.ok("correct", "--from-diff", "--since", "HEAD~2", *WHY)
    moss.commit()
    assert server.publishes_a_push()


def test_until_something_is_published_a_push_is_compared_with_the_one_before(moss, server):
    Folder(server.top.path("server.git")).git("update-ref", "-d", "refs/record/published")
    moss.replace("NOTE-4", "twenty", "twelve")
    moss.commit()
    assert not server.publishes_a_push()


def test_rewritten_history_is_compared_with_what_was_published(moss, server):
    moss.git("commit", "--amend", "-m", "Only the message differs")
    assert server.publishes_a_push()
    moss.replace("NOTE-4", "twenty", "twelve")
    moss.git("commit", "--amend", "-am", "A claim differs")
    assert not server.publishes_a_push()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing_in_the_workflow(moss):
    moss.ok("init", "--pages")
    subprocess.run(["actionlint", WORKFLOW], cwd=moss.root, check=True)
