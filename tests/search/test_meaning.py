"""Finding by meaning, with the real model."""

import shlex
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from support import COMMAND

PARAPHRASE = "bryophytes soak up rain like a sponge"
CLAIMS = [
    "Moss tufts absorb a great deal of moisture.",
    "Interest rates rose sharply after the election.",
    "Dry moss takes up rain again within hours.",
]


@pytest.fixture
def record(moss, monkeypatch):
    monkeypatch.delenv("RECORD_MODEL")
    moss.add(
        {
            "id": "LIT-8",
            "date": "2026-03-02",
            "title": "Field notes",
            "authors": ["Oke, Tola"],
            "published": "2001",
        },
        {
            "id": "NOTE-5",
            "date": "2026-03-05",
            "work": "LIT-8",
            "depth": "full",
            "tags": ["field"],
            "claims": [
                {"id": f"C{at}", "statement": text, "strength": "weak"}
                for at, text in enumerate(CLAIMS, 1)
            ],
        },
    )
    return moss


def found(folder, *arguments):
    return [one["id"] for one in folder.json("search", *arguments)["results"]]


def embedded(folder):
    with sqlite3.connect(next(folder.root.glob(".record-cache/vectors-*.sqlite"))) as database:
        return set(database.execute("select rowid, hash from texts"))


def test_a_claim_is_found_with_no_word_in_common_and_the_filters_apply(record):
    assert "--meaning" in record.ok("search", PARAPHRASE).err
    hits = record.json("search", "--meaning", PARAPHRASE, "--kind", "claim", "--tag", "field")[
        "results"
    ]
    assert {one["id"] for one in hits} == {"NOTE-5.C1", "NOTE-5.C3"}
    unshared = next(one for one in hits if one["id"] == "NOTE-5.C1")
    assert (unshared["work"], unshared["published"]) == ("LIT-8", "2001") and unshared[
        "reason"
    ].startswith("nearness")
    assert found(record, "--meaning", "medieval French poetry", "--kind", "claim") == []


def test_an_idea_gives_claims_and_works_with_a_retraction_marked(record):
    record.append("LIT-8", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    result = record.json("suggest", "--idea", "central banks made borrowing dearer")
    assert [one["id"] for one in (*result["claims"], *result["works"])] == ["NOTE-5.C2", "LIT-8"]
    assert all("retracted" in one["marks"] for one in (*result["claims"], *result["works"]))


def test_the_like_of_a_claim_is_sought_in_other_works_only(record):
    assert [one["id"] for one in record.json("suggest", "--claim", "NOTE-5.C1")["claims"]] == [
        "NOTE-4.C1"
    ]


def test_a_row_is_offered_unused_claims_and_the_command_files_one(record):
    def offered():
        return {
            one["id"]: one
            for one in record.json("suggest", "--row", "12")["claims"]
            if one["part"] == "ROW-12.P1"
        }

    before = offered()
    assert "NOTE-4.C1" not in before
    record.ok(*shlex.split(before["NOTE-5.C1"]["command"])[1:])
    assert "NOTE-5.C1" not in offered() and record.errors() == []


@pytest.mark.parametrize("flags", [[], ["--meaning"]])
def test_a_withdrawn_claim_is_marked_and_comes_last(record, flags):
    best = found(record, *flags, "moss", "--kind", "claim")[0]
    record.ok("correct", best, "--kind", "withdrawal", "--why", "Misread.")
    hits = record.json("search", *flags, "moss", "--kind", "claim")["results"]
    assert len(hits) > 1 and (hits[-1]["id"], hits[-1]["marks"]) == (best, ["withdrawn"])


def test_the_end_of_a_long_section_is_found(record):
    filler = "The committee approved the minutes and the budget. " * 120
    record.replace(
        "NOTE-4",
        "Cushions hold water between shoots.",
        filler + "Whales sing across the ocean. " * 30,
    )
    assert found(record, "--meaning", "cetacean vocalisation")[0] == "NOTE-4.key-insight"


def test_only_new_text_is_embedded_and_the_cache_changes_no_answer(record, monkeypatch):
    found(record, "--meaning", PARAPHRASE)
    before = embedded(record)
    record.ok("rename", "NOTE-5", "NOTE-oke")
    record.ok(
        "correct",
        "NOTE-4.C1",
        "--was",
        "twenty",
        "--now",
        "twelve",
        "--kind",
        "wording",
        "--why",
        "Moss.",
    )
    cached = record.json("search", "--meaning", PARAPHRASE)
    # The claim as it now is, and the correction.
    assert before < embedded(record) and len(embedded(record) - before) == 2
    next(record.root.glob(".record-cache/vectors-*")).write_bytes(b"damaged" * 999)
    assert record.json("search", "--meaning", PARAPHRASE) == cached
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    assert record.json("search", "--meaning", PARAPHRASE) == cached


def test_an_interrupted_first_run_is_resumed(record):
    found(record, "--meaning", "moss")
    start = len(embedded(record))
    work = {"date": "2026-03-02", "title": "Roofs"}
    record.add(
        *(
            {"id": f"LIT-{at}", "abstract": f"Trial {at} of a green roof. " * 9} | work
            for at in range(10, 210)
        )
    )
    with subprocess.Popen(
        [*COMMAND, "search", "--meaning", "moss"], cwd=record.root, stderr=subprocess.PIPE
    ) as run:
        while len(embedded(record)) == start and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.stderr.read()
    kept = embedded(record)
    found(record, "--meaning", "moss")
    assert len(kept) > start and kept <= embedded(record) and len(embedded(record)) == start + 200


def test_without_a_model_it_ranks_by_any_word_in_any_form_and_says_so(
    record, monkeypatch, tmp_path
):
    monkeypatch.setenv("RECORD_MODEL", str(tmp_path))
    result = record.ok("search", "--meaning", "elections and volcanoes", "--format", "json")
    assert "words alone" in result.err and result.json["model"] is None
    assert [(one["id"], one["reason"]) for one in result.json["results"]] == [
        ("NOTE-5.C2", "shares election")
    ]


def test_without_the_extra_it_names_the_install_line_and_validate_never_needs_it(record):
    def without(*arguments):
        blocked = "import sys; sys.modules.update(numpy=None, onnxruntime=None); from record.frontends.cli import main; main()"
        return subprocess.run(
            [sys.executable, "-c", blocked, *arguments],
            cwd=record.root,
            capture_output=True,
            text=True,
        )

    done = without("suggest", "--idea", "moss")
    assert (
        done.returncode == 0 and "litrecord[meaning]" in done.stderr and "NOTE-5.C1" in done.stdout
    )
    assert without("validate").stderr.count("litrecord") == without("validate").returncode == 0


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--idea", " "],
        ["--claim", "LIT-7"],
        ["--row", "12", "--idea", "x"],
        ["--idea", "x", "--online"],
    ],
)
def test_a_question_that_is_none_is_refused(moss, arguments):
    assert moss.run("suggest", *arguments).code == 2


def test_what_the_record_links_with_the_best_hit_moves_up_and_says_so(moss):
    claims = [
        {"id": f"C{at}", "statement": "Roofs shed water.", "strength": "weak"} for at in (1, 2)
    ]
    claims[1]["rests_on"] = ["NOTE-4.C1"]
    moss.add(
        {"id": "NOTE-5", "date": "2026-03-05", "work": "LIT-7", "depth": "full", "claims": claims}
    )
    hits = moss.json("search", "--meaning", "twenty times dry mass water", "--kind", "claim")[
        "results"
    ]
    assert [one["id"] for one in hits] == ["NOTE-4.C1", "NOTE-5.C2", "NOTE-5.C1"]
    assert ["linked with NOTE-4.C1" in one["reason"] for one in hits] == [False, True, False]
