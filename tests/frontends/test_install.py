import subprocess
import sys

from support import NOTE, ROW, WORK, Folder, copy_of_project


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_installed_from_a_wheel_and_from_a_git_address(tmp_path):
    source, programs = copy_of_project(tmp_path / "source"), tmp_path / "env/bin"
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source.root)
    run(sys.executable, "-m", "venv", programs.parent)
    for number, origin in enumerate(
        (next((tmp_path / "dist").glob("*.whl")), f"git+{source.root.as_uri()}")
    ):
        run(programs / "pip", "install", origin)
        folder = Folder(tmp_path / f"record {number}")
        run(programs / "record", "init", cwd=folder.root)
        folder.add(WORK, NOTE, ROW)
        assert (
            run(programs / "record", "validate", cwd=folder.root)
            == "3 entries: 0 errors, 0 warnings\n"
        )
        assert "Vale & de la Torre 2019" in run(
            programs / "record", "render", "--row", "12", cwd=folder.root
        )
        run(programs / "record", "site", cwd=folder.root)
        assert "recordData" in folder.read("_site/site.js")
        run(programs / "pip", "uninstall", "--yes", "litrecord")
