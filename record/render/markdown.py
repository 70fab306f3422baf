"""Markdown and Pandoc output.

Prose passes through as it was typed, except for what a reader's renderer would act on.
"""

import re
from typing import Any

from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.render.writer import Writer
from record.text.markdown import Token, is_plain, losing_nothing, tokens
from record.text.plain import collapse
from record.views.article.references import names_of
from record.views.work import citation_key

# What Markdown would take for markup in plain text. An underscore within a word is harmless.
_MARKUP_IN_PLAIN_TEXT = re.compile(r"[\\`*\[\]<|$~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
# What would turn a literal back into a tag, a link or emphasis.
_MARKUP_IN_A_LITERAL = re.compile(r"[\\`*_\[\]<]")
# What a renderer that knows no maths would take, in a formula, for the start of a tag or a link.
_MARKUP_IN_A_FORMULA = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()")
# The start of a definition of a link to anything but a web address.
_UNSAFE_DEFINITION = re.compile(r"(?m)^( {0,3})\[(?=[^\]\n]{1,200}\]: *<?(?!https?://)[A-Za-z]+:)")

# The next three match an escape first, so as to pass over it. Group 1 is what needs escaping.
_TAG_START = re.compile(r"\\.|(<)(?=[A-Za-z/!?])")
_PIPE = re.compile(r"\\.|(\|)")
_PANDOC_MARKUP = re.compile(r"\\[^A-Za-z]|(\\|[\^~{]|(?<![\[\w])(?<!; )@)")

# A citation key that Pandoc reads without braces around it.
_SIMPLE_KEY = re.compile(r"\w+(?:[:.+/-]\w+)*")
# What opens a block of code.
_FENCE = re.compile(rb"`+|~+")
# This is parsed after the text. A code block that reaches into it was never closed.
_FOLLOWING_PARAGRAPH = "\n\nend"
# The kinds of token whose source may need escaping.
_TYPED_KINDS = ("literal", "text", "math", "display")


class MarkdownWriter(Writer):
    def plain(self, value: Any) -> str:
        text = _MARKUP_IN_PLAIN_TEXT.sub(r"\\\g<0>", super().plain(value))
        return self._running_text(text)

    def prose(self, text: str, owner: str = "") -> str:
        text = losing_nothing(super().prose(text))
        if is_plain(text):
            return self._running_text(text)

        source = text.encode()
        written = []
        position = 0
        in_code = False
        missing_fence = ""
        for token in tokens(text + _FOLLOWING_PARAGRAPH):
            if token.value == "CodeBlock" and token.kind in ("open", "close"):
                in_code = token.kind == "open"
                missing_fence = _missing_fence(token, source) or missing_fence
            elif in_code or token.kind not in _TYPED_KINDS:
                continue
            elif position <= token.start < len(source):
                typed = source[token.start : token.end].decode()
                written.append(source[position : token.start].decode())
                written.append(self._made_safe(token.kind, typed))
                position = token.end
        written.append(source[position:].decode())
        written.append(missing_fence)
        # A link definition shows nothing, and would lend its address to other entries' text.
        return _UNSAFE_DEFINITION.sub(r"\1\\[", "".join(written))

    def inline(self, text: str, owner: str = "") -> str:
        return self.prose(collapse(text))

    def mark(self, word: str) -> str:
        return f" **[{word}]**"

    def cell(self, written: str) -> str:
        """Markdown that is already written, made fit for a table's cell."""
        return _PIPE.sub(_escape_first_group, written)

    def _made_safe(self, kind: str, typed: str) -> str:
        if kind == "literal":
            return _MARKUP_IN_A_LITERAL.sub(r"\\\g<0>", typed)
        if kind == "text":
            return self._running_text(typed)
        # A backslash would change a formula, and a space does not.
        return _MARKUP_IN_A_FORMULA.sub(r"\g<0> ", typed)

    def _running_text(self, typed: str) -> str:
        """Escapes what our parser takes for text, and another might take for markup."""
        return _TAG_START.sub(_escape_first_group, typed)


class PandocWriter(MarkdownWriter):
    """Pandoc's Markdown, in which works are cited by their keys."""

    def work(self, ref: str | None) -> str:
        """The style adds a year or a number to the names. A bare @key has no names in some."""
        if not ref or not self._is_citable(ref):
            return super().work(ref)
        names = self.plain(names_of(self.record.get(Work, ref)))
        return f"{names} [-@{pandoc_key(self.record, ref)}]"

    def _running_text(self, typed: str) -> str:
        return _PANDOC_MARKUP.sub(_escape_first_group, super()._running_text(typed))


def pandoc_key(record: Snapshot, work: str) -> str:
    key = citation_key(record, work)
    if _SIMPLE_KEY.fullmatch(key):
        return key
    return f"{{{key}}}"


def _escape_first_group(match: re.Match[str]) -> str:
    if match[1]:
        return f"\\{match[1]}"
    return match[0]


def _missing_fence(code_block: Token, source: bytes) -> str:
    """The line that closes a fence left open, which would swallow the rest of the document."""
    if code_block.end <= len(source) + len("\n\n"):
        return ""
    fence = _FENCE.match(source, code_block.start)
    if not fence:
        return ""
    return "\n" + fence[0].decode()
