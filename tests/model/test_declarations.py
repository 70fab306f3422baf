"""Faults in the kinds, fields and links that record.yaml declares."""

import pytest
from samples import OWN_KINDS


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("  THEORY:", "  T2:", 3, "capital letters alone"),
        ("name: account", "name: claim", 4, "own-claim"),
        ("weight:", "summary:", 8, "already a key"),
        ("weight:", "My weight:", 8, "lower-case letters"),
        ("type: number", "type: numbr", 8, "did you mean number"),
        ("type: number", "typ: number", 8, "did you mean type"),
        ("required: true, retired: [rejected]", "retired: [dropped]", 6, "not among its `values`"),
        ("to: THEORY,", "to: THEORI,", 13, "THEORY"),
        ("converse: rivals", "converse: rivals, depends: true", 13, "leave `depends` out"),
        (
            "      status: {values: [deferred]",
            "      type: {values: [deferred, rejected]",
            16,
            "already a key",
        ),
        (
            "tags: [moss, drainage]",
            "remotes: {THEORY: 'https://example.org/{id}'}",
            3,
            "also a remote's",
        ),
    ],
)
def test_a_wrong_declaration_gets_file_line_and_cure(moss, old, new, line, cure):
    moss.write("record.yaml", OWN_KINDS.replace(old, new))
    error = moss.errors()[0]
    assert error["path"] == "record.yaml"
    assert error["line"] == line
    assert cure in error["message"]
