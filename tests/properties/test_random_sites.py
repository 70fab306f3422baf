"""The sites of random records."""

import random
import re
import shutil

import pytest
from generate import random_record, sentence
from samples import text_of
from sites import built, dead_links
from support import seeds


def random_command(rng, turn):
    """An edit that may change pages other than that of the entry that it edits."""
    note = f"NOTE-{rng.randint(1, 5)}"
    work = f"LIT-{rng.randint(1, 5)}"
    row = f"ROW-{rng.randint(1, 2)}"
    kind = rng.choice(["error", "wording", "update"])
    reason = ["--kind", kind, "--why", f"See LIT-later and {work}."]
    commands = [
        ["correct", f"{note}.C1", "--now", sentence(rng), *reason],
        ["correct", f"{work}.title", "--now", sentence(rng), *reason],
        ["correct", f"{note}.work", "--now", work, *reason],
        ["correct", f"{row}.P1.cites", "--now", work, *reason],
        ["correct", f"{note}.depth", "--now", "skim", *reason],
        ["correct", f"{note}.B1.role", "--now", "absent", *reason],
        ["correct", note, "--kind", "withdrawal", "--why", "So."],
        ["correct", f"{row}.title", "--now", f"On {note}", *reason],
        ["rename", work, f"LIT-{turn + 10}"],
        ["rename", work, "LIT-later"],
        ["new", "note", "--work", work],
    ]
    return rng.choice(commands), work


@pytest.mark.parametrize("seed", seeds(usual=1, long=8))
def test_a_rebuild_gives_what_a_fresh_build_does(empty, seed):
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    built(empty)
    exit_codes = []
    for turn in range(6):
        command, work = random_command(rng, turn)
        exit_codes.append(empty.run(*command).code)
        if rng.random() < 0.3:
            new_work = {"id": f"LIT-{turn + 20}", "date": "2026-03-01", "title": "New"}
            empty.add(new_work | {"cites": work, "tags": ["A"]})
        shutil.rmtree(empty.path("fresh"), ignore_errors=True)
        fresh = built(empty, into="fresh")
        assert built(empty) == fresh
        assert dead_links(fresh) == []
    assert 0 in exit_codes, "every edit was refused"


def words_of_row(page):
    """A row's page without its header, and without the lists that only the latest page has."""
    body = re.search(r"(?s)<h2>.*?(?=<h2>The citation graph|<h2>Pointed at|</main>)", page)
    return text_of(body[0]).split()


@pytest.mark.parametrize("seed", seeds(usual=1, long=8))
def test_a_rows_step_to_a_date_shows_what_the_whole_record_of_that_date_does(empty, seed):
    empty.add(*random_record(seed, size=8).values())
    # Not every record has this bearing. Where one does, it moves to another row.
    reason = ["--kind", "error", "--why", "So.", "--date", "2026-03-10"]
    empty.run("correct", "NOTE-1.B1.row", "--now", "4", *reason)

    pages_by_day = {}
    for name, page in built(empty).items():
        step = re.fullmatch(r"(.*)-on\.(.*)\.html", name)
        if step:
            row, day = step.groups()
            pages_by_day.setdefault(day, {})[row] = page
    assert pages_by_day
    for day, pages in pages_by_day.items():
        past_site = built(empty, "--as-of", day)
        for row, page in pages.items():
            assert words_of_row(page) == words_of_row(past_site[f"{row}.html"]), (row, day)
