"""`record combine`, and what the guard knows of it."""

from shlex import split

import pytest
from support import NOTE, WHY

PREPRINT = """\
id: LIT-3
date: 2026-03-01
title: Storing water in cushion mosses
authors: ["Vale, Ines", Bo de la Torre]
published: 2018
doi: 10.5555/moss.7
key: vale18
summary: The preprint.  # from arXiv
tags: [moss]
notices: [{id: N1, date: 2026-04-01, kind: concern}]
"""


@pytest.fixture
def duplicated(moss):
    """A record with two entries for one work, each with a notice and a reading."""
    moss.add(PREPRINT)
    moss.append("LIT-7", "summary: The article.\n")
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-04-02, kind: erratum}]\n")
    moss.add(NOTE.replace("NOTE-4", "NOTE-5").replace("LIT-7", "LIT-3"))
    moss.ok(*split("correct LIT-3.title --was Storing --now Holding --date 2026-04-03"), *WHY)
    moss.ok(*split("review NOTE-5 --of LIT-3.N1 --why 'See LIT-3.N1.' --date 2026-04-04"))
    return moss.commit()


def test_a_finding_about_a_duplicate_work_offers_to_combine_it(duplicated):
    messages = [finding["message"] for finding in duplicated.findings()]
    assert any(message.endswith("record combine LIT-7 LIT-3") for message in messages)


def test_combining_two_works_loses_nothing(duplicated):
    duplicated.ok("combine", "vale18", "LIT-7")
    work = duplicated.json("show", "LIT-3")
    assert work["id"] == "LIT-7"
    assert work["published"] == "2018"
    assert work["marks"] == ["concern"]
    assert work["tags"] == ["moss"]
    for words in ("The preprint.", "The article.", "# from arXiv", "Holding water", "Storing"):
        assert words in duplicated.read("LIT-7")
    assert duplicated.json("show", "NOTE-5")["reviews"][0]["of"] == "LIT-7.N2"
    assert not duplicated.path("LIT-3").exists()
    assert duplicated.errors() == []


def test_the_guard_passes_a_combination_and_still_protects_what_came_along(duplicated):
    duplicated.ok("combine", "LIT-3", "LIT-7")
    assert duplicated.silent() == []
    duplicated.replace("LIT-7", "kind: concern", "kind: erratum")
    assert duplicated.silent() != []


def test_the_citation_keys_of_both_combined_works_keep_working(duplicated):
    duplicated.ok("combine", "LIT-3", "LIT-7")
    duplicated.write("paper.tex", "\\cite{vale18} \\cite{vale2019water} \\cite{nobody99}\n")
    report = duplicated.run("manuscript", "paper.tex").out
    (unknown,) = [line for line in report.splitlines() if "unknown-citation" in line]
    assert "nobody99" in unknown
    bibliography = duplicated.ok("export").out
    assert "{vale18," in bibliography
    assert "{vale2019water," in bibliography
    assert duplicated.json("show", "vale18")["id"] == "LIT-7"


def test_an_alias_alone_does_not_excuse_removing_a_work(duplicated):
    duplicated.path("LIT-3").unlink()
    duplicated.append("LIT-7", "aliases: [LIT-3]\n")
    assert duplicated.silent() != []
