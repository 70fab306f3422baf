"""Entries of a kind that record.yaml declares work as built-in ones do."""

import json

import jsonschema
import pytest
import yaml
from samples import OWN_KINDS
from support import WHY

NEW_ACCOUNT = ("new", "account", "--ready", "--date", "2026-03-10", "--status", "active")
FIRST_FILE = "notes/account/THEORY-1.yaml"
SECOND_FILE = "notes/account/THEORY-2.yaml"


@pytest.fixture
def own(moss):
    """The moss record with two accounts, which are rivals. ROW-12 rests on the first."""
    moss.write("record.yaml", OWN_KINDS)
    created = moss.ok(
        *NEW_ACCOUNT,
        *("--title", "Capillarity", "--source", "NOTE-4.C1"),
        *("--promote-when", "Once NOTE-4 is repeated."),
        *("--weight", "0.5", "--settled", "--items", "a, b"),
    )
    assert created.out == f"{FIRST_FILE}\n"
    rival = ("--title", "Swelling", "--source", "vale2019water", "--rivals", "THEORY-1")
    moss.ok(*NEW_ACCOUNT, *rival)
    moss.append("ROW-12", "rests_on: [THEORY-1]\n")
    return moss.commit()


def declare_field(folder, declaration):
    folder.replace("record.yaml", "      weight:", f"      {declaration}\n      weight:")


def test_an_own_entry_is_shown_with_its_typed_fields(own):
    assert own.findings() == []
    account = own.json("show", "theory-01")
    assert account["kind"] == "account"
    assert account["weight"] == 0.5
    assert account["settled"] is True
    assert account["items"] == ["a, b"]
    assert "promote_when: Once NOTE-4 is repeated." in own.ok("show", "THEORY-1").out


def test_a_declared_link_has_its_converse_and_is_in_the_graph(own):
    rivals = {"name": "rivals", "form": "links", "value": ["THEORY-2"]}
    assert rivals in own.json("show", "THEORY-1")["declared"]
    backlink = {"id": "THEORY-1", "relation": "accounts", "target": "NOTE-4.C1"}
    assert backlink in own.json("show", "NOTE-4")["backlinks"]
    assert '"THEORY-2" -> "THEORY-1"' in own.ok("graph", "--format", "dot").out


def test_search_finds_an_own_entry_by_its_declared_prose(own):
    results = own.json("search", "repeated", "--kind", "account")["results"]
    assert [result["id"] for result in results] == ["THEORY-1"]


def test_staleness_goes_through_a_link_that_depends_and_no_other(own):
    own.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    stale = own.stale()
    assert ("NOTE-4.K1", "THEORY-1") in stale
    assert ("NOTE-4.K1", "THEORY-2") not in stale


@pytest.mark.parametrize(
    ("field", "value", "challenges"),
    [
        ("weight", "2", False),
        ("promote_when", "Never.", True),
        ("source", "LIT-7", True),
        ("rivals", "THEORY-2", False),
    ],
)
def test_a_declared_value_is_guarded_and_challenges_only_if_declared_to(
    own, field, value, challenges
):
    before = own.json("show", "THEORY-1", "--as-of", "2026-04-01")
    assert own.run("set", f"THEORY-1.{field}", value).code == 1
    own.ok("correct", f"THEORY-1.{field}", "--now", value, *WHY)
    assert bool(own.stale()) == challenges
    assert own.silent() == []
    assert own.json("show", "THEORY-1", "--as-of", "2026-04-01") == before


def test_a_retired_entry_is_no_evidence_and_its_dependents_are_told(own):
    own.ok("correct", "THEORY-1.status", "--now", "Rejected", *WHY)
    account = own.json("show", "THEORY-1")
    assert account["marks"] == ["retired"]
    assert not account["live"]
    (finding,) = own.findings()
    assert (finding["rule"], finding["id"]) == ("retired-source", "ROW-12")


def test_a_value_that_is_no_longer_declared_is_still_shown_on_a_past_day(own):
    own.ok("correct", "THEORY-1.status", "--now", "rejected", *WHY)
    own.ok("correct", "THEORY-2.status", "--now", "proposed", *WHY)
    own.replace("record.yaml", "proposed, active,", "proposed,")
    assert own.silent() == []
    assert own.json("show", "THEORY-1", "--as-of", "2026-04-01")["status"] == "active"


def test_an_unknown_mention_of_an_own_kind_and_an_undeclared_tag_only_warn(own):
    mentions = "as THEORY-1 and THEORY-9 say, but see OTHER-THEORY-4."
    own.replace("NOTE-4", "between shoots.", mentions)
    own.ok("set", "NOTE-4.tags", "Moss, drainge")
    assert sorted(own.rules()) == ["unknown-mention", "unknown-remote", "unknown-tag"]
    assert own.errors() == []


def test_renaming_an_own_entry_rewrites_its_mentions_and_links(own):
    own.replace("NOTE-4", "between shoots.", "as THEORY-1 says.")
    own.ok("rename", "THEORY-1", "capillarity")
    for name in ("NOTE-4", "ROW-12", SECOND_FILE):
        assert "THEORY-capillarity" in own.read(name)
    assert own.silent() == []


def test_the_site_has_a_page_for_an_own_entry_and_an_index_of_its_kind(own):
    own.ok("new", "claim", "THEORY-1", "--statement", "Gaps hold it.", "--strength", "weak")
    own.ok("site")
    assert "Gaps hold it." in own.read("_site/THEORY-1.html")
    assert 'href="kind_account.html"' in own.read("_site/index.html")
    assert "Swelling" in own.read("_site/kind_account.html")
    assert "THEORY-2.html" in own.read("_site/LIT-7.html")


def test_the_written_schemas_check_an_own_entry_and_the_declarations(own):
    own.ok("schema")
    settings_schema = json.loads(own.read("schemas/record.schema.json"))
    jsonschema.validate(yaml.safe_load(OWN_KINDS), settings_schema)

    account_schema = json.loads(own.read("schemas/account.schema.json"))
    account = yaml.safe_load(own.read(FIRST_FILE))
    # An editor reads a date as text.
    account["date"] = str(account["date"])
    jsonschema.validate(account, account_schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(account | {"status": "odd"}, account_schema)


def test_branches_that_each_add_an_own_entry_and_a_field_are_merged(own):
    own.git("switch", "-c", "side")
    own.ok(*NEW_ACCOUNT, "--title", "Side's", "--source", "LIT-7", "--rivals", "THEORY-2")
    declare_field(own, "side: {}")
    own.commit()

    own.git("switch", "main")
    own.add("id: THEORY-3\ndate: 2026-03-10\ntitle: Main's\nstatus: active\nsource: LIT-7\n")
    declare_field(own, "main: {}")
    own.commit()

    own.ok("merge", "side")
    assert own.json("show", "THEORY-4")["title"] == "Side's"
    assert {"side", "main"} <= own.json("show", "THEORY-3").keys()
    assert own.silent() == []


def test_the_guard_keeps_the_declaration_of_a_field_that_is_in_use(own):
    own.replace("record.yaml", "      weight: {type: number}\n", "")
    own.replace(FIRST_FILE, "weight: '0.5'\n", "")
    assert own.silent() == [None]


def test_filling_in_a_newly_required_field_hides_no_other_edit_from_the_guard(own):
    declare_field(own, "scope: {required: true}")
    own.append(FIRST_FILE, "scope: roofs\n")
    own.replace(SECOND_FILE, "status: active", "status: proposed\nscope: walls")
    assert own.silent() == ["THEORY-2"]
