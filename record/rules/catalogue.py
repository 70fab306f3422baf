"""How a rule is declared, and the list of all that are.

A rule is one call of `declare`, and a function under `@check`, in any module of this package.
Its place in `validate`, `explain`, SARIF, record.yaml and `allow` follows from those.
"""

import enum
import functools
import importlib
import os
import pkgutil
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from record.engine.snapshot import Snapshot
from record.rules.examples import Example
from record.rules.fault import Fault

# Is given the record and one subject of its scope.
CheckFunction = Callable[[Snapshot, Any], Iterable[Fault]]
AnyCheckFunction = TypeVar("AnyCheckFunction", bound=CheckFunction)


class Scope(enum.Enum):
    """What a check is given as its subject, and so when it runs.

    The results of the first four are cached by subject. After an edit, only the subjects that read
    something different are checked again.
    """

    # The id of each entry.
    ENTRY = enum.auto()
    # The id of each row. What is found is also shown on the row's page.
    ROW = enum.auto()
    # The id of each entry in which a challenge may be written.
    CHALLENGE = enum.auto()
    # The id of each retired entry.
    RETIRED = enum.auto()
    # None. It runs every time, so it must be cheap, or keep a table of its own.
    RECORD = enum.auto()
    # Today's date. It runs only before a commit, and in an editor.
    DAY = enum.auto()
    # The allowances that silenced something. It runs after all of the above.
    ALLOWANCES = enum.auto()
    # The `OtherFiles` that `mentions_in` names. Only `validate` runs it.
    OTHER_FILES = enum.auto()
    # A `silent.Commit`.
    COMMIT = enum.auto()
    # A `citing.Manuscript`.
    MANUSCRIPT = enum.auto()


class Rule(msgspec.Struct, kw_only=True):
    name: str
    # Rules are listed in the order of these numbers.
    number: int
    # Only a rule that warns can be raised, switched off or allowed.
    severity: Literal["error", "warning"] = "warning"
    # One sentence that says when the rule is broken.
    summary: str
    # Why that matters.
    why: str
    example: Example
    # Its evidence may lie in any file, so any damaged file may hide what it would find.
    looks_in_any_file: bool = False
    # What the file reader finds against it is dropped once the item is withdrawn or superseded.
    only_while_live: bool = False
    # The scopes of its checks, which `check` fills in. The file reader's own checks have none.
    scopes: set[Scope] = set()

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def is_about_manuscripts(self) -> bool:
        return self.scopes == {Scope.MANUSCRIPT}

    @property
    def can_be_silenced(self) -> bool:
        return not self.is_error and not self.is_about_manuscripts


class Check(NamedTuple):
    function: CheckFunction
    # Those that it may report.
    rules: tuple[Rule, ...]
    # For a check that blames entries other than its subject: what it finds against one entry.
    against_entry: CheckFunction | None
    # On an entry's page, its faults come after those of the other checks.
    shown_last: bool


# Stands for each pattern that warns. Its faults bear the pattern's own name.
OWN_RULE = Rule(
    name="",
    number=1000,
    summary="A pattern in record.yaml matches.",
    why="The record's owner has asked to be told.",
    example=Example(files="", wrong="", right=""),
    looks_in_any_file=True,
)

_rules: dict[str, Rule] = {}
_checks: dict[Scope, list[Check]] = {scope: [] for scope in Scope}


def declare(rule: Rule) -> Rule:
    assert rule.name not in _rules, f"{rule.name} is declared twice"
    _rules[rule.name] = rule
    return rule


def check(
    scope: Scope,
    *rules: Rule,
    against_entry: CheckFunction | None = None,
    shown_last: bool = False,
) -> Callable[[AnyCheckFunction], AnyCheckFunction]:
    """Makes a function the check of these rules. It is skipped if all of them are switched off."""

    def register(function: AnyCheckFunction) -> AnyCheckFunction:
        for rule in rules:
            rule.scopes.add(scope)
        _checks[scope].append(Check(function, rules, against_entry, shown_last))
        # The order in which modules happen to be imported must not show in any output.
        _checks[scope].sort(key=lambda check: check.rules[0].number)
        return function

    return register


def rule_named(name: str) -> Rule:
    """Any name that is not declared here is that of a pattern."""
    _import_declarations()
    return _rules.get(name, OWN_RULE)


def checks_in(scope: Scope) -> list[Check]:
    _import_declarations()
    return _checks[scope]


def all_rules() -> list[Rule]:
    """In the manual's order: first the rules of every run, then those that run later or seldom."""

    def place_in_manual(rule: Rule) -> tuple[bool, bool, bool, int]:
        runs_last = Scope.ALLOWANCES in rule.scopes
        return rule.is_about_manuscripts, runs_last, Scope.DAY in rule.scopes, rule.number

    _import_declarations()
    return sorted(_rules.values(), key=place_in_manual)


def default_severities() -> dict[str, str]:
    """By name. It is empty for a rule about manuscripts. See `model.rulenames`."""
    _import_declarations()
    by_number = sorted(_rules.values(), key=lambda rule: rule.number)
    return {rule.name: "" if rule.is_about_manuscripts else rule.severity for rule in by_number}


@functools.cache
def _import_declarations() -> None:
    """A module whose name starts with _ declares nothing, and is left until a check needs it."""
    for module in pkgutil.iter_modules([os.path.dirname(__file__)]):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__package__}.{module.name}")
