"""Real pre-commit installs the hook from a repository, and real git runs it."""

import re
import shlex
import subprocess
import sys

import pytest
import yaml
from guides import assert_shows, code_blocks, commands_in
from support import Folder, copy_of_project

# Runs the hook's command, and prints the name of every module that it loaded.
LIST_MODULES = """
import sys
from record.frontends.cli import run

assert run(["validate", "--staged"]) == 0
print(*sys.modules)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
        # It is cheaper to compile the few modules that are loaded than all that are installed.
        patch.setenv("PIP_COMPILE", "0")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield copy_of_project(tmp_path_factory.mktemp("project"))


def install_hook(folder, project):
    revision = project.git("rev-parse", "HEAD").stdout.strip()
    repository = {"repo": str(project.root), "rev": revision, "hooks": [{"id": "record"}]}
    folder.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [repository]}))
    folder.git("init", "-b", "main")
    install = [sys.executable, "-m", "pre_commit", "install"]
    subprocess.run(install, cwd=folder.root, check=True, capture_output=True)


def refusal_to_commit(folder):
    folder.git("add", "-A")
    commit = folder.git("commit", "-m", "A step", check=False)
    assert commit.returncode != 0
    return commit.stdout + commit.stderr


def commit_count(folder):
    return int(folder.git("rev-list", "--count", "HEAD").stdout)


def test_the_hook_blocks_a_broken_link_and_the_deletion_of_a_cited_work(moss, project):
    install_hook(moss, project)
    moss.commit()

    moss.replace("NOTE-4", "shoots.", "shoots. See LIT-77.")
    assert "did you mean LIT-7?" in refusal_to_commit(moss)

    moss.git("reset", "--hard")
    moss.git("rm", "notes/LIT-7.yaml")
    assert "there is no LIT-7" in refusal_to_commit(moss)
    assert commit_count(moss) == 1


def test_the_hook_loads_nothing_that_only_other_commands_need(moss):
    moss.commit()
    output = subprocess.check_output([sys.executable, "-c", LIST_MODULES], cwd=moss.root, text=True)
    loaded = set(output.split())

    assert "record.service.checking" in loaded
    packages = ["importing", "lookup", "manuscript", "operations", "search", "site", "views"]
    unwanted = {"jinja2", "networkx", "numpy", "record.service.queries.show"}
    unwanted |= {f"record.{package}" for package in packages}
    assert loaded & unwanted == set()


class TutorialReader:
    """Writes each file of the tutorial, runs each command, and checks the output that it shows."""

    def __init__(self, folder, project):
        self.folder = folder
        self.project = project
        # What was stale after each `correct` and each `review`.
        self.stale = []

    def follow(self, language, block):
        if language == "yaml":
            first_line = block.splitlines()[0]
            self.folder.write(first_line.removeprefix("# "), block)
        elif language == "diff":
            removed = re.findall(r"(?m)^- (.*\n)", block)
            added = re.findall(r"(?m)^\+ (.*\n)", block)
            path = block.split()[0]
            self.folder.replace(path, "".join(removed), "".join(added))
        else:
            for command, shown in commands_in(block):
                self.run(command, shown)

    def run(self, command, shown):
        program, *arguments = shlex.split(command)
        if program == "pre-commit":
            install_hook(self.folder, self.project)
            return
        if program == "git":
            finished = self.folder.git(*arguments, check="Failed" not in shown)
            output = finished.stdout + finished.stderr
        else:
            output = self.folder.ok(*arguments).out
            if arguments[0] in ("correct", "review"):
                self.stale.append(self.folder.stale())
        assert_shows(output, shown)


def test_the_tutorial_runs_as_it_is_written(tmp_path, project):
    folder = Folder(tmp_path / "moss")
    reader = TutorialReader(folder, project)

    for language, block in code_blocks("tutorial.md"):
        reader.follow(language, block)

    after_correction = {("NOTE-1.K1", ref) for ref in ("NOTE-1.B1", "ROW-1", "ROW-2")}
    assert reader.stale == [after_correction, set()]
    assert commit_count(folder) == 2
    assert folder.git("status", "--short").stdout == ""
