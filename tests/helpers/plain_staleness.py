"""The rules of docs/staleness.md, written out plainly, for the product to be compared with.

It shares no code with the product, and gives no thought to speed. It covers what
`generate.random_record` makes: entries as plain data, in which every item has a date.
"""

from typing import NamedTuple

ITEM_LISTS = ("claims", "bearings", "parts", "notices", "corrections")


class Edge(NamedTuple):
    ground: str
    dependent: str
    how: str


class Challenge(NamedTuple):
    id: str
    kind: str
    targets: set[str]
    raiser: str = ""


def entry_of(ref):
    return ref.partition(".")[0]


def items_of(entries):
    """Every item, by whole id."""
    items = {}
    for name, entry in entries.items():
        for key in ITEM_LISTS:
            for item in entry.get(key, ()):
                items[f"{name}.{item['id']}"] = item
    return items


def plain_staleness(entries):
    """Pairs of a challenge and something that it makes stale, as `validate` lists them."""
    record = PlainRecord(entries)
    pairs = set()
    for challenge in record.challenges():
        stale = record.stale_from(challenge)
        # A finding names a whole entry only if none of its items is stale.
        with_stale_items = {entry_of(ref) for ref in stale if "." in ref}
        pairs |= {(challenge.id, ref) for ref in stale - with_stale_items}
    return pairs


class PlainRecord:
    def __init__(self, entries):
        self.entries = entries
        self.items = items_of(entries)
        self.edges = list(self._edges())
        self.ended = set(self._ended())

    def of_kind(self, letter):
        return {ref: item for ref, item in self.items.items() if f".{letter}" in ref}

    def date(self, ref):
        holder = self.items.get(ref) or self.entries[entry_of(ref)]
        return holder["date"]

    def within(self, ref):
        """The thing itself, and for an entry its one section and its items."""
        items = {item for item in self.items if entry_of(item) == ref}
        return {ref, f"{ref}.gist"} | items

    def target_of(self, correction):
        item = self.items[correction]["target"].partition(".")[0]
        return f"{entry_of(correction)}.{item}"

    def judged_by(self, ref):
        bearing = self.items[ref]
        row = self.entries[f"ROW-{bearing['row']}"]
        if "part" in bearing:
            return [f"{row['id']}.{bearing['part']}"]
        day = max(bearing["date"], row["date"])
        parts = [f"{row['id']}.{part['id']}" for part in row["parts"] if part["date"] <= day]
        return parts or [row["id"]]

    def challenges(self):
        for ref, correction in self.of_kind("K").items():
            if correction["kind"] != "clarification":
                raiser = entry_of(correction.get("source", ""))
                yield Challenge(ref, correction["kind"], {self.target_of(ref)}, raiser)
        for ref in self.of_kind("N"):
            if self._notice_stands(ref):
                yield Challenge(ref, "notice", {entry_of(ref)})
        for ref, claim in self.of_kind("C").items():
            if claim.get("disputes") and ref not in self.ended:
                yield Challenge(ref, "dispute", set(claim["disputes"]), entry_of(ref))
        for name, entry in self.entries.items():
            if "supersedes" in entry:
                yield Challenge(name, "supersession", set(entry["supersedes"]), name)

    def stale_from(self, challenge):
        challenged = set()
        for target in challenge.targets:
            challenged |= self.within(target)
        immune = self.ended | challenged | self._answered(challenge)

        stale = self._bearings_on_what_was_restated(challenge) - immune
        while True:
            reached = set()
            for edge in self.edges:
                is_direct = edge.ground in challenged and not self._came_later(challenge, edge)
                if (is_direct or edge.ground in stale) and not _is_rows_own(challenge, edge):
                    reached.add(edge.dependent)
            newly_stale = reached - immune - stale
            if not newly_stale:
                return stale
            stale |= newly_stale

    def _edges(self):
        for ref, item in self.items.items():
            for ground in item.get("rests_on", ()):
                for inner in self.within(ground):
                    yield Edge(inner, ref, "rests")
        for ref in self.of_kind("C") | self.of_kind("B"):
            yield Edge(self.entries[entry_of(ref)]["work"], ref, "work")
        for ref in self.of_kind("B"):
            for part in self.judged_by(ref):
                yield Edge(ref, part, "judges")
        for ref, part in self.of_kind("P").items():
            yield Edge(ref, entry_of(ref), "part")
            for work in part["cites"]:
                yield Edge(work, ref, "cites")

    def _ended(self):
        for ref, correction in self.of_kind("K").items():
            if correction["kind"] == "withdrawal":
                yield self.target_of(ref)
        for entry in self.entries.values():
            for replaced in entry.get("supersedes", ()):
                yield from self.within(replaced)

    def _notice_stands(self, ref):
        notice = self.items[ref]
        if notice["kind"] != "retraction":
            return notice["kind"] == "concern"
        for other in self.entries[entry_of(ref)]["notices"]:
            is_later = (other["date"], other["id"]) > (notice["date"], notice["id"])
            if is_later and other["kind"] == "reinstatement":
                return False
        return True

    def _answered(self, challenge):
        """What is reviewed, what is corrected because of it, and the note that raised it."""
        answered = set()
        for ref, correction in self.of_kind("K").items():
            if correction.get("source") == challenge.id:
                answered.add(self.target_of(ref))
        for name, entry in self.entries.items():
            for review in entry.get("reviews", ()):
                if review["of"] != challenge.id:
                    continue
                if "target" in review:
                    answered.add(f"{name}.{review['target']}")
                else:
                    answered |= self.within(name)
        challenged_entries = set(map(entry_of, challenge.targets))
        if challenge.raiser.startswith("NOTE") and challenge.raiser not in challenged_entries:
            answered |= self.within(challenge.raiser)
        return answered

    def _bearings_on_what_was_restated(self, challenge):
        bearings = set()
        if challenge.id.startswith("ROW") and challenge.kind != "withdrawal":
            for ref in self.of_kind("B"):
                judges_it = challenge.targets.intersection(self.judged_by(ref))
                if judges_it and self.date(ref) <= self.date(challenge.id):
                    bearings.add(ref)
        return bearings

    def _came_later(self, challenge, edge):
        if self.date(edge.dependent) <= self.date(challenge.id):
            return False
        if challenge.kind in ("error", "update"):
            return True
        return edge.how == "judges" and challenge.kind in ("withdrawal", "supersession")


def _is_rows_own(challenge, edge):
    row = entry_of(challenge.id)
    return row.startswith("ROW") and entry_of(edge.dependent) == row and edge.how != "rests"
