"""The real client, against a server on loopback."""

import http.server
import json
import socket
import threading
import time
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from support import SHARED, needs_shared

REPLIES = SHARED / "data/replies"
RETRACTION = {
    "type": "retraction",
    "DOI": "10.5555/notice.1",
    "updated": {"date-parts": [[2024, 11, 2]]},
}
CSV = """Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,
2,"Moss, again",3/4/2025 0:00,unavailable,10.5555/MOSS.7,0,Correction,
1,Moss,2/6/2024 0:00,10.5555/notice.1,10.5555/MOSS.7,0,Retraction,
3,Other,12/25/2020 0:00,,unavailable,0,Retraction,
"""


def crossref(doi="10.5555/moss.7", title="Water storage in cushion mosses", **more):
    item = {
        "DOI": doi,
        "title": [title],
        "type": "journal-article",
        "author": [{"family": "Vale", "given": "Ines"}],
    }
    return json.dumps(
        {
            "message": item
            | {"issued": {"date-parts": [[2020, 1]]}, "container-title": ["Moss &amp; Fern"]}
            | more
        }
    )


def atom(number, title, more=""):
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom" '
        f'xmlns:arxiv="http://arxiv.org/schemas/atom"><entry><id>http://arxiv.org/abs/{number}v2</id>'
        f"<title>{title}</title><published>2018-03-04T00:00:00Z</published><author><name> Ines "
        f"Vale</name></author>{more}</entry></feed>"
    )


def page(*works, cursor=None):
    results = [
        {
            "id": f"https://openalex.org/{name}",
            "doi": f"https://doi.org/{doi}",
            "title": f"Title {name}",
            **more,
        }
        for name, doi, more in works
    ]
    return json.dumps({"meta": {"next_cursor": cursor}, "results": results})


class Services(http.server.BaseHTTPRequestHandler):
    """A route is part of an address. Its replies are given in turn, and the last one ever after."""

    def do_GET(self):
        self.server.seen.append((unquote(self.path), dict(self.headers)))
        route = next((route for route in self.server.routes if route in unquote(self.path)), None)
        replies = self.server.routes.get(route) or [
            page() if self.path.startswith("/openalex") else 404
        ]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if reply == "silence":
            threading.Event().wait(0.6)
            return
        status, headers, body = (
            (reply, {}, "<html>No</html>")
            if isinstance(reply, int)
            else reply
            if isinstance(reply, tuple)
            else (200, {}, reply)
        )
        self.send_response(status)
        for name, value in ({"Content-Length": len(body.encode())} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Waits are noted and not sat through."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Services)
    server.routes, server.seen, server.waits = {}, [], []
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for service in ("crossref", "doi", "arxiv", "openalex"):
        monkeypatch.setenv(
            f"RECORD_{service.upper()}_URL", f"http://127.0.0.1:{server.server_port}/{service}"
        )
    monkeypatch.setenv("RECORD_TIMEOUT", "5")
    monkeypatch.setattr(time, "sleep", server.waits.append)
    yield server
    server.shutdown()
    server.server_close()


def test_add_files_a_work_and_knows_it_again(empty, server):
    server.routes["/crossref/works/10.5555/0001-0002(99)00123-X"] = [
        crossref("10.5555/0001-0002(99)00123-x", "On <i>Moss</i>\n  mats")
    ]
    empty.ok("add", "https://doi.org/10.5555/0001-0002(99)00123-X")
    work = empty.json("show", "LIT-1")
    assert [work[key] for key in ("title", "venue", "published", "type", "key")] == [
        "On Moss mats",
        "Moss & Fern",
        "2020-01",
        "article-journal",
        "vale2020moss",
    ]
    assert (
        empty.json("add", "https://example.org/doi/10.5555/0001-0002(99)00123-X/full")["matched"]
        == 1
        and len(server.seen) == 1
    )
    assert empty.run("add", "https://example.org/paper").code == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_preprint_and_its_published_form_are_one_work(empty, server, order):
    server.routes |= {
        "/crossref": [crossref()],
        "/arxiv": [atom("1803.00010", "Water Storage in\n Cushion Mosses")],
    }
    for given in ["arXiv:1803.00010v1", "10.5555/moss.7"][::order]:
        empty.ok("add", given)
    (work,) = empty.entries().values()
    assert (work["doi"], work["arxiv"]) == ("10.5555/moss.7", "1803.00010")


def test_refresh_adds_a_retraction_and_all_that_rests_on_it_goes_stale(moss, server):
    moss.add(
        "id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\ndoi: 10.5555/fern\n",
        "id: LIT-9\ndate: 2026-03-02\ntitle: No DOI\n",
    )
    before = moss.read("LIT-7")
    lesser = [
        RETRACTION | {"type": kind, "DOI": f"10.5555/{kind}"}
        for kind in ("correction", "expression_of_concern")
    ]
    server.routes |= {
        "works/10.5555/moss.7": [
            crossref(),
            crossref(
                **{"updated-by": [RETRACTION, RETRACTION], "reference": [{"DOI": "10.5555/FERN"}]}
            ),
        ],
        "works/10.5555/fern": [crossref("10.5555/fern", "Ferns", **{"updated-by": lesser})],
        "filter=doi:": [
            page(
                ("W7", "10.5555/moss.7", {}),
                ("W8", "10.5555/fern", {"referenced_works": ["https://openalex.org/W7", "W1"]}),
            )
        ],
    }
    first = moss.json("refresh")
    assert first["cites"] == [{"id": "LIT-8", "cites": "LIT-7"}] and first["unchecked"] == [
        {"id": "LIT-9", "reason": "no DOI"}
    ]
    assert moss.json("show", "LIT-8")["marks"] == ["concern"] and moss.findings() == []
    assert "now stale: NOTE-4.C1" in moss.ok("refresh").out
    assert moss.rules() == ["retracted-source"] * 2 and moss.read("LIT-7").startswith(before)
    work = moss.entries()["LIT-7"]
    assert ([one["issued"] for one in work["notices"]], work["cites"], work["venue"]) == (
        ["2024-11-02"],
        ["LIT-8"],
        "Moss & Fern",
    )
    files = moss.files()
    moss.ok("refresh")
    assert moss.files() == files


def test_refresh_reports_a_wrong_identifier_a_published_preprint_and_a_withdrawal(moss, server):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\narxiv: 1803.00010\n")
    more = (
        "<arxiv:doi>10.5555/fern</arxiv:doi><arxiv:comment>Withdrawn by the author</arxiv:comment>"
    )
    server.routes |= {
        "works/10.5555/moss.7": [crossref(title="Quantum gravity", **{"updated-by": [RETRACTION]})],
        "works/10.5555/fern": [crossref("10.5555/fern", "Ferns: a study")],
        "/arxiv/": [atom("1803.00010", "Ferns", more)],
    }
    before, said = moss.read("LIT-7"), moss.ok("refresh").out
    assert all(
        words in said
        for words in (
            "“Quantum gravity”",
            "since been published, as 10.5555/fern",
            "possibly withdrawn",
            "Could not check LIT-7",
        )
    )
    assert moss.read("LIT-7") == before and moss.entries()["LIT-8"]["published"] == "2018-03-04"


FAULTS = [
    429,
    500,
    "silence",
    "<html>Maintenance</html>",
    (200, {"Content-Length": 9999}, crossref()[:40]),
    crossref()[:40],
    '{"message": []}',
]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: str(fault)[:12])
def test_a_fault_is_retried_a_few_times_and_never_shown_as_not_retracted(
    moss, server, monkeypatch, fault
):
    monkeypatch.setenv("RECORD_TIMEOUT", "0.3" if fault == "silence" else "5")
    server.routes["/crossref"] = [fault]
    before, result = moss.files(), moss.run("refresh")
    assert (
        result.code == 1
        and "Could not check LIT-7 for retraction" in result.out
        and moss.files() == before
    )
    assert sum("/crossref" in path for path, _ in server.seen) == 3
    server.routes["/crossref"] = [fault, crossref(**{"updated-by": [RETRACTION]})]
    assert moss.json("refresh")["notices"][0]["kind"] == "retraction"


def test_rate_limits_are_honoured(empty, server):
    slow = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "9s"}
    server.routes |= {
        "10.5555/a": [(429, {"Retry-After": "30"}, ""), (200, slow, crossref("10.5555/a", "A"))],
        "10.5555/b": [crossref("10.5555/b", "B")],
    }
    empty.ok("add", "10.5555/a", "10.5555/b")
    assert [round(wait) for wait in server.waits if wait > 5] == [30, 9]
    server.waits.clear()
    server.routes["/arxiv"] = [atom("1803.00010", "C")]
    result = empty.run("add", *(f"1803.{number:05}" for number in range(60)))
    assert result.code == 1 and len(empty.entries()) == 3 and round(max(server.waits)) == 3
    server.waits.clear()
    empty.run("add", "1901.00001")
    assert server.waits[0] > 0


def test_with_no_network_one_line_and_nothing_changes(moss, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for service in ("CROSSREF", "DOI", "ARXIV", "OPENALEX"):
            monkeypatch.setenv(
                f"RECORD_{service}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}"
            )
        before = moss.files()
        for command in (
            ["add", "10.5555/a", "1803.00010"],
            ["refresh"],
            ["suggest", "--row", "12", "--online"],
        ):
            result = moss.run(*command)
            assert (result.code, result.out, result.err.count("\n"), moss.files()) == (
                1,
                "",
                1,
                before,
            )


def test_an_interrupted_run_keeps_what_was_finished_and_resumes(moss, server, monkeypatch):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\ndoi: 10.5555/fern\n")
    server.routes |= {
        "moss.7": [crossref(**{"updated-by": [RETRACTION]})],
        "works/10.5555/fern": [crossref("10.5555/fern", "Ferns")],
    }
    server.routes = {"/openalex": [page()], **server.routes}

    def interrupt_after_one(_):
        if server.seen:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", interrupt_after_one)
        result = moss.run("refresh")
    assert (
        result.code == 130
        and "Could not check LIT-8" in result.out
        and "retraction" in moss.read("LIT-7")
    )
    moss.ok("refresh")
    assert sum("/crossref/works/10.5555/moss.7" in path for path, _ in server.seen) == 1


def test_a_contact_and_a_key_are_sent_only_if_set_and_never_kept(moss, server, monkeypatch):
    server.routes |= {"/crossref": [crossref()], "/openalex": [page(), 401]}
    moss.ok("refresh")
    assert "mailto" not in str(server.seen) and "Authorization" not in str(server.seen)
    monkeypatch.setenv("RECORD_MAILTO", "secret@example.org")
    monkeypatch.setenv("RECORD_OPENALEX_KEY", "secret-key")
    result = moss.run("refresh")
    (_, to_crossref), (_, to_openalex) = server.seen[2:]
    assert "secret@example.org" in to_crossref["User-Agent"] and "Authorization" not in to_crossref
    assert to_openalex["Authorization"] == "Bearer secret-key" and "refused the key" in result.err
    assert "secret" not in result.out + result.err + str(moss.files("."))


def test_suggest_online_pages_to_the_end_and_keeps_replies(moss, server):
    server.routes |= {
        "filter=doi:": [page(("W7", "10.5555/moss.7", {}))],
        "cursor=two": [page(("W3", "10.5555/last", {}))],
        "filter=cites:W7": [page(("W2", "10.5555/later", {}), cursor="two")],
        "filter=cited_by:W7": [page(("W1", "10.5555/earlier", {}))],
    }
    for _ in range(2):
        found = moss.json("suggest", "--row", "12", "--online")["suggestions"]
        assert [one["doi"] for one in found] == ["10.5555/earlier", "10.5555/later", "10.5555/last"]
    assert "cited by LIT-7" in found[0]["reason"]
    assert [parse_qs(urlsplit(path).query)["cursor"] for path, _ in server.seen] == [["*"]] * 3 + [
        ["two"]
    ]


def test_suggest_finds_a_work_taken_out_of_its_row(example):
    row, note = example.entries()["ROW-12"], example.entries()["NOTE-308"]
    for part in row["parts"]:
        part["cites"] = [work for work in part["cites"] if work != "LIT-356"]
    example.path("notes/rows/ROW-12.yaml").unlink()
    example.path("notes/readings/NOTE-308.yaml").unlink()
    example.add(row | {"corrections": []}, note | {"bearings": []})
    found = example.json("suggest", "--row", "12")["suggestions"][:3]
    assert "LIT-347 extends it" in next(one["reason"] for one in found if one["id"] == "LIT-356")


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n\r\n"),
        CSV.replace("2/6/2024", "6/2/2024").replace("12/25", "25/12"),
    ],
)
def test_notices_from_the_retraction_watch_file(moss, text):
    moss.write("rw.csv", text.encode().replace(b"Other", b"Caf\xe9"))
    for _ in range(2):
        moss.ok("refresh", "--retractions", "rw.csv")
        notices = moss.entries()["LIT-7"]["notices"]
        assert [one["kind"] for one in notices] == ["retraction", "erratum"] and notices[0][
            "issued"
        ] == "2024-02-06"
    assert moss.rules() == ["retracted-source"] * 2


@pytest.mark.parametrize("text", ["a,b\n1,2\n", CSV[:110], CSV.partition("\n")[0]])
def test_another_or_a_cut_file_is_refused(moss, text):
    result = moss.run("refresh", "--retractions", moss.write("rw.csv", text))
    assert result.code == 1 and "rw.csv:" in result.err and result.out == ""


@needs_shared
def test_the_recorded_replies(empty, server):
    def recorded(name, status=200):
        return [(status, {}, (REPLIES / name).read_text())]

    server.routes |= {
        "/openalex/works?filter=cit": [*recorded("openalex_list_first_page_trimmed.json"), page()],
        "/openalex": [
            json.dumps(
                {
                    "meta": {},
                    "results": [
                        json.loads((REPLIES / f"openalex_work{end}.json").read_text())
                        for end in ("", "_retracted")
                    ],
                }
            )
        ],
        "works/10.1016/": recorded("crossref_work_retracted.json"),
        "works/10.1371/": recorded("crossref_work_references.json"),
        "works/10.1136/": recorded("crossref_work_title_markup.json"),
        "works/10.1109/": recorded("crossref_work_null_date.json"),
        "/crossref": recorded("crossref_404.txt", 404),
        "doi/10.1126/": recorded("doi_csl_crossref.json"),
        "doi/10.5555/datacite": recorded("doi_csl_datacite_arxiv.json"),
        "1605.08386": recorded("arxiv_single.xml"),
        "astro-ph/0601001": recorded("arxiv_old_style_id.xml"),
        "0808.05394": recorded("arxiv_two_ids_one_found.xml"),
        "9999.99999": recorded("arxiv_error.xml", 400),
        "/arxiv": recorded("arxiv_empty.xml"),
    }
    dois = [
        "10.1016/S0140-6736(97)11096-0",
        "10.1371/journal.pone.0033693",
        "10.1136/jclinpath-2020-206745",
        "10.1109/icdcsw.2003.1203662",
        "10.1126/science.169.3946.635",
        "10.5555/datacite",
    ]
    empty.ok("add", *dois, "https://arxiv.org/pdf/1605.08386v1.pdf")
    empty.ok("add", "astro-ph/0601001")
    for given in (["0808.05394", "1707.08567"], ["9999.99999"], ["2001.00001"], ["10.5555/none"]):
        result = empty.run("add", *given)
        assert result.code == 1 and given[0] in result.err
    works = [empty.json("show", f"LIT-{number}") for number in range(1, 10)]
    assert [work["marks"] for work in works[:2]] == [["retracted"], []] and works[0][
        "title"
    ].startswith("Ileal")
    assert "detecting KRAS / NRAS" in works[2]["title"] and works[3]["published"] == ""
    assert [work["arxiv"] for work in works[5:]] == [
        "2308.00352",
        "1605.08386",
        "astro-ph/0601001",
        "1707.08567",
    ]
    before = empty.files()
    assert empty.json("refresh")["checked"] == ["LIT-1", "LIT-2", "LIT-3", "LIT-4"]
    assert (
        empty.json("refresh", "--retractions", REPLIES / "retraction_watch_rows.csv")["notices"]
        == []
    )
    assert empty.files() == before and empty.errors() == []
    empty.add("id: ROW-1\ndate: 2026-01-01\ntitle: X\nverdict: open\ncites: LIT-1\n")
    assert "Biodiversity Finance" in empty.ok("suggest", "--row", "1", "--online").out


def test_a_title_that_says_retracted_is_a_likely_retraction(moss, server):
    server.routes["/crossref/works/"] = [
        crossref(title="RETRACTED: Water storage in cushion mosses")
    ]
    (notice,) = moss.json("refresh")["notices"]
    assert notice["kind"] == "retraction" and notice["text"].startswith("Likely") and moss.stale()
    assert moss.json("refresh")["notices"] == []


def test_a_chapter_a_dissertation_and_a_biorxiv_address(empty, server):
    chapter = {
        "type": "book-chapter",
        "container-title": ["A Series", "The Book"],
        "abstract": "<p>a &lt; b</p>",
    }
    thesis = {"issued": {"date-parts": [[None]]}, "approved": {"date-parts": [[2011]]}}
    server.routes["/works/10.5555/a"] = [crossref("10.5555/a", **chapter)]
    server.routes["/works/10.1101/364968"] = [crossref("10.1101/364968", "Lichen", **thesis)]
    empty.ok("add", "10.5555/a", "https://www.biorxiv.org/content/10.1101/364968v2.full.pdf")
    first, second = (empty.json("show", name) for name in ("LIT-1", "LIT-2"))
    assert (first["venue"], first["abstract"], second["published"]) == ("The Book", "a < b", "2011")
    assert server.seen[-1][0].endswith("/364968")


def test_one_id_that_arxiv_refuses_fails_alone_and_throttling_is_retried(empty, server):
    server.routes |= {"hepth": [400], "1803.00010": [406, atom("1803.00010", "Moss")]}
    result = empty.run("add", "1803.00010", "hepth/9901001")
    assert (
        result.code == 1
        and "hepth/9901001" in result.err
        and empty.json("show", "LIT-1")["title"] == "Moss"
    )


@pytest.mark.parametrize("reply", [401, "<html>", "dead"])
def test_a_host_that_doi_org_points_to_fails_only_its_own_dois(empty, server, reply):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1] if reply == "dead" else server.server_port
        good = json.dumps({"DOI": "10.5555/good", "title": "Lichen"})
        away = (302, {"Location": f"http://127.0.0.1:{port}/agency"}, "")
        server.routes |= {
            "/doi/10.5555/bad": [away],
            "/agency": [reply],
            "/doi/10.5555/good": [good],
        }
        result = empty.run("add", *(f"10.5555/bad{at}" for at in range(4)), "10.5555/good")
    assert result.code == 1 and empty.json("show", "LIT-1")["title"] == "Lichen"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks://127.0.0.1:1"),
        ("NO_PROXY", "127.0.0.1,fd00::/8"),
        ("SSL_CERT_FILE", "absent.pem"),
    ],
)
def test_a_network_setting_that_cannot_be_used_is_named(empty, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    result = empty.run("add", "10.5555/a")
    assert result.code == 1 and name in result.err and server.seen == []


def cited(folder, form="bibtex"):
    return folder.ok("export", "--format", form).out


def test_a_preprint_that_is_published_later_is_cited_as_that_and_was_first_as_before(empty, server):
    title = "Water storage in cushion mosses"
    journal = crossref(issued={"date-parts": [[2021, 6]]}, volume="12", page="3-9")
    feeds = [
        atom("1803.00010", title),
        atom("1803.00010", title, "<arxiv:doi>10.5555/moss.7</arxiv:doi>"),
    ]
    server.routes |= {"/openalex": [page()], "/crossref": [journal], "/arxiv": feeds}
    empty.ok("add", "arXiv:1803.00010")
    assert "@misc{" in cited(empty) and "year = {2018}" in cited(empty)
    empty.ok("refresh")
    for piece in (
        "@article{",
        "journal = {Moss \\& Fern}",
        "volume = {12}",
        "year = {2021}",
        "eprint = {1803.00010}",
    ):
        assert piece in cited(empty)
    work = empty.json("show", "LIT-1")
    assert (work["published"], work["venue_date"]) == ("2018-03-04", "2021-06")
    before = empty.files()
    assert empty.ok("refresh") and empty.files() == before


def test_citers_are_capped_and_the_most_cited_are_asked_for_after_all_references(moss, server):
    full = [
        page(*((f"W{at}{n}", f"10.5555/{at}.{n}", {}) for n in range(200)), cursor=f"c{at}")
        for at in range(1, 9)
    ]
    server.routes |= {"filter=doi:": [page(("W7", "10.5555/moss.7", {}))], "filter=cites:W7": full}
    moss.ok("suggest", "--row", "12", "--online")
    asked = [parse_qs(urlsplit(path).query) for path, _ in server.seen][1:]
    assert [one["filter"][0] for one in asked] == ["cited_by:W7", "cites:W7", "cites:W7"]
    assert asked[1]["sort"] == ["cited_by_count:desc"]
