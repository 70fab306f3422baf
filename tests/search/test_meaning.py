"""Finding by meaning, with the real model."""

import contextlib
import shlex
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from support import COMMAND

from record import load

PARAPHRASE = "bryophytes soak up rain like a sponge"
STATEMENTS = [
    "Moss tufts absorb a great deal of moisture.",
    "Interest rates rose sharply after the election.",
    "Dry moss takes up rain again within hours.",
]
# Runs the command as if the extra `meaning` were not installed.
WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(numpy=None, onnxruntime=None)
from record.frontends.cli import main
main()
"""


@pytest.fixture
def record(moss, monkeypatch):
    monkeypatch.delenv("RECORD_MODEL")
    claims = [
        {"id": f"C{number}", "statement": statement, "strength": "weak"}
        for number, statement in enumerate(STATEMENTS, start=1)
    ]
    work = {"id": "LIT-8", "date": "2026-03-02", "title": "Field notes"}
    note = {"id": "NOTE-5", "date": "2026-03-05", "work": "LIT-8", "depth": "full"}
    moss.add(
        {**work, "authors": ["Oke, Tola"], "published": "2001"},
        {**note, "tags": ["field"], "claims": claims},
    )
    return moss


def search(folder, *arguments):
    return folder.json("search", *arguments)["results"]


def ids_in(results):
    return [result["id"] for result in results]


def embedded_texts(folder):
    (path,) = folder.root.glob(".record-cache/vectors-*.sqlite")
    with contextlib.closing(sqlite3.connect(path)) as database:
        return set(database.execute("select rowid, hash from texts"))


def test_a_claim_is_found_with_no_word_in_common_and_the_filters_apply(record):
    assert "--meaning" in record.ok("search", PARAPHRASE).err

    results = search(record, "--meaning", PARAPHRASE, "--kind", "claim", "--tag", "field")

    hits = {hit["id"]: hit for hit in results}
    assert hits.keys() == {"NOTE-5.C1", "NOTE-5.C3"}
    assert hits["NOTE-5.C1"]["work"] == "LIT-8"
    assert hits["NOTE-5.C1"]["published"] == "2001"
    assert hits["NOTE-5.C1"]["reason"].startswith("nearness")


def test_a_question_on_quite_another_matter_finds_nothing(record):
    assert search(record, "--meaning", "medieval French poetry", "--kind", "claim") == []


def test_an_idea_gives_claims_and_works_with_a_retraction_marked(record):
    record.append("LIT-8", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    result = record.json("suggest", "--idea", "central banks made borrowing dearer")
    assert ids_in(result["claims"]) == ["NOTE-5.C2"]
    assert ids_in(result["works"]) == ["LIT-8"]
    assert "retracted" in result["claims"][0]["marks"]
    assert "retracted" in result["works"][0]["marks"]


def test_the_like_of_a_claim_is_sought_in_other_works_only(record):
    assert ids_in(record.json("suggest", "--claim", "NOTE-5.C1")["claims"]) == ["NOTE-4.C1"]


def test_a_row_is_offered_unused_claims_with_a_command_that_files_each(record):
    def offered_for_first_part():
        claims = record.json("suggest", "--row", "12")["claims"]
        return {claim["id"]: claim for claim in claims if claim["part"] == "ROW-12.P1"}

    offered = offered_for_first_part()
    assert "NOTE-4.C1" not in offered

    _, *arguments = shlex.split(offered["NOTE-5.C1"]["command"])
    record.ok(*arguments)

    assert "NOTE-5.C1" not in offered_for_first_part()
    assert record.errors() == []


@pytest.mark.parametrize("flags", [[], ["--meaning"]])
def test_a_withdrawn_claim_is_marked_and_comes_last(record, flags):
    best = search(record, *flags, "moss", "--kind", "claim")[0]["id"]
    record.ok("correct", best, "--kind", "withdrawal", "--why", "Misread.")

    *others, last = search(record, *flags, "moss", "--kind", "claim")

    assert others
    assert last["id"] == best
    assert last["marks"] == ["withdrawn"]


def test_the_end_of_a_long_section_is_found_by_meaning(record):
    filler = "The committee approved the minutes and the budget. " * 120
    ending = "Whales sing across the ocean. " * 30
    record.replace("NOTE-4", "Cushions hold water between shoots.", filler + ending)
    assert search(record, "--meaning", "cetacean vocalisation")[0]["id"] == "NOTE-4.key-insight"


def test_a_past_day_is_ranked_by_the_meaning_of_its_own_words(record):
    correction = ("--now", "Whales sing across the ocean.", "--kind", "error", "--why", "Misread.")
    record.ok("correct", "NOTE-5.C2", *correction, "--date", "2026-04-01")
    present = load(record.root)
    past = present.as_of("2026-03-31")

    def claims_like(text, loaded):
        return ids_in(loaded.search(text, meaning=True, kind="claim")["results"])

    assert claims_like("cetacean vocalisation", present) == ["NOTE-5.C2"]
    assert claims_like("cetacean vocalisation", past) == []
    assert claims_like("central banks made borrowing dearer", past) == ["NOTE-5.C2"]
    assert claims_like("central banks made borrowing dearer", present) == []


def test_only_text_that_is_new_is_embedded(record):
    search(record, "--meaning", PARAPHRASE)
    before = embedded_texts(record)
    record.ok("rename", "NOTE-5", "NOTE-oke")
    change = ("--was", "twenty", "--now", "twelve")
    record.ok("correct", "NOTE-4.C1", *change, "--kind", "wording", "--why", "Moss.")

    cached = search(record, "--meaning", PARAPHRASE)

    after = embedded_texts(record)
    assert before < after
    # The corrected claim, and the correction.
    assert len(after - before) == 2
    (vectors,) = record.root.glob(".record-cache/vectors-*.sqlite")
    vectors.unlink()
    assert search(record, "--meaning", PARAPHRASE) == cached


def test_a_damaged_or_disabled_cache_of_vectors_changes_no_answer(record, monkeypatch):
    cached = search(record, "--meaning", PARAPHRASE)
    assert cached

    (vectors,) = record.root.glob(".record-cache/vectors-*.sqlite")
    vectors.write_bytes(b"damaged" * 999)
    assert search(record, "--meaning", PARAPHRASE) == cached

    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    assert search(record, "--meaning", PARAPHRASE) == cached


def test_embedding_that_is_interrupted_is_resumed_by_the_next_search(record):
    search(record, "--meaning", "moss")
    at_first = len(embedded_texts(record))
    new_works = 200
    for number in range(10, 10 + new_works):
        work = {"id": f"LIT-{number}", "date": "2026-03-02", "title": "Roofs"}
        record.add({**work, "abstract": f"Trial {number} of a green roof. " * 4})

    command = [*COMMAND, "search", "--meaning", "moss"]
    with subprocess.Popen(command, cwd=record.root, stderr=subprocess.PIPE) as searching:
        while len(embedded_texts(record)) == at_first and searching.poll() is None:
            time.sleep(0.01)
        searching.send_signal(signal.SIGINT)
        assert b"Traceback" not in searching.stderr.read()
    after_interruption = embedded_texts(record)
    assert len(after_interruption) > at_first

    search(record, "--meaning", "moss")
    assert after_interruption <= embedded_texts(record)
    assert len(embedded_texts(record)) == at_first + new_works


def test_without_a_model_it_ranks_by_any_word_in_any_form_and_says_so(
    record, monkeypatch, tmp_path
):
    monkeypatch.setenv("RECORD_MODEL", str(tmp_path))
    result = record.ok("search", "--meaning", "elections and volcanoes", "--format", "json")
    assert "words alone" in result.err
    assert result.json["model"] is None
    (hit,) = result.json["results"]
    assert hit["id"] == "NOTE-5.C2"
    assert hit["reason"] == "shares election"


def test_without_the_extra_suggest_names_the_install_line_and_validate_needs_none(record):
    def run_without_the_extra(*arguments):
        command = [sys.executable, "-c", WITHOUT_THE_EXTRA, *arguments]
        return subprocess.run(command, cwd=record.root, capture_output=True, text=True, check=True)

    suggested = run_without_the_extra("suggest", "--idea", "moss")
    assert f"{sys.executable} -m pip install 'huggingface-hub" in suggested.stderr
    assert "NOTE-5.C1" in suggested.stdout
    assert "litrecord" not in run_without_the_extra("validate").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give one of"),
        (["--idea", " "], "needs some words"),
        (["--claim", "LIT-7"], "LIT-7 is a work"),
        (["--row", "12", "--idea", "x"], "give one of"),
        (["--idea", "x", "--online"], "needs --row"),
    ],
)
def test_suggest_refuses_a_call_without_exactly_one_fit_subject(moss, arguments, message):
    result = moss.run("suggest", *arguments)
    assert result.code == 2
    assert message in result.err


def test_what_the_record_links_with_the_best_hit_moves_up_and_says_so(moss):
    claim = {"statement": "Roofs shed water.", "strength": "weak"}
    note = {"id": "NOTE-5", "date": "2026-03-05", "work": "LIT-7", "depth": "full"}
    claims = [{"id": "C1", **claim}, {"id": "C2", **claim, "rests_on": ["NOTE-4.C1"]}]
    moss.add({**note, "claims": claims})

    hits = search(moss, "--meaning", "twenty times dry mass water", "--kind", "claim")

    assert ids_in(hits) == ["NOTE-4.C1", "NOTE-5.C2", "NOTE-5.C1"]
    assert ["linked with NOTE-4.C1" in hit["reason"] for hit in hits] == [False, True, False]


@pytest.mark.parametrize(
    ("file", "settings", "cause"),
    [
        ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}', "does not average"),
        ("config_sentence_transformers.json", '{"prompts": {"query": "query: "}}', "a prefix"),
    ],
)
def test_a_model_that_must_be_used_in_another_way_is_refused(
    moss, monkeypatch, file, settings, cause
):
    moss.write(f"model/{file}", settings)
    monkeypatch.setenv("RECORD_MODEL", str(moss.write("model/model.onnx", "").parent))
    assert cause in moss.ok("search", "--meaning", "moss").err


def test_no_download_is_announced_when_the_hub_is_set_offline(record, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    command = [*COMMAND, "search", "--meaning", "moss"]
    result = subprocess.run(command, cwd=record.root, capture_output=True, text=True, check=True)
    assert "HF_HUB_OFFLINE is set" in result.stderr
    assert "Downloading" not in result.stderr
