"""Patterns: as record.yaml declares them, and as they are once they have been parsed.

The docstring of the declaration and the descriptions of its fields are published in `schemas/`.
"""

import re

import msgspec

from record.model.base import Model
from record.model.traits import field

# A pattern's name. It is also the name of a rule, of a link and of a page.
PATTERN_NAME = re.compile("[a-z][a-z0-9_-]{0,79}")
# What every node has beside its fields. Each is true or false.
STATES = ("live", "stale", "unchecked")
# The variables of a pattern's first and last nodes, where the writer gave none.
UNNAMED_FIRST = "<first>"
UNNAMED_LAST = "<last>"


class PatternDeclaration(Model):
    """A path through the record, which serves as a rule, a page or a query."""

    match: str = field(
        "The path, in Cypher's notation, such as (a:NOTE)-[:reads]->(b:LIT).", default=...
    )
    warn: str = field("The warning to give for each match.")
    title: str = field("The title of a page on the site that shows the matches.")


class PatternError(ValueError):
    """A wrong pattern. The message says what is wrong, and how to cure it."""


class Test(msgspec.Struct, frozen=True, array_like=True):
    """What one field of a node must hold."""

    field: str
    # With None, any value will do.
    value: str | None
    # The field must hold nothing instead.
    is_null: bool = False


class Node(msgspec.Struct, frozen=True, array_like=True):
    # Empty if it has no name.
    variable: str
    # A prefix, or an item's kind. With none, it may be anything.
    label: str
    tests: tuple[Test, ...]


class Hop(msgspec.Struct, frozen=True, array_like=True):
    """The arrow between two nodes."""

    # Any one of these links will do.
    links: tuple[str, ...]
    points_right: bool
    # How many times in a row it is followed. With None, there is no limit.
    fewest: int = 1
    most: int | None = 1
    # Those of its links that are the names of other patterns. Checking fills this in.
    patterns: tuple[str, ...] = ()


class Path(msgspec.Struct, frozen=True, array_like=True):
    nodes: tuple[Node, ...]
    # Each lies between the node of the same index and the next.
    hops: tuple[Hop, ...]


class Pattern(msgspec.Struct, frozen=True, array_like=True):
    path: Path
    # The paths of `WHERE NOT`.
    absent: tuple[Path, ...]

    @property
    def first(self) -> Node:
        return self.path.nodes[0]

    @property
    def last(self) -> Node:
        return self.path.nodes[-1]

    @property
    def variables(self) -> list[str]:
        """Those that the writer named, in order."""
        unnamed = ("", UNNAMED_FIRST, UNNAMED_LAST)
        named = [node.variable for node in self.path.nodes if node.variable not in unnamed]
        return list(dict.fromkeys(named))
