"""Whatever is done to a record, a thing is checked exactly if a person has seen its present words.

Each thing is known here by a token that starts its text, since its id may change.
"""

import random

import pytest
import yaml
from contributors import AS_AGENT, SETTINGS
from support import seeds

from record.analysis.authorship import is_unchecked
from record.engine.loader import load

DAY = "2026-03-01"
REASON = ("--kind", "clarification", "--why", "So.")
# For each kind of item, the field that starts with its token, and one that may be edited freely.
ITEM_FIELDS = {"claims": ("statement", "support"), "errata": ("text", "where")}


class Writers:
    """A person and an agent. `unseen` has the token of each thing that should be unchecked."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.rng = random.Random(seed)
        self.unseen = set()
        self._count = 0

    def start(self):
        self.folder.write("record.yaml", SETTINGS)
        common = {"date": DAY, "by": "assistant"}
        work = {"title": "Moss", "doi": "10.5555/moss", "summary": "work is cited in row 1."}
        self.folder.add({"id": "LIT-1", **common, **work})
        row = {"title": "Idea", "verdict": "open", "summary": "row cites LIT-1-style work."}
        self.folder.add({"id": "ROW-1", **common, **row, "cites": ["LIT-1"]})
        note = {"work": "LIT-1", "depth": "full", "summary": "note on row 1."}
        self.folder.add({"id": "NOTE-1", **common, **note, "sections": {"Method": "See LIT-1."}})
        self.folder.ok("signoff", "LIT-1", "ROW-1", "NOTE-1")
        self.add_signed_items()
        self.folder.commit()

    def things(self):
        """By token: the id, and a field that may be edited freely."""
        things = {}
        for name, entry in self.folder.entries().items():
            things[entry["summary"].split()[0]] = (name, "macros")
            for key, (text_field, free_field) in ITEM_FIELDS.items():
                for item in entry.get(key, ()):
                    things[item[text_field].split()[0]] = (f"{name}.{item['id']}", free_field)
        return things

    def id_of(self, token):
        return self.things()[token][0]

    def word(self):
        self._count += 1
        return f"w{self._count}"

    def some_thing(self):
        token, (ref, field) = self.rng.choice(sorted(self.things().items()))
        return token, ref, field

    def add_signed_items(self):
        note = self.id_of("note")
        statement = f"{self.word()} as {self.some_thing()[1]} says."
        values = ("--statement", statement, "--strength", "weak")
        claim = self.folder.json("new", "claim", note, *values, *AS_AGENT)["id"]
        values = ("--text", f"{self.word()} in {claim}.", "--rests-on", claim)
        erratum = self.folder.json("new", "erratum", note, *values)["id"]
        self.folder.ok("signoff", claim, erratum)

    def edit_by_hand(self):
        token, ref, field = self.some_thing()
        name, _, item_id = ref.partition(".")
        entry = self.folder.entries()[name]
        items = [item for key in ITEM_FIELDS for item in entry.get(key, ())]
        holder = next((item for item in items if item["id"] == item_id), entry)
        if item_id:
            holder[field] = f"{self.word()} of {self.id_of('work')}"
        else:
            holder["sections"] = {"Method": self.word()}
        self._rewrite(entry)
        self.unseen.add(token)

    def rewrap(self):
        self._rewrite(self.rng.choice(list(self.folder.entries().values())))

    def correct_as_a_person(self):
        _, ref, field = self.some_thing()
        self.folder.ok("correct", f"{ref}.{field}", "--now", self.word(), *REASON)

    def correct_as_an_agent(self):
        token, ref, field = self.some_thing()
        self.folder.ok("correct", f"{ref}.{field}", "--now", self.word(), *REASON, *AS_AGENT)
        self.unseen.add(token)

    def fill_by_an_import(self):
        key = self.word()
        path = self.folder.write("a.bib", f"@misc{{{key}, title={{Moss}}, doi={{10.5555/moss}}}}")
        self.folder.ok("import", path, *self.rng.choice([(), AS_AGENT]))
        self.unseen.add("work")

    def sign(self):
        token, ref, _ = self.some_thing()
        self.folder.ok("signoff", ref)
        for other, (other_ref, _) in self.things().items():
            if other == token or other_ref.startswith(f"{ref}."):
                self.unseen.discard(other)

    def rename(self):
        name = self.id_of(self.rng.choice(["work", "row", "note"]))
        self.folder.ok("rename", name, f"{name.partition('-')[0]}-{self.word()}")

    def combine(self):
        """The signed work is kept, and takes in a person's duplicate of it."""
        kept = self.id_of("work")
        twin = f"LIT-{self.word()}"
        self.folder.add({"id": twin, "date": DAY, "by": "owner", "title": "Moss", "tags": [twin]})
        self.folder.ok("combine", twin, kept)

    def merge(self):
        """Both sides add items under the same ids, and one side may also rename."""
        self.folder.commit()
        branch = self.word()
        self.folder.git("switch", "-c", branch)
        self.add_signed_items()
        self.rng.choice([self.edit_by_hand, self.add_signed_items])()
        self.folder.commit().git("switch", "main")
        self.add_signed_items()
        self.rng.choice([self.rename, self.rewrap])()
        self.folder.commit()
        assert self.folder.json("merge", branch)["renumbered"]
        assert self.folder.silent() == []
        self.folder.commit()

    def _rewrite(self, entry):
        """With another width and another order of keys."""
        for correction in entry.get("corrections", ()):
            if correction.get("was") == "null":
                correction["was"] = None
        keys = ["id", *self.rng.sample(sorted(entry), len(entry))]
        shuffled = {key: entry[key] for key in keys}
        text = yaml.safe_dump(shuffled, sort_keys=False, width=self.rng.randint(20, 90))
        self.folder.write(entry["id"], text)


@pytest.mark.parametrize("seed", seeds(usual=2, long=10))
def test_a_thing_is_unchecked_exactly_if_it_changed_since_a_person_saw_it(empty, seed):
    writers = Writers(empty, seed)
    writers.start()
    acts = [
        writers.edit_by_hand,
        writers.rewrap,
        writers.correct_as_a_person,
        writers.correct_as_an_agent,
        writers.fill_by_an_import,
        writers.rename,
        writers.combine,
        writers.merge,
        *[writers.sign] * 3,
    ]
    writers.rng.shuffle(acts)
    for act in acts:
        act()
        record = load(empty.root)
        things = writers.things()
        unchecked = {token for token, (ref, _) in things.items() if is_unchecked(record, ref)}
        assert unchecked == writers.unseen, act.__name__
