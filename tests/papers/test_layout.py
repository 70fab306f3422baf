"""Quotations that a page's layout interrupts, in PDFs that TeX has set."""

import random
import subprocess

import pytest
from support import Folder, program

from record.papers.pages import paper_in
from record.store.cache import Cache

WORDS = "moss water roof shoots cushion storage measured dries slowly within under sample weight layer rain".split()
INTERRUPTIONS = r"""
\begin{table}[t]\centering\caption{Mass of every sample that we weighed, before and after rain, on each roof.}
\begin{tabular}{lr}Dry & 12\\Wet & 140\end{tabular}\end{table}
\marginpar{see the roof} Roofs\footnote{as others have found, in lower case and at some length, on other roofs.} vary.
"""


@pytest.fixture(scope="module", params=["onecolumn", "twocolumn"])
def typeset(request, tmp_path_factory):
    rng, folder = random.Random(1), Folder(tmp_path_factory.mktemp("paper"))
    sentences = [f"{' '.join(rng.choices(WORDS, k=30)).capitalize()}." for _ in range(90)]
    body = " ".join(one + INTERRUPTIONS * (at % 12 == 3) for at, one in enumerate(sentences))
    marks = r"It held\textsuperscript{3,4} up to 10\textsuperscript{3} grams."
    frame = r"\pagestyle{myheadings}\markright{Vale: Water storage in cushion mosses}"
    folder.write(
        "p.tex",
        rf"\documentclass[{request.param}]{{article}}{frame}\begin{{document}}{body} {marks}\end{{document}}",
    )
    subprocess.run(
        [program("pdflatex"), "-interaction=batchmode", "p.tex"], cwd=folder.root, check=True
    )
    return paper_in(folder.path("p.pdf"), Cache(folder.root)), sentences


def test_every_true_sentence_is_found(typeset):
    paper, sentences = typeset
    assert len(paper.pages) > 3 and [one for one in sentences if not paper.holds(one)] == []
    assert paper.page_of(sentences[0]) == 1 and paper.page_of(sentences[-1]) >= len(paper.pages) - 1


def test_a_changed_sentence_is_not(typeset):
    paper, sentences = typeset
    for words in map(str.split, sentences):
        assert not paper.holds(" ".join([*words[:15], "not", *words[15:]]))
        assert not paper.holds(" ".join([*words[:14], *words[17:]]))


def test_a_citation_mark_may_be_left_out_but_no_power(typeset):
    paper, _ = typeset
    assert paper.holds("It held up to") and not paper.holds("It held up to 10 grams")
