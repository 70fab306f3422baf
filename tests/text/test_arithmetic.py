"""The `checks` of claims and errata."""

import pytest


def findings_with_check(folder, check):
    folder.replace("NOTE-4", "    support:", f"    checks: [{check}]\n    support:")
    return folder.findings()


@pytest.mark.parametrize(
    "check",
    [
        "{that: 0.1 + 0.2 == 0.3}",
        "{that: 'max(a, 2) < b <= 7', where: {a: [1, 3], b: a + 3}}",
        "{that: 'sum([1, log(e), log2(4)]) == abs(-2**2)'}",
    ],
)
def test_a_check_that_holds_gives_no_finding(moss, check):
    assert findings_with_check(moss, check) == []


@pytest.mark.parametrize(
    ("that", "words"),
    [
        ("12 * a >= 10", "9.6 >= 10 is false where a = 0.8"),
        ("a^2 > 0", "write **"),
        ("9**9**9**9 > 0", "cannot be worked out"),
        ('__import__("os").getpid() > 0', "not arithmetic"),
        ("a.real > 0", "not arithmetic"),
        ("[1] * 10**9 > 0", "not arithmetic"),
        ("a + 1", "comparison"),
        ("1 / (a - a) > 0", "division"),
        ("b > 0", "no value"),
        pytest.param("(" * 400 + "1" + ")" * 400, "not an expression", id="deeply nested"),
    ],
)
def test_a_check_that_is_false_or_is_not_arithmetic_says_why(moss, that, words):
    [finding] = findings_with_check(moss, f"{{that: '{that}', where: {{a: [1, 0.8]}}}}")
    assert finding["rule"] == "failed-check"
    assert words in finding["message"]


def test_the_check_of_the_examples_erratum_fails_with_the_constant_as_printed(example):
    example.replace("notes/readings/NOTE-306.yaml", "== 3/2 * sqrt", "== 1 * sqrt")
    [error] = example.errors()
    assert error["rule"] == "failed-check"
    assert error["id"] == "NOTE-306.E1"
