"""LaTeX output."""

import re
from typing import Any

from anyascii import anyascii

from record.formats.texchars import tex_maths, tex_text
from record.model.kinds import WORK
from record.render.writer import Writer
from record.text.markdown import Token, losing_nothing, tokens
from record.text.plain import collapse, printable
from record.views.work import citation_key

_ELEMENTS = {
    "Paragraph": ("", "\n\n"), "HtmlBlock": ("", "\n\n"), "Emphasis": ("\\emph{", "}"), "Strong": ("\\textbf{", "}"),
    "Heading": ("\\textbf{", "}\n\n"), "BlockQuote": ("\\begin{quote}\n", "\\end{quote}\n"),
    "Item": ("\\item{} ", "\n"),
    "CodeBlock": ("{\\ttfamily\\raggedright ", "\\par}\n\n"), "TableHead": ("", "\\\\ \\hline\n"),
    "TableRow": ("", "\\\\\n"), "TableCell": ("{}", " &"),
}  # fmt: skip
_BREAKS = {"SoftBreak": "\n", "HardBreak": "\\leavevmode\\newline{}", "Rule": "\\medskip\n\n"}
# LaTeX allows four levels of each kind of list, and six in all; the templates use two.
_DEEPEST_LIST = 2
_WHOLE_DISPLAYS = re.compile(r"\\(begin|end)\{(align|gather|equation|multline)\*?\}")


class LatexWriter(Writer):
    extension = "tex"

    def plain(self, value: Any) -> str:
        return tex_text(super().plain(value), scripts=False)

    def prose(self, text: str, owner: str = "") -> str:
        written: list[str] = []
        open_elements: list[tuple[str, str]] = []
        for token in tokens(losing_nothing(printable(text))):
            kind, value = token.kind, token.value
            if kind == "open":
                depth = sum(name in ("List", "BlockQuote") for name, _ in open_elements)
                opening, closing = _element(token, depth)
                written.append(opening)
                open_elements.append((value, closing))
            elif kind == "close":
                if value in ("TableRow", "TableHead"):
                    written[-1] = " "
                written.append(open_elements.pop()[1])
            elif kind in ("math", "display"):
                in_cell = any(name == "TableCell" for name, _ in open_elements)
                written.append(self._maths(value, kind == "display" and not in_cell, owner))
            elif open_elements and open_elements[-1][0] == "CodeBlock":
                written.append(tex_text(value, scripts=False).replace("\n", "\\par\n"))
            elif kind == "code":
                written.append(f"\\texttt{{{tex_text(value, scripts=False)}}}")
            else:
                written.append(_BREAKS.get(kind) or tex_text(value))
        return "".join(written).strip()

    def inline(self, text: str, owner: str = "") -> str:
        return collapse(self.prose(collapse(text), owner))

    def work(self, ref: str | None) -> str:
        if not ref or ref not in self.record.outlines or not WORK.names(ref):
            return super().work(ref)
        return f"{self.plain(self.record.label(ref) or ref)}~{self.cite([ref])}"

    def mark(self, word: str) -> str:
        return f" \\textsc{{[{word}]}}"

    def cite(self, works: list[str]) -> str:
        keys = [
            citation_key(self.record, work)
            for work in works
            if work in self.record.outlines and WORK.names(work)
        ]
        # ^^ is how TeX spells any character, a brace included.
        return f"\\cite{{{','.join(keys).replace('^^', '')}}}" if keys else ""

    def _maths(self, source: str, display: bool, owner: str) -> str:
        """Only what the MathML converter accepts stays maths, so a formula cannot read a file."""
        formula = self.formula(source, display, owner)
        if not formula or "^^" in formula.tex:
            return f"\\texttt{{{tex_text(f'${collapse(source)}$', scripts=False)}}}"
        tex = _WHOLE_DISPLAYS.sub(r"\\\1{aligned}", collapse(tex_maths(formula.tex)))
        return f"\\[{tex}\\]" if display else f"${tex or ' '}$"


def stand_ins(document: str) -> str:
    """Declarations that let pdflatex set, in Latin letters, what it has no font for."""
    signs = sorted({sign for sign in document if not sign.isascii()})
    return "\n".join(
        f"\\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{{tex_text(anyascii(sign))}}}"
        for sign in signs
    )


def _element(token: Token, depth: int) -> tuple[str, str]:
    name, detail = token.value, token.detail
    if name in ("Link", "Image"):
        return "", f" (\\texttt{{{tex_text(detail['dest_url'], scripts=False)}}})"
    if name in ("List", "BlockQuote") and depth >= _DEEPEST_LIST:
        return "", ""
    if name == "List":
        kind = "itemize" if detail is None else "enumerate"
        return f"\n\\begin{{{kind}}}\n", f"\\end{{{kind}}}\n"
    if name == "Table":
        column = f"p{{{0.85 / len(detail):.3f}\\linewidth}}"
        return f"\\noindent\\begin{{tabular}}{{{column * len(detail)}}}\n", "\\end{tabular}\n\n"
    return _ELEMENTS.get(name, ("", ""))
