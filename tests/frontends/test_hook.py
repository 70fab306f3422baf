"""Real pre-commit installs the hook from a repository, and real git runs it."""

import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from support import COMMAND, PROJECT, Folder, copy_of_project


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
        yield copy_of_project(tmp_path_factory.mktemp("project"))


def install_hook(folder, source):
    revision = source.git("rev-parse", "HEAD").stdout.strip()
    folder.write(
        ".pre-commit-config.yaml",
        f"repos:\n- {{repo: '{source.root}', rev: '{revision}', hooks: [{{id: record}}]}}\n",
    )
    folder.git("init", "-b", "main")
    subprocess.run(
        [sys.executable, "-m", "pre_commit", "install"],
        cwd=folder.root,
        check=True,
        capture_output=True,
    )


def try_to_commit(folder):
    folder.git("add", "-A")
    done = folder.git("commit", "-m", "A step", check=False)
    return done.returncode, done.stdout + done.stderr


def test_the_hook_blocks_a_broken_link_and_the_deletion_of_a_cited_work(moss, source):
    install_hook(moss, source)
    moss.commit().replace("NOTE-4", "shoots.", "shoots. See LIT-77.")
    code, said = try_to_commit(moss)
    assert code and "did you mean LIT-7?" in said
    moss.git("reset", "--hard")
    moss.git("rm", "notes/LIT-7.yaml")
    code, said = try_to_commit(moss)
    assert code and "there is no LIT-7" in said
    assert moss.git("rev-list", "--count", "HEAD").stdout.strip() == "1"


def test_the_tutorial(tmp_path, source):
    """Each file in it is written and each command run. What it shows of their output must be there."""
    folder, stale = Folder(tmp_path / "moss"), []
    for language, block in re.findall(
        r"(?s)```(yaml|console|diff)\n(.*?)```", (PROJECT / "docs/tutorial.md").read_text()
    ):
        if language == "yaml":
            folder.write(block.partition("\n")[0].removeprefix("# "), block)
        elif language == "diff":
            old, new = ("".join(re.findall(rf"(?m)^\{sign} (.*\n)", block)) for sign in "-+")
            folder.replace(block.split()[0], old, new)
        for command, shown in (
            re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block) if language == "console" else ()
        ):
            program, *arguments = shlex.split(command)
            if program == "pre-commit":
                install_hook(folder, source)
                continue
            if program == "git":
                done = folder.git(*arguments, check="Failed" not in shown)
                said = done.stdout + done.stderr
            else:
                said = folder.ok(*arguments).out
                stale += [folder.stale()] * (arguments[0] in ("correct", "review"))
            assert [line for line in shown.splitlines() if line.strip(" …") not in said] == []
    assert stale == [
        {("NOTE-1.K1", "NOTE-1.B1"), ("NOTE-1.K1", "ROW-1"), ("NOTE-1.K1", "ROW-2")},
        set(),
    ]
    assert (
        folder.git("rev-list", "--count", "HEAD").stdout.strip() == "2"
        and not folder.git("status", "-s").stdout
    )


def test_the_workflow_compares_a_push_with_the_commit_before_it(moss, tmp_path):
    def passes(base):
        """Its own steps, as GitHub would run them."""
        (added := tmp_path / "environment").write_text("")
        for step in (one["run"] for one in job["steps"] if "$BASE" in one.get("run", "")):
            values = {"BASE": base, "GITHUB_ENV": str(added)} | dict(
                one.split("=") for one in added.read_text().split()
            )
            script = step.replace("record ", f"{shlex.join(COMMAND)} ")
            if subprocess.run(
                ["bash", "-ec", script], cwd=moss.root, env=os.environ | values
            ).returncode:
                return False
        return True

    moss.commit().ok("init", "--pages")
    job = yaml.safe_load(moss.read(".github/workflows/record.yml"))["jobs"]["validate"]
    assert "github.event.before" in job["env"]["BASE"]
    before = moss.commit().git("rev-parse", "HEAD").stdout.strip()
    moss.replace("NOTE-4", "twenty", "twelve")
    moss.commit()
    assert (passes(before), passes("0" * 40)) == (False, True)
