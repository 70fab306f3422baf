import csv
import io
import re

import pytest
from samples import BIB, CSL, MAP, MEDLINE, READING, RIS, as_workbook, real_bibliographies
from support import SHARED, Folder, needs_shared


def imported(folder, name, text, *arguments):
    folder.write(f"in/{name}", text if isinstance(text, bytes) else text.encode())
    return folder.run("import", f"in/{name}", *arguments, "--format", "json")


def counts(result):
    return [result.json[key] for key in ("added", "matched", "skipped")]


def test_bibtex(empty):
    assert counts(imported(empty, "a.bib", BIB)) == [1, 0, 0]
    work = empty.json("show", "LIT-1")
    assert work["authors"] == [
        {"organization": "Office for Rivers and Lakes"},
        {"family": "Beek", "given": "Ada", "particle": "van der"},
        {"family": "Torre", "given": "Bo", "particle": "de la"},
        {"family": "Müller", "given": "Jörg", "suffix": "Jr."},
    ]
    assert work["title"] == r"Water in Sphagnum: $\beta$ & 5% — étude"
    assert [
        work[key] for key in ("venue", "published", "pages", "doi", "arxiv", "key", "extra")
    ] == [
        "Journal of Examples",
        "2019-05",
        "1–9",
        "10.5555/0001-0002(99)00123-X",
        "2101.00010",
        "vale2019",
        {"shelf": "B 4"},
    ]
    assert "arxiv: '2101.00010'" in empty.read("notes/works/LIT-1.yaml")
    assert (
        "author = {{Office for Rivers and Lakes} and van der Beek, Ada and de la Torre, Bo and"
        in empty.ok("export").out
    )


def test_strings_and_parents_in_another_file(empty):
    empty.write("a.bib", "@incollection{c, title={Ferns}, crossref={b}}")
    empty.write(
        "b.bib",
        "@string{pub = {Moss Press}}\n@collection{b, title={Plants}, year=2001, publisher=pub, doi={10.5555/b}}",
    )
    empty.ok("import", "a.bib", "b.bib")
    work = empty.json("show", "LIT-1")
    assert [work[key] for key in ("title", "venue", "published", "publisher", "doi")] == [
        "Ferns",
        "Plants",
        "2001",
        "Moss Press",
        "",
    ]


def test_clashing_and_missing_keys(empty):
    text = (
        "@misc{Doe_2020, title={A}}\n@misc{Doe_2020, title={B}}\n@misc{, title={No}}\n@misc{title={D}}\n"
        "@misc{Doe_2020a, title={E}}"
    )
    result = imported(empty, "a.bib", text)
    assert (result.code, counts(result)) == (0, [5, 0, 0])
    assert [(one["line"], "Doe_2020" in one["message"]) for one in result.json["problems"]] == [
        (2, True)
    ]
    assert [entry["key"] for entry in empty.entries().values()] == [
        "Doe_2020",
        "Doe_2020b",
        "no",
        "d",
        "Doe_2020a",
    ]
    assert "title: 'No'" in empty.read("notes/works/LIT-3.yaml")


@pytest.mark.parametrize(
    "bad",
    [
        "@misc{x, title={open",
        "@misc{x, title={A} year=2000}",
        "@misc{x, author={Doe}}",
        "@misc{x, title=loop}",
    ],
)
def test_a_bad_entry_never_costs_the_good_ones(empty, bad):
    result = imported(
        empty,
        "a.bib",
        f"@misc{{a, title={{A1}}}}\n{bad}\n@misc{{b, title={{B}}}}\n@string{{loop = loop # loop}}",
    )
    assert (result.code, counts(result), result.json["problems"][0]["line"]) == (1, [2, 0, 1], 2)
    assert empty.findings() == []


def test_the_same_work_is_matched_and_only_its_empty_fields_are_filled(moss):
    before = moss.read("LIT-7")
    text = """@article{a, title={Other words}, doi={10.5555/Moss.7}, journal={J}, eprint={2101.00010}}
@misc{b, title={Yet other words}, doi={10.48550/arXiv.2101.00010}}
@misc{c, title={WATER storage in cushion mosses.}, author={I. Vale}, year=2019, volume=3}
@misc{d, title={Water storage in cushion mosses}, author={I. Vale}, year=2019, doi={10.5555/other}}"""
    assert counts(imported(moss, "a.bib", text)) == [1, 3, 0]
    assert (
        moss.read("LIT-7")
        == before
        + "venue: J\narxiv: '2101.00010'\ntype: article-journal\nother_keys: [a, b, c]\nvolume: '3'\n"
    )


@pytest.mark.parametrize(
    ("name", "text"), [("a.bib", BIB), ("a.ris", RIS), ("a.csv", MAP), ("a.txt", READING)]
)
def test_importing_again_after_a_hand_edit_changes_nothing(moss, name, text):
    known, first = (
        moss.files(),
        imported(moss, name, text.replace("moss.7", "moss.8"), "--work", "LIT-7"),
    )
    for path in moss.files().keys() - known.keys():
        edited = re.sub(
            r"(?m)^(title|doi): .*", r"\1: 10.5555/mine" + path[-6], moss.read(f"notes/{path}")
        )
        moss.write(f"notes/{path}", edited.replace("holds water", "holds rain"))
    before = moss.files()
    assert counts(imported(moss, name, text.replace("moss.7", "moss.8"), "--work", "LIT-7")) == [
        0,
        first.json["added"],
        0,
    ]
    assert moss.files() == before


def test_ris_medline_and_csl(empty):
    assert counts(imported(empty, "a.ris", RIS)) == [2, 0, 0]
    work = empty.json("show", "LIT-1")
    assert (work["title"], work["published"], work["pages"], work["label"]) == (
        "Water in Sphagnum, étude",
        "2019-05",
        "1–9",
        "Vale & Office for Rivers and Lakes 2019",
    )
    imported(empty, "b.ris", MEDLINE.replace("moss.7", "moss.8"))
    work = empty.json("show", "LIT-3")
    assert (work["title"], work["published"], work["pmid"], work["people"]) == (
        "Water in Sphagnum",
        "2019-05-03",
        "123",
        "Ines Valé, The Moss Group",
    )
    imported(empty, "c.json", CSL)
    work = empty.json("show", "LIT-4")
    assert (work["title"], work["key"], work["authors"][0]["particle"]) == (
        "Mösses",
        "vale",
        "van der",
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bib", BIB),
        ("a.ris", RIS),
        ("a.nbib", MEDLINE),
        ("a.json", CSL),
        ("a.csv", MAP),
        ("a.txt", READING),
    ],
)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")]
)
def test_however_it_is_saved_an_import_is_the_same(tmp_path, name, text, encoding, newline):
    clean, other = (Folder(tmp_path / one).with_moss() for one in "ab")
    assert imported(clean, name, text, "--work", "LIT-7").code == 0
    imported(
        other,
        name,
        ("\n" + text + "\n\n").replace("\n", newline).encode(encoding),
        "--work",
        "LIT-7",
    )
    assert other.files() == clean.files()


def test_a_legacy_encoding_is_named(empty):
    result = imported(empty, "a.ris", RIS.encode("cp1252"))
    assert (
        result.code == 1
        and "save it as UTF-8" in result.json["problems"][0]["message"]
        and empty.files() == {}
    )


def with_separator(separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(csv.reader(io.StringIO(MAP)))
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", MAP),
        ("m.csv", with_separator(";")),
        ("m.tsv", with_separator("\t")),
        ("m.xlsx", as_workbook(MAP)),
        (
            "m.csv",
            "Idea map, with verdicts\n\n"
            + MAP.replace(
                "Number,Idea,Verdict,Citations", "ROW #, The idea ,VERDICT,Prior art"
            ).replace("\n", "\n,,,\n"),
        ),
        ("m.md", "# The map\n\n" + with_separator("|").replace("\r\n", "\n-|-|-|-\n", 1)),
    ],
    ids=["csv", "semicolons", "tabs", "xlsx", "untidy", "markdown"],
)
def test_a_map_in_any_form(moss, name, text):
    result = imported(moss, name, text)
    assert (counts(result), result.json["problems"]) == ([2, 0, 0], [])
    rows = [
        (row["id"], row["title"], row["verdict"], row["cites"])
        for row in moss.json("render")["rows"][:2]
    ]
    assert rows == [
        ("ROW-1", "Moss as a spongé", "known", ["LIT-7"]),
        ("ROW-2", "Ferns, too", "narrow", ["LIT-7"]),
    ]


def test_a_row_that_is_held_is_left_alone_and_what_it_lacks_is_reported(empty):
    imported(empty, "m.csv", MAP)
    before, result = empty.with_moss().files(), imported(empty, "m.csv", MAP)
    assert counts(result) == [0, 2, 0] and "to cite LIT-7" in result.json["problems"][0]["message"]
    assert empty.files() == before


def test_a_map_reports_what_it_will_not_guess(moss):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\nauthors: Ines Vale\npublished: 2019\n")
    text = (
        'No.,Idea,Verdict,Refs\n1,A,KNOWN (physics) / SYNTHESIS,"Vale 2019; Doe et al., 2001, LIT-8"\n'
        "12,B,open,\nx y,C,open,\n3,D,open,LIT-7,LIT-8\n"
    )
    result = imported(moss, "m.csv", text)
    assert (result.code, counts(result)) == (1, [1, 0, 3])
    messages = [(one["line"], one["message"]) for one in result.json["problems"]]
    assert (
        "unknown" in messages[0][1]
        and "LIT-7 or LIT-8" in messages[1][1]
        and [line for line, _ in messages] == [2, 2, 3, 4, 5]
    )
    row = moss.json("show", "ROW-1")
    assert (row["verdict"], row["cites"]) == ("open", ["LIT-8"])
    assert row["extra"] == {
        "verdict as given": "KNOWN (physics) / SYNTHESIS",
        "unresolved citations": "Vale 2019; Doe et al., 2001",
    }


@pytest.mark.parametrize(
    ("cells", "row"),
    [
        ("3.0,14 Mar 2026", "ROW-3"),
        ("3.00E+00,2026/3/14", "ROW-3"),
        ("Row 3,14.3.2026", "ROW-3"),
        ("NaN,", None),
        ("3,3/4/2026", None),
    ],
)
def test_a_maps_numbers_and_dates_are_read_or_refused(empty, cells, row):
    result = imported(empty, "m.csv", f"no,date,idea,verdict\n{cells},A,open\n")
    assert result.code == (not row)
    assert {name: entry["date"] for name, entry in empty.entries().items()} == (
        {row: "2026-03-14"} if row else {}
    )


def test_a_plain_note_and_the_placeholders_that_a_later_import_fills(empty):
    assert "--work" in imported(empty, "n.txt", READING).json["problems"][0]["message"]
    result = imported(empty, "n.txt", READING, "--work", "LIT-1")
    assert (
        result.json["placeholders"] == ["LIT-1", "LIT-3", "LIT-5", "NOTE-9", "ROW-12"]
        and empty.findings() == []
    )
    note = empty.json("show", "NOTE-10")
    assert (note["date"], note["depth"], note["draft"]) == ("2026-04-02", "partial", False)
    assert [
        (one["name"], one["statement"], one["strength"], one["basis"]) for one in note["claims"]
    ] == [
        ("C1", "The kernel P_{W|S} is |small|", "strong", "proof (sketch)"),
        ("C2", "It scales", "weak", "weak–moderate"),
    ]
    assert [(one["target"], one["kind"], one["source"], one["why"]) for one in note["history"]] == [
        ("NOTE-10.contribution", "error", "NOTE-9", "It was LIT-5 that guessed.")
    ]
    imported(empty, "m.csv", "row,idea,verdict\n12,Sponge,open\n")
    row = empty.json("show", "ROW-12")
    assert (row["title"], row["draft"], row["bearings"][0]["role"]) == ("Sponge", False, "related")


def test_a_luria_record(empty):
    empty.write(
        "old/literature.d/LIT-010.md",
        "---\nnumber: 10\ntitle: Mosses\nstatus: Unavailable\ndate: '2026-01-05'\npublished: '2019'\n"
        "arxiv: 1705.07800\nfirst_author: Vale\nformerly: [LIT-tmp63648]\nsuperseded_by: [LIT-011]\n"
        "rivals: [THEORY-012]\n---\n\n# LIT-010: Mosses\n\nBy Ines Vale.\n",
    )
    empty.write(
        "old/literature.d/LIT-011.md",
        "---\ntitle: Mosses again\ndate: '2026-01-06'\nextends: [LIT-tmp63648]\n---\n# LIT-011: Mosses again\n",
    )
    empty.write(
        "old/notes.d/NOTE-003.md",
        "---\ntitle: On mosses\npaper: LIT-010\nstatus: Skimmed\ndate: 2026-02-01\n---\n"
        "# NOTE-003: On mosses\n\n<!-- luria: x -->\n\n"
        "## Summary\n\nSee [LIT-011](../literature.d/LIT-011.md) and ADR-002.\n\n"
        "*Corrected 2026-02-01 by NOTE-004: not so.*\n\n"
        "## Bearing on the record\n\nIt touches rows 1, 4.\n\n## Note of 2026-03-01: later\n\nMore.\n",
    )
    assert empty.json("import", "old")["added"] == 3 and empty.findings() == []
    work, later, note = (empty.json("show", name) for name in ("LIT-tmp63648", "LIT-11", "NOTE-3"))
    assert (work["id"], work["status"], work["arxiv"], work["extra"]["rivals"]) == (
        "LIT-10",
        "unreachable",
        "1705.07800",
        ["THEORY-012"],
    )
    assert later["relations"] == {"extends": ["LIT-10"], "supersedes": ["LIT-10"]}
    assert (note["work"], note["depth"], note["sections"][0]["text"]) == (
        "LIT-10",
        "skim",
        "See LIT-011 and ADR-002.\n",
    )
    assert [(one["date"], one["place"], one["source"]) for one in note["history"]] == [
        ("2026-02-01", "NOTE-3.section-summary", "NOTE-4"),
        ("2026-03-01", "NOTE-3.note-of-2026-03-01-later", None),
    ]
    assert [one["row"] for one in note["bearings"]] == ["ROW-1", "ROW-4"]
    before = empty.files()
    assert empty.json("import", "old")["matched"] == 3 and empty.files() == before


def test_an_id_that_is_another_work_here_is_refused_with_its_readings(moss):
    moss.write("old/LIT-007.md", "---\ntitle: Quite another\n---\n")
    moss.write("old/NOTE-001.md", "---\npaper: LIT-007\n---\n## A\n\nText.\n")
    before = moss.files()
    assert (
        counts(moss.run("import", "old", "--format", "json")) == [0, 0, 2]
        and moss.files() == before
    )


def test_a_luria_work_that_is_already_held_lends_it_its_id_and_text(moss):
    moss.write(
        "old/LIT-020.md", "---\ntitle: Mosses\ndoi: 10.5555/moss.7\n---\n## Why\n\nIt matters.\n"
    )
    moss.write("old/NOTE-001.md", "---\npaper: LIT-020\n---\n## A\n\nText.\n")
    assert counts(moss.run("import", "old", "--format", "json")) == [1, 1, 0]
    work = moss.json("show", "LIT-20")
    assert (work["id"], work["sections"][0]["text"], len(work["readings"])) == (
        "LIT-7",
        "It matters.\n",
        2,
    )


def test_a_second_luria_record_with_the_same_ids_is_not_taken_for_the_first(empty):
    for name in ("Mosses", "Ferns"):
        empty.write(f"{name}/LIT-001.md", f"---\ntitle: {name}\n---\n")
        result = empty.run("import", name, "--format", "json")
    assert counts(result) == [0, 0, 1]


def test_no_word_is_lost_to_a_comment_a_repeated_heading_or_a_rule(moss):
    long = "A long paragraph. " * 30
    imported(
        moss,
        "n.md",
        f"---\ntags: #moss\n---\n## A\n\none\n\n## a\n\n{long}End.\n---\n",
        "--work",
        "LIT-7",
    )
    note = moss.entries()["NOTE-5"]
    assert (note["sections"], note["extra"]) == (
        {"A": "one\n", "a (2)": f"{long}End.\n---\n"},
        {"comments": ["#moss"]},
    )


def test_obsidian_notes(moss):
    moss.write(
        "vault/@vale2019water.md",
        "---\ntags: [moss]\n---\nLike [[Ferns|the fern paper]], [@doe2001, p. 3] and [[Nothing]]; `[@code]`.\n",
    )
    moss.write(
        "vault/Ferns.md",
        "---\ncitekey: beek2005\ntitle: Ferns\nauthors: Ada Beek, Bo Torre\nyear: 2005\n---\n## Notes\n\n"
        "- one\n\t- two\n",
    )
    assert moss.json("import", "vault")["added"] == 2
    assert (
        moss.json("show", "NOTE-5")["sections"][0]["text"]
        == "Like the fern paper (NOTE-6), [LIT-doe2001, p. 3] and [[Nothing]]; `[@code]`.\n"
    )
    assert (moss.json("show", "NOTE-5")["work"], moss.json("show", "NOTE-6")["label"]) == (
        "LIT-7",
        "Beek & Torre 2005",
    )
    imported(moss, "a.bib", "@misc{doe2001, title={Doe}}")
    assert moss.json("show", "LIT-doe2001")["title"] == "Doe" and moss.errors() == []


def test_a_dry_run_and_unknown_files(empty):
    assert counts(imported(empty, "a.bib", BIB, "--dry-run")) == [1, 0, 0] and empty.files() == {}
    for name in ("a.pdf", "a.xlsx", "a.csv", "a.json", "b.bib"):
        assert counts(imported(empty, name, "nothing to see")) == [0, 0, 1]


@needs_shared
@pytest.mark.parametrize(("name", "listed"), real_bibliographies())
def test_real_exports(empty, name, listed):
    path = SHARED / "data" / name
    result = empty.run("import", path, "--format", "json").json
    sets = len(re.findall(r"(?m)^@set\b", path.read_text()))
    # The listed count for the MEDLINE file takes in its PT lines. Each record has one PMID line.
    expected = len(re.findall(r"(?m)^PMID-", path.read_text())) or listed - sets
    assert (result["added"] + result["matched"], result["skipped"]) == (expected, sets)
    before = empty.files()
    assert empty.errors() == [] and empty.run("import", path, "--format", "json").json["added"] == 0
    assert empty.files() == before


@needs_shared
def test_the_real_reading_note(empty):
    source = SHARED / "example/reading-note.txt"
    empty.ok("import", source, "--work", "LIT-347")
    (note,) = [
        empty.json("show", name) for name, entry in empty.entries().items() if "work" in entry
    ]
    assert (
        len(note["claims"]) == 6 and note["bearings"][0]["row"] == "ROW-12" and empty.errors() == []
    )
    assert len(note["sections"]) == 11
    history = empty.json("render", "--row", "12")["rows"][0]["history"]
    assert [(one["date"], one["source"]) for one in history] == [
        ("2026-09-29", "NOTE-308"),
        ("2026-10-14", "NOTE-780"),
    ]
    kept = " ".join(empty.ok("render", "--note", note["id"], "--format", "text").out.split())
    pieces = (
        piece.strip()
        for line in source.read_text().splitlines()
        for piece in re.split(r"\. |^\| | \| | \|$", line)
    )
    lost = [piece for piece in pieces if len(piece) > 12 and " ".join(piece.split()) not in kept]
    assert lost == ["|---|---|---|---|"]
