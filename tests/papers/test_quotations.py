"""Checking a claim's quotation against the paper."""

import hashlib
import subprocess

import pytest
from pdfs import pdf
from support import program

from record.store.cache import Cache

# Two pages, with a ligature, curly quotes and words broken at the ends of lines.
PAPER = (
    "The cushions held twelve times their dry mass, an efﬁ-\ncient “sponge”.\f"
    "It does not scale beyond 0.25 m on well-\ndrained roofs, we found."
)
NARROW_COLUMN = r"""
\documentclass{article}
\begin{document}
First.\newpage\parbox{2cm}{An efficient and extraordinarily ``difficult'' measurement}
\end{document}
"""


def messages_after_quoting(folder, quote, file="paper.txt"):
    folder.append("LIT-7", f"file: {file}\n")
    folder.replace("NOTE-4", "    support:", f"    quote: '{quote}'\n    support:")
    return [finding["message"] for finding in folder.findings()]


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
def test_a_quotation_is_found_whatever_the_typesetting(moss, quote):
    moss.write("paper.txt", PAPER)
    assert messages_after_quoting(moss, quote) == []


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
    [message] = messages_after_quoting(moss, quote)
    assert "on page 2" in message
    _, _, passage = message.partition("closest")
    assert "beyond" in passage


def test_a_quotation_is_checked_against_a_pdf_whose_text_is_then_cached(moss):
    moss.write("p.tex", NARROW_COLUMN)
    command = [program("pdflatex"), "-interaction=batchmode", "p.tex"]
    subprocess.run(command, cwd=moss.root, check=True, capture_output=True)
    quote = 'efficient and extraordinarily "difficult" measurement'
    assert messages_after_quoting(moss, quote, file="p.pdf") == []
    checksum = hashlib.sha256(moss.path("p.pdf").read_bytes()).hexdigest()
    assert Cache(moss.root).holds(f"text-{checksum}")

    moss.replace("NOTE-4", "difficult", "easy")
    [finding] = moss.findings()
    assert "on page 2" in finding["message"]


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        pytest.param("missing", None, id="missing"),
        pytest.param("scan", pdf(([], [])), id="scan"),
        pytest.param("damaged", b"%PDF-1.4 and no more", id="damaged"),
    ],
)
def test_a_quotation_from_a_paper_that_cannot_be_searched_is_called_not_checked(moss, cause, data):
    if data:
        moss.write("p.pdf", data)
    [message] = messages_after_quoting(moss, "held twelve", file="p.pdf")
    assert "not checked" in message
    assert cause in message


def test_a_git_lfs_pointer_is_to_be_fetched_and_not_replaced(moss):
    moss.write("p.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    [message] = messages_after_quoting(moss, "held twelve", file="p.pdf")
    assert message.endswith("`git lfs pull`")


def test_show_says_whether_and_where_a_claims_quotation_was_found(moss):
    moss.ok("set", "NOTE-4.C1.quote", "held twenty times their dry mass")
    assert "Not checked against the paper: LIT-7 has no `file`" in moss.ok("show", "NOTE-4.C1").out

    first_page = ["Water storage in cushion mosses"]
    second_page = ["The cushions held twelve times their dry mass."]
    moss.write("a.pdf", pdf((first_page, []), (second_page, [])))
    moss.ok("set", "LIT-7.file", "a.pdf")
    assert "Not found in a.pdf. The closest passage, on page 2" in moss.ok("show", "NOTE-4.C1").out

    moss.ok("set", "NOTE-4.C1.quote", "held twelve times their dry mass")
    shown = moss.ok("show", "NOTE-4.C1").out
    assert "Found on page 2 of a.pdf." in shown
    assert "ROW-12  Moss as a roof sponge" in shown
