"""Input that is past a limit is refused clearly, and input within the limits costs linear work.

The commands run under caps on memory and CPU. Those are far above what is needed, and only stop a
run whose cost has ceased to be linear.
"""

import os
import resource
import shlex
import subprocess
import sys

import pytest
from samples import note_of_claims
from support import COMMAND, NOTE, long_run

MEMORY_CAP = 1500 << 20
CPU_SECONDS_CAP = 120
CLAIM_COUNT = 10_000
PROSE_LENGTH = 1_000_000
# Runs each argument as a command, in one process so that the start-up is paid once.
RUN_EACH = """
import shlex, sys
from record.frontends.cli import run
for command in sys.argv[1:]:
    assert run(shlex.split(command)) == 0, command
"""


def set_caps():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def run_capped(folder, command_line):
    process = subprocess.run(
        command_line, cwd=folder.root, capture_output=True, text=True, preexec_fn=set_caps
    )
    assert "Traceback" not in process.stderr, process.stderr[-2000:]
    return process


def output_of(folder, *commands):
    """Runs commands that must all succeed."""
    process = run_capped(folder, [sys.executable, "-c", RUN_EACH, *commands])
    assert process.returncode == 0, process.stderr[-2000:]
    return process.stdout


def refusal_of(folder, command):
    process = run_capped(folder, [*COMMAND, *shlex.split(command)])
    assert process.returncode == 1, process.stderr[-2000:]
    return process.stdout


def test_an_entry_of_gigabytes_is_refused(moss):
    os.truncate(moss.write("notes/big.yaml", ""), 8 << 30)
    assert "limit of 8 MB" in refusal_of(moss, "validate")


def test_a_bibliography_of_gigabytes_is_refused(moss):
    os.truncate(moss.write("big.bib", ""), 8 << 30)
    assert "limit of 64 MB" in refusal_of(moss, "import big.bib")


def test_json_nested_a_million_deep_is_refused(moss):
    moss.write("deep.json", "[" * 10**6)
    assert "nested too deeply" in refusal_of(moss, "import deep.json")


def test_front_matter_nested_a_million_deep_is_refused(moss):
    moss.write("deep.md", "---\na: " + "[" * 10**6 + "\n---\n")
    assert "nested deeper" in refusal_of(moss, "import deep.md")


def test_bibtex_strings_that_multiply_each_other_are_refused(moss):
    lines = ['@string{a0="aaaaaaaa"}']
    for number in range(15):
        nine_times = " # ".join([f"a{number}"] * 9)
        lines.append(f"@string{{a{number + 1}={nine_times}}}")
    lines.append("@misc{x,title=a15}")
    moss.write("bomb.bib", "\n".join(lines))
    assert "megabyte" in refusal_of(moss, "import bomb.bib")


def chain():
    """Each claim rests on the one before."""
    return ["NOTE-4.C1"] + [f"C{number}" for number in range(1, CLAIM_COUNT)]


def lattice():
    """Each pair of claims rests on both of the pair before, so the paths double at every step."""
    grounds = ["NOTE-4.C1", "NOTE-4.C1"]
    for number in range(1, CLAIM_COUNT // 5, 2):
        pair = f"C{number}, C{number + 1}"
        grounds += [pair, pair]
    return grounds


def fan():
    """Every claim rests on the same one."""
    return ["NOTE-4.C1"] * (CLAIM_COUNT // 2)


@long_run
@pytest.mark.parametrize("shape", [chain, lattice, fan])
def test_a_correction_reaches_every_one_of_very_many_dependents(moss, shape):
    grounds = shape()
    moss.add(note_of_claims(grounds))
    printed = output_of(moss, "correct NOTE-4.C1 --was twenty --now twelve --kind error --why So.")
    assert printed.count("NOTE-5.C") >= len(grounds)
    output_of(moss, "impact NOTE-4.C1", "render", "site")
    finding = next(finding for finding in moss.findings() if finding["id"] == "NOTE-5")
    # The note's bearing is stale too.
    assert len(finding["items"]) == len(grounds) + 1


@long_run
def test_a_thousand_corrections_in_one_file_are_all_undone(moss):
    lines = [NOTE.replace("twenty", "w1000x"), "corrections:\n"]
    for number in range(1, 1001):
        lines.append(
            f"  - {{id: K{number}, date: 2026-04-01, target: C1.statement, kind: error, "
            f"was: w{number - 1}x, now: w{number}x, why: So.}}\n"
        )
    moss.write("NOTE-4", "".join(lines))
    assert "w0x" in output_of(moss, "render --as-of 2026-03-31")
    output_of(moss, "validate", "site")


@long_run
@pytest.mark.parametrize("unit", ["[$", "$[](", "*a _{", "`$ LIT-7 ", "> ", "|(a"])
def test_very_long_prose_of_unclosed_markup_is_rendered_and_imported(moss, unit):
    text = unit * (PROSE_LENGTH // len(unit))
    moss.replace("NOTE-4", "Cushions hold water between shoots.", f"LIT-7 {text}")
    moss.write("a.md", f"## A\n\n{text}\n")
    output_of(
        moss,
        "validate",
        "render --note 4",
        "render --note 4 --format text",
        "render --note 4 --format latex",
        "site",
        "import a.md --work LIT-7",
    )
