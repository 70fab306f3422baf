"""`record render`, in each of its formats."""

import pytest
from support import NOTE, ROW

from record.engine.loader import load
from record.model.errors import RecordError
from record.render.documents import render_rows
from record.render.formats import FORMATS, Format


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json", "latex", "pandoc"])
def test_row_12_shows_its_corrections_and_a_past_date_undoes_them(example, form):
    today = example.ok("render", "--row", "12", "--format", form).out
    for words in ("2026-09-29", "NOTE-308", "2026-10-14", "NOTE-780", "uncited-prior-art"):
        assert words in today
    past = example.ok("render", "--row", "12", "--as-of", "2026-10-01", "--format", form).out
    assert "NOTE-306.K1" in past
    assert "try to estimate it" in " ".join(past.split())
    assert "2026-10-14" not in past
    assert "NOTE-780" not in past


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_renders_the_map_several_rows_and_a_note(example, form):
    for arguments in ([], ["--row", "12", "--row", "13"]):
        output = example.ok("render", *arguments, "--format", form).out
        assert "ROW-12" in output
        assert "ROW-13" in output
    assert "NOTE-306.C7" in example.ok("render", "--note", "NOTE-306", "--format", form).out


def test_a_new_format_needs_only_its_declaration_and_a_template(moss, monkeypatch):
    monkeypatch.setitem(FORMATS, "org", Format("org", ".org", "record.render.writer:Writer"))

    def rendered():
        text, _ = render_rows(load(moss.root), None, "org", wording=False, standalone="")
        return text

    with pytest.raises(RecordError, match=r"has no template; write templates/map\.org\.j2"):
        rendered()
    moss.write("templates/map.org.j2", "* {{ rows[0].title | inline }}")
    assert rendered() == "* Moss as a roof sponge"


def test_a_record_with_errors_renders_but_does_not_pass_for_whole(moss):
    moss.write("NOTE-4", NOTE + "\tbroken")
    result = moss.run("render", "--row", "12")
    assert result.code == 1
    assert "ROW-12" in result.out
    assert "notes/NOTE-4.yaml" in result.err


def test_output_never_overwrites_an_entry(moss):
    assert moss.run("render", "-o", "notes/ROW-12.yaml").code == 2
    assert moss.read("ROW-12") == ROW


def test_the_ending_of_the_output_file_chooses_the_format(moss):
    moss.ok("render", "-o", "map.html")
    assert moss.read("map.html").startswith("<!doctype html>")
