"""`record show`."""


def test_show_prints_every_kind_of_thing(example):
    example.append("notes/works/LIT-240.yaml", "notices: [{id: N1, kind: concern}]\n")
    expected_words = {
        "LIT-347": "Aolin Xu",
        "NOTE-306": "Errata",
        "ROW-13": "refuted",
        "NOTE-306.C1": "NOTE-780.C2",
        "NOTE-306.B3": "was:",
        "NOTE-306.E1": "check:",
        "NOTE-306.K2": "why:",
        "NOTE-306.key-insight": "channel",
        "ROW-12.P2": "NOTE-308.B1",
        "LIT-240.N1": "concern",
    }
    for ref, words in expected_words.items():
        assert words in example.ok("show", ref).out


def test_show_suggests_the_nearest_id_for_an_unknown_one(moss):
    result = moss.run("show", "LIT-77")
    assert result.code == 2
    assert "did you mean LIT-7?" in result.err
