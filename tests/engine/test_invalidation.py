"""What is saved between runs is reused where it is still true, and nowhere else."""

import os

from caching import (
    assert_the_cache_changes_nothing,
    site_files,
    trust_file_times_at_once,
    uncached,
)
from pdfs import pdf
from support import Folder

from benchmarks.reference import write_record
from record.engine import outlines


def test_a_change_of_declared_kinds_reaches_cached_findings(moss):
    moss.write("THEORY-1", "id: THEORY-1\ndate: 2026-03-01\ntitle: Sponges\n")
    for kinds, rules in (
        ("{}", ["schema"]),
        ("{THEORY: {}}", []),
        ("{THEORY: {fields: {size: {required: true}}}}", ["schema"]),
        ("{}", ["schema"]),
    ):
        moss.write("record.yaml", f"kinds: {kinds}\n")
        assert moss.rules() == rules
        assert uncached(moss, Folder.rules) == rules


def test_a_change_of_a_paper_reaches_cached_findings_and_pages(moss, monkeypatch):
    trust_file_times_at_once(monkeypatch)
    moss.append("LIT-7", "file: paper.pdf\n")
    moss.replace("NOTE-4", "    support:", "    quote: twenty times\n    support:")
    for text, rules in (
        ("twenty times", []),
        ("twelve times", ["quote-not-found"]),
        ("twenty times", []),
    ):
        paper = moss.write("paper.pdf", pdf(([text], [])))
        os.utime(paper, ns=(1, 1))
        assert moss.rules() == rules
        assert_the_cache_changes_nothing(moss, site_files)


def test_a_change_of_a_linked_template_reaches_cached_pages(moss):
    moss.write("theme/site.css", "body { color: blue; }")
    moss.path("templates").mkdir()
    moss.path("templates/site").symlink_to("../theme")
    moss.path("theme/loop").symlink_to("../templates")
    assert b"color: blue" in site_files(moss)["style.css"]
    moss.write("theme/site.css", "body { color: plum; }")
    assert b"color: plum" in site_files(moss)["style.css"]


def test_the_hook_parses_only_the_file_that_changed(empty, monkeypatch):
    write_record(empty.root, 80)
    before = empty.commit().findings("--staged")
    empty.replace("notes/readings/NOTE-7.yaml", "claims:", "summary: As LIT-999 says.\nclaims:")
    empty.git("add", "-A")
    parsed = []
    outline_with_findings = outlines.outline_with_findings

    def note_and_summarise(file, registry):
        parsed.append(file.entry.id)
        return outline_with_findings(file, registry)

    monkeypatch.setattr(outlines, "outline_with_findings", note_and_summarise)
    assert len(empty.findings("--staged")) == len(before) + 1
    assert parsed == ["NOTE-7"]


def test_a_second_build_makes_only_the_pages_that_an_edit_touches(moss, monkeypatch):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\n")
    site_files(moss)
    made = []

    def note_as_unchanged(folder, name, text):
        made.append(name)
        return "same"

    monkeypatch.setattr("record.site.folder.Folder.stage", note_as_unchanged)
    moss.replace("NOTE-4", "between shoots", "among shoots")
    site_files(moss)
    assert "NOTE-4.html" in made
    assert "LIT-8.html" not in made
