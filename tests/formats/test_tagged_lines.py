"""How the lines of RIS are read, where exports stray from the standard."""


def imported_works(folder, text):
    folder.ok("import", folder.write("a.ris", text.encode()))
    return list(folder.entries().values())


def test_an_item_with_no_end_tag_does_not_swallow_the_next(empty):
    works = imported_works(empty, "TY  - JOUR\nTI  - Mosses\nTY  - BOOK\nTI  - Ferns\nER  -\n")
    assert [work["title"] for work in works] == ["Mosses", "Ferns"]


def test_text_after_the_end_tag_is_ignored(empty):
    [work] = imported_works(empty, "TY  - JOUR\nTI  - Mosses\nER  -\nVL  - 3\nPage 1 of 1\n")
    assert work["title"] == "Mosses"
    assert "volume" not in work


def test_a_line_with_no_tag_continues_a_title_but_is_a_keyword_of_its_own(empty):
    text = "TY  - JOUR\nTI  - Water in\nSphagnum\nKW  - moss\nroofs\nER  -\n"
    [work] = imported_works(empty, text)
    assert work["title"] == "Water in Sphagnum"
    assert work["tags"] == ["moss", "roofs"]


def test_tags_in_lower_case_and_with_missing_spaces_are_read(empty):
    [work] = imported_works(empty, "TY - JOUR\nti  - Mosses\nVL  -3\nER -\n")
    assert work["title"] == "Mosses"
    assert work["volume"] == "3"
