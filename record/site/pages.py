"""Setting one page of the site: its links, its frame, and its parts where it is too long."""

import hashlib
import re
import zlib
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from anyascii import anyascii
from markupsafe import Markup

from record.engine.snapshot import Snapshot
from record.model.kinds import EntryKind
from record.render.html import PAGE_BREAK, HtmlWriter, plain_html
from record.render.templates import Templates
from record.site.pasts import Pasts
from record.text.plain import as_text, collapse, fold
from record.text.private import public

# The text of some files, by their paths within the site.
Files = dict[str, str]

# A page whose body has more bytes than this is split into parts.
_MOST_BYTES = 200_000
# The id of an element, which a link may lead to.
_ANCHOR = re.compile(r' id="([^"]+)"')


class Unit(NamedTuple):
    """Files that are made together, and made again when `given` or what `make` read changes."""

    name: str
    make: Callable[[], Files]
    # Whatever `make` is handed, and does not itself read from the record.
    given: object = None
    # Picks out the part of its files that other units are made from.
    shared: Callable[[Files], object] | None = None


class Tab(NamedTuple):
    """A place in the site's menu."""

    stem: str
    title: str


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=10).hexdigest()


def tag_key(tag: str) -> str:
    """Tags that differ only in case, accents or spacing have one key, and so one page."""
    return fold(collapse(tag))


def tag_stem(tag: str) -> str:
    """The name of a tag's page. The checksum keeps apart tags that read alike in ASCII."""
    key = tag_key(tag)
    words = re.findall("[a-z0-9]+", anyascii(key).lower())
    readable = "-".join(words)[:40]
    return f"tag-{readable}-{zlib.crc32(key.encode()):08x}"


def kind_stem(kind: EntryKind) -> str:
    """The name of a kind's list. No id has an underscore, so no entry's page can clash with it."""
    return f"kind_{kind.name}"


def label_beside(title: str, label: str) -> str:
    """With no author to go by, a label is only the title cut short, and is not worth showing."""
    if title.startswith(label.removesuffix("…")):
        return ""
    return label


def pattern_titles(record: Snapshot) -> dict[str, str]:
    """The title of each pattern that has a page, by the pattern's name."""
    declared = record.settings.patterns
    titled = [name for name in record.patterns if declared[name].title.strip()]
    return {name: collapse(public(declared[name].title)) or name for name in titled}


def pattern_stem(name: str) -> str:
    """The name of a pattern's page. It must not end as a later page's does, in `-2`."""
    return "pattern_" + re.sub(r"-(\d+)$", r".\1", name)


def pattern_tabs(record: Snapshot) -> list[Tab]:
    return [Tab(pattern_stem(name), title) for name, title in pattern_titles(record).items()]


@lru_cache(maxsize=2048)
def _cached_plain_html(text: str) -> Markup:
    """This is cached because headings, labels and the site's title recur on page after page."""
    return plain_html(text)


class SiteWriter(HtmlWriter):
    """Its record's entries hold nothing private. redaction.py has seen to that."""

    def plain(self, value: Any) -> Markup:
        if type(value) is not str:
            value = as_text(value)
        return _cached_plain_html(value)

    def tag(self, tag: str) -> Markup:
        text = self.plain(tag) or "(blank)"
        return Markup(f'<a href="{tag_stem(tag)}.html">{text}</a>')


class Pages:
    """What every page of one site is made with."""

    def __init__(self, record: Snapshot, menu: list[Tab]) -> None:
        self.record = record
        self.menu = menu
        self.pasts = Pasts(record)
        self.writer = SiteWriter(record, self.href)

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.writer)

    def href(self, ref: str) -> str:
        """The address of an entry, item or section, or nothing if the site does not hold it."""
        resolved = self.record.resolve(ref)
        if not resolved:
            return ""
        entry, _, name = resolved.partition(".")
        if not name:
            return f"{entry}.html"
        anchor = resolved if resolved.isascii() else quote(resolved)
        return f"{entry}.html#{anchor}"

    def page(self, stem: str, template: str, title: str, **values: Any) -> Files:
        """`stem.html`, filled from `site/template.html.j2` and framed, with any later parts."""
        body = self.templates.render(f"site/{template}.html", title=title, **values)
        is_too_long = _size(body) > _MOST_BYTES
        parts = _split(stem, body) if is_too_long else _in_one_part(stem, body)
        return self._framed(stem, title, parts, day=values.get("day"))

    def whole_page(self, stem: str, template: str, title: str, **values: Any) -> Files:
        """A page that is never split, since it is sorted and filtered as a whole."""
        body = self.templates.render(f"site/{template}.html", title=title, **values)
        return self._framed(stem, title, _in_one_part(stem, body), day=None)

    def _framed(self, stem: str, title: str, parts: Files, day: str | None) -> Files:
        # A record's own frame may make its menu from these.
        kinds = [tab for tab in self.menu if tab.stem.startswith(("kind_", "pattern_"))]
        files = {}
        for number, (file, part) in enumerate(parts.items(), start=1):
            files[file] = self.templates.render(
                "site/page.html",
                site={"title": public(self.record.settings.title), "as_of": self.record.as_of},
                menu=self.menu,
                kinds=kinds,
                stem=stem,
                files=list(parts),
                title=title,
                day=day,
                body=Markup(part),
                number=number,
                # Links from elsewhere lead to the first part, which passes them on.
                moved=_anchors_of_later_parts(parts) if number == 1 else [],
            )
        return files


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _in_one_part(stem: str, body: str) -> Files:
    return {f"{stem}.html": body.replace(PAGE_BREAK, "")}


def _split(stem: str, body: str) -> Files:
    """The body of each part of a long page, cut where its template allows."""
    parts: list[list[str]] = [[]]
    size = 0
    for block in body.split(PAGE_BREAK):
        block_size = _size(block)
        if size + block_size > _MOST_BYTES and parts[-1] and block.strip():
            parts.append([])
            size = 0
        parts[-1].append(block)
        size += block_size

    files = {f"{stem}.html": "".join(parts[0])}
    for number, blocks in enumerate(parts[1:], start=2):
        files[f"{stem}~{number}.html"] = "".join(blocks)
    return files


def _anchors_of_later_parts(parts: Files) -> list[tuple[Markup, str]]:
    """Each anchor that is not in the first part, with the file that holds it."""
    anchors = []
    for file in list(parts)[1:]:
        for anchor in _ANCHOR.findall(parts[file]):
            anchors.append((Markup(anchor), file))
    return anchors
