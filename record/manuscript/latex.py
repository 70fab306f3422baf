"""Citations in LaTeX. Where it cannot be told whether TeX would reach one, it counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from record.manuscript.signs import Mark, Sign, blanked

# Group 1 is text that only looks like the start of a comment.
_SILENT = re.compile(
    r"(\\[\\%]|\\(?:url|href)\{[^{}\n]*\})|%[^\n]*|\\(?:verb\*?|lstinline)([^\w\s\[{])[^\n]*?\2"
    r"|\\begin\{(comment|[Vv]erbatim|lstlisting|minted|filecontents)\*?\}.*?(?:\\end\{\3\*?\}|\Z)",
    re.S,
)
_TOKEN = re.compile(r"\\begin\{(\w+)\}|\\([A-Za-z@]+)\*?|\\.|[{}]", re.S)
_CITING = re.compile(r"[Cc]ite|cquote$|bibentry$")
_NOT_CITING = re.compile(
    r"style|citetext|defcite|Declare|Every|Next|citereset|citeindex|mancite|font|format|^mk"
)
# These take a volume or a language before the key.
_KEY_COMES_SECOND = re.compile(r"(?i)volcite|^(?:foreign|hyphen|hybrid)\w*cquote")
_ARGUMENT = re.compile(
    r"\s*(?:\[(?:[^\[\]{}]|\{[^{}]{0,500}\}){0,1000}+\]|<[^<>]{0,200}>|\{([^{}]{0,20000})\})"
)
_NOTES = re.compile(r"(?:\s*\([^()]{0,300}\)){1,2}")
_INPUT = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists|(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\})"
    r"(?:\s*\{([^{}]+)\}| +([\w./-]+))"
)
_DEFINED = re.compile(r"\s*\{?\s*\\([A-Za-z@]+)\s*\}?\s*(?:\[\d\]\s*(\[)?)?")
_DEFINERS = (
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "NewDocumentCommand",
    "def",
)
_LET = re.compile(r"\s*\\([A-Za-z@]+)\s*=?\s*\\([A-Za-z@]+)")
_SWITCH = re.compile(r"\s*\\(if[A-Za-z@]+)")
_COMPARISON = re.compile(r"\s*(\d{1,9})\s*([<=>])\s*(\d{1,9})")
_TWO_SIGNS = re.compile(r" ?(\d)\s*([^\\#]|\\(?:begin|(?:sub)*section|cite\w*)\b)")


@dataclass
class Latex:
    """It reads a document's files in TeX's order, and remembers what they define."""

    # None where the value is not known.
    switches: dict[str, bool | None] = field(
        default_factory=lambda: {"iftrue": True, "iffalse": False}
    )
    # The author's own citing commands, and how many arguments come before the key.
    macros: dict[str, int] = field(default_factory=dict)

    def marks(self, source: str) -> Iterator[Mark]:
        text = _SILENT.sub(lambda match: match[1] or blanked(match[0]), source)
        branches, passed_over = list[bool | None](), list[Mark]()
        at, depth, defining = 0, 0, ("", False)
        while token := _TOKEN.search(text, at):
            at, name, is_read = token.end(), token[1] or token[2] or "", False not in branches
            depth += (token[0] == "{") - (token[0] == "}")
            # A setting within a macro, or on a branch that may not be taken, settles nothing.
            is_certain = depth <= 0 and None not in branches
            if (
                is_read
                and is_certain
                and (name == "endinput" or text.startswith("\\end{document}", token.start()))
            ):
                break
            if name == "newif" and (declared := _SWITCH.match(text, at)):
                self.switches[declared[1]], at = False, declared.end()
            elif name == "let" and is_read and (let := _LET.match(text, at)):
                self._let(let[1], let[2], is_certain)
                at = let.end()
            elif name in _DEFINERS and (defined := _DEFINED.match(text, at)):
                defining, at = (defined[1], bool(defined[2])), defined.end(1)
                depth += "{" in defined[0]
            elif self._opens_a_conditional(name, text, at):
                is_inverted = text.endswith("\\unless", 0, token.start())
                value = (
                    self._value(name, text, at)
                    if depth <= 0 or name in ("iftrue", "iffalse")
                    else None
                )
                branches.append(None if value is None else value != is_inverted)
            elif name == "else" and branches and branches[-1] is not None:
                branches[-1] = not branches[-1]
            elif name == "fi" and branches:
                branches.pop()
                passed_over = passed_over if False in branches else []
            elif (
                setting := re.fullmatch("(.+)(true|false)", name)
            ) and f"if{setting[1]}" in self.switches:
                if is_read:
                    self.switches[f"if{setting[1]}"] = setting[2] == "true" if is_certain else None
            elif is_read:
                yield from self._of_command(name, text, token, defining)
            else:
                passed_over += self._of_command(name, text, token, defining)
        # A conditional that never ends was misread, so it hides nothing.
        yield from passed_over

    def _let(self, name: str, other: str, is_certain: bool) -> None:
        if other in self.switches:
            self.switches[name] = self.switches[other] if is_certain else None
        elif _CITING.search(other):
            self.macros[name] = 0

    def _opens_a_conditional(self, name: str, text: str, at: int) -> bool:
        """A package's `\\ifthenelse{…}` takes arguments, and has no `\\fi`."""
        takes_arguments = text[at : at + 20].lstrip().startswith("{")
        return name in self.switches or (
            name.startswith("if") and name != "iff" and not takes_arguments
        )

    def _value(self, name: str, text: str, at: int) -> bool | None:
        if name == "ifnum" and (numbers := _COMPARISON.match(text, at)):
            left, right = int(numbers[1]), int(numbers[3])
            return {"<": left < right, "=": left == right, ">": left > right}[numbers[2]]
        if name == "if" and (signs := _TWO_SIGNS.match(text, at)):
            return signs[1] == signs[2]
        return self.switches.get(name)

    def _of_command(
        self, name: str, text: str, token: re.Match[str], defining: tuple[str, bool]
    ) -> Iterator[Mark]:
        if included := _INPUT.match(text, token.start()):
            file = f"{included[1].rstrip('/')}/" if included[1] else ""
            file += (included[2] or included[3]).strip().strip('"')
            yield Mark(
                token.start(), file, Sign.UNFOLLOWED if re.search(r"[#\\]", file) else Sign.INCLUDE
            )
        elif name in self.macros or (_CITING.search(name) and not _NOT_CITING.search(name)):
            for start, key in self._keys(name, text, token.end()):
                if re.fullmatch(r"#\d", key):
                    macro, has_an_option = defining
                    self.macros[macro] = max(int(key[1]) - 1 - has_an_option, 0)
                else:
                    yield Mark(
                        start, key, Sign.UNFOLLOWED if re.search(r"[#\\]", key) else Sign.KEY
                    )

    def _keys(self, name: str, text: str, at: int) -> Iterator[tuple[int, str]]:
        takes_many, before = (
            name.endswith("cites"),
            self.macros.get(name, bool(_KEY_COMES_SECOND.search(name))),
        )
        if takes_many and (notes := _NOTES.match(text, at)):
            at = notes.end()
        seen = 0
        while name and (argument := _ARGUMENT.match(text, at)):
            at, seen = argument.end(), seen + (argument[1] is not None)
            if argument[1] is not None and seen % (before + 1) == 0:
                yield from (
                    (argument.start(1) + key.start(), key[0])
                    for key in re.finditer(r"[^\s,*][^\s,]*", argument[1])
                )
                if not takes_many:
                    break
