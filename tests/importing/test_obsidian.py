"""Importing the notes that Obsidian's plugins and Zotero write."""

import pytest
from imports import counts, import_file, import_path, problems

LINK = "zotero://open-pdf/library/items/ABCD2345?page=9&annotation=WXYZ6789"
ITEM = "zotero://select/library/items/EFGH2345"
TITLE = "Water storage in cushion mosses"


@pytest.mark.parametrize(
    "name",
    [
        f"@vale2019water {TITLE}",
        "vale2019water - Mosses",
        "vale2019water-zotero",
        "Mosses (@vale2019water)",
        "Vale and de la Torre - 2019 - Water storage in cus",
        f"Vale_2019_{TITLE}",
        f"{TITLE} (2019)",
        "Vale et al. (2019)",
    ],
)
def test_a_note_is_known_by_its_name(moss, name):
    assert counts(import_file(moss, f"{name}.md", "Good on storage.")) == {"added": 1}
    assert moss.entries()["NOTE-5"]["work"] == "LIT-7"


def test_notes_on_concepts_are_skipped_in_one_line(moss):
    for name in ("Water", "Vale", "Why vale2019water is wrong", "Vale 2019 and roofs", "2019"):
        moss.write(f"vault/{name}.md", f"On {name}.")

    assert counts(import_path(moss, "vault")) == {"skipped": 5}
    cause, _ = moss.run("import", "vault").out.splitlines()
    assert "(5 in all): skipped: nothing says" in cause


@pytest.mark.parametrize(
    "annotation",
    [
        f"“Moss holds water” ([Vale, 2019, p. 3]({ITEM})) ([pdf]({LINK})) A “key” point",
        f"Moss holds water” Yellow Highlight [Page 3]({LINK})\nA “key” point",
        f">[!cite] Moss holds water” Red Highlight [Page 3]({LINK})\n> A “key” point",
        f"> “Moss holds water” Yellow Highlight [Page 3]({LINK})\n> A “key” point",
        f'- <mark style="color: red">Moss holds water</mark> [(p. 3)]({LINK})\n  - A “key” point',
        f"> [!quote] Highlight\n> Moss holds\n> water\n>\n>> A “key” point\n>\n> [Page 3]({LINK})",
        f"> [!annotation-yellow] Highlight\n>Moss holds water(p. [3]({LINK}))>\n> **comment:**\n"
        "> A “key” point\n> [[2024-05-12#23:02]]",
        f'<mark style="">“Moss holds water” ([Vale, p. 3]({ITEM})) ([pdf]({LINK}))</mark> '
        "A “key” point",
        f"> [!Annotation|#ff6666]+\n> _« Moss holds water »_([3]({LINK}))\n>\n> A “key” point",
        f'> <span class="highlight">Moss holds water</span> ([p3]({LINK}))\n> A “key” point',
        f"> [!quote]+ Highlight ([page. 3]({LINK}))\n> Moss holds water\n>\n> A “key” point",
        "> [!note] Page 3\n>\n> Moss holds water\n>\n> A “key” point\n> ^WXYZ6789aABCD2345p9",
    ],
)
def test_an_annotation_becomes_a_claim(moss, annotation):
    import_file(moss, "@vale2019water.md", f"# Moss\n\n## Annotations\n\n{annotation}\n")

    (claim,) = moss.entries()["NOTE-5"]["claims"]
    assert (claim["quote"], claim["support"]) == ("Moss holds water", "p. 3")
    assert (claim["statement"], claim["strength"]) == ("A “key” point", "ungraded")


def test_annotations_on_adjacent_lines_are_each_read_as_plain_text(moss):
    text = f"“Moss \\[3\\]” ([pdf]({LINK}))\n“Ferns” ([pdf]({LINK}))\n"
    import_file(moss, "@vale2019water.md", text)
    assert [claim["quote"] for claim in moss.entries()["NOTE-5"]["claims"]] == ["Moss [3]", "Ferns"]


def test_a_marked_picture_is_no_quotation(moss):
    import_file(
        moss, "@vale2019water.md", f'> <span class="image#e56eee">null</span> ([p1]({LINK}))'
    )
    assert "claims" not in moss.entries()["NOTE-5"]


def test_a_paragraph_after_an_annotation_keeps_its_subject(moss):
    text = f"## Marks\n\n“Moss” ([pdf]({LINK}))\n\nI doubt it.\n\n“Ferns” ([pdf]({LINK}))\n"
    import_file(moss, "@vale2019water.md", text)

    note = moss.entries()["NOTE-5"]
    assert note["sections"]["Marks"] == "> Moss\n\nI doubt it.\n"
    assert [claim["statement"] for claim in note["claims"]] == ["Moss", "Ferns"]


def test_a_note_that_was_renamed_and_edited_is_known_again(moss):
    text = "## View\n\nThe cushions were weighed wet and dry, but only on one roof in spring.\n"
    import_file(moss, "@vale2019water.md", text)
    edited = f"{text}\nAsk about the winter.\n"

    (problem,) = problems(import_file(moss, "@vale2019water Moss.md", edited))
    assert "imported as NOTE-5 from a file of another name" in problem
    assert counts(import_path(moss, "in", "--dry-run")) == {"added": 1, "matched": 1}
    result = import_path(moss, "in/@vale2019water Moss.md", "--update")
    assert result.json["updated"] == ["NOTE-5"]
    assert "winter" in moss.entries()["NOTE-5"]["sections"]["View"]

    another = "## View\n\nA second reading, a year on, with quite other things to say of it.\n"
    assert counts(import_file(moss, "@vale2019water again.md", another)) == {"added": 1}


@pytest.mark.parametrize(
    "authors",
    [
        "---\nFirstAuthor: Orsk, Ana\nAuthor: Ek, Bo; Ode, Cy;\n---",
        "---\nFirstAuthor: Orsk\nAuthor: Orsk, Ana; Ek, Bo; Ode, Cy\n---",
        "> **FirstAuthor**:: Orsk, Ana  \n> **Author**:: Ek, Bo  \n> **Author**:: Ode, Cy",
        "> **Author**:: Orsk, Ana</br> **Author**:: Ek, Bo</br> **Author**:: Ode, Cy</br>",
    ],
)
def test_every_author_is_read_and_the_first_comes_first(empty, authors):
    import_file(empty, "@orsk2001.md", f"{authors}\n> **Title**:: Ditches\n")
    names = empty.entries()["LIT-1"]["authors"]
    assert names == ["Orsk, Ana", "Ek, Bo", "Ode, Cy"]


def test_a_section_called_notes_keeps_its_heading_under_a_summary(moss):
    import_file(moss, "@vale2019water.md", "On storage.\n\n## Notes\n\nGood.\n")
    assert moss.entries()["NOTE-5"]["sections"] == {"Notes": "Good.\n"}

    import_file(moss, "@vale2019water.md", "On storage.\n\n## Notes\n\nBad.\n", "--update")
    assert moss.entries()["NOTE-5"]["sections"] == {"Notes": "Bad.\n"}


def test_callouts_and_links_to_zotero_become_plain_markdown(moss):
    text = f"## Mine\n\n> [!tip]- My view\n> See [the paper]({LINK}).\n\n```\n> [!tip]\n```\n"
    import_file(moss, "@vale2019water.md", text)

    note = moss.entries()["NOTE-5"]
    assert note["sections"]["Mine"] == "> **My view**\n>\n> See the paper.\n\n```\n> [!tip]\n```\n"
    assert note["extra"]["comments"] == [LINK]
    assert "claims" not in note


def test_a_highlight_with_no_comment_is_shown_once_on_the_site(moss):
    import_file(moss, "@vale2019water.md", f"“Cushions drink dew” ([pdf]({LINK}))\n")
    moss.ok("site")
    body = moss.read("_site/NOTE-5.html").partition("<body")[2]
    assert body.count("Cushions drink dew") == 1
