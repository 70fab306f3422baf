"""The queries of `Record` return what the commands' JSON holds."""

import datetime

import pytest
from support import WHY

import record

BEFORE_THE_CORRECTION = "2026-03-31"
# A command's arguments, and the keywords of the method of the same name.
CALLS = [
    (["show", "NOTE-4"], {"id": "NOTE-4"}),
    (["show", "ROW-12", "--wording"], {"id": "ROW-12", "wording": True}),
    (
        ["show", "NOTE-4.C1", "--as-of", "2026-03-31"],
        {"id": "NOTE-4.C1", "as_of": datetime.date(2026, 3, 31)},
    ),
    (["search", "cushions", "--limit", "2"], {"query": "cushions", "limit": 2}),
    (
        ["search", "--kind", "claim", "--strength", "moderate"],
        {"kind": "claim", "strength": ["Moderate"]},
    ),
    (["search", "storing water", "--meaning"], {"query": "storing water", "meaning": True}),
    (["suggest", "--row", "12"], {"row": 12}),
    (["suggest", "--idea", "water in moss"], {"idea": "water in moss"}),
    (["suggest", "--claim", "NOTE-4.C1"], {"claim": "NOTE-4.C1"}),
    (["impact", "NOTE-4.C1"], {"id": "NOTE-4.C1"}),
    (["log", "--new", "--since", "2026-03-02"], {"new": True, "since": "2026-03-02"}),
    (["log", "--row", "12"], {"row": 12}),
    (["next"], {}),
]


@pytest.fixture
def corrected(moss):
    moss.add({"id": "LIT-8", "date": "2026-04-01", "title": "Storage of water as a roof sponge"})
    change = ("--was", "twenty", "--now", "twelve")
    moss.ok("correct", "NOTE-4.C1", *change, *WHY, "--date", "2026-04-01")
    return moss


def empty_out(value):
    """Clears every list and dict in a value, at any depth."""
    if isinstance(value, dict):
        members = list(value.values())
    elif isinstance(value, list | tuple):
        members = list(value)
    else:
        return
    for member in members:
        empty_out(member)
    if not isinstance(value, tuple):
        value.clear()


def ids_in(results):
    return [result["id"] for result in results]


@pytest.mark.parametrize(("arguments", "keywords"), CALLS)
def test_a_method_equals_the_commands_json_even_after_its_result_is_changed(
    corrected, arguments, keywords
):
    printed = corrected.json(*arguments)
    method = getattr(record.load(corrected.root), arguments[0])

    returned = method(**keywords)
    assert returned == printed

    empty_out(returned)
    assert method(**keywords) == printed


def test_changing_a_row_alters_no_later_answer(corrected):
    loaded = record.load(corrected.root)
    empty_out(loaded.row(12))
    assert loaded.row(12) == record.load(corrected.root).row(12)
    assert loaded.show("ROW-12") == corrected.json("show", "ROW-12")


def test_changing_a_graph_or_the_findings_alters_no_later_answer(corrected):
    loaded = record.load(corrected.root)

    def answers():
        graph = loaded.graph()
        return repr([graph.nodes(data=True), graph.edges(data=True), loaded.findings()])

    before = answers()
    graph = loaded.graph()
    graph.nodes["LIT-7"]["marks"] = "changed"
    graph.remove_node("NOTE-4")
    findings = loaded.findings()
    for finding in findings:
        for fix in finding.fixes:
            fix.arguments.clear()
    assert findings.pop()

    assert answers() == before


def test_a_list_where_one_value_belongs_is_refused(moss):
    with pytest.raises(record.RecordError) as refusal:
        record.load(moss.root).search(["moss", "roof"])
    assert refusal.value.args == ("`query` takes one value, and was given a list",)


def test_a_past_record_shows_logs_and_queues_only_what_it_held_then(corrected):
    present = record.load(corrected.root)
    past = present.as_of(BEFORE_THE_CORRECTION)

    assert "twenty" in past.show("NOTE-4.C1")["statement"]
    assert "twenty" in past.show("NOTE-4.C1", as_of="2026-12-01")["statement"]
    assert ids_in(present.log()["changes"]) == ["NOTE-4.K1"]
    assert past.log() == {"changes": []}
    assert ids_in(present.next()["queue"]) == ["LIT-8"]
    assert past.next()["queue"] == []
    assert ids_in(present.suggest(row=12)["suggestions"]) == ["LIT-8"]
    assert past.suggest(row=12)["suggestions"] == []
    with pytest.raises(record.RecordError, match="no LIT-8 as of"):
        past.impact("LIT-8")


@pytest.mark.parametrize("meaning", [False, True])
def test_a_past_record_is_searched_in_its_own_words_and_leaves_todays_alone(corrected, meaning):
    def claims_with(word, loaded):
        return ids_in(loaded.search(word, kind="claim", meaning=meaning)["results"])

    present = record.load(corrected.root)
    past = present.as_of(BEFORE_THE_CORRECTION)

    assert claims_with("twelve", present) == ["NOTE-4.C1"]
    assert claims_with("twenty", past) == ["NOTE-4.C1"]
    assert past.search("twelve", meaning=meaning)["results"] == []
    assert claims_with("twenty", present) == []


def test_a_loaded_record_is_searched_as_it_was_loaded(moss):
    loaded = record.load(moss.root)
    moss.replace("NOTE-4", "twenty", "twelve")
    assert ids_in(moss.json("search", "twelve")["results"]) == ["NOTE-4.C1"]
    assert ids_in(loaded.search("twenty")["results"]) == ["NOTE-4.C1"]


@pytest.mark.parametrize(
    ("method", "keywords", "field"),
    [
        ("search", {}, "query"),
        ("search", {"query": "moss", "limit": 0}, "limit"),
        ("search", {"strength": "firm"}, "strength"),
        ("suggest", {"idea": "moss", "online": True}, "online"),
        ("suggest", {"claim": "LIT-7"}, "claim"),
        ("log", {"since": "2026"}, "since"),
    ],
)
def test_a_wrong_call_raises_an_error_that_names_its_keyword(moss, method, keywords, field):
    with pytest.raises(record.RecordError) as refusal:
        getattr(record.load(moss.root), method)(**keywords)
    assert refusal.value.field == field


def test_only_a_search_by_meaning_asks_for_the_model(moss, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("RECORD_MODEL", str(tmp_path))
    loaded = record.load(moss.root)

    assert loaded.search("cushions")["results"]
    assert caplog.messages == []

    assert loaded.search("cushions", meaning=True)["model"] is None
    assert "Ranked by words alone" in caplog.text
