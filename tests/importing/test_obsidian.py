"""Importing the notes that Obsidian's plugins and Zotero write."""

import pytest
from imports import counts, import_file, import_path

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
        "> [!note] Page 3\n>\n> Moss holds water\n>\n> A “key” point\n> ^WXYZ6789aABCD2345p9",
    ],
)
def test_an_annotation_becomes_a_claim(moss, annotation):
    import_file(moss, "@vale2019water.md", f"# Moss\n\n## Annotations\n\n{annotation}\n")

    (claim,) = moss.entries()["NOTE-5"]["claims"]
    assert (claim["quote"], claim["support"]) == ("Moss holds water", "p. 3")
    assert (claim["statement"], claim["strength"]) == ("A “key” point", "ungraded")


def test_callouts_and_links_to_zotero_become_plain_markdown(moss):
    text = f"## Mine\n\n> [!tip]- My view\n> See [the paper]({LINK}).\n\n```\n> [!tip]\n```\n"
    import_file(moss, "@vale2019water.md", text)

    note = moss.entries()["NOTE-5"]
    assert note["sections"]["Mine"] == "> **My view**\n>\n> See the paper.\n\n```\n> [!tip]\n```\n"
    assert note["extra"]["comments"] == [LINK]
    assert "claims" not in note
