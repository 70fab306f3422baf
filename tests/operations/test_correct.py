"""`record correct` changes what was meant, and no other byte."""

from shlex import split

import pytest
from support import NOTE, WHY

DATED_WHY = (*WHY, "--date", "2026-04-10")
TWENTY_TO_TWELVE = (*split("correct NOTE-4.C1.statement --was twenty --now twelve"), *DATED_WHY)
RECORDED = """\
corrections:
  - id: K1
    date: 2026-04-10
    target: C1.statement
    kind: error
    was: twenty
    now: twelve
    why: Misread.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_correction_keeps_the_files_encoding_line_ends_and_mode(moss, encoding, newline):
    path = moss.write("NOTE-4", NOTE.replace("\n", newline).encode(encoding))
    path.chmod(0o640)
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in moss.ok(*TWENTY_TO_TWELVE).out
    expected = NOTE.replace("twenty", "twelve") + RECORDED
    assert path.read_bytes() == expected.replace("\n", newline).encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_passage_is_widened_until_it_can_be_placed(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "water", *WHY)
    moss.ok("correct", "NOTE-4.C1", "--was", "dry", "--now", "", *WHY)
    first, second = moss.entries()["NOTE-4"]["corrections"]
    assert (first["was"], first["now"]) == ("hold twenty", "hold water")
    assert (second["was"], second["now"]) == ("their dry", "their")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("NOTE-4.C1 --was thirty --now x", 1, "is not there"),
        ("NOTE-4.C1 --was t --now x", 1, "more than once"),
        ("NOTE-4.C1.strength --now firm", 1, "not allowed"),
        ("NOTE-4.C1.strength --was weak --now strong", 1, "the value is moderate"),
        ("NOTE-4.C1 --now 'See LIT-99.'", 1, "there is no LIT-99"),
        ("NOTE-4.C1.rests_on --now B1", 1, "circle"),
        ("NOTE-4.C1 --now ''", 1, "`statement` is missing"),
        ("NOTE-4.C1 --now Earlier. --date 2026-04-09", 1, "last corrected on 2026-04-10"),
        ("NOTE-4.B1 --now Early. --date 2026-01-01", 1, "before its target"),
        ("NOTE-4.C9 --now x", 2, "not a place"),
        ("NOTE-4.C1 --now x --source NOTE-9", 2, "there is no NOTE-9"),
    ],
)
def test_a_refused_correction_writes_nothing(moss, arguments, code, words):
    moss.ok(*TWENTY_TO_TWELVE)
    before = moss.files()
    result = moss.run("correct", *DATED_WHY, *split(arguments))
    assert result.code == code
    assert words in result.err
    assert moss.files() == before


def test_a_single_correction_that_stood_for_a_list_gains_a_second(moss):
    moss.append(
        "NOTE-4",
        """\
        corrections:
          id: K1
          date: 2026-04-01  # first
          target: C1
          kind: clarification
          why: So.
        """,
    )
    moss.ok(*TWENTY_TO_TWELVE)
    corrections = moss.entries()["NOTE-4"]["corrections"]
    assert [correction["id"] for correction in corrections] == ["K1", "K2"]
    assert "# first" in moss.read("NOTE-4")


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
def test_a_passage_that_cuts_a_word_number_or_id_is_refused(moss, text, was):
    moss.replace("NOTE-4", "twenty times", text)
    before = moss.files()
    result = moss.run("correct", "NOTE-4.C1", "--was", was, "--now", "12", *WHY)
    assert result.code == 1
    assert "is only part of" in result.err
    assert moss.files() == before


@pytest.mark.parametrize(
    ("text", "was", "corrected"),
    [("120 or 20", "20", "120 or 12"), ("苔は二十倍", "二十", "苔は12倍")],
)
def test_a_passage_is_taken_where_it_is_whole_words(moss, text, was, corrected):
    moss.replace("NOTE-4", "twenty times", text)
    moss.ok("correct", "NOTE-4.C1", "--was", was, "--now", "12", *WHY)
    assert corrected in moss.read("NOTE-4")
    assert text in moss.ok("show", "NOTE-4.C1", "--as-of", "2026-04-01").out


@pytest.mark.parametrize(
    "arguments",
    ["ROW-12.P1.cites --was LIT-7 --now ''", "NOTE-4.C1.support", "NOTE-4.C1 --now Less."],
)
def test_withdrawing_a_field_does_not_withdraw_its_item(moss, arguments):
    before = moss.files()
    result = moss.run("correct", *split(arguments), "--kind", "withdrawal", "--why", "No more.")
    assert result.code == 2
    assert "would take all of" in result.err
    assert moss.files() == before
