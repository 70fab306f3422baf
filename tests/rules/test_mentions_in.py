"""The ids in the files that `mentions_in` names."""

import pytest

PLAN = "# Plan\n\nLIT-7 and NOTE-4.C1 exist, and `LIT-99` is code.\nSee é LIT-8, and CASE-2.\n"


@pytest.fixture
def planned(moss):
    moss.write("record.yaml", 'kinds: {CASE: {}}\nmentions_in: ["drafts/**/*.md"]\n')
    moss.write("drafts/a/plan.md", PLAN)
    moss.write("drafts/other.txt", "LIT-55")
    return moss


def outside(folder, *flags):
    findings = [finding for finding in folder.findings(*flags) if not finding["id"]]
    return [(f["rule"], f["path"], f["line"], f["column"]) for f in findings]


@pytest.mark.parametrize(
    "data",
    [PLAN.encode(), PLAN.replace("\n", "\r\n").encode("utf-8-sig"), PLAN.encode("utf-16")],
    ids=["plain", "Windows", "UTF-16"],
)
def test_an_id_that_names_nothing_is_found_where_it_stands(planned, data):
    planned.write("drafts/a/plan.md", data)
    assert outside(planned) == [
        ("unknown-reference", "drafts/a/plan.md", 4, 7),
        ("unknown-mention", "drafts/a/plan.md", 4, 18),
    ]
    assert "See é LIT-8" in planned.run("validate", "drafts").out


def test_it_stops_no_write_and_is_not_published(planned):
    planned.ok("new", "claim", "NOTE-4", "--statement", "More.", "--strength", "weak")
    planned.ok("site")
    assert not any(b"plan.md" in data for data in planned.files("_site").values())


def test_the_hook_judges_what_is_staged(planned):
    planned.commit()
    planned.write("drafts/a/plan.md", "Mended, but not added.")
    planned.write("drafts/untracked.md", "LIT-66")
    assert {path for _, path, _, _ in outside(planned)} == {"drafts/untracked.md"}
    assert {path for _, path, _, _ in outside(planned, "--staged")} == {"drafts/a/plan.md"}


def test_a_file_that_cannot_be_read_is_said_to_be_unchecked(planned):
    planned.write("drafts/a/plan.md", b"\xff\x00\x81 LIT-8")
    assert outside(planned) == [("unchecked-file", "drafts/a/plan.md", 1, 1)]


@pytest.mark.parametrize("glob", ["../*.md", "/drafts/*.md", "C:\\\\drafts"])
def test_a_path_outside_the_record_is_refused(planned, glob):
    planned.replace("record.yaml", "drafts/**/*.md", glob)
    [error] = planned.errors()
    assert "inside the record" in error["message"]


def test_a_file_that_is_named_is_checked_without_the_setting(moss):
    draft = moss.write("drafts/plan [2].md", "See LIT-7 and LIT-999.\n")
    assert "LIT-999" not in moss.run("validate").out
    assert "there is no LIT-999" in moss.run("validate", draft).out
