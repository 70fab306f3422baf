"""The table and the prose, as TeX, Pandoc and LibreOffice really set them."""

import re

import pytest
from articles import CITING, fill, run_program, text_of_pdf, typeset
from support import long_run

# How the first work is cited in each way.
CITED = {
    "plain": r"Prynne \[\d+\]",
    "natbib-numeric": r"Prynne \[\d+\]",
    "natbib-author-year": r"Prynne \(1960\)",
    "biblatex-numeric": r"Prynne \[\d+\]",
    "biblatex-author-year": r"Prynne \(1960\)",
}
TROUBLE = re.compile(r"Overfull.*|Float too large.*|.*undefined.*|Missing character.*")
NUMERIC_STYLE = """\
<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
  <info><title>Numbers</title><id>numbers</id><updated>2026-01-01T00:00:00Z</updated></info>
  <citation><layout prefix="[" suffix="]"><text variable="citation-number"/></layout></citation>
  <bibliography><layout><text variable="title"/></layout></bibliography>
</style>
"""


def matrix():
    yield "natbib-author-year", "twocolumn", 40, 20, True
    yield "natbib-numeric", "12pt", 3, 2, False
    yield "biblatex-author-year", "twocolumn", 3, 2, True
    for citing in CITING:
        yield pytest.param(citing, "12pt", 40, 20, True, marks=long_run)
        yield pytest.param(citing, "twocolumn", 40, 2, False, marks=long_run)
    yield pytest.param("plain", "twocolumn", 3, 20, False, marks=long_run)
    yield pytest.param("natbib-author-year", "12pt", 40, 4, False, marks=long_run)


@pytest.mark.parametrize(("citing", "options", "works", "parts", "awkward"), list(matrix()))
def test_latex_fits_the_page_and_cites_in_the_style(empty, citing, options, works, parts, awkward):
    fill(empty, works=works, parts=parts, awkward=awkward)
    assert TROUBLE.findall(typeset(empty, citing, options)) == []
    text = text_of_pdf(empty, "paper.pdf")
    assert re.search(CITED[citing], text)
    assert not re.search(r"Prynne \W?1960\W? Prynne|Prynne Prynne|author\?", text)
    assert "See Table 1." in text
    assert len(re.findall(r"Table \d+:", text)) == empty.read("table.tex").count(r"\caption")


def test_the_map_cites_each_work_once_in_an_author_year_style(moss):
    moss.ok("render", "--row", "12", "-o", "row.tex")
    moss.ok("export", "-o", "references.bib")
    packages, closing = CITING["natbib-author-year"]
    packages += r"\usepackage{amsmath,amssymb,booktabs,longtable}"
    body = rf"\begin{{document}}\input{{row}}{closing}\end{{document}}"
    moss.write("paper.tex", r"\documentclass{article}" + packages + body)
    for command in ("pdflatex", "bibtex", "pdflatex", "pdflatex"):
        run_program(moss, command, "paper")
    assert "First in Vale and de la Torre (2019). It was" in text_of_pdf(moss, "paper.pdf")


def test_the_map_keeps_its_years_in_a_numeric_style(moss):
    moss.ok("render", "--row", "12", "--standalone", "-o", "paper.tex")
    moss.ok("export", "-o", "references.bib")
    for command in ("pdflatex", "bibtex", "pdflatex", "pdflatex"):
        run_program(moss, command, "paper")
    assert "First in Vale & de la Torre 2019 [1]." in text_of_pdf(moss, "paper.pdf")


def test_pandoc_converts_the_latex_with_each_citation_once(empty):
    fill(empty, works=5, parts=1)
    empty.ok("render", "--view", "prose", "-o", "paper.tex")
    markdown = run_program(empty, "pandoc", "paper.tex", "--wrap=none", "-t", "markdown")
    assert "first in @key1: Finding" in markdown
    assert "four works [@key2; @key3; @key4; @key5]." in markdown


def test_a_caption_that_cites_can_stand_in_the_list_of_tables(moss):
    moss.replace("ROW-12", "Moss as a roof sponge", "Beyond LIT-7")
    moss.ok("render", "--view", "table", "-o", "table.tex")
    body = r"\begin{document}\listoftables\input{table}\end{document}"
    moss.write("paper.tex", r"\documentclass{article}" + body)
    for _ in range(2):
        run_program(moss, "pdflatex", "-halt-on-error", "paper")
    assert "Beyond Vale and de la Torre (2019)." in text_of_pdf(moss, "paper.pdf")


def test_more_tables_than_latex_can_hold_back_are_all_set(empty):
    row = {"date": "2026-01-01", "title": "An idea", "verdict": "open"}
    empty.add(*[row | {"id": f"ROW-{number}"} for number in range(1, 71)])
    empty.ok("render", "--view", "table", "--standalone", "-o", "paper.tex")
    run_program(empty, "pdflatex", "-halt-on-error", "paper")
    assert "Table 70:" in text_of_pdf(empty, "paper.pdf")


@pytest.mark.parametrize("view", ["table", "prose"])
def test_pandoc_cites_in_either_style_and_leaves_users_text_as_text(empty, view):
    fill(empty, works=5, parts=8, awkward=True)
    empty.ok("render", "--view", view, "-o", "paper.md")
    empty.ok("export", "-o", "references.json")
    empty.write("numbers.csl", NUMERIC_STYLE)
    pandoc = ["pandoc", "paper.md", "--citeproc", "--bibliography=references.json", "--wrap=none"]
    pandoc += ["--fail-if-warnings", "--mathml", "-t", "html"]

    html = run_program(empty, *pandoc)
    text = re.sub("<.*?>", "", html)
    assert "Prynne (1960)" in text
    assert "Prynne Prynne" not in text
    assert "R&amp;D at 50% of #1 costs $5 ~ a_b^c {braces} \\ &lt;b&gt;bold&lt;/b&gt; @home" in text
    assert "<mfrac>" in html
    assert not re.search("<script|<ol|<ul|<dl", html)
    assert ("<table" in html) == (view == "table")
    assert "Prynne [1]" in re.sub("<.*?>", "", run_program(empty, *pandoc, "--csl=numbers.csl"))


@long_run
def test_libreoffice_opens_the_word_files(empty, tmp_path):
    fill(empty, works=40, parts=20, awkward=True)
    for view in ("table", "prose"):
        empty.ok("render", "--view", view, "-o", f"{view}.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = ("table.docx", "prose.docx")
    run_program(empty, "soffice", profile, "--headless", "--convert-to", "pdf", *files)
    for view in ("table", "prose"):
        body, _, references = text_of_pdf(empty, f"{view}.pdf").partition("References")
        assert "Prynne (1960)" in body
        assert "Prynne, Ida (1960)." in references
    assert "Table 3." in text_of_pdf(empty, "table.pdf")
