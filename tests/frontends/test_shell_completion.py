"""Completing ids in the shell."""

import os
import subprocess

import pytest
from support import COMMAND


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("show NO", {"NOTE-4"}),
        ("set NOTE-4.C1.st", {"NOTE-4.C1.statement", "NOTE-4.C1.strength"}),
        ("new claim N", {"NOTE-4"}),
    ],
)
def test_the_shell_completes_ids(moss, line, offered):
    request = {
        "_RECORD_COMPLETE": "complete_bash",
        "COMP_WORDS": f"record {line}",
        "COMP_CWORD": str(len(line.split())),
    }
    process = subprocess.run(
        COMMAND, cwd=moss.root, env=os.environ | request, capture_output=True, text=True
    )
    assert set(process.stdout.split()) == offered
