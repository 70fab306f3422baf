"""Walking down the dependency graph and walking up it agree, on random records."""

import pytest
from generate import DRAWN_KINDS, drawn_theories, random_record
from support import seeds

from record.analysis.dependencies import all_beneath, impact
from record.analysis.edges import Reason, contents, dependencies_of, dependents_in
from record.analysis.standing import is_evidence
from record.engine.loader import load


@pytest.fixture(params=seeds(usual=10, long=100))
def record(request, empty, monkeypatch):
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    empty.write("record.yaml", DRAWN_KINDS)
    empty.add(*random_record(request.param).values(), *drawn_theories(request.param))
    return load(empty.root)


def everything_in(record):
    refs = []
    for entry in record.ids_of():
        refs += contents(record, entry)
    return refs


def test_every_edge_is_found_from_both_of_its_ends(record):
    downward = set()
    for ref in everything_in(record):
        downward.update(dependencies_of(record, ref))
    upward = set()
    for entry in record.ids_of():
        upward.update(dependents_in(record, entry).edges())

    assert downward == upward
    assert {edge.reason for edge in downward} == set(Reason)


def test_one_thing_lies_beneath_another_just_when_its_impact_reaches_the_other(record):
    # A whole note or row also stands for its contents, so only single things are compared.
    single_kinds = ("work", "claim", "bearing", "part")
    refs = [
        ref
        for ref in everything_in(record)
        if record.kind_name(ref) in single_kinds and is_evidence(record, ref)
    ]
    walking_down = set()
    walking_up = set()
    for ref in refs:
        for ground in all_beneath(record, ref).intersection(refs) - {ref}:
            walking_down.add((ref, ground))
        for dependent in impact(record, ref).keys() & refs:
            walking_up.add((dependent, ref))

    assert walking_down == walking_up
    assert walking_down
