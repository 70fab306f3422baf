"""The LaTeX and BibTeX that are written compile, and print users' text as text."""

import re
import subprocess

import pypdfium2
import pytest
from samples import AWKWARD_WORK
from support import SHARED, needs_shared, program

SPECIAL_TEXT = r"""
50% & #1_a ~ {b ^ \input{secret} $\input{secret}$ $x^2 \le β$ $a % b$ $$\sum_i i$$ 苔 X̄ [x]

- `\end{document}`

| a |
|-|
| b & c |
""".strip()


def typeset(folder, *arguments):
    """Renders to map.tex, compiles that with its bibliography, and gives the text of the PDF."""
    folder.ok("render", *arguments, "--standalone", "-o", "map.tex")
    folder.ok("export", "-o", "references.bib")
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "map.tex"]
    bibtex = [program("bibtex"), "map"]
    for command in (latex, bibtex, latex, latex):
        process = subprocess.run(
            command, cwd=folder.root, capture_output=True, text=True, errors="replace"
        )
        assert process.returncode == 0, process.stdout
    log = folder.path("map.log").read_text(errors="replace")
    assert "undefined" not in log
    assert "Missing character" not in log

    words = []
    for page in pypdfium2.PdfDocument(folder.path("map.pdf")):
        words += page.get_textpage().get_text_range().split()
    return " ".join(words)


@pytest.mark.parametrize("flags", ["", "--row 12 --row 13", "--note NOTE-306", "--note NOTE-901"])
def test_the_example_compiles_with_no_stand_in_for_any_character(example, flags):
    assert "References" in typeset(example, *flags.split())
    assert "DeclareUnicodeCharacter" not in example.read("map.tex")


@needs_shared
def test_a_real_imported_note_compiles_with_no_stand_in_for_any_character(example):
    example.ok("import", SHARED / "example/reading-note.txt", "--work", "LIT-347", "--by", "owner")
    assert "Open questions" in typeset(example, "--note", "NOTE-902")
    assert "DeclareUnicodeCharacter" not in example.read("map.tex")


def test_special_characters_and_commands_in_prose_are_printed_and_not_obeyed(moss):
    moss.write("secret.tex", "LEAKED")
    title = AWKWARD_WORK["title"].replace("苔", "").replace("{x}", "{secret}")
    row = {
        "id": "ROW-1",
        "date": "2026-01-01",
        "title": SPECIAL_TEXT[:40],
        "statement": SPECIAL_TEXT,
        "verdict": "open",
        "cites": "LIT-50",
    }
    moss.add(AWKWARD_WORK | {"title": title}, row)
    for flags in ([], ["--row", "1"]):
        printed = typeset(moss, *flags)
        assert "LEAKED" not in printed
        assert "50% & #1_a" in printed
        assert "\\input{secret}" in printed
    assert re.search(r"\$x\^2 \\le \\beta ?\$", moss.read("map.tex"))
