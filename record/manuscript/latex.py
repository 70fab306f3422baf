"""Citations in LaTeX. Where it cannot be told whether TeX would reach one, it counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from record.manuscript.marks import Mark, MarkKind, blanked

# What TeX does not run: comments and verbatim text. `kept` only looks like the start of a comment.
NOT_RUN = re.compile(
    r"(?P<kept>\\[\\%]|\\(?:url|href)\{[^{}\n]*\})"
    r"|%[^\n]*"
    r"|\\(?:verb\*?|lstinline)(?P<delimiter>[^\w\s\[{])[^\n]*?(?P=delimiter)"
    r"|\\begin\{(?P<environment>comment|[Vv]erbatim|lstlisting|minted|filecontents)\*?\}"
    r".*?(?:\\end\{(?P=environment)\*?\}|\Z)",
    re.S,
)
# The start of an environment, a command, an escaped character or a brace.
_TOKEN = re.compile(r"\\begin\{(?P<environment>\w+)\}|\\(?P<command>[A-Za-z@]+)\*?|\\.|[{}]", re.S)
# The names of commands that cite, and of those among them that only look as if they did.
_CITING = re.compile(r"[Cc]ite|cquote$|bibentry$")
_NOT_CITING = re.compile(
    r"style|citetext|defcite|Declare|Every|Next|citereset|citeindex|mancite|font|format|^mk"
)
# The commands that only set the style of their argument, or of what follows.
STYLES = (
    "emph textit textbf textsl textsc texttt textrm textsf textup textnormal underline uline mbox "
    "em it bf itshape bfseries small noindent protect"
).split()
# The names of commands whose argument may well be spelled like a key, and is no citation.
_NAMES_SOMETHING = re.compile(r"(?i)label|ref$|cite|bib|graphics|input|section|^(?:gls|ac[slfp]?$)")
# The names of commands that take a volume or a language before the key.
_KEY_COMES_SECOND = re.compile(r"(?i)volcite|^(?:foreign|hyphen|hybrid)\w*cquote")
# One argument: `[optional]`, Beamer's `<overlay>`, or `{required}`.
_ARGUMENT = re.compile(
    r"\s*(?:\[(?:[^\[\]{}]|\{[^{}]{0,500}\}){0,1000}+\]"
    r"|<[^<>]{0,200}>"
    r"|\{(?P<required>[^{}]{0,20000})\})"
)
# The notes, in round brackets, that may stand before all the keys of `\cites`.
_OVERALL_NOTES = re.compile(r"(?:\s*\([^()]{0,300}\)){1,2}")
# One key of a list. A * before it is no part of it.
_KEY = re.compile(r"[^\s,*][^\s,]*")
# What follows a command whose first required argument could be a list of keys.
_LIST_OF_NAMES = re.compile(r"(?:\[[^\[\]]{0,200}\]){0,2}\{[^\s{},]++(?:,\s*[^\s{},]++)*+\}")
# A command that includes a file.
_INPUT = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists"
    r"|(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\})"
    r"(?:\s*\{(?P<braced>[^{}]+)\}| +(?P<bare>[\w./-]+))"
)
# The commands that define a macro.
_DEFINERS = (
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "NewDocumentCommand",
    "def",
)
# What follows one of those: the macro's name, and perhaps the start of a default argument.
_DEFINITION = re.compile(r"\s*\{?\s*\\(?P<name>[A-Za-z@]+)\s*\}?\s*(?:\[\d\]\s*(?P<default>\[)?)?")
# What follows `\let`.
_LET = re.compile(r"\s*\\(?P<name>[A-Za-z@]+)\s*=?\s*\\(?P<meaning>[A-Za-z@]+)")
# What follows `\newif`.
_NEW_SWITCH = re.compile(r"\s*\\(?P<name>if[A-Za-z@]+)")
# The name of a command that sets a switch, such as `drafttrue`.
_SWITCH_SETTING = re.compile("(?P<switch>.+)(?P<value>true|false)")
# What follows `\ifnum`, where both numbers are written out.
_COMPARISON = re.compile(r"\s*(\d{1,9})\s*([<=>])\s*(\d{1,9})")
# What follows `\if` in the idiom `\if0 … \fi`: a digit, and what it is compared with.
_DIGIT_AND_NEXT = re.compile(r" ?(\d)\s*([^\\#]|\\(?:begin|(?:sub)*section|cite\w*)\b)")


@dataclass
class _Scan:
    """How far the reading of one file has got."""

    text: str
    position: int = 0
    # How many braces are open.
    depth: int = 0
    # For each open conditional, whether its present branch is taken. None if that is not known.
    branches: list[bool | None] = field(default_factory=list)
    # The marks on branches that are not taken, until their conditional ends.
    skipped: list[Mark] = field(default_factory=list)
    # The macro whose definition began last, and whether its first argument is optional.
    macro: str = ""
    macro_has_an_option: bool = False

    @property
    def is_run(self) -> bool:
        return False not in self.branches

    @property
    def is_certain(self) -> bool:
        """False within a macro, or on a branch that may not be taken."""
        return self.depth <= 0 and None not in self.branches

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)


class LatexReader:
    """Reads a document's files in TeX's order, and remembers what they define."""

    def __init__(self) -> None:
        # The value of each switch, by the name of its conditional. None if it is not known.
        self._switches: dict[str, bool | None] = {"iftrue": True, "iffalse": False}
        # The author's own citing commands, and how many arguments come before the key.
        self._macros: dict[str, int] = {}

    def marks(self, source: str) -> Iterator[Mark]:
        scan = _Scan(NOT_RUN.sub(lambda match: match["kept"] or blanked(match[0]), source))
        while token := _TOKEN.search(scan.text, scan.position):
            scan.position = token.end()
            if token[0] == "{":
                scan.depth += 1
            elif token[0] == "}":
                scan.depth -= 1
            name = token["environment"] or token["command"] or ""
            if scan.is_run and scan.is_certain and _ends_the_file(name, token):
                break
            if self._read_definition(name, scan):
                continue
            if self._read_conditional(name, token, scan) or self._read_switch_setting(name, scan):
                continue
            if scan.is_run:
                yield from self._marks_of_command(name, token, scan)
            else:
                scan.skipped += self._marks_of_command(name, token, scan)
        # A conditional that never ends was misread, so it hides nothing.
        yield from scan.skipped

    def _read_definition(self, name: str, scan: _Scan) -> bool:
        """Takes note of a new switch or macro. False if the command defines neither."""
        if name == "newif" and (switch := scan.match(_NEW_SWITCH)):
            self._switches[switch["name"]] = False
            scan.position = switch.end()
        elif name == "let" and scan.is_run and (let := scan.match(_LET)):
            if let["meaning"] in self._switches:
                self._set_switch(let["name"], self._switches[let["meaning"]], scan)
            elif _CITING.search(let["meaning"]):
                self._macros[let["name"]] = 0
            scan.position = let.end()
        elif name in _DEFINERS and (definition := scan.match(_DEFINITION)):
            scan.macro = definition["name"]
            scan.macro_has_an_option = bool(definition["default"])
            scan.position = definition.end("name")
            # The brace before the name has been passed, and the one after it is still to come.
            if "{" in definition[0]:
                scan.depth += 1
        else:
            return False
        return True

    def _read_conditional(self, name: str, token: re.Match[str], scan: _Scan) -> bool:
        """Follows `\\if…`, `\\else` and `\\fi`. False if the command is none of these."""
        if self._opens_a_conditional(name, scan):
            is_taken = self._value_of(name, scan)
            if is_taken is not None and scan.text.endswith("\\unless", 0, token.start()):
                is_taken = not is_taken
            scan.branches.append(is_taken)
        elif name == "else" and scan.branches and scan.branches[-1] is not None:
            scan.branches[-1] = not scan.branches[-1]
        elif name == "fi" and scan.branches:
            scan.branches.pop()
            if scan.is_run:
                scan.skipped = []
        else:
            return False
        return True

    def _opens_a_conditional(self, name: str, scan: _Scan) -> bool:
        if name in self._switches:
            return True
        if not name.startswith("if") or name == "iff":
            return False
        # A package's `\ifthenelse{…}` takes arguments, and has no `\fi`.
        what_follows = scan.text[scan.position : scan.position + 20]
        return not what_follows.lstrip().startswith("{")

    def _value_of(self, conditional: str, scan: _Scan) -> bool | None:
        """None if it is not known. In a macro, that depends on when the macro is used."""
        if scan.depth > 0 and conditional not in ("iftrue", "iffalse"):
            return None
        if conditional == "ifnum" and (comparison := scan.match(_COMPARISON)):
            left = int(comparison[1])
            right = int(comparison[3])
            outcomes = {"<": left < right, "=": left == right, ">": left > right}
            return outcomes[comparison[2]]
        if conditional == "if" and (compared := scan.match(_DIGIT_AND_NEXT)):
            return compared[1] == compared[2]
        return self._switches.get(conditional)

    def _read_switch_setting(self, name: str, scan: _Scan) -> bool:
        """Follows `\\drafttrue` and the like. False if the command sets no switch."""
        setting = _SWITCH_SETTING.fullmatch(name)
        if not setting:
            return False
        conditional = f"if{setting['switch']}"
        if conditional not in self._switches:
            return False
        if scan.is_run:
            self._set_switch(conditional, setting["value"] == "true", scan)
        return True

    def _set_switch(self, conditional: str, value: bool | None, scan: _Scan) -> None:
        self._switches[conditional] = value if scan.is_certain else None

    def _marks_of_command(self, name: str, token: re.Match[str], scan: _Scan) -> Iterator[Mark]:
        if include := _INPUT.match(scan.text, token.start()):
            yield _mark(token.start(), _included_file(include), MarkKind.INCLUDE)
        elif self._is_citing(name):
            for offset, key in self._keys(name, scan):
                if re.fullmatch(r"#\d", key):
                    self._define_citing_macro(scan, parameter=int(key[1]))
                else:
                    yield _mark(offset, key, MarkKind.KEY)
        elif token["command"] and _may_cite(name) and scan.match(_LIST_OF_NAMES):
            reason = f"given to \\{name}, which is not known to cite; define it in the manuscript"
            for offset, key in self._keys(name, scan):
                yield Mark(offset, key, MarkKind.ARGUMENT, reason)

    def _is_citing(self, name: str) -> bool:
        if not name:
            return False
        if name in self._macros:
            return True
        return bool(_CITING.search(name)) and not _NOT_CITING.search(name)

    def _define_citing_macro(self, scan: _Scan, parameter: int) -> None:
        """The macro that is being defined cites its parameter of this number."""
        arguments_before = parameter - 1
        if scan.macro_has_an_option:
            arguments_before -= 1
        self._macros[scan.macro] = max(arguments_before, 0)

    def _keys(self, name: str, scan: _Scan) -> Iterator[tuple[int, str]]:
        """The offset and text of each key that the citing command just read is given."""
        arguments_before = 1 if _KEY_COMES_SECOND.search(name) else 0
        arguments_before = self._macros.get(name, arguments_before)
        # `\cites` and its like take any number of citations, one after another.
        takes_many = name.endswith("cites")
        position = scan.position
        if takes_many and (notes := scan.match(_OVERALL_NOTES)):
            position = notes.end()
        to_pass = arguments_before
        while argument := _ARGUMENT.match(scan.text, position):
            position = argument.end()
            if argument["required"] is None:
                continue
            if to_pass:
                to_pass -= 1
                continue
            for key in _KEY.finditer(argument["required"]):
                yield argument.start("required") + key.start(), key[0]
            if not takes_many:
                return
            to_pass = arguments_before


def _may_cite(command: str) -> bool:
    return command not in STYLES and not _NAMES_SOMETHING.search(command)


def _ends_the_file(name: str, token: re.Match[str]) -> bool:
    return name == "endinput" or token.string.startswith("\\end{document}", token.start())


def _included_file(include: re.Match[str]) -> str:
    name = (include["braced"] or include["bare"]).strip().strip('"')
    if include["folder"]:
        return f"{include['folder'].rstrip('/')}/{name}"
    return name


def _mark(offset: int, text: str, kind: MarkKind) -> Mark:
    """Text that holds a macro or a parameter is known only to TeX."""
    if "\\" in text or "#" in text:
        return Mark(offset, text, MarkKind.UNFOLLOWED)
    return Mark(offset, text, kind)
