import subprocess

import pypdfium2
import pytest
from support import program

PAPER = (
    "The cushions held twelve times their dry mass, an efﬁ-\n"
    "cient “sponge”.\fIt does not scale beyond 0.25 m on well-\ndrained roofs, we found."
)


def quoting(folder, quote, file="paper.txt"):
    folder.append("LIT-7", f"file: {file}\n")
    folder.replace("NOTE-4", "    support:", f"    quote: '{quote}'\n    support:")
    return [one["message"] for one in folder.findings()]


@pytest.mark.parametrize(
    "quote",
    [
        'an efficient "sponge"',
        "held twelve … dry mass",
        "on well-drained roofs",
        "sponge. It does not",
        "[t]he cushions",
    ],
)
def test_a_quotation_is_found_across_typesetting(moss, quote):
    moss.write("paper.txt", PAPER)
    assert quoting(moss, quote) == []


@pytest.mark.parametrize(
    "quote",
    [
        "It does scale beyond 0.25 m",
        "scale beyond 0.26 m",
        "scale beyond 0.2",
        "beyond 25 m",
        "It does … scale beyond",
        "roofs … does not scale beyond",
    ],
)
def test_a_changed_number_or_a_dropped_not_fails_with_the_closest_passage(moss, quote):
    moss.write("paper.txt", PAPER)
    (message,) = quoting(moss, quote)
    assert "on page 2" in message and "beyond" in message.partition("closest")[2]


def test_a_real_pdf(moss):
    moss.write(
        "p.tex",
        r"\documentclass{article}\begin{document}First.\newpage\parbox{2cm}{An efficient and "
        r"extraordinarily ``difficult'' measurement}\end{document}",
    )
    subprocess.run(
        [program("pdflatex"), "-interaction=batchmode", "p.tex"],
        cwd=moss.root,
        check=True,
        capture_output=True,
    )
    assert quoting(moss, 'efficient and extraordinarily "difficult" measurement', "p.pdf") == []
    assert list(moss.path(".record-cache").glob("text-*"))
    moss.replace("NOTE-4", "difficult", "easy")
    assert "on page 2" in moss.findings()[0]["message"]


@pytest.mark.parametrize("state", ["missing", "scan", "damaged"])
def test_a_file_that_cannot_be_searched_is_not_checked(moss, state):
    if state == "scan":
        document = pypdfium2.PdfDocument.new()
        document.new_page(100, 100)
        document.save(moss.path("p.pdf"))
    elif state == "damaged":
        moss.write("p.pdf", b"%PDF-1.4 and no more")
    (message,) = quoting(moss, "held twelve", "p.pdf")
    assert "not checked" in message and state in message


def checking(folder, check):
    folder.replace("NOTE-4", "    support:", f"    checks: [{check}]\n    support:")
    return [(one["rule"], one["message"]) for one in folder.findings()]


@pytest.mark.parametrize(
    "check",
    [
        "{that: 0.1 + 0.2 == 0.3}",
        "{that: 'max(a, 2) < b <= 7', where: {a: [1, 3], b: a + 3}}",
        "{that: 'sum([1, log(e), log2(4)]) == abs(-2**2)'}",
    ],
)
def test_arithmetic_that_holds(moss, check):
    assert checking(moss, check) == []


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
        ("(" * 400 + "1" + ")" * 400, "not an expression"),
    ],
)
def test_arithmetic_that_fails_or_is_not_arithmetic(moss, that, words):
    ((rule, message),) = checking(moss, f"{{that: '{that}', where: {{a: [1, 0.8]}}}}")
    assert rule == "failed-check" and words in message


def test_the_papers_printed_constant_fails(example):
    example.replace("notes/readings/NOTE-306.yaml", "== 3/2 * sqrt", "== 1 * sqrt")
    assert [(one["rule"], one["id"]) for one in example.errors()] == [
        ("failed-check", "NOTE-306.E1")
    ]
