"""What the file reader reports, and what it forgives."""

import pytest
from support import WORK

import record

FLOW_ITEM_WITH_A_COMMA = "  - {id: B2, row: 12, role: related, text: wet, then dry}"


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("bearings:", "claims:", "yaml", 15, "lines 9 and 15"),
        ("Table 2", "see eq #3", "suspicious-text", 14, "'see eq #3'"),
        ("Table 2", r'"$\beta$ is small"', "suspicious-text", 14, r"'$\beta$ is small'"),
        ("Table 2", "Moss: a field guide", "yaml", 14, "colon"),
        ("    support", "\tsupport", "yaml", 14, "tab"),
        ("    rests_on: [C1]", FLOW_ITEM_WITH_A_COMMA, "yaml", 21, "comma"),
        ("Table 2", "&a Table", "yaml", 14, "anchor"),
        ("Table 2", "!!python/object x", "yaml", 14, "tag"),
        ("    rests_on: [C1]", "---\nid: NOTE-5", "yaml", 21, "second document"),
        ("strength:", "strenght:", "schema", 13, "did you mean strength?"),
        ("moderate", "moderat", "schema", 13, "did you mean moderate?"),
        ("2026-03-05", "3/4/2026", "schema", 3, "2026-04-03 or 2026-03-04"),
        ("2026-03-05", "2026-02-30", "schema", 3, "calendar"),
        ("work: LIT-7", "work: ROW-12", "unknown-reference", 4, "names a work"),
        ("[C1]", "[C2]", "unknown-reference", 21, "did you mean NOTE-4.C1?"),
        ("depth: full", "depth:\xa0full", "yaml", 5, "non-breaking space"),
        ("# Read on the train.", "```yaml", "yaml", 1, "code fence"),
        ("depth: full", "<<<<<<< HEAD\ndepth: full", "yaml", 5, "merge conflict"),
    ],
)
def test_one_mistake_gives_one_finding_at_its_line(moss, old, new, rule, line, words):
    moss.replace("NOTE-4", old, new)
    (finding,) = moss.findings()
    assert (finding["rule"], finding["line"]) == (rule, line)
    assert words in finding["message"]


@pytest.mark.parametrize(
    ("file", "old", "new", "ref", "field"),
    [
        ("NOTE-4", "moderate", "moderat", "NOTE-4.C1", "strength"),
        ("NOTE-4", "    strength: moderate\n", "", "NOTE-4.C1", "strength"),
        ("NOTE-4", "[C1]", "[C1, what now]", "NOTE-4.B1", "rests_on"),
        ("NOTE-4", "2026-03-05", "2026-02-30", "NOTE-4", "date"),
        ("record.yaml", "format: 1", "rules: {stale: loud}", None, "rules"),
    ],
)
def test_a_schema_finding_names_its_field(moss, file, old, new, ref, field):
    moss.replace(file, old, new)
    (finding,) = record.load(moss.root).findings()
    assert (finding.rule, finding.id, finding.field) == ("schema", ref, field)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (WORK.replace("Ines", "Inès").encode("cp1252"), "save it as UTF-8"),
        (b"- a\n", "one entry"),
        (b"id: LIT-7\nextra: " + b"[" * 100_000, "nested deeper"),
        (b"id: LIT-7\n#" + b"x" * 9_000_000, "limit of 8 MB"),
        (WORK.encode() + b"\0", "control character"),
    ],
    ids=["empty", "legacy", "list", "deep", "large", "nul"],
)
def test_a_broken_file_hides_nothing_and_causes_no_cascade(moss, content, words):
    moss.write("LIT-7", content)
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\ncites: [LIT-7, LIT-404]\n")
    broken, other = moss.findings()
    assert broken["path"] == "notes/LIT-7.yaml"
    assert words in broken["message"]
    assert other["rule"] == "unknown-reference"
    assert "LIT-404" in other["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_is_saved_a_record_reads_the_same(moss, encoding, newline):
    expected = moss.json("render")
    for name in ("LIT-7", "NOTE-4", "ROW-12", "record.yaml"):
        moss.write(name, moss.read(name).replace("\n", newline).encode(encoding))
    assert moss.json("render") == expected


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("NOTE-4", "2026-03-05", "5 Mar 2026"),
        ("NOTE-4", "2026-03-05", "March 5th, 2026"),
        ("NOTE-4", "2026-03-05", "2026/3/5"),
        ("NOTE-4", "LIT-7", "lit-007"),
        ("NOTE-4", "moderate", "Moderate"),
        ("NOTE-4", "[C1]", "c1"),
        ("NOTE-4", "row: 12", "row: ROW-12"),
        ("NOTE-4", "depth: full", "depth: FULL\ntags:"),
        ("LIT-7", "10.5555", "https://doi.org/10.5555"),
        ("LIT-7", "doi: 10", "doi: doi:10"),
        ("LIT-7", "2019-05", "May 2019"),
        ("ROW-12", "[LIT-7]", "LIT-7"),
        ("ROW-12", "id: ROW-12", "---\nid: row-12"),
    ],
)
def test_however_it_is_typed_a_record_reads_the_same(moss, name, old, new):
    expected_map = moss.json("render")
    expected_entry = moss.json("show", name)
    moss.replace(name, old, new)
    assert moss.json("render") == expected_map
    assert moss.json("show", name) == expected_entry


@pytest.mark.parametrize("arxiv", ["2101.00010", "0704.0010", "1705.07800"])
def test_what_yaml_would_take_for_a_number_or_a_flag_is_read_as_typed(empty, arxiv):
    empty.add(f"id: LIT-1\ndate: 2026-03-02\ntitle: No\narxiv: {arxiv}\n")
    shown = empty.json("show", "LIT-1")
    assert (shown["title"], shown["arxiv"]) == ("No", arxiv)


def test_a_record_of_a_newer_format_is_refused(moss):
    moss.write("record.yaml", "format: 2\nnovelty: true\n")
    result = moss.run("validate")
    assert result.code == 1
    assert "upgrade" in result.err
