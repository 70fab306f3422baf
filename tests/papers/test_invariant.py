"""Any run of the reader's words, highlighted or quoted, comes back the same and is found."""

import random
from pathlib import Path

import pytest
from paper_runs import breaches
from pdfs import highlight, pdf
from typesetting import typeset

from record.papers.highlights import read_highlights
from record.store.cache import Cache

REAL = Path(__file__).parents[3] / "shared" / "data" / "annotated"
WORDS = (
    "moss Water not roof, dries. 10^8^ 2^n^ m^-2^ found.^3^ eﬃcient ﬁne small—not non-linear "
    "pp.12–14 −0.5 (p<0.05) [3] “wet” … → Gödel 苔藓能够储水，但 雨水 well-drained 𝑥"
).split()
HEBREW = "הטחב על הגג אוגר מים רבים בחורף, ובקיץ.".split()


def random_page(chance, words):
    lines = []
    for _ in range(20):
        line = " ".join(chance.choices(words, k=6))
        if words is WORDS:
            line += chance.choice(["", "", " sur-"])
        lines.append(line)
    return lines


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (WORDS, {}),
        (WORDS, {"keys": "/Rotate 90 /CropBox [20 20 590 780]"}),
        (WORDS, {"skew": 1}),
        (HEBREW, {"from_the_right": True}),
    ],
    ids=["level", "rotated", "skewed", "hebrew"],
)
def test_a_run_of_our_own_pdf_comes_back_and_is_found(tmp_path, words, options):
    chance = random.Random(1)
    path = tmp_path / "a.pdf"
    path.write_bytes(typeset(random_page(chance, words), random_page(chance, words), **options))
    assert breaches(path, Cache(tmp_path), seed=1, runs=30) == (30, [])


@pytest.mark.skipif(not REAL.is_dir(), reason="the outside samples in ../shared are absent")
@pytest.mark.parametrize("name", ["caret", "issue9", "issue13", "pr24", "word2column"])
def test_a_run_of_a_real_pdf_comes_back_and_is_found(tmp_path, name):
    assert breaches(REAL / f"{name}.pdf", Cache(tmp_path), seed=1, runs=20) == (20, [])


def quotes_in(data):
    return [mark.quote for mark in read_highlights(data)]


@pytest.mark.parametrize(
    ("lines", "quote"),
    [
        (["The gain was negligible—«not large enough» here."], "not large enough"),
        (["The gain was negligible-«not large enough» here."], "negligible-not large enough"),
        (["没有证据表明«屋顶上的苔藓»", "«能够储水»，仍需验证。"], "屋顶上的苔藓能够储水"),
        (["In spring «each plot had 10^6^ spores» by hand."], "each plot had 10⁶ spores"),
    ],
)
def test_a_highlight_is_the_marked_words(lines, quote):
    assert quotes_in(typeset(lines)) == [quote]


def test_a_skewed_highlight_takes_nothing_from_the_lines_around_it():
    line = "the cushions held more water than the gravel beds that lay beside them on the roof"
    assert quotes_in(typeset([line.upper(), f"«{line}»", line.upper()], skew=2)) == [line]


def test_words_that_are_printed_twice_in_one_place_are_highlighted_once():
    # PDFium itself drops a second printing only if it comes soon after the first.
    others = [f"Line {number} of the text between." for number in range(12)]
    page = ["@80 300 10 «One per partner.»", *others, "@80.3 300 10 One per partner."]
    assert quotes_in(typeset(page)) == ["One per partner."]

    page[-1] = "@80 286 10 «One per partner.»"
    assert quotes_in(typeset(page)) == ["One per partner. … One per partner."]


def test_a_hidden_highlight_is_passed_over_and_a_group_is_one():
    lines = ["The cushions held twelve times", "their dry mass. Ferns did not."]
    marks = [
        highlight(lines, "held twelve times"),
        highlight(lines, "their dry mass.", extra="/IRT @0 /RT /Group"),
        highlight(lines, "Ferns", extra="/F 2"),
    ]
    assert quotes_in(pdf((lines, marks))) == ["held twelve times their dry mass."]
