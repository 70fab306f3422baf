"""`import --update`: which item is which, and what becomes a correction."""

import re
import shlex

import pytest
from imports import import_file, import_path, problems
from support import TODAY

WATER = "Cushions hold twenty times their mass."
FROST = "Frost lifts the slates."
SHADE = "Shade slows drying."


def page(*claims, date="2026-03-05", numbered=False, text=""):
    lines = [f"---\npaper: LIT-7\ndate: {date}\ndepth: full\n---\n## Claims\n"]
    lines.append("| # | claim | strength |\n|---|---|---|")
    for number, claim in enumerate(claims, start=1):
        lines.append(f"| {number if numbered else ''} | {claim} | weak |")
    return "\n".join([*lines, "", text])


def update(folder, source):
    return import_file(folder, "NOTE-1.md", source, "--update")


def claims(folder):
    return {claim["id"]: claim["statement"] for claim in folder.entries()["NOTE-1"]["claims"]}


def test_an_inserted_claim_gets_a_new_id_and_a_reworded_one_keeps_its_quote(moss):
    update(moss, page(WATER, FROST))
    moss.ok("set", "NOTE-1.C1.quote", "twenty times")
    twelve = WATER.replace("twenty", "twelve")

    result = update(moss, page(SHADE, FROST, twelve))

    assert claims(moss) == {"C1": twelve, "C2": FROST, "C3": SHADE}
    assert [guess["message"] for guess in result.json["guessed"]] == ["NOTE-1.C1 was reworded"]


def test_a_passage_that_turns_to_another_row_does_not_take_its_role_along(moss):
    moss.add("{id: ROW-3, date: 2026-03-01, title: Slates, verdict: open}")
    update(moss, page(WATER, text="Row 12: it states the idea."))
    moss.ok("correct", "NOTE-1.B1.role", "--now", "owns", "--kind", "update", "--why", "Read.")

    result = update(moss, page(WATER, text="Row 3: it states the idea."))

    bearings = moss.entries()["NOTE-1"]["bearings"]
    assert [(held["row"], held["role"]) for held in bearings] == [("12", "owns"), ("3", "related")]
    assert "NOTE-1.B1 is gone from its source" in problems(result)[0]


@pytest.mark.parametrize("date", ["2026-03-05", TODAY])
@pytest.mark.parametrize(("answer", "quoted"), [(0, "Mats soak up rain."), (1, WATER)])
def test_a_doubt_changes_nothing_and_either_answer_settles_it(moss, date, answer, quoted):
    update(moss, page(WATER, FROST, date=date))
    moss.ok("set", "NOTE-1.C1.quote", "twenty times")
    before = moss.files()
    changed = page("Mats soak up rain.", FROST, SHADE, date=date)

    result = update(moss, changed)

    assert result.code == 1
    assert result.json["updated"] == []
    assert moss.files() == before
    moss.ok(*shlex.split(re.findall("`record (.+?)`", problems(result)[0])[answer]))
    assert update(moss, changed).code == 0
    assert claims(moss)["C1"] == quoted
    assert SHADE in claims(moss).values()


def test_dropping_one_of_two_equal_claims_is_a_doubt_if_one_has_a_quote(moss):
    update(moss, page(WATER, WATER))
    moss.ok("set", "NOTE-1.C2.quote", "twenty times")
    assert "not clear" in problems(update(moss, page(WATER)))[0]


def test_mentions_of_renumbered_claims_follow_them_also_in_a_later_import(moss):
    update(moss, page(WATER, FROST, numbered=True, text="## Why\n\nSee NOTE-1.C2."))
    text = "## Why\n\nSee NOTE-1.C3, and now NOTE-1.C1."

    update(moss, page(SHADE, WATER, FROST, numbered=True, text=text))
    moss.write("in/NOTE-2.md", page("It follows from NOTE-1.C2."))
    import_path(moss, "in")

    entries = moss.entries()
    assert claims(moss) == {"C1": WATER, "C2": FROST, "C3": SHADE}
    assert entries["NOTE-1"]["sections"]["Why"].strip() == "See NOTE-1.C2, and now NOTE-1.C3."
    assert entries["NOTE-2"]["claims"][0]["statement"] == "It follows from NOTE-1.C1."


def test_claims_that_differ_only_in_a_renumbered_mention_are_known_again(moss):
    update(moss, page(WATER, FROST, "So NOTE-1.C1.", "So NOTE-1.C2.", numbered=True))
    moss.ok("set", "NOTE-1.C3.quote", "twenty times")
    before = claims(moss)

    result = update(
        moss, page(SHADE, WATER, FROST, "So NOTE-1.C2.", "So NOTE-1.C3.", numbered=True)
    )

    assert result.code == 0
    assert claims(moss) == before | {"C5": SHADE}


def test_a_claim_that_was_removed_here_does_not_come_back(moss):
    update(moss, page(WATER, FROST, date=TODAY))
    moss.ok("remove", "NOTE-1.C2")
    assert update(moss, page(SHADE, FROST, WATER, date=TODAY)).code == 0
    assert claims(moss) == {"C1": WATER, "C3": SHADE}


def test_a_new_item_is_not_taken_for_an_imported_one_that_was_removed(moss):
    update(moss, page(WATER, FROST, date=TODAY, text="Row 12: it states the idea."))
    moss.ok("remove", "NOTE-1.B1")
    moss.ok("remove", "NOTE-1.C2")
    moss.ok("new", "claim", "NOTE-1", "--statement", SHADE, "--strength", "weak")
    moss.ok("new", "bearing", "NOTE-1", "--row", "12", "--role", "owns", "--text", "Mine.")

    changed = page(WATER, FROST, date=TODAY, text="Row 12: it hints at the idea.")
    assert update(moss, changed.replace("weak", "strong")).code == 0

    note = moss.entries()["NOTE-1"]
    strengths = {claim["statement"]: claim["strength"] for claim in note["claims"]}
    assert strengths == {WATER: "strong", SHADE: "weak"}
    assert [bearing["text"] for bearing in note["bearings"]] == ["Mine."]


def test_an_update_of_what_has_no_past_writes_no_correction(moss):
    update(moss, page(WATER, FROST, SHADE, date=TODAY, text="## Aside\n\nWet."))
    moss.ok("set", "NOTE-1.C3.quote", "in the shade")
    twelve = WATER.replace("twenty", "twelve")

    result = update(moss, page(twelve, date=TODAY))

    assert claims(moss) == {"C1": twelve, "C3": SHADE}
    assert moss.entries()["NOTE-1"].keys().isdisjoint({"corrections", "sections"})
    assert "NOTE-1.C3 is gone from its source" in problems(result)[0]


def trials(*texts):
    numbered = enumerate(texts, start=1)
    return page(
        WATER, text="".join(f"## Trial {number}\n\n{text}\n\n" for number, text in numbered)
    )


def test_a_named_section_does_not_get_another_text_when_headings_are_renumbered(moss):
    update(moss, trials(FROST, SHADE))
    moss.ok("set", "ROW-12.summary", "See NOTE-1.trial-2.")
    before = moss.files()
    shifted = trials(FROST, "A pilot on lichen.", SHADE.replace("drying", "the drying"))

    result = update(moss, shifted)

    assert moss.files() == before
    assert "NOTE-1.trial-2 is named by ROW-12" in problems(result)[0]
    moss.ok("set", "NOTE-1.sections.Trial 3", "Shade slows the drying.")
    moss.ok("set", "ROW-12.summary", "See NOTE-1.trial-3.")
    assert update(moss, shifted).code == 0
    assert "lichen" in moss.entries()["NOTE-1"]["sections"]["Trial 2"]


def test_a_named_section_may_be_rewritten_beside_one_that_is_like_it(moss):
    update(moss, trials(FROST, FROST))
    moss.ok("set", "ROW-12.summary", "See NOTE-1.trial-2.")
    assert update(moss, trials(FROST, SHADE)).code == 0


def test_a_bearing_that_gains_a_paragraph_stays_readable_in_its_file(moss):
    update(moss, page(WATER, text="Row 12: it states the idea."))
    update(moss, page(WATER, text="Row 12: it states the idea.\n\nRow 12: and tests it."))
    assert "tests it" in moss.entries()["NOTE-1"]["bearings"][0]["text"]
    assert "\\u000A" not in moss.read("notes/readings/NOTE-1.yaml")


def test_an_origin_with_no_marks_still_matches_by_content(moss):
    update(moss, page(WATER, FROST))
    origin = moss.entries()["NOTE-1"]["origin"]
    moss.ok("set", "NOTE-1.origin", origin.rpartition("-")[0])

    assert update(moss, page(SHADE, WATER, FROST)).code == 0
    assert claims(moss) == {"C1": WATER, "C2": FROST, "C3": SHADE}


def test_one_import_can_fill_a_preprints_field_and_then_clear_it(empty):
    empty.add("{id: LIT-1, date: 2026-03-01, title: Moss, published: 2019, arxiv: '1901.00001'}")
    same = "title={Moss}, eprint={1901.00001}, archiveprefix={arXiv}"
    bibliography = (
        f"@article{{a, {same}, year=2019, journal={{CoRR}}, volume={{abs/1901.00001}}}}\n"
        f"@article{{b, {same}, year=2021, journal={{Roofs}}, doi={{10.5555/m}}}}"
    )

    assert import_file(empty, "a.bib", bibliography).code == 0

    assert empty.entries()["LIT-1"]["venue"] == "Roofs"
    assert "volume" not in empty.entries()["LIT-1"]
