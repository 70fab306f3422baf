"""The keys found in a manuscript are those that its own language's program finds."""

import json
import re
import shutil
import subprocess

import pytest
from support import program

# In each language: a text, and the keys that it cites.
LATEX = [
    (r"\iffalse \iffalse \cite{k1} \fi \cite{k2} \else \cite{k3} \fi \cite{k4}", "k3 k4"),
    (r"\let\ifdraft\iffalse \cite{k1} \ifdraft \cite{k2} \fi", "k1"),
    (
        r"\newif\iflong \iflong \cite{k1} \fi \longtrue \iflong \cite{k2} \else "
        r"\cite{k3} \fi",
        "k2",
    ),
    (
        r"\iffalse $a \iff b$ \cite{k1} \fi \unless\iffalse \cite{k2} \fi \iftrue "
        r"\else \cite{k3} \fi",
        "k2",
    ),
    (r"\if0 old \cite{k1} \fi \ifnum 1=0 \cite{k2} \fi \ifnum2>1 \cite{k3} \fi", "k3"),
    (
        r"\newif\iflong \newcommand{\golong}{\longtrue} \golong \iflong \cite{k1} "
        r"\fi",
        "k1",
    ),
    (
        r"\newcommand{\see}[2]{#1 \cite{#2}} \see{k9}{k1} "
        r"\def\also#1{\cite[p.~2]{#1}} \also{k2,k3}",
        "k1 k2 k3",
    ),
    ("100\\% \\cite{k1} % \\cite{k2}\n\\verb|\\cite{k3}| \\nocite{k4}", "k1 k4"),
]
PANDOC = [
    ("````\n```\n@k9\n````\n\nAfter @k1, and [-@k2; @{k3}].", "k1 k2 k3"),
    ("Text @k1.\n\n    @k9 in code\n\n- item\n\n    more @k2", "k1 k2"),
    ("(@good) An example.\n\nAs (@good) shows [@k1].", "k1"),
    ("a. first\n\n    still the list @k1", "k1"),
    ("A note.[^n]\n\n[^n]: See @k1.\n\n    And @k2.", "k1 k2"),
    (
        r"From $5 @k1 to $6, `@k9`, $a@k8$, me@k7.org, \@k6 <!-- @k5 --> "
        r"[x](https://e.org/@k4)",
        "k1",
    ),
]
TYPST = [
    ("before@k1 研究@k2 @k3@k4.", "k1 k2 k3 k4"),
    ('He said, "as @k1 shows". #link("https://e.org/@k9")[@k2] \\@k8', "k1 k2"),
    ('#cite(\n  <k1>,\n) #cite(form: "prose", <k2>) @k2 #cite(label("k3"))', "k1 k2 k3"),
    (
        '#let mail = "a@k9"\n/* a /* @k8 */ @k7 */ @k1 `@k6` // @k5\n#if true [@k2] and @k3',
        "k1 k2 k3",
    ),
    (
        '#set heading(numbering: "1")\n= Head <one>\n@one #emph[a "b @k1" (c] '
        "#figure([], caption: [@k2])",
        "k1 k2",
    ),
]


def output_of(folder, *command):
    done = subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=True)
    return done.stdout


def keys_found(folder, name, text):
    """The record is empty, so each key is reported as unknown."""
    folder.write(name, text + "\n")
    findings = folder.json("manuscript", name)["findings"]
    keys = [re.match("no work has the key (.*); ", finding["message"])[1] for finding in findings]
    return sorted(keys)


@pytest.mark.parametrize(("text", "keys"), LATEX)
def test_the_keys_found_in_latex(empty, text, keys):
    assert keys_found(empty, "p.tex", text) == keys.split()


@pytest.mark.parametrize(("text", "keys"), PANDOC)
def test_the_keys_found_in_markdown(empty, text, keys):
    assert keys_found(empty, "p.md", text) == keys.split()


@pytest.mark.parametrize(("text", "keys"), TYPST)
def test_the_keys_found_in_typst(empty, text, keys):
    assert keys_found(empty, "p.typ", text) == keys.split()


@pytest.mark.parametrize(("text", "keys"), LATEX)
def test_tex_cites_the_expected_keys(empty, text, keys):
    preamble = r"\documentclass{article}\begin{document}"
    empty.write("p.tex", f"{preamble}x {text}\n\\end{{document}}\n")
    output_of(empty, program("pdflatex"), "-interaction=nonstopmode", "-draftmode", "p.tex")
    assert sorted(re.findall(r"k\d", empty.read("p.aux"))) == keys.split()


@pytest.mark.parametrize(("text", "keys"), PANDOC)
def test_pandoc_cites_the_expected_keys(empty, text, keys):
    empty.write("p.md", text + "\n")
    document = output_of(empty, program("pandoc"), "-t", "json", "p.md")
    assert sorted(re.findall(r'"citationId":"(\w+)"', document)) == keys.split()


@pytest.mark.skipif(not shutil.which("typst"), reason="typst is not installed")
@pytest.mark.parametrize(("text", "keys"), TYPST)
def test_typst_cites_the_expected_keys(empty, text, keys):
    empty.write("l.bib", "".join(f"@misc{{k{number}, title={{T}}}}\n" for number in range(10)))
    empty.write("p.typ", f'{text}\n#bibliography("l.bib")\n')
    labels = json.loads(output_of(empty, "typst", "query", "p.typ", "cite", "--field", "key"))
    assert sorted({label.strip("<>") for label in labels}) == keys.split()
