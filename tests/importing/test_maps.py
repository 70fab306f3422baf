"""Importing maps, and tables of papers."""

import csv
import io

import pytest
from imports import counts, import_file, problems
from samples import MAP, as_workbook


def with_separator(separator):
    text = io.StringIO()
    rows = csv.reader(io.StringIO(MAP))
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def untidy_map():
    """With a title, other headings, and empty lines."""
    text = MAP.replace("Number,Idea,Verdict,Citations", "ROW #, The idea ,VERDICT,Prior art")
    return "Idea map, with verdicts\n\n" + text.replace("\n", "\n,,,\n")


def markdown_map():
    return "# The map\n\n" + with_separator("|").replace("\r\n", "\n-|-|-|-\n", 1)


MAPS = {
    "commas.csv": MAP,
    "semicolons.csv": with_separator(";"),
    "tabs.tsv": with_separator("\t"),
    "workbook.xlsx": as_workbook(MAP),
    "untidy.csv": untidy_map(),
    "markdown.md": markdown_map(),
}


@pytest.mark.parametrize("name", MAPS)
def test_a_map_gives_the_same_rows_in_any_format(moss, name):
    result = import_file(moss, name, MAPS[name])

    assert counts(result) == {"added": 2}
    assert problems(result) == []
    rows = moss.json("render")["rows"][:2]
    assert [(row["id"], row["title"], row["verdict"], row["cites"]) for row in rows] == [
        ("ROW-1", "Moss as a spongé", "known", ["LIT-7"]),
        ("ROW-2", "Ferns, too", "narrow", ["LIT-7"]),
    ]


def test_a_held_row_is_left_alone_and_the_citations_that_it_lacks_are_reported(empty):
    import_file(empty, "m.csv", MAP)
    before = empty.with_moss().files()

    result = import_file(empty, "m.csv", MAP)

    assert counts(result) == {"matched": 2}
    assert "record set ROW-1.cites --add LIT-7" in problems(result)[0]
    assert empty.files() == before


def test_a_mixed_verdict_and_unclear_citations_are_kept_as_typed(moss):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\nauthors: Ines Vale\npublished: 2019\n")
    line = '1,A,KNOWN (physics) / SYNTHESIS,"Vale 2019; Doe et al., 2001, LIT-8"'

    result = import_file(moss, "m.csv", f"No.,Idea,Verdict,Refs\n{line}\n")

    unknown, ambiguous = result.json["problems"]
    assert "unknown" in unknown["message"]
    assert "LIT-7 or LIT-8" in ambiguous["message"]
    assert unknown["line"] == ambiguous["line"] == 2
    row = moss.json("show", "ROW-1")
    assert row["verdict"] == "open"
    assert row["cites"] == ["LIT-8"]
    assert row["extra"] == {
        "verdict as given": "KNOWN (physics) / SYNTHESIS",
        "unresolved citations": "Vale 2019; Doe et al., 2001",
    }


@pytest.mark.parametrize(
    ("bad_line", "cause"),
    [
        ("12,B,open,,", "ROW-12 is already another idea"),
        ("x y,B,open,,", "is not a row's number"),
        ("NaN,B,open,,", "is not a row's number"),
        ("3,B,open,,LIT-7,LIT-8", "more cells than there are headings"),
        ("3,B,open,3/4/2026,", "3/4/2026"),
    ],
)
def test_a_bad_line_of_a_map_is_skipped_and_the_rest_are_filed(moss, bad_line, cause):
    result = import_file(moss, "m.csv", f"No.,Idea,Verdict,Date,Refs\n1,A,open,,\n{bad_line}\n")

    assert result.code == 1
    assert counts(result) == {"added": 1, "skipped": 1}
    (problem,) = result.json["problems"]
    assert problem["line"] == 3
    assert cause in problem["message"]
    assert set(moss.entries()) == {"LIT-7", "NOTE-4", "ROW-1", "ROW-12"}


@pytest.mark.parametrize("cells", ["3.0,14 Mar 2026", "3.00E+00,2026/3/14", "Row 3,14.3.2026"])
def test_a_maps_numbers_and_dates_are_read_as_spreadsheets_write_them(empty, cells):
    result = import_file(empty, "m.csv", f"no,date,idea,verdict\n{cells},A,open\n")
    assert result.code == 0
    assert list(empty.entries()) == ["ROW-3"]
    assert empty.entries()["ROW-3"]["date"] == "2026-03-14"


def test_a_notion_relation_cites_the_work_that_it_names(empty):
    import_file(empty, "a.bib", "@misc{a, title={T}, author={Orsk, Ana and Ek, Bo}, year=2020}")
    relation = f"../Papers%20a/Orsk%202020%20{'0a' * 16}.md"
    import_file(empty, "m.csv", f"Name,Status,Prior art\nIdea,Known,{relation}\n")
    assert empty.json("show", "ROW-1")["cites"] == ["LIT-1"]


@pytest.mark.parametrize(
    ("table", "families"),
    [
        ('Title,Authors,Year,Status\nT,"Lind, Cy; Vik, Di",2018,Read\n', ["Lind", "Vik"]),
        ("Title,Author,DOI\nT,Cy Lind et al.,10.5555/x\n", ["Lind"]),
    ],
)
def test_a_table_of_papers_gives_works_and_no_rows(empty, table, families):
    import_file(empty, "a.csv", table)
    assert list(empty.entries()) == ["LIT-1"]
    work = empty.json("show", "LIT-1")
    assert [author["family"] for author in work["authors"]] == families


def test_a_table_of_papers_may_be_fenced_and_have_years_with_decimals(empty):
    import_file(empty, "a.csv", "```csv\nTitle,Authors,Year\nSe\u0301dum,Di Vik,2017.0\n```\n")
    assert list(empty.entries()) == ["LIT-1"]
    work = empty.json("show", "LIT-1")
    assert work["title"] == "Sédum"
    assert work["published"] == "2017"
    assert work["extra"] == {}


def test_a_column_headed_by_a_symbol_is_not_taken_for_a_missing_column(empty):
    table = (
        "Title,Authors,Year,DOI,arXiv,URL,✓\nT,Di Vik,2017,10.5555/x,1803.00010,https://a.org,y\n"
    )
    import_file(empty, "a.csv", table)
    work = empty.json("show", "LIT-1")
    assert work["abstract"] == ""
    assert list(work["extra"].values()) == ["y"]
