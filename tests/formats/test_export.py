"""Exporting works, and importing that export again."""

import itertools

import pytest
from samples import AWKWARD_WORK, BIB, CSL, MEDLINE, RIS, real_bibliographies
from support import SHARED, Folder, needs_shared, scaled

FILE_NAMES = {"bibtex": "a.bib", "biblatex": "a.bib", "ris": "a.ris", "csl-json": "a.json"}


def round_trip(folder, form):
    """A new record made from the folder's export, which must export as the same bytes."""
    exported = folder.ok("export", "--format", form).out
    copy = Folder(folder.root.parent / form)
    copy.write("record.yaml", "")
    copy.ok("import", copy.write(FILE_NAMES[form], exported.encode()))
    assert copy.ok("export", "--format", form).out == exported
    return copy


def by_key(works, leaving_out):
    return {
        work["key"]: {field: value for field, value in work.items() if field not in leaving_out}
        for work in works
    }


def shown_works(folder):
    works = [folder.json("show", name) for name in folder.entries()]
    return by_key(works, leaving_out=["id", "date", "origin", "path", "label"])


@pytest.mark.parametrize("form", FILE_NAMES)
def test_importing_an_export_gives_the_same_works(empty, form):
    files = [
        empty.write("a.bib", BIB.encode()),
        empty.write("a.ris", RIS.encode()),
        empty.write("b.ris", MEDLINE.replace("moss.7", "moss.8").encode()),
        empty.write("a.json", CSL.encode()),
    ]
    empty.ok("import", *files)
    empty.add(AWKWARD_WORK)
    assert shown_works(round_trip(empty, form)) == shown_works(empty)


def real_round_trips():
    """Each real bibliography with the formats to try: one of them in turn, or in long runs all."""
    formats = itertools.cycle(FILE_NAMES)
    format_count = scaled(usual=1, long=len(FILE_NAMES))
    for name, _ in real_bibliographies():
        forms = list(itertools.islice(formats, format_count))
        yield pytest.param(name, forms, id=name)


@needs_shared
@pytest.mark.parametrize(("name", "forms"), list(real_round_trips()))
def test_a_real_bibliography_survives_a_round_trip(empty, name, forms):
    empty.run("import", SHARED / "data" / name)
    originals = empty.entries().values()
    assert originals
    for form in forms:
        leaving_out = ["id", "origin"]
        if form == "ris":
            # RIS is for reference managers, which would show a work once for each of its keys.
            leaving_out.append("other_keys")
        copies = round_trip(empty, form).entries().values()
        assert by_key(copies, leaving_out) == by_key(originals, leaving_out), form


@pytest.mark.parametrize("form", ["bibtex", "ris", "csl-json"])
def test_both_dates_of_a_published_preprint_come_back_from_an_export(moss, form):
    moss.append("LIT-7", "venue: Moss\nvenue_date: 2022\n")
    work = round_trip(moss, form).json("show", "LIT-1")
    assert work["published"] == "2019-05"
    assert work["venue_date"] == "2022"


def test_a_rows_bibliography_has_the_keys_that_its_pandoc_text_cites(example):
    items = example.ok("export", "--format", "csl-json", "--row", "13").json
    keys = [item["id"] for item in items]
    assert keys == [
        "bennett2002notes",
        "goldt2016stochastic",
        "landauer1961irreversibility",
        "xu2017information",
    ]
    text = example.ok("render", "--row", "13", "--format", "pandoc").out
    for key in keys:
        assert f"[-@{key}]" in text
