"""LaTeX formulas: the record's macros expanded, and the result checked by turning it into MathML."""

import re
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|.", re.S)
_DEFINERS = ("\\def", "\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareMathOperator")
_MOST_TOKENS = 20_000
_DEEPEST = 100
# Signs that TeX's Unicode engines take in a formula, but the converter knows only by name.
_NAMED = {"√": "\\surd ", "∑": "\\sum ", "∏": "\\prod ", "∫": "\\int "}
# Common commands that the converter lacks, or that need a package, in terms that both it and plain LaTeX know.
_STAND_INS = r"""
\newcommand{\mbox}[1]{\text{#1}} \newcommand{\mathbbm}[1]{\mathbb{#1}} \newcommand{\tag}[1]{\qquad\text{(#1)}}
\newcommand{\substack}[1]{\begin{subarray}{c}#1\end{subarray}} \newcommand{\widetilde}[1]{\tilde{#1}}
"""


class Macro(NamedTuple):
    arguments: int
    default: list[str] | None
    body: list[str]


class Formula(NamedTuple):
    tex: str
    mathml: str


class Formulas:
    def __init__(self, preamble: str) -> None:
        self._macros: dict[str, Macro] = {}
        self._converter = LatexToMathML(fancy_error=False)
        pending = _reversed_tokens(f"{_STAND_INS}\n{preamble}")
        while pending:
            if (token := pending.pop()) in _DEFINERS:
                self._define(token, pending, self._macros)

    def convert(self, source: str, display: bool) -> Formula:
        """Raises ValueError with the cause."""
        tex = self._expand(source)
        try:
            return Formula(tex, self._converter.convert_with_local_state(tex, displaystyle=display))
        except LatexError as error:
            raise ValueError(re.sub(r"^\d+: ", "", str(error)).rstrip(".")) from None

    def _expand(self, source: str) -> str:
        pending, done, macros = (
            _reversed_tokens(source[: _MOST_TOKENS + 1]),
            list[str](),
            dict(self._macros),
        )
        budget, depth = _MOST_TOKENS - len(source), 0
        while pending and budget >= 0 and depth <= _DEEPEST:
            token = pending.pop()
            if token in _DEFINERS:
                self._define(token, pending, macros)
            elif macro := macros.get(token):
                first = [] if macro.default is None else [_optional(pending) or macro.default]
                given = first + [_group(pending) for _ in range(macro.arguments - len(first))]
                body = _substituted(macro.body, given, budget)
                pending += reversed(body)
                budget -= len(body) + 1
            else:
                depth += (token in ("{", "\\left")) - (token in ("}", "\\right"))
                joins = token.isalpha() and done and done[-1][1:].isalpha()
                done.append(" " * bool(joins) + _NAMED.get(token, token))
        if budget < 0 or depth > _DEEPEST:
            raise ValueError("it is too long or too deeply nested, or a macro calls itself")
        return "".join(done).strip()

    @staticmethod
    def _define(definer: str, pending: list[str], macros: dict[str, Macro]) -> None:
        star = pending.pop() if pending[-1:] == ["*"] else ""
        name, arguments = "".join(_group(pending)).strip(), 0
        while definer == "\\def" and pending and pending[-1] != "{":
            arguments += pending.pop() == "#"
        number = "".join(_optional(pending) or ())
        default, body = _optional(pending), _group(pending)
        if definer == "\\DeclareMathOperator":
            body = ["\\operatorname", *star, "{", *body, "}"]
        macros[name] = Macro(
            int(number) if re.fullmatch(r"\d", number, re.A) else arguments, default, body
        )


def _reversed_tokens(text: str) -> list[str]:
    return [token for token in reversed(_TOKEN.findall(text)) if token[0] != "%"]


def _substituted(body: list[str], given: list[list[str]], most: int) -> list[str]:
    result: list[str] = []
    for token in body:
        if result[-1:] == ["#"] and token in "123456789"[: len(given)]:
            result[-1:] = given[int(token) - 1]
        else:
            result.append(token)
        if len(result) > most:
            break
    return result


def _group(pending: list[str], opening: str = "{", closing: str = "}") -> list[str]:
    """The next argument: one token, or those within a pair of braces."""
    while pending and pending[-1].isspace():
        pending.pop()
    tokens, depth = [], 0
    while pending:
        tokens.append(pending.pop())
        depth += (tokens[-1] == opening) - (tokens[-1] == closing)
        if depth <= 0:
            break
    return tokens[1:-1] if tokens[:1] == [opening] else tokens


def _optional(pending: list[str]) -> list[str] | None:
    return _group(pending, "[", "]") if pending[-1:] == ["["] else None
