"""`record serve`, through its own address."""

import contextlib
import re
import signal
import subprocess
import time

import httpx
import pytest
from support import COMMAND, WHY


def announced_address(server):
    for line in server.stderr:
        address = re.search(r"http://127.0.0.1:\d+/", line)
        if address:
            return address[0]
    pytest.fail("the server ended without giving its address")


@contextlib.contextmanager
def served(moss):
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=moss.root, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = announced_address(server)
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield server, client
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.stderr.read()


@pytest.fixture
def site(moss):
    with served(moss) as (_, client):
        yield client


def wait_for(site, page, text="", status=200):
    deadline = time.monotonic() + 60
    while True:
        reply = site.get(page)
        if reply.status_code == status and text in reply.text:
            return
        assert time.monotonic() < deadline, reply.text
        time.sleep(0.05)


def test_after_any_saves_serve_gives_what_a_fresh_build_does(moss, site):
    wait_for(site, "NOTE-4.html", "between shoots")
    moss.ok("correct", "NOTE-4.C1", "--now", "Cushions are sponges.", *WHY)
    wait_for(site, "claims.html", "Cushions are sponges.")
    moss.add({"id": "LIT-8", "date": "2026-03-02", "title": "Ferns", "tags": ["fern"]})
    wait_for(site, "LIT-8.html", "Ferns")
    moss.append("LIT-8", "draft: true\n")
    wait_for(site, "LIT-8.html", status=404)
    moss.write("record.yaml", "format: 1\ntitle: Mosses\n")
    wait_for(site, "index.html", "Mosses")
    moss.write("templates/site/search.html.j2", "{{ nothing.at.all }}")
    wait_for(site, "index.html", "templates/site/search.html.j2:1")
    moss.write("templates/site/search.html.j2", "Look.")
    wait_for(site, "search.html", "Look.")
    moss.ok("rename", "LIT-7", "LIT-vale")
    wait_for(site, "ROW-12.html", "LIT-vale.html")
    moss.ok("site")
    built = moss.files("_site")
    assert "LIT-vale.html" in built
    for name, data in built.items():
        wait_for(site, name, data.decode())


def test_serve_follows_a_folder_that_is_moved(moss, site):
    moss.write("notes/more/LIT-8.yaml", "id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\n")
    wait_for(site, "LIT-8.html", "Ferns")
    moss.path("notes/more").rename(moss.path("elsewhere"))
    wait_for(site, "LIT-8.html", status=404)


def test_serve_leads_short_addresses_to_their_pages_and_lists_no_folder(site):
    wait_for(site, "index.html", "roof sponge")
    for short, page in [("ROW-12", "/ROW-12.html"), ("search/?q=moss", "/search.html?q=moss")]:
        assert site.get(short).headers["Location"] == page
    for missing in ("ROW-99", "a/b/c.html", ".record-staging/", "search/99.js"):
        reply = site.get(missing)
        assert (reply.status_code, "There is no such page" in reply.text) == (404, True)


def test_serve_follows_a_paper_in_a_folder_whose_name_starts_as_the_records_does(moss, site):
    paper = f"../{moss.root.name}-papers/moss.txt"
    moss.write(paper, "Cushions are dry.")
    moss.append("LIT-7", f"file: {paper}\n")
    moss.replace("NOTE-4", "    support:", "    quote: Cushions are wet.\n    support:")
    wait_for(site, "findings.html", "could not be found")
    wait_for(site, "search/index.js")
    moss.write(paper, "Cushions are wet.")
    wait_for(site, "findings.html", "There are none")
    moss.write("papers/moss.txt", "Cushions are dry.")
    moss.replace("LIT-7", paper, "papers/moss.txt")
    wait_for(site, "findings.html", "quote-not-found")
    moss.write("other/moss.txt", "Cushions are wet.")
    wait_for(site, "search/index.js")
    moss.path("papers").rename(moss.path("old"))
    moss.path("other").rename(moss.path("papers"))
    wait_for(site, "findings.html", "There are none")


def test_serve_says_where_it_replaced_a_path_and_follows_a_linked_theme(moss):
    moss.replace("NOTE-4", "shoots.", "shoots, in ~/a.pdf.")
    moss.write("../theme/site.css", "a { color: blue; }")
    moss.path("templates").mkdir()
    moss.path("templates/site").symlink_to(moss.path("../theme"))
    with served(moss) as (server, site):
        wait_for(site, "NOTE-4.html", "shoots, in [local file].")
        moss.write("../theme/site.css", "a { color: crimson; }")
        wait_for(site, "style.css", "crimson")
        moss.replace("NOTE-4", "~/a.pdf", "~/b.pdf")
        wait_for(site, "NOTE-4.html", "shoots, in [local file].")
        remark = "notes/NOTE-4.yaml:8: the path “~/b.pdf”"
        assert any(line.startswith(remark) for line in server.stderr)
