"""A write can say which version of a thing it was based on."""

import pytest

from record.engine.loader import load
from record.operations.rename import Rename
from record.operations.set import Set
from record.operations.versions import VersionConflict, version_of
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.transactions import WriteOptions, open_batch

REFS = ("NOTE-4", "NOTE-4.C1", "NOTE-4.B1", "NOTE-4.key-insight")


def versions(folder):
    snapshot = load(folder.root)
    return {ref: version_of(snapshot, ref) for ref in REFS}


def run(folder, seen, *operations):
    service = Service(LiveRecord.open(folder.root))
    with open_batch(service, WriteOptions(based_on=seen)) as batch:
        for operation in operations:
            batch.run(operation)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("hold twenty", "hold\n      twenty", set()),
        ("water between", "water\n    between", set()),
        ("# check this", "# checked", set()),
        ("rests_on: [C1]", "rests_on: C1", set()),
        ("twenty", "twelve", {"NOTE-4.C1"}),
        ("role: owns", "role: related", {"NOTE-4.B1"}),
        ("depth: full", "depth: skim", {"NOTE-4"}),
        ("shoots", "leaves", {"NOTE-4", "NOTE-4.key-insight"}),
    ],
)
def test_a_version_changes_only_with_the_values_of_its_own_thing(moss, old, new, changed):
    before = versions(moss)
    moss.replace("NOTE-4", old, new)
    after = versions(moss)
    assert None not in after.values()
    assert {ref for ref in REFS if before[ref] != after[ref]} == changed


def test_what_does_not_exist_has_no_version(moss):
    snapshot = load(moss.root)
    assert version_of(snapshot, "NOTE-4.C9") is None
    assert version_of(snapshot, "NOTE-9") is None


def test_several_writes_in_one_transaction_can_be_based_on_one_version(moss):
    seen = {"NOTE-4.C1": versions(moss)["NOTE-4.C1"]}
    first = Set("NOTE-4.C1.support", "Table 3")
    second = Set("NOTE-4.C1.basis", "Weighed.")
    run(moss, seen, first, second)
    (claim,) = moss.entries()["NOTE-4"]["claims"]
    assert (claim["support"], claim["basis"]) == ("Table 3", "Weighed.")


def test_a_write_based_on_an_older_version_is_refused_and_nothing_is_written(moss):
    seen = {"NOTE-4.C1": versions(moss)["NOTE-4.C1"]}
    moss.ok("set", "NOTE-4.C1.support", "Figure 1")
    before = moss.files()
    with pytest.raises(VersionConflict, match="has changed") as raised:
        run(moss, seen, Set("LIT-7.venue", "Bryology"), Set("NOTE-4.C1.support", "p. 3"))
    assert raised.value.ref == "NOTE-4.C1"
    assert raised.value.current == versions(moss)["NOTE-4.C1"]
    assert moss.files() == before


def test_a_write_based_on_a_thing_that_has_gone_is_refused(moss):
    seen = {"NOTE-4.key-insight": versions(moss)["NOTE-4.key-insight"]}
    moss.ok("set", "NOTE-4.key-insight", "")
    with pytest.raises(VersionConflict, match="has gone") as raised:
        run(moss, seen, Set("NOTE-4.sections.Key insight", "Rewritten."))
    assert raised.value.current is None


def test_a_rename_that_is_based_on_a_version_still_needs_no_contributor(moss):
    moss.append("record.yaml", "contributors: {ines: {}, assistant: {agent: true}}\n")
    seen = {"NOTE-4": versions(moss)["NOTE-4"]}
    run(moss, seen, Rename("NOTE-4", "NOTE-5"))
    assert versions(moss)["NOTE-4"] == seen["NOTE-4"]
    assert moss.path("NOTE-5").exists()
