"""HTML output."""

import functools
import re
from collections.abc import Callable
from html import escape, unescape
from typing import Any

from markupsafe import Markup
from rapidfuzz.distance import LCSseq

from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.identifiers import doi_url
from record.render.writer import Writer
from record.text.markdown import Token, is_plain, losing_nothing, simple_html, tokens
from record.text.plain import as_text, collapse, printable
from record.views.contract import ChangeView, Sentence

_TAGS = {
    "Paragraph": "p", "HtmlBlock": "p", "Emphasis": "em", "Strong": "strong", "BlockQuote": "blockquote",
    "Item": "li", "TableRow": "tr",
}  # fmt: skip
_BREAKS = {"SoftBreak": "\n", "HardBreak": "<br>", "Rule": "<hr>"}
_ADDRESS = re.compile(r"https?://[^\s<>\"]+|10(?<![\w.]10)\.\d{4,9}/[^\s\"]+")
_MAY_LINK = re.compile(r"-(?<=[A-Z]-)|w(?<=[Rr]ow)|/(?<=[:\d]/)")
_REST_OF_A_LINE = re.compile(r"[^<\n]*")
_TAG = re.compile("(<[^>]*>)")
_FORMULA_IN_A_TITLE = re.compile(r"\$(?=\S)([^$]{1,2000})(?<=\S)\$(?!\d)")
_MOST_WORDS_COMPARED = 5000


class HtmlWriter(Writer):
    """`href` gives the address of a reference on this page or site, or nothing."""

    extension = "html"

    def __init__(self, record: Snapshot, href: Callable[[str], str] = lambda _: "") -> None:
        super().__init__(record)
        self.href = href

    def plain(self, value: Any) -> Markup:
        return plain_html(as_text(value))

    def prose(self, text: str, owner: str = "") -> Markup:
        if is_plain(text):
            return Markup(f"<p>{self._text(text)}</p>" if text else "")
        if (simple := simple_html(text)) is not None and text.replace("\n", " ").isprintable():
            return Markup(self._with_links(simple))
        return self.prose_by_tokens(text, owner)

    def prose_by_tokens(self, text: str, owner: str = "") -> Markup:
        html: list[str] = []
        closers: list[str] = []
        # How many open links or code blocks there are, and whether the table's head is open.
        sealed, in_head = 0, False
        for token in tokens(losing_nothing(text)):
            kind, value = token.kind, token.value
            if kind == "text" or kind == "literal":
                html.append(
                    escape(printable(value))
                    if sealed
                    else self._text(value, addresses=kind == "text")
                )
            elif kind == "open" or kind == "close":
                step = 1 if kind == "open" else -1
                sealed += step * (value in ("Link", "Image", "CodeBlock"))
                in_head ^= value == "TableHead"
                opening, closing = (
                    _element(token, in_head) if kind == "open" else (closers.pop(), None)
                )
                html.append(opening)
                closers += [] if closing is None else [closing]
            elif kind == "code":
                html.append(f"<code>{escape(printable(value))}</code>")
            else:
                html.append(_BREAKS.get(kind) or self._maths(value, kind == "display", owner))
        return Markup("".join(html))

    def inline(self, text: str, owner: str = "") -> Markup:
        html = str(self.prose(text, owner))
        return Markup(
            html[3:-4] if html.startswith("<p>") and html.find("</p>") == len(html) - 4 else html
        )

    def ref(self, ref: str, text: str | None = None) -> Markup:
        is_remote = ids.is_remote(ref)
        return _link(
            text or ref,
            self.record.settings.remote_url(ref) if is_remote else self.href(ref),
            is_remote,
        )

    def work(self, ref: str | None) -> Markup:
        label = self.record.label(ref) if ref else ""
        if not ref or not label:
            return self.ref(ref) if ref else Markup("an unknown work")
        return Markup(f'{self.ref(ref, label)} <span class="id">{escape(ref)}</span>')

    def title(self, text: str, owner: str = "") -> Markup:
        pieces = enumerate(_FORMULA_IN_A_TITLE.split(collapse(text)))
        return Markup(
            "".join(
                self._maths(one, False, owner) if at % 2 else escape(printable(one))
                for at, one in pieces
            )
        )

    def mark(self, word: str) -> str:
        return f' <span class="mark {word}">{word}</span>'

    def say(self, sentence: Sentence) -> Markup:
        named = (
            self.ref(one["ref"], one["text"])
            if one["ref"] and not one["work"]
            else self._phrase(one)
            for one in sentence["phrases"]
        )
        return Markup("".join(named))

    def leading_to(self, html: Markup, ref: str) -> Markup:
        """Text as a link, unless it holds links of its own."""
        address = "" if "<a " in html else self.href(ref)
        return (
            Markup(f'<a class="title" href="{escape(address)}">{html}</a>')
            if address and html
            else html
        )

    def in_place(self, html: Markup, changes: list[ChangeView]) -> Markup:
        """Marks each corrected passage that stands whole in the text, and leads from it to its earlier form."""
        if not changes:
            return Markup(html)
        pieces = _TAG.split(html)
        for change in (
            one for one in changes if one["form"] == "passage" and one["kind"] != "wording"
        ):
            pattern = re.compile(
                r"\s+".join(map(re.escape, str(self.plain(change["now"])).split()))
            )
            found = [
                (at, match)
                for at in range(0, len(pieces), 2)
                for match in pattern.finditer(pieces[at])
            ]
            if len(found) == 1 and not _is_within_markup(pieces[: found[0][0]]):
                at, match = found[0]
                until = f"Until {change['date']}: {self.plain(change['was'])}"
                note = f'<a class="corrected" href="#{change["id"]}" title="{until}">'
                pieces[at : at + 1] = [
                    pieces[at][: match.start()],
                    note,
                    match[0],
                    "</a>",
                    pieces[at][match.end() :],
                ]
        return Markup("".join(pieces))

    def tag(self, tag: str) -> Markup:
        return self.plain(tag)

    def linked(self, message: str) -> Markup:
        """A message of the tool's own, with its ids as links and its commands as code."""
        pieces = enumerate(message.split("`"))
        return Markup(
            "".join(
                f"<code>{escape(printable(one))}</code>" if at % 2 else self._text(one)
                for at, one in pieces
            )
        )

    def difference(self, was: Any, now: Any) -> tuple[Markup, Markup]:
        """Both texts, with the words that differ marked. A formula cannot be cut into words."""
        if any(isinstance(side, str) and side.count("$") > 1 for side in (was, now)):
            return self.title(as_text(was)), self.title(as_text(now))
        old, new = (re.findall(r"\S+\s*", printable(as_text(side))) for side in (was, now))
        runs = [("replace", 0, len(old), 0, len(new))]
        if len(old) + len(new) < _MOST_WORDS_COMPARED:
            found = LCSseq.opcodes(
                *([word.strip().rstrip(",") for word in side] for side in (old, new))
            )
            runs = [
                (one.tag, one.src_start, one.src_end, one.dest_start, one.dest_end) for one in found
            ]

        def marked(words: list[str], tag: str, same: bool) -> str:
            text = escape("".join(words))
            return text if same or not text else f"<{tag}>{text.rstrip()}</{tag}> "

        before = "".join(marked(old[a:b], "del", tag == "equal") for tag, a, b, _, _ in runs)
        after = "".join(marked(new[a:b], "ins", tag == "equal") for tag, _, _, a, b in runs)
        return Markup(before.replace("</del> <del>", " ")), Markup(
            after.replace("</ins> <ins>", " ")
        )

    def _with_links(self, html: str) -> str:
        """Each line of text in which something may link is written again."""
        html, pieces, done = html.replace("'", "&#x27;").replace('"', "&quot;"), [], 0
        for sign in _MAY_LINK.finditer(html):
            if sign.start() >= done:
                start = max(html.rfind(">", 0, sign.start()), html.rfind("\n", 0, sign.start())) + 1
                end = _REST_OF_A_LINE.match(html, sign.start()).end()  # type: ignore[union-attr]
                pieces += [html[done:start], self._text(unescape(html[start:end]))]
                done = end
        return "".join([*pieces, html[done:]])

    def _text(self, text: str, *, addresses: bool = True) -> str:
        text = printable(text)
        if not _MAY_LINK.search(text):
            return escape(text)
        links: list[tuple[int, int, str]] = []
        for start, end in mentions.spans_in_text(text, self.record.registry.prefixes):
            if resolved := self.record.resolve_mention(text[start:end]):
                end = start + resolved[1]
                links.append((start, end, self.ref(resolved[0], text[start:end])))
        for match in _ADDRESS.finditer(text) if addresses and "/" in text else ():
            address = _trimmed(match[0])
            url = doi_url(address) if address.startswith("10.") else address
            links.append(
                (
                    match.start(),
                    match.start() + len(address),
                    f'<a href="{escape(url)}">{escape(address)}</a>',
                )
            )
        html, at = [], 0
        for start, end, link in sorted(links):
            if start >= at:
                html += [escape(text[at:start]), link]
                at = end
        return "".join([*html, escape(text[at:])])

    def _maths(self, source: str, display: bool, owner: str) -> str:
        if formula := self.formula(source, display, owner):
            return (
                f'<span class="display" tabindex="0">{formula.mathml}</span>'
                if display
                else formula.mathml
            )
        fence = "$$" if display else "$"
        return f'<code class="formula">{fence}{escape(printable(source))}{fence}</code>'


def plain_html(text: str) -> Markup:
    return Markup(escape(printable(collapse(text))))


@functools.lru_cache(maxsize=8192)
def _link(text: str, address: str | None, is_remote: bool) -> Markup:
    shown = escape(printable(text))
    return Markup(
        f'<a class="{"remote" if is_remote else "ref"}" href="{escape(address)}">{shown}</a>'
        if address
        else shown
    )


def _is_within_markup(pieces: list[str]) -> bool:
    """Within a link or a formula, neither of which can hold a link."""
    tags = "".join(pieces[1::2])
    return tags.count("<a ") > tags.count("</a>") or tags.count("<math") > tags.count("</math>")


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    unopened = address.count(")") - address.count("(")
    end = len(address)
    while address[end - 1] in ".,;:!?'”’]" or (address[end - 1] == ")" and unopened > 0):
        unopened -= address[end - 1] == ")"
        end -= 1
    return address[:end]


def _element(token: Token, in_head: bool) -> tuple[str, str]:
    name, detail = token.value, token.detail
    if name in ("Link", "Image"):
        # An image is shown as a link, so that reading a page sends no request elsewhere.
        return f'<a href="{escape(detail["dest_url"])}">{"Image: " * (name == "Image")}', "</a>"
    if name == "List":
        return ("<ul>", "</ul>") if detail is None else (f'<ol start="{detail}">', "</ol>")
    if name == "Table":
        return '<div class="scroll" tabindex="0"><table>', "</tbody></table></div>"
    if name == "TableHead":
        return "<thead><tr>", "</tr></thead><tbody>"
    if name == "CodeBlock":
        return '<pre tabindex="0"><code>', "</code></pre>"
    tag = _TAGS.get(name) or {"Heading": "h3", "TableCell": "th" if in_head else "td"}.get(
        name, "span"
    )
    return f"<{tag}>", f"</{tag}>"
