"""What the site must not publish."""

import pytest
from sites import built, dead_links, files_matching
from support import WHY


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


@pytest.mark.parametrize("marks", ["<!-- {} -->", "%% {} %%"])
def test_a_comment_reaches_no_file_though_its_text_is_shortened_or_corrected(moss, marks):
    comment = marks.format("secret " * 400 + "like LIT-8, secret one")
    moss.add({"id": "LIT-8", "date": "2026-03-02", "title": f"Ferns {comment}", "cites": "LIT-7"})
    moss.append("LIT-8", f"tags: ['fern {comment}']\nauthors: [Bo Orsk {marks.format('secret')}]\n")
    moss.replace("ROW-12", "roof sponge", f"roof {comment} sponge")
    moss.replace("NOTE-4", "in water.", f"in water. {comment}")
    moss.replace("NOTE-4", "Key insight:", f"Key insight {marks.format('secret')}:")
    corrections = [
        ("secret one", "secret two"),
        ("water. " + comment.partition(" secret")[0], "rain. " + comment.partition(" secret")[0]),
        ("twenty", "twelve"),
    ]
    for day, (was, now) in enumerate(corrections, start=10):
        reason = ["--kind", "error", "--why", f"So. {comment}", "--date", f"2026-03-{day}"]
        moss.ok("correct", "NOTE-4.C1", "--was", was, "--now", now, *reason)
    moss.ok("correct", "NOTE-4.key-insight-secret", "--was", "shoots", "--now", "stems", *WHY)

    for arguments in ([], ["--as-of", "2026-03-09"]):
        site = built(moss, *arguments)
        assert files_matching(site, "(?i)secr") == []
        assert dead_links(site) == []
        assert "ROW-12" not in site["LIT-8.html"]
    assert "twenty times their dry mass in water." in site["NOTE-4.html"]
    assert "twenty times their dry mass in water." in built(moss)["ROW-12-on.2026-03-10.html"]


@pytest.mark.parametrize(
    ("heading", "name", "public_name"),
    [
        ("Key ~/secret/a.pdf", "key-secret-a-pdf", "key-local-file"),
        ("Method! %% secret %%", "method-secret", "method-again"),
    ],
)
def test_a_section_with_a_private_heading_is_linked_by_another_id(moss, heading, name, public_name):
    ref = f"NOTE-4.{name}"
    moss.replace("NOTE-4", "Key insight:", f"Method: Weighing.\n  {heading}:")
    moss.append("ROW-12", f"rests_on: [{ref}]\nsummary: See {ref} for why.\n")
    moss.replace("NOTE-4", "rests_on: [C1]", f"rests_on: [C1, NOTE-4 {name}]")
    moss.ok("correct", "NOTE-4.B1.rests_on", "--remove", ref, *WHY, "--date", "2026-03-09")
    moss.ok("correct", "ROW-12.summary", "--was", "why", "--now", "how", *WHY, "--source", ref)
    moss.ok("correct", ref, "--was", "shoots", "--now", "stems", *WHY)

    assert f"notes/ROW-12.yaml:11: {ref} is shown as NOTE-4.{public_name}," in moss.ok("site").err
    for arguments in (["--as-of", "2026-03-08"], []):
        site = built(moss, *arguments)
        assert files_matching(site, "secret") == []
        assert dead_links(site) == []
        assert f"#NOTE-4.{public_name}" in site["ROW-12.html"]
    assert "NOTE-4.K2" in site["ROW-12.html"]


def test_a_link_follows_a_change_in_what_is_private_of_a_heading(moss):
    moss.replace("NOTE-4", "Key insight:", "Alpha <!-- omega -->:")
    moss.append("ROW-12", "rests_on: [NOTE-4 Alpha omega]\n")
    assert "#NOTE-4.alpha" in built(moss)["ROW-12.html"]
    moss.replace("NOTE-4", "Alpha <!-- omega -->:", "<!-- Alpha --> omega:")
    site = built(moss)
    assert "#NOTE-4.omega" in site["ROW-12.html"]
    assert files_matching(site, "NOTE-4.alpha") == []


def test_a_build_names_each_key_that_it_leaves_out_of_extra(moss):
    moss.append("LIT-7", "extra:\n  shelf: B4\n  flow path: secret\n  comments: secret\n")
    assert moss.ok("site").err.splitlines() == [
        "notes/LIT-7.yaml:10: extra.flow path is left out of the site",
        "notes/LIT-7.yaml:11: extra.comments is left out of the site",
    ]
    assert files_matching(built(moss), "secret") == []


def test_a_documents_name_under_extra_takes_no_sentence_with_it(moss):
    moss.append("LIT-7", "extra: {remark: It fails in secret.pdf, docs: [old/secret one.pdf]}\n")
    site = built(moss)
    assert "It fails in [local file]" in site["LIT-7.html"]
    assert files_matching(site, "secret") == []


def test_a_build_says_that_it_leaves_out_a_url_that_is_no_web_address(moss):
    moss.append("LIT-7", "url: papers/a.pdf\n")
    assert moss.ok("site").err == "notes/LIT-7.yaml:8: url is left out of the site\n"


def test_every_build_says_where_it_changed_the_owners_words(moss):
    moss.write("record.yaml", "format: 1\ntitle: Moss %% secret %%\n")
    moss.replace(
        "NOTE-4", "shoots.", "shoots.\n    I ran ~/a.py, %% alas %%\n    and ~/a.py again."
    )
    moss.append("LIT-7", "extra: {remark: ~/b.py shows it wrong}\n")
    remarks = [
        "record.yaml:2: a comment is left out of the site",
        "notes/LIT-7.yaml:8: the path “~/b.py” is shown as [local file]",
        "notes/NOTE-4.yaml:9: a comment is left out of the site",
        "notes/NOTE-4.yaml:9: the path “~/a.py” is shown as [local file]",
        "notes/NOTE-4.yaml:10: the path “~/a.py” is shown as [local file]",
    ]
    assert moss.ok("site").err.splitlines() == remarks
    again = moss.json("site")
    assert (again["written"], again["remarks"]) == (0, remarks)
    assert "[local file] shows it wrong" in moss.read("_site/LIT-7.html")

    moss.replace("LIT-7", "key:", "\n\nkey:")
    assert "notes/LIT-7.yaml:10: the path" in moss.ok("site").err
    moss.replace("ROW-12", "sponge", "sponge, again")
    assert files_matching(built(moss), "alas|a\\.py|secret") == []


def test_a_quotation_with_a_path_is_sought_as_it_was_written(moss, monkeypatch):
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    moss.write("moss.txt", "The data are kept in /srv/moss/a.csv for all to see.")
    moss.append("LIT-7", "file: moss.txt\n")
    moss.replace(
        "NOTE-4", "    support:", "    quote: kept in /srv/moss/a.csv for all\n    support:"
    )
    assert files_matching(built(moss), "mark quote-not-found|not be found|/srv/") == []


def test_a_signed_claim_stays_checked_once_its_comment_is_taken_out(moss):
    moss.append("record.yaml", "contributors: {ines: {name: Ines}, bot: {agent: true}}\n")
    moss.replace("NOTE-4", "depth: full", "depth: full\nby: bot")
    moss.replace("NOTE-4", "in water.", "in water. %% Sure? %%")
    assert "unchecked" in built(moss)["NOTE-4.html"]
    moss.ok("signoff", "NOTE-4", "--by", "ines")
    assert "unchecked" not in built(moss)["NOTE-4.html"]


def test_an_imported_comment_that_spans_sections_is_kept_and_not_published(moss):
    page = (
        "## Notes\nA survey.\n\n%%\nsecret\n\n## Secret\nsecret too\n%%\n\n## Method\nCounting.\n"
    )
    moss.write("a.md", f"---\ncitekey: vale2019water\n---\n{page}")
    moss.ok("import", "a.md")
    assert "secret too" in str(moss.entries()["NOTE-5"]["extra"]["comments"])
    site = built(moss)
    assert files_matching(site, "(?i)secret") == []
    assert "Counting." in site["NOTE-5.html"]
