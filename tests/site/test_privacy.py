"""What the site must not publish."""

from sites import built, dead_links, files_matching


def test_a_works_local_file_is_not_published(moss):
    moss.write("papers/hidden.txt", "Hidden words.")
    moss.append("LIT-7", "file: papers/hidden.txt\nurl: file:///home/hidden/a.pdf\n")
    moss.append("LIT-7", "extra: {file: 'hidden.pdf:PDF', shelf: B4}\n")
    reason = ["--kind", "update", "--why", "Moved."]
    moss.ok("correct", "LIT-7.file", "--now", "./papers/hidden.txt", *reason)
    paths = r"[it](file:///Users/hidden/a.pdf), C:\hidden\a.pdf and /home/hidden/b."
    moss.replace("NOTE-4", "shoots.", f"shoots. See {paths}")
    # The finding on a quotation that is not found names the file and repeats its text.
    moss.replace("NOTE-4", "    support:", "    quote: other words\n    support:")

    site = built(moss)
    assert files_matching(site, r"(?i)hidden[./\\](\w*(txt|pdf|b)|a\.pdf)|hidden words") == []
    assert str(moss.root) not in "".join(site.values())
    assert "quote-not-found" in site["findings.html"]
    assert "B4" in site["LIT-7.html"]
    assert dead_links(site) == []


def test_no_local_path_reaches_any_file_and_a_web_address_is_untouched(moss):
    address = "https://example.org/home/vale/moss.pdf"
    moss.append("LIT-7", "tags: [/home/secret/x]\n")
    moss.append("LIT-7", f"summary: In /Users/secret/My Papers/hidden one.pdf, or {address}\n")
    moss.replace("ROW-12", "Moss as a roof sponge", "Moss of /home/secret/roof")
    moss.replace("NOTE-4", "between shoots.", "between shoots. <!-- secret -->")
    reason = ["--kind", "error", "--why", "See ~/secret/a.pdf"]
    moss.ok("correct", "NOTE-4.C1.support", "--now", "Table 3", *reason)

    site = built(moss)
    assert files_matching(site, "secret|hidden one") == []
    assert address in site["LIT-7.html"]


def test_drafts_are_published_only_on_request(moss):
    moss.replace("NOTE-4", "shoots.", "shoots. See LIT-8.")
    moss.add("id: LIT-8\ndraft: true\ntitle: Unfinished\n")
    moss.add("id: NOTE-5\ndraft: true\nbearings: [{id: B1, row: 12, text: Unfinished}]\n")
    site = built(moss)
    assert files_matching(site, "(?i)unfinished") == []
    assert dead_links(site) == []

    with_drafts = built(moss, "--drafts")
    assert "Unfinished" in with_drafts["LIT-8.html"]
    assert dead_links(with_drafts) == []


def test_a_draft_work_that_a_row_needs_shows_none_of_its_words(moss):
    moss.append("LIT-7", "draft: true\n")
    site = built(moss)
    assert "LIT-7.html" in site
    assert files_matching(site, "cushion mosses") == []
