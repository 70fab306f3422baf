"""What follows from the declaration of a link field, with no other code."""

import pytest
from contributors import AS_AGENT, SETTINGS
from support import WHY

from record.model.entries import Note, Row, Work
from record.model.fields import Many, Reference
from record.model.items import Bearing, Claim, Part
from record.model.registry import Registry
from record.model.traits import FIXED, GUARDED, PUBLIC, ChallengeKind, Link, field

REBUTTAL = ChallengeKind("rebuttal", "is rebutted", mark="rebutted", verb="rebuts")
REBUTS = Link(to=("claim",), label="argues against", challenge=REBUTTAL)
# The formats in which `render` shows a row in words.
FORMATS = ["text", "markdown", "pandoc", "html", "latex"]


def link_field(link):
    return field("For this test.", PUBLIC | GUARDED, default=(), link=link)


class ClaimWithMore(Claim):
    rebuts: Many[Reference] = link_field(REBUTS)


class BearingWithMore(Bearing):
    rebuts: Many[Reference] = link_field(REBUTS)


class PartWithMore(Part):
    rebuts: Many[Reference] = link_field(REBUTS)


class NoteWithMore(Note):
    claims: Many[ClaimWithMore] = field("Claims.", FIXED, default=())
    bearings: Many[BearingWithMore] = field("Bearings.", FIXED, default=())
    rebuts: Many[Reference] = link_field(REBUTS)
    answers: Many[Reference] = link_field(Link(to=("row",), depends=True))
    aside: str = field("Declared neither public nor private.")


class RowWithMore(Row):
    parts: Many[PartWithMore] = field("Parts.", FIXED, default=())
    rebuts: Many[Reference] = link_field(REBUTS)


class WorkWithMore(Work):
    rebuts: Many[Reference] = link_field(REBUTS)


@pytest.fixture
def declared(moss, monkeypatch):
    """The moss record, read with the models above."""
    registry = Registry((WorkWithMore, NoteWithMore, RowWithMore))
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    monkeypatch.setattr("record.model.declared.BUILT_IN", registry)
    return moss


# A link that is a dependency.


@pytest.fixture
def answering(declared):
    note = {"id": "NOTE-5", "date": "2026-03-06", "work": "LIT-7", "depth": "skim"}
    declared.add(note | {"aside": "Hidden."})
    declared.append("NOTE-5", "answers: [ROW-12]\n")
    return declared.commit()


def test_a_new_link_is_shown_with_its_backlink_and_a_field_that_is_not_public_is_not(answering):
    note = answering.json("show", "NOTE-5")
    assert note["answers"] == ["ROW-12"]
    assert "aside" not in note
    backlink = {"id": "NOTE-5", "relation": "answers", "target": "ROW-12"}
    assert backlink in answering.json("show", "ROW-12")["backlinks"]


def test_a_new_dependency_link_carries_staleness(answering):
    answering.ok("correct", "ROW-12.verdict", "--now", "open", *WHY)
    assert answering.stale() == {("ROW-12.K1", "NOTE-5")}


def test_a_new_link_follows_a_renaming(answering):
    answering.ok("rename", "ROW-12", "3")
    assert "answers: [ROW-3]" in answering.read("NOTE-5")
    assert answering.silent() == []


def test_a_new_link_is_validated_and_guarded_and_has_a_past(answering):
    answering.replace("NOTE-5", "[ROW-12]", "[LIT-7]")
    assert "unknown-reference" in answering.rules()
    assert answering.silent() == ["NOTE-5"]

    answering.replace("NOTE-5", "[LIT-7]", "[]")
    answering.ok("correct", "--from-diff", *WHY)
    assert answering.json("show", "NOTE-5", "--as-of", "2026-04-02")["answers"] == ["ROW-12"]


# A link that challenges.

HOLDERS = ["NOTE-5.C1", "NOTE-5.B1", "NOTE-5", "ROW-1.P1", "ROW-1", "LIT-8"]


def add_entries_that_rebut(folder, *rebutting):
    """Add a second work, note and row, in which the given holders rebut NOTE-4.C1."""
    claim = {"id": "C1", "statement": "Far less.", "strength": "weak"}
    bearing = {"id": "B1", "row": 1, "role": "related", "text": "Less.", "rests_on": ["C1"]}
    part = {"id": "P1", "statement": "Moss dries.", "cites": ["LIT-8"]}
    work = {"id": "LIT-8", "title": "Dry moss"}
    note = {"id": "NOTE-5", "work": "LIT-8", "depth": "full"}
    row = {"id": "ROW-1", "title": "Drought", "verdict": "open"}
    holders = dict(zip(HOLDERS, [claim, bearing, note, part, row, work], strict=True))
    for holder in rebutting:
        holders[holder]["rebuts"] = ["NOTE-4.C1"]

    note.update(claims=[claim], bearings=[bearing])
    row.update(parts=[part])
    for entry in (work, note, row):
        folder.add(entry | {"date": "2026-04-01"})


@pytest.fixture(params=HOLDERS)
def holder(request, declared):
    add_entries_that_rebut(declared, request.param)
    return request.param


def test_a_new_challenging_link_marks_its_target_and_makes_its_dependents_stale(declared, holder):
    assert declared.errors() == []
    assert declared.stale() == {(holder, "NOTE-4.B1"), (holder, "ROW-12.P1")}
    assert f"{holder}: NOTE-4.C1 is rebutted." in declared.ok("validate").out

    claim = declared.json("show", "NOTE-4.C1")
    assert claim["marks"] == ["rebutted"]
    assert claim["challenged_by"] == [holder]
    assert declared.json("show", "NOTE-4.C1", "--as-of", "2026-03-31")["marks"] == []


def test_a_new_challenge_is_in_the_log_of_the_rows_that_it_reaches(declared, holder):
    (change,) = declared.json("log", "--row", "12")["changes"]
    assert (change["id"], change["kind"], change["target"]) == (holder, "rebuttal", "NOTE-4.C1")
    assert "rebuttal" in declared.ok("log").out


def test_a_new_challenge_can_be_reviewed(declared, holder):
    declared.ok("review", "NOTE-4.B1", "--of", holder, "--why", "It still holds.")
    assert declared.errors() == []
    assert declared.stale() == set()


def test_a_new_challenge_is_lifted_by_a_correction_and_not_by_a_silent_edit(declared, holder):
    entry = holder.partition(".")[0]
    declared.commit()
    declared.replace(entry, "- NOTE-4.C1", "  []")
    assert declared.silent() == [holder]

    declared.git("reset", "--hard")
    declared.path(entry).unlink()
    assert entry in declared.silent()

    declared.git("reset", "--hard")
    declared.ok("correct", f"{holder}.rebuts", "--now", "", "--kind", "update", "--why", "So.")
    assert declared.silent() == []
    assert declared.json("show", "NOTE-4.C1")["marks"] == []
    history = [change["id"] for change in declared.json("log", "--row", "12")["changes"]]
    assert history == [holder, f"{entry}.K1"]


def test_an_agent_cannot_withdraw_the_holder_of_a_new_challenge(declared, holder):
    declared.write("record.yaml", SETTINGS)
    declared.ok("correct", holder, "--kind", "withdrawal", "--why", "So.", *AS_AGENT)
    assert (holder, "NOTE-4.B1") in declared.stale()


def test_the_site_shows_a_new_link_and_its_challenge(declared):
    add_entries_that_rebut(declared, *HOLDERS)
    declared.ok("site")
    for page, links in {"NOTE-5": 3, "ROW-1": 4, "LIT-8": 1}.items():
        assert declared.read(f"_site/{page}.html").lower().count("argues against") >= links
    assert "rebutted" in declared.read("_site/NOTE-4.html")
    assert "rebuttal" in declared.read("_site/ROW-12.html")


def test_show_gives_a_new_link_by_its_label(declared):
    add_entries_that_rebut(declared, *HOLDERS)
    for holder in HOLDERS:
        assert declared.json("show", holder)["rebuts"] == ["NOTE-4.C1"]
    for entry, links in {"NOTE-5": 3, "ROW-1": 4, "LIT-8": 1}.items():
        assert declared.ok("show", entry).out.lower().count("argues against") == links
    assert "argues against" in declared.ok("show", "NOTE-5.C1").out.lower()


def rendered_words(folder, *options):
    """What `render` prints, in lower case and on one line."""
    page = folder.ok("render", *options).out
    return " ".join(page.lower().split())


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_rendered_format_shows_a_new_link_and_its_challenge(declared, output_format):
    shown_in_the_row = ["NOTE-5.C1", "NOTE-5.B1", "ROW-1.P1", "ROW-1"]
    add_entries_that_rebut(declared, *shown_in_the_row)
    holders_row = rendered_words(declared, "--row", "1", "--format", output_format)
    assert holders_row.count("argues against") == len(shown_in_the_row)
    challenged_row = rendered_words(declared, "--row", "12", "--format", output_format)
    assert "rebutted" in challenged_row
    assert "rebuttal" in challenged_row


def test_rendered_json_and_a_notes_table_of_claims_hold_a_new_link(declared):
    add_entries_that_rebut(declared, "NOTE-5.C1", "NOTE-5.B1")
    (row,) = declared.json("render", "--row", "1")["rows"]
    assert row["bearings"][0]["rebuts"] == ["NOTE-4.C1"]
    assert "note-4.c1" in rendered_words(declared, "--note", "NOTE-5", "--format", "csv")


def test_a_claim_with_two_challenging_links_raises_one_challenge_against_both_targets(declared):
    add_entries_that_rebut(declared, "NOTE-5.C1")
    declared.ok("new", "claim", "NOTE-4", "--statement", "So.", "--strength", "weak")
    disputing = ("--now", "NOTE-4.C2", "--kind", "clarification", "--why", "So.")
    declared.ok("correct", "NOTE-5.C1.disputes", *disputing)

    assert declared.json("show", "NOTE-4.C1")["marks"] == ["rebutted"]
    assert declared.json("show", "NOTE-4.C2")["marks"] == ["disputed"]
    assert "NOTE-4.C2 is disputed and NOTE-4.C1 is rebutted" in declared.ok("validate").out


def test_a_new_challenging_link_may_not_name_its_own_holder(declared):
    add_entries_that_rebut(declared, "NOTE-5.C1")
    declared.replace("NOTE-5", "- NOTE-4.C1", "- C1")
    (error,) = declared.errors()
    assert "NOTE-5.C1 names itself in `rebuts`" in error["message"]
