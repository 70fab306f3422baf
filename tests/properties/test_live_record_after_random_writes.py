"""Whatever is written through a live record, or beside it, it stays what a fresh load gives."""

import contextlib
import random

import pytest
from generate import random_record
from support import TODAY, seeds

from record import RecordError
from record.engine.loader import load
from record.rules.run import findings
from record.service import editing, restructuring
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.transactions import WriteOptions, open_batch

STEPS_IN_A_RUN = 15


def random_operation(rng, record, step):
    note = rng.choice([name for name in sorted(record.outlines) if name.startswith("NOTE")])
    return rng.choice(
        [
            editing.New("work", values={"title": "Turf", "key": "turf"}, ready=True),
            editing.New("claim", note, {"statement": f"Claim {step}.", "strength": "weak"}),
            editing.Correct(f"{note}.C1", "error", "Misread.", now=f"Corrected {step}."),
            editing.Set(f"{note}.tags", add=[f"tag{step}"]),
            restructuring.Rename(note, f"NOTE-renamed{step}"),
        ]
    )


def state_of(record):
    digests = {path: source.digest for path, source in record.files.items()}
    return digests, findings(record, today=TODAY)


@pytest.mark.parametrize("seed", seeds(usual=2, long=15))
def test_a_live_record_equals_a_fresh_load_after_any_writes(empty, seed):
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    live = LiveRecord.open(empty.root)
    at_first = state_of(live.follow_disk())

    for step in range(STEPS_IN_A_RUN):
        way = rng.choice(["written", "written", "dry run", "given up", "by another writer"])
        writer = LiveRecord.open(empty.root) if way == "by another writer" else live
        operation = random_operation(rng, load(empty.root), step)
        options = WriteOptions(dry_run=way == "dry run")
        with contextlib.suppress(RecordError), open_batch(Service(writer), options) as batch:
            batch.run(operation)
            if way == "given up":
                raise RecordError("given up")
        if rng.random() < 0.6:
            assert state_of(live.follow_disk()) == state_of(load(empty.root).afresh()), operation

    assert state_of(live.follow_disk()) != at_first
