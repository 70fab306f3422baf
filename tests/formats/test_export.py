import subprocess

import pypdfium2
import pytest
from samples import BIB, CSL, MEDLINE, RIS, real_bibliographies
from support import SHARED, Folder, needs_shared, program

FORMATS = {"bibtex": "a.bib", "biblatex": "a.bib", "ris": "a.ris", "csl-json": "a.json"}
AWKWARD = {
    "id": "LIT-50",
    "date": "2026-01-01",
    "key": "odd:key_1",
    "published": "2020-02-03",
    "type": "post-weblog",
    "title": "50% of {A} & B_1 #2 ~ \\input{x} ^ $5 or $6, $x_1^2$ -- “q” ''r'' β ≤ log₂ Şimşekli 苔",
    "authors": [
        "Plato",
        "Rey Vega, Leonardo",
        {"organization": "Smith and Sons, Ltd"},
        "de la Torre, Jr., Bo",
    ],
    "tags": ["a, b"],
    "url": "https://example.org/a_b%20c#d~e",
    "extra": {"note": "Seen 100%", "year": "odd"},
}


def works(folder):
    shown = (folder.json("show", name) for name in folder.entries())
    unshared = ("id", "date", "origin", "path", "label")
    return {
        work["key"]: {key: value for key, value in work.items() if key not in unshared}
        for work in shown
    }


def assert_round_trip(folder, other, form):
    first = folder.ok("export", "--format", form).out
    other.write("record.yaml", "")
    other.ok("import", other.write(FORMATS[form], first.encode()))
    assert works(other) == works(folder)
    assert other.ok("export", "--format", form).out == first


@pytest.mark.parametrize("form", FORMATS)
def test_a_round_trip_gives_the_same_works_and_bytes(empty, tmp_path, form):
    sources = {
        "a.bib": BIB,
        "a.ris": RIS,
        "b.ris": MEDLINE.replace("moss.7", "moss.8"),
        "a.json": CSL,
    }
    empty.ok("import", *(empty.write(name, text.encode()) for name, text in sources.items()))
    empty.add(AWKWARD)
    assert_round_trip(empty, Folder(tmp_path / "other"), form)


@needs_shared
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", [name for name, _ in real_bibliographies()])
def test_real_exports_survive_a_round_trip(empty, tmp_path, name, form):
    empty.run("import", SHARED / "data" / name)
    first, other = empty.ok("export", "--format", form).out, Folder(tmp_path / "other")
    other.write("record.yaml", "")
    other.ok("import", other.write(FORMATS[form], first.encode()))
    assert other.ok("export", "--format", form).out == first
    # RIS is for reference managers, which would show a work twice if it came under each key.
    left_out = {"id": "", "origin": ""} | ({"other_keys": []} if form == "ris" else {})
    before, after = (
        {one["key"]: one | left_out for one in folder.entries().values()}
        for folder in (empty, other)
    )
    assert after == before


def test_a_rows_bibliography_and_pandoc_citations(example):
    keys = [item["id"] for item in example.ok("export", "--format", "csl-json", "--row", "13").json]
    assert keys == [
        "bennett2002notes",
        "goldt2016stochastic",
        "landauer1961irreversibility",
        "xu2017information",
    ]
    text = example.ok("render", "--row", "13", "--format", "pandoc").out
    assert all(f"[@{key}]" in text for key in keys)


def compiled(folder, *arguments):
    folder.ok("render", *arguments, "--standalone", "-o", "map.tex")
    folder.ok("export", "-o", "references.bib")
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "map.tex"]
    for command in (latex, [program("bibtex"), "map"], latex, latex):
        done = subprocess.run(
            command, cwd=folder.root, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout
    log = folder.path("map.log").read_text(errors="replace")
    assert "undefined" not in log and "Missing character" not in log
    return " ".join(
        " ".join(
            page.get_textpage().get_text_range()
            for page in pypdfium2.PdfDocument(folder.path("map.pdf"))
        ).split()
    )


@pytest.mark.parametrize(
    "arguments",
    [[], ["--row", "12", "--row", "13"], ["--note", "NOTE-306"], ["--note", "NOTE-901"]],
    ids=str,
)
def test_the_example_compiles(example, arguments):
    assert "References" in compiled(example, *arguments)
    assert "DeclareUnicodeCharacter" not in example.read("map.tex")


def test_special_characters_and_commands_are_only_text(moss):
    moss.write("secret.tex", "LEAKED")
    text = (
        "50% & #1_a ~ {b ^ \\input{secret} $\\input{secret}$ $x^2 \\le β$ $a % b$ $$\\sum_i i$$ 苔 X̄ [x]\n"
        "\n- `\\end{document}`\n\n| a |\n|-|\n| b & c |"
    )
    moss.add(
        {
            "id": "ROW-1",
            "date": "2026-01-01",
            "title": text[:40],
            "statement": text,
            "verdict": "open",
            "cites": "LIT-50",
        }
    )
    moss.add(AWKWARD | {"title": AWKWARD["title"].replace("苔", "").replace("{x}", "{secret}")})
    for arguments in ([], ["--row", "1"]):
        printed = compiled(moss, *arguments)
        assert "LEAKED" not in printed and "50% & #1_a" in printed and "\\input{secret}" in printed
    assert "$x^2 \\le \\beta $" in moss.read("map.tex") or "$x^2 \\le \\beta$" in moss.read(
        "map.tex"
    )


@needs_shared
def test_the_real_reading_note_compiles(example):
    example.ok("import", SHARED / "example/reading-note.txt", "--work", "LIT-347", "--by", "owner")
    assert "Open questions" in compiled(example, "--note", "NOTE-902")
    assert "DeclareUnicodeCharacter" not in example.read("map.tex")


PREPRINT = """@article{early, author={Ana Orsk}, title={Moss Nets}, journal={CoRR}, volume={abs/1901.00001},
  year={2019}, eprinttype={arXiv}, eprint={1901.00001}}
"""
PUBLISHED = """@inproceedings{late, author={Ana Orsk}, title={Moss Nets}, booktitle={Roof Learning}, year={2021},
  pages={1--9}, doi={10.5555/moss.19}, eprinttype={arXiv}, eprint={1901.00001}}
"""


@pytest.mark.parametrize(
    "imports", [[PREPRINT + PUBLISHED], [PUBLISHED + PREPRINT], [PREPRINT, PUBLISHED]]
)
def test_two_versions_give_one_true_citation(empty, imports):
    for text in imports:
        empty.ok("import", empty.write("in.bib", text))
    work = empty.json("show", "LIT-1")
    facts = [work[key] for key in ("published", "venue_date", "type", "venue", "volume", "pages")]
    assert facts == ["2019", "2021", "paper-conference", "Roof Learning", "", "1–9"]
    bibtex = empty.ok("export").out
    assert (
        bibtex.count("@inproceedings{") == bibtex.count("year = {2021}") == 2
        and " volume" not in bibtex
    )


def test_an_earlier_preprint_of_a_held_work_is_reported_and_changes_no_date(empty):
    empty.ok("import", empty.write("in.bib", PUBLISHED))
    result = empty.run("import", empty.write("in.bib", PREPRINT))
    assert "record correct LIT-1.published --now 2019" in result.out + result.err
    assert [empty.json("show", "LIT-1")[key] for key in ("published", "volume")] == ["2021", ""]


@pytest.mark.parametrize(
    ("form", "suffix"), [("bibtex", "bib"), ("ris", "ris"), ("csl-json", "json")]
)
def test_both_dates_come_back_from_an_export(moss, form, suffix):
    moss.append("LIT-7", "venue: Moss\nvenue_date: 2022\n")
    other = Folder(moss.root.parent / "other")
    other.write("record.yaml", "format: 1\n")
    other.ok("import", other.write(f"in.{suffix}", moss.ok("export", "--format", form).out))
    assert [other.json("show", "LIT-1")[key] for key in ("published", "venue_date")] == [
        "2019-05",
        "2022",
    ]
