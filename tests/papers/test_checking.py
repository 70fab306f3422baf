"""What a reader is told of a quotation, and what is kept from the hook and the site."""

import pytest
from typesetting import typeset

from record.analysis.quotations import has_failed
from record.engine.loader import load
from record.papers import pages

PAGES = (
    ["Zymurgy is not our subject."],
    [
        "Rain fell. Quokkas watched us (Fig. 2). We found no sign that",
        "moss cools roofs in summer. Each plot had 10^8^ spores. Xylem is absent.",
    ],
)


@pytest.fixture
def quoting(moss):
    """Gives NOTE-4.C1 a quotation, to be sought in the pages above."""
    moss.write("a.pdf", typeset(*PAGES))
    moss.append("LIT-7", "file: a.pdf\n")

    def quote(words, support="Table 2"):
        moss.replace("NOTE-4", "support: Table 2", f"support: {support}\n    quote: '{words}'")
        return moss.json("show", "NOTE-4.C1")["quotation"]

    return quote


def test_a_quotation_is_shown_with_its_sentence_and_one_more_on_each_side(moss, quoting):
    quotation = quoting("moss cools roofs")
    assert quotation["before"] == "Quokkas watched us (Fig. 2). We found no sign that"
    assert quotation["after"] == "in summer. Each plot had 10⁸ spores."
    assert "no sign that ⟦moss cools roofs⟧ in" in " ".join(
        moss.ok("show", "NOTE-4.C1").out.split()
    )


def test_a_whole_sentence_has_one_sentence_on_each_side(quoting):
    quotation = quoting("Quokkas watched us (Fig. 2).")
    assert quotation["before"] == "Rain fell."
    assert quotation["after"] == "We found no sign that moss cools roofs in summer."


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("moss cools roofs in summer", "that ⟦moss cools roofs in summer⟧. Each plot"),
        ("Fig. 2", "watched us (⟦Fig. 2⟧). We found"),
        ("us (Fig. 2)", "watched ⟦us (Fig. 2)⟧. We found"),
    ],
)
def test_signs_that_a_quotation_leaves_out_stay_around_it(moss, quoting, words, shown):
    quoting(words)
    assert shown in " ".join(moss.ok("show", "NOTE-4.C1").out.split())


@pytest.mark.parametrize(
    ("support", "is_wrong"),
    [
        ("p. 1", True),
        ("Pages 1, 3 and 5", True),
        ("pp. 1-3", False),
        ("pp. 1 and 2", False),
        ("§1", False),
        ("Table 1, p53 mutants", False),
        ("Table 1 (p 0.03)", False),
    ],
)
def test_a_support_that_names_another_page_is_remarked_on(quoting, support, is_wrong):
    assert ("another page" in quoting("moss cools roofs", support)["remark"]) == is_wrong


def test_a_run_of_pages_may_end_in_a_number_that_is_cut_short(moss, quoting):
    moss.write(
        "a.pdf", typeset(*PAGES, catalogue="/PageLabels << /Nums [0 << /S /D /St 123 >>] >>")
    )
    quotation = quoting("moss cools roofs", "pp. 123-4")
    assert quotation["remark"] == "Found on page 124 of a.pdf."


@pytest.mark.parametrize("power", ["10⁸", "10^8", "$10^{8}$"])
def test_a_power_is_found_however_it_is_typed(moss, quoting, power):
    assert quoting(f"had {power} spores")["found"]
    assert moss.rules() == []


@pytest.mark.parametrize("words", ["had 10⁹ spores", "had 10 spores", "Each plot had 10"])
def test_a_changed_power_fails(quoting, words):
    assert quoting(words)["found"] is False


def test_a_flat_power_is_found_as_it_was_in_the_release_and_can_be_mended(moss, quoting):
    assert quoting("had 108 spores")["found"]
    assert not has_failed(load(moss.root), "NOTE-4.C1")
    [finding] = moss.findings()
    assert "lost an exponent" in finding["message"]
    assert "had 10⁸ spores" in finding["message"].partition("run: record set NOTE-4.C1.quote")[2]


@pytest.mark.parametrize("words", ["moss cools roofs", "no sign that moss heats", "had 108"])
def test_the_site_has_no_more_of_a_paper_than_the_quote(moss, quoting, words):
    quoting(words)
    moss.ok("site")
    files = [path for path in moss.path("_site").rglob("*") if path.is_file()]
    site = b"".join(path.read_bytes() for path in files).decode(errors="replace")
    assert words in site
    for unquoted in ("Zymurgy", "Quokkas", "We found no", "in summer", "spores", "Xylem", "10⁸"):
        assert unquoted not in site


def test_the_hook_reads_only_the_paper_of_a_quotation_that_changed(moss, quoting, monkeypatch):
    # A file would otherwise get another version when it settles, in the middle of the test.
    monkeypatch.setattr("record.store.files._SETTLED_NS", 0)
    quoting("moss cools roofs")
    moss.commit()
    moss.ok("validate", "--staged")
    read = []
    read_paper = pages.read_paper

    def watched(path, cache):
        read.append(path.name)
        return read_paper(path, cache)

    monkeypatch.setattr(pages, "read_paper", watched)
    moss.write("b.pdf", typeset(["Ferns."]))
    moss.ok("new", "work", "--title", "Ferns", "--file", "b.pdf", "--ready")
    moss.append("NOTE-4", "tags: [roofs]\n")
    moss.git("add", "-A")
    moss.ok("validate", "--staged")
    assert read == []

    moss.replace("NOTE-4", "moss cools roofs", "moss heats roofs")
    moss.git("add", "-A")
    assert "quote-not-found" in moss.run("validate", "--staged").out
    assert read == ["a.pdf"]
