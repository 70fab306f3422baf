"""Kinds, fields and links of your own."""

import json
import random

import jsonschema
import pytest
import yaml
from generate import random_record
from plain_staleness import plain_staleness
from samples import OWN_KINDS
from support import WHY

ACCOUNT = "new", "account", "--ready", "--date", "2026-03-10", "--status", "active"


@pytest.fixture
def own(moss):
    moss.write("record.yaml", OWN_KINDS)
    more = (
        "--promote-when",
        "Once NOTE-4 is repeated.",
        "--weight",
        "0.5",
        "--settled",
        "--items",
        "a, b",
    )
    assert (
        moss.ok(*ACCOUNT, "--title", "Capillarity", "--source", "NOTE-4.C1", *more).out
        == "notes/account/THEORY-1.yaml\n"
    )
    moss.ok(*ACCOUNT, "--title", "Swelling", "--source", "vale2019water", "--rivals", "THEORY-1")
    moss.append("ROW-12", "rests_on: [THEORY-1]\n")
    return moss.commit()


def test_it_is_shown_with_its_fields_links_and_backlinks(own):
    shown = own.json("show", "theory-01")
    assert own.findings() == [] and (
        shown["kind"],
        shown["weight"],
        shown["settled"],
        shown["items"],
    ) == (
        "account",
        0.5,
        True,
        ["a, b"],
    )
    assert {"name": "rivals", "form": "links", "value": ["THEORY-2"]} in shown["declared"]
    assert {"id": "THEORY-1", "relation": "accounts", "target": "NOTE-4.C1"} in own.json(
        "show", "NOTE-4"
    )["backlinks"]
    assert "promote_when: Once NOTE-4 is repeated." in own.ok("show", "THEORY-1").out
    assert [
        one["id"] for one in own.json("search", "repeated", "--kind", "account")["results"]
    ] == ["THEORY-1"]
    assert '"THEORY-2" -> "THEORY-1"' in own.ok("graph", "--format", "dot").out


def test_staleness_goes_through_a_link_that_depends_and_no_other(own):
    own.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    assert ("NOTE-4.K1", "THEORY-1") in own.stale() and ("NOTE-4.K1", "THEORY-2") not in own.stale()


@pytest.mark.parametrize(
    ("change", "challenges"),
    [
        (["weight", "2"], False),
        (["promote_when", "Never."], True),
        (["source", "LIT-7"], True),
        (["rivals", "THEORY-2"], False),
    ],
)
def test_a_declared_value_is_guarded_and_challenges_only_if_declared_so(own, change, challenges):
    before = own.json("show", "THEORY-1", "--as-of", "2026-04-01")
    assert own.run("set", f"THEORY-1.{change[0]}", change[1]).code == 1
    own.ok("correct", f"THEORY-1.{change[0]}", "--now", change[1], *WHY)
    assert bool(own.stale()) == challenges and own.silent() == []
    assert own.json("show", "THEORY-1", "--as-of", "2026-04-01") == before


def test_what_is_retired_is_no_evidence_and_its_dependents_are_told(own):
    own.ok("correct", "THEORY-1.status", "--now", "Rejected", *WHY)
    assert (
        own.json("show", "THEORY-1")["marks"] == ["retired"]
        and not own.json("show", "THEORY-1")["live"]
    )
    assert [(one["rule"], one["id"]) for one in own.findings()] == [("retired-source", "ROW-12")]
    own.ok("correct", "THEORY-2.status", "--now", "proposed", *WHY)
    own.replace("record.yaml", "proposed, active,", "proposed,")
    assert (
        own.silent() == []
        and own.json("show", "THEORY-1", "--as-of", "2026-04-01")["status"] == "active"
    )


def test_mentions_tags_and_renaming(own):
    own.replace(
        "NOTE-4", "between shoots.", "as THEORY-1 and THEORY-9 say, but see OTHER-THEORY-4."
    )
    own.ok("set", "NOTE-4.tags", "Moss, drainge")
    assert (
        sorted(own.rules()) == ["unknown-mention", "unknown-remote", "unknown-tag"]
        and own.errors() == []
    )
    own.ok("rename", "THEORY-1", "capillarity")
    assert all(
        "THEORY-capillarity" in own.read(name)
        for name in ("NOTE-4", "ROW-12", "notes/account/THEORY-2.yaml")
    )
    assert own.silent() == []


def test_the_site_and_the_schemas(own):
    own.ok("new", "claim", "THEORY-1", "--statement", "Gaps hold it.", "--strength", "weak")
    own.ok("site")
    assert "Gaps hold it." in own.read(
        "_site/THEORY-1.html"
    ) and 'href="kind_account.html"' in own.read("_site/index.html")
    assert "Swelling" in own.read("_site/kind_account.html") and "THEORY-2.html" in own.read(
        "_site/LIT-7.html"
    )
    own.ok("schema")
    entry = json.loads(
        json.dumps(yaml.safe_load(own.read("notes/account/THEORY-1.yaml")), default=str)
    )
    jsonschema.validate(entry, json.loads(own.read("schemas/account.schema.json")))
    jsonschema.validate(
        yaml.safe_load(OWN_KINDS), json.loads(own.read("schemas/record.schema.json"))
    )
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            entry | {"status": "odd"}, json.loads(own.read("schemas/account.schema.json"))
        )


def test_branches_that_each_add_one(own):
    own.git("switch", "-c", "side")
    own.ok(*ACCOUNT, "--title", "Side's", "--source", "LIT-7", "--rivals", "THEORY-2")
    own.replace("record.yaml", "      weight:", "      side: {}\n      weight:")
    own.commit().git("switch", "main")
    own.add("id: THEORY-3\ndate: 2026-03-10\ntitle: Main's\nstatus: active\nsource: LIT-7\n")
    own.replace("record.yaml", "      weight:", "      main: {}\n      weight:")
    own.commit().ok("merge", "side")
    assert (
        own.json("show", "THEORY-4")["title"] == "Side's"
        and {"side", "main"} <= own.json("show", "THEORY-3").keys()
    )
    assert own.silent() == []


def test_the_guard_keeps_what_is_in_use_and_sees_through_a_new_required_field(own):
    own.replace("record.yaml", "      weight: {type: number}\n", "")
    own.replace("notes/account/THEORY-1.yaml", "weight: '0.5'\n", "")
    assert own.silent() == [None]
    own.git("reset", "--hard")
    own.replace("record.yaml", "      weight:", "      scope: {required: true}\n      weight:")
    own.append("notes/account/THEORY-1.yaml", "scope: roofs\n")
    own.replace("notes/account/THEORY-2.yaml", "status: active", "status: proposed\nscope: walls")
    assert own.silent() == ["THEORY-2"]


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("  THEORY:", "  T2:", 3, "capital letters alone"),
        ("name: account", "name: claim", 4, "own-claim"),
        ("weight:", "summary:", 8, "already a key"),
        ("weight:", "My weight:", 8, "lower-case letters"),
        ("type: number", "type: numbr", 8, "did you mean number"),
        ("type: number", "typ: number", 8, "did you mean type"),
        ("required: true, retired: [rejected]", "retired: [dropped]", 6, "not among its `values`"),
        ("to: THEORY,", "to: THEORI,", 13, "THEORY"),
        ("converse: rivals", "converse: rivals, depends: true", 13, "leave `depends` out"),
        (
            "      status: {values: [deferred]",
            "      type: {values: [deferred, rejected]",
            16,
            "already a key",
        ),
        (
            "tags: [moss, drainage]",
            "remotes: {THEORY: 'https://example.org/{id}'}",
            3,
            "also a remote's",
        ),
    ],
)
def test_a_wrong_declaration_gets_file_line_and_cure(moss, old, new, line, cure):
    moss.write("record.yaml", OWN_KINDS.replace(old, new))
    finding = moss.errors()[0]
    assert (finding["path"], finding["line"]) == ("record.yaml", line) and cure in finding[
        "message"
    ]


@pytest.mark.parametrize("seed", range(20))
def test_staleness_through_random_declared_kinds_is_that_of_rests_on(empty, seed):
    """Each claim's grounds are routed through an entry of a declared kind, which must pass on just what it got."""
    rng, entries, between = random.Random(seed), random_record(seed), {}
    prefix, link = (
        rng.choice(["C", "CASE", "LITX"]),
        rng.choice(["source", "work", "cites", "supersedes", "row"]),
    )
    empty.write(
        "record.yaml",
        yaml.safe_dump({"kinds": {prefix: {"name": "own", "links": {link: {"depends": True}}}}}),
    )
    for name, claim in (
        (name, one) for name, entry in entries.items() for one in entry.get("claims", ())
    ):
        number = len(between) + 100
        between[f"{prefix}-{number}"] = {
            "id": f"{prefix}-{number}",
            "date": claim["date"],
            "title": name,
            link: claim["rests_on"],
        }
        twin = {
            "id": "C1",
            "date": claim["date"],
            "statement": "So.",
            "strength": "weak",
            "rests_on": claim["rests_on"],
        }
        entries = entries | {
            f"NOTE-{number}": {
                "id": f"NOTE-{number}",
                "date": "2026-03-01",
                "work": "LIT-99",
                "depth": "full",
                "claims": [twin],
            }
        }
    entries["LIT-99"] = {"id": "LIT-99", "date": "2026-03-01", "title": "Unchallenged"}
    empty.add(*entries.values(), *between.values())
    found = {
        (cause, f"NOTE-{ref.partition('-')[2]}.C1")
        for cause, ref in empty.stale()
        if ref in between
    }
    assert empty.errors() == [] and found == {
        pair for pair in plain_staleness(entries) if len(pair[1]) == len("NOTE-100.C1")
    }
