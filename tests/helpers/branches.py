"""Branches of random operations, with a plain account of what their writers meant.

Each thing is known here by a token that occurs in its text, and never by its id.
"""

import copy
import random
import re
from dataclasses import dataclass, field

import record

SLOTS = 6
DAYS = [f"2026-04-{number:02}" for number in range(1, 7)]


@dataclass
class Meant:
    # By token: its kind, day, what it rests on or judges, what it mentions, and the corrections its writer had seen.
    things: dict = field(default_factory=dict)
    # By token: the day, the claim, which of its words, the new word, and the kind.
    corrections: dict = field(default_factory=dict)
    words: set = field(default_factory=set)

    def __or__(self, other):
        return Meant(
            self.things | other.things,
            self.corrections | other.corrections,
            self.words | other.words,
        )

    def of_kind(self, kind):
        return sorted(token for token, thing in self.things.items() if thing["kind"] == kind)

    def statement(self, claim, day="9999"):
        words = [f"{claim}w{slot}" for slot in range(SLOTS)]
        for _, one in sorted(
            self.corrections.items(), key=lambda pair: (pair[1]["day"], pair[1]["turn"])
        ):
            if one["claim"] == claim and one["day"] <= day:
                words[one["slot"]] = one["word"]
        return " ".join([claim, *words])

    def clashes_with(self, other):
        def own(first, second):
            return {
                (one["claim"], one["slot"])
                for token, one in first.corrections.items()
                if token not in second.corrections
            }

        return bool(own(self, other) & own(other, self))

    def stale(self):
        found = set()
        for token, correction in self.corrections.items():
            reached = set()
            for _ in self.things if correction["kind"] == "error" else ():
                for name, thing in self.things.items():
                    saw_it = token in thing["seen"] and thing["day"] >= correction["day"]
                    directly = correction["claim"] in thing["grounds"] and not saw_it
                    is_reviewed = (
                        token in thing["seen"]
                        and thing["day"] == correction["day"]
                        and correction["claim"] in thing["grounds"]
                    )
                    if directly or (reached & set(thing["grounds"]) and not is_reviewed):
                        reached |= {name, *thing.get("judges", ())}
            found |= {(token, name) for name in reached}
        return found


def ids_by_token(folder):
    found = {}
    for name, entry in folder.entries().items():
        holders = [
            (name, entry),
            *((f"{name}.{one['id']}", one) for key in _LISTS for one in entry.get(key, ())),
        ]
        for ref, holder in holders:
            text = next(
                (holder[key] for key in ("statement", "text", "why", "summary") if key in holder),
                "",
            )
            found[text.partition(" ")[0]] = ref
    return found


_LISTS = ("claims", "bearings", "parts", "corrections")


class Writer:
    def __init__(self, folder, seed):
        self.folder, self.rng, self.count = folder, random.Random(seed), 0

    def start(self):
        meant = Meant()
        self.folder.write("record.yaml", "format: 1\n")
        self.folder.add({"id": "LIT-1", "date": "2026-03-01", "title": "A work"})
        self.folder.add(
            {"id": "ROW-1", "date": "2026-03-01", "title": "An idea", "verdict": "open"}
        )
        for operation in (
            self.note,
            self.note,
            self.part,
            self.claim,
            self.claim,
            self.claim,
            self.bearing,
        ):
            operation(meant, "2026-03-01")
        self.folder.commit()
        return meant

    def work_on(self, meant, first_day=0):
        meant = copy.deepcopy(meant)
        operations = [
            self.note,
            self.part,
            self.bearing,
            self.comment,
            self.section,
            *[self.claim, self.correct] * 3,
        ]
        latest = max(one["day"] for one in (*meant.things.values(), *meant.corrections.values()))
        for day in sorted(self.rng.choices(DAYS[first_day:], k=self.rng.randint(2, 5))):
            self.rng.choice(operations)(meant, max(day, latest))
        self.folder.commit()
        return meant

    def token(self):
        self.count += 1
        return f"t{self.count}x"

    def _add(self, meant, day, kind, target, grounds=(), **fields):
        token, known = self.token(), ids_by_token(self.folder)
        text = {"claim": meant.statement(token)}.get(kind, f"{token} says so.")
        fields[{"note": "summary", "bearing": "text"}.get(kind, "statement")] = text
        mentioned = self.rng.choice([*meant.things, None]) if kind == "claim" else None
        fields |= {"basis": f"As in {known[mentioned]}."} if mentioned else {}
        fields |= {"rests_on": [known[one] for one in grounds]} if grounds else {}
        with record.transaction(self.folder.root, date=day) as edit:
            edit.new(kind, known.get(target, target), **fields)
        meant.things[token] = {
            "kind": kind,
            "day": day,
            "grounds": grounds,
            "mentions": mentioned,
            "seen": set(meant.corrections),
        }
        return meant.things[token]

    def _some_claims(self, meant):
        claims = meant.of_kind("claim")
        return self.rng.sample(claims, min(len(claims), 1))

    def note(self, meant, day):
        # An id of its own choosing, since `new` would avoid the other branches' numbers.
        token, number = (
            self.token(),
            1
            + max(
                (int(name[5:]) for name in self.folder.entries() if name.startswith("NOTE")),
                default=0,
            ),
        )
        self.folder.add(
            {
                "id": f"NOTE-{number}",
                "date": day,
                "work": "LIT-1",
                "depth": "full",
                "summary": f"{token} says so.",
            }
        )
        meant.things[token] = {
            "kind": "note",
            "day": day,
            "grounds": (),
            "mentions": None,
            "seen": set(),
        }

    def part(self, meant, day):
        self._add(meant, day, "part", "ROW-1")

    def claim(self, meant, day):
        self._add(
            meant,
            day,
            "claim",
            self.rng.choice(meant.of_kind("note")),
            self._some_claims(meant),
            strength="weak",
        )

    def bearing(self, meant, day):
        part = self.rng.choice([*meant.of_kind("part"), None])
        where = {"part": ids_by_token(self.folder)[part]} if part else {"row": 1}
        note = self.rng.choice(meant.of_kind("note"))
        thing = self._add(
            meant, day, "bearing", note, self._some_claims(meant), role="related", **where
        )
        thing["judges"] = [part] if part else meant.of_kind("part")

    def correct(self, meant, day):
        token, claim, slot = (
            self.token(),
            self.rng.choice(meant.of_kind("claim")),
            self.rng.randrange(SLOTS),
        )
        kind, was = (
            self.rng.choice(["error", "error", "clarification"]),
            meant.statement(claim).split()[slot + 1],
        )
        with record.transaction(self.folder.root, date=day) as edit:
            edit.correct(
                ids_by_token(self.folder)[claim],
                was=was,
                now=f"{token}new",
                kind=kind,
                why=f"{token} is why.",
            )
        meant.corrections[token] = {
            "day": day,
            "turn": self.count,
            "claim": claim,
            "slot": slot,
            "word": f"{token}new",
            "kind": kind,
        }

    def comment(self, meant, day):
        name, comment = self.rng.choice(sorted(self.folder.entries())), f"# {self.token()} remarks"
        lines = self.folder.read(name).splitlines()
        at = self.rng.choice(
            [
                index
                for index, line in enumerate(lines)
                if re.match(r"[ -]*\w+:", line) and "#" not in line
            ]
        )
        lines[at] = self.rng.choice([f"{lines[at]}  {comment}", f"{comment}\n{lines[at]}"])
        self.folder.write(name, ("\n".join(lines) + "\n").encode())
        meant.words.add(comment)

    def section(self, meant, day):
        token, note = (
            self.token(),
            ids_by_token(self.folder)[self.rng.choice(meant.of_kind("note"))],
        )
        with record.transaction(self.folder.root, date=day) as edit:
            edit.set(f"{note}.sections.On {token}", f"A {token} sentence.")
        meant.words.add(f"A {token} sentence.")
