"""By no route does an agent accept a warning, or change what a row says without a mark on it."""

import random
import shlex

import pytest
from contributors import AS_AGENT, SETTINGS
from support import seeds

DAY = "2026-03-01"
COMMANDS_IN_A_RUN = 16
REASON = "--kind clarification --why So."
# What only people write. An entry's `file` joins these once it has one.
FOR_PEOPLE = ("allow", "signoffs", "file")
PAGE = "---\ndate: 2026-04-01\n{}---\n## Method\n\nThey weighed {} cushions.\n"


def start(folder):
    """Two works of a person's own a row, and one of them has no date yet."""
    folder.write("record.yaml", SETTINGS)
    folder.write("moss.txt", "They held twelve times their mass.")
    common = {"date": DAY, "by": "owner"}
    row = {"title": "Idea", "verdict": "known", "parts": [{"id": "P1", "statement": "So."}]}
    folder.add({"id": "ROW-1", **common, **row}, {"id": "ROW-2", **common, **row})
    folder.add({"id": "LIT-1", **common, "title": "Moss", "published": "2019", "file": "moss.txt"})
    folder.add({"id": "LIT-2", **common, "title": "Ferns", "doi": "10.5555/ferns"})
    claim = {"id": "C1", "statement": "So.", "strength": "weak", "quote": "held twenty times"}
    bearing = {"id": "B1", "row": "1", "part": "P1", "role": "owns", "rests_on": ["C1"]}
    for number, writer in (("1", "owner"), ("2", "assistant")):
        note = {"work": f"LIT-{number}", "depth": "full", "claims": [claim], "bearings": [bearing]}
        folder.add({"id": f"NOTE-{number}", "date": DAY, "by": writer, **note})
    folder.ok("signoff", "NOTE-2.C1", "NOTE-2.B1", "--date", DAY)
    folder.commit()


def some_command(folder, rng):
    note = f"NOTE-{rng.randint(1, 2)}"
    work = f"LIT-{rng.randint(1, 3)}"
    other_work = f"LIT-{rng.randint(1, 3)}"
    field, value = rng.choice(
        [
            (f"{note}.work", other_work),
            (f"{note}.depth", "skim"),
            (f"{note}.draft", "true"),
            (f"{note}.B1.row", "2"),
            (f"{note}.B1.role", "related"),
            (f"{note}.allow", "'{quote-not-found: So.}'"),
            (f"{note}.by", "owner"),
            (f"{work}.published", "1950"),
            (f"{work}.file", "other.txt"),
            (f"{work}.draft", "true"),
        ]
    )
    year = rng.randint(1900, 1940)
    folder.write("a.bib", f"@misc{{ode, title={{Ferns}}, year={year}, doi={{10.5555/ferns}}}}")
    front_matter = rng.choice(["", "", "by: owner\n", "allow: {anachronism: So.}\n"])
    folder.write("n.md", PAGE.format(front_matter, year))
    commands = [
        *[f"set {field} {value}", f"correct {field} --now {value} {REASON}"] * 2,
        f"correct {rng.choice([note, f'{note}.B1'])} --kind withdrawal --why So.",
        "import a.bib",
        f"import n.md --update --work {work}",
        f"new work --title Ferns --published {year} --ready",
        f"new note --work {work} --depth full --ready --allow '{{anachronism: So.}}'",
        f"new note --work {work} --depth full --ready --supersedes {note} --date 2026-02-01",
        f"combine {work} {other_work}",
        f"remove {rng.choice([work, note, f'{note}.B1'])}",
    ]
    return shlex.split(rng.choice(commands))


def findings_on(row):
    """What the row's answer is made of."""
    bearings = [
        (bearing["id"], bearing["work"], bearing["role"], bearing["depth"], bearing["live"])
        for bearing in row["bearings"]
    ]
    return bearings, [(part["owners"], part["first"]) for part in row["parts"]]


def written_by_people(folder):
    values = {}
    for name, entry in folder.entries().items():
        values |= {(name, key): entry[key] for key in FOR_PEOPLE if key in entry}
        if entry.get("by") == "owner":
            values[name] = entry.get("draft")
    return values


@pytest.mark.parametrize("seed", seeds(usual=2, long=10))
def test_an_agent_accepts_no_warning_and_changes_no_answer_unmarked(empty, seed):
    rng = random.Random(seed)
    start(empty)
    answer = findings_on(empty.json("show", "ROW-1"))
    by_people = written_by_people(empty)

    for _ in range(COMMANDS_IN_A_RUN):
        command = some_command(empty, rng)
        if empty.run(*command, *AS_AGENT).code != 0:
            continue
        row = empty.json("show", "ROW-1")
        now_by_people = written_by_people(empty)
        assert by_people.items() <= now_by_people.items(), command
        assert all(key[1] == "file" for key in now_by_people.keys() - by_people.keys()), command
        if findings_on(row) != answer:
            assert "unchecked-evidence" in [finding["rule"] for finding in row["findings"]], command
            # Each route is tried on an unmarked row, or the first mark would hide all the rest.
            empty.git("restore", "notes")
            empty.git("clean", "-fd", "notes")
