"""The package works once it is installed, with its templates, scripts and grammar in place."""

import json
import re
import signal
import subprocess
import sys

import httpx
from support import PROJECT, Folder, copy_of_project, long_run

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


def check_papers_and_patterns(program, folder):
    folder.write("papers/marsh.pdf", (PROJECT / "practice/papers/marsh2012.pdf").read_bytes())
    output_of(program, "init", cwd=folder.root)
    output_of(program, "import", "papers", cwd=folder.root)

    found = output_of(program, "search", "--papers", "regains", "--format=json", cwd=folder.root)
    assert "regains its full capacity" in json.loads(found)["results"][0]["snippet"]

    unread = "(w:LIT) WHERE NOT (w)<-[:reads]-(:NOTE)"
    matched = output_of(program, "query", unread, "--format=json", cwd=folder.root)
    assert json.loads(matched)["matches"] == [{"w": "LIT-1"}]


def check_desk(program, folder):
    """The folder's first work has a PDF."""
    command = [program, "desk", "--no-browser"]
    with subprocess.Popen(command, cwd=folder.root, stdout=subprocess.PIPE, text=True) as desk:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", desk.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=60) as client:
                check_files_of_desk(client)
        finally:
            desk.send_signal(signal.SIGINT)


def check_files_of_desk(client):
    assert "static/main.js" in client.get("").text
    assert "--ink" in client.get("style.css").text

    static = PROJECT / "record/frontends/desk/static"
    for file in static.rglob("*.*"):
        served = client.get(f"static/{file.relative_to(static).as_posix()}")
        assert served.content == file.read_bytes(), file

    picture = client.get("files/viewer/picture", params={"work": "LIT-1", "page": 1})
    assert picture.content.startswith(b"\x89PNG")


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
    with_a_paper = Folder(tmp_path / "with a paper")
    check_papers_and_patterns(environment / "bin/record", with_a_paper)
    check_desk(environment / "bin/record", with_a_paper)

    output_of(*pip, "uninstall", "--yes", "litrecord")
    # The wheel has brought the dependencies.
    output_of(*pip, "install", "--no-deps", f"git+{project.root.as_uri()}")
    check_installed_command(environment / "bin/record", Folder(tmp_path / "from git"))
