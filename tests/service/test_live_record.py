"""A live record follows the disk and an editor's text, and takes its date from a clock."""

import pytest
from support import NOTE

from record import RecordError
from record.engine import loader
from record.service import checking, editing
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.query import query_named
from record.service.transactions import WriteOptions

NOTE_PATH = "notes/NOTE-4.yaml"


@pytest.fixture
def live(moss):
    return LiveRecord.open(moss.root / "notes")


def first_claim(live):
    query = query_named("show")
    answer = query.ask(Service(live), query.request_from({"id": "NOTE-4.C1"}))
    return answer.json()["statement"]


def rules_broken(live):
    report = checking.validate(Service(live), checking.Validate())
    return {finding.rule for finding in report.findings if finding.severity == "error"}


def test_a_file_changed_on_disk_is_seen_by_the_next_query(moss, live):
    assert "twenty" in first_claim(live)
    moss.replace("NOTE-4", "twenty", "twelve")
    assert "twelve" in first_claim(live)


def test_a_file_removed_and_put_back_is_followed(moss, live):
    assert rules_broken(live) == set()
    work = moss.read("LIT-7")
    moss.path("LIT-7").unlink()
    assert rules_broken(live) != set()
    moss.add(work)
    assert rules_broken(live) == set()


def test_a_change_to_the_settings_is_followed(moss, live):
    live.follow_disk()
    moss.append("record.yaml", "title: Roofs\n")
    assert live.follow_disk().settings.title == "Roofs"


def test_nothing_is_loaded_again_while_no_file_changes(live):
    assert live.follow_disk() is live.follow_disk()


def test_unsaved_text_hides_the_file_until_it_is_dropped(moss, live):
    live.set_unsaved(NOTE_PATH, NOTE.replace("twenty", "twelve"))
    moss.replace("NOTE-4", "twenty", "thirty")
    assert "twelve" in first_claim(live)
    assert "twelve" in live.text(NOTE_PATH)

    live.drop_unsaved(NOTE_PATH)
    assert "thirty" in first_claim(live)


def test_unsaved_text_outlasts_a_change_to_the_settings(moss, live):
    live.set_unsaved(NOTE_PATH, NOTE.replace("twenty", "twelve"))
    moss.append("record.yaml", "title: Roofs\n")
    assert "twelve" in first_claim(live)


def test_a_write_never_saves_an_editors_text(moss, live):
    live.set_unsaved(NOTE_PATH, NOTE.replace("twenty", "twelve"))
    editing.set_field(Service(live), editing.Set("NOTE-4.tags", add=["roofs"]), WriteOptions())
    assert "roofs" in moss.read("NOTE-4")
    assert "twelve" not in moss.read("NOTE-4")


def test_text_typed_over_a_dangling_link_goes_when_it_is_dropped(moss, live):
    path = "notes/NOTE-5.yaml"
    (moss.root / path).symlink_to("gone.yaml")
    live.set_unsaved(path, NOTE.replace("NOTE-4", "NOTE-5"))
    assert "NOTE-5" in live.snapshot.outlines

    live.drop_unsaved(path)

    assert live.snapshot.files[path].digest == ""
    assert rules_broken(live) == {"yaml"}


def test_writes_follow_the_disk_without_loading_the_record_again(moss, live, monkeypatch):
    service = Service(live)
    live.follow_disk()
    monkeypatch.delattr(loader, "scan")

    editing.set_field(service, editing.Set("NOTE-4.tags", add=["roofs"]), WriteOptions())
    moss.replace("NOTE-4", "twenty", "twelve")
    editing.set_field(service, editing.Set("NOTE-4.tags", add=["rain"]), WriteOptions())

    assert moss.entries()["NOTE-4"]["tags"] == ["roofs", "rain"]
    assert "twelve" in first_claim(live)


def test_a_dry_run_or_a_refused_write_leaves_no_trace_in_the_live_record(live):
    service = Service(live)
    files = {path: source.digest for path, source in live.follow_disk().files.items()}

    editing.add_new(service, editing.New("work"), WriteOptions(dry_run=True))
    same_key = editing.New("work", values={"title": "Turf", "key": "vale2019water"}, ready=True)
    with pytest.raises(RecordError, match="would add an error"):
        editing.add_new(service, same_key, WriteOptions())

    assert {path: source.digest for path, source in live.follow_disk().files.items()} == files


def test_each_write_is_dated_by_the_clock_as_it_then_stands(moss):
    calendar = {"today": "2026-04-01"}
    service = Service(LiveRecord.open(moss.root, clock=lambda: calendar["today"]))
    request = editing.New("work", values={"title": "Turf"}, ready=True)

    first = editing.add_new(service, request, WriteOptions())
    calendar["today"] = "2026-04-02"
    second = editing.add_new(service, request, WriteOptions())

    entries = moss.entries()
    assert entries[first.outcome.id]["date"] == "2026-04-01"
    assert entries[second.outcome.id]["date"] == "2026-04-02"


def test_the_clock_decides_which_dates_a_commit_has_in_the_future(moss):
    def rules_on(day):
        service = Service(LiveRecord.open(moss.root, clock=lambda: day))
        report = checking.validate(service, checking.Validate(staged=True))
        return {finding.rule for finding in report.findings}

    moss.commit()
    assert "future-date" in rules_on("2026-01-01")
    assert "future-date" not in rules_on("2026-06-01")
