"""Searching by a tag alone, and listing what is new."""


def ids_in(results):
    return [result["id"] for result in results]


def test_a_tag_is_enough_to_search_by(moss):
    moss.ok("set", "NOTE-4.tags", "Roofs")
    assert ids_in(moss.json("search", "--tag", "roofs")["results"]) == ["NOTE-4"]
    claims = moss.json("search", "--tag", "roofs", "--kind", "claim")["results"]
    assert ids_in(claims) == ["NOTE-4.C1"]
    assert moss.run("search").code == 2


def test_the_log_lists_additions_only_when_asked_for_what_is_new(moss):
    assert moss.json("log")["changes"] == []
    additions = moss.json("log", "--new", "--since", "2026-03-02")["changes"]
    assert ids_in(additions) == ["LIT-7", "NOTE-4", "NOTE-4.B1", "NOTE-4.C1"]
