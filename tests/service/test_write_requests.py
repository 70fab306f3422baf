"""A write can name the version that it was based on, and a refused request names its field."""

import pytest

from record import RecordError
from record.operations.versions import VersionConflict
from record.service import documents, editing
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.query import query_named
from record.service.transactions import WriteOptions

CORRECTION = editing.MakeCorrections(
    targets=["NOTE-4.C1"], kind="error", why="Misread.", was="dry mass", now="wet mass"
)


@pytest.fixture
def service(moss):
    return Service(LiveRecord.open(moss.root))


def based_on_reading(service, ref):
    query = query_named("show")
    answer = query.ask(service, query.request_from({"id": ref}))
    return WriteOptions(based_on={ref: answer.version_of(ref)})


def test_a_write_based_on_an_older_version_is_refused_and_writes_nothing(moss, service):
    options = based_on_reading(service, "NOTE-4.C1")
    moss.replace("NOTE-4", "twenty", "twelve")
    before = moss.files()

    with pytest.raises(VersionConflict) as refusal:
        editing.correct(service, CORRECTION, options)

    assert refusal.value.ref == "NOTE-4.C1"
    assert moss.files() == before


def test_a_write_goes_through_when_only_another_item_has_changed(moss, service):
    options = based_on_reading(service, "NOTE-4.C1")
    moss.replace("NOTE-4", "measured here", "seen here")

    written = editing.correct(service, CORRECTION, options)

    assert [correction.id for correction in written.outcome.made] == ["NOTE-4.K1"]
    assert "wet mass" in moss.read("NOTE-4")


def test_a_correction_with_no_kind_is_refused_at_that_field(service):
    request = editing.MakeCorrections(targets=["NOTE-4.C1"], now="Another.", why="So.")
    with pytest.raises(RecordError) as refusal:
        editing.correct(service, request, WriteOptions())
    assert refusal.value.field == "kind"


@pytest.mark.parametrize(
    ("request_type", "given", "field"),
    [
        (editing.MakeCorrections, {"targets": ["NOTE-4.C1"], "kind": "error"}, "why"),
        (editing.MakeCorrections, {"from_diff": True, "now": "x"}, "from_diff"),
        (documents.Render, {"rows": ["12"], "note": "4"}, "note"),
        (documents.Graph, {"work": "LIT-7", "format": "dot"}, "work"),
    ],
)
def test_a_request_that_breaks_a_rule_names_the_field_at_fault(request_type, given, field):
    with pytest.raises(RecordError) as refusal:
        request_type(**given)
    assert refusal.value.field == field
