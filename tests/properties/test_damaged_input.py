"""A file that is damaged at random never crashes a command, and stops none without cause."""

import random

import pytest
from samples import BIB, CSL, MAP, MEDLINE, READING, RIS, as_workbook
from support import WHY, long_run

pytestmark = long_run

# Bytes that mean something to YAML, TeX or the record, or that are not text at all.
SCRAPS = [
    *b"""[ ] { } ' " | # $ \\ null [] {} LIT-7 C1 K1 . , @""".split(),
    *[b": ", b"- ", b"\n", b"\t", b"\0", b"\xff", b"9" * 30, "²".encode()],
]
# These name no entry, so they must work in any record that is valid.
COMMANDS_ON_THE_WHOLE = [
    "render --format html",
    "render --as-of 2026-04-01",
    "graph",
    "graph --format svg",
    "search moss",
    "log",
    "next",
    "export",
    "site",
]
# These may be refused even then, since the damage may have changed what they name.
OTHER_COMMANDS = [
    "validate --since HEAD",
    "render --note 4 --format latex",
    "show LIT-7",
    "show NOTE-4",
    "impact LIT-7",
    "suggest --row 12",
    "correct --from-diff --kind error --why So.",
    "rename LIT-7 LIT-8",
    "correct NOTE-4.C1 --now X --kind error --why So.",
]
LURIA_NOTE = f"""\
---
title: A
paper: LIT-3
date: 2026-01-01
authors: A B
formerly: [LIT-x]
extends: [LIT-7]
tags: [a]
---
# LIT-1: A

## {READING}"""
TEXTS_TO_IMPORT = {
    "a.bib": BIB,
    "a.ris": RIS,
    "a.nbib": MEDLINE,
    "a.json": CSL,
    "a.csv": MAP,
    "a.txt": READING,
    "LIT-1.md": LURIA_NOTE,
    "NOTE-1.md": LURIA_NOTE,
}
FILES_TO_IMPORT = [*TEXTS_TO_IMPORT, "a.xlsx"]


def insert_a_scrap(data, rng):
    start = rng.randrange(len(data) + 1)
    end = start + rng.randint(0, 3)
    return data[:start] + rng.choice(SCRAPS) + data[end:]


def cut_some_bytes(data, rng):
    start = rng.randrange(len(data) + 1)
    end = start + rng.randint(1, 40)
    return data[:start] + data[end:]


def delete_a_line(data, rng):
    lines = data.split(b"\n")
    del lines[rng.randrange(len(lines))]
    return b"\n".join(lines)


def copy_a_line_elsewhere(data, rng):
    lines = data.split(b"\n")
    lines.insert(rng.randrange(len(lines)) + 1, rng.choice(lines))
    return b"\n".join(lines)


def swap_a_value(data, rng):
    lines = data.split(b"\n")
    index = rng.randrange(len(lines))
    key, _, _ = lines[index].partition(b": ")
    _, _, other_value = rng.choice(lines).partition(b": ")
    lines[index] = key + b": " + rng.choice([*SCRAPS, other_value])
    return b"\n".join(lines)


def damaged(data, rng):
    ways = [insert_a_scrap, cut_some_bytes, delete_a_line, copy_a_line_elsewhere, swap_a_value]
    for _ in range(rng.randint(1, 3)):
        damage = rng.choice(ways)
        data = damage(data, rng)
    return data


@pytest.fixture
def lived_in(moss):
    """A committed record with settings, a notice, corrections and a review."""
    moss.append("record.yaml", "title: Moss\nremotes: {A: 'https://example.org/{id}'}\n")
    moss.append("record.yaml", "rules:\n  stale: warning\n")
    moss.append("LIT-7", "notices:\n  - id: N1\n    kind: concern\n")
    moss.append("LIT-7", "allow:\n  stale: So.\nextra: {a: b}\n")
    why = [*WHY, "--date", "2026-04-10"]
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *why)
    moss.ok("correct", "ROW-12.P1.cites", "--now", "", "--source", "NOTE-4", *why)
    moss.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "So.")
    return moss.commit()


def test_every_command_that_is_tried_on_damage_works_without_it(lived_in):
    for command in COMMANDS_ON_THE_WHOLE + OTHER_COMMANDS:
        lived_in.ok(*command.split())


@pytest.mark.parametrize("seed", range(60))
def test_in_a_damaged_record_a_command_works_or_says_why_not(lived_in, seed):
    rng = random.Random(seed)
    name = rng.choice(["LIT-7", "NOTE-4", "NOTE-4", "ROW-12", "record.yaml"])
    lived_in.write(name, damaged(lived_in.path(name).read_bytes(), rng))
    is_valid = lived_in.run("validate").code == 0
    for command in COMMANDS_ON_THE_WHOLE + OTHER_COMMANDS:
        result = lived_in.run(*command.split())
        if result.code == 0:
            continue
        assert result.code in (1, 2), command
        assert (result.out + result.err).strip(), command
        if command in COMMANDS_ON_THE_WHOLE:
            assert not is_valid, f"{command}: {result.err}"


def sample(name):
    if name == "a.xlsx":
        return as_workbook(MAP)
    return TEXTS_TO_IMPORT[name].encode()


@pytest.mark.parametrize("name", FILES_TO_IMPORT)
def test_every_file_that_is_damaged_for_importing_imports_without_it(moss, name):
    before = moss.files()
    moss.run("import", moss.write(name, sample(name)), "--work", "LIT-7")
    assert moss.files() != before


@pytest.mark.parametrize("seed", range(14))
@pytest.mark.parametrize("name", FILES_TO_IMPORT)
def test_importing_a_damaged_file_leaves_the_record_valid(moss, name, seed):
    data = damaged(sample(name), random.Random(f"{name} {seed}"))
    result = moss.run("import", moss.write(name, data), "--work", "LIT-7")
    assert result.code in (0, 1)
    assert "skipped" in result.out
    assert moss.errors() == []
    moss.ok("export")
