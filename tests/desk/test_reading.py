"""Writing notes on a work and reading its paper, through the desk's service."""

import shutil

import pytest

from record.operations.versions import VersionConflict
from record.service.desk import cell, read, viewer
from record.service.desk.changing import ReasonNeeded
from record.service.desk.folders import FolderNotAllowed
from record.service.desk.session import Desk

OLD_NOTE = {
    "id": "NOTE-3",
    "date": "2026-03-10",
    "by": "you",
    "work": "LIT-3",
    "depth": "skim",
    "claims": [{"id": "C1", "statement": "Moss recovers.", "strength": "ungraded"}],
}


def change_note(desk, work, **values):
    (note,) = read.open_work(desk, read.OfWork(work)).notes
    return read.change_note(desk, read.ChangeNote(work=work, values=values, based_on=note.versions))


def test_a_first_grade_and_a_deeper_reading_ask_nothing_but_their_reverse_does(practice):
    practice.add(OLD_NOTE)
    desk = Desk(practice.commit().root, "you")
    read.change_claim(desk, read.ChangeClaim(claim="NOTE-3.C1", values={"strength": "strong"}))
    change_note(desk, "LIT-3", depth="full")
    kinds = [correction["kind"] for correction in practice.entries()["NOTE-3"]["corrections"]]
    assert kinds == ["clarification", "clarification"]
    assert practice.silent() == []

    with pytest.raises(ReasonNeeded):
        read.change_claim(desk, read.ChangeClaim(claim="NOTE-1.C2", values={"strength": "weak"}))
    with pytest.raises(ReasonNeeded):
        change_note(desk, "LIT-1", depth="skim")


def test_a_first_summary_does_not_overwrite_one_that_came_meanwhile(practice):
    desk = Desk(practice.root, "you")
    first = read.ChangeNote(work="LIT-3", values={"summary": "From one tab.", "depth": "skim"})
    second = read.ChangeNote(work="LIT-3", values={"summary": "From another.", "depth": "skim"})
    read.change_note(desk, first)
    with pytest.raises(VersionConflict):
        read.change_note(desk, second)
    assert practice.entries()["NOTE-3"]["summary"] == "From one tab."


def test_nothing_of_a_paper_outside_the_record_is_given_until_its_folder_is_allowed(
    practice, tmp_path
):
    outside = shutil.move(practice.path("papers/marsh2012.pdf"), tmp_path / "marsh.pdf")
    practice.ok("set", "LIT-3.file", outside, "--by", "you")
    desk = Desk(practice.root, "you")
    for call, request in (
        (viewer.paper, viewer.OfWork("LIT-3")),
        (viewer.page, viewer.OfPage("LIT-3", 1)),
        (viewer.picture, viewer.OfPage("LIT-3", 1)),
        (viewer.places_of, viewer.Quotations("LIT-3", [viewer.Quotation("moss")])),
        (viewer.find_words, viewer.Sought("LIT-3", "moss")),
        (cell.passages, cell.OfCell("LIT-3", "ROW-1.P3")),
    ):
        with pytest.raises(FolderNotAllowed):
            call(desk, request)
    desk.folders.allow(tmp_path)
    assert viewer.paper(desk, viewer.OfWork("LIT-3")).labels == ["1", "2"]


def test_words_that_occur_twice_are_marked_on_the_page_that_the_claim_names(practice):
    desk = Desk(practice.root, "you")
    words = "its dry mass in water"
    quotations = [viewer.Quotation(words), viewer.Quotation(words, "Table 1, p. 2")]
    places = viewer.places_of(desk, viewer.Quotations("LIT-1", quotations))
    assert [spans[0].page for spans in places] == [1, 2]
