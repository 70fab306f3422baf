"""What comes first in the results of `search` and in the reading queue."""

import pytest


def results(folder, *arguments):
    return [result["id"] for result in folder.json("search", *arguments)["results"]]


def test_search_ranks_filters_and_ignores_accents(example):
    assert results(example, "simsekli") == ["LIT-236"]
    assert results(example, "ŞIMŞEKLI") == ["LIT-236"]
    assert results(example, "entropy", "production")[0] == "NOTE-296.C1"
    strong = results(example, "gibbs", "--kind", "claim", "--strength", "strong")
    assert strong == ["NOTE-306.C4", "NOTE-306.C3"]
    tagged = results(example, "entropy", "--tag", "Thermodynamics", "--kind", "claim")
    assert tagged == ["NOTE-296.C1", "NOTE-310.C2"]
    assert results(example, 'NEAR( "* OR') == []


@pytest.mark.parametrize("name", ["LIT-7", "10.5555/moss.7", "vale2019water", "Vale et al. 2019"])
def test_a_search_for_a_name_gives_that_entry_first(moss, name):
    moss.replace("NOTE-4", "between shoots.", "LIT-7 10.5555/moss.7 vale2019water Vale et al. 2019")
    assert results(moss, name)[0] == "LIT-7"


def test_the_reading_queue_counts_rows_that_depend_only_through_other_rows(moss):
    moss.replace("NOTE-4", "full", "skim")
    row = {"date": "2026-04-01", "title": "T", "verdict": "open"}
    moss.add({"id": "ROW-13", **row, "rests_on": "ROW-12"})
    moss.add({"id": "ROW-14", **row, "rests_on": "ROW-13"})
    assert moss.json("next")["queue"][0]["rows"] == ["ROW-12", "ROW-13", "ROW-14"]


def test_the_reading_queue_puts_first_what_rows_depend_on(example):
    queue = example.json("next")["queue"]
    works = [work["id"] for work in queue]
    assert works[:2] == ["LIT-338", "LIT-328"]
    assert "ROW-12 depends on it" in queue[0]["reason"]
    assert "LIT-347" not in works
