"""The `checks` of claims and errata. Every number is a float, so no expression can run for long."""

import ast
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import simpleeval

from record.text.plain import shorten

# docs/limits.md states these for users.
EXPRESSION_LENGTH = 1000
CHECK_COMBINATIONS = 1000

_CONSTANTS = {"pi": math.pi, "e": math.e}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt, "exp": math.exp, "log": lambda number: math.log(number), "log2": math.log2,
    "abs": math.fabs, "min": min, "max": max, "sum": math.fsum,
}  # fmt: skip
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: math.pow, ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
_COMPARISONS: dict[type, tuple[str, Callable[[float, float], bool]]] = {
    ast.Eq: ("==", lambda a, b: math.isclose(a, b, rel_tol=1e-9)),
    ast.NotEq: ("!=", lambda a, b: not math.isclose(a, b, rel_tol=1e-9)),
    ast.Lt: ("<", operator.lt), ast.LtE: ("<=", operator.le), ast.Gt: (">", operator.gt), ast.GtE: (">=", operator.ge),
}  # fmt: skip
_SYNTAX = (
    ast.BinOp,
    ast.UnaryOp,
    ast.Call,
    ast.Name,
    ast.Load,
    ast.List,
    ast.Constant,
    *_OPERATORS,
)
_GRAMMAR = "use numbers, names, + - * / **, and sqrt exp log log2 abs min max sum([…])"
_TYPESET = str.maketrans({"−": "-", "×": "*", "≤": "<=", "≥": ">=", "\n": " "})


class Check(Protocol):
    """A comparison, and the values to try for each name in it."""

    @property
    def that(self) -> str: ...

    @property
    def where(self) -> Mapping[str, Sequence[str]]: ...


def cost(check: Check) -> int:
    """Roughly, how many short expressions the check evaluates."""
    size = sum(
        1 + max(map(len, choices), default=0) // 50
        for choices in [(check.that,), *check.where.values()]
    )
    return min(_combinations(check), CHECK_COMBINATIONS) * size


def failure(check: Check) -> str:
    """Why the check does not hold, with the values; nothing if it holds."""
    if _combinations(check) > CHECK_COMBINATIONS:
        return f"it has more than {CHECK_COMBINATIONS:,} combinations of values; try fewer"
    evaluator = simpleeval.EvalWithCompoundTypes(
        operators=dict(_OPERATORS), functions=dict(_FUNCTIONS)
    )
    names: dict[str, float] = {}

    def value(tree: ast.expr) -> float:
        evaluator.names = _CONSTANTS | names
        result = evaluator.eval("", previously_parsed=tree)
        if not isinstance(result, float) or not math.isfinite(result):
            raise ValueError("a value is not a finite number")
        return result

    try:
        comparison = _parse(check.that)
        if not isinstance(comparison, ast.Compare) or any(
            type(op) not in _COMPARISONS for op in comparison.ops
        ):
            raise ValueError("`that` must be a comparison, with == != < <= > or >=")
        sides = [_arithmetic(side) for side in (comparison.left, *comparison.comparators)]
        cases: list[dict[str, float]] = [{}]
        for name, alternatives in check.where.items():
            if not alternatives:
                raise ValueError(f"{name} has no value")
            trees, earlier, cases = [_arithmetic(_parse(text)) for text in alternatives], cases, []
            for names in earlier:
                cases += [names | {_name(name): value(tree)} for tree in trees]
        for names in cases:
            values = [value(side) for side in sides]
            for op, left, right in zip(comparison.ops, values, values[1:], strict=False):
                sign, holds = _COMPARISONS[type(op)]
                if not holds(left, right):
                    return f"{left:.10g} {sign} {right:.10g} is false{_given(names)}"
    except simpleeval.NameNotDefined as error:
        return f"“{error.name}” has no value; give it one under `where`, before it is used"
    except (
        ValueError,
        ArithmeticError,
        TypeError,
        RecursionError,
        simpleeval.InvalidExpression,
    ) as error:
        return f"it cannot be worked out{_given(names)}: {error}"
    return ""


def _combinations(check: Check) -> int:
    return math.prod(max(1, len(alternatives)) for alternatives in check.where.values())


def _given(names: dict[str, float]) -> str:
    return (
        " where " + ", ".join(f"{name} = {value:.10g}" for name, value in names.items())
        if names
        else ""
    )


def _name(text: str) -> str:
    tree = _parse(text)
    if not isinstance(tree, ast.Name):
        raise ValueError(f"“{shorten(text, 40)}” is not a name; use letters, digits and _")
    return tree.id


def _parse(text: str) -> ast.expr:
    if len(text) > EXPRESSION_LENGTH:
        raise ValueError(f"an expression is longer than {EXPRESSION_LENGTH:,} characters")
    if "^" in text:
        raise ValueError("^ is not a power here; write **")
    try:
        if "#" in text:
            raise SyntaxError
        # λ is a natural name in maths, but its spelling is a keyword to the parser.
        return ast.parse(text.translate(_TYPESET).replace("lambda", "λ").strip(), mode="eval").body
    except (SyntaxError, MemoryError):
        raise ValueError(f"“{shorten(text, 60)}” is not an expression; {_GRAMMAR}") from None


def _arithmetic(tree: ast.expr) -> ast.expr:
    """Refuse all but the documented grammar."""
    arguments: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            arguments += node.args
        if (
            not isinstance(node, _SYNTAX)
            or (isinstance(node, ast.Call) and getattr(node.func, "id", "") not in _FUNCTIONS)
            or (isinstance(node, ast.List) and node not in arguments)
            or (isinstance(node, ast.Constant) and type(node.value) not in (int, float))
        ):
            raise ValueError(f"“{shorten(ast.unparse(tree), 60)}” is not arithmetic; {_GRAMMAR}")
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            node.value = float(node.value)
    return tree
