"""Typesetting formulas on the site."""

import re

import pytest
from samples import text_of
from sites import built
from support import SHARED, needs_shared


@pytest.mark.parametrize(
    "formula",
    [
        "$$\n    a\n    + b\n    = c\n    $$",
        r"$\widetilde{x} \mbox{if} \mathbbm{1} \sum_{\substack{i\\j}} \cancel{y} \boxed{z}$",
        r"$$x \tag{1}$$",
    ],
)
def test_formulas_as_papers_write_them_are_typeset(moss, formula):
    moss.replace("NOTE-4", "Cushions hold water between shoots.", formula)
    assert "formula" not in moss.ok("site").err
    assert moss.read("_site/NOTE-4.html").count("<math") == 1


def test_formulas_use_the_records_macros_and_a_failure_is_reported_with_its_line(moss):
    macros = r"\newcommand{\R}{\mathbb{R}} \def\loop{\loop\loop}"
    moss.append("record.yaml", f"macros: '{macros}'\n")
    formulas = "$\\R^2$,\n    but not $\\nosuch{<b>}$ or $\\loop$."
    moss.replace("NOTE-4", "shoots.", f"shoots in {formulas}")
    # The second build makes no page, and must still report both.
    for _ in range(2):
        assert moss.ok("site").err.count("notes/NOTE-4.yaml:9: the formula") == 2
    page = moss.read("_site/NOTE-4.html")
    assert "<mi>ℝ</mi>" in page
    assert "$\\nosuch{&lt;b&gt;}$" in page


def test_a_formula_in_a_title_is_typeset_in_its_heading_and_readable_in_previews(moss):
    moss.replace("LIT-7", "Water storage", r"$\alpha$-storage")
    site = built(moss)
    heading = re.search("(?s)<h1.*?</h1>", site["LIT-7.html"])[0]
    assert "<math" in heading
    assert "α-storage in cushion" in site["search/0.js"]


@needs_shared
def test_every_formula_of_a_real_post_and_a_real_note_is_shown(empty):
    post = (SHARED / "example/epiplexity-post.txt").read_text()
    preamble = re.search(r"(?m)^\$ (.*) \$$", post)
    body = post.replace(preamble[0], "")
    work = {"id": "LIT-1", "date": "2026-01-01", "title": "A post"}
    empty.add(work | {"macros": preamble[1], "summary": body})
    note = SHARED / "example/reading-note.txt"
    empty.ok("import", note, "--work", "LIT-1")
    assert empty.ok("site").err == ""

    formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", body)
    assert len(formulas) > 20
    assert empty.read("_site/LIT-1.html").count("<math") == len(formulas)

    page = text_of(empty.read("_site/NOTE-781.html"))
    words = [word for word in note.read_text().split() if "---" not in word]
    plain_maths = [word for word in words if re.search(r"[_^*|√≤Σ<>]", word)]
    assert plain_maths
    assert [word for word in plain_maths if word not in page] == []
