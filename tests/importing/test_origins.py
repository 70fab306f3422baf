"""The origins that imports write. They are stored in users' records, and must never change."""

import pytest
from imports import import_file

NOTE = """\
---
paper: LIT-7
date: 2026-03-01
tags: [moss, été]
---
## Findings

It holds   water,
and dries.

| claim | strength |
|---|---|
| It's wét. | weak |
"""
SOURCES = {
    "a.bib": "@misc{a, title={Mösses}, author={Ek, Bo}, year=2020, doi={10.5555/M1}}",
    "a.csv": "idea,verdict\nMoss as a spongé,known\n",
    "a.md": NOTE,
}


@pytest.mark.parametrize(
    ("name", "entry_id", "origin"),
    [
        ("a.bib", "LIT-1", "1bc2b29aeaa9"),
        ("a.csv", "ROW-1", "46cbf7c5c76a"),
        (
            "a.md",
            "NOTE-1",
            "cc2643c48e4e-ca978112ca1b-LMTNHSalOvBclf1IyNdhlYiXaaA4UtsCEDyA7BMzi2rCEkjK9WeUwE9ep3uPwE9e",
        ),
    ],
)
def test_an_import_writes_the_origin_that_earlier_releases_wrote(empty, name, entry_id, origin):
    import_file(empty, name, SOURCES[name])
    assert empty.entries()[entry_id]["origin"] == origin
