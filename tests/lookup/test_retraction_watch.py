"""`record refresh --retractions`, from the Retraction Watch file."""

import pytest

HEADINGS = (
    "Record ID,Title,RetractionDate,RetractionDOI,"
    "OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,"
)
CSV = f"""{HEADINGS}
2,"Moss, again",3/4/2025 0:00,unavailable,10.5555/MOSS.7,0,Correction,
1,Moss,2/6/2024 0:00,10.5555/notice.1,10.5555/MOSS.7,0,Retraction,
3,Other,12/25/2020 0:00,,unavailable,0,Retraction,
"""
SOUND_FILES = {
    "as published": CSV,
    "with a byte order mark and blank lines": "\ufeff" + CSV.replace("\n", "\r\n\r\n"),
    "with the day first": CSV.replace("2/6/2024", "6/2/2024").replace("12/25", "25/12"),
}


@pytest.mark.parametrize("form", SOUND_FILES)
def test_notices_are_filed_once_from_the_retraction_watch_file(moss, form):
    # A byte that is not UTF-8, in a column that is not read, does no harm.
    moss.write("rw.csv", SOUND_FILES[form].encode().replace(b"Other", b"Caf\xe9"))

    moss.ok("refresh", "--retractions", "rw.csv")

    notices = moss.entries()["LIT-7"]["notices"]
    assert [notice["kind"] for notice in notices] == ["retraction", "erratum"]
    assert notices[0]["issued"] == "2024-02-06"
    assert moss.rules() == ["retracted-source", "retracted-source"]
    moss.ok("refresh", "--retractions", "rw.csv")
    assert moss.entries()["LIT-7"]["notices"] == notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "rw.csv:1: this is not the Retraction Watch file"),
        (CSV[:110], "rw.csv:2: the file is cut short"),
        (HEADINGS, "rw.csv: the file holds no rows"),
    ],
    ids=["another file", "cut short", "no rows"],
)
def test_a_file_that_is_not_the_whole_retraction_watch_table_is_refused(moss, text, cause):
    moss.write("rw.csv", text)
    result = moss.run("refresh", "--retractions", "rw.csv")
    assert result.code == 1
    assert cause in result.err
    assert result.out == ""
