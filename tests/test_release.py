"""A record and a program from the first release, commit cde8f54, give the results that they gave then."""

import json
import shutil
import subprocess
import sys

from support import PROJECT


def differences(then, now, path="$"):
    """Keys may be added, and the wording of a message is no part of the contract."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - {"message"}:
            yield from differences(then[key], now.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif then != now:
        yield f"{path}: {then!r} is now {now!r}"


def test_format_1(tmp_path):
    folder = shutil.copytree(PROJECT / "tests/format1", tmp_path / "record")
    done = subprocess.run([sys.executable, "program.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(differences(json.loads((folder / "results.json").read_text()), json.loads(done.stdout))) == []
