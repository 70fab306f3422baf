"""The act of judging a work against a part, through the desk's service."""

import shutil

import pytest
from support import TODAY, Folder

from record.model.errors import RecordError
from record.operations.versions import VersionConflict
from record.service.desk import cell, compare, readings
from record.service.desk.changing import Reason, ReasonNeeded
from record.service.desk.session import Desk
from record.service.desk.suggestions import OfIdea, suggest

RECOVERY = "A dried cushion regains its full capacity to store water within one day of rain."
BETWEEN_SHOOTS = "Four fifths of the water is held between the shoots, by capillary action"


@pytest.fixture
def desk(practice):
    return Desk(practice.commit().root, "you")


def judge(desk, work, part, role, **more):
    """Opens the cell, and presses the role."""
    opened = cell.open_cell(desk, cell.OfCell(work, part))
    request = cell.Judgement(work=work, part=part, role=role, based_on=opened.versions, **more)
    return cell.judge(desk, request)


def bearing(folder, note, number):
    return folder.entries()[note]["bearings"][number - 1]


def corrections(folder, entry):
    listed = folder.entries()[entry].get("corrections", [])
    return [(correction["target"], correction["kind"]) for correction in listed]


def test_one_act_writes_what_three_commands_do_and_is_undone_as_one(practice, desk, tmp_path):
    by_command = Folder(shutil.copytree(practice.root, tmp_path / "by command"))
    before = practice.files()

    judge(desk, "LIT-3", "ROW-1.P3", "owns", quote=RECOVERY, support="p. 2", depth="skim")
    for arguments in (
        ("note", "--work", "LIT-3", "--depth", "skim", "--ready"),
        ("claim", "NOTE-3", "--quote", RECOVERY, "--support", "p. 2"),
        ("bearing", "NOTE-3", "--part", "ROW-1.P3", "--role", "owns", "--rests-on", "C1", "--cite"),
    ):
        by_command.ok("new", *arguments, "--by", "you")

    assert practice.files() == by_command.files()
    assert practice.silent() == []
    assert practice.errors() == []
    desk.undo()
    assert practice.files() == before


def test_it_needs_no_paper_and_asks_how_much_was_read_only_once(practice, desk):
    with pytest.raises(RecordError) as refusal:
        judge(desk, "LIT-4", "ROW-1.P2", "absent")
    assert refusal.value.field == "depth"

    judge(desk, "LIT-4", "ROW-1.P2", "absent", depth="abstract")
    assert not cell.open_cell(desk, cell.OfCell("LIT-4", "ROW-1.P3")).asks_depth
    judge(desk, "LIT-4", "ROW-1.P3", "absent")
    note = practice.entries()["NOTE-3"]
    assert (note["depth"], len(note["bearings"]), "claims" in note) == ("abstract", 2, False)
    assert corrections(practice, "ROW-1") == []


def test_a_person_does_not_take_on_an_agents_depth_of_reading(practice, desk):
    agents_note = practice.entries()["NOTE-2"]
    judge(desk, "LIT-2", "ROW-1.P3", "absent", depth="skim")
    assert practice.entries()["NOTE-2"] == agents_note
    assert practice.entries()["NOTE-3"]["depth"] == "skim"


def test_words_that_a_claim_quotes_are_not_filed_again(practice, desk):
    judge(desk, "LIT-1", "ROW-1.P2", "supports", quote=BETWEEN_SHOOTS)
    assert bearing(practice, "NOTE-1", 4)["rests_on"] == ["C2"]
    assert len(practice.entries()["NOTE-1"]["claims"]) == 3


def test_a_judgement_of_today_changes_with_no_question(practice, desk):
    judge(desk, "LIT-3", "ROW-1.P3", "absent", depth="skim")
    judge(desk, "LIT-3", "ROW-1.P3", "precedes")
    assert [link["role"] for link in practice.entries()["NOTE-3"]["bearings"]] == ["precedes"]
    assert corrections(practice, "NOTE-3") == []
    assert practice.entries()["ROW-1"]["parts"][2]["cites"] == ["LIT-3"]
    assert not judge(desk, "LIT-3", "ROW-1.P3", "precedes").has_changed


def test_changing_an_old_judgement_asks_why_and_is_a_correction(practice, desk):
    before = practice.files()
    words = "Dense cushions hold the most."
    with pytest.raises(ReasonNeeded):
        judge(desk, "LIT-1", "ROW-1.P1", "precedes", quote=words)
    assert practice.files() == before

    reason = Reason("Only in the laboratory.", "error")
    judged = judge(desk, "LIT-1", "ROW-1.P1", "precedes", quote=words, reason=reason)
    assert bearing(practice, "NOTE-1", 1)["rests_on"] == ["C4"]
    assert corrections(practice, "NOTE-1") == [("B1.role", "error"), ("B1.rests_on", "error")]
    assert "the part “Moss stores many times its own mass in water.”" in judged.consequences.names
    assert practice.silent() == []


def test_more_evidence_and_a_sharper_role_are_new_knowledge(practice, desk):
    judge(desk, "LIT-1", "ROW-1.P1", "owns", quote=BETWEEN_SHOOTS)
    judge(desk, "LIT-2", "ROW-2.P1", "absent")
    assert bearing(practice, "NOTE-1", 1)["rests_on"] == ["C1", "C2"]
    assert corrections(practice, "NOTE-1") == [("B1.rests_on", "clarification")]
    assert corrections(practice, "NOTE-2") == [("B2.role", "clarification")]
    assert practice.stale() == set()
    assert practice.silent() == []


def test_a_judgement_that_came_meanwhile_is_not_overwritten(practice, desk):
    opened = cell.open_cell(desk, cell.OfCell("LIT-2", "ROW-1.P3"))
    flags = ("--part", "ROW-1.P3", "--role", "absent", "--by", "assistant")
    practice.ok("new", "bearing", "NOTE-2", *flags)
    request = cell.Judgement(work="LIT-2", part="ROW-1.P3", role="owns", based_on=opened.versions)
    with pytest.raises(VersionConflict):
        cell.judge(desk, request)
    assert bearing(practice, "NOTE-2", 3)["role"] == "absent"


def test_a_judgement_of_a_whole_idea_is_not_left_to_contradict_that_of_a_part(practice):
    whole = {"id": "B1", "row": 2, "role": "owns"}
    note = {"id": "NOTE-3", "date": TODAY, "by": "you", "work": "LIT-5", "depth": "full"}
    practice.add({**note, "bearings": [whole]})
    desk = Desk(practice.root, "you")
    with pytest.raises(RecordError, match="the whole idea"):
        judge(desk, "LIT-5", "ROW-2.P2", "absent")
    readings.drop_item(desk, readings.DropItem(item="NOTE-3.B1"))
    judge(desk, "LIT-5", "ROW-2.P2", "absent")
    assert bearing(practice, "NOTE-3", 1)["part"] == "P2"


def test_an_idea_with_no_parts_is_judged_as_a_whole(practice):
    row = {"id": "ROW-3", "date": TODAY, "by": "you", "title": "Moss on slate", "verdict": "open"}
    practice.add(row)
    desk = Desk(practice.root, "you")
    judge(desk, "LIT-6", "ROW-3", "owns", depth="full")
    grid = compare.browse(desk, compare.Browse(row="ROW-3")).grid
    assert [part.state for part in grid.parts] == ["owned"]
    assert practice.entries()["ROW-3"]["cites"] == ["LIT-6"]


def test_each_work_is_in_the_grid_or_is_suggested_and_the_likeliest_come_first(desk):
    grid = compare.browse(desk, compare.Browse(row="ROW-2")).grid
    desk.indexer.start(desk.service)
    desk.indexer.wait(120)
    suggestions = suggest(desk, OfIdea("ROW-2"))
    in_the_grid = [line.work.id for line in grid.lines]
    suggested = {work.line.work.id: work.likely_for for work in suggestions.works}
    assert in_the_grid == ["LIT-1", "LIT-2"]
    assert sorted(suggested) == ["LIT-3", "LIT-4", "LIT-5", "LIT-6"]
    assert "ROW-2.P1" in suggested["LIT-5"]
    assert suggested["LIT-6"] == []
    assert "There is no paper to search for Orsk 2001." in suggestions.not_searched


def test_a_credit_is_named_by_author_or_title_and_makes_no_owner(practice, desk):
    judge(desk, "LIT-3", "ROW-2.P1", "related", depth="skim", credits="orsk 2001")
    judge(desk, "LIT-3", "ROW-2.P1", "related", credits="slate")
    judge(desk, "LIT-3", "ROW-2.P1", "related", credits="Life of Walls")

    assert bearing(practice, "NOTE-3", 1)["credits"] == ["LIT-4", "LIT-6"]
    opened = cell.open_cell(desk, cell.OfCell("LIT-3", "ROW-2.P1"))
    assert opened.judgements[0].credits == ["Orsk 2001", "Hale 1987"]
    assert opened.parts[0].state == "credited"


@pytest.mark.parametrize(
    ("typed", "said"),
    [("Darwin", "add it there first"), ("Marsh", "no other work"), ("moss", "add a word")],
)
def test_a_credit_that_names_no_single_other_work_is_refused(practice, desk, typed, said):
    before = practice.files()
    with pytest.raises(RecordError, match=said) as refusal:
        judge(desk, "LIT-3", "ROW-2.P1", "related", depth="skim", credits=typed)
    assert refusal.value.field == "credits"
    assert practice.files() == before
