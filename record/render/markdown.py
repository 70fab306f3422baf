"""Markdown and Pandoc output. Prose passes through as typed, but for what a reader's renderer would act on."""

import re
from typing import Any

from record.model.kinds import WORK
from record.render.writer import Writer
from record.text.markdown import is_plain, losing_nothing, tokens
from record.text.plain import collapse
from record.views.work import citation_key

_SPECIAL = re.compile(r"[\\`*\[\]<|$~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_IN_LITERAL = re.compile(r"[\\`*_\[\]<]")
_UNPARSED_TAG = re.compile(r"\\.|<(?=[A-Za-z/!?])")
_PANDOC_MARKUP = re.compile(r"\\[^A-Za-z]|(\\|[\^~{]|(?<![\[\w])(?<!; )@)")
_AFTERWARDS = "\n\nend"


class MarkdownWriter(Writer):
    extension = "md"

    def plain(self, value: Any) -> str:
        return self._running_text(_SPECIAL.sub(r"\\\g<0>", super().plain(value)))

    def prose(self, text: str, owner: str = "") -> str:
        text = losing_nothing(super().prose(text))
        if is_plain(text):
            return self._running_text(text)
        source, pieces, at, in_code = text.encode(), [], 0, False
        closing = ""
        for token in tokens(text + _AFTERWARDS):
            if token.value == "CodeBlock" and token.kind in ("open", "close"):
                in_code = token.kind == "open"
                # A fence left open would swallow the rest of the document.
                if token.end > len(source) + 2 and (
                    fence := re.match(rb"`+|~+", source[token.start :])
                ):
                    closing = "\n" + fence[0].decode()
            elif (
                token.kind in ("literal", "text", "math", "display")
                and not in_code
                and at <= token.start < len(source)
            ):
                typed = source[token.start : token.end].decode()
                written = (
                    _IN_LITERAL.sub(r"\\\g<0>", typed)
                    if token.kind == "literal"
                    else self._typed(token.kind, typed)
                )
                pieces += [source[at : token.start].decode(), written]
                at = token.end
        # A link definition shows nothing, and would lend its address to other entries' text.
        rest = "".join([*pieces, source[at:].decode(), closing])
        return re.sub(
            r"(?m)^( {0,3})\[(?=[^\]\n]{1,200}\]: *<?(?!https?://)[A-Za-z]+:)", r"\1\\[", rest
        )

    def inline(self, text: str, owner: str = "") -> str:
        return self.prose(collapse(text))

    def mark(self, word: str) -> str:
        return f" **[{word}]**"

    def cell(self, written: str) -> str:
        return re.sub(r"\\.|\|", lambda match: "\\|" if match[0] == "|" else match[0], written)

    def _typed(self, kind: str, typed: str) -> str:
        if kind == "text":
            return self._running_text(typed)
        # A renderer that knows no maths would take <b in a formula for a tag.
        return re.sub(r"<(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", typed)

    def _running_text(self, typed: str) -> str:
        return _UNPARSED_TAG.sub(lambda match: "\\<" if match[0] == "<" else match[0], typed)


class PandocWriter(MarkdownWriter):
    """Works are cited as [@key]."""

    def work(self, ref: str | None) -> str:
        if not ref or ref not in self.record.outlines or not WORK.names(ref):
            return super().work(ref)
        key = citation_key(self.record, ref)
        cited = key if re.fullmatch(r"\w+(?:[:.+/-]\w+)*", key) else f"{{{key}}}"
        return f"{self.plain(self.record.label(ref) or ref)} [@{cited}]"

    def _running_text(self, typed: str) -> str:
        return _PANDOC_MARKUP.sub(
            lambda match: f"\\{match[1]}" if match[1] else match[0], super()._running_text(typed)
        )
