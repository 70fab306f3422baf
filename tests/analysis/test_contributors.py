"""Who wrote it, and who checked it."""

import random

import pytest
from generate import random_record
from support import NOTE, WHY

from record.analysis.challenges import all_challenges
from record.engine.loader import load

SETTINGS = "format: 1\ncontributors:\n  owner: {name: The owner, email: test@example.org}\n  assistant: {agent: true}\n"
AGENT = "--by", "assistant"


@pytest.fixture
def shared(moss):
    moss.write("record.yaml", SETTINGS)
    return moss


@pytest.fixture
def drafted(shared):
    shared.replace("NOTE-4", "depth:", "by: assistant\ndepth:")
    return shared


def marks(folder, ref, *more):
    return folder.json("show", ref, *more)["marks"]


def test_who_is_writing(shared, monkeypatch):
    def writer(*more):
        claim = shared.json(
            "new", "claim", "NOTE-4", "--statement", "So.", "--strength", "weak", *more
        )["id"]
        return shared.json("show", claim)["by"]

    assert writer() == "owner"
    monkeypatch.setenv("RECORD_BY", "Assistant")
    assert (writer(), writer("--by", "owner")) == ("assistant", "owner")
    assert "did you mean owner" in shared.run("new", "row", "--by", "ownr").err
    monkeypatch.delenv("RECORD_BY")
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "other@example.org")
    assert "say who is writing, with --by" in shared.run("new", "row").err
    shared.write("record.yaml", "format: 1\n")
    assert writer(*AGENT) is None


def test_a_by_that_names_nobody_is_an_error(shared):
    shared.replace("NOTE-4", "    role:", "    by: asistant\n    role:")
    (finding,) = shared.errors()
    assert (finding["rule"], finding["line"]) == (
        "schema",
        19,
    ) and "did you mean assistant" in finding["message"]


def test_a_section_keeps_its_name_beside_a_new_key(moss):
    moss.replace("NOTE-4", "Key insight", "Signoffs")
    moss.ok("correct", "NOTE-4.signoffs", "--was", "between", "--now", "among", *WHY)
    assert "among" in moss.json("show", "NOTE-4.signoffs")["text"]


def test_unchecked_until_signed_and_again_once_corrected(drafted):
    assert drafted.rules() == ["unchecked-evidence"] and drafted.json("show", "ROW-12")["parts"][0][
        "first"
    ] == ["LIT-7"]
    queue = drafted.json("next", "--unchecked")["queue"]
    assert [(one["id"], one["rows"]) for one in queue] == [
        ("NOTE-4.B1", ["ROW-12"]),
        ("NOTE-4.C1", ["ROW-12"]),
        ("NOTE-4", []),
    ]
    assert drafted.run("signoff", "NOTE-4", *AGENT).code == 1
    drafted.ok("signoff", "NOTE-4", "--date", "2026-04-01")
    assert drafted.findings() == [] and marks(drafted, "NOTE-4.C1", "--as-of", "2026-03-31") == [
        "unchecked"
    ]
    assert [one["why"] for one in drafted.json("log", "--by", "owner")["changes"]] == [
        "Checked NOTE-4, NOTE-4.C1 and NOTE-4.B1."
    ]
    drafted.ok(
        "correct",
        "NOTE-4.C1",
        "--was",
        "hold",
        "--now",
        "keep",
        "--kind",
        "wording",
        "--why",
        "So.",
        *AGENT,
    )
    assert (marks(drafted, "NOTE-4.C1"), marks(drafted, "NOTE-4.B1")) == (["unchecked"], [])
    assert (
        drafted.json("signoff", "NOTE-4.C1")["signed"] == ["NOTE-4.K1"] and drafted.findings() == []
    )


@pytest.mark.parametrize("form", ["text", "markdown", "pandoc", "html", "latex"])
def test_a_row_says_so_once_where_all_is_unchecked_and_on_the_line_where_some_is(drafted, form):
    def said(word):
        page = drafted.ok("render", "--row", "12", "--format", form).out
        return (
            page.rpartition("</style>")[2]
            .lower()
            .replace("mark unchecked", "")
            .replace("-unchecked", "")
            .count(word)
        )

    assert (said("unchecked"), said("written by assistant")) == (1, 1)
    drafted.ok("signoff", "NOTE-4.B1")
    assert said("checked by owner") == 1 and said("unchecked") == 2


def test_the_mark_is_in_tables_and_on_the_site(drafted):
    assert "unchecked,,assistant" in drafted.ok("render", "--format", "csv").out
    drafted.ok("site")
    assert all(
        "unchecked" in drafted.read(f"_site/{page}.html")
        for page in ("index", "ROW-12", "NOTE-4", "claims")
    )


def test_an_agents_review_waits_for_a_person(shared):
    shared.ok(
        "correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY, "--date", "2026-04-01"
    )
    stale = shared.stale()
    for _ in range(2):
        assert shared.json(
            "review",
            "NOTE-4.B1",
            "--of",
            "NOTE-4.K1",
            "--why",
            "ok",
            *AGENT,
            "--date",
            "2026-04-02",
        )["proposed"]
    assert shared.stale() == stale and shared.json("next", "--unchecked")["queue"][0]["rows"] == [
        "ROW-12"
    ]
    shared.ok("signoff", "NOTE-4.B1", "--date", "2026-04-03")
    assert shared.entries()["NOTE-4"]["reviews"][0]["accepted"] == {
        "by": "owner",
        "date": "2026-04-03",
    }
    assert shared.findings() == [] and marks(shared, "NOTE-4.B1", "--as-of", "2026-04-02") == [
        "stale"
    ]


@pytest.mark.parametrize(
    ("call", "signed"),
    [
        (["correct", "NOTE-5.C1", "--kind", "withdrawal", "--why", "So."], "NOTE-5.K1"),
        (["correct", "NOTE-5", "--kind", "withdrawal", "--why", "So."], "NOTE-5.K1"),
        (
            [
                "correct",
                "NOTE-4.B1",
                "--kind",
                "clarification",
                "--why",
                "So.",
                "--source",
                "NOTE-5.C1",
            ],
            "NOTE-4.K1",
        ),
        (
            [
                "correct",
                "NOTE-4.B1.rests_on",
                "--now",
                "",
                "--kind",
                "clarification",
                "--why",
                "So.",
            ],
            "NOTE-4.K1",
        ),
        (
            [
                "new",
                "note",
                "--work",
                "LIT-7",
                "--depth",
                "full",
                "--supersedes",
                "NOTE-5",
                "--ready",
            ],
            "NOTE-6",
        ),
    ],
)
def test_what_would_lift_a_challenge_is_only_proposed(shared, call, signed):
    shared.add(
        NOTE.replace("NOTE-4", "NOTE-5").partition("bearings")[0] + "    disputes: [NOTE-4.C1]\n"
    )
    stale = shared.stale()
    shared.ok(*call, *AGENT)
    assert stale and shared.stale() == stale
    shared.ok("signoff", signed)
    assert shared.stale() == set()


def test_an_agents_reinstatement_and_later_day_count_once_signed(shared):
    notices = "{id: N1, date: 2026-04-01, kind: retraction}, {id: N2, date: 2026-04-02, by: assistant, kind: reinstatement}"
    shared.append("LIT-7", f"notices: [{notices}]\n")
    shared.ok(
        "correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY, "--date", "2026-04-01"
    )
    shared.ok(
        "new",
        "claim",
        "NOTE-4",
        "--statement",
        "So.",
        "--strength",
        "weak",
        "--rests-on",
        "C1",
        *AGENT,
    )
    assert marks(shared, "LIT-7") == ["retracted"] and ("NOTE-4.K1", "NOTE-4.C2") in shared.stale()
    shared.ok("signoff", "LIT-7.N2", "NOTE-4.C2")
    assert marks(shared, "LIT-7") == [] == marks(shared, "NOTE-4.C2")


def test_an_agent_sets_only_its_own_unchecked_things(drafted):
    drafted.ok("set", "NOTE-4.C1.support", "p. 3", *AGENT)
    drafted.ok("signoff", "NOTE-4.C1")
    for target in (
        "NOTE-4.C1.support",
        "LIT-7.venue",
        "NOTE-4.by",
        "NOTE-4.allow.stale",
        "NOTE-4.B1.unaware_of",
    ):
        assert drafted.run("set", target, "owner", *AGENT).code == 1
    assert drafted.run("correct", "NOTE-4.allow", "--now", "{stale: Fine.}", *WHY, *AGENT).code == 1


def some_command(folder, rng, challenges):
    entries = folder.entries()
    lists = ("claims", "bearings", "parts", "notices", "corrections")
    items = [
        f"{name}.{one['id']}"
        for name, entry in entries.items()
        for key in lists
        for one in entry.get(key, ())
    ]
    anything, challenge, note = (
        rng.choice([*entries, *items]),
        rng.choice(challenges),
        f"NOTE-{rng.randint(1, 5)}",
    )
    kind = "--kind", rng.choice(["clarification", "error"]), "--why", "So."
    emptied = rng.choice(
        [f"{anything}.rests_on", f"{challenge}.disputes", f"{note}.supersedes", "ROW-1.P1.cites"]
    )
    return rng.choice(
        [
            ["review", anything, "--of", challenge, "--why", "ok"],
            [
                "correct",
                rng.choice([anything, challenge, challenge.partition(".")[0]]),
                "--kind",
                "withdrawal",
                "--why",
                "So.",
            ],
            ["correct", anything, *kind, "--source", challenge],
            ["correct", emptied, "--now", "", *kind],
            ["correct", f"{challenge}.kind", "--now", "erratum", *kind],
            ["correct", f"{challenge.partition('.')[0]}.draft", "--now", "true", *kind],
            [
                "correct",
                f"{note}.{rng.choice(['work', 'B1.row'])}",
                "--now",
                rng.choice(["LIT-1", "2"]),
                *kind,
            ],
            ["new", "note", "--work", "LIT-1", "--depth", "full", "--ready", "--supersedes", note],
            [
                "new",
                "claim",
                note,
                "--statement",
                "So.",
                "--strength",
                "weak",
                "--disputes",
                "NOTE-1.C1",
            ],
            ["set", rng.choice([emptied, f"{anything}.date"]), rng.choice(["", "2026-03-20"])],
            ["signoff", anything],
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_no_sequence_of_an_agents_commands_lifts_a_challenge(empty, seed):
    def doubts():
        shown = empty.json("graph")["nodes"]
        standing = {
            (one.id, target) for one in all_challenges(load(empty.root)) for target in one.targets
        }
        return standing, {
            one["id"] for one in shown if {"stale", "withdrawn", "superseded"} & set(one["marks"])
        }

    rng, accepted = random.Random(seed), 0
    empty.write("record.yaml", SETTINGS)
    empty.add(*random_record(seed).values())
    before = doubts()
    for _ in range(40):
        command = some_command(empty, rng, sorted(name for name, _ in before[0]))
        if not empty.run(*command, *AGENT, "--date", f"2026-03-{rng.randint(5, 20):02}").code:
            after, accepted = doubts(), accepted + 1
            assert before[0] <= after[0] and before[1] <= after[1], command
            before = after
    assert accepted > 5


class TestTheGuard:
    def test_what_is_new_says_who_wrote_it(self, shared):
        shared.commit().add(NOTE.replace("NOTE-4", "NOTE-5"), "id: LIT-9\ndraft: true\n")
        shared.replace(
            "NOTE-4",
            "bearings:",
            "  - {id: C2, date: 2026-04-01, statement: So., strength: weak}\nbearings:",
        )
        assert shared.silent() == ["NOTE-4.C2", "NOTE-5"]
        shared.ok("correct", "--from-diff", *AGENT)
        assert shared.silent() == [] and marks(shared, "NOTE-4.C2") == marks(
            shared, "NOTE-5.C1"
        ) == ["unchecked"]

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("by: assistant\ndepth", "by: owner\ndepth"),
            ("    role:", "    by: owner\n    role:"),
            ("    role:", "    unaware_of: [K1]\n    role:"),
            ("of: [B1]", "of: [B1, C1]"),
            ("date: 2026-04-03\n    by", "date: 2026-04-04\n    by"),
            ("    by: assistant\n    target: B1", "    by: owner\n    target: B1"),
            ("      date: 2026-04-03", "      date: 2026-04-02"),
        ],
    )
    def test_credit_and_sign_offs_stay(self, drafted, old, new):
        drafted.ok(
            "correct",
            "NOTE-4.C1",
            "--was",
            "twenty",
            "--now",
            "twelve",
            *WHY,
            "--date",
            "2026-04-01",
        )
        drafted.ok(
            "review",
            "NOTE-4.B1",
            "--of",
            "NOTE-4.K1",
            "--why",
            "ok",
            *AGENT,
            "--date",
            "2026-04-02",
        )
        drafted.ok("signoff", "NOTE-4.B1", "--date", "2026-04-03")
        before = drafted.commit().json("render", "--as-of", "2026-04-03")
        drafted.replace("NOTE-4", old, new)
        assert drafted.silent()
        drafted.ok("correct", "--from-diff")
        assert drafted.silent() == [] and drafted.json("render", "--as-of", "2026-04-03") == before

    @pytest.mark.parametrize("settings", ["format: 1\n", SETTINGS.replace("true", "false")])
    def test_an_agent_stays_one(self, drafted, settings):
        drafted.commit().write("record.yaml", settings)
        assert drafted.silent() == [None]
