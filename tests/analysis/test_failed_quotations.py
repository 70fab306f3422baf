"""Which quotations have failed, and that all which is remembered follows the paper."""

import pytest

from record.analysis.quotations import has_failed
from record.engine.loader import load
from record.history.past import as_of
from record.papers import pages
from record.service.live import LiveRecord
from record.site.preview import Preview

CLAIM = "NOTE-4.C1"
RIGHT = "The cushions held twelve times their mass."
WRONG = "The cushions held eleven times their mass."


@pytest.fixture
def quoting(moss):
    moss.append("LIT-7", "file: moss.txt\n")
    moss.replace("NOTE-4", "    support:", "    quote: held twelve times\n    support:")
    return moss


@pytest.mark.parametrize(
    ("paper", "fails"), [(RIGHT, False), (WRONG, True), ("", False), (None, False)]
)
def test_a_quotation_fails_only_in_a_paper_that_could_be_read(quoting, paper, fails):
    if paper is not None:
        quoting.write("moss.txt", paper)
    assert has_failed(load(quoting.root), CLAIM) == fails


@pytest.mark.parametrize(
    ("subject", "fails"), [("", False), (" C1", False), (" LIT-7", False), (" B1", True)]
)
def test_an_allowed_quotation_has_not_failed(quoting, subject, fails):
    quoting.write("moss.txt", WRONG)
    quoting.append("NOTE-4", f"allow: {{quote-not-found{subject}: From the printed copy.}}\n")
    assert has_failed(load(quoting.root), CLAIM) == fails


def test_no_quotation_has_failed_on_a_past_day(quoting):
    quoting.write("moss.txt", WRONG)
    assert not has_failed(as_of(load(quoting.root), "2026-04-01"), CLAIM)


def test_marks_and_cached_findings_follow_a_paper_that_appears_changes_and_goes(quoting):
    live = LiveRecord(quoting.root)
    for paper in (None, WRONG, RIGHT, WRONG, None, RIGHT):
        quoting.path("moss.txt").unlink(missing_ok=True)
        if paper:
            quoting.write("moss.txt", paper)
        assert has_failed(live.follow_disk(), CLAIM) == (paper == WRONG)
        for _ in range(2):
            assert ("quote-not-found" in quoting.rules()) == (paper != RIGHT)


def test_a_paper_is_opened_only_for_a_quotation_that_changed(quoting, monkeypatch):
    opened = []

    paper_in = pages.paper_in

    def watched(path, cache):
        opened.append(path.name)
        return paper_in(path, cache)

    monkeypatch.setattr(pages, "paper_in", watched)
    # The file would otherwise get another version when it settles, in the middle of the test.
    monkeypatch.setattr("record.store.files._SETTLED_NS", 0)
    quoting.write("moss.txt", RIGHT)
    quoting.rules()
    quoting.replace("NOTE-4", "Table 2", "Table 3")
    quoting.rules()
    assert opened == ["moss.txt"]
    quoting.replace("NOTE-4", "held twelve", "held ten")
    assert quoting.rules() == ["quote-not-found"]
    assert opened == ["moss.txt", "moss.txt"]


def test_built_and_served_pages_follow_a_paper_that_appears_changes_and_goes(quoting, tmp_path):
    served = tmp_path / "served"
    served.mkdir()
    preview = Preview(quoting.root, served, drafts=False)
    for paper in (None, WRONG, RIGHT, WRONG, None):
        quoting.path("moss.txt").unlink(missing_ok=True)
        if paper:
            quoting.write("moss.txt", paper)
        quoting.ok("site")
        preview.follow(["moss.txt"])
        for page in (quoting.read("_site/NOTE-4.html"), preview.read("NOTE-4.html").decode()):
            assert ("quote-not-found" in page) == (paper == WRONG)
