"""What a row tells a reader about who had each part first."""

import html
import re

import pytest
from sites import built
from support import NOTE

UNREAD_WORK = {"id": "LIT-2", "date": "2026-03-02", "title": "Bog water", "authors": ["Oke, Tola"]}


def only_row(folder):
    (row,) = folder.json("render")["rows"]
    return row


def answers(folder):
    return [part["full"]["text"] for part in only_row(folder)["answer"]["parts"]]


def test_each_part_has_its_own_answer(moss):
    assert answers(moss) == [
        "First in Vale & de la Torre 2019 (LIT-7). "
        "It was read in full, and the finding rests on 1 claim, graded moderate.",
        "Not looked into.",
    ]


def test_a_part_with_no_owner_says_how_many_works_were_compared(moss):
    bearing = ["--row", "12", "--part", "P2", "--role", "precedes", "--text", "Slower."]
    moss.ok("new", "bearing", "NOTE-4", *bearing)
    assert answers(moss)[1].startswith("Not in the 1 work compared.")


@pytest.mark.parametrize(
    ("published", "opening", "ending"),
    [
        ("2001", "First among the works read", "is cited but unread, and earlier."),
        ("2019", "First among the works read", "is cited but unread, and may be earlier."),
        ("2022", "First in", "graded moderate."),
    ],
)
def test_first_is_qualified_by_an_unread_work_that_may_be_earlier(moss, published, opening, ending):
    moss.add(UNREAD_WORK | {"published": published})
    moss.replace("ROW-12", "[LIT-7]", "[LIT-7, LIT-2]")
    answer = answers(moss)[0]
    assert answer.startswith(opening)
    assert answer.endswith(ending)


def test_dates_too_coarse_to_order_leave_two_works_first(moss):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\npublished: 2019\n")
    moss.add(NOTE.replace("NOTE-4", "NOTE-5").replace("LIT-7", "LIT-8"))
    assert only_row(moss)["parts"][0]["first"] == ["LIT-8", "LIT-7"]
    moss.replace("LIT-8", "2019", "2020")
    assert only_row(moss)["parts"][0]["first"] == ["LIT-7"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "latex", "csv"])
def test_the_map_answers_part_by_part_in_every_format(example, form):
    output = example.ok("render", "--format", form).out
    text = " ".join(html.unescape(output).split())
    for words in ("Raginsky 2017", "Zou 2015", "McCandlish", "works compared", "disagrees"):
        assert words in text
    assert "nobody owns" not in text


def test_a_retracted_first_owner_is_marked_and_the_row_says_what_to_look_at(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    answer = only_row(moss)["answer"]
    assert "[retracted]" in answer["parts"][0]["brief"]["text"]
    assert re.search(
        "retracted, as recorded on 2026-04-01.*Look again at P1", answer["again"][-1]["text"]
    )
    map_table = re.search("(?s)<tbody.*?</table", built(moss)["index.html"])[0]
    assert "retracted" in map_table
