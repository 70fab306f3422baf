"""Users' text stays text in every format, and loses nothing."""

import csv
import io
import re

import pytest
from markdown_it import MarkdownIt
from samples import text_of

PLAIN_MATHS = [
    "P_{W|S}",
    "e^{−βL}",
    "I(θ_T;D) ≤ Σ_t S_t",
    "P*(dw|s) and Q*(dw)",
    "a*b*c",
    "$5 and $6",
    "x <y and z> 1",
]


def as_html(markdown):
    """What a reader's own Markdown renderer would make of it."""
    return MarkdownIt("commonmark").enable("table").render(markdown)


@pytest.mark.parametrize("arguments", [[], ["--note", "NOTE-1"]])
def test_hostile_text_stays_text_in_every_document(hostile, arguments):
    output = {}
    for form in ("text", "markdown", "pandoc", "html", "latex", "csv"):
        output[form] = hostile.ok("render", *arguments, "--format", form).out

    for page in (output["html"], as_html(output["markdown"])):
        assert "<script" not in page
        assert 'href="javascript' not in page
        assert "{{ 7*7 }} a|b" in text_of(page)
        # A code fence that was left open would have swallowed these headings.
        assert re.search(r"<h\d>(Correction history|Extra)", page)
    for form in ("text", "markdown", "csv"):
        assert "\x1b" not in output[form]
    assert "\\input{" not in output["latex"]
    assert not re.search(r"(?<!\\)\\input", output["pandoc"])

    cells = []
    for line in csv.reader(io.StringIO(output["csv"])):
        cells += line
    assert any(cell.startswith("'=1+1") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("formula", PLAIN_MATHS)
def test_plain_maths_comes_out_whole(moss, formula):
    moss.replace("ROW-12", "Cushions store water.", f"Since {formula} holds.")
    assert formula in moss.ok("render", "--format", "text").out
    assert formula in text_of(moss.ok("render", "--format", "html").out)
    assert formula in text_of(as_html(moss.ok("render", "--format", "markdown").out))


def test_a_doi_is_linked_with_its_own_brackets_and_no_others(moss):
    moss.replace("NOTE-4", "shoots.", "shoots (10.5555/0001-0002(99)00123-X).")
    page = moss.ok("render", "--note", "4", "--format", "html").out
    assert '<a href="https://doi.org/10.5555/0001-0002(99)00123-X">' in page
