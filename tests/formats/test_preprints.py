"""A preprint and its published version, imported as one work."""

import pytest

PREPRINT = """\
@article{early, author={Ana Orsk}, title={Moss Nets}, journal={CoRR}, volume={abs/1901.00001},
  year={2019}, eprinttype={arXiv}, eprint={1901.00001}}
"""
PUBLISHED = """\
@inproceedings{late, author={Ana Orsk}, title={Moss Nets}, booktitle={Roof Learning}, year={2021},
  pages={1--9}, doi={10.5555/moss.19}, eprinttype={arXiv}, eprint={1901.00001}}
"""


@pytest.mark.parametrize(
    "imports",
    [
        pytest.param([PREPRINT + PUBLISHED], id="preprint first"),
        pytest.param([PUBLISHED + PREPRINT], id="published first"),
        pytest.param([PREPRINT, PUBLISHED], id="in two imports"),
    ],
)
def test_a_work_is_dated_by_its_preprint_and_cited_as_published(empty, imports):
    for text in imports:
        empty.ok("import", empty.write("in.bib", text))
    work = empty.json("show", "LIT-1")
    expected = {
        "published": "2019",
        "venue_date": "2021",
        "type": "paper-conference",
        "venue": "Roof Learning",
        "volume": "",
        "pages": "1–9",
    }
    assert {field: work[field] for field in expected} == expected

    # The work is exported under each of its two keys.
    bibtex = empty.ok("export").out
    assert bibtex.count("@inproceedings{") == 2
    assert bibtex.count("year = {2021}") == 2
    assert " volume" not in bibtex


def test_a_preprint_that_is_imported_later_is_reported_and_changes_no_date(empty):
    empty.ok("import", empty.write("in.bib", PUBLISHED))
    result = empty.run("import", empty.write("in.bib", PREPRINT))
    # The work was filed today, so its date needs no correction.
    assert "record set LIT-1.published 2019" in result.out + result.err
    work = empty.json("show", "LIT-1")
    assert work["published"] == "2021"
    assert work["volume"] == ""
