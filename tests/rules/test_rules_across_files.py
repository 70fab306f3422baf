"""The rules that set one file against another, and the settings that change them."""

import datetime

from support import TODAY

from record.rules.run import findings
from record.service.live import LiveRecord


def test_the_example_has_only_the_warnings_that_are_true_of_it(example):
    warnings = [
        (finding["rule"], finding["id"], finding["items"][0]) for finding in example.findings()
    ]
    assert warnings == [
        ("unchecked-evidence", "ROW-12", "NOTE-293.B1"),
        ("unread-source", "ROW-12", "LIT-338"),
        ("uncited-prior-art", "ROW-12.P3", "LIT-324"),
        ("unchecked-evidence", "ROW-13", "NOTE-296.B1"),
        ("verdict-conflict", "ROW-13", "ROW-13.P1"),
    ]
    assert example.run("validate").code == 0
    assert example.run("validate", "--strict").code == 1


def test_a_bearing_on_no_such_part_is_reported_at_its_part(moss):
    moss.replace("NOTE-4", "part: P1", "part: P9")
    (error,) = moss.errors()
    assert (error["rule"], error["line"]) == ("unknown-reference", 18)
    assert "ROW-12.P9" in error["message"]
    assert set(moss.rules()) <= {"unknown-reference", "unsupported-verdict"}


def test_code_maths_addresses_and_unknown_slugs_are_no_mentions(moss):
    prose = "`LIT-91` $LIT-92$ https://example.org/LIT-93 LIT-nothing row 94, and NOTE-4 C1."
    moss.append("LIT-7", f"summary: '{prose}'\n")
    assert moss.findings() == []
    backlinks = moss.json("show", "NOTE-4.C1")["backlinks"]
    assert {"id": "LIT-7", "relation": "mentions", "target": "NOTE-4.C1"} in backlinks


def test_a_foreign_id_is_never_the_local_one(moss):
    moss.replace("NOTE-4", "shoots.", "shoots, as in ANTH-LIT-7.")
    assert moss.rules() == ["unknown-remote"]
    moss.append("record.yaml", "remotes: {ANTH: 'https://example.org/{id}.html'}\n")
    page = moss.ok("render", "--note", "NOTE-4", "--format", "html").out
    assert 'href="https://example.org/LIT-7.html"' in page
    assert moss.json("impact", "LIT-7")["mentions"] == []


def test_an_arxiv_id_and_its_doi_are_one_work_and_either_copy_may_allow_that(empty):
    empty.add("id: LIT-1\ndate: 2026-03-02\ntitle: A\narxiv: 2101.00010v2\n")
    empty.add("id: LIT-2\ndate: 2026-03-02\ntitle: B\ndoi: 10.48550/arXiv.2101.00010\n")
    assert empty.rules() == ["duplicate-work"]
    empty.append("LIT-1", "allow: {duplicate-work: The versions differ.}\n")
    assert empty.rules() == []


def test_a_date_is_in_the_future_from_the_day_after_the_given_tomorrow(moss):
    today = datetime.date.fromisoformat(TODAY)
    tomorrow = today + datetime.timedelta(days=1)
    yesterday = today - datetime.timedelta(days=1)
    moss.replace("NOTE-4", "2026-03-05", tomorrow.isoformat())
    snapshot = LiveRecord(moss.root).snapshot
    assert findings(snapshot, today=TODAY) == []
    (finding,) = findings(snapshot, today=yesterday.isoformat())
    assert (finding.rule, finding.id) == ("future-date", "NOTE-4")


def test_settings_and_allowances_change_a_warning(moss):
    moss.replace("NOTE-4", "full", "skim")
    moss.append("record.yaml", "rules: {unread-source: error}\n")
    assert moss.run("validate").code == 1
    moss.append("ROW-12", "allow: {unread-source LIT-7: Out of print.}\n")
    assert moss.findings() == []
    moss.replace("NOTE-4", "skim", "full")
    assert moss.rules() == ["unused-allow"]
    moss.replace("record.yaml", "unread-source: error", "unused-allow: off")
    assert moss.findings() == []


def test_an_error_and_a_manuscripts_rule_cannot_be_switched_off(moss):
    moss.append("record.yaml", "rules: {schema: off, no-citations: off}\n")
    always_an_error, not_of_the_record = moss.errors()
    assert "schema is always an error" in always_an_error["message"]
    assert "“no-citations” is not a rule" in not_of_the_record["message"]
