import json
import re

import jsonschema
import pytest
import yaml
from support import NOTE, PROJECT, ROW, WORK, Folder

from record.rules.explanations import MANUSCRIPT_RULES, RULES


def test_the_example_has_only_the_warnings_that_are_true_of_it(example):
    assert [(one["rule"], one["id"], one["items"][0]) for one in example.findings()] == [
        ("unchecked-evidence", "ROW-12", "NOTE-293.B1"),
        ("unread-source", "ROW-12", "LIT-338"),
        ("uncited-prior-art", "ROW-12.P3", "LIT-324"),
        ("unchecked-evidence", "ROW-13", "NOTE-296.B1"),
        ("verdict-conflict", "ROW-13", "ROW-13.P1"),
    ]
    assert (example.run("validate").code, example.run("validate", "--strict").code) == (0, 1)


@pytest.mark.parametrize(
    "rule", [*RULES.values(), *MANUSCRIPT_RULES.values()], ids=lambda rule: rule.name
)
def test_each_rules_example_breaks_it_and_its_fix_mends_it(empty, rule):
    def rules_of(text):
        for number, part in enumerate(text.split("\n---\n")):
            empty.write(part.split()[1] if part[0] in "%#" else f"notes/{number}.yaml", part + "\n")
        command = ["manuscript", "paper.tex"] if rule.name in MANUSCRIPT_RULES else ["validate"]
        since = ["--since", "HEAD"] * (
            rule.name in ("silent-edit", "future-date") and (empty.root / ".git").exists()
        )
        since += ["--since", "2026-05-01"] * (rule.name == "changed-since")
        found = [
            one["rule"] for one in empty.run(*command, *since, "--format", "json").json["findings"]
        ]
        # The smallest examples of a paper cite nothing.
        return [name for name in found if name != "no-citations" or name == rule.name]

    empty.write("moss.txt", "The cushions held twelve times their mass.")
    if rule.name == "silent-edit":
        rules_of(rule.example.replace("twelve", "twenty"))
        empty.commit()
    if rule.name == "future-date":
        rules_of(rule.example)
        empty.commit()
    assert rules_of(rule.example) == [rule.name]
    assert rules_of(rule.example.replace(rule.wrong, rule.right)) == []
    assert rule.summary in empty.ok("explain", rule.name).out


def test_a_finding_shows_its_place_its_source_and_the_cure(moss):
    moss.replace("NOTE-4", "between shoots.", "between shoots. See LIT-77.")
    assert moss.run("validate").out.splitlines()[:3] == [
        "notes/NOTE-4.yaml:8:45: error[unknown-reference]: there is no LIT-77; did you mean LIT-7?",
        "     8 |     Cushions hold water between shoots. See LIT-77.",
        "       | " + " " * 44 + "^",
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("bearings:", "claims:", "yaml", 15, "lines 9 and 15"),
        ("Table 2", "see eq #3", "suspicious-text", 14, "'see eq #3'"),
        ("Table 2", r'"$\beta$ is small"', "suspicious-text", 14, r"'$\beta$ is small'"),
        ("Table 2", "Moss: a field guide", "yaml", 14, "colon"),
        ("    support", "\tsupport", "yaml", 14, "tab"),
        (
            "    rests_on: [C1]",
            "  - {id: B2, row: 12, role: related, text: wet, then dry}",
            "yaml",
            21,
            "comma",
        ),
        ("Table 2", "&a Table", "yaml", 14, "anchor"),
        ("Table 2", "!!python/object x", "yaml", 14, "tag"),
        ("    rests_on: [C1]", "---\nid: NOTE-5", "yaml", 21, "second document"),
        ("strength:", "strenght:", "schema", 13, "did you mean strength?"),
        ("moderate", "moderat", "schema", 13, "did you mean moderate?"),
        ("2026-03-05", "3/4/2026", "schema", 3, "2026-04-03 or 2026-03-04"),
        ("2026-03-05", "2026-02-30", "schema", 3, "calendar"),
        ("work: LIT-7", "work: ROW-12", "unknown-reference", 4, "names a work"),
        ("part: P1", "part: P9", "unknown-reference", 18, "ROW-12.P9"),
        ("[C1]", "[C2]", "unknown-reference", 21, "did you mean NOTE-4.C1?"),
        ("depth: full", "depth:\xa0full", "yaml", 5, "non-breaking space"),
        ("# Read on the train.", "```yaml", "yaml", 1, "code fence"),
        ("depth: full", "<<<<<<< HEAD\ndepth: full", "yaml", 5, "merge conflict"),
    ],
)
def test_one_mistake_gives_one_finding_at_its_line(moss, old, new, rule, line, words):
    moss.replace("NOTE-4", old, new)
    found = [
        one for one in moss.findings() if one["rule"] != "unsupported-verdict" or old != "part: P1"
    ]
    assert [(one["rule"], one["line"]) for one in found] == [(rule, line)]
    assert words in found[0]["message"]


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
    assert (broken["path"], other["rule"]) == ("notes/LIT-7.yaml", "unknown-reference")
    assert words in broken["message"] and "LIT-404" in other["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_is_saved_a_record_reads_the_same(moss, encoding, newline):
    clean = moss.json("render")
    for name in ("LIT-7", "NOTE-4", "ROW-12", "record.yaml"):
        moss.write(name, moss.read(name).replace("\n", newline).encode(encoding))
    assert moss.json("render") == clean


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
    clean = moss.json("render"), moss.json("show", name)
    moss.replace(name, old, new)
    assert (moss.json("render"), moss.json("show", name)) == clean


@pytest.mark.parametrize("arxiv", ["2101.00010", "0704.0010", "1705.07800"])
def test_scalars_are_read_as_typed(empty, arxiv):
    empty.add(f"id: LIT-1\ndate: 2026-03-02\ntitle: No\narxiv: {arxiv}\n")
    shown = empty.json("show", "LIT-1")
    assert (shown["title"], shown["arxiv"]) == ("No", arxiv)


def test_code_maths_addresses_and_unknown_slugs_are_no_mentions(moss):
    moss.append(
        "LIT-7",
        "summary: '`LIT-91` $LIT-92$ https://example.org/LIT-93 LIT-nothing row 94, and NOTE-4 C1.'\n",
    )
    assert moss.findings() == []
    assert {"id": "LIT-7", "relation": "mentions", "target": "NOTE-4.C1"} in moss.json(
        "show", "NOTE-4.C1"
    )["backlinks"]


def test_a_foreign_id_is_never_the_local_one(moss):
    moss.replace("NOTE-4", "shoots.", "shoots, as in ANTH-LIT-7.")
    assert moss.rules() == ["unknown-remote"]
    moss.append("record.yaml", "remotes: {ANTH: 'https://example.org/{id}.html'}\n")
    assert (
        'href="https://example.org/LIT-7.html"'
        in moss.ok("render", "--note", "NOTE-4", "--format", "html").out
    )
    assert moss.json("impact", "LIT-7")["mentions"] == []


def test_an_arxiv_id_and_its_doi_are_one_work(empty):
    empty.add("id: LIT-1\ndate: 2026-03-02\ntitle: A\narxiv: 2101.00010v2\n")
    empty.add("id: LIT-2\ndate: 2026-03-02\ntitle: B\ndoi: 10.48550/arXiv.2101.00010\n")
    assert empty.rules() == ["duplicate-work"]


def test_settings_and_allowances_change_a_warning(moss):
    moss.replace("NOTE-4", "full", "skim")
    moss.append("record.yaml", "rules: {unread-source: error}\n")
    assert moss.run("validate").code == 1
    moss.append("ROW-12", "allow: {unread-source LIT-7: Out of print.}\n")
    assert moss.findings() == []
    moss.replace("NOTE-4", "skim", "full")
    assert moss.rules() == ["unused-allow"]
    moss.replace("record.yaml", "unread-source: error", "unused-allow: off")
    assert moss.findings() == []


def test_a_newer_format_is_refused(moss):
    moss.write("record.yaml", "format: 2\nnovelty: true\n")
    result = moss.run("validate")
    assert result.code == 1 and "upgrade" in result.err


def test_paths_limit_what_is_reported(moss):
    moss.replace("NOTE-4", "[C1]", "[C9]")
    assert moss.run("validate", "notes/ROW-12.yaml").code == 0
    assert moss.rules("notes") == ["unknown-reference"]
    assert moss.run("validate", "nowhere.yaml").code == 2
    assert Folder(moss.root.parent).rules(moss.root) == ["unknown-reference"]


def test_github_and_sarif_formats(moss):
    moss.write("notes/a, b.yaml", "id: LIT-9\ndate: 100%\ntitle: X\n")
    assert moss.run("validate", "--format", "github").out.startswith(
        "::error file=notes/a%2C b.yaml,line=2,col=7,title=schema::date: “100%25”"
    )
    run = moss.run("validate", "--format", "sarif").json["runs"][0]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "notes/a%2C%20b.yaml"},
        "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 11},
    }
    assert all(
        {"shortDescription", "fullDescription", "help"} <= rule.keys()
        for rule in run["tool"]["driver"]["rules"]
    )


def test_the_schemas_are_current_describe_every_field_and_accept_the_example(empty):
    empty.ok("schema")
    assert empty.files("schemas") == {
        path.name: path.read_bytes() for path in (PROJECT / "schemas").iterdir()
    }
    schemas = {
        name.partition(".")[0]: json.loads(text) for name, text in empty.files("schemas").items()
    }
    for shape in (
        one for schema in schemas.values() for one in (schema, *schema.get("$defs", {}).values())
    ):
        assert all(field["description"] for field in shape["properties"].values())
    kinds = {"LIT": "work", "NOTE": "note", "ROW": "row"}
    for text in (
        WORK,
        NOTE,
        ROW,
        *(path.read_text() for path in (PROJECT / "notes").rglob("*.yaml")),
    ):
        entry = json.loads(json.dumps(yaml.safe_load(text), default=str))
        jsonschema.validate(entry, schemas[kinds[entry["id"].partition("-")[0]]])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"id": "ROW-1", "date": "2026-01-01", "title": "X", "verdict": "new"}, schemas["row"]
        )


def test_the_manual_keeps_up_with_the_code(empty):
    assert (PROJECT / "docs/rules.md").read_text() == empty.ok("explain", "--all").out
    manual = (PROJECT / "docs/commands.md").read_text()
    for command in re.findall(r"(?m)^  ([a-z]+)  ", empty.ok("--help").out):
        assert f"`{command}" in manual
        own_flags = empty.ok(command, "--help").out.partition("Fields of a")[0]
        assert [
            flag for flag in re.findall(r"(?m)^  (--[a-z-]+)", own_flags) if flag not in manual
        ] == []
    described = "".join((PROJECT / f"docs/{page}.md").read_text() for page in ("format", "kinds"))
    for schema in (PROJECT / "schemas").iterdir():
        shapes = json.loads(schema.read_text())
        fields = [
            name
            for shape in (shapes, *shapes.get("$defs", {}).values())
            for name in shape["properties"]
        ]
        assert [name for name in fields if not re.search(rf"\b{name}\b", described)] == []
