"""A bearing's `credits`, and what it means to sharpen a `related` bearing."""

import networkx
import pytest
from support import WHY

OLDER_WORK = {
    "id": "LIT-2",
    "date": "2026-03-02",
    "title": "Bog water",
    "authors": ["Oke, Tola"],
    "published": "2001",
    "key": "oke2001",
}
ON_P2 = ("new", "bearing", "NOTE-4", "--row", "12", "--part", "P2", "--role", "related")


@pytest.fixture
def credited(moss):
    """Since 10 March, NOTE-4.B2 says that LIT-7 credits P2 to LIT-2."""
    moss.add(OLDER_WORK)
    moss.ok(*ON_P2, "--credits", "oke2001", "--date", "2026-03-10")
    return moss


def row(folder, *options):
    return folder.json("render", *options)["rows"][0]


def test_a_credit_names_the_unread_work_and_makes_no_owner(credited):
    view = row(credited)
    assert (view["parts"][1]["state"], view["parts"][1]["owners"]) == ("credited", [])
    assert view["answer"]["parts"][1]["full"]["text"] == (
        "Vale & de la Torre 2019 (LIT-7) credits it to Oke 2001 (LIT-2), which is unread."
    )


def test_an_owner_that_credits_an_earlier_work_is_first_only_among_those_read(moss):
    moss.add(OLDER_WORK)
    moss.replace("NOTE-4", "role: owns", "role: owns\n    credits: [LIT-2]")
    brief = row(moss)["answer"]["parts"][0]["brief"]["text"]
    assert brief.startswith("first among the works read")
    assert "credits it to Oke 2001" in brief


def test_a_credited_work_is_read_before_one_that_rows_depend_on(credited):
    credited.add({"id": "LIT-1", "date": "2026-03-02", "title": "Gutters"})
    credited.replace("ROW-12", "cites: [LIT-7]", "cites: [LIT-7, LIT-1]")
    queue = credited.json("next")["queue"]
    assert [work["id"] for work in queue] == ["LIT-2", "LIT-1"]
    assert "credits it with ROW-12.P2" in queue[0]["reason"]

    credited.ok("correct", "NOTE-4.B2", "--kind", "withdrawal", "--why", "Misread.")
    assert [work["id"] for work in credited.json("next")["queue"]] == ["LIT-1", "LIT-2"]


def test_a_credit_that_was_taken_back_stays_in_the_past_and_in_the_history(credited):
    credited.ok("correct", "NOTE-4.B2.credits", "--remove", "LIT-2", *WHY, "--date", "2026-04-01")
    assert row(credited, "--as-of", "2026-03-31")["parts"][1]["state"] == "credited"
    assert row(credited)["parts"][1]["state"] == "not-compared"
    assert [change["id"] for change in row(credited)["history"]] == ["NOTE-4.K1"]


def test_a_credited_works_retraction_is_in_the_rows_history_and_makes_nothing_stale(credited):
    credited.append("LIT-2", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    view = row(credited)
    assert [change["id"] for change in view["history"]] == ["LIT-2.N1"]
    assert "Oke 2001 (LIT-2) [retracted]" in view["answer"]["parts"][1]["brief"]["text"]
    assert view["marks"] == []


def test_a_rows_bibliography_holds_a_credited_work(credited):
    assert "oke2001" in credited.ok("export", "--row", "12", "--format", "bibtex").out


def test_only_a_work_can_be_credited(moss):
    assert moss.run(*ON_P2, "--credits", "ROW-12").code != 0


def test_a_committed_credit_cannot_be_dropped_in_silence(credited):
    credited.commit()
    credited.replace("NOTE-4", "    credits: [LIT-2]\n", "")
    assert credited.silent() == ["NOTE-4.B2"]


@pytest.mark.parametrize(("role", "code"), [("related", 0), ("precedes", 2)])
def test_only_a_related_bearing_gets_another_role_with_no_reason_given(moss, role, code):
    moss.replace("NOTE-4", "role: owns", f"role: {role}")
    moss.commit()
    moss.replace("NOTE-4", f"role: {role}", "role: owns")
    assert moss.run("correct", "--from-diff").code == code


def test_a_sharpened_bearing_is_dated_and_challenges_nothing(moss):
    moss.replace("NOTE-4", "    part: P1\n    role: owns", "    role: related")
    moss.commit()
    moss.replace("NOTE-4", "    role: related", "    part: P1\n    role: owns")
    moss.ok("correct", "--from-diff")

    today = row(moss)
    assert (today["parts"][0]["state"], today["marks"]) == ("owned", [])
    assert {change["kind"] for change in today["history"]} == {"clarification"}
    assert row(moss, "--as-of", "2026-03-31")["parts"][0]["state"] == "held-known"


@pytest.fixture
def vague(moss):
    """NOTE-4.B1 is committed as only `related`, and to the whole row."""
    moss.replace("NOTE-4", "    part: P1\n    role: owns", "    role: related")
    moss.commit()
    return moss


def test_correct_needs_no_kind_to_sharpen_a_bearing(vague):
    vague.ok("correct", "NOTE-4.B1.part", "--now", "P1", "--why", "Reread.")
    vague.ok("correct", "NOTE-4.B1.role", "--now", "owns", "--why", "Reread.")
    assert (row(vague)["parts"][0]["state"], row(vague)["marks"]) == ("owned", [])
    assert vague.silent() == []

    again = vague.run("correct", "NOTE-4.B1.role", "--now", "absent", "--why", "Reread.")
    assert again.code == 2
    assert "--kind" in again.err


def test_set_advises_a_clarification_to_sharpen_a_bearing(vague):
    assert "--kind clarification" in vague.run("set", "NOTE-4.B1.role", "owns").err


def test_a_sharpened_bearing_does_not_take_the_kind_given_for_another_edit(vague):
    vague.replace("NOTE-4", "role: related", "role: owns")
    vague.replace("ROW-12", "verdict: narrow", "verdict: known")
    vague.ok("correct", "--from-diff", *WHY)
    kinds = {change["id"]: change["kind"] for change in row(vague)["history"]}
    assert kinds == {"NOTE-4.K1": "clarification", "ROW-12.K1": "error"}


@pytest.mark.parametrize("options", [(), ("--row", "12")])
def test_the_graph_links_a_bearing_to_the_work_that_it_credits(credited, options):
    def links(*more):
        text = credited.ok("graph", "--format", "graphml", *options, *more).out
        return set(networkx.parse_graphml(text).edges(data="relation"))

    assert ("NOTE-4.B2", "LIT-2", "credits") in links()
    assert not [link for link in links("--as-of", "2026-03-09") if "credits" in link]
    assert "Oke 2001" in credited.ok("graph", "--format", "svg", *options).out
