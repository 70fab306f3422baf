"""`record new`."""

from shlex import split

import pytest
from samples import AWKWARD
from support import NOTE, TODAY, Folder


@pytest.mark.parametrize("text", AWKWARD)
def test_any_text_given_to_new_or_set_comes_back_as_typed(moss, text):
    claim = moss.json("new", "claim", "NOTE-4", "--statement", text, "--strength", "Weak")["id"]
    assert claim == "NOTE-4.C2"
    assert moss.json("show", claim)["statement"] == text
    head, tail = NOTE.split("bearings:")
    assert moss.read("NOTE-4").startswith(head)
    assert moss.read("NOTE-4").endswith(tail)

    end_of_options = ["--"] if text in ("--date", "-h") else []
    moss.ok("set", "NOTE-4.C1.support", *end_of_options, text)
    moss.ok("new", "work", "--title", text, "--id", "x")
    assert moss.json("show", "NOTE-4.C1")["support"] == text
    assert moss.json("show", "LIT-x")["title"] == text
    assert moss.findings() == []


def test_a_reading_filed_by_command_passes_the_guard(moss):
    moss.commit()
    for command in [
        "new work --title Ferns --authors 'Ode, Ana; Li Wei' --published 'May 2012'"
        " --doi https://doi.org/10.5555/f.1 --ready",
        "new note --work 10.5555/F.1 --depth full --tags 'a, b' --ready",
        "new claim NOTE-5 --statement So. --strength weak --own --rests-on NOTE-4.C1",
        "new erratum NOTE-5 --text 'A slip.' --where 'eq. 3' --rests-on c1",
        "new bearing NOTE-5 --row 12 --part P1 --role owns --rests-on C1 --cite",
    ]:
        moss.ok(*split(command))
    new_part = moss.ok(*split("new part 12 --statement 'Ferns too.' --cites vale2019water"))
    assert new_part.out == "ROW-12.P3\n"
    assert moss.silent() == []
    assert moss.findings() == []

    part = moss.json("show", "ROW-12")["parts"][0]
    assert part["cites"] == ["LIT-7", "LIT-8"]
    assert part["first"] == ["LIT-8"]
    assert moss.json("show", "ROW-12.P1", "--as-of", "2026-04-01")["cites"] == ["LIT-7"]
    note = moss.json("show", "NOTE-5")
    assert note["tags"] == ["a", "b"]
    assert note["claims"][0]["own"] is True
    assert note["claims"][0]["date"] == TODAY
    assert moss.json("show", "LIT-8")["people"] == "Ana Ode, Li Wei"


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("claim NOTE-4 --strength weak", "needs --statement or --quote"),
        ("bearing NOTE-4 --row 12", "needs --role; --role is owns, precedes"),
        ("claim NOTE-4 --statement x --strength wek", "did you mean weak"),
        ("claim NOTE-4 --statment x", "has no --statment; did you mean --statement?"),
        ("claim LIT-7 --statement x --strength weak", "name NOTE-4"),
        ("claim NOTE-4 --statement x --strength weak --rests-on C9", "did you mean NOTE-4.C1"),
        ("claim NOTE-4 --statement x --strength weak --disputes LIT-7", "--disputes takes a claim"),
        ("claim NOTE-4 --statement x --strength weak --date 2020-01-01", "filed on 2026-03-05"),
        ("claim NOTE-4 --statement LIT-99 --strength weak", "there is no LIT-99"),
        ("bearing NOTE-4 --row 12 --part P9 --role owns", "there is no ROW-12.P9"),
        ("note --ready --work LIT-7", "needs --depth"),
        ("clam NOTE-4", "did you mean claim"),
    ],
)
def test_a_bad_call_of_new_writes_nothing_and_names_the_cure(moss, arguments, cure):
    before = moss.files()
    result = moss.run("new", *split(arguments))
    assert result.code != 0
    assert cure in result.err
    assert moss.files() == before


def test_the_next_number_is_free_on_every_branch(moss):
    moss.commit().git("switch", "-c", "side")
    moss.write("notes/any name.yaml", "id: LIT-20\naliases: [LIT-30]\ndraft: true\n")
    moss.commit().git("switch", "main")
    moss.git("update-ref", "refs/remotes/origin/side", "side")
    moss.git("branch", "-D", "side")
    assert moss.json("new", "work")["id"] == "LIT-31"


def test_the_next_number_is_free_in_every_worktree(moss, tmp_path):
    moss.commit().git("worktree", "add", "--detach", tmp_path / "other")
    assert Folder(tmp_path / "other").json("new", "row")["id"] == "ROW-13"
    assert moss.json("new", "row")["id"] == "ROW-14"
