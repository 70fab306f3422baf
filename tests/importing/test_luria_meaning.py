"""What a luria record means comes with it: its rules, retirements, addresses and privacy."""

import tarfile

import pytest
import yaml
from support import SHARED, Folder, needs_shared

SAMPLES = SHARED / "data" / "luria"
OPTIONAL = {"required": False, "many": True}


class Luria(Folder):
    def configure(self, **config):
        self.write("luria.yaml", yaml.safe_dump(config))

    def add(self, name, body="## Body\n\nText.\n", **front):
        """The file goes to the folder that is named after its prefix."""
        front = {"title": f"On {name}", "date": "2026-03-01", "status": "Active", **front}
        folder = name.partition("-")[0].lower()
        self.write(f"{folder}/{name}.md", f"---\n{yaml.safe_dump(front)}---\n\n{body}")


@pytest.fixture
def luria(tmp_path):
    return Luria(tmp_path / "luria")


def schemes(**settings):
    return {prefix: {"dir": prefix.lower(), **scheme} for prefix, scheme in settings.items()}


def link(scheme, **settings):
    return {"scheme": scheme, **OPTIONAL, **settings}


def findings(folder):
    found = folder.findings()
    return sorted((finding["id"], finding["rule"], finding["severity"]) for finding in found)


def settings_of(folder):
    return yaml.safe_load(folder.read("record.yaml"))


def site_of(folder, *flags):
    folder.ok("site", *flags)
    files = [path for path in folder.path("_site").rglob("*") if path.is_file()]
    return {path.name: path.read_text(errors="replace") for path in files}


def test_patterns_and_chains_follow_links_whichever_end_stores_them(empty, luria):
    references = {
        "rests_on": link("POINT", converse="carries"),
        "carries": link("POINT", converse="rests_on", derived=True),
        "answers": link("POINT"),
    }
    loose = "(a:POINT {status: 'Proposed', origin: 'a (b)'})-[:carries]->(b:POINT)"
    luria.configure(
        schemes=schemes(POINT={"references": references}),
        patterns={
            "loose": {"match": loose, "report": True},
            "stale": "(a:POINT)-[:carries|answers]->(b:POINT)",
            "broken": "(a:POINT)-[:nothing]->(b:POINT)",
        },
        chains={"ladder": {"scheme": "POINT", "relation": "stale", "title": "The ladder"}},
        lint={"fail_on": ["loose"]},
    )
    luria.add("POINT-001", status="Proposed", origin="a (b)", answers=["POINT-003"])
    luria.add("POINT-002", rests_on=["POINT-001"])
    luria.add("POINT-003")

    output = empty.ok("import", luria.root).out

    assert "`patterns.broken`" in output
    assert findings(empty) == [("POINT-1", "loose", "error")]
    steps = empty.json("query", "ladder")["matches"]
    assert [(step["a"], step["b"]) for step in steps] == [
        ("POINT-2", "POINT-1"),
        ("POINT-3", "POINT-1"),
    ]
    assert settings_of(empty)["patterns"]["ladder"]["title"] == "The ladder"


def test_what_a_scheme_demands_is_an_error_and_stops_no_import(empty, luria):
    successor = link(
        ["LIT", "FAR"],
        required_when={"status": ["Superseded"]},
        forbidden_when={"status": ["Active"]},
    )
    work = {
        "references": {"superseded_by": successor},
        "field_groups": {"address": {"fields": ["doi", "url"], "require": "exactly-one"}},
    }
    luria.configure(schemes=schemes(LIT=work), remotes={"FAR": {"repo": "someone/ponds"}})
    url = "https://example.org/a"
    luria.add("LIT-001", url=url, doi="10.5555/1")
    luria.add("LIT-002", status="Superseded")
    luria.add("LIT-003", url=f"{url}3", superseded_by=["LIT-001"])
    luria.add("LIT-004", url=f"{url}4", status="Superseded", superseded_by=["FAR-LIT-009"])
    luria.add("LIT-005", url=f"{url}5", status="Superseded", superseded_by=["LIT-001"])

    assert empty.json("import", luria.root)["added"] == 5

    assert findings(empty) == [
        ("LIT-1", "lit-has-doi-and-url", "error"),
        ("LIT-2", "lit-needs-address", "error"),
        ("LIT-2", "lit-superseded-needs-superseded-by", "error"),
        ("LIT-3", "lit-active-has-superseded-by", "error"),
    ]


def test_each_key_that_is_not_honoured_is_named_once(empty, luria):
    config = {
        "schemes": schemes(POINT={"axis": "tags", "colour": "red"}, WORD={"axis": "tags"}),
        "views": {"digest": {"template": "digest.j2"}},
    }
    luria.configure(**config)
    luria.add("POINT-001")

    output = empty.ok("import", luria.root).out
    for name in ("`schemes.*.axis`", "`views.digest`", "not known: `schemes.POINT.colour`"):
        assert output.count(name) == 1
        assert name in empty.read("record.yaml")
    assert "no such folder was found: `schemes.WORD.dir`" in output
    assert empty.ok("import", luria.root).out == "0 added, 1 matched, 0 skipped\n"

    luria.configure(**config, stale_days=3)
    output = empty.ok("import", luria.root).out
    assert "`stale_days`" in output
    assert "digest" not in output


@pytest.mark.parametrize(
    ("status", "is_retired"),
    [
        ("Gone", True),
        ("Debunked", True),
        ("Odd", True),
        ("Proposed", False),
        ("Sound", False),
        ("Gone — by LIT-002", True),
    ],
)
def test_retired_evidence_comes_in_retired(empty, luria, status, is_retired):
    work = {"active": "Sound", "retires_on": "Gone"}
    luria.configure(schemes=schemes(LIT=work, POINT={"references": {"source": link("LIT")}}))
    luria.add("LIT-001", status=status)
    luria.add("LIT-002", status="Sound")
    luria.add("POINT-001", source=["LIT-001"])
    luria.add("POINT-002", "<!-- inactive-ok-file: LIT-001 — known -->\n", source=["LIT-001"])

    empty.ok("import", luria.root)

    assert findings(empty) == ([("POINT-1", "retired-source", "warning")] if is_retired else [])


def test_an_error_in_a_reading_reaches_what_relies_on_the_work(empty, luria):
    point = {"references": {"draws_on": link("LIT"), "evidence": link("LIT")}}
    luria.configure(reliance=["draws_on"], schemes=schemes(LIT={}, NOTE={}, POINT=point))
    luria.add("LIT-001")
    claims = "| id | claim | strength |\n|---|---|---|\n| C1 | It is wet. | weak |\n"
    luria.add("NOTE-001", claims, paper="LIT-001", status="Read")
    luria.add("POINT-001", draws_on=["LIT-001"])
    luria.add("POINT-002", evidence=["LIT-001"])
    empty.ok("import", luria.root)

    empty.ok(
        "correct", "NOTE-1.C1", "--was", "wet", "--now", "dry", "--kind", "error", "--why", "!"
    )

    assert findings(empty) == [("POINT-1", "stale", "warning")]


@pytest.mark.parametrize("flags", [(), ("--drafts",)])
def test_what_the_owner_kept_off_the_site_stays_off(empty, luria, flags):
    luria.configure(
        schemes=schemes(LIT={}, NOTE={}, POINT={"references": {"uses": link("WORD")}}, WORD={}),
        journals={"diary": {"dir": "diary", "output": "docs/diary"}},
        site={"exclude": ["word/**", "*/POINT-002.md", "lit/LIT-001.md", "docs/diary/*"]},
    )
    luria.add("LIT-001", title="A secret paper")
    luria.add("NOTE-001", paper="LIT-001", status="Read")
    luria.add("POINT-001", "See POINT-002. It is public.\n", uses=["WORD-001"])
    luria.add("POINT-002", "A secret on POINT-001.\n", title="A secret title", tags=["secret"])
    luria.add("WORD-001", "Secret.\n", title="A secret word")
    luria.write("diary/2026/03/04/101500.md", "---\ntitle: A secret day\n---\n\nSecret.\n")
    empty.ok("import", luria.root)

    site = site_of(empty, *flags)

    assert "It is public." in site["POINT-1.html"]
    assert [name for name, text in site.items() if "secret" in text.lower()] == []
    assert settings_of(empty)["unpublished"] == ["LIT-1", "POINT-2", "WORD", "DIARY"]
    assert empty.json("show", "DIARY-20260304-101500")["date"] == "2026-03-04"


def test_a_record_that_luria_does_not_publish_is_kept_off_whole(empty, luria):
    luria.configure(schemes=schemes(POINT={}), site={"publish": False})
    luria.add("POINT-001", title="A secret title")
    empty.ok("import", luria.root)
    assert not any("secret" in text for text in site_of(empty).values())


def test_a_slip_under_unpublished_stops_the_site(empty):
    empty.append("record.yaml", "unpublished: [NOTES]\n")
    result = empty.run("site")
    assert result.code != 0
    assert "“NOTES”" in result.err


def test_links_and_citations_lead_where_they_did(empty, luria):
    far = {"repo": "a/b", "dir": "shelf", "schemes": {"POINT": {"dir": "p"}, "TIP": {"dir": "t"}}}
    luria.configure(
        issue_url="https://github.com/a/own/issues/{n}",
        schemes=schemes(
            POINT={"alias": "POINT-{who}-{number:03d}"},
            RULE={"render": "document", "output": "docs/rules.md"},
        ),
        remotes={
            "FAR": far,
            "DOI": {"uid": r"10\.\S+", "delim": ":", "url": "https://d.org/{uid}"},
        },
    )
    body = (
        "## On [RULE-2](../docs/rules.md#rule-2)\n\n"
        "By [the rule](../docs/rules.md#rule-2), [a guide](../docs/guide.md), POINT-Vale-002, "
        "FAR-LIT-004, FAR-POINT-5, FAR-TIP-3, `FAR-TIP-4` and DOI:10.5/x.\n"
    )
    luria.add("POINT-001", body)
    luria.add("POINT-002", who="Vale")
    luria.add("rule-002-count-twice")
    empty.ok("import", luria.root)

    page = site_of(empty)["POINT-1.html"]

    blob = "https://github.com/a/b/blob/main"
    for address in (
        *("RULE-2.html", "POINT-2.html", "https://github.com/a/own/blob/HEAD/docs/guide.md"),
        *(f"{blob}/shelf/LIT-004.md", f"{blob}/p/POINT-005.md", f"{blob}/t/TIP-003.md"),
        "https://d.org/10.5/x",
    ):
        assert f'href="{address}"' in page
    assert "TIP-004" not in page
    assert "](" not in page
    assert empty.json("show", "POINT-Vale-002")["id"] == "POINT-2"


def test_a_configuration_with_no_schemes_has_lurias_decisions(empty, luria):
    luria.configure(stale_days=9)
    luria.write("record/decisions.d/ADR-001.md", "---\ntitle: Keep it\nstatus: Active\n---\nYes.\n")
    empty.ok("import", luria.root)
    assert set(empty.entries()) == {"ADR-1"}
    assert findings(empty) == []


@pytest.mark.parametrize(
    ("first_author", "byline", "expected"),
    [
        (
            "Brandt",
            "Ilse Brandt & F. Okoro (2019), *Ditches*\n3(2):4–9 — a link",
            ["{Brandt, Ilse and Okoro, F.}", "journal = {Ditches}", "pages = {4--9}"],
        ),
        ("Vale Orsk", "J. Vale Orsk, Bo Ek et al. (2019)", ["Orsk}, J. and Ek, Bo and others}"]),
        ("Brandt", "Brandt, I., Okoro, F. (2019)", ["{Brandt and others}"]),
        ("Brandt", "Brandt, as reviewed (2019), errs.", ["{Brandt and others}"]),
    ],
)
def test_the_first_author_is_not_taken_for_all(empty, luria, first_author, byline, expected):
    body = f"<!-- inactive-ok-file: LIT-9 -->\n\n{byline}\n\n## Standing\n\nRead.\n"
    luria.add("LIT-001", body, first_author=first_author, version=1)
    empty.ok("import", luria.path("lit"))

    bibtex = empty.ok("export").out

    for text in expected:
        assert text in bibtex
    assert "inactive-ok" not in bibtex
    assert "version" not in bibtex


def test_only_what_changed_an_entry_is_in_its_history(empty, luria):
    luria.configure(schemes=schemes(POINT={}))
    body = (
        "## Body\n\nAn estimate.\n\nCorrection (2026-04-01): It is twelve.\n\nMore.\n\n"
        "## Note of 2026-05-02: accepted\n\nYes.\n\n## Note of 2026-05-03: it was wrong\n\nNo.\n"
    )
    luria.add("POINT-001", body, history=[{"version": 1, "date": "2026-03-01", "note": "Filed."}])
    luria.add("POINT-002", history=[{"version": 2, "changed": "See [POINT-001](POINT-001.md)"}])
    empty.ok("import", luria.root)

    point = empty.json("show", "POINT-1")

    assert [(line["kind"], line["was"]) for line in point["history"]] == [
        ("error", None),
        ("clarification", None),
        ("error", None),
    ]
    assert point["sections"][-1]["text"] == "Filed.\n"
    assert empty.json("show", "POINT-2.versions")["text"] == "- Changed See POINT-001. Version 2.\n"


def test_a_bearing_has_its_whole_passage_and_no_more(empty, luria):
    first = "**For row 1.** It is near.\n\n- It is wet (C1).\n- Unlike NOTE-9 (C2).\n\nSo cite it."
    second = "**Row 2.**\n\n- Nothing."
    body = (
        "| id | claim | strength |\n|---|---|---|\n| C1 | Wet. | weak |\n| C2 | Dry. | |\n\n"
        f"## Bearing on the record\n\n{first}\n\nFor practice: nothing.\n\n"
        f"{second}\n\n**Elsewhere.** More.\n"
    )
    luria.add("NOTE-001", body, paper="LIT-001", status="Read")
    empty.ok("import", luria.path("note"))

    note = empty.entries()["NOTE-1"]

    assert [bearing["text"] for bearing in note["bearings"]] == [first, second]
    assert [bearing.get("rests_on") for bearing in note["bearings"]] == [["C1"], None]
    assert note["claims"][1]["strength"] == "ungraded"


def test_an_update_follows_a_renumbering_and_corrects_nothing(empty, luria):
    luria.configure(schemes=schemes(LIT={}, POINT={"references": {"source": link("LIT")}}))

    def write(code, **front):
        history = [{"version": 2, "date": "2026-03-05", "note": f"See {code}."}]
        luria.add(code, title="Herons", first_author="Vale", **front)
        luria.add("POINT-001", f"## Body\n\nBy {code}.\n", source=[code], history=history)

    write("LIT-tmpq4k9z")
    empty.ok("import", luria.root)
    empty.commit()
    key = empty.entries()["LIT-tmpq4k9z"]["key"]
    luria.path("lit/LIT-tmpq4k9z.md").unlink()
    write("LIT-007", formerly=["LIT-tmpq4k9z"])

    assert empty.run("import", luria.root).code == 1
    empty.ok("import", luria.root, "--update")

    entries = empty.entries()
    assert set(entries) == {"LIT-7", "POINT-1"}
    assert entries["LIT-7"]["aliases"] == ["LIT-tmpq4k9z"]
    assert entries["LIT-7"]["key"] == key
    assert entries["POINT-1"]["source"] == ["LIT-7"]
    assert len(entries["POINT-1"]["corrections"]) == 1
    assert findings(empty) == []
    assert empty.json("import", luria.root, "--update")["updated"] == []


def test_an_update_keeps_replaced_prose_under_the_day_of_the_sources_history(empty, luria):
    luria.configure(schemes=schemes(POINT={}))
    luria.add("POINT-001", "## Body\n\nSeen twice.\n")
    empty.ok("import", luria.root)
    empty.commit()
    history = [{"version": 2, "date": "2026-04-02", "note": "Counted again."}]
    luria.add("POINT-001", "## Body\n\nSeen thrice.\n", history=history)

    empty.ok("import", luria.root, "--update")

    assert empty.json("show", "POINT-1.body", "--as-of", "2026-04-01")["text"] == "Seen twice.\n"
    assert empty.json("show", "POINT-1.body", "--as-of", "2026-04-02")["text"] == "Seen thrice.\n"
    assert findings(empty) == []


def test_an_update_takes_a_link_that_was_written_at_its_other_end(empty, luria):
    references = {
        "extends": link("LIT", converse="extended_by"),
        "extended_by": link("LIT", converse="extends"),
    }
    luria.configure(schemes=schemes(LIT={"references": references}))
    luria.add("LIT-001")
    luria.add("LIT-002", doi="10.5555/2")
    empty.write("a.bib", "@article{b, title={On LIT-002}, doi={10.5555/2}, abstract={Kept.}}")
    empty.ok("import", luria.root, "a.bib")
    luria.add("LIT-001", extended_by=["LIT-002"])

    empty.ok("import", luria.root, "--update")

    assert empty.entries()["LIT-2"]["extends"] == ["LIT-1"]
    assert empty.entries()["LIT-2"]["abstract"] == "Kept."


# A work as an earlier release imported it, from the file in the test below.
IMPORTED_EARLIER = """\
id: LIT-1
date: 2026-03-01
title: Eels
authors: [Brandt]
key: brandteels
status: Superseded
sections:
  Notes: |
    Ilse Brandt & Bo Ek (2019)
corrections:
  - {id: K1, date: 2026-03-01, target: summary, kind: clarification, why: Version 1. Filed.}
origin: 6bbcf15d48fb-23127d723da7-UKEN3t1XNQFZjAKoLc68RaPebX+oC5D3e9er269ubgakkK+q
extra: {first_author: Brandt}
"""


def test_an_update_of_an_earlier_releases_import_loses_nothing_and_repeats_nothing(empty, luria):
    kinds = {
        "LIT": {"fields": {"status": {"values": ["superseded"]}}},
        "POINT": {"links": {"source": {"to": ["LIT"], "depends": True}}},
    }
    empty.append("record.yaml", yaml.safe_dump({"kinds": kinds}))
    empty.write("notes/works/LIT-1.yaml", IMPORTED_EARLIER)
    empty.commit()
    luria.configure(schemes=schemes(LIT={}, POINT={"references": {"source": link("LIT")}}))
    luria.write(
        "lit/LIT-001.md",
        "---\ntitle: Eels\ndate: '2026-03-01'\nstatus: Superseded\nfirst_author: Brandt\n"
        "history: [{version: 1, date: '2026-03-01', note: Filed.}]\n---\n"
        "Ilse Brandt & Bo Ek (2019)\n",
    )

    output = empty.ok("import", luria.root, "--update").out

    assert "`kinds.POINT.links.source.depends: readings`" in output
    work = empty.entries()["LIT-1"]
    assert work["authors"] == ["Brandt, Ilse", "Ek, Bo"]
    assert work["key"] == "brandteels"
    assert list(work["sections"]) == ["Notes"]
    assert len(work["corrections"]) == 1
    assert empty.json("show", "LIT-1")["marks"] == ["retired"]
    assert findings(empty) == []


@needs_shared
def test_lurias_own_record_comes_in_whole(empty, luria):
    with tarfile.open(SAMPLES / "luria-own-record.tar.xz") as archive:
        archive.extractall(luria.root, filter="data")

    report = empty.json("import", luria.root)

    assert (report["added"], report["skipped"]) == (110, 0)
    assert "not known" not in str(report["problems"])
    assert empty.json("show", "ADR-10")["marks"] == ["retired"]
    assert empty.entries()["DP-3"]["influenced_by"] == ["ADR-4", "ADR-5"]
    assert findings(empty) == [("ADR-49", "unknown-mention", "warning")] * 2


@needs_shared
def test_every_rule_and_page_of_a_real_configuration_is_translated(empty, luria):
    text = (SAMPLES / "nucleation-luria.yaml").read_text()
    luria.write("luria.yaml", text)
    luria.write("record/terms.d/TERM-001.md", "---\ntitle: A term\nstatus: Active\n---\nText.\n")

    problems = str(empty.json("import", luria.root)["problems"])

    config = yaml.safe_load(text)
    assert {*config["patterns"], *config["chains"]} <= set(settings_of(empty)["patterns"])
    assert "no pattern can say" not in problems
    assert "not known" not in problems


def test_a_statement_is_the_entrys_own_unless_an_earlier_import_declared_another(empty, luria):
    luria.configure(schemes=schemes(POINT={"requires": ["statement"]}))
    luria.add("POINT-001", statement="Moss holds water")
    luria.add("POINT-002")
    empty.ok("import", luria.root)
    assert empty.entries()["POINT-1"]["statement"] == "Moss holds water"
    assert findings(empty) == [("POINT-2", "point-needs-statement", "error")]

    settings = settings_of(empty)
    settings["kinds"]["POINT"]["fields"]["luria_statement"] = {"type": "text"}
    empty.write("record.yaml", yaml.safe_dump(settings))
    luria.add("POINT-003", statement="Peat burns")
    empty.run("import", luria.root)
    assert empty.entries()["POINT-3"]["luria_statement"] == "Peat burns"


def test_a_heading_may_be_a_whole_sentence(empty, luria):
    sentence = "A cushion of moss holds water" + ", and then holds some more" * 12
    luria.configure(schemes=schemes(POINT={}))
    body = f"# POINT-001: {sentence}\n\n## Source\n\nVale.\n\n## Note: {sentence}\n\nSo.\n"
    luria.add("POINT-001", body, title=sentence)
    empty.ok("import", luria.root)
    sections = empty.entries()["POINT-1"]["sections"]
    assert sections == {"Source": "Vale.\n", f"Note: {sentence}": "So.\n"}
    assert findings(empty) == []


@pytest.mark.parametrize("length", [490, 990])
def test_a_heading_of_any_length_keeps_its_words(empty, luria, length):
    heading = "So: " + "'" * length
    luria.configure(schemes=schemes(POINT={}))
    luria.add("POINT-001", f"# POINT-001: {heading}\n\n## {heading}\n\nSo.\n", title=heading)
    empty.ok("import", luria.root)
    [(key, text)] = empty.entries()["POINT-1"]["sections"].items()
    assert (key + text).count(heading) == 1


def test_a_backlink_that_names_nothing_does_not_cost_the_others_in_its_list(empty, luria):
    references = {
        "refines": link("POINT", converse="refined_by"),
        "refined_by": link("POINT", converse="refines", derived=True),
    }
    luria.configure(schemes=schemes(POINT={"references": references}))
    luria.add("POINT-001", refined_by=["POINT-002", "POINT-tmp0p9xm"])
    luria.add("POINT-002")
    assert "is no link to POINT-tmp0p9xm" in empty.ok("import", luria.root).out
    assert empty.entries()["POINT-2"]["refines"] == ["POINT-1"]
    assert empty.entries()["POINT-1"]["extra"] == {"refined_by": ["POINT-tmp0p9xm"]}


def test_pages_call_a_scheme_by_its_prefix_and_leave_the_reason_for_a_rejection_legible(
    empty, luria
):
    luria.configure(schemes=schemes(CLAIM={}))
    luria.add("CLAIM-001", "## Why it fails\n\nIt was never tested.\n", status="Rejected")
    empty.ok("import", luria.root)
    site = site_of(empty)
    assert ">CLAIM</a>" in site["index.html"]
    page = site["CLAIM-1.html"]
    assert "CLAIM-1 · CLAIM ·" in page
    assert 'class="entry gone"' in page
    assert '<section class="prose" id="CLAIM-1.why-it-fails">' in page


@needs_shared
def test_a_page_of_a_real_configuration_finds_an_argument_that_is_undercut(empty, luria):
    config = yaml.safe_load((SAMPLES / "nucleation-luria.yaml").read_text())
    for prefix, scheme in config["schemes"].items():
        scheme["dir"] = prefix.lower()
    luria.configure(**config)
    filed = {"statement": "Moss is wet.", "tags": ["mathematics"], "line": ["distributed-agency"]}
    claim = filed | {"role": "granted", "warrant": "empirical"}
    argument = filed | {"form": "analogy", "rests_on": ["CLAIM-003"]}
    luria.add("CLAIM-001", "## Its limits\n\nOnly roofs.\n", **claim)
    luria.add("CLAIM-002", undercuts=["ARG-001"], **claim)
    luria.add("CLAIM-003", **claim)
    luria.add("ARG-001", concludes=["CLAIM-001"], **argument)
    luria.add("ARG-002", concludes=["CLAIM-002"], **argument)

    empty.ok("import", luria.root)

    entries = empty.entries()
    assert entries["ARG-1"]["statement"] == "Moss is wet."
    assert list(entries["CLAIM-1"]["sections"]) == ["Its limits"]
    assert empty.errors() == []
    assert empty.json("query", "argued_for_undercut")["matches"] == [
        {"c": "CLAIM-1", "g": "ARG-1", "u": "CLAIM-2"}
    ]
