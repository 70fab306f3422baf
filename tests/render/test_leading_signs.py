"""A sign at the start of a text is not lost by being taken for Markdown."""

import html

import pytest


@pytest.mark.parametrize(
    ("text", "times_shown"),
    [
        (">50% of roofs leak", 3),
        ("# of samples", 3),
        ("[Smith]: wrong", 3),
        # As a paragraph of a section, each of these is rightly a list.
        ("- 5 degrees", 2),
        ("1990. A year", 2),
    ],
)
def test_a_leading_sign_is_kept_in_a_statement_a_paragraph_and_code(moss, text, times_shown):
    note = moss.entries()["NOTE-4"]
    note["claims"][0]["statement"] = text
    note["sections"]["Key insight"] = f"First.\n\n{text}\n\n> A quotation.\n\n```\n{text}\n```\n"
    moss.add(note)
    page = moss.ok("render", "--note", "NOTE-4", "--format", "html").out
    assert html.unescape(page).count(text) == times_shown
    assert "<blockquote>" in page
