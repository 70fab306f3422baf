"""However a source's items are changed, what was added here stays with what it was about."""

import random
import re
import shlex
from dataclasses import dataclass, field

import pytest
from imports import import_file, problems
from support import TODAY, seeds

WORDS = (
    "moss fern slate roof water holds dries cracks shade frost spore cushion gutter wind".split()
)
ROWS = range(1, 6)
WHY = ("--kind", "clarification", "--why", "Sharpened.")


@dataclass
class SourceClaim:
    """A claim as its writer knows it. Its `mark` stays the same through every rewording."""

    mark: str
    wordings: list[str]


@dataclass
class Source:
    rng: random.Random
    is_numbered: bool
    date: str
    claims: list[SourceClaim] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    # Every claim that it has ever had, by its mark.
    known: dict[str, SourceClaim] = field(default_factory=dict)

    def insert(self):
        mark = f"mark{len(self.known)}"
        statement = " ".join(self.rng.sample(WORDS, self.rng.randint(4, 9)))
        self.known[mark] = SourceClaim(mark, [statement])
        self.claims.insert(self.rng.randint(0, len(self.claims)), self.known[mark])
        if free_rows := [row for row in ROWS if row not in self.rows]:
            self.rows.insert(self.rng.randint(0, len(self.rows)), self.rng.choice(free_rows))

    def delete(self):
        for members in (self.claims, self.rows):
            if len(members) > 1:
                members.remove(self.rng.choice(members))

    def reorder(self):
        self.rng.shuffle(self.claims)
        self.rng.shuffle(self.rows)

    def reword(self):
        claim = self.rng.choice(self.claims)
        words = claim.wordings[-1].split()
        for _ in range(self.rng.randint(1, 3)):
            words[self.rng.randrange(len(words))] = f"{self.rng.choice(WORDS)}y"
        claim.wordings.append(" ".join(words))

    def text(self):
        lines = [f"---\npaper: LIT-7\ndate: {self.date}\ndepth: full\n---\n## Claims\n"]
        lines.append("| # | claim | strength |\n|---|---|---|")
        for number, claim in enumerate(self.claims, start=1):
            lines.append(f"| {number if self.is_numbered else ''} | {claim.wordings[-1]} | weak |")
        lines.append("\n## Bearings\n")
        lines += [f"Row {row}: it is about this.\n" for row in self.rows]
        return "\n".join(lines)


def live(folder, key):
    return [item for item in folder.json("show", "NOTE-1")[key] if item["live"]]


def add_something(folder, source, marks):
    """Notes in `marks` which of the source's claims the changed claim is."""
    rng = source.rng
    wanted = rng.choice(source.claims)
    statements = {claim["statement"]: claim["id"] for claim in live(folder, "claims")}
    ref = statements[wanted.wordings[-1]]
    marks[ref] = wanted.mark
    bearing = rng.choice(live(folder, "bearings"))
    additions = [
        ["set", f"{ref}.quote", wanted.mark],
        ["correct", ref, *WHY],
        ["new", "part", "ROW-1", "--statement", wanted.mark, "--rests-on", ref],
        ["set", f"LIT-7.sections.{wanted.mark}", f"See {ref}."],
        ["new", "erratum", "NOTE-1", "--rests-on", ref],
        ["signoff", ref],
    ]
    folder.ok(*rng.choice(additions))
    if bearing["role"] == "related":
        folder.ok("correct", f"{bearing['id']}.role", "--now", "owns", *WHY)
        folder.ok("correct", f"{bearing['id']}.rests_on", "--add", ref, *WHY)


def update(folder, source, marks):
    """Imports the source, and answers whatever the import asks as its writer would."""
    for _ in range(10):
        before = folder.files()
        asked = problems(import_file(folder, "moss.md", source.text(), "--update"))
        if not asked:
            return
        if "not clear" in asked[0]:
            assert folder.files() == before
        call = re.findall(r"record (correct NOTE-1\.\w+ --kind withdrawal --why \S+\")", asked[0])[
            0
        ]
        ref = call.split()[1]
        rewording = re.search(r"If it is, run `record (.+?)`", asked[0])
        meant = source.known.get(marks.get(ref))
        if rewording and meant and meant.wordings[-1] in shlex.split(rewording[1]):
            call = rewording[1]
        folder.ok(*shlex.split(call))
    pytest.fail(f"the import still says: {asked}")


@pytest.mark.parametrize("seed", seeds(usual=2, long=12))
def test_additions_stay_with_their_items_through_updates(empty, seed):
    rng = random.Random(seed)
    source = Source(rng, is_numbered=seed % 2 == 0, date="2026-03-05" if seed % 4 != 1 else TODAY)
    empty.append("record.yaml", "contributors: {ana: {name: Ana, email: test@example.org}}\n")
    empty.add({"id": "LIT-7", "date": "2026-03-01", "title": "Moss"})
    for row in ROWS:
        empty.add({"id": f"ROW-{row}", "date": "2026-03-01", "title": "Idea", "verdict": "open"})
    empty.commit()
    for _ in range(4):
        source.insert()
    marks = {}
    update(empty, source, marks)

    for _ in range(3):
        add_something(empty, source, marks)
        empty.commit()
        rows_before = {bearing["id"]: bearing["row"] for bearing in live(empty, "bearings")}
        for change in rng.choices(
            [source.insert, source.delete, source.reorder, source.reword], k=3
        ):
            change()

        update(empty, source, marks)

        note = empty.json("show", "NOTE-1")
        statements = {claim["id"]: claim["statement"] for claim in note["claims"]}
        for ref, mark in marks.items():
            assert statements[ref] in source.known[mark].wordings
        for bearing in note["bearings"]:
            assert bearing["row"] == rows_before.get(bearing["id"], bearing["row"])
        standing = [claim["statement"] for claim in note["claims"] if claim["live"]]
        assert sorted(standing) == sorted(claim.wordings[-1] for claim in source.claims)
        assert len([bearing for bearing in note["bearings"] if bearing["live"]]) == len(source.rows)
        assert empty.silent() == []
