"""Branches of random operations, with a plain account of what their writers meant.

Each thing is known here by a token that starts its text, and never by its id, since a merge may
change that.
"""

import copy
import random
import re
from dataclasses import dataclass, field

import record

# A claim's statement is its token and this many words, each of which can be corrected.
WORDS_IN_A_CLAIM = 6
FIRST_DAY = "2026-03-01"
DAYS = [f"2026-04-{number:02}" for number in range(1, 7)]
_ITEM_LISTS = ("claims", "bearings", "parts", "corrections")
# The first of these that a thing has starts with its token.
_TEXT_FIELDS = ("statement", "text", "why", "summary")


@dataclass
class Thing:
    """A note, claim, part or bearing. It names others by their tokens."""

    kind: str
    day: str
    # The claims that it rests on.
    grounds: list = field(default_factory=list)
    # For a bearing, the parts that it is on.
    judges: list = field(default_factory=list)
    # For a claim, what its basis mentions.
    mentions: str | None = None
    # The corrections that its writer had seen.
    seen: set = field(default_factory=set)


@dataclass
class Correction:
    """The replacement of one word of a claim."""

    day: str
    # This orders the corrections of one day.
    turn: int
    claim: str
    position: int
    word: str
    kind: str


@dataclass
class Meant:
    """What the writers of a branch meant it to say."""

    things: dict[str, Thing] = field(default_factory=dict)
    corrections: dict[str, Correction] = field(default_factory=dict)
    # Comments and sentences, each of which must occur exactly once in the files.
    words: set = field(default_factory=set)

    def __or__(self, other):
        return Meant(
            things=self.things | other.things,
            corrections=self.corrections | other.corrections,
            words=self.words | other.words,
        )

    def of_kind(self, kind):
        return sorted(token for token, thing in self.things.items() if thing.kind == kind)

    def latest_day(self):
        return max(written.day for written in (*self.things.values(), *self.corrections.values()))

    def statement(self, claim, day="9999"):
        """What a claim said on a day."""
        words = [f"{claim}w{position}" for position in range(WORDS_IN_A_CLAIM)]
        corrections = list(self.corrections.values())
        corrections.sort(key=lambda correction: (correction.day, correction.turn))
        for correction in corrections:
            if correction.claim == claim and correction.day <= day:
                words[correction.position] = correction.word
        return " ".join([claim, *words])

    def clashes_with(self, other):
        """Whether both corrected one word, each unknown to the other."""
        ours = self._words_corrected_unknown_to(other)
        theirs = other._words_corrected_unknown_to(self)
        return not ours.isdisjoint(theirs)

    def stale(self):
        """Each error, paired with each thing that it makes stale."""
        pairs = set()
        for token, correction in self.corrections.items():
            if correction.kind == "error":
                pairs.update((token, stale) for stale in self._stale_from(token))
        return pairs

    def _words_corrected_unknown_to(self, other):
        return {
            (correction.claim, correction.position)
            for token, correction in self.corrections.items()
            if token not in other.corrections
        }

    def _stale_from(self, error):
        stale = set()
        # No chain of grounds is longer than the number of things.
        for _ in self.things:
            for token, thing in self.things.items():
                if self._is_stale(thing, error, stale):
                    stale.update([token, *thing.judges])
        return stale

    def _is_stale(self, thing, error, stale_so_far):
        correction = self.corrections[error]
        if correction.claim in thing.grounds:
            if error not in thing.seen or thing.day < correction.day:
                return True
            if thing.day == correction.day:
                # `new` gave it a review of this error.
                return False
        return not stale_so_far.isdisjoint(thing.grounds)


def ids_by_token(folder):
    ids = {}
    for name, entry in folder.entries().items():
        ids[_token_of(entry)] = name
        for key in _ITEM_LISTS:
            for item in entry.get(key, ()):
                ids[_token_of(item)] = f"{name}.{item['id']}"
    return ids


def _token_of(fields):
    for key in _TEXT_FIELDS:
        if key in fields:
            return fields[key].partition(" ")[0]
    return ""


class Writer:
    """Makes random changes in a folder. Each `add_…` also notes its change in a `Meant`."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.rng = random.Random(seed)
        self._tokens_made = 0

    def start(self):
        """Commit a small record, and return what it means."""
        self.folder.write("record.yaml", "format: 1\n")
        self.folder.add({"id": "LIT-1", "date": FIRST_DAY, "title": "A work"})
        self.folder.add({"id": "ROW-1", "date": FIRST_DAY, "title": "An idea", "verdict": "open"})
        meant = Meant()
        for _ in range(2):
            self.add_note(meant, FIRST_DAY)
        self.add_part(meant, FIRST_DAY)
        for _ in range(3):
            self.add_claim(meant, FIRST_DAY)
        self.add_bearing(meant, FIRST_DAY)
        self.folder.commit()
        return meant

    def go_on_from(self, meant, first_day=0):
        """Commit a few more changes, and return what is then meant."""
        meant = copy.deepcopy(meant)
        rare = [self.add_note, self.add_part, self.add_bearing, self.add_comment, self.add_section]
        common = [self.add_claim, self.add_correction]
        changes = rare + common * 3
        latest = meant.latest_day()
        days = self.rng.choices(DAYS[first_day:], k=self.rng.randint(2, 5))
        for day in sorted(days):
            change = self.rng.choice(changes)
            change(meant, max(day, latest))
        self.folder.commit()
        return meant

    def add_note(self, meant, day):
        # It is written by hand, since `new` would avoid the numbers of the other branches.
        notes = [name for name in self.folder.entries() if name.startswith("NOTE-")]
        highest = max((int(name.removeprefix("NOTE-")) for name in notes), default=0)
        token = self._new_token()
        head = {"id": f"NOTE-{highest + 1}", "date": day, "work": "LIT-1", "depth": "full"}
        self.folder.add(head | {"summary": f"{token} says so."})
        meant.things[token] = Thing("note", day)

    def add_part(self, meant, day):
        token = self._new_token()
        self._add_item(meant, token, Thing("part", day), "ROW-1", statement=f"{token} says so.")

    def add_claim(self, meant, day):
        note = self._some_note(meant)
        claim = Thing("claim", day, grounds=self._some_grounds(meant))
        claim.mentions = self.rng.choice([*meant.things, None])
        token = self._new_token()
        fields = {"statement": meant.statement(token), "strength": "weak"}
        if claim.mentions:
            fields["basis"] = f"As in {self._id_of(claim.mentions)}."
        self._add_item(meant, token, claim, note, **fields)

    def add_bearing(self, meant, day):
        parts = meant.of_kind("part")
        part = self.rng.choice([*parts, None])
        note = self._some_note(meant)
        bearing = Thing("bearing", day, grounds=self._some_grounds(meant))
        token = self._new_token()
        fields = {"role": "related", "text": f"{token} says so."}
        if part:
            fields["part"] = self._id_of(part)
            bearing.judges = [part]
        else:
            fields["row"] = 1
            bearing.judges = parts
        self._add_item(meant, token, bearing, note, **fields)

    def add_correction(self, meant, day):
        token = self._new_token()
        claim = self.rng.choice(meant.of_kind("claim"))
        position = self.rng.randrange(WORDS_IN_A_CLAIM)
        kind = self.rng.choice(["error", "error", "clarification"])
        _, *words = meant.statement(claim).split()
        word = f"{token}new"
        with record.transaction(self.folder.root, date=day) as edit:
            edit.correct(
                self._id_of(claim), was=words[position], now=word, kind=kind, why=f"{token} is why."
            )
        meant.corrections[token] = Correction(day, self._tokens_made, claim, position, word, kind)

    def add_comment(self, meant, day):
        name = self.rng.choice(sorted(self.folder.entries()))
        comment = f"# {self._new_token()} remarks"
        lines = self.folder.read(name).splitlines()
        uncommented_keys = [
            index
            for index, line in enumerate(lines)
            if re.match(r"[ -]*\w+:", line) and "#" not in line
        ]
        index = self.rng.choice(uncommented_keys)
        line = lines[index]
        lines[index] = self.rng.choice([f"{line}  {comment}", f"{comment}\n{line}"])
        self.folder.write(name, ("\n".join(lines) + "\n").encode())
        meant.words.add(comment)

    def add_section(self, meant, day):
        token = self._new_token()
        text = f"A {token} sentence."
        note = self._some_note(meant)
        with record.transaction(self.folder.root, date=day) as edit:
            edit.set(f"{note}.sections.On {token}", text)
        meant.words.add(text)

    def _add_item(self, meant, token, thing, entry, **fields):
        if thing.grounds:
            fields["rests_on"] = [self._id_of(ground) for ground in thing.grounds]
        with record.transaction(self.folder.root, date=thing.day) as edit:
            edit.new(thing.kind, entry, **fields)
        thing.seen = set(meant.corrections)
        meant.things[token] = thing

    def _new_token(self):
        self._tokens_made += 1
        return f"t{self._tokens_made}x"

    def _id_of(self, token):
        return ids_by_token(self.folder)[token]

    def _some_note(self, meant):
        return self._id_of(self.rng.choice(meant.of_kind("note")))

    def _some_grounds(self, meant):
        """One claim, if there is any."""
        claims = meant.of_kind("claim")
        return self.rng.sample(claims, min(len(claims), 1))
