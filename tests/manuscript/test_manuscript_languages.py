"""The keys found in a manuscript are those that its own language's program finds."""

import json
import re
import shutil
import subprocess

import pytest
from support import WHY, program

LATEX = {
    r"\iffalse \iffalse \cite{k1} \fi \cite{k2} \else \cite{k3} \fi \cite{k4}": "k3 k4",
    r"\let\ifdraft\iffalse \cite{k1} \ifdraft \cite{k2} \fi": "k1",
    r"\newif\iflong \iflong \cite{k1} \fi \longtrue \iflong \cite{k2} \else \cite{k3} \fi": "k2",
    r"\iffalse $a \iff b$ \cite{k1} \fi \unless\iffalse \cite{k2} \fi \iftrue \else \cite{k3} \fi": "k2",
    r"\if0 old \cite{k1} \fi \ifnum 1=0 \cite{k2} \fi \ifnum2>1 \cite{k3} \fi": "k3",
    r"\newif\iflong \newcommand{\golong}{\longtrue} \golong \iflong \cite{k1} \fi": "k1",
    r"\newcommand{\see}[2]{#1 \cite{#2}} \see{k9}{k1} \def\also#1{\cite[p.~2]{#1}} \also{k2,k3}": "k1 k2 k3",
    "100\\% \\cite{k1} % \\cite{k2}\n\\verb|\\cite{k3}| \\nocite{k4}": "k1 k4",
}
PANDOC = {
    "````\n```\n@k9\n````\n\nAfter @k1, and [-@k2; @{k3}].": "k1 k2 k3",
    "Text @k1.\n\n    @k9 in code\n\n- item\n\n    more @k2": "k1 k2",
    "(@good) An example.\n\nAs (@good) shows [@k1].": "k1",
    "a. first\n\n    still the list @k1": "k1",
    "A note.[^n]\n\n[^n]: See @k1.\n\n    And @k2.": "k1 k2",
    "From $5 @k1 to $6, `@k9`, $a@k8$, me@k7.org, \\@k6 <!-- @k5 --> [x](https://e.org/@k4)": "k1",
}
TYPST = {
    "before@k1 研究@k2 @k3@k4.": "k1 k2 k3 k4",
    'He said, "as @k1 shows". #link("https://e.org/@k9")[@k2] \\@k8': "k1 k2",
    '#cite(\n  <k1>,\n) #cite(form: "prose", <k2>) @k2 #cite(label("k3"))': "k1 k2 k3",
    '#let mail = "a@k9"\n/* a /* @k8 */ @k7 */ @k1 `@k6` // @k5\n#if true [@k2] and @k3': "k1 k2 k3",
    '#set heading(numbering: "1")\n= Head <one>\n@one #emph[a "b @k1" (c] #figure([], caption: [@k2])': "k1 k2",
}
SUFFIXES = {".tex": LATEX, ".md": PANDOC, ".typ": TYPST}


def run(folder, *command):
    return subprocess.run(
        command, cwd=folder.root, capture_output=True, text=True, check=True
    ).stdout


def findings(folder, *arguments):
    return folder.json("manuscript", *arguments)["findings"]


@pytest.mark.parametrize(
    ("suffix", "text"), [(suffix, text) for suffix, cases in SUFFIXES.items() for text in cases]
)
def test_the_keys_that_are_found(empty, suffix, text):
    empty.write(f"p{suffix}", text + "\n")
    said = sorted(
        re.sub(r"no work has the key (.*); .*", r"\1", one["message"])
        for one in findings(empty, f"p{suffix}")
    )
    assert said == SUFFIXES[suffix][text].split()


@pytest.mark.parametrize("text", LATEX)
def test_tex_agrees(empty, text):
    empty.write(
        "p.tex", f"\\documentclass{{article}}\\begin{{document}}x {text}\n\\end{{document}}\n"
    )
    run(empty, program("pdflatex"), "-interaction=nonstopmode", "-draftmode", "p.tex")
    assert sorted(re.findall(r"k\d", empty.read("p.aux"))) == LATEX[text].split()


@pytest.mark.parametrize("text", PANDOC)
def test_pandoc_agrees(empty, text):
    empty.write("p.md", text + "\n")
    cited = re.findall(r'"citationId":"(\w+)"', run(empty, program("pandoc"), "-t", "json", "p.md"))
    assert sorted(cited) == PANDOC[text].split()


@pytest.mark.skipif(not shutil.which("typst"), reason="typst is not installed")
@pytest.mark.parametrize("text", TYPST)
def test_typst_agrees(empty, text):
    empty.write("l.bib", "".join(f"@misc{{k{at}, title={{T}}}}\n" for at in range(10)))
    empty.write("p.typ", f'{text}\n#bibliography("l.bib")\n')
    cited = json.loads(run(empty, "typst", "query", "p.typ", "cite", "--field", "key"))
    assert sorted({key.strip("<>") for key in cited}) == TYPST[text].split()


def test_what_cannot_be_followed_and_finding_nothing_are_said(empty):
    empty.write("p.tex", r"\input{\chapters/one} \cite{\mykey}")
    assert sorted(one["rule"] for one in findings(empty, "p.tex")) == [
        "missing-input",
        "missing-input",
        "no-citations",
    ]
    empty.write("p.md", "Vale (2019) says so.")
    assert empty.run("manuscript", "p.md", "--strict").code == 1


def test_quarto_includes_and_a_key_that_looks_like_a_cross_reference(moss):
    moss.replace("LIT-7", "vale2019water", "def-moss")
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n")
    moss.write("p.qmd", "See @exm-wet.\n\n{{< include _a.qmd >}}\n")
    moss.write("_a.qmd", "\n[@def-moss]\n")
    in_paper = [
        (one["rule"], one["path"], one["line"])
        for one in findings(moss, "p.qmd")
        if "qmd" in one["path"]
    ]
    assert in_paper == [("retracted-citation", "_a.qmd", 2)]


def test_what_changed_since_a_day_is_told_at_the_line_that_cites_it(moss):
    moss.write("p.tex", "Intro.\n\\cite{vale2019water}\n")
    moss.ok("correct", "NOTE-4.C1.support", "--now", "Table 3", "--date", "2026-04-01", *WHY)
    moss.ok(
        "correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", "--date", "2026-06-01", *WHY
    )
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "open", "--date", "2026-06-02", *WHY)
    moss.ok(
        "new",
        "bearing",
        "NOTE-4",
        "--row",
        "12",
        "--part",
        "P2",
        "--role",
        "precedes",
        "--text",
        "So.",
    )
    news = [
        one
        for one in findings(moss, "p.tex", "--since", "1 May 2026")
        if one["rule"] == "changed-since"
    ]
    assert [(one["id"], one["line"]) for one in news] == [
        ("NOTE-4.K2", 2),
        ("ROW-12.K1", 2),
        ("NOTE-4.B2", 2),
    ]
    assert "“novel” → “open”" in news[1]["message"]
