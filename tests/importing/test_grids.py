"""Importing a table of papers against ideas, with ticks in its cells."""

import pytest
from imports import counts, import_file, problems
from samples import as_workbook
from support import TODAY

BIB = """@misc{vale2019water, title={Water in moss}, author={Vale, Ines}, year=2019}
@misc{ek2020, title={Ferns}, author={Ek, Bo and Ode, Ana and Lind, Cy}, year=2020}"""
GRID = "Paper,Storage,Drying,Frost\nVale 2019,yes,no,\nEk et al. (2020),partly,,\n"
GRIDS = {
    "words.csv": GRID,
    "workbook.xlsx": as_workbook(GRID),
    "untidy.csv": (
        "Who had what;;;\nKey:;✓ = has it;;\n\n;Storage;Drying;Frost\n"
        "Vale, 2019;✔️;✗;\n;;;\nek2020;(✓);;?\nTotal;2;0;0\n"
    ),
    "crosses.tsv": "Study\tStorage\tDrying\tFrost\nWater in moss\t✓\tx\nFerns\t~\n",
    "numbers.csv": (
        "No.,Authors,Year,Storage,Drying,Frost,Read\n1,Vale,2019,1,0,,1\n2,Ek et al.,2020,0.5,,,0\n"
    ),
    "names-last.csv": "Storage,Drying,Frost,Paper\n1.0,0.0,,Vale 2019\n0.50,,,Ek 2020\n",
    "references.csv": (
        'Reference,N,Storage,Drying,Frost\n"Vale, I. (2019). Water in moss. Roofs, 3.",40,y,n,\n'
        "Ek et al. (2020): Ferns,12,partly,,\n"
    ),
    "across.csv": "Feature,Vale 2019,@ek2020,Ours\nStorage,X,partly,x\nDrying,No,,x\nFrost,,,x\n",
    "map.csv": (
        "No,Idea,Verdict,Vale 2019,Ek 2020\n1,Storage,open,y,p\n2,Drying,open,n,\n3,Frost,open,,\n"
    ),
    "in-full.csv": (
        "Title,Authors,Year,Storage,Drying,Frost\n"
        "Water in moss,Ines Vale,2019,yes,no,\nFerns,Bo Ek,2020,partly,,\n"
    ),
    "methods.csv": (
        'Method,Storage,Drying,Frost\n"SpongeNet (Vale, 2019)",:heavy_check_mark:,:x:,\n'
        '"**Fern** [Ek et al., 2020]",△,,\nThis Work (2025),✓,✓,✓\nMossNet (ours),✓,✓,✓\n'
    ),
    "links.csv": (
        "Method,Storage,Drying,Frost\n[Vale\xa02019](https://example.org/1),&check;,&cross;,\n"
        "[Ferns](https://example.org/2),~,,\n"
    ),
    "markdown.md": "# Map\n\n"
    + GRID.replace(",", "|").replace("|\n", "||\n").replace("\n", "\n-|-|-|-\n", 1),
}
ROLES = {("LIT-1", 1): "owns", ("LIT-1", 2): "absent", ("LIT-2", 1): "precedes"}


def roles(folder):
    found = {}
    for entry in folder.entries().values():
        for bearing in entry.get("bearings", ()):
            found[entry["work"], int(bearing["row"])] = bearing["role"]
    return found


@pytest.fixture
def library(empty):
    import_file(empty, "a.bib", BIB)
    return empty


@pytest.mark.parametrize("name", GRIDS)
def test_a_grid_gives_the_same_rows_and_bearings_however_it_is_typed(library, name):
    assert problems(import_file(library, name, GRIDS[name])) == []

    entries = library.entries()
    titles = [entries[entry_id]["title"] for entry_id in sorted(entries) if "ROW" in entry_id]
    assert titles == ["Storage", "Drying", "Frost"]
    assert roles(library) == ROLES
    before = library.files()
    assert import_file(library, name, GRIDS[name]).code == 0
    assert library.files() == before


def test_a_remark_is_kept_and_only_its_tick_gives_a_role(library):
    grid = "Paper,A,B,Notes\nVale 2019,yes (Table 2),no data,Good\nEk 2020,✓ see LIT-1,no,\n"
    import_file(library, "a.csv", grid)

    note = library.entries()["NOTE-1"]
    assert [(bearing["role"], bearing["text"]) for bearing in note["bearings"]] == [
        ("owns", "yes (Table 2)"),
        ("related", "no data"),
    ]
    assert note["extra"] == {"Notes": "Good"}
    assert roles(library)["LIT-2", 1] == "owns"


def test_a_paper_that_is_only_named_is_filled_in_by_a_later_bibliography(empty):
    import_file(empty, "a.csv", GRID)
    assert roles(empty) == ROLES
    empty.commit()

    assert counts(import_file(empty, "a.bib", BIB)) == {"matched": 2}

    work = empty.json("show", "LIT-2")
    assert (work["title"], work["key"], work["label"]) == ("Ferns", "ek2020", "Ek et al. 2020")
    assert "added" not in counts(import_file(empty, "a.csv", GRID))


def test_a_new_tick_is_added_and_a_changed_one_is_reported(library):
    import_file(library, "a.csv", GRID)
    result = import_file(library, "a.csv", GRID.replace("yes,no,", "no,no,yes"))

    assert result.code == 1
    assert "the table has `absent`, but NOTE-1.B1 has `owns`" in problems(result)[0]
    assert roles(library) == ROLES | {("LIT-1", 3): "owns"}


@pytest.mark.parametrize("has_a_past", [False, True])
def test_update_takes_a_changed_tick(library, has_a_past):
    import_file(library, "a.csv", GRID)
    if has_a_past:
        path = "notes/readings/NOTE-1.yaml"
        library.write(path, library.read(path).replace(TODAY, "2026-03-02"))
        library.commit()
    result = import_file(library, "a.csv", GRID.replace("yes,no,", "no,yes,"), "--update")

    assert (result.code, result.json["updated"]) == (0, ["NOTE-1"])
    assert roles(library) == ROLES | {("LIT-1", 1): "absent", ("LIT-1", 2): "owns"}
    assert len(library.entries()["NOTE-1"].get("corrections", ())) == 2 * has_a_past


def test_a_tick_that_was_cleared_is_reported_until_its_bearing_is_removed(library):
    import_file(library, "a.csv", GRID)
    cleared = GRID.replace("yes,no,", ",no,")
    (problem,) = problems(import_file(library, "a.csv", cleared))
    library.ok(*problem.partition(": record ")[2].split())
    assert ("LIT-1", 1) not in roles(library)
    assert problems(import_file(library, "a.csv", cleared)) == []


def test_update_leaves_a_bearing_that_has_words_or_came_from_elsewhere(library):
    import_file(library, "a.csv", GRID)
    changed = GRID.replace("yes,no,", "no,no,")
    assert import_file(library, "other.csv", changed, "--update").code == 1
    library.run("set", "NOTE-1.B1.text", "Table 2 shows it.")
    assert import_file(library, "a.csv", changed, "--update").code == 1
    assert roles(library) == ROLES


@pytest.mark.parametrize("label", ["SpongeNet", "Vale 2019", "Water storage in cushion mosses"])
def test_a_link_gives_the_identifier_of_a_paper_that_is_not_held(empty, label):
    grid = f"Paper,A,B\n[{label}](https://arxiv.org/abs/1901.00001),yes,no\n"
    assert problems(import_file(empty, "a.csv", grid)) == []
    assert empty.json("show", "LIT-1")["arxiv"] == "1901.00001"
    assert "added" not in counts(import_file(empty, "a.csv", grid))


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("Paper,A,B\nVale 2019,yes,x\n", "an x could mean yes or no"),
        (",Alpha,Beta\nGamma,yes,no\n", "which side of this table has the papers"),
        ("Paper,A,\nVale 2019,yes,no\n", "column 3 has ticks but no heading"),
        ("Paper,A,B\nVale, 2019,yes,no\n", "more cells than there are headings"),
        ("Paper,A,B\nSpongeNet,yes,no\n", "no work here fits “SpongeNet”"),
        ("Paper,A,B\nVale 2019a,yes,no\nVale 2019b,no,no\n", "which the table has twice"),
    ],
)
def test_what_is_ambiguous_gives_no_bearing_and_is_named(library, grid, cause):
    result = import_file(library, "a.csv", grid)
    assert result.code == 1
    assert cause in problems(result)[0]
    assert roles(library) == {}


def test_an_idea_may_have_the_name_of_a_databases_tag(library):
    import_file(library, "a.csv", "Paper,CT,AR\nVale 2019,yes,no\n")
    assert roles(library) == {("LIT-1", 1): "owns", ("LIT-1", 2): "absent"}


def test_an_unticked_checkbox_is_not_a_finding(library):
    import_file(library, "a.csv", "Paper,A,B\nVale 2019,TRUE,FALSE\n")
    assert roles(library) == {("LIT-1", 1): "owns"}
