"""Random patterns, and their matches by trying every node for every place.

It shares no code with the product, and gives no thought to speed. A pattern is plain data here, and
`text_of` writes it in Cypher's notation.
"""

from typing import NamedTuple

KINDS = {
    "THEORY": {
        "fields": {
            "status": {"values": ["active", "proposed", "rejected"], "retired": ["rejected"]},
            "topics": {"many": True},
        },
        "links": {
            "answers": {"to": ["THEORY"], "converse": "answered_by"},
            "rivals": {"to": ["THEORY"], "converse": "rivals"},
            "about": {"to": ["CASE"]},
        },
    },
    "CASE": {
        "fields": {"status": {"values": ["active", "proposed"]}},
        "links": {"shows": {"to": ["THEORY"], "converse": "shown_by"}},
    },
}
# The labels at the tail and at the head of each link.
ENDS = {
    "answers": ("THEORY", "THEORY"),
    "answered_by": ("THEORY", "THEORY"),
    "rivals": ("THEORY", "THEORY"),
    "about": ("THEORY", "CASE"),
    "shows": ("CASE", "THEORY"),
    "shown_by": ("THEORY", "CASE"),
    "holds": ("THEORY", "claim"),
    "rests_on": ("claim", "CASE"),
}
CONVERSES = {"answers": "answered_by", "rivals": "rivals", "shows": "shown_by"}
VALUES = {
    "THEORY": {"status": ["Active", "proposed"], "topics": ["moss", "FERN"], "live": [True, False]},
    "CASE": {"status": ["active", "Proposed"]},
    "claim": {"strength": ["weak", "strong"], "live": [True]},
}
SIZES = {"THEORY": 7, "CASE": 4}


class Node(NamedTuple):
    variable: str
    label: str
    values: dict


class Hop(NamedTuple):
    links: list
    points_right: bool
    fewest: int
    most: int | None


class Pattern(NamedTuple):
    # Nodes and hops by turns.
    path: list
    absent: list
    # A variable, a field, and whether that must be null.
    nulls: list


def names_of(label):
    return [f"{label}-{number}" for number in range(1, SIZES[label] + 1)]


def random_entry(rng, name):
    """Its links may make circles, and may name the entry itself."""
    prefix = name.partition("-")[0]
    entry = {"id": name, "date": "2026-03-01", "title": "So"}
    if rng.random() < 0.85:
        entry["status"] = rng.choice(KINDS[prefix]["fields"]["status"]["values"])
    for link, declaration in KINDS[prefix]["links"].items():
        entry[link] = rng.sample(names_of(declaration["to"][0]), rng.choice([0, 1, 1, 2]))
    if prefix == "THEORY":
        entry["topics"] = rng.sample(["Moss", "fern", "peat"], rng.randint(0, 2))
        strength = rng.choice(["weak", "strong"])
        claim = {"id": "C1", "statement": "So.", "strength": strength}
        entry["claims"] = [{**claim, "rests_on": rng.sample(names_of("CASE"), 1)}]
    if rng.random() < 0.1:
        entry["draft"] = True
    return entry


def random_entries(rng):
    return {name: random_entry(rng, name) for label in SIZES for name in names_of(label)}


def random_patterns(rng, number):
    """By name. Each may use those before it as links."""
    patterns = {}
    ends = dict(ENDS)
    for index in range(number):
        first = _random_node(rng, "a", rng.choice(list(VALUES)))
        path = _random_path(rng, [first], ends, "bcd", known=[first], hops=rng.randint(0, 3))
        named = [node for node in path[::2] if node.variable]
        absent = [_random_negation(rng, named, ends) for _ in range(rng.choice([0, 0, 1, 2]))]
        nulls = []
        node = rng.choice(named)
        if node.label == "THEORY" and rng.random() < 0.4:
            field = rng.choice(["status", "topics", "about"])
            nulls.append((node.variable, field, rng.random() < 0.5))
        patterns[f"p-{index}"] = Pattern(path, absent, nulls)
        ends[f"p-{index}"] = (first.label, path[-1].label)
    return patterns


def _random_node(rng, variable, label):
    values = {}
    if rng.random() < 0.3:
        field = rng.choice(list(VALUES[label]))
        values[field] = rng.choice(VALUES[label][field])
    return Node(variable, label, values)


def _random_path(rng, path, ends, variables, *, known, hops):
    known = list(known)
    for variable in variables[:hops]:
        here = path[-1].label
        points_right = rng.random() < 0.6
        near, far = (0, 1) if points_right else (1, 0)
        link = rng.choice([name for name in ends if ends[name][near] == here])
        alike = [name for name in ends if ends[name] == ends[link]]
        links = list(dict.fromkeys([link, *rng.sample(alike, rng.choice([0, 0, 1]))]))
        label = ends[link][far]
        length = (1, 1)
        if label == here:
            length = rng.choice([(1, 1), (1, 1), (1, 2), (2, 2), (2, 3), (1, None), (3, None)])
        node = _random_node(rng, rng.choice([variable, variable, ""]), label)
        met_before = [other for other in known if other.label == label]
        if met_before and rng.random() < 0.2:
            node = _random_node(rng, rng.choice(met_before).variable, label)
        if node.variable:
            known.append(node)
        path = [*path, Hop(links, points_right, *length), node]
    return path


def _random_negation(rng, named, ends):
    """The node that it shares with the match may stand at either end."""
    shared = rng.choice(named)
    start = _random_node(rng, shared.variable, shared.label)
    path = _random_path(rng, [start], ends, "xy", known=named, hops=rng.randint(1, 2))
    if rng.random() < 0.5:
        return path
    return [
        part._replace(points_right=not part.points_right) if isinstance(part, Hop) else part
        for part in reversed(path)
    ]


def text_of(pattern):
    conditions = [f"NOT {_path_text(path)}" for path in pattern.absent]
    for variable, field, is_null in pattern.nulls:
        conditions.append(f"{variable}.{field} IS {'NULL' if is_null else 'NOT NULL'}")
    text = _path_text(pattern.path)
    if conditions:
        text += " WHERE " + " AND ".join(conditions)
    return text


def _path_text(path):
    text = ""
    for part in path:
        if isinstance(part, Node):
            values = ", ".join(f"{field}: {value!r}" for field, value in part.values.items())
            text += f"({part.variable}:{part.label}{' {' + values + '}' if values else ''})"
            continue
        inside = ":" + "|".join(part.links)
        if (part.fewest, part.most) != (1, 1):
            inside += f"*{part.fewest}..{part.most or ''}"
        text += f"-[{inside}]->" if part.points_right else f"<-[{inside}]-"
    return text


class PlainGraph:
    def __init__(self, entries, patterns):
        self.nodes = {}
        self.links = {name: set() for name in ENDS}
        for name, entry in entries.items():
            if entry.get("draft"):
                continue
            live = entry.get("status") != "rejected"
            self.nodes[name] = {**entry, "label": name.partition("-")[0], "live": live}
            for claim in entry.get("claims", ()):
                self.nodes[f"{name}.C1"] = {**claim, "label": "claim", "live": live}
                self.links["holds"].add((name, f"{name}.C1"))
        for name, node in self.nodes.items():
            for link in ENDS:
                for target in set(node.get(link, ())) & self.nodes.keys():
                    self.links[link].add((name, target))
                    if link in CONVERSES:
                        self.links[CONVERSES[link]].add((target, name))

        # The matches of each pattern, as sets of pairs of a variable and an id.
        self.matches = {}
        for name, pattern in patterns.items():
            found = [way for way in self._ways(pattern.path, {}) if self._holds(pattern, way[0])]
            self.matches[name] = {frozenset(bound.items()) for bound, _ in found}
            self.links[name] = {(refs[0], refs[-1]) for _, refs in found}

    def _holds(self, pattern, bound):
        for variable, field, is_null in pattern.nulls:
            if bool(self.nodes[bound[variable]].get(field)) == is_null:
                return False
        return not any(self._ways(path, bound) for path in pattern.absent)

    def _ways(self, path, known):
        ways = [(known, [])]
        for hop, node in zip([None, *path[1::2]], path[::2], strict=True):
            pairs = self._pairs(hop) if hop else None
            longer = []
            for bound, refs in ways:
                for ref in self.nodes:
                    if hop and (refs[-1], ref) not in pairs:
                        continue
                    if self._fits(ref, node) and bound.get(node.variable, ref) == ref:
                        named = {node.variable: ref} if node.variable else {}
                        longer.append((bound | named, [*refs, ref]))
            ways = longer
        return ways

    def _fits(self, ref, node):
        fields = self.nodes[ref]
        for field, value in node.values.items():
            held = fields.get(field)
            members = held if isinstance(held, list) else [held]
            if str(value).lower() not in [str(member).lower() for member in members]:
                return False
        return fields["label"] == node.label

    def _pairs(self, hop):
        single = set().union(*(self.links[name] for name in hop.links))
        if not hop.points_right:
            single = {(head, tail) for tail, head in single}
        pairs = set()
        walks = single
        # No node is further from another than there are nodes of one label.
        for length in range(1, (hop.most or hop.fewest + max(SIZES.values())) + 1):
            if length >= hop.fewest:
                pairs |= walks
            walks = {(start, end) for start, via in walks for step, end in single if via == step}
        return pairs
