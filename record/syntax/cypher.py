"""Parsing a pattern, which is written in a subset of Cypher.

Loading lark and building the grammar take a quarter of the hook's time. So the parsed form is
cached, and this module is imported only when there is something new to parse.
"""

import functools
import re
from typing import NamedTuple

import lark
from msgspec.structs import replace

from record.model.limits import PATTERN_CHARACTERS
from record.model.patterns import Hop, Node, Path, Pattern, PatternError, Test
from record.text.plain import shorten

_GRAMMAR = r"""
start: path (_WHERE _condition ((_AND | _WHERE) _condition)*)?
_condition: _NOT path | null_test
null_test: NAME "." NAME _IS [NOT] _NULL

path: node ((right | left) node)*
node: "(" [NAME] [":" NAME] ("{" test ("," test)* "}")? ")"
test: NAME ":" (STRING | NUMBER | FLAG)
right: "-" "[" links [length] "]" "->"
left: "<-" "[" links [length] "]" "-"
links: ":" LINK ("|" ":"? LINK)*
length: "*" [COUNT] [DOTS [COUNT]]

_WHERE: /where\b/i
_AND: /and\b/i
_IS: /is\b/i
_NULL: /null\b/i
_NOT.2: /not\b/i
NOT: /not\b/i
FLAG: /(true|false)\b/i
NAME: /[^\W\d]\w*/
LINK: /[A-Za-z_][A-Za-z0-9_-]*/
STRING: /'[^']*'|"[^"]*"/
NUMBER: /-?[0-9]+(\.[0-9]+)?/
COUNT: /[0-9]{1,9}/
DOTS: ".."
%ignore /\s+/
"""

_EXAMPLE = "(a:NOTE {depth: 'full'})-[:reads]->(b:LIT)"
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
# What people who know more of Cypher, or none, are likely to have written, each with its cure.
_SLIPS = (
    (r"[‘’“”]", "write straight quotes, as in {status: 'active'}"),
    (r"""['"](?<!'')(?!')""", "a quote is not closed; close it"),
    (r"^\s*(optional\s+)?match\b", "write the path alone, without MATCH"),
    (r"[)\s](return|order\s+by|limit)\s", "end before RETURN or LIMIT; each named node is given"),
    (r"\sor\s", "there is no OR; write two patterns, or for links [:extends|uses]"),
    (r"[=!]|<>", "write an equal field in its node, as in (a:LIT {status: 'active'})"),
    (r"<-\s*\[[^]]*]\s*->|(?<!<)-\s*\[[^]]*]\s*-(?!>)", "give the link one direction, -> or <-"),
    (r"--|\)\s*(->|<-)\s*\(|\[\s*[]*]", "name the link, as in -[:cites]->"),
    (r"\[\s*\w", "start a link with a colon, as in -[:cites]->"),
    (r"\(\s*\w*\s*:\s*\w+\s*[:|]", "give a node one label, or write two patterns"),
    (r"[{,]\s*\w+\s*:\s*(?!true\b|false\b)[^\W\d]", "put the value in quotes, as in 'active'"),
    (r"\b(where|and)\s*\(", "a condition is NOT and a path, or a.field IS NULL, or IS NOT NULL"),
)


class _NullTest(NamedTuple):
    variable: str
    test: Test


# What follows WHERE. A path there is one that must be absent.
_Conditions = tuple[Path | _NullTest, ...]


def parse(text: str) -> Pattern:
    """The pattern as it is written. Whether the record has its labels and links is not checked."""
    if len(text) > PATTERN_CHARACTERS:
        raise PatternError(
            f"it is longer than the limit of {PATTERN_CHARACTERS:,} characters; "
            "name a part of it as a pattern of its own, and use that as a link"
        )
    try:
        tree = _parser().parse(text)
    except lark.UnexpectedInput as error:
        raise PatternError(_explained(text, error)) from None
    path, conditions = _Builder().transform(tree)
    absent = []
    for condition in conditions:
        if isinstance(condition, Path):
            absent.append(condition)
        else:
            path = _with_test(path, condition)
    return Pattern(path, tuple(absent))


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, tuple[Path, _Conditions]]):
    """Each method is given the parts of the grammar's rule of the same name."""

    def start(self, path: Path, *conditions: Path | _NullTest) -> tuple[Path, _Conditions]:
        return path, conditions

    def path(self, *parts: Node | Hop) -> Path:
        nodes = tuple(part for part in parts if isinstance(part, Node))
        hops = tuple(part for part in parts if isinstance(part, Hop))
        return Path(nodes, hops)

    def node(self, variable: str | None, label: str | None, *tests: Test) -> Node:
        return Node(str(variable or ""), str(label or ""), tests)

    def test(self, field: str, value: lark.Token) -> Test:
        text = value[1:-1] if value.type == "STRING" else str(value)
        return Test(str(field), text)

    def null_test(self, variable: str, field: str, negation: str | None) -> _NullTest:
        return _NullTest(str(variable), Test(str(field), None, is_null=not negation))

    def links(self, *names: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, names)))

    def length(self, low: str | None, dots: str | None, high: str | None) -> tuple[int, int | None]:
        if low and not dots:
            return int(low), int(low)
        return int(low or 1), int(high) if high else None

    def right(self, links: tuple[str, ...], length: tuple[int, int | None] | None) -> Hop:
        fewest, most = length or (1, 1)
        return Hop(links, points_right=True, fewest=fewest, most=most)

    def left(self, links: tuple[str, ...], length: tuple[int, int | None] | None) -> Hop:
        return replace(self.right(links, length), points_right=False)


def _with_test(path: Path, condition: _NullTest) -> Path:
    """`IS NULL` is a test of a node like any other, and is only written further on."""
    nodes = list(path.nodes)
    for index, node in enumerate(nodes):
        if node.variable == condition.variable:
            nodes[index] = replace(node, tests=(*node.tests, condition.test))
            return replace(path, nodes=tuple(nodes))
    variable = condition.variable
    raise PatternError(f"no node of the path is called `{variable}`; name one ({variable}:LIT)")


def _explained(text: str, error: lark.UnexpectedInput) -> str:
    is_at_the_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
    if is_at_the_end:
        problem = "it ends too soon"
    else:
        problem = f"it cannot be read from “{shorten(text[error.pos_in_stream :], 30)}” on"
    without_values = _QUOTED.sub("''", text)
    for sign, cure in _SLIPS:
        if re.search(sign, without_values, re.IGNORECASE):
            return f"{problem}; {cure}"
    return f"{problem}; write a path such as {_EXAMPLE}"
