"""A command changes what was meant and no more, and no word vanishes."""

import html

import pytest
from support import WHY


@pytest.mark.parametrize(
    "place",
    [
        "Table 2, row 12",
        "Tab. S1 (row 12)",
        "row 12 of Table 3",
        "row 12, column 2",
        "the matrix's row 12",
    ],
)
def test_a_row_of_a_table_is_no_mention(moss, place):
    moss.replace("NOTE-4", "between shoots.", f"between shoots, says {place}. So row 12 holds.")
    moss.replace("NOTE-4", "support: Table 2", "support: p. 3, row 12")
    moss.ok("rename", "ROW-12", "5")
    assert f"says {place}. So row 5 holds." in moss.read("NOTE-4") and "p. 3, row 12" in moss.read(
        "NOTE-4"
    )


def test_an_item_cannot_be_renamed(moss):
    moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY)
    before, result = moss.files(), moss.run("rename", "ROW-12.K1", "K9")
    assert (
        result.code == 2 and "only an entry can be renamed" in result.err and moss.files() == before
    )


@pytest.mark.parametrize(
    ("text", "was"),
    [
        ("120 times", "20 times"),
        ("0.20 g", "20 g"),
        ("20.5 g", "20"),
        ("-20 g", "20"),
        ("LIT-7", "7"),
        ("unsafe", "safe"),
    ],
)
def test_was_takes_whole_words_and_numbers(moss, text, was):
    moss.replace("NOTE-4", "twenty times", text)
    before, result = (
        moss.files(),
        moss.run("correct", "NOTE-4.C1", "--was", was, "--now", "12", *WHY),
    )
    assert result.code == 1 and "is only part of" in result.err and moss.files() == before


@pytest.mark.parametrize(
    ("text", "was", "result"),
    [("120 or 20", "20", "120 or 12"), ("苔は二十倍", "二十", "苔は12倍")],
)
def test_was_finds_the_whole_one(moss, text, was, result):
    moss.replace("NOTE-4", "twenty times", text)
    moss.ok("correct", "NOTE-4.C1", "--was", was, "--now", "12", *WHY)
    assert (
        result in moss.read("NOTE-4")
        and text in moss.ok("show", "NOTE-4.C1", "--as-of", "2026-04-01").out
    )


@pytest.mark.parametrize(
    "call",
    [
        ["ROW-12.P1.cites", "--was", "LIT-7", "--now", ""],
        ["NOTE-4.C1.support"],
        ["NOTE-4.C1", "--now", "Less."],
    ],
)
def test_withdrawing_a_field_does_not_withdraw_its_item(moss, call):
    before, result = (
        moss.files(),
        moss.run("correct", *call, "--kind", "withdrawal", "--why", "No more."),
    )
    assert result.code == 2 and "would take all of" in result.err and moss.files() == before


@pytest.mark.parametrize("new", ["LIT-lichen", "LIT-70"])
def test_a_stored_correction_within_an_id_neither_blocks_a_rename_nor_changes_the_past(moss, new):
    moss.add({"id": "LIT-6", "date": "2026-03-01", "title": "Ferns"})
    moss.replace("NOTE-4", "measured here", "as in LIT-7")
    moss.append(
        "NOTE-4",
        "corrections: [{id: K1, date: 2026-04-01, target: B1.text, kind: wording, was: 6, now: 7, why: x}]",
    )
    moss.commit().ok("rename", "LIT-7", new)
    assert (
        moss.json("show", "NOTE-4.B1", "--as-of", "2026-03-31")["text"]
        == "The mechanism is as in LIT-6."
    )
    assert moss.silent() == [] and f"work: {new}" in moss.read("NOTE-4")


@pytest.mark.parametrize(
    "text", [">50% of roofs leak", "# of samples", "[Smith]: wrong", "- 5 degrees", "1990. A year"]
)
def test_a_leading_sign_is_kept(moss, text):
    entry = moss.entries()["NOTE-4"]
    entry["claims"][0]["statement"] = text
    entry["sections"]["Key insight"] = f"First.\n\n{text}\n\n> A quotation.\n\n```\n{text}\n```\n"
    moss.add(entry)
    page = moss.ok("render", "--note", "NOTE-4", "--format", "html").out
    assert (
        html.unescape(page).count(text) == (2 if text[0] in "-1" else 3) and "<blockquote>" in page
    )
