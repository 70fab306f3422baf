"""How a row's verdicts are compared with the bearings on its parts."""

import pytest


@pytest.mark.parametrize(
    ("entry", "old", "new", "expected"),
    [
        pytest.param(
            "ROW-12",
            "verdict: novel",
            "verdict: known",
            [("verdict-conflict", "ROW-12"), ("unsupported-verdict", "ROW-12.P2")],
            id="known with no owner",
        ),
        pytest.param(
            "ROW-12",
            "verdict: known",
            "verdict: narrow",
            [("verdict-conflict", "ROW-12.P1")],
            id="owned but not held known",
        ),
        pytest.param(
            "NOTE-4",
            "role: owns",
            "role: contradicts",
            [("verdict-conflict", "ROW-12.P1"), ("unsupported-verdict", "ROW-12.P1")],
            id="known but contradicted",
        ),
        pytest.param(
            "NOTE-4",
            "    part: P1\n",
            "",
            [
                ("verdict-conflict", "ROW-12"),
                ("uncited-prior-art", "ROW-12.P2"),
                ("verdict-conflict", "ROW-12.P2"),
            ],
            id="a bearing with no part judges them all",
        ),
    ],
)
def test_a_verdict_at_odds_with_its_bearings_is_reported(moss, entry, old, new, expected):
    moss.replace(entry, old, new)
    reported = [(finding["rule"], finding["id"]) for finding in moss.findings()]
    assert sorted(reported) == sorted(expected)
