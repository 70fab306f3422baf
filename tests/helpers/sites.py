"""Building a record's site, and checking its links."""

import html
import re
from urllib.parse import unquote

_ANCHOR = re.compile(r' id="([^"]+)"')
_LOCAL_LINK = re.compile(r'<\w+ [^<>]*?(?:href|src)="(?!https?:|data:)([^"]*)"')


def built(folder, *arguments, into="_site"):
    """The text of each file of the site, by its path, after building it."""
    folder.ok("site", "-o", into, *arguments)
    site = {name: content.decode() for name, content in folder.files(into).items()}
    assert "index.html" in site
    return site


def files_matching(site, pattern):
    """The files in whose name or text the pattern is found."""
    return [name for name, text in site.items() if re.search(pattern, f"{name}\n{text}")]


def dead_links(site):
    """Each page and link that leads to no file or anchor. No page may hold an anchor twice."""
    pages = {name: text for name, text in site.items() if name.endswith((".html", ".xml"))}
    anchors = {}
    for name, text in pages.items():
        on_page = _ANCHOR.findall(text)
        anchors[name] = set(on_page)
        assert len(on_page) == len(anchors[name]), f"{name} holds an anchor twice"
    dead = []
    for name, text in pages.items():
        for link in _LOCAL_LINK.findall(text):
            file, _, anchor = unquote(html.unescape(link)).partition("#")
            target = file or name
            if target not in site or (anchor and anchor not in anchors[target]):
                dead.append((name, link))
    return dead
