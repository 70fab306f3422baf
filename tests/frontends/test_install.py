"""The package works once it is installed, with its templates and scripts in place."""

import subprocess
import sys

from support import Folder, copy_of_project, long_run

pytestmark = long_run


def output_of(*command, cwd=None):
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def check_installed_command(program, folder):
    output_of(program, "init", cwd=folder.root)
    folder.with_moss()
    assert output_of(program, "validate", cwd=folder.root) == "3 entries: 0 errors, 0 warnings\n"
    assert "Vale & de la Torre 2019" in output_of(program, "render", "--row", "12", cwd=folder.root)
    output_of(program, "site", cwd=folder.root)
    assert "recordData" in folder.read("_site/site.js")


def test_the_command_works_when_installed_from_a_wheel_or_a_git_address(tmp_path, monkeypatch):
    # Otherwise the working tree could stand in for what is installed.
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # It is cheaper to compile the few modules that are loaded than all that are installed.
    monkeypatch.setenv("PIP_COMPILE", "0")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)

    project = copy_of_project(tmp_path / "project")
    output_of(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", project.root)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    environment = tmp_path / "environment"
    output_of(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = [sys.executable, "-m", "pip", "--python", environment]

    output_of(*pip, "install", wheel)
    check_installed_command(environment / "bin/record", Folder(tmp_path / "from a wheel"))

    output_of(*pip, "uninstall", "--yes", "litrecord")
    # The wheel has brought the dependencies.
    output_of(*pip, "install", "--no-deps", f"git+{project.root.as_uri()}")
    check_installed_command(environment / "bin/record", Folder(tmp_path / "from git"))
