"""Importing notes in plain text and in Markdown."""

import re

import pytest
from imports import counts, import_file, problems
from samples import READING
from support import SHARED, needs_shared

ORSK = "@article{orsk2020, title={Moss on roofs}, author={Orsk, Ana}, year=2020, doi={10.5555/m1}}"


def test_a_note_that_names_no_work_is_skipped_with_the_cure(empty):
    result = import_file(empty, "n.txt", READING)
    assert counts(result) == {"skipped": 1}
    assert "--work" in problems(result)[0]


def test_a_plain_note_gives_its_claims_and_its_correction(empty):
    import_file(empty, "n.txt", READING, "--work", "LIT-1")

    note = empty.json("show", "NOTE-10")
    assert note["date"] == "2026-04-02"
    assert note["depth"] == "partial"
    assert note["draft"] is False
    claims = [
        (claim["name"], claim["statement"], claim["strength"], claim["basis"])
        for claim in note["claims"]
    ]
    assert claims == [
        ("C1", "The kernel P_{W|S} is |small|", "strong", "proof (sketch)"),
        ("C2", "It scales", "weak", "weak–moderate"),
    ]
    (correction,) = note["history"]
    assert correction["target"] == "NOTE-10.contribution"
    assert correction["kind"] == "error"
    assert correction["source"] == "NOTE-9"
    assert correction["why"] == "It was LIT-5 that guessed."


def test_ids_that_name_nothing_get_placeholders_which_a_later_import_fills(empty):
    result = import_file(empty, "n.txt", READING, "--work", "LIT-1")
    assert result.json["placeholders"] == ["LIT-1", "LIT-3", "LIT-5", "NOTE-9", "ROW-12"]
    assert empty.findings() == []

    import_file(empty, "m.csv", "row,idea,verdict\n12,Sponge,open\n")

    row = empty.json("show", "ROW-12")
    assert row["title"] == "Sponge"
    assert row["draft"] is False
    assert row["bearings"][0]["role"] == "related"


def test_no_word_of_a_note_is_lost_to_a_comment_a_repeated_heading_or_a_rule(moss):
    paragraph = "A long paragraph. " * 30 + "End."
    text = f"---\ntags: #moss\n---\n## A\n\none\n\n## a\n\n{paragraph}\n---\n"

    import_file(moss, "n.md", text, "--work", "LIT-7")

    note = moss.entries()["NOTE-5"]
    assert note["sections"] == {"A": "one\n", "a (2)": f"{paragraph}\n---\n"}
    assert note["extra"] == {"comments": ["#moss"]}


def test_wikilinks_and_citations_in_obsidian_notes_become_ids(moss):
    on_moss = """\
        ---
        tags: [moss]
        ---
        Like [[Ferns|the fern paper]], [@doe2001, p. 3] and [[Nothing]]; `[@code]`.
        """
    on_ferns = """\
        ---
        citekey: beek2005
        title: Ferns
        authors: Ada Beek, Bo Torre
        year: 2005
        ---
        ## Notes

        - one
        \t- two
        """
    moss.write("vault/@vale2019water.md", on_moss)
    moss.write("vault/Ferns.md", on_ferns)

    assert moss.json("import", "vault")["added"] == 2

    note = moss.json("show", "NOTE-5")
    assert note["work"] == "LIT-7"
    linked = "Like the fern paper (NOTE-6), [LIT-doe2001, p. 3] and [[Nothing]]; `[@code]`.\n"
    assert note["sections"][0]["text"] == linked
    assert moss.json("show", "NOTE-6")["label"] == "Beek & Torre 2005"

    import_file(moss, "a.bib", "@misc{doe2001, title={Doe}}")
    assert moss.json("show", "LIT-doe2001")["title"] == "Doe"
    assert moss.errors() == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Thoughts\nGood.\n\n> [!info]\n> **Citekey**:: @orsk2020\n"),
        ("@Other name.md", "doi:: 10.5555/m1\ntitle:: @Other name\n\n- Good.\n"),
        ("Moss on roofs.md", "# Thoughts\n\nGood.\n"),
        ("@orsk2020.md", "---\ntitle: Moss on roofs: a survey\n---\nGood.\n"),
    ],
    ids=["inline key", "inline DOI", "title as file name", "key as file name"],
)
def test_a_note_reaches_the_work_that_is_held(empty, name, text):
    import_file(empty, "a.bib", ORSK)
    assert import_file(empty, name, text).code == 0
    assert empty.json("show", "NOTE-1")["work"] == "LIT-1"
    assert len(empty.files()) == 2


def test_authors_in_front_matter_may_be_wikilinks(empty):
    text = '---\ntitle: T\nauthors: ["[[@Bo Ek]]", "[[People/Ana Orsk|Ana Orsk]]"]\n---\nGood.\n'
    import_file(empty, "@a.md", text)
    work = empty.json("show", "LIT-1")
    assert [author["family"] for author in work["authors"]] == ["Ek", "Orsk"]


def sentences_and_cells(text):
    """The pieces of a note that are long enough to be told apart, with single spaces."""
    pieces = []
    for line in text.splitlines():
        for piece in re.split(r"\. |^\| | \| | \|$", line):
            if len(piece.strip()) > 12:
                pieces.append(" ".join(piece.split()))
    return pieces


@needs_shared
def test_a_real_reading_note_is_imported_with_no_sentence_lost(empty):
    source = SHARED / "example/reading-note.txt"

    empty.ok("import", source, "--work", "LIT-347")

    assert empty.errors() == []
    (note_id,) = [entry_id for entry_id, entry in empty.entries().items() if "work" in entry]
    note = empty.json("show", note_id)
    assert len(note["claims"]) == 6
    assert len(note["sections"]) == 11
    assert note["bearings"][0]["row"] == "ROW-12"
    history = empty.json("render", "--row", "12")["rows"][0]["history"]
    assert [(event["date"], event["source"]) for event in history] == [
        ("2026-09-29", "NOTE-308"),
        ("2026-10-14", "NOTE-780"),
    ]
    rendered = " ".join(empty.ok("render", "--note", note_id, "--format", "text").out.split())
    lost = [piece for piece in sentences_and_cells(source.read_text()) if piece not in rendered]
    assert lost == ["|---|---|---|---|"]
