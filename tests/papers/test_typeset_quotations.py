"""Finding a quotation in a paper's text, whatever the typesetting has done to it."""

import pytest

# A sentence that a footnote, a page number and a page break interrupt.
PAGE_TURN = (
    "We weighed them.\nThe cushions held more than\n1 The scales were lent.\n1"
    "\fthe gravel did.\nThe end.\n2"
)


def rules_for_quotation(moss, paper, quote):
    moss.write("paper.txt", paper)
    moss.append("LIT-7", "file: paper.txt\n")
    moss.replace("NOTE-4", "support: Table 2", f"quote: '{quote}'")
    return moss.rules()


@pytest.mark.parametrize(
    ("paper", "quote"),
    [
        ("wet all year-apart from July", "apart from July"),
        ("the moss-\ncovered slates", "the moss covered slates"),
        ("the rule of Br¨uckner", "rule of Brückner"),
        ("苔藓能够储\n存大量的雨水", "储存大量"),
        ("in 2006. ˆ\nSubmitted to them", "ˆ Submitted to them"),
        ("moss holds rain [3, 4] for days", "holds rain for days"),
        (PAGE_TURN, "held more than the gravel"),
    ],
)
def test_a_true_quotation_is_found_whatever_the_typesetting(moss, paper, quote):
    assert rules_for_quotation(moss, paper, quote) == []


@pytest.mark.parametrize(
    ("paper", "quote"),
    [
        ("the rule of Br¨uckner", "rule of Bruckner"),
        ("苔藓不能储存雨水", "苔藓…能储存"),
        ("moss holds rain [3] for days", "holds rain [4] for days"),
        ("a non-linear effect was seen", "linear effect was seen"),
        ("the roof was error-free", "the roof was error"),
        (PAGE_TURN, "held less than the gravel"),
    ],
)
def test_a_changed_quotation_is_not_excused_as_typesetting(moss, paper, quote):
    assert "quote-not-found" in rules_for_quotation(moss, paper, quote)
