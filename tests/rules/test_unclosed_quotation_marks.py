"""A quotation mark that is never closed is reported where it stands."""

import pytest


@pytest.mark.parametrize("mark", ['"', "'"])
@pytest.mark.parametrize("later_text", [r"$\sigma$ holds", 'the "wet" moss', "it's wet", "wet"])
def test_an_unclosed_mark_is_reported_at_its_own_line(moss, mark, later_text):
    moss.replace("NOTE-4", "depth: full", f"depth: {mark}full")
    moss.replace("NOTE-4", "The mechanism", later_text)
    [error] = moss.errors()
    assert (error["line"], error["column"]) == (5, 8)
    assert "never closed" in error["message"]


def test_a_backslash_in_a_closed_value_of_several_lines_is_still_blamed(moss):
    moss.replace("NOTE-4", "Table 2", '"Table 2,\n      note: \\sigma"')
    [error] = moss.errors()
    assert error["line"] == 15
    assert "backslash" in error["message"]
