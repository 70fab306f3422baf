"""Patterns as queries and as rules, and what is said of a wrong one."""

import json
import os
import subprocess
import sys

import pytest
import yaml
from support import COMMAND, PROJECT

import record
from record.analysis.matching import Matcher

KINDS = {
    "THEORY": {
        "name": "account",
        "fields": {
            "status": {"values": ["active", "proposed", "rejected"], "retired": ["rejected"]},
            "weight": {"type": "number"},
            "settled": {"type": "flag"},
            "promote_when": {"type": "prose"},
        },
        "links": {"objects_to": {"to": "THEORY", "converse": "objections"}},
    }
}
FIRM_ON_LOOSE = {
    "match": "(a:THEORY {status: 'active'})-[:rests_on]->(b:THEORY {status: 'proposed'})",
    "warn": "An accepted account rests on one that is only proposed.",
}


def declare(folder, patterns, **settings):
    text = yaml.safe_dump({"kinds": KINDS, "patterns": patterns, **settings}, width=3000)
    folder.write("record.yaml", text)


def theory(number, status, **fields):
    entry = {"id": f"THEORY-{number}", "date": "2026-03-06", "title": f"Account {number}"}
    return {**entry, "status": status, **fields}


@pytest.fixture
def ruled(moss):
    declare(moss, {"firm-on-loose": FIRM_ON_LOOSE})
    moss.add(
        theory(1, "proposed", weight="2.50", promote_when="It is seen twice."),
        theory(2, "active", rests_on=["THEORY-1", "NOTE-4.key-insight"], settled=True),
    )
    return moss


def found(folder, pattern, *flags):
    return [" ".join(match.values()) for match in folder.json("query", pattern, *flags)["matches"]]


def warnings_of(folder, rule="firm-on-loose"):
    return [finding for finding in folder.findings() if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("firm-on-loose", ["THEORY-2 THEORY-1"]),
        ("(b:THEORY)<-[:firm-on-loose]-()", ["THEORY-1"]),
        ("(t:THEORY {weight: 2.5})", ["THEORY-1"]),
        ("(t:THEORY {settled: TRUE})", ["THEORY-2"]),
        ("(t:THEORY {settled: false})", ["THEORY-1"]),
        ("(t:THEORY) where t.promote_when is null", ["THEORY-2"]),
        ('(t:THEORY {promote_when: "it is  seen twice."})', ["THEORY-1"]),
        ("(t:THEORY)-[:rests_on]->(n:NOTE)", ["THEORY-2 NOTE-4"]),
        ("(w:LIT {authors: 'vale', published: '2019-05', id: 'lit-07'})", ["LIT-7"]),
        ("(w:LIT {doi: 'https://doi.org/10.5555/MOSS.7'})", ["LIT-7"]),
        ("(w:LIT) WHERE w.venue IS NULL AND w.authors IS NOT NULL", ["LIT-7"]),
        ("(n:NOTE {work: 'LIT-7'}) WHERE n.sections IS NOT NULL", ["NOTE-4"]),
        ("(b:bearing {row: 12, part: 'p1'})-[:owns]->(p:part)", ["NOTE-4.B1 ROW-12.P1"]),
        ("(b:bearing)-[:precedes]->(p:part)", []),
        ("(p:part)\n  WHERE NOT (p) <- [:owns] - ()", ["ROW-12.P2"]),
        ("(c:claim {date: '2026-03-05', id: 'NOTE-4.C1'})<-[:holds]-(:NOTE)", ["NOTE-4.C1"]),
    ],
)
def test_what_a_pattern_matches(ruled, pattern, expected):
    assert found(ruled, pattern) == expected


def test_each_relation_of_the_graph_is_a_link_in_both_directions(example):
    loaded = record.load(example.root)
    graph = loaded.graph()

    def node(ref):
        return ref.partition(".")[0] if graph.nodes[ref]["kind"] == "section" else ref

    def label(ref):
        return graph.nodes[ref]["kind"] if "." in ref else ref.partition("-")[0]

    expected = {}
    for tail, head, relation in graph.edges(data="relation"):
        tail = node(tail)
        head = node(head)
        if tail != head and relation != "holds":
            expected.setdefault((label(tail), relation, label(head)), set()).add((tail, head))
    assert len(expected) > 10
    for (tail, relation, head), pairs in expected.items():
        rightwards = f"(a:{tail})-[:{relation}]->(b:{head})"
        leftwards = f"(b:{head})<-[:{relation}]-(a:{tail})"
        for pattern in (rightwards, leftwards):
            assert {(match["a"], match["b"]) for match in loaded.query(pattern)["matches"]} == pairs


def test_states_follow_edits_and_past_days(ruled):
    declare(ruled, {"shaky": {"match": "(b:bearing {stale: true})", "warn": "Look."}})
    assert warnings_of(ruled, "shaky") == []
    ruled.ok("correct", "NOTE-4.C1", "--now", "Less.", "--kind", "error", "--why", "Misread.")
    assert [finding["id"] for finding in warnings_of(ruled, "shaky")] == ["NOTE-4.B1"]
    assert found(ruled, "shaky", "--as-of", "2026-04-01") == []
    assert found(ruled, "(c:claim {statement: 'less.'})") == ["NOTE-4.C1"]
    assert found(ruled, "(c:claim {statement: 'less.'})", "--as-of", "2026-04-01") == []
    ruled.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "It holds.")
    assert warnings_of(ruled, "shaky") == []

    declare(ruled, {}, contributors={"helper": {"agent": True}})
    ruled.append("THEORY-1", "by: helper\n")
    assert found(ruled, "(t:THEORY {unchecked: true})") == ["THEORY-1"]


def test_a_link_by_a_former_id_matches_from_both_ends(ruled):
    ruled.path("THEORY-1").unlink()
    ruled.add(theory(9, "proposed", aliases=["THEORY-1"]))
    assert found(ruled, "firm-on-loose") == ["THEORY-2 THEORY-9"]
    assert found(ruled, "(b:THEORY)<-[:rests_on]-(a:THEORY)") == ["THEORY-9 THEORY-2"]


def test_a_match_is_a_warning_on_its_first_node(ruled):
    [finding] = warnings_of(ruled)
    assert (finding["id"], finding["severity"]) == ("THEORY-2", "warning")
    assert finding["path"] == "notes/THEORY-2.yaml"
    assert finding["message"] == FIRM_ON_LOOSE["warn"] + " (THEORY-2, THEORY-1)"
    declare(ruled, {"firm-on-loose": FIRM_ON_LOOSE}, rules={"firm-on-loose": "off"})
    assert warnings_of(ruled) == []


def test_a_retired_entry_is_warned_of_and_a_draft_is_not(ruled):
    declare(ruled, {"why": {"match": "(t:THEORY {status: 'rejected'})", "warn": "Say why."}})
    ruled.add(theory(3, "rejected"), theory(4, "rejected", draft=True))
    assert [finding["id"] for finding in warnings_of(ruled, "why")] == ["THEORY-3"]


def test_raised_to_an_error_it_stops_a_commit_but_no_write_import_or_query(ruled):
    declare(ruled, {"firm-on-loose": FIRM_ON_LOOSE}, rules={"firm-on-loose": "error"})
    ruled.commit()
    assert ruled.run("validate", "--staged").code == 1
    fields = ("--title", "More", "--status", "active", "--rests-on", "THEORY-1", "--ready")
    ruled.ok("new", "account", *fields)
    assert len(found(ruled, "firm-on-loose")) == 2

    no_doi = {"match": "(w:LIT) WHERE w.doi IS NULL", "warn": "No DOI."}
    declare(ruled, {"no-doi": no_doi}, rules={"no-doi": "error"})
    ruled.ok("import", ruled.write("more.bib", "@book{peat, title={Peat}, year=2001}"))
    assert [error["rule"] for error in ruled.errors()] == ["no-doi"]


def test_explain_and_sarif_know_a_pattern_by_its_name(ruled):
    explained = ruled.ok("explain", "firm-on-loose").out
    assert FIRM_ON_LOOSE["warn"] in explained
    assert FIRM_ON_LOOSE["match"] in explained
    assert "did you mean firm-on-loose?" in ruled.run("explain", "firm-on-lose").err

    [run] = json.loads(ruled.ok("validate", "--format", "sarif").out)["runs"]
    summaries = {rule["id"]: rule["shortDescription"] for rule in run["tool"]["driver"]["rules"]}
    assert summaries["firm-on-loose"] == {"text": FIRM_ON_LOOSE["warn"]}
    assert "firm-on-loose" in [result["ruleId"] for result in run["results"]]


def test_a_match_can_be_allowed_until_it_is_gone(ruled):
    ruled.ok("set", "THEORY-2.allow.firm-on-loose THEORY-1", "It is about to be accepted.")
    assert {"firm-on-loose", "unused-allow"}.isdisjoint(ruled.rules())
    ruled.replace("THEORY-1", "proposed", "active")
    assert "unused-allow" in ruled.rules()
    declare(ruled, {})
    [error] = ruled.errors()
    assert error["id"] == "THEORY-2"
    assert "“firm-on-loose” is not a rule" in error["message"]


@pytest.mark.parametrize(
    ("pattern", "cure"),
    [
        ("MATCH (a:LIT)", "without MATCH"),
        ("(a:LIT) RETURN a", "end before RETURN"),
        ("(a:LIT", "ends too soon"),
        ("(a:LIT {status: active})", "put the value in quotes"),
        ("(a:LIT {status: ‘active’})", "straight quotes"),
        ("(a:LIT {status: 'active})", "not closed"),
        ("(a:LIT) WHERE a.status = 'active'", "in its node"),
        ("(a:LIT) WHERE a.doi IS NULL OR a.key IS NULL", "write two patterns"),
        ("(a:LIT)-[:cites]-(b:LIT)", "one direction"),
        ("(a:LIT)-->(b:LIT)", "name the link"),
        ("(a:LIT)-[cites]->(b:LIT)", "with a colon"),
        ("(a:LIT|NOTE)", "one label"),
        ("(a:LIT) WHERE (a)-[:cites]->(:LIT)", "a condition is NOT"),
        ("(a:account)", "did you mean THEORY?"),
        ("(a:CLAIM)", "did you mean claim?"),
        ("()-[:cites]->(b:LIT)", "first node has no label"),
        ("(a:LIT)-[:cites]->(b)", "(b) has no label"),
        ("(a:LIT)<-[:reads]-(a:NOTE)", "rename one"),
        ("(a:THEORY {stauts: 'active'})", "did you mean status?"),
        ("(a:THEORY {status: 'activ'})", "did you mean active?"),
        ("(a:THEORY {weight: 'heavy'})", "not a number"),
        ("(a:THEORY {live: 'maybe'})", "true or false"),
        ("(a:THEORY {claims: 'C1'})", "IS NULL"),
        ("(a:THEORY {title: ''})", "IS NULL"),
        ("(a:LIT) WHERE b.doi IS NULL", "is called `b`"),
        ("(a:LIT) WHERE NOT (:NOTE)-[:reads]->(:LIT)", "names no node"),
        ("(a:LIT)-[:cite]->(b:LIT)", "did you mean cites?"),
        ("(a:NOTE)-[:work]->(b:LIT)", "write reads"),
        ("(a:LIT)-[:reads]->(b:NOTE)", "turn the arrow round"),
        ("(a:NOTE)-[:reads]->(b:ROW)", "write LIT at the arrow's head"),
        ("(a:LIT)-[:cites*0..2]->(b:LIT)", "*1..3"),
        ("(a:LIT)-[:cites*3..2]->(b:LIT)", "*1..3"),
        ("(a:LIT)-[:mine]->(b:LIT)", "mine → mine"),
        pytest.param("(a:LIT)" + "-[:cites]->(:LIT)" * 150, "limit of 2,000", id="too long"),
    ],
)
def test_a_wrong_pattern_gets_file_line_and_cure(ruled, pattern, cure):
    declare(ruled, {"firm-on-loose": FIRM_ON_LOOSE, "mine": {"match": pattern}})
    # The second run has the fault from the cache.
    for _ in range(2):
        findings = ruled.findings()
        [error] = [finding for finding in findings if finding["severity"] == "error"]
        assert cure in error["message"]
        assert error["path"] == "record.yaml"
        assert error["line"] == ruled.read("record.yaml").splitlines().index("  mine:") + 2
        assert "firm-on-loose" in [finding["rule"] for finding in findings]


@pytest.mark.parametrize(
    ("names", "rules", "cure"),
    [
        (["stale"], {}, "built-in rule"),
        (["no-citations"], {}, "built-in rule"),
        (["../up"], {"../up": "error"}, "lower-case letters"),
        (["mine"], {"mine": "error"}, "give it a `warn`"),
        (["mine"], {"anachronsim": "error"}, "did you mean anachronism?"),
    ],
)
def test_a_wrong_name_is_reported_once(ruled, names, rules, cure):
    declare(ruled, {name: {"match": "(a:LIT)"} for name in names}, rules=rules)
    [error] = ruled.errors()
    assert cure in error["message"]


def test_a_pattern_may_have_the_name_of_a_link_but_is_then_no_link_itself(ruled):
    ruled.append("THEORY-1", "objects_to: THEORY-2\n")
    declare(ruled, {"objections": {"match": "(a:THEORY)-[:objections]->(b:THEORY)"}})
    assert found(ruled, "objections") == ["THEORY-2 THEORY-1"]
    assert "rename the pattern" in ruled.run("query", "(a:THEORY)-[:objections]->()").err


def test_patterns_nested_past_the_limit_are_refused(ruled):
    patterns = {f"p{depth}": {"match": f"(a:LIT)-[:p{depth + 1}]->(b:LIT)"} for depth in range(25)}
    declare(ruled, {**patterns, "p25": {"match": "(a:LIT)-[:cites]->(b:LIT)"}})
    assert ["over 20 deep" in error["message"] for error in ruled.errors()] == [True] * 6


def test_an_unquoted_pattern_gets_a_cure_that_works(ruled):
    settings = "patterns:\n  mine:\n    match: {}\n"
    ruled.write("record.yaml", settings.format("(a:LIT {status: 'active'})"))
    [error] = [error for error in ruled.errors() if error["path"] == "record.yaml"]
    assert (error["line"], '"double quotes"' in error["message"]) == (3, True)


def test_a_wrong_query_is_a_usage_error(ruled):
    for pattern, cure in [("firm-on-lose", "firm-on-loose?"), ("(:LIT)", "name one")]:
        result = ruled.run("query", pattern)
        assert (result.code, cure in result.err) == (2, True)
    with pytest.raises(record.RecordError, match="turn the arrow round") as refusal:
        record.load(ruled.root).query("(a:LIT)-[:reads]->(b:NOTE)")
    assert refusal.value.field == "pattern"


def test_whether_a_pattern_is_stopped_does_not_depend_on_the_cache(ruled, monkeypatch):
    """Each circle takes about 400 extra steps, and they come one run at a time."""
    monkeypatch.setattr("record.analysis.matches.PATTERN_STEPS", 1000)
    far = {"match": "(a:THEORY)-[:objects_to*300]->(b:THEORY)", "warn": "A circle."}
    declare(ruled, {"far": far}, rules={"far": "error"})
    for number in (3, 4):
        ruled.add(theory(number, "active", objects_to=f"THEORY-{number}"))
        assert len(warnings_of(ruled, "far")) == number - 2

    ruled.add(theory(5, "active", objects_to="THEORY-5"))
    [from_the_cache] = ruled.errors()
    assert "far was stopped" in from_the_cache["message"]
    assert from_the_cache["path"] == "record.yaml"
    for asked in ("far", far["match"]):
        result = ruled.run("query", asked)
        assert (result.code, result.out, "was stopped" in result.err) == (1, "", True)
    with monkeypatch.context() as afresh:
        afresh.setenv("RECORD_NO_CACHE", "1")
        assert ruled.errors() == [from_the_cache]

    ruled.path("THEORY-3").unlink()
    assert len(warnings_of(ruled, "far")) == 2


@pytest.fixture
def matched_from(monkeypatch):
    """The entries from which a pattern has been matched, in order."""
    entries = []
    matches_in = Matcher.matches_in

    def noting(matcher, entry, pattern):
        entries.append(entry)
        return matches_in(matcher, entry, pattern)

    monkeypatch.setattr(Matcher, "matches_in", noting)
    return entries


def test_a_stopped_pattern_takes_its_steps_once_and_goes_on_when_it_can(
    ruled, monkeypatch, matched_from
):
    monkeypatch.setattr("record.analysis.matches.PATTERN_STEPS", 1000)
    declare(ruled, {"far": {"match": "(a:THEORY)-[:objects_to*300]->(:THEORY)", "warn": "O"}})
    ruled.add(*(theory(number, "active", objects_to=f"THEORY-{number}") for number in range(3, 9)))
    ruled.commit()
    for is_first_run in (True, False):
        matched_from.clear()
        assert "far was stopped" in ruled.ok("validate", "--staged").out
        assert bool(matched_from) == is_first_run

    for number in (3, 4, 5):
        ruled.path(f"THEORY-{number}").unlink()
        [warning] = warnings_of(ruled, "far")
        assert "far was stopped" in warning["message"]
    ruled.path("THEORY-6").unlink()
    assert [warning["id"] for warning in warnings_of(ruled, "far")] == ["THEORY-7", "THEORY-8"]


def test_paths_through_an_entry_are_matched_again_only_if_what_they_read_of_it_changes(
    ruled, matched_from
):
    match = "(a:THEORY)-[:rests_on*]->(b:THEORY {status: 'proposed', live: true, unchecked: false})"
    declare(ruled, {"loose": {"match": match, "warn": "Look."}})
    ruled.commit()
    # A first check may be the only one, and so keeps nothing.
    for _ in range(2):
        assert len(warnings_of(ruled, "loose")) == 1

    matched_from.clear()
    ruled.ok("correct", "THEORY-1.title", "--kind", "clarification", "--why", "So.", "--now", "New")
    ruled.ok("set", "THEORY-1.tags", "peat")
    assert len(warnings_of(ruled, "loose")) == 1
    assert set(matched_from) == {"THEORY-1"}

    ruled.ok("correct", "THEORY-1", "--kind", "withdrawal", "--why", "It failed.")
    assert warnings_of(ruled, "loose") == []


def test_the_parser_is_loaded_only_when_a_pattern_has_changed(ruled):
    def loads_the_parser():
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "validate"]
        environment = {**os.environ, "PYTHONPATH": str(PROJECT)}
        process = subprocess.run(command, cwd=ruled.root, env=environment, capture_output=True)
        assert b"firm-on-loose" in process.stdout
        return b" lark\n" in process.stderr

    assert [loads_the_parser(), loads_the_parser()] == [True, False]
