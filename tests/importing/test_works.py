"""Knowing an imported work again, and giving it a citation key."""

from imports import counts, import_file

ORSK = "@article{orsk2020, title={Moss on roofs}, author={Orsk, Ana}, year=2020, doi={10.5555/m1}}"


def test_a_held_work_is_matched_and_only_its_empty_fields_are_filled(moss):
    before = moss.read("LIT-7")
    text = """
        @article{a, title={Other words}, doi={10.5555/Moss.7}, journal={J}, eprint={2101.00010}}
        @misc{b, title={Yet other words}, doi={10.48550/arXiv.2101.00010}}
        @misc{c, title={WATER storage in cushion mosses.}, author={I. Vale}, year=2019, volume=3}
        @misc{d, title={Water storage in cushion mosses}, author={I. Vale}, year=2019,
              doi={10.5555/other}}"""

    assert counts(import_file(moss, "a.bib", text)) == {"added": 1, "matched": 3}

    added_lines = [
        "venue: J\n",
        "arxiv: '2101.00010'\n",
        "type: article-journal\n",
        "other_keys: [a, b, c]\n",
        "volume: '3'\n",
    ]
    assert moss.read("LIT-7") == before + "".join(added_lines)


def test_a_clashing_key_gains_a_free_letter_and_a_missing_key_is_made_up(empty):
    lines = [
        "@misc{Doe_2020, title={A}}",
        "@misc{Doe_2020, title={B}}",
        "@misc{, title={No}}",
        "@misc{title={D}}",
        "@misc{Doe_2020a, title={E}}",
    ]

    result = import_file(empty, "a.bib", "\n".join(lines))

    assert result.code == 0
    assert counts(result) == {"added": 5}
    (problem,) = result.json["problems"]
    assert problem["line"] == 2
    assert "Doe_2020" in problem["message"]
    keys = [work["key"] for work in empty.entries().values()]
    assert keys == ["Doe_2020", "Doe_2020b", "no", "d", "Doe_2020a"]
    assert "title: 'No'" in empty.read("notes/works/LIT-3.yaml")


def test_a_work_that_is_imported_under_a_second_key_answers_to_both(empty):
    import_file(empty, "a.bib", ORSK)
    empty.commit()

    import_file(empty, "b.bib", ORSK.replace("orsk2020", "Orsk:20"))

    empty.write("p.tex", r"\cite{Orsk:20}")
    findings = empty.json("manuscript", "p.tex")["findings"]
    assert [finding["rule"] for finding in findings] == ["unread-citation"]
    assert empty.silent() == []
