"""Removing what was filed by a slip."""

import shlex

import pytest
from support import TODAY, WHY

import record

NEW_CLAIM = ("new", "claim", "NOTE-4", "--statement", "Filed by a slip.", "--strength", "weak")


def withdraw_as_told(folder, refusal):
    call = refusal.err.partition("run: record ")[2].replace("…", "A slip.")
    folder.ok(*shlex.split(call))


@pytest.mark.parametrize("in_git", [False, True])
def test_removing_todays_item_prints_it_and_leaves_the_file_as_it_was(moss, in_git):
    before = moss.files()
    if in_git:
        moss.commit()
    moss.ok("new", "erratum", "NOTE-4", "--text", "A sign is dropped.")

    result = moss.ok("remove", "note-4.e1")

    assert "Removed NOTE-4.E1" in result.out
    assert "text: A sign is dropped." in result.out
    assert moss.files() == before


def test_removing_an_entry_gives_its_whole_file_and_a_dry_run_keeps_it(moss):
    text = f"# My aside.\nid: ROW-3\ndate: {TODAY}\ntitle: A slip\nverdict: open\n"
    moss.add(text)

    assert "-title: A slip" in moss.json("remove", "ROW-3", "--dry-run")["diff"]
    result = moss.json("remove", "ROW-3")

    assert result["text"] == text
    assert result["files"] == ["notes/ROW-3.yaml"]
    assert not moss.path("ROW-3").exists()


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("ref", ["NOTE-4.B1", "ROW-12.P2", "NOTE-4"])
def test_what_has_a_past_stays_and_its_withdrawal_works(moss, ref, in_git):
    if in_git:
        moss.commit()
    before = moss.files()

    refusal = moss.run("remove", ref)

    assert refusal.code == 1
    assert f"{ref} has a past" in refusal.err
    assert moss.files() == before
    withdraw_as_told(moss, refusal)
    assert "withdrawn" in moss.json("show", ref)["marks"]
    assert "withdrawn already" in moss.run("remove", ref).err


def test_in_git_a_backdated_item_can_be_removed_until_it_is_committed(moss):
    moss.commit()
    moss.ok(*NEW_CLAIM, "--date", "2026-03-06")
    moss.ok("remove", "NOTE-4.C2")

    moss.ok(*NEW_CLAIM, "--date", "2026-03-06")
    moss.commit()
    assert moss.run("remove", "NOTE-4.C2").code == 1


@pytest.mark.parametrize(
    ("naming", "namer"),
    [
        (["new erratum NOTE-4 --rests-on C2"], "NOTE-4.E1"),
        (["set LIT-7.summary 'See NOTE-4.C2.'"], "LIT-7"),
        (["correct NOTE-4.C2 --now Mended. --kind wording --why Typo."], "NOTE-4.K1"),
        (
            [
                "new part ROW-12 --statement Too. --rests-on NOTE-4.C2",
                "correct ROW-12.P3.rests_on --remove NOTE-4.C2 --kind error --why No.",
            ],
            "ROW-12.K1",
        ),
        (
            [
                "new notice LIT-7 --kind concern",
                "review NOTE-4.C2 --of LIT-7.N1 --why Holds.",
            ],
            "a review in NOTE-4",
        ),
    ],
)
def test_what_is_named_stays_and_its_withdrawal_works(moss, naming, namer):
    moss.ok(*NEW_CLAIM)
    for command in naming:
        moss.ok(*shlex.split(command))

    refusal = moss.run("remove", "NOTE-4.C2")

    assert f"NOTE-4.C2 is named by {namer}," in refusal.err
    withdraw_as_told(moss, refusal)


def test_a_file_with_errors_that_may_name_an_entry_keeps_it(moss):
    moss.ok("new", "work", "--title", "Ferns", "--ready")
    moss.write("NOTE-9", "id: NOTE-9\nwork: LIT-8\nclaims: [\n")
    assert "notes/NOTE-9.yaml" in moss.run("remove", "LIT-8").err


@pytest.mark.parametrize("in_git", [False, True])
def test_todays_correction_stays_if_it_holds_an_earlier_days_value(moss, in_git):
    if in_git:
        moss.commit()
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.ok("correct", "NOTE-4.B1", "--kind", "withdrawal", "--why", "A slip.")

    assert moss.run("remove", "NOTE-4.K1").code == 1
    revived = moss.json("remove", "NOTE-4.K2")
    assert "NOTE-4.B1" in [stale["id"] for stale in revived["stale"]]


def test_the_next_item_with_that_id_inherits_no_signoff_allowance_or_review(moss):
    moss.append("record.yaml", "contributors: {ana: {name: Ana}, bot: {agent: true}}\n")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY, "--by", "ana")
    moss.ok(*NEW_CLAIM, "--by", "bot")
    moss.ok(*NEW_CLAIM, "--by", "bot")
    moss.ok(*NEW_CLAIM, "--rests-on", "C1", "--by", "ana")
    moss.ok("signoff", "NOTE-4.C2", "NOTE-4.C3", "--by", "ana")
    moss.ok("set", "NOTE-4.allow.quote-not-found C2", "A scan.", "--by", "ana")

    also = moss.json("remove", "NOTE-4.C2", "--by", "ana")["also"]
    assert "unchecked" not in moss.json("show", "NOTE-4.C3")["marks"]
    also += moss.json("remove", "NOTE-4.C3", "--by", "ana")["also"]
    also += moss.json("remove", "NOTE-4.C4", "--by", "ana")["also"]

    assert len(also) == 4
    assert "A scan." in also[0]
    assert moss.entries()["NOTE-4"].keys().isdisjoint({"signoffs", "allow", "reviews"})


def test_a_transaction_can_remove_what_it_made_and_use_the_id_again(moss):
    moss.ok("new", "row", "--title", "A slip", "--verdict", "open", "--ready")

    with record.transaction(moss.root, date="2026-03-09") as edit:
        assert edit.remove(edit.new("row", title="Another", verdict="open", ready=True)) == "ROW-14"
        edit.remove("ROW-13")
        edit.new("row", title="Right", verdict="open", ready=True)

    assert list(moss.files("notes/rows")) == ["ROW-13.yaml"]
    assert moss.entries()["ROW-13"]["title"] == "Right"


def test_a_section_is_not_removed_and_the_call_that_takes_it_out_works(moss):
    refusal = moss.run("remove", "NOTE-4.key-insight")

    assert refusal.code == 2
    withdraw_as_told(moss, refusal)
    assert "sections" not in moss.entries()["NOTE-4"]


def test_an_agent_removes_only_its_own_unchecked_work_and_is_given_the_withdrawal(moss):
    moss.append("record.yaml", "contributors: {ana: {name: Ana}, bot: {agent: true}}\n")
    moss.ok(*NEW_CLAIM, "--by", "ana")
    moss.ok(*NEW_CLAIM, "--by", "bot")
    moss.ok(*NEW_CLAIM, "--by", "bot")
    moss.ok("signoff", "NOTE-4.C3", "--by", "ana")

    moss.ok("remove", "NOTE-4.C4", "--by", "bot")

    for ref in ("NOTE-4.C2", "NOTE-4.C3"):
        refusal = moss.run("remove", ref, "--by", "bot")
        assert "only a person may remove" in refusal.err
        assert f"record correct {ref} --kind withdrawal" in refusal.err
