"""Checking patterns against the kinds of a record.

A pattern that could never match is refused, since as a rule it would pass in silence.
"""

from collections.abc import Mapping

from msgspec.structs import replace
from pydantic import ValidationError

from record.model.limits import PATTERN_NESTING
from record.model.patterns import (
    STATES,
    UNNAMED_FIRST,
    UNNAMED_LAST,
    Hop,
    Node,
    Path,
    Pattern,
    PatternError,
    Test,
)
from record.model.registry import Registry
from record.model.relations import models_by_label, relations_by_name
from record.model.traits import Trait
from record.syntax.cypher import parse
from record.text.plain import did_you_mean, listing, shorten

# The labels that a link can lead between: from the tail of its arrow to the head.
_Ends = set[tuple[str, str]]


def check_patterns(
    texts: Mapping[str, str], registry: Registry
) -> tuple[dict[str, Pattern], dict[str, str]]:
    """The sound patterns, and what is wrong with each of the others, by name."""
    checker = _Checker(texts, registry)
    sound = {}
    faults = {}
    for name in texts:
        try:
            sound[name] = checker.named(name)
        except PatternError as error:
            faults[name] = str(error)
    return sound, faults


def check_pattern(text: str, declared: Mapping[str, str], registry: Registry) -> Pattern:
    """A pattern with no name, which may use the declared ones as links. Raises `PatternError`."""
    return _Checker(declared, registry).checked(text)


class _CircleError(PatternError):
    """It is the fault of every pattern on the way, so it is passed on as it is."""


class _Checker:
    def __init__(self, texts: Mapping[str, str], registry: Registry) -> None:
        self._texts = texts
        self._registry = registry
        self._models = models_by_label(registry)
        self._relations = relations_by_name(registry)
        self._sound: dict[str, Pattern] = {}
        # The patterns that are being checked. Each uses the next as a link.
        self._open: list[str] = []
        # For each sound pattern, the longest chain of patterns that starts with it.
        self._depths: dict[str, int] = {}

    def named(self, name: str) -> Pattern:
        if name in self._open:
            circle = " → ".join([*self._open[self._open.index(name) :], name])
            raise _CircleError(f"patterns use each other in a circle, {circle}; for a chain use *")
        if len(self._open) + self._depths.get(name, 1) > PATTERN_NESTING:
            raise _CircleError(f"patterns use each other over {PATTERN_NESTING} deep; join some")
        if name not in self._sound:
            self._open.append(name)
            try:
                self._sound[name] = self.checked(self._texts[name])
            finally:
                self._open.pop()
            self._depths[name] = 1 + self._depth_beneath(self._sound[name])
        return self._sound[name]

    def checked(self, text: str) -> Pattern:
        written = parse(text)
        if not written.first.label:
            raise PatternError("the first node has no label; write one such as (a:LIT)")
        labels: dict[str, str] = {}
        path = self._path(written.path, labels)
        absent = []
        for negated in written.absent:
            if not any(node.variable in labels for node in negated.nodes):
                raise PatternError(
                    "the path after NOT names no node of the first path; "
                    "name one, as in (a:LIT) WHERE NOT (a)<-[:reads]-(:NOTE)"
                )
            absent.append(self._path(negated, dict(labels)))
        return Pattern(_with_named_ends(path), tuple(absent))

    def _depth_beneath(self, pattern: Pattern) -> int:
        depths = [0]
        for path in (pattern.path, *pattern.absent):
            for hop in path.hops:
                depths += [self._depths[name] for name in hop.patterns]
        return max(depths)

    def _path(self, path: Path, labels: dict[str, str]) -> Path:
        """`labels` has the label of each variable so far, and gains those of this path."""
        nodes = [self._node(node, labels) for node in path.nodes]
        hops = []
        for hop, before, after in zip(path.hops, nodes, nodes[1:], strict=False):
            if hop.points_right:
                hops.append(self._hop(hop, tail=before.label, head=after.label))
            else:
                hops.append(self._hop(hop, tail=after.label, head=before.label))
        return Path(tuple(nodes), tuple(hops))

    def _node(self, node: Node, labels: dict[str, str]) -> Node:
        variable = node.variable
        label = node.label or labels.get(variable, "")
        if not label and (variable or node.tests):
            raise PatternError(f"({variable}) has no label; write one such as ({variable}:LIT)")
        if label and label not in self._models:
            raise PatternError(f"`{label}` is not a label; {self._advice_on_label(label)}")
        if variable and labels.setdefault(variable, label) != label:
            raise PatternError(
                f"`{variable}` is both {labels[variable]} and {label}; rename one of them"
            )
        return Node(variable, label, tuple(self._test(label, test) for test in node.tests))

    def _advice_on_label(self, label: str) -> str:
        by_lower_case = {kind.name: kind.prefix for kind in self._registry.kinds}
        by_lower_case.update((known.lower(), known) for known in self._models)
        if label.lower() in by_lower_case:
            return f"did you mean {by_lower_case[label.lower()]}?"
        return f"write {listing(self._models, last='or', most=50)}"

    def _test(self, label: str, test: Test) -> Test:
        """With its value spelled as an entry would hold it."""
        model = self._models[label]
        spec = model.fields().get(test.field)
        if spec is None and test.field not in STATES:
            advice = did_you_mean(test.field, [*model.fields(), *STATES])
            raise PatternError(f"{label} has no field `{test.field}`; {advice}")
        if test.value is None:
            return test

        value = test.value.strip()
        cure = f"write WHERE x.{test.field} IS NULL, or IS NOT NULL"
        if not value:
            raise PatternError(f"the value of `{test.field}` is empty; {cure}")
        if spec is None or spec.is_flag:
            if value.lower() not in ("true", "false"):
                raise PatternError(f"`{test.field}` is never “{value}”; write true or false")
            return replace(test, value=value.lower())
        if spec.is_mapping or (spec.element and not spec.has(Trait.PUBLIC)):
            raise PatternError(f"`{test.field}` holds no plain value; {cure}")
        if not spec.has(Trait.ATOMIC) and not spec.choices and test.field != "date":
            return replace(test, value=value)
        try:
            typed = model.typed_value(test.field, value, self._registry.prefixes)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise PatternError(f"`{test.field}` of {label}: {cause}") from None
        return replace(test, value=typed[0] if spec.is_list else typed)

    def _hop(self, hop: Hop, *, tail: str, head: str) -> Hop:
        if hop.fewest < 1 or (hop.most is not None and hop.most < hop.fewest):
            raise PatternError("a length counts up from 1 or more; write one such as *1..3")
        patterns = tuple(filter(self._is_a_pattern, hop.links))
        ends: _Ends = set()
        for name in hop.links:
            ends |= self._ends_of_pattern(name) if name in patterns else self._ends_of_link(name)
        if hop.most != 1:
            ends = _chained(ends)
        if _can_lead(ends, tail, head):
            return replace(hop, patterns=patterns)

        problem = (
            f"`{'|'.join(hop.links)}` never leads from {tail or 'anything'} to {head or 'anything'}"
        )
        if _can_lead(ends, head, tail):
            raise PatternError(f"{problem}; turn the arrow round")
        heads = sorted({end for start, end in ends if start == tail})
        if heads:
            raise PatternError(f"{problem}; write {listing(heads, 'or')} at the arrow's head")
        tails = sorted({start for start, _ in ends})
        raise PatternError(f"{problem}; write {listing(tails, 'or')} at the arrow's tail")

    def _is_a_pattern(self, name: str) -> bool:
        if name not in self._texts:
            return False
        if name not in self._relations:
            return True
        if self._open[-1:] == [name]:
            # A pattern may be named after the link that it follows.
            return False
        raise PatternError(f"`{name}` is both a link and a pattern; rename the pattern")

    def _ends_of_pattern(self, name: str) -> _Ends:
        try:
            pattern = self.named(name)
        except _CircleError:
            raise
        except PatternError:
            raise PatternError(f"it uses the pattern `{name}`, which is wrong; mend that") from None
        heads = [pattern.last.label] if pattern.last.label else self._models
        return {(pattern.first.label, head) for head in heads}

    def _ends_of_link(self, name: str) -> _Ends:
        if name not in self._relations:
            raise PatternError(f"`{shorten(name, 60)}` is not a link; {self._advice_on_link(name)}")
        ends: _Ends = set()
        for relation in self._relations[name]:
            if relation.is_converse:
                ends.update((target, relation.holder) for target in relation.targets)
            else:
                ends.update((relation.holder, target) for target in relation.targets)
        return ends

    def _advice_on_link(self, name: str) -> str:
        # A few links have another name in the graph than in a file, as `work` has.
        in_the_graph = []
        for known, relations in self._relations.items():
            if any(relation.field == name and not relation.is_converse for relation in relations):
                in_the_graph.append(known)
        if in_the_graph:
            return f"write {listing(in_the_graph, 'or')}"
        return did_you_mean(name, [*self._relations, *self._texts])


def _can_lead(ends: _Ends, tail: str, head: str) -> bool:
    """An empty label stands for any."""
    return any(tail in ("", start) and head in ("", end) for start, end in ends)


def _chained(ends: _Ends) -> _Ends:
    """Where one or more such links in a row can lead."""
    while True:
        longer = {(start, end) for start, middle in ends for via, end in ends if via == middle}
        if longer <= ends:
            return ends
        ends = ends | longer


def _with_named_ends(path: Path) -> Path:
    """A warning stands on the first node and a link leads to the last, so a match needs both."""
    nodes = list(path.nodes)
    nodes[0] = replace(nodes[0], variable=nodes[0].variable or UNNAMED_FIRST)
    nodes[-1] = replace(nodes[-1], variable=nodes[-1].variable or UNNAMED_LAST)
    return replace(path, nodes=tuple(nodes))
