"""How the services are asked: retries, rate limits, secrets, and a network that is not there."""

import json

import pytest
from fake_services import (
    RETRACTION,
    SERVICES,
    SILENCE,
    Reply,
    arxiv_feed,
    crossref_work,
    openalex_page,
)

HALF_A_REPLY = crossref_work()[:40]
FAULTS = {
    "too many requests": Reply(429),
    "server error": Reply(500),
    "silence": SILENCE,
    "not JSON": "<html>Maintenance</html>",
    "broken off": Reply(body=HALF_A_REPLY, headers={"Content-Length": 9999}),
    "half of the JSON": HALF_A_REPLY,
    "another shape": '{"message": []}',
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_tried_three_times_and_never_shown_as_not_retracted(
    moss, server, monkeypatch, name
):
    if FAULTS[name] == SILENCE:
        monkeypatch.setenv("RECORD_TIMEOUT", "0.3")
    server.answer("/crossref", FAULTS[name])
    before = moss.files()

    result = moss.run("refresh")

    assert result.code == 1
    assert "Could not check LIT-7 for retraction" in result.out
    assert moss.files() == before
    assert len(server.requests_to("/crossref")) == 3

    server.answer("/crossref", FAULTS[name], crossref_work(updated_by=[RETRACTION]))
    assert moss.json("refresh")["notices"][0]["kind"] == "retraction"


def test_a_service_that_fails_three_requests_in_a_row_is_given_up(empty, server):
    server.answer("/crossref", Reply(403))
    dois = [f"10.5555/{letter}" for letter in "abcde"]

    result = empty.run("add", *dois)

    assert result.err.count("Crossref answered 403") == 5
    assert len(server.requests) == 3


def test_the_pause_and_the_rate_that_a_service_asks_for_are_kept(empty, server):
    too_fast = Reply(429, headers={"Retry-After": "30"})
    one_in_nine_seconds = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "9s"}
    first_work = Reply(body=crossref_work("10.5555/a", "A"), headers=one_in_nine_seconds)
    server.answer("10.5555/a", too_fast, first_work)
    server.answer("10.5555/b", crossref_work("10.5555/b", "B"))

    empty.ok("add", "10.5555/a", "10.5555/b")

    long_waits = [wait for wait in server.waits if wait > 5]
    assert long_waits == pytest.approx([30, 9], abs=2)


def test_arxiv_is_asked_in_batches_and_its_pause_reaches_the_next_command(empty, server):
    server.answer("/arxiv", arxiv_feed("1803.00010", "C"))
    arxiv_ids = [f"1803.{number:05}" for number in range(60)]

    result = empty.run("add", *arxiv_ids)

    assert result.code == 1
    assert len(empty.entries()) == 1
    assert len(server.requests) == 2
    assert max(server.waits) == pytest.approx(3, abs=1)

    server.waits.clear()
    empty.run("add", "1901.00001")
    assert server.waits[0] > 0


@pytest.mark.parametrize(
    "command", ["add 10.5555/a 1803.00010", "refresh", "suggest --row 12 --online"]
)
def test_with_no_network_a_command_prints_one_line_and_changes_nothing(
    moss, monkeypatch, dead_url, command
):
    for service in SERVICES:
        monkeypatch.setenv(f"RECORD_{service.upper()}_URL", dead_url)
    before = moss.files()

    result = moss.run(*command.split())

    assert result.code == 1
    assert result.out == ""
    assert "check the network" in result.err
    assert result.err.count("\n") == 1
    assert moss.files() == before


def test_no_contact_or_key_is_sent_unless_it_is_set(moss, server):
    server.answer("/crossref", crossref_work())
    moss.ok("refresh")
    assert len(server.requests) == 2
    assert "mailto" not in str(server.requests)
    assert "Authorization" not in str(server.requests)


def test_a_contact_and_a_key_go_only_to_their_services_and_are_never_kept(
    moss, server, monkeypatch
):
    monkeypatch.setenv("RECORD_MAILTO", "secret@example.org")
    monkeypatch.setenv("RECORD_OPENALEX_KEY", "secret-key")
    server.answer("/crossref", crossref_work())
    server.answer("/openalex", openalex_page(), Reply(401))
    moss.ok("refresh")

    result = moss.run("refresh")

    to_crossref, to_openalex = server.requests[2:]
    assert "secret@example.org" in to_crossref.headers["User-Agent"]
    assert "Authorization" not in to_crossref.headers
    assert to_openalex.headers["Authorization"] == "Bearer secret-key"
    assert "secret" not in to_openalex.headers["User-Agent"]
    assert "refused the key" in result.err
    assert "secret" not in result.out + result.err
    assert "secret" not in str(moss.files("."))


@pytest.mark.parametrize("fault", ["refusing", "unreadable", "dead"])
def test_a_host_that_doi_org_points_to_fails_only_its_own_dois(empty, server, dead_url, fault):
    agency = dead_url if fault == "dead" else server.url
    server.answer("/agency", Reply(401) if fault == "refusing" else "<html>")
    server.answer("/doi/10.5555/bad", Reply(302, headers={"Location": f"{agency}/agency"}))
    server.answer("/doi/10.5555/good", json.dumps({"DOI": "10.5555/good", "title": "Lichen"}))
    bad_dois = [f"10.5555/bad{number}" for number in range(4)]

    result = empty.run("add", *bad_dois, "10.5555/good")

    assert result.code == 1
    assert "doi.org sent" not in result.out + result.err
    assert empty.json("show", "LIT-1")["title"] == "Lichen"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks://127.0.0.1:{port}"),
        ("NO_PROXY", "127.0.0.1,fd00::/8"),
        ("SSL_CERT_FILE", "absent.pem"),
    ],
)
def test_a_network_setting_that_cannot_be_used_is_named(empty, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value.format(port=server.server_port))

    result = empty.run("add", "10.5555/a")

    assert result.code == 1
    assert name in result.err
    assert server.requests == []
