import pytest

LATEX = r"""\documentclass{article}\setcitestyle{round}
\newcommand{\mine}[1]{\cite{#1}}
% \cite{commented}
100\% \citep[see][p.~3]{xu2017information,
   russo2015much} \verb|\cite{verbatim}|
\input{parts/more}
\end{document} \cite{after}
"""


def findings(folder, *arguments):
    return [
        (one["rule"], one["path"], one["line"])
        for one in folder.json("manuscript", *arguments)["findings"]
    ]


def test_latex(example):
    example.write("paper/main.tex", LATEX)
    example.write(
        "paper/parts/more.tex",
        "\\input{main}\\include{gone}\n\\parencites[a]{mccandlish2018empirical}[b]{tishby1999information}\n"
        "\\Textcite*{xu2017informaton}\n",
    )
    assert findings(example, "paper/main.tex", "--row", "12") == [
        ("missing-citation", "notes/rows/ROW-12.yaml", 20),
        ("missing-input", "paper/parts/more.tex", 1),
        ("unread-citation", "paper/parts/more.tex", 2),
        ("unknown-citation", "paper/parts/more.tex", 3),
    ]
    result = example.run("manuscript", "paper/main.tex", "--strict")
    assert (
        result.code == 1
        and "did you mean xu2017information?" in result.out
        and "landauer1961irreversibility" in result.out
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            "Mail me@example.org `@code` <!-- @hidden --> @fig:one\n[see -@vale2019water, p. 3; @other].\n",
        ),
        (
            "a.typ",
            '#import "@preview/x:1.0": y // @hidden\n@vale2019water. #cite(<other>) @one /* @no */\n= Head <one>\n',
        ),
    ],
)
def test_markdown_and_typst_with_a_retracted_work(moss, name, text):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n")
    moss.write(name, text)
    assert findings(moss, name) == [
        ("retracted-citation", name, 2),
        ("unknown-citation", name, 2),
        ("retracted-source", "notes/ROW-12.yaml", 6),
    ]
