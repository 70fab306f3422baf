"""LaTeX formulas: expanding the record's macros, and checking the result by making MathML of it."""

import re
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

# A command, an escaped sign, a comment, or one character.
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|.", re.S)
_DEFINING_COMMANDS = (
    "\\def",
    "\\newcommand",
    "\\renewcommand",
    "\\providecommand",
    "\\DeclareMathOperator",
)
# A formula may grow to this many tokens, which stops a macro that calls itself.
_MOST_TOKENS = 20_000
# Groups may be nested this deep.
_DEEPEST = 100
_DEPTH_CHANGE = {"{": 1, "\\left": 1, "}": -1, "\\right": -1}
# Signs that TeX's Unicode engines take in a formula, but that the converter knows only by name.
_NAMED_SIGNS = {"√": "\\surd ", "∑": "\\sum ", "∏": "\\prod ", "∫": "\\int "}
# Common commands that the converter lacks or that need a package, defined in terms that both the
# converter and plain LaTeX know.
_STAND_INS = r"""
\newcommand{\mbox}[1]{\text{#1}}
\newcommand{\mathbbm}[1]{\mathbb{#1}}
\newcommand{\tag}[1]{\qquad\text{(#1)}}
\newcommand{\substack}[1]{\begin{subarray}{c}#1\end{subarray}}
\newcommand{\widetilde}[1]{\tilde{#1}}
"""


class Formula(NamedTuple):
    # The source, with every macro expanded.
    tex: str
    mathml: str


class _Macro(NamedTuple):
    argument_count: int
    # The default of the first argument, if that argument is optional.
    default: list[str] | None
    body: list[str]


class _Tokens:
    """The tokens of a text that are yet to be read, without its comments."""

    def __init__(self, text: str) -> None:
        tokens: list[str] = _TOKEN.findall(text)
        # The next token is the last, so that taking it and putting others in its place are cheap.
        self._stack = [token for token in reversed(tokens) if token[0] != "%"]

    def __bool__(self) -> bool:
        return bool(self._stack)

    def peek(self) -> str:
        return self._stack[-1] if self._stack else ""

    def take(self) -> str:
        return self._stack.pop()

    def put_back(self, tokens: list[str]) -> None:
        self._stack.extend(reversed(tokens))

    def take_argument(self, opening: str = "{", closing: str = "}") -> list[str]:
        """Takes one token, or all those within a pair of braces."""
        while self.peek().isspace():
            self.take()
        tokens = []
        depth = 0
        while self._stack:
            token = self.take()
            tokens.append(token)
            if token == opening:
                depth += 1
            elif token == closing:
                depth -= 1
            if depth <= 0:
                break
        if tokens and tokens[0] == opening:
            return tokens[1:-1]
        return tokens

    def take_optional_argument(self) -> list[str] | None:
        if self.peek() == "[":
            return self.take_argument("[", "]")
        return None


class Formulas:
    """Converts formulas that may use the macros of a preamble."""

    def __init__(self, preamble: str) -> None:
        self._macros: dict[str, _Macro] = {}
        self._converter = LatexToMathML(fancy_error=False)
        tokens = _Tokens(f"{_STAND_INS}\n{preamble}")
        while tokens:
            token = tokens.take()
            if token in _DEFINING_COMMANDS:
                _define(token, tokens, self._macros)

    def convert(self, source: str, display: bool) -> Formula:
        """Raises ValueError, with the cause, if the source is not a formula."""
        tex = self._expand(source)
        try:
            mathml = self._converter.convert_with_local_state(tex, displaystyle=display)
        except LatexError as error:
            cause = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
            raise ValueError(cause) from None
        return Formula(tex, mathml)

    def _expand(self, source: str) -> str:
        tokens = _Tokens(source[: _MOST_TOKENS + 1])
        # A macro that a formula defines holds only for that formula.
        macros = dict(self._macros)
        expanded: list[str] = []
        budget = _MOST_TOKENS - len(source)
        depth = 0
        while tokens and budget >= 0 and depth <= _DEEPEST:
            token = tokens.take()
            if token in _DEFINING_COMMANDS:
                _define(token, tokens, macros)
            elif token in macros:
                body = _call(macros[token], tokens, budget)
                tokens.put_back(body)
                budget -= len(body) + 1
            else:
                depth += _DEPTH_CHANGE.get(token, 0)
                if expanded and _would_run_together(expanded[-1], token):
                    expanded.append(" " + token)
                else:
                    expanded.append(_NAMED_SIGNS.get(token, token))
        if budget < 0 or depth > _DEEPEST:
            raise ValueError("it is too long or too deeply nested, or a macro calls itself")
        return "".join(expanded).strip()


def _would_run_together(previous: str, token: str) -> bool:
    """Whether a letter follows a command, and would be read as part of that command's name."""
    return token.isalpha() and previous[1:].isalpha()


def _define(command: str, tokens: _Tokens, macros: dict[str, _Macro]) -> None:
    """Reads the definition that follows a defining command, and adds it to `macros`."""
    star = [tokens.take()] if tokens.peek() == "*" else []
    name = "".join(tokens.take_argument()).strip()
    argument_count = 0
    if command == "\\def":
        while tokens and tokens.peek() != "{":
            if tokens.take() == "#":
                argument_count += 1
    declared_count = "".join(tokens.take_optional_argument() or [])
    if re.fullmatch("[0-9]", declared_count):
        argument_count = int(declared_count)
    default = tokens.take_optional_argument()
    body = tokens.take_argument()
    if command == "\\DeclareMathOperator":
        body = ["\\operatorname", *star, "{", *body, "}"]
    macros[name] = _Macro(argument_count, default, body)


def _call(macro: _Macro, tokens: _Tokens, budget: int) -> list[str]:
    """Takes a macro's arguments, and puts them in its body. It stops once past the budget."""
    arguments = []
    if macro.default is not None:
        arguments.append(tokens.take_optional_argument() or macro.default)
    while len(arguments) < macro.argument_count:
        arguments.append(tokens.take_argument())
    by_digit = dict(zip("123456789", arguments, strict=False))

    body: list[str] = []
    for token in macro.body:
        if token in by_digit and body and body[-1] == "#":
            body.pop()
            body += by_digit[token]
        else:
            body.append(token)
        if len(body) > budget:
            break
    return body
