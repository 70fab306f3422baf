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
from record.model.kinds import ENTRY_KINDS, EntryKind
from record.render.html import HtmlWriter, plain_html
from record.render.templates import Templates
from record.site.pasts import Pasts
from record.site.privacy import public
from record.text.plain import as_text, collapse, fold

Files = dict[str, str]
_PART_BYTES, _MAY_SPLIT = 200_000, "<!--more-->"
_ANCHOR = re.compile(r' id="([^"]+)"')


class Unit(NamedTuple):
    """Some files that are made together. They are made again when `given` changes, or anything that `make` read."""

    name: str
    make: Callable[[], Files]
    # Whatever `make` is handed, and does not itself read from the record.
    given: object = None
    # What of its files other units use.
    seal: Callable[[Files], object] | None = None


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=10).hexdigest()


def tag_key(tag: str) -> str:
    return fold(collapse(public(tag)))


def tag_stem(tag: str) -> str:
    readable = "-".join(re.findall("[a-z0-9]+", anyascii(tag_key(tag)).lower()))[:40]
    return f"tag-{readable}-{zlib.crc32(tag_key(tag).encode()):08x}"


def own_kinds(record: Snapshot) -> list[EntryKind]:
    return [kind for kind in record.registry.kinds if kind not in ENTRY_KINDS]


def kind_stem(kind: EntryKind) -> str:
    """No id has an underscore, even where a file system ignores case."""
    return f"kind_{kind.name}"


@lru_cache(maxsize=2048)
def _plain(text: str) -> Markup:
    """Headings, labels and the site's title recur on page after page."""
    return plain_html(public(text))


class SiteWriter(HtmlWriter):
    """Every way in which a user's text reaches a page goes through `public`."""

    def plain(self, value: Any) -> Markup:
        return _plain(value if type(value) is str else as_text(value))

    def prose(self, text: str, owner: str = "") -> Markup:
        return super().prose(public(text), owner)

    def title(self, text: str, owner: str = "") -> Markup:
        return super().title(public(text), owner)

    def ref(self, ref: str, text: str | None = None) -> Markup:
        return super().ref(ref, text and public(text))

    def label(self, ref: str) -> str:
        return public(super().label(ref))

    def linked(self, message: str) -> Markup:
        return super().linked(public(message))

    def difference(self, was: Any, now: Any) -> tuple[Markup, Markup]:
        return super().difference(public(as_text(was)), public(as_text(now)))

    def tag(self, tag: str) -> Markup:
        return Markup(f'<a href="{tag_stem(tag)}.html">{self.plain(tag) or "(blank)"}</a>')


class Pages:
    def __init__(self, record: Snapshot) -> None:
        self.record = record
        self.pasts = Pasts(record)
        self.writer = SiteWriter(record, self.href)

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.writer)

    def href(self, ref: str) -> str:
        found = self.record.resolve(ref) or ""
        entry, dot, _ = found.partition(".")
        return found and f"{entry}.html" + (
            f"#{found if found.isascii() else quote(found)}" if dot else ""
        )

    def page(self, stem: str, template: str, title: str, **values: Any) -> Files:
        body = self.templates.render(f"site/{template}.html", title=title, **values)
        # The map is sorted and filtered as a whole.
        texts = _in_parts(body) if stem != "index" else [body.replace(_MAY_SPLIT, "")]
        files = [f"{stem}.html", *(f"{stem}~{number}.html" for number in range(2, len(texts) + 1))]
        # Links from elsewhere lead to the first part, which passes them on.
        moved = [
            (Markup(anchor), file)
            for text, file in zip(texts[1:], files[1:], strict=True)
            for anchor in _ANCHOR.findall(text)
        ]
        frame = {
            "site": {"title": self.record.settings.title, "as_of": self.record.as_of},
            "kinds": [(kind_stem(kind), kind.name.capitalize()) for kind in own_kinds(self.record)],
            "stem": stem,
            "files": files,
        }
        return {
            file: self.templates.render(
                "site/page.html",
                **frame,
                title=title,
                day=values.get("day"),
                body=Markup(text),
                number=number,
                moved=moved * (number == 1),
            )
            for number, (file, text) in enumerate(zip(files, texts, strict=True), 1)
        }


def _in_parts(body: str) -> list[str]:
    if len(body.encode(errors="replace")) <= _PART_BYTES:
        return [body.replace(_MAY_SPLIT, "")]
    parts, size = [list[str]()], 0
    for block in body.split(_MAY_SPLIT):
        size += (length := len(block.encode(errors="replace")))
        if size > _PART_BYTES and parts[-1] and block.strip():
            parts.append([])
            size = length
        parts[-1].append(block)
    return ["".join(part) for part in parts]
