"""LaTeX output."""

import re
from typing import Any, NamedTuple

from anyascii import anyascii

from record.formats.texchars import tex_maths, tex_text
from record.model.entries import Work
from record.render.writer import Writer
from record.text.markdown import Token, losing_nothing, tokens
from record.text.plain import collapse, printable
from record.views.work import citation_key

# What opens and closes each Markdown element that is always written the same way.
_ELEMENTS = {
    "Paragraph": ("", "\n\n"),
    "HtmlBlock": ("", "\n\n"),
    "Emphasis": ("\\emph{", "}"),
    "Strong": ("\\textbf{", "}"),
    "Heading": ("\\textbf{", "}\n\n"),
    "BlockQuote": ("\\begin{quote}\n", "\\end{quote}\n"),
    "Item": ("\\item{} ", "\n"),
    "CodeBlock": ("{\\ttfamily\\raggedright ", "\\par}\n\n"),
    "TableHead": ("", "\\\\ \\hline\n"),
    "TableRow": ("", "\\\\\n"),
    "TableCell": ("{}", " &"),
}
# What is written for each kind of token that holds no text.
_BREAKS = {
    "SoftBreak": "\n",
    "HardBreak": "\\leavevmode\\newline{}",
    "Rule": "\\medskip\n\n",
}
# The elements that LaTeX counts as lists.
_LISTS = ("List", "BlockQuote")
# LaTeX nests one kind of list four deep, and all kinds six deep. The templates use two levels.
_DEEPEST_LIST = 2
# The share of a line that a table's columns divide among them.
_TABLE_WIDTH = 0.85
# Environments that start a display of their own, and so cannot stand within \[ and \].
_DISPLAY_ENVIRONMENT = re.compile(r"\\(begin|end)\{(align|gather|equation|multline)\*?\}")
# With this TeX can spell any character, a brace or a backslash included.
_CHARACTER_ESCAPE = "^^"
# No one command cites alike under biblatex, natbib, apacite and plain LaTeX, so a document defines
# those that it uses. With numbers, natbib's own \citet fails in a style such as `plain`.
# Pandoc passes over each \@ifundefined, and so takes the last definition, which it can convert.
_CITING_COMMANDS = {
    "\\citework{": r"""\@ifundefined{textcite}{\@ifundefined{NAT@numberstrue}%
  {\@ifundefined{citeA}{\providecommand{\citework}[2]{#2~\cite{#1}}}%
  {\providecommand{\citework}[2]{\citeA{#1}}}}%
  {\providecommand{\citework}[2]{\ifNAT@numbers#2~\cite{#1}\else\citet{#1}\fi}}}{}
\providecommand{\citework}[2]{\textcite{#1}}
\MakeRobust{\citework}
""",
    "\\citeworks{": r"""\@ifundefined{autocite}{\@ifundefined{citep}%
  {\providecommand{\citeworks}[1]{\cite{#1}}}{\providecommand{\citeworks}[1]{\citep{#1}}}}{}
\providecommand{\citeworks}[1]{\autocite{#1}}
\MakeRobust{\citeworks}
""",
}
_LEADING_COMMENTS = re.compile(r"(?:%.*\n)*")
# The commands that LaTeX's oldest font encoding lacks.
_NEEDS_T1 = re.compile(
    r"\\(?:textquotedbl|k|DH|dh|TH|th|NG|ng|DJ|dj|guil[a-z]+|quote[a-z]+base)(?![A-Za-z])"
)
# A command within a formula or a mathematical sign, other than those that the table itself uses.
_MATHS = re.compile(r"(?<!\\)\$(?:\\.|[^$\\])*\$|\\ensuremath\{[^{}]*")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
# Common commands of maths that need no package.
_PLAIN_MATHS = frozenset(
    """ensuremath alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu
    xi pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi
    Psi Omega surd sqrt frac sum prod int log exp min max cdot times pm neq leq geq ll gg approx
    sim in infty ell partial nabla prime hat bar tilde left right rightarrow leftarrow""".split()
)


class _OpenElement(NamedTuple):
    name: str
    closing: str


class LatexWriter(Writer):
    # Braces are too common in LaTeX to mark anything else there.
    DELIMITERS = ("<%", "%>", "<<", ">>", "<#", "#>")

    def finish(self, document: str) -> str:
        """Defines the commands that cite, after the comment that names the packages.

        A record's own template may be set where no definition can stand, as within a table, or
        may rework the citations. So it gets a plain \\cite, and nothing is added to it.
        """
        if self.has_own_template:
            return document
        used = [text for command, text in _CITING_COMMANDS.items() if command in document]
        if not used:
            return document
        definitions = f"\\makeatletter\n{''.join(used)}\\makeatother\n"
        return _LEADING_COMMENTS.sub(lambda match: match[0] + definitions, document, count=1)

    def stand_ins(self, document: str) -> str:
        """Declarations that let pdflatex set, in Latin letters, what it has no font for."""
        declarations = []
        for character in sorted(set(document)):
            if not character.isascii():
                latin = tex_text(anyascii(character))
                declarations.append(f"\\DeclareUnicodeCharacter{{{ord(character):04X}}}{{{latin}}}")
        return "\n".join(declarations)

    def plain(self, value: Any) -> str:
        return tex_text(super().plain(value), scripts=False)

    def prose(self, text: str, owner: str = "") -> str:
        written: list[str] = []
        stack: list[_OpenElement] = []
        for token in tokens(losing_nothing(printable(text))):
            if token.kind == "open":
                list_depth = sum(element.name in _LISTS for element in stack)
                opening, closing = _element(token, list_depth)
                written.append(opening)
                stack.append(_OpenElement(token.value, closing))
            elif token.kind == "close":
                if token.value in ("TableRow", "TableHead"):
                    # No & follows the last cell of a row.
                    written[-1] = " "
                written.append(stack.pop().closing)
            else:
                written.append(self._leaf(token, stack, owner))
        return "".join(written).strip()

    def inline(self, text: str, owner: str = "") -> str:
        return collapse(self.prose(collapse(text), owner))

    def work(self, ref: str | None) -> str:
        if not ref or not self._is_citable(ref):
            return super().work(ref)
        # With numbers for citations, the map would otherwise not show who came first.
        return self.citation_by_name(ref, self.record.label(ref) or ref)

    def citation_by_name(self, ref: str, names: str) -> str:
        """`names` is printed only in a style that does not name the work by itself."""
        work = self.record.get(Work, ref)
        names = self.plain(names)
        # For a work that names nobody, natbib would print the start of its key as the name.
        if self.has_own_template or not (work.authors or work.editors):
            return f"{names}~{self.cite([ref])}"
        return f"\\citework{{{self._keys([ref])}}}{{{names}}}"

    def mark(self, word: str) -> str:
        return f" \\textsc{{[{word}]}}"

    def cite(self, works: list[str]) -> str:
        """One citation in brackets, for those of the ids that are works here, or else nothing."""
        keys = self._keys(works)
        if not keys:
            return ""
        if self.has_own_template:
            return f"\\cite{{{keys}}}"
        return f"\\citeworks{{{keys}}}"

    def _keys(self, works: list[str]) -> str:
        keys = [citation_key(self.record, work) for work in works if self._is_citable(work)]
        return ",".join(keys).replace(_CHARACTER_ESCAPE, "")

    def _leaf(self, token: Token, stack: list[_OpenElement], owner: str) -> str:
        """A token that neither opens nor closes an element."""
        if token.kind in ("math", "display"):
            in_cell = any(element.name == "TableCell" for element in stack)
            display = token.kind == "display" and not in_cell
            return self._maths(token.value, display, owner)
        if stack and stack[-1].name == "CodeBlock":
            return tex_text(token.value, scripts=False).replace("\n", "\\par\n")
        if token.kind == "code":
            return _typewriter(token.value)
        if token.kind in _BREAKS:
            return _BREAKS[token.kind]
        return tex_text(token.value)

    def _maths(self, source: str, display: bool, owner: str) -> str:
        """Only what the MathML converter accepts stays maths, so a formula cannot read a file."""
        formula = self.formula(source, display, owner)
        if not formula or _CHARACTER_ESCAPE in formula.tex:
            return _typewriter(f"${collapse(source)}$")
        tex = collapse(tex_maths(formula.tex))
        tex = _DISPLAY_ENVIRONMENT.sub(r"\\\1{aligned}", tex)
        if display:
            return f"\\[{tex}\\]"
        # Two dollars with nothing between them would open a display.
        return f"${tex or ' '}$"


def with_its_needs(fragment: str) -> str:
    """The fragment under a comment that says what it needs, which depends on the users' text."""
    needs = []
    if _NEEDS_T1.search(fragment):
        needs.append("\\usepackage[T1]{fontenc}")
    commands = _COMMAND.findall("".join(_MATHS.findall(fragment)))
    if not _PLAIN_MATHS.issuperset(commands):
        needs.append("\\usepackage{amsmath,amssymb}")
    if not fragment.isascii():
        needs.append("XeLaTeX or LuaLaTeX, with a font that has all of its characters")
    comment = f"% Needs {' and '.join(needs) or 'no package'}."
    if "\\toprule" in fragment:
        comment += " It looks best with amssymb and booktabs."
    return f"{comment}\n{fragment}"


def _typewriter(text: str) -> str:
    return f"\\texttt{{{tex_text(text, scripts=False)}}}"


def _element(token: Token, list_depth: int) -> tuple[str, str]:
    """What opens and closes the element that a token opens."""
    name = token.value
    if name in ("Link", "Image"):
        return "", f" ({_typewriter(token.detail['dest_url'])})"
    if name in _LISTS and list_depth >= _DEEPEST_LIST:
        return "", ""
    if name == "List":
        environment = "itemize" if token.detail is None else "enumerate"
        return f"\n\\begin{{{environment}}}\n", f"\\end{{{environment}}}\n"
    if name == "Table":
        column_count = len(token.detail)
        column = f"p{{{_TABLE_WIDTH / column_count:.3f}\\linewidth}}"
        return f"\\noindent\\begin{{tabular}}{{{column * column_count}}}\n", "\\end{tabular}\n\n"
    return _ELEMENTS.get(name, ("", ""))
