"""HTML output."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from html import escape
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.identifiers import doi_url
from record.render.differences import Passage, mark_differing_words, mark_passage
from record.render.writer import UNKNOWN_WORK, Writer
from record.text.markdown import FORMULA_IN_A_TITLE, Token, is_plain, losing_nothing, tokens
from record.text.plain import as_text, collapse, printable
from record.views.contract import ChangeView, Sentence
from record.views.passages import holds_a_formula, with_whole_formulas

# Templates write this wherever the site may split a long page.
PAGE_BREAK = "<!--more-->"

# What opens and closes each Markdown element that is always written the same way.
_ELEMENTS = {
    "Paragraph": ("<p>", "</p>"),
    "HtmlBlock": ("<p>", "</p>"),
    "Heading": ("<h3>", "</h3>"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "BlockQuote": ("<blockquote>", "</blockquote>"),
    "Item": ("<li>", "</li>"),
    "CodeBlock": ('<pre tabindex="0"><code>', "</code></pre>"),
    "Table": ('<div class="scroll" tabindex="0"><table>', "</tbody></table></div>"),
    "TableHead": ("<thead><tr>", "</tr></thead><tbody>"),
    "TableRow": ("<tr>", "</tr>"),
}
# What is written for each kind of token that holds no text.
_BREAKS = {
    "SoftBreak": "\n",
    "HardBreak": "<br>",
    "Rule": "<hr>",
}
# The elements within which no id or address becomes a link.
_UNLINKED_ELEMENTS = frozenset(("Link", "Image", "CodeBlock"))
# A web address, or a bare DOI.
_ADDRESS = re.compile(r"https?://[^\s<>\"]+|10(?<![\w.]10)\.\d{4,9}/[^\s\"]+")
# A quick sign that text may hold an id, a mention of a row, or an address.
_MAY_LINK = re.compile(r"-(?<=[A-Z]-)|w(?<=[Rr]ow)|/(?<=[:\d]/)")
# A formula cannot wrap, so one with more characters than this may scroll within its line.
_LONGEST_SHORT_FORMULA = 24
# At the end of an address, these belong to the sentence around it.
_PUNCTUATION = ".,;:!?'”’]"


class _LinkInText(NamedTuple):
    start: int
    end: int
    html: str


def no_address(ref: str) -> str:
    """The `href` of a page on which nothing is linked."""
    return ""


class HtmlWriter(Writer):
    """`href` gives the address of an id on this page or site, or nothing if it has none."""

    AUTOESCAPE = True

    def __init__(self, record: Snapshot, href: Callable[[str], str] = no_address) -> None:
        super().__init__(record)
        self.href = href
        # The record in which mentions are looked up. It stays whole while `showing` a part of it.
        self._whole_record = record

    @classmethod
    def for_document(cls, record: Snapshot, anchors: set[str]) -> Self:
        def href(ref: str) -> str:
            return f"#{ref}" if ref in anchors else ""

        return cls(record, href)

    @contextlib.contextmanager
    def showing(self, record: Snapshot, href: Callable[[str], str]) -> Iterator[None]:
        """Meanwhile, names and macros are those of `record`, and links lead where `href` says."""
        usual_href = self.href
        self.record = record
        self.href = href
        try:
            yield
        finally:
            self.record = self._whole_record
            self.href = usual_href

    def finish(self, document: str) -> str:
        return document.replace(PAGE_BREAK, "")

    def plain(self, value: Any) -> Markup:
        return plain_html(as_text(value))

    def prose(self, text: str, owner: str = "") -> Markup:
        if not text:
            return Markup("")
        if is_plain(text):
            return Markup(f"<p>{self._with_links(text)}</p>")

        html: list[str] = []
        open_names: list[str] = []
        closings: list[str] = []
        for token in tokens(losing_nothing(text)):
            if token.kind == "open":
                opening, closing = _element(token, in_table_head="TableHead" in open_names)
                html.append(opening)
                open_names.append(token.value)
                closings.append(closing)
            elif token.kind == "close":
                open_names.pop()
                html.append(closings.pop())
            else:
                may_link = _UNLINKED_ELEMENTS.isdisjoint(open_names)
                html.append(self._leaf(token, owner, may_link=may_link))
        return Markup("".join(html))

    def inline(self, text: str, owner: str = "") -> Markup:
        html = str(self.prose(text, owner))
        is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>")
        if is_one_paragraph:
            html = html.removeprefix("<p>").removesuffix("</p>")
        return Markup(html)

    def ref(self, ref: str, text: str | None = None) -> Markup:
        """An id as a link, if it has an address. `text` is shown in place of the id."""
        if ids.is_remote(ref):
            return _link(text or ref, self.record.settings.remote_url(ref), "remote")
        return _link(text or ref, self.href(ref), "ref")

    def work(self, ref: str | None) -> Markup:
        if not ref:
            return Markup(UNKNOWN_WORK)
        label = self.record.label(ref)
        if not label:
            return self.ref(ref)
        # The space is inside the span, so that it goes too where a style hides the id.
        return Markup(f'{self.ref(ref, label)}<span class="id"> {escape(ref)}</span>')

    def title(self, text: str, owner: str = "") -> Markup:
        html = []
        for index, piece in enumerate(FORMULA_IN_A_TITLE.split(collapse(text))):
            is_formula = index % 2 == 1
            if is_formula:
                html.append(self._maths(piece, owner, display=False))
            else:
                html.append(escaped(piece))
        return Markup("".join(html))

    def mark(self, word: str) -> str:
        return f' <span class="mark {word}">{word}</span>'

    def say(self, sentence: Sentence) -> Markup:
        html: list[str] = []
        for phrase in sentence["phrases"]:
            if phrase["ref"] and not phrase["work"]:
                html.append(self.ref(phrase["ref"], phrase["text"]))
            else:
                html.append(self._phrase(phrase))
        return Markup("".join(html))

    def leading_to(self, html: Markup, ref: str) -> Markup:
        """Text as a link to `ref`, unless it holds links of its own."""
        if "<a " in html:
            return html
        address = self.href(ref)
        if not address or not html:
            return html
        return Markup(f'<a class="title" href="{escape(address)}">{html}</a>')

    def in_place(self, html: Markup, changes: list[ChangeView], anchored: bool = True) -> Markup:
        """The text, with a link from each corrected passage to its correction.

        `anchored` says that the corrections have their anchors on this same page.
        """
        for change in changes:
            if change["form"] != "passage" or change["kind"] == "wording":
                continue
            _, now = with_whole_formulas(self.record, change)
            passage = Passage(
                html=self._excerpt(now, change["id"]),
                tooltip=printable(f"Until {change['date']}: {collapse(as_text(change['was']))}"),
                address=f"#{change['id']}" if anchored else self.href(change["id"]),
            )
            html = Markup(mark_passage(str(html), passage))
        return Markup(html)

    def tag(self, tag: str) -> Markup:
        return self.plain(tag)

    def linked(self, message: str) -> Markup:
        """A message of the tool's own, with its ids as links and its commands as code."""
        html = []
        for index, piece in enumerate(message.split("`")):
            is_command = index % 2 == 1
            if is_command:
                html.append(f"<code>{escaped(piece)}</code>")
            else:
                html.append(self._with_links(piece))
        return Markup("".join(html))

    def was_and_now(self, change: ChangeView) -> tuple[Markup, Markup]:
        """Both sides of a correction, with the words that differ marked."""
        was = change["was"]
        now = change["now"]
        if change["form"] == "passage":
            was, now = with_whole_formulas(self.record, change)
        return self.difference(was, now, owner=change["id"])

    def difference(self, was: Any, now: Any, owner: str = "") -> tuple[Markup, Markup]:
        """Both values, with the words that differ marked."""
        # A formula cannot be cut into words.
        if holds_a_formula(was) or holds_a_formula(now):
            return self._excerpt(as_text(was), owner), self._excerpt(as_text(now), owner)
        return mark_differing_words(as_text(was), as_text(now))

    def _excerpt(self, text: str, owner: str) -> Markup:
        """A formula that fails here is not reported, since nobody can mend an earlier text."""
        failed_before = len(self.failed_formulas)
        html = self.inline(text, owner)
        del self.failed_formulas[failed_before:]
        return html

    def _leaf(self, token: Token, owner: str, *, may_link: bool) -> str:
        """A token that neither opens nor closes an element."""
        if token.kind in ("text", "literal"):
            if not may_link:
                return escaped(token.value)
            # A literal may be a link that was refused, so no address in it is followed.
            return self._with_links(token.value, addresses=token.kind == "text")
        if token.kind == "code":
            return f"<code>{escaped(token.value)}</code>"
        if token.kind in _BREAKS:
            return _BREAKS[token.kind]
        return self._maths(token.value, owner, display=token.kind == "display")

    def _with_links(self, text: str, *, addresses: bool = True) -> str:
        """Escaped text, in which ids, and on request addresses, are links."""
        text = printable(text)
        if not _MAY_LINK.search(text):
            return escape(text)
        links = self._links_to_ids(text)
        if addresses and "/" in text:
            links += _links_to_addresses(text)

        html = []
        position = 0
        for link in sorted(links):
            # An id may lie within an address, which is a link already.
            if link.start >= position:
                html.append(escape(text[position : link.start]))
                html.append(link.html)
                position = link.end
        html.append(escape(text[position:]))
        return "".join(html)

    def _links_to_ids(self, text: str) -> list[_LinkInText]:
        links = []
        for start, end in mentions.spans_in_text(text, self.record.registry.prefixes):
            resolved = self._whole_record.resolve_mention(text[start:end])
            if resolved:
                ref, length = resolved
                end = start + length
                links.append(_LinkInText(start, end, self.ref(ref, text[start:end])))
        return links

    def _maths(self, source: str, owner: str, *, display: bool) -> str:
        """A formula as MathML, or as its source if it cannot be typeset."""
        formula = self.formula(source, display, owner)
        if not formula:
            fence = "$$" if display else "$"
            return f'<code class="formula">{fence}{escaped(source)}{fence}</code>'
        if display:
            return f'<span class="display" tabindex="0">{formula.mathml}</span>'
        if len(source) > _LONGEST_SHORT_FORMULA:
            return f'<span class="long">{formula.mathml}</span>'
        return formula.mathml


def escaped(text: str) -> str:
    """Text that is safe in HTML or SVG, with no control character."""
    return escape(printable(text))


def plain_html(text: str) -> Markup:
    return Markup(escaped(collapse(text)))


@functools.lru_cache(maxsize=8192)
def _link(text: str, address: str | None, css_class: str) -> Markup:
    if not address:
        return Markup(escaped(text))
    return Markup(f'<a class="{css_class}" href="{escape(address)}">{escaped(text)}</a>')


def _links_to_addresses(text: str) -> list[_LinkInText]:
    links = []
    for match in _ADDRESS.finditer(text):
        address = _without_punctuation(match[0])
        url = doi_url(address) if address.startswith("10.") else address
        html = f'<a href="{escape(url)}">{escape(address)}</a>'
        links.append(_LinkInText(match.start(), match.start() + len(address), html))
    return links


def _without_punctuation(address: str) -> str:
    """Drops the signs of the sentence around an address, but not a bracket that it opened."""
    unopened_brackets = address.count(")") - address.count("(")
    end = len(address)
    while True:
        last = address[end - 1]
        if last == ")" and unopened_brackets > 0:
            unopened_brackets -= 1
        elif last not in _PUNCTUATION:
            return address[:end]
        end -= 1


def _element(token: Token, *, in_table_head: bool) -> tuple[str, str]:
    """What opens and closes the element that a token opens."""
    name = token.value
    if name in _ELEMENTS:
        return _ELEMENTS[name]
    if name in ("Link", "Image"):
        opening = f'<a href="{escape(token.detail["dest_url"])}">'
        if name == "Image":
            # An image is shown as a link, so that reading a page sends no request elsewhere.
            opening += "Image: "
        return opening, "</a>"
    if name == "List" and token.detail is None:
        return "<ul>", "</ul>"
    if name == "List":
        return f'<ol start="{token.detail}">', "</ol>"
    if name == "TableCell" and in_table_head:
        return "<th>", "</th>"
    if name == "TableCell":
        return "<td>", "</td>"
    return "<span>", "</span>"
