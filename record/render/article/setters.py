"""Runs of text as plain text, HTML, Pandoc's Markdown and LaTeX."""

import itertools
import re
from typing import ClassVar

from markupsafe import Markup, escape

from record.engine.snapshot import Snapshot
from record.formats.texchars import tex_text
from record.render.html import HtmlWriter
from record.render.latex import LatexWriter
from record.render.markdown import PandocWriter, pandoc_key
from record.render.plaintext import PlainTextWriter
from record.render.writer import Writer
from record.text.plain import collapse
from record.views.article.references import Reference
from record.views.article.runs import Kind, Line, Run

# A word this long may not fit a narrow column, so TeX is told where it may break.
_LONG_WORD = re.compile(r"[^\s-]{21,}")
_LETTERS_BETWEEN_BREAKS = 6
# What Pandoc could take for markup anywhere in a line.
_PANDOC_MARKUP = re.compile(r"[\\`*_{}\[\]<>|$~^@#&]|(?<=-)-|(?<=\.)\.")
# The place for a backslash in a line that Pandoc could take for the start of a block.
_STARTS_A_PANDOC_BLOCK = re.compile(r"^(?=[-+:=(%])|^\w+(?=[.)](?: |$))")


class Setter:
    """Sets plain text, citing by author and year. Each other format overrides what it must."""

    WRITER: ClassVar[type[Writer]] = PlainTextWriter
    # By the keys of the table's `MEANINGS`.
    SYMBOLS: ClassVar[dict[str, str]] = {
        "owns": "✓",
        "precedes": "(✓)",
        "contradicts": "≠",
        "absent": "×",
        "not-compared": "·",
    }
    # What stands before and after a run of each kind.
    ENCLOSURES: ClassVar[dict[Kind, tuple[str, str]]] = {
        Kind.LOWERED: ("_{", "}"),
        Kind.RAISED: ("^{", "}"),
    }
    ITALICS = ("", "")

    def __init__(self, record: Snapshot, references: dict[str, Reference]) -> None:
        self.writer = self.WRITER(record)
        self.references = references

    def line(self, line: Line) -> str:
        written = []
        for is_italic, runs in itertools.groupby(line, key=lambda run: run.is_italic):
            text = "".join(map(self.run, runs))
            words = text.strip()
            if is_italic and words:
                # Markdown's stars must touch the words.
                text = text.replace(words, words.join(self.ITALICS), 1)
            written.append(text)
        return "".join(written)

    def run(self, run: Run) -> str:
        if run.kind is Kind.FORMULA:
            return self.formula(run)
        if run.kind is Kind.NAMED_CITATION:
            return self.named_citation(run.works[0])
        if run.kind is Kind.BRACKETED_CITATION:
            return self.bracketed_citation(run.works)
        opening, closing = self.ENCLOSURES.get(run.kind, ("", ""))
        return opening + self.text(run.text) + closing

    def spelled_out(self, line: Line) -> Line:
        """The line with each citation as the text that this setter gives it."""
        return [Run(Kind.TEXT, self.run(run)) if run.works else run for run in line]

    def symbol(self, *names: str) -> str:
        return " ".join(self.SYMBOLS[name] for name in names)

    def text(self, text: str) -> str:
        return text

    def formula(self, run: Run) -> str:
        return str(self.writer.inline(f"${collapse(run.text)}$", run.owner))

    def named_citation(self, work: str) -> str:
        reference = self.references[work]
        return self.text(f"{reference.names} ({reference.year})")

    def bracketed_citation(self, works: tuple[str, ...]) -> str:
        references = [self.references[work] for work in works]
        cited = "; ".join(f"{reference.names} {reference.year}" for reference in references)
        return self.text(f"({cited})")


class HtmlSetter(Setter):
    WRITER = HtmlWriter
    ENCLOSURES: ClassVar = {
        Kind.LOWERED: ("<sub>", "</sub>"),
        Kind.RAISED: ("<sup>", "</sup>"),
        Kind.SIGNS: ("<sup>", "</sup>"),
        Kind.CODE: ("<code>", "</code>"),
    }
    ITALICS = ("<em>", "</em>")

    def line(self, line: Line) -> Markup:
        return Markup(super().line(line))

    def text(self, text: str) -> str:
        return str(escape(text))


class PandocSetter(Setter):
    WRITER = PandocWriter
    # As formulas these reach every output of Pandoc's, pdflatex included.
    SYMBOLS: ClassVar = {
        "owns": r"$\checkmark$",
        "precedes": r"$(\checkmark)$",
        "contradicts": r"$\neq$",
        "absent": r"$\times$",
        "not-compared": "·",
    }
    ENCLOSURES: ClassVar = {
        Kind.LOWERED: ("~", "~"),
        Kind.RAISED: ("^", "^"),
        Kind.SIGNS: ("^", "^"),
    }
    ITALICS = ("*", "*")

    def line(self, line: Line) -> str:
        return _STARTS_A_PANDOC_BLOCK.sub(r"\g<0>\\", super().line(line))

    def run(self, run: Run) -> str:
        written = super().run(run)
        if run.kind in self.ENCLOSURES:
            return written.replace(" ", "\\ ")
        return written

    def text(self, text: str) -> str:
        return _PANDOC_MARKUP.sub(r"\\\g<0>", text)

    def formula(self, run: Run) -> str:
        """The record's macros are expanded, since Pandoc does not know them."""
        formula = self.writer.formula(run.text, False, run.owner)
        # With two carets TeX can spell any character, and a dollar would end the formula.
        if not formula or not formula.tex or "^^" in formula.tex or "$" in formula.tex:
            return self.text(f"${collapse(run.text)}$")
        return f"${collapse(formula.tex)}$"

    def named_citation(self, work: str) -> str:
        return self.writer.work(work)

    def bracketed_citation(self, works: tuple[str, ...]) -> str:
        keys = [f"@{pandoc_key(self.writer.record, work)}" for work in works]
        return f"[{'; '.join(keys)}]"


class LatexSetter(Setter):
    WRITER = LatexWriter
    SYMBOLS: ClassVar = {
        "owns": r"\checkmark{}",
        "precedes": r"(\checkmark)",
        "contradicts": r"$\neq$",
        "absent": r"$\times$",
        "not-compared": r"$\cdot$",
    }
    ENCLOSURES: ClassVar = {
        Kind.LOWERED: (r"\textsubscript{", "}"),
        Kind.RAISED: (r"\textsuperscript{", "}"),
        Kind.SIGNS: (r"\textsuperscript{", "}"),
        Kind.CODE: (r"\texttt{", "}"),
    }
    ITALICS = (r"\emph{", "}")

    def text(self, text: str) -> str:
        written = []
        position = 0
        for match in _LONG_WORD.finditer(text):
            written.append(tex_text(text[position : match.start()], scripts=False))
            written.append(_breakable(match[0]))
            position = match.end()
        written.append(tex_text(text[position:], scripts=False))
        return "".join(written)

    def named_citation(self, work: str) -> str:
        assert isinstance(self.writer, LatexWriter)
        return self.writer.citation_by_name(work, self.references[work].names)

    def bracketed_citation(self, works: tuple[str, ...]) -> str:
        assert isinstance(self.writer, LatexWriter)
        return self.writer.cite(list(works))


def _breakable(word: str) -> str:
    """A word of the language breaks with a hyphen. An address or a code would be changed by one."""
    pieces = re.findall(rf".{{1,{_LETTERS_BETWEEN_BREAKS}}}[\u0300-\u036f\u20d7]*", word)
    joint = r"\-" if word.rstrip(".,;:").isalpha() else r"\allowbreak{}"
    return joint.join(tex_text(piece, scripts=False) for piece in pieces)
