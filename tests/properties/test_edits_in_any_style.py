"""Operations change only what they must, in whatever style of YAML a file is written."""

import os
import random
import re

import pytest
import yaml
from generate import in_some_style, random_record, sentence
from rapidfuzz.distance import LCSseq
from support import WHY, long_run

pytestmark = long_run

DATED_WHY = (*WHY, "--date", "2026-04-10")
# Texts that YAML would misread if they were written plainly.
AWKWARD_TEXTS = ["No", "1.10", "a\tb", "null", "\x07 \u2028!"]


def decoded(data):
    return data.decode("utf-16" if b"\0" in data else "utf-8")


def comments_in(text):
    return sorted(re.findall(r"# comment \d+", text))


@pytest.mark.parametrize("seed", range(80))
def test_a_correction_in_any_style_leaves_every_other_byte_alone(empty, seed):
    rng = random.Random(seed)
    entries = random_record(seed, size=2)
    words = sentence(rng, 6).split()
    words.insert(rng.randint(0, 5), "OLDWORD")
    entries["NOTE-1"]["claims"][0]["statement"] = " ".join(words)
    empty.add(*entries.values())
    empty.write("NOTE-1", in_some_style(entries["NOTE-1"], rng))
    before = empty.files()

    empty.ok("correct", "NOTE-1.C1", "--was", "OLDWORD", "--now", "replacement", *DATED_WHY)
    after = empty.files()
    old = decoded(before.pop("NOTE-1.yaml")).replace("OLDWORD", "replacement")
    new = decoded(after.pop("NOTE-1.yaml"))
    unchanged_start = os.path.commonprefix([old, new])  # noqa: RUF071
    assert new.endswith(old.removeprefix(unchanged_start)), "all else must be one insertion"
    assert after == before


@pytest.mark.parametrize("seed", range(80))
def test_any_value_written_in_any_style_reads_back_and_comments_stay(empty, seed):
    rng = random.Random(seed)
    entries = random_record(seed, size=2)
    empty.add(*entries.values())
    before = empty.write("ROW-1", in_some_style(entries["ROW-1"], rng)).read_bytes()
    text = rng.choice([sentence(rng), f"{sentence(rng)}\n\n- {sentence(rng)}", *AWKWARD_TEXTS])
    cites = rng.choice([[], ["LIT-1", "LIT-2"], ["LIT-2", "LIT-1"]])

    empty.ok("correct", "ROW-1.P1.statement", "--now", text, *DATED_WHY)
    empty.ok("correct", "ROW-1.summary", "--now", text, *DATED_WHY)
    empty.ok("correct", "ROW-1.P2.cites", "--now", ", ".join(cites), *DATED_WHY)
    after = empty.path("ROW-1").read_bytes()
    row = yaml.safe_load(after)
    assert row["parts"][0]["statement"] == text
    assert row["summary"] == text
    assert row["parts"][1].get("cites", []) == cites

    new = decoded(after)
    assert comments_in(new) == comments_in(decoded(before))
    assert after[:2] == before[:2], "a byte order mark must stay"
    assert new.count("\r\n") in (0, new.count("\n")), "line ends must not be mixed"


@pytest.mark.parametrize("seed", range(20))
def test_renaming_there_and_back_only_adds_an_alias(empty, seed):
    rng = random.Random(seed)
    for name, entry in random_record(seed, size=3).items():
        empty.write(name, in_some_style(entry, rng))
    before = empty.files()
    name = rng.choice(["LIT-1", "NOTE-1", "ROW-1"])

    empty.ok("rename", name, "77")
    for entry in empty.entries().values():
        entry.pop("aliases", None)
        assert not re.search(rf"{name}\b", str(entry))

    empty.ok("rename", name.replace("1", "77"), name)
    after = empty.files()
    old = before.pop(f"{name}.yaml")
    new = after.pop(f"{name}.yaml")
    assert LCSseq.similarity(old, new) == len(old), "every old byte must stay"
    assert after == before
