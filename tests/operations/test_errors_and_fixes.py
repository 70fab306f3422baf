"""An error names the field at fault and carries its fix, so that nothing has to parse a message."""

from typing import get_args

import pytest
from support import TODAY, WHY

from record.model.errors import RecordError, UsageError
from record.model.fixes import REASON, Fix, OperationName, shell_command
from record.operations.combine import Combine
from record.operations.correct import Correct
from record.operations.fixing import operation_for
from record.operations.handedits import RecordEdits
from record.operations.new import New
from record.operations.rename import Rename
from record.operations.review import AddReview
from record.operations.set import Set
from record.operations.signoff import SignOff
from record.operations.transaction import transaction

CLAIM = {"statement": "So.", "strength": "weak"}


def run(folder, operation, *, date=TODAY, by=""):
    with transaction(folder.root, date, by, today=TODAY) as opened:
        return opened.run(operation)


def refusal(folder, operation, **options):
    with pytest.raises(RecordError) as raised:
        run(folder, operation, **options)
    return raised.value


def run_its_fix(folder, error, **answers):
    assert str(error).endswith(shell_command(error.fix))
    return run(folder, operation_for(error.fix, answers))


@pytest.mark.parametrize(
    ("operation", "field"),
    [
        (New("clam", "NOTE-4"), "kind"),
        (New("claim", "", CLAIM), "target"),
        (New("claim", "NOTE-9", CLAIM), "target"),
        (New("claim", "LIT-7", CLAIM), "target"),
        (New("claim", "NOTE-4", {"strength": "weak"}), "statement"),
        (New("claim", "NOTE-4", CLAIM | {"strength": "wek"}), "strength"),
        (New("claim", "NOTE-4", CLAIM | {"rests_on": "C9"}), "rests_on"),
        (New("claim", "NOTE-4", CLAIM | {"suport": "p. 3"}), "suport"),
        (New("claim", "NOTE-4", CLAIM, cite=True), "cite"),
        (New("claim", "NOTE-4", CLAIM, ready=True), "ready"),
        (New("bearing", "NOTE-4", {"row": 99, "role": "owns"}), "row"),
        (New("bearing", "NOTE-4", {"row": 12, "part": "P9", "role": "owns"}), "part"),
        (New("work", id="7"), "id"),
        (New("work", id="a b"), "id"),
        (Set("LIT-7.venue"), "value"),
        (Set("LIT-7.vneue", "Bryology"), "target"),
        (Set("LIT-9.venue", "Bryology"), "target"),
        (Set("LIT-7.doi", "no DOI"), "doi"),
        (Set("LIT-7.title", ""), "title"),
        (Set("LIT-7.venue", add=["Bryology"]), "add"),
        (Set("LIT-7.tags", remove=["moss"]), "remove"),
        (Correct("NOTE-4.C1", "error", " "), "why"),
        (Correct("NOTE-4.C1", "slip", "So."), "kind"),
        (Correct("NOTE-4.C9", "error", "So."), "target"),
        (Correct("NOTE-4", "error", "So."), "target"),
        (Correct("NOTE-4.C1", "error", "So.", source="NOTE-9"), "source"),
        (Correct("NOTE-4.C1", "error", "So.", was="thirty", now="ten"), "was"),
        (Correct("NOTE-4.C1", "error", "So.", was="twenty", now="twenty"), "now"),
        (Correct("NOTE-4.C1.strength", "error", "So.", now="firm"), "now"),
        (Correct("NOTE-4.C1.strength", "wording", "So.", now="weak"), "kind"),
        (Correct("ROW-12.P1.cites", "error", "So.", add=["LIT-7"]), "add"),
        (Correct("NOTE-4.C1.rests_on", "error", "So.", now="B1"), "rests_on"),
        (AddReview("NOTE-4.B1", "NOTE-4.C1", ""), "why"),
        (AddReview("NOTE-4.B9", "NOTE-4.C1", "So."), "target"),
        (AddReview("NOTE-4.B1", "NOTE-4.K9", "So."), "of"),
        (Rename("LIT-9", "LIT-10"), "old"),
        (Rename("LIT-7", "NOTE-9"), "new"),
        (Combine("NOTE-4", "LIT-7"), "old"),
        (Combine("LIT-7", "LIT-7"), "new"),
        (SignOff(["NOTE-4"]), "by"),
    ],
)
def test_an_error_about_an_argument_names_its_field(moss, operation, field):
    assert refusal(moss, operation).field == field


def test_an_error_about_the_date_or_the_contributor_names_that_field(moss):
    new_claim = New("claim", "NOTE-4", CLAIM)
    assert refusal(moss, new_claim, date="2020-01-01").field == "date"
    moss.append("record.yaml", "contributors: {ines: {}}\n")
    assert refusal(moss, new_claim, by="inez").field == "by"
    assert refusal(moss, SignOff(["NOTE-9"]), by="ines").field == "targets"


def test_recording_hand_edits_names_the_first_argument_that_it_lacks(moss):
    moss.commit().replace("NOTE-4", "twenty", "twelve")
    assert refusal(moss, RecordEdits()).field == "kind"
    assert refusal(moss, RecordEdits(kind="error")).field == "why"
    assert refusal(moss, RecordEdits(since="nowhere")).field == "since"


def test_setting_what_has_a_past_offers_the_correction(moss):
    error = refusal(moss, Set("NOTE-4.C1.statement", "It's less."))
    assert run_its_fix(moss, error, why="Misread.").corrections == ["NOTE-4.K1"]
    assert moss.json("show", "NOTE-4.C1")["statement"] == "It's less."


def test_emptying_what_has_a_past_offers_a_correction_that_empties_it(moss):
    error = refusal(moss, Set("LIT-7.published", ""))
    assert "--now ''" in str(error)
    run_its_fix(moss, error, why="Unknown.")
    assert "published" not in moss.entries()["LIT-7"]


def test_setting_an_id_offers_the_rename(moss):
    error = refusal(moss, Set("NOTE-4.id", "NOTE-5"))
    assert run_its_fix(moss, error, new="NOTE-5").new == "NOTE-5"


def test_withdrawing_a_field_offers_to_withdraw_its_item(moss):
    error = refusal(moss, Correct("NOTE-4.C1.support", "withdrawal", "No more."))
    run_its_fix(moss, error, why="No more.")
    assert not moss.json("show", "NOTE-4.C1")["live"]


def test_a_claim_on_an_unread_work_offers_to_start_a_note(moss):
    moss.add({"id": "LIT-8", "date": "2026-03-01", "title": "Ferns"})
    error = refusal(moss, New("claim", "LIT-8", CLAIM))
    note = run_its_fix(moss, error).id
    assert moss.entries()[note]["work"] == "LIT-8"


def test_a_correction_after_one_in_the_future_offers_to_mend_that_date(moss):
    moss.ok("correct", "NOTE-4.C1", "--now", "Less.", *WHY, "--date", "2962-01-01")
    correction = Correct("NOTE-4.C1", "error", "So.", now="More.")
    run_its_fix(moss, refusal(moss, correction), value="2026-04-01")
    assert run(moss, correction).corrections == ["NOTE-4.K2"]


def test_combining_a_work_into_a_draft_offers_the_other_way_round(moss):
    moss.add({"id": "LIT-8", "date": "2026-03-03", "draft": True})
    error = refusal(moss, Combine("LIT-7", "LIT-8"))
    assert run_its_fix(moss, error).new == "LIT-7"


def test_editing_an_entry_that_shares_its_id_offers_to_rename_the_other_file(moss):
    moss.write("notes/ferns.yaml", "id: LIT-7\ndate: 2026-03-09\ntitle: Ferns\n")
    error = refusal(moss, Set("LIT-7.venue", "Bryology"))
    run(moss, operation_for(error.fix, {"new": "LIT-8"}))
    assert moss.entries()["LIT-8"]["title"] == "Ferns"


def test_a_fix_is_refused_with_an_answer_missing_or_unknown():
    fix = Fix("AddReview", "Review", {"target": "ROW-12", "of": "NOTE-4.K1"}, {"why": REASON})
    assert operation_for(fix, {"why": "So."}) == AddReview("ROW-12", "NOTE-4.K1", "So.")
    for answers, field in [({}, "why"), ({"why": ""}, "why"), ({"why": "So.", "x": 1}, "x")]:
        with pytest.raises(UsageError) as raised:
            operation_for(fix, answers)
        assert raised.value.field == field


def test_every_operation_that_a_fix_can_name_is_known_but_the_merge():
    arguments = {
        "New": {"kind": "row"},
        "Set": {"target": "LIT-7.venue"},
        "Correct": {"target": "NOTE-4.C1", "kind": "error", "why": "So."},
        "AddReview": {"target": "ROW-12", "of": "NOTE-4.K1", "why": "So."},
        "RecordEdits": {"paths": ["notes"]},
        "Rename": {"old": "LIT-7", "new": "LIT-8"},
        "Combine": {"old": "LIT-7", "new": "LIT-8"},
        "SignOff": {"targets": ["NOTE-4"]},
    }
    assert {*arguments, "Merge"} == set(get_args(OperationName))
    for name, given in arguments.items():
        assert type(operation_for(Fix(name, "A fix", given))).__name__ == name
    with pytest.raises(UsageError, match="record merge"):
        operation_for(Fix("Merge", "Mend the merge"))
