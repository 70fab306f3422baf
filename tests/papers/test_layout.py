"""Quotations that a page's layout interrupts, in PDFs that TeX has set."""

import random
import subprocess

import pytest
from support import Folder, program

from record.papers.pages import paper_in
from record.store.cache import Cache

WORDS = (
    "moss water roof shoots cushion storage measured dries slowly within under sample weight "
    "layer rain"
).split()
INTERRUPTIONS = r"""
\begin{table}[t]\centering
\caption{Mass of every sample that we weighed, before and after rain, on each roof.}
\begin{tabular}{lr}Dry & 12\\Wet & 140\end{tabular}\end{table}
\marginpar{see the roof}
Roofs\footnote{as others have found, in lower case and at some length, on other roofs.} vary.
"""
DOCUMENT = r"""
\documentclass[COLUMNS]{article}
\pagestyle{myheadings}\markright{Vale: Water storage in cushion mosses}
\begin{document}
BODY It held\textsuperscript{3,4} up to 10\textsuperscript{3} grams.
\end{document}
"""


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(1)
    return [" ".join(rng.choices(WORDS, k=30)).capitalize() + "." for _ in range(90)]


@pytest.fixture(scope="module", params=["onecolumn", "twocolumn"])
def paper(request, tmp_path_factory, sentences):
    """The sentences, with a table, a note in the margin and a footnote after every twelfth."""
    pieces = list(sentences)
    for index in range(3, len(pieces), 12):
        pieces[index] += INTERRUPTIONS
    source = DOCUMENT.replace("COLUMNS", request.param).replace("BODY", " ".join(pieces))
    folder = Folder(tmp_path_factory.mktemp("paper"))
    folder.write("p.tex", source)
    command = [program("pdflatex"), "-interaction=batchmode", "p.tex"]
    subprocess.run(command, cwd=folder.root, check=True)
    return paper_in(folder.path("p.pdf"), Cache(folder.root))


def test_every_sentence_is_found_across_floats_footnotes_and_pages(paper, sentences):
    assert len(paper.pages) > 3
    assert [sentence for sentence in sentences if not paper.holds(sentence)] == []


def test_a_quotation_is_placed_on_the_page_where_it_starts(paper, sentences):
    assert paper.page_of(sentences[0]) == 1
    assert paper.page_of(sentences[-1]) >= len(paper.pages) - 1


def test_a_sentence_with_words_added_or_dropped_is_not_found(paper, sentences):
    for sentence in sentences:
        words = sentence.split()
        assert not paper.holds(" ".join([*words[:15], "not", *words[15:]]))
        assert not paper.holds(" ".join([*words[:14], *words[17:]]))


def test_a_quotation_may_leave_out_a_citation_mark_but_not_a_power(paper):
    assert paper.holds("It held up to")
    assert not paper.holds("It held up to 10 grams")
