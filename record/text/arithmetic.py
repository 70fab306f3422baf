"""Evaluating the `checks` of claims and errata.

Every number is a float, so that no expression can run for long or fill the memory.
"""

import ast
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import simpleeval

from record.text.plain import shorten

# docs/limits.md states these two limits for users.
EXPRESSION_LENGTH = 1000
CHECK_COMBINATIONS = 1000
# In the cost of a check, this many characters count as one more expression.
_SHORT_EXPRESSION = 50


class Check(Protocol):
    """A comparison, and the values to try for each name in it."""

    @property
    def that(self) -> str: ...

    @property
    def where(self) -> Mapping[str, Sequence[str]]: ...


class _Comparison(NamedTuple):
    sign: str
    holds: Callable[[float, float], bool]


def _are_equal(left: float, right: float) -> bool:
    """Equal but for rounding, so that 0.1 + 0.2 == 0.3."""
    return math.isclose(left, right, rel_tol=1e-9)


def _are_unequal(left: float, right: float) -> bool:
    return not _are_equal(left, right)


_CONSTANTS = {"pi": math.pi, "e": math.e}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    # The wrapper refuses a second argument, which Python would take as the base.
    "log": lambda number: math.log(number),
    "log2": math.log2,
    "abs": math.fabs,
    "min": min,
    "max": max,
    "sum": math.fsum,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, _Comparison] = {
    ast.Eq: _Comparison("==", _are_equal),
    ast.NotEq: _Comparison("!=", _are_unequal),
    ast.Lt: _Comparison("<", operator.lt),
    ast.LtE: _Comparison("<=", operator.le),
    ast.Gt: _Comparison(">", operator.gt),
    ast.GtE: _Comparison(">=", operator.ge),
}
# The syntax that is allowed anywhere in an expression.
_PLAIN_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, *_OPERATORS)
_GRAMMAR = "use numbers, names, + - * / **, and sqrt exp log log2 abs min max sum([…])"
# Signs that are pasted from a paper, and their spelling in Python.
_TYPESET_SIGNS = str.maketrans({"−": "-", "×": "*", "≤": "<=", "≥": ">=", "\n": " "})
_EVALUATION_ERRORS = (
    ValueError,
    ArithmeticError,
    TypeError,
    RecursionError,
    simpleeval.InvalidExpression,
)


def cost(check: Check) -> int:
    """Roughly how many short expressions the check evaluates."""
    size = 0
    for expressions in [[check.that], *check.where.values()]:
        longest = max(map(len, expressions), default=0)
        size += 1 + longest // _SHORT_EXPRESSION
    return min(_combinations(check), CHECK_COMBINATIONS) * size


def failure(check: Check) -> str:
    """Why the check does not hold, and for which values. It is empty if the check holds."""
    if _combinations(check) > CHECK_COMBINATIONS:
        return f"it has more than {CHECK_COMBINATIONS:,} combinations of values; try fewer"
    evaluator = _Evaluator()
    try:
        return _first_false_comparison(check, evaluator)
    except simpleeval.NameNotDefined as error:
        return f"“{error.name}” has no value; give it one under `where`, before it is used"
    except _EVALUATION_ERRORS as error:
        return f"it cannot be worked out{evaluator.where_clause()}: {error}"


class _Evaluator:
    """Evaluates expressions for one case at a time, and can say which case that is."""

    def __init__(self) -> None:
        # The value of each name.
        self.case: dict[str, float] = {}
        self._evaluator = simpleeval.EvalWithCompoundTypes(
            operators=dict(_OPERATORS), functions=dict(_FUNCTIONS)
        )

    def value(self, tree: ast.expr) -> float:
        self._evaluator.names = _CONSTANTS | self.case
        result = self._evaluator.eval("", previously_parsed=tree)
        if not isinstance(result, float) or not math.isfinite(result):
            raise ValueError("a value is not a finite number")
        return result

    def where_clause(self) -> str:
        if not self.case:
            return ""
        values = [f"{name} = {value:.10g}" for name, value in self.case.items()]
        return " where " + ", ".join(values)


def _first_false_comparison(check: Check, evaluator: _Evaluator) -> str:
    tree = _parse(check.that)
    if not isinstance(tree, ast.Compare) or any(type(op) not in _COMPARISONS for op in tree.ops):
        raise ValueError("`that` must be a comparison, with == != < <= > or >=")
    comparisons = [_COMPARISONS[type(op)] for op in tree.ops]
    sides = [_as_arithmetic(side) for side in (tree.left, *tree.comparators)]
    for case in _cases(check, evaluator):
        evaluator.case = case
        values = [evaluator.value(side) for side in sides]
        for comparison, left, right in zip(comparisons, values, values[1:], strict=False):
            if not comparison.holds(left, right):
                statement = f"{left:.10g} {comparison.sign} {right:.10g}"
                return f"{statement} is false{evaluator.where_clause()}"
    return ""


def _cases(check: Check, evaluator: _Evaluator) -> list[dict[str, float]]:
    """Every combination of the names' values. A value may use the names that come before it."""
    cases: list[dict[str, float]] = [{}]
    for typed_name, alternatives in check.where.items():
        if not alternatives:
            raise ValueError(f"{typed_name} has no value")
        trees = [_as_arithmetic(_parse(text)) for text in alternatives]
        extended = []
        for case in cases:
            evaluator.case = case
            name = _parse_name(typed_name)
            extended += [case | {name: evaluator.value(tree)} for tree in trees]
        cases = extended
    return cases


def _combinations(check: Check) -> int:
    return math.prod(max(1, len(alternatives)) for alternatives in check.where.values())


def _parse_name(text: str) -> str:
    tree = _parse(text)
    if not isinstance(tree, ast.Name):
        raise ValueError(f"“{shorten(text, 40)}” is not a name; use letters, digits and _")
    return tree.id


def _parse(text: str) -> ast.expr:
    if len(text) > EXPRESSION_LENGTH:
        raise ValueError(f"an expression is longer than {EXPRESSION_LENGTH:,} characters")
    if "^" in text:
        raise ValueError("^ is not a power here; write **")
    # Python would take a # for a comment, and ignore the rest.
    if "#" in text:
        raise _not_an_expression(text)
    # Lambda is a natural name in maths, but a keyword in Python.
    source = text.translate(_TYPESET_SIGNS).replace("lambda", "λ").strip()
    try:
        return ast.parse(source, mode="eval").body
    except (SyntaxError, MemoryError):
        raise _not_an_expression(text) from None


def _not_an_expression(text: str) -> ValueError:
    return ValueError(f"“{shorten(text, 60)}” is not an expression; {_GRAMMAR}")


def _as_arithmetic(tree: ast.expr) -> ast.expr:
    """Refuses all but the documented grammar, and turns every integer into a float."""
    arguments: list[ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            arguments += node.args
        if not _is_allowed(node, arguments):
            raise ValueError(f"“{shorten(ast.unparse(tree), 60)}” is not arithmetic; {_GRAMMAR}")
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            node.value = float(node.value)
    return tree


def _is_allowed(node: ast.AST, arguments: list[ast.expr]) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in _FUNCTIONS
    if isinstance(node, ast.List):
        # A list may only be passed to a function.
        return node in arguments
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    return isinstance(node, _PLAIN_SYNTAX)
