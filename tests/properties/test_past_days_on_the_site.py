"""On any day, the step that a row's page offers for it is that day's `render --as-of`."""

import random
import re

import pytest
from generate import random_record, sentence
from samples import text_of
from sites import built, dead_links, files_matching
from support import long_run

pytestmark = long_run

# What the site adds to a document of the row.
SITE_ONLY = re.compile(
    r'(?s)<nav class="steps".*?</nav>|<aside class="differences".*?</aside>|<svg.*?</svg>'
    r'|<details class="legend">.*?</details>|<a class="before".*?</a>'
    r'|<div class="[^"]*story.*?</div>|<h2>(Corrections of wording|Pointed at by).*'
)
# The file and the day of a step.
STEP = re.compile(r'href="([^"]+)#days"[^>]*>(\d{4}-\d\d-\d\d)')


def words_of_row(page, row):
    body = re.search(f'(?s)<header id="{row}".*?(?=</article>|</main>)', page)[0]
    text = text_of(SITE_ONLY.sub("", body).replace("<", " <"))
    return re.findall(r"\w+|\S", text)


def some_command(rng, entries):
    """Many of these change a row only from afar."""
    note = f"NOTE-{rng.randint(1, 6)}"
    work = f"LIT-{rng.randint(1, 6)}"
    reason = ["--kind", rng.choice(["error", "wording"]), "--why", "So."]
    return rng.choice(
        [
            ["correct", f"{work}.published", "--now", rng.randint(1990, 2020), *reason],
            ["correct", f"{work}.title", "--now", sentence(rng), *reason],
            ["correct", f"{note}.C1", "--now", sentence(rng), *reason],
            ["correct", f"{note}.B1.row", "--now", rng.randint(1, 3), *reason],
            ["signoff", rng.choice(list(entries)), "--by", "ines"],
        ]
    )


def record_with_a_past(folder, seed):
    """Returns the days on which anything happened."""
    rng = random.Random(seed)
    folder.append("record.yaml", "contributors: {ines: {}, scribe: {agent: true}}\n")
    entries = random_record(seed, size=6)
    days = [f"2026-03-{number:02}" for number in range(1, 10)]
    for entry in entries.values():
        entry["by"] = rng.choice(["ines", "ines", "scribe"])
    folder.add(*entries.values())

    for number in range(1, 7):
        day = f"2026-04-{number:02}"
        command = some_command(rng, entries)
        stale = sorted(folder.stale())
        if stale and number % 2:
            cause, ref = rng.choice(stale)
            command = ["review", ref, "--of", cause, "--why", "It holds."]
        if folder.run(*command, "--by", "ines", "--date", day).code == 0:
            days.append(day)
    assert days[-1].startswith("2026-04")
    return days


@pytest.mark.parametrize("seed", range(5))
def test_the_step_that_covers_a_day_reads_as_the_row_rendered_as_of_that_day(empty, seed):
    days = record_with_a_past(empty, seed)
    site = built(empty)
    assert dead_links(site) == []
    assert files_matching(site, r"record (review|correct|set|new|next|signoff) ") == []
    for day in days:
        document = empty.ok("render", "--as-of", day, "--format", "html").out
        for row in ("ROW-1", "ROW-2", "ROW-3"):
            steps = STEP.findall(site[f"{row}.html"])
            files = [file for file, step_day in steps if step_day <= day]
            if files:
                assert words_of_row(site[files[-1]], row) == words_of_row(document, row), (row, day)
            else:
                assert day < empty.entries()[row]["date"]
