"""`record suggest --row`, which looks among the neighbours of a row's works."""

from fake_services import openalex_page, openalex_work

SUGGEST_ONLINE = ("suggest", "--row", "12", "--online")
MOSS = openalex_page(openalex_work("W7", "10.5555/moss.7"))


def full_page(number):
    works = [openalex_work(f"W{number}{n}", f"10.5555/{number}.{n}") for n in range(200)]
    return openalex_page(*works, cursor=f"c{number}")


def test_suggest_online_reads_every_page_and_caches_the_replies(moss, server):
    first_citers = openalex_page(openalex_work("W2", "10.5555/later"), cursor="two")
    server.answer("filter=doi:", MOSS)
    server.answer("cursor=two", openalex_page(openalex_work("W3", "10.5555/last")))
    server.answer("filter=cites:W7", first_citers)
    server.answer("filter=cited_by:W7", openalex_page(openalex_work("W1", "10.5555/earlier")))

    suggestions = moss.json(*SUGGEST_ONLINE)["suggestions"]

    dois = [suggestion["doi"] for suggestion in suggestions]
    assert dois == ["10.5555/earlier", "10.5555/later", "10.5555/last"]
    assert "cited by LIT-7" in suggestions[0]["reason"]
    assert moss.json(*SUGGEST_ONLINE)["suggestions"] == suggestions
    assert [request.query["cursor"] for request in server.requests] == ["*", "*", "*", "two"]


def test_references_are_asked_for_first_and_then_only_the_most_cited_citers(moss, server):
    server.answer("filter=doi:", MOSS)
    server.answer("filter=cites:W7", full_page(1), full_page(2), full_page(3), full_page(4))

    moss.ok(*SUGGEST_ONLINE)

    queries = [request.query for request in server.requests[1:]]
    assert [query["filter"] for query in queries] == ["cited_by:W7", "cites:W7", "cites:W7"]
    assert queries[1]["sort"] == "cited_by_count:desc"


def test_suggest_finds_a_work_that_was_taken_out_of_its_row(example):
    entries = example.entries()
    row = entries["ROW-12"] | {"corrections": []}
    for part in row["parts"]:
        part["cites"] = [work for work in part["cites"] if work != "LIT-356"]
    note = entries["NOTE-308"] | {"bearings": []}
    example.path("notes/rows/ROW-12.yaml").unlink()
    example.path("notes/readings/NOTE-308.yaml").unlink()
    example.add(row, note)

    best = example.json("suggest", "--row", "12")["suggestions"][:3]

    reasons = {suggestion["id"]: suggestion["reason"] for suggestion in best}
    assert "LIT-347 extends it" in reasons["LIT-356"]
