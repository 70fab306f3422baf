"""Nothing outside the engine can read a snapshot without that read being noted."""

import ast

import pytest
from support import NOTE, PROJECT

from record.engine.loader import load, with_files
from record.engine.snapshot import derived

PRIVATE_MODULES = {"record.engine.memo", "record.engine.readlog", "record.engine.postings"}
PRIVATE_CLASSES = {"Index", "Context", "EntryStore"}


def private_uses(tree, private_attributes):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in private_attributes:
            is_its_own = isinstance(node.value, ast.Name) and node.value.id == "self"
            if not is_its_own:
                yield node
        elif isinstance(node, ast.ImportFrom) and str(node.module).startswith("record.engine"):
            names = {alias.name for alias in node.names}
            if node.module in PRIVATE_MODULES or names & PRIVATE_CLASSES:
                yield node


def test_only_the_engine_touches_the_private_parts_of_a_snapshot(moss):
    private_attributes = {name for name in vars(load(moss.root)) if name.startswith("_")}
    assert {"_index", "_memo", "_context"} <= private_attributes
    private_attributes |= {"_span", "_line", "_column", "_end_column"}
    packages_with_uses = {}
    for path in (PROJECT / "record").rglob("*.py"):
        package = path.relative_to(PROJECT / "record").parts[0]
        for node in private_uses(ast.parse(path.read_bytes()), private_attributes):
            packages_with_uses[package] = f"{path}:{node.lineno}"
    assert list(packages_with_uses) == ["engine"], packages_with_uses


def reworded(snapshot, path):
    """The edit changes the note's prose, and leaves its outline as it was."""
    return with_files(snapshot, {path: NOTE.replace("between shoots", "among shoots").encode()})


def test_a_value_that_read_a_file_through_a_part_of_the_record_follows_its_prose(moss):
    @derived
    def text_of_the_note(snapshot):
        part = snapshot.only(["NOTE-4"])
        return part.read(part.by_id["NOTE-4"])

    snapshot = load(moss.root)
    assert b"between shoots" in text_of_the_note(snapshot)
    assert b"among shoots" in text_of_the_note(reworded(snapshot, "notes/NOTE-4.yaml"))


def test_a_value_that_read_a_file_with_a_repeated_id_follows_its_prose(moss):
    @derived
    def text_of_the_copy(snapshot):
        (copy,) = snapshot.shadowed()
        return snapshot.read(copy)

    moss.write("notes/copy.yaml", NOTE)
    snapshot = load(moss.root)
    assert b"between shoots" in text_of_the_copy(snapshot)
    assert b"among shoots" in text_of_the_copy(reworded(snapshot, "notes/copy.yaml"))


def through_a_part(snapshot):
    return snapshot.only(["NOTE-4"])


def through_a_fresh_copy(snapshot):
    return snapshot.afresh()


def line_of_the_claim(snapshot):
    return snapshot.span_of("NOTE-4.C1").line


def digest_of_the_note(snapshot):
    return snapshot.by_id["NOTE-4"].digest


@pytest.mark.parametrize("route", [through_a_part, through_a_fresh_copy])
@pytest.mark.parametrize("fact", [line_of_the_claim, digest_of_the_note])
def test_a_value_read_through_another_snapshot_follows_lines_that_moved(moss, route, fact):
    @derived
    def remembered_fact(snapshot):
        return fact(route(snapshot))

    snapshot = load(moss.root)
    before = remembered_fact(snapshot)
    moved = with_files(snapshot, {"notes/NOTE-4.yaml": f"# One more line.\n{NOTE}".encode()})

    assert remembered_fact(moved) == fact(moved) != before
