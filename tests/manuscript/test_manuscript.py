"""A manuscript's citations, set against the record."""

import pytest
from support import WHY

MAIN_FILE = r"""\documentclass{article}\setcitestyle{round}
\newcommand{\mine}[1]{\cite{#1}}
% \cite{commented}
100\% \citep[see][p.~3]{xu2017information,
   russo2015much} \verb|\cite{verbatim}|
\input{parts/more}
\end{document} \cite{after}
"""
INCLUDED_FILE = r"""\input{main}\include{gone}
\parencites[a]{mccandlish2018empirical}[b]{tishby1999information}
\Textcite*{xu2017informaton}
"""
MARKDOWN = """Mail me@example.org `@code` <!-- @hidden --> @fig:one
[see -@vale2019water, p. 3; @other].
"""
TYPST = """#import "@preview/x:1.0": y // @hidden
@vale2019water. #cite(<other>) @one /* @no */
= Head <one>
"""
RETRACTION = "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n"


def rules_and_places(folder, *arguments):
    findings = folder.json("manuscript", *arguments)["findings"]
    return [(finding["rule"], finding["path"], finding["line"]) for finding in findings]


def test_latex_is_followed_into_its_included_files_and_set_against_a_row(example):
    example.write("paper/main.tex", MAIN_FILE)
    example.write("paper/parts/more.tex", INCLUDED_FILE)
    assert rules_and_places(example, "paper/main.tex", "--row", "12") == [
        ("missing-citation", "notes/rows/ROW-12.yaml", 20),
        # In the example, only an agent has read these works.
        ("unread-citation", "paper/main.tex", 4),
        ("unread-citation", "paper/main.tex", 5),
        ("missing-input", "paper/parts/more.tex", 1),
        ("unread-citation", "paper/parts/more.tex", 2),
        ("unread-citation", "paper/parts/more.tex", 2),
        ("unknown-citation", "paper/parts/more.tex", 3),
    ]
    result = example.run("manuscript", "paper/main.tex", "--strict")
    assert result.code == 1
    assert "did you mean xu2017information?" in result.out
    assert "landauer1961irreversibility" in result.out


@pytest.mark.parametrize(("name", "text"), [("a.md", MARKDOWN), ("a.typ", TYPST)])
def test_a_retracted_work_is_reported_in_markdown_and_typst(moss, name, text):
    moss.append("LIT-7", RETRACTION)
    moss.write(name, text)
    assert rules_and_places(moss, name) == [
        ("retracted-citation", name, 2),
        ("unknown-citation", name, 2),
        ("retracted-source", "notes/ROW-12.yaml", 6),
    ]


def test_a_file_or_key_that_a_macro_makes_is_reported_as_unfollowed(empty):
    empty.write("p.tex", r"\input{\chapters/one} \cite{\mykey}")
    rules = [rule for rule, _, _ in rules_and_places(empty, "p.tex")]
    assert sorted(rules) == ["missing-input", "missing-input", "no-citations"]


def test_a_manuscript_with_no_citation_fails_a_strict_check(empty):
    empty.write("p.md", "Vale (2019) says so.")
    result = empty.run("manuscript", "p.md", "--strict")
    assert result.code == 1
    assert "no-citations" in result.out


def test_quarto_includes_are_followed_and_a_known_key_is_no_cross_reference(moss):
    moss.replace("LIT-7", "vale2019water", "def-moss")
    moss.append("LIT-7", RETRACTION)
    moss.write("p.qmd", "See @exm-wet.\n\n{{< include _a.qmd >}}\n")
    moss.write("_a.qmd", "\n[@def-moss]\n")
    assert rules_and_places(moss, "p.qmd") == [
        ("retracted-citation", "_a.qmd", 2),
        ("retracted-source", "notes/ROW-12.yaml", 6),
    ]


def test_what_changed_since_a_day_is_told_at_the_line_that_cites_it(moss):
    moss.write("p.tex", "Intro.\n\\cite{vale2019water}\n")
    moss.ok("correct", "NOTE-4.C1.support", "--now", "Table 3", "--date", "2026-04-01", *WHY)
    twelve = ("--was", "twenty", "--now", "twelve")
    moss.ok("correct", "NOTE-4.C1", *twelve, "--date", "2026-06-01", *WHY)
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "open", "--date", "2026-06-02", *WHY)
    bearing = ("--row", "12", "--part", "P2", "--role", "precedes", "--text", "So.")
    moss.ok("new", "bearing", "NOTE-4", *bearing)
    findings = moss.json("manuscript", "p.tex", "--since", "1 May 2026")["findings"]
    news = [finding for finding in findings if finding["rule"] == "changed-since"]
    assert [(finding["id"], finding["line"]) for finding in news] == [
        ("NOTE-4.K2", 2),
        ("ROW-12.K1", 2),
        ("NOTE-4.B2", 2),
    ]
    assert "“novel” → “open”" in news[1]["message"]
