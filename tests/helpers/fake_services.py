"""A server on loopback that stands in for Crossref, doi.org, arXiv and OpenAlex."""

import http.server
import json
import threading
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

SERVICES = ("crossref", "doi", "arxiv", "openalex")
MOSS_TITLE = "Water storage in cushion mosses"
FERNS = "id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\ndoi: 10.5555/fern\n"
RETRACTION = {
    "type": "retraction",
    "DOI": "10.5555/notice.1",
    "updated": {"date-parts": [[2024, 11, 2]]},
}
# In place of a reply, this makes the server say nothing until the test ends.
SILENCE = "silence"


class Reply(NamedTuple):
    status: int = 200
    body: str = "<html>No</html>"
    headers: dict | None = None


class Request(NamedTuple):
    path: str
    headers: dict

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.path).query))


class FakeServices(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        # The seconds that the client meant to sleep each time.
        self.waits = []
        self.stopped = threading.Event()
        self._routes = {}

    def answer(self, route, *replies):
        """Answers each address that holds `route`, unless an earlier route fits it too.

        The replies are given in turn, and the last one ever after. Text is the body of a 200.
        """
        self._routes[route] = list(replies)

    def requests_to(self, route):
        return [request for request in self.requests if route in request.path]

    def next_reply(self, path):
        for route, replies in self._routes.items():
            if route not in path:
                continue
            if len(replies) > 1:
                return replies.pop(0)
            return replies[0]
        if path.startswith("/openalex"):
            return openalex_page()
        return Reply(404)


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.requests.append(Request(path, dict(self.headers)))
        reply = self.server.next_reply(path)
        if reply == SILENCE:
            self.server.stopped.wait()
            return
        if isinstance(reply, str):
            reply = Reply(body=reply)

        body = reply.body.encode()
        headers = {"Content-Length": len(body)} | (reply.headers or {})
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def crossref_work(doi="10.5555/moss.7", title=MOSS_TITLE, **fields):
    """Crossref's reply for a work. An underscore in a keyword stands for a hyphen."""
    item = {
        "DOI": doi,
        "title": [title],
        "type": "journal-article",
        "author": [{"family": "Vale", "given": "Ines"}],
        "issued": {"date-parts": [[2020, 1]]},
        "container-title": ["Moss &amp; Fern"],
    }
    for name, value in fields.items():
        item[name.replace("_", "-")] = value
    return json.dumps({"message": item})


def arxiv_feed(arxiv_id, title, more_elements=""):
    return f"""\
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">
  <entry>
    <id>http://arxiv.org/abs/{arxiv_id}v2</id>
    <title>{title}</title>
    <published>2018-03-04T00:00:00Z</published>
    <author><name> Ines Vale</name></author>
    {more_elements}
  </entry>
</feed>"""


def openalex_work(openalex_id, doi, **fields):
    return {
        "id": f"https://openalex.org/{openalex_id}",
        "doi": f"https://doi.org/{doi}",
        "title": f"Title {openalex_id}",
        **fields,
    }


def openalex_page(*works, cursor=None):
    return json.dumps({"meta": {"next_cursor": cursor}, "results": works})
