"""Searching the works' papers, and letting them count in `suggest` and `next`."""

import os
import random
import threading

import pytest
from caching import trust_file_times_at_once
from pdfs import pdf

from record import load
from record.papers import reader
from record.service.comparing import likeliest_passages, likeliest_works
from record.service.core import Service
from record.service.indexing import BackgroundIndexer
from record.service.live import LiveRecord
from record.service.queries.search import QUERY, Search

FILLER = "The committee met in the spring and approved the minutes of its last meeting. "
DRONE = "Lichen spores were sprayed on wet slates from a drone."
IDEA = "Spraying the spores of lichens from drones onto slate."
REFERENCES = """References
Ash, B. 1999. Lichen spores sprayed from a drone on slates. Roofs 3.
Elm, C. 2004. More lichen spores sprayed from a drone on slates. Roofs 8.
"""


def add_work(folder, number, *pages, **fields):
    work = {"id": f"LIT-{number}", "date": "2026-03-02", "title": f"Report {number}", **fields}
    if pages:
        work["file"] = f"papers/{number}.txt"
        folder.write(work["file"], "\f".join(pages).encode())
    folder.add(work)


def found(folder, words, *flags):
    results = folder.json("search", "--papers", words, *flags)["results"]
    return [(result["id"], result["page"]) for result in results]


def ids_in(results):
    return [result["id"] for result in results]


@pytest.fixture
def library(empty):
    """Only the second page of LIT-3 has the idea. LIT-2 cites it, and LIT-4 has no paper."""
    add_work(empty, 1, FILLER * 20)
    add_work(empty, 2, FILLER * 3 + "\n" + REFERENCES)
    add_work(empty, 3, FILLER * 20, FILLER * 8 + DRONE + "\n" + FILLER * 8, tags=["roofs"])
    add_work(empty, 4)
    row = {"id": "ROW-1", "date": "2026-03-03", "title": "Seeding", "verdict": "open"}
    empty.add({**row, "parts": [{"id": "P1", "statement": IDEA, "verdict": "open"}]})
    return empty


@pytest.fixture
def papers_read(monkeypatch):
    """The name of each paper that is opened from now on."""
    names = []
    read_paper = reader.read_paper

    def noting(path, cache):
        names.append(path.name)
        return read_paper(path, cache)

    monkeypatch.setattr(reader, "read_paper", noting)
    return names


def compare(folder, work, role):
    note = {"id": "NOTE-1", "date": "2026-03-05", "work": work, "depth": "skim"}
    folder.add({**note, "bearings": [{"id": "B1", "row": "ROW-1", "part": "P1", "role": role}]})


def test_words_are_found_on_their_page_and_a_list_of_references_comes_last(library):
    prose, cited = library.json("search", "--papers", "spraying drone")["results"]

    assert (prose["id"], prose["page"]) == ("LIT-3", 2)
    assert DRONE in prose["snippet"]
    assert (cited["id"], cited["reason"]) == ("LIT-2", "in a list of references")
    assert found(library, '"drone sprayed"') == []
    assert found(library, "lich", "--work", "LIT-2") == [("LIT-2", 1)]
    assert found(library, "lich", "--tag", "roofs") == [("LIT-3", 2)]
    assert ids_in(load(library.root).search("wet", papers=True)["results"]) == ["LIT-3"]


def test_any_run_of_a_papers_words_is_found_across_passages_and_pages(empty):
    chance = random.Random(0)
    words = [f"W{number}x" + chance.choice(["", "", ",", "."]) for number in range(900)]
    add_work(empty, 1, *(" ".join(words[start : start + 300]) for start in (0, 300, 600)))
    record = load(empty.root)

    for start in range(0, 880, 11):
        phrase = " ".join(words[start : start + 14])
        (hit,) = record.search(f'"{phrase}"', papers=True)["results"]
        assert hit["page"] in (start // 300 + 1, (start + 13) // 300 + 1)


def test_a_whole_word_comes_before_a_longer_one_that_starts_like_it(empty):
    add_work(empty, 1, "It is usual, usual, usual.")
    add_work(empty, 2, FILLER + "They used it.")
    assert found(empty, "uses") == [("LIT-2", 1), ("LIT-1", 1)]


def test_a_running_head_is_found_once_and_does_not_part_a_phrase(empty):
    add_work(empty, 1, "Roof Letters 41\nThe spores fell on", "Roof Letters 42\nwet slates.")
    assert found(empty, "letters") == [("LIT-1", 1)]
    (hit,) = empty.json("search", "--papers", '"fell on wet slates"')["results"]
    assert "not within this passage" in hit["reason"]


def test_a_page_number_does_not_part_a_phrase_and_another_number_is_kept(empty):
    add_work(empty, 1, "The spores fell on\n41", "wet slates, and grew in\n- 42 -", "June of\n1999")
    assert found(empty, '"fell on wet slates"')
    assert found(empty, '"grew in June of 1999"')
    assert found(empty, "41") == []


def test_a_word_that_a_page_break_parts_is_found_whole_and_in_its_halves(empty):
    add_work(empty, 1, "The slates were inocu-\n1", "lated by a well-\n2", "known drone.\n3")
    assert found(empty, "inoculated") == [("LIT-1", 1)]
    assert found(empty, '"slates were inoculated by"') == [("LIT-1", 1)]
    assert found(empty, '"a well-known drone"')


def test_a_very_short_word_is_not_taken_for_the_start_of_another(empty):
    add_work(empty, 1, "We aim at the air.")
    add_work(empty, 2, "An AI steered it.")
    assert found(empty, "AI") == [("LIT-2", 1)]


def test_a_snippet_shows_the_place_that_has_most_of_the_words(empty):
    add_work(empty, 1, "A drone came, " + "and it went on " * 15 + "till a drone sprayed slates.")
    (hit,) = empty.json("search", "--papers", "slates drone")["results"]
    assert hit["snippet"].endswith("till a drone sprayed slates.")


def reasons_for(folder, words):
    return [hit["reason"] for hit in folder.json("search", "--papers", words)["results"]]


def test_a_numbered_list_of_references_needs_no_heading_and_no_initials(empty):
    entries = "[1] Bea Ash. Drones. Roofs, 1999.\n[2] Cai Elm. Slates. Roofs, 2004."
    add_work(empty, 1, FILLER, entries, "[3] Dov Oak. Lichens. In ROOF’07.")
    assert reasons_for(empty, "drones") == ["in a list of references"]
    assert reasons_for(empty, "lichens") == ["in a list of references"]


def test_a_chapter_that_follows_a_list_of_references_is_prose_though_it_cites(empty):
    add_work(empty, 1, REFERENCES, FILLER * 25, "Unlike Ash (1999) and Elm (2004), we use kites.")
    assert reasons_for(empty, "kites") == [""]


@pytest.mark.parametrize(
    ("text", "there", "not_there"),
    [
        ("屋顶苔藓的雨水储存能力研究", "雨水", "水雨"),
        ("屋上のコケによる貯留の調査", "コケ", "ゴケ"),
        ("การกักเก็บน้ำฝนของมอสบนหลังคา", "น้ำฝน", "น้ำมัน"),
        ("지붕이끼의 빗물저장을 조사했다", "저장", "저자"),
        ("छत पर काई पानी रोकती है", "पानी", "पीना"),
        ("يَخْزِنُ الطحلب الماء", "يخزن", "يخزل"),
        ("Мох удерживает ВОДУ", "воду", "воздух"),
        ("采用BERT模型", "bert", "berta"),
        ("About 10⁸ spores", "10^8", "108"),
    ],
)
def test_words_are_found_in_any_script(empty, text, there, not_there):
    add_work(empty, 1, text, title=text)
    add_work(empty, 2, FILLER)
    for flags in ([], ["--papers"], ["--meaning"], ["--papers", "--meaning"]):
        assert ids_in(empty.json("search", there, *flags)["results"]) == ["LIT-1"]
    assert found(empty, not_there) == []
    assert empty.json("search", not_there)["results"] == []


def test_a_snippet_of_chinese_is_short_and_holds_the_match(empty):
    add_work(empty, 1, "屋顶苔藓研究" * 40 + "雨水" + "储存能力" * 40)
    (hit,) = empty.json("search", "--papers", "雨水")["results"]
    assert "研究雨水储存" in hit["snippet"]
    assert len(hit["snippet"]) < 50


def test_a_snippet_shows_no_markdown(empty):
    summary = "## Why\n\n- **Moss** is [a sponge](https://example.org/a), at `2*3` or $x^2$."
    add_work(empty, 1, summary=summary)
    (hit,) = empty.json("search", "sponge")["results"]
    assert hit["snippet"] == "Why Moss is a sponge, at 2*3 or $x^2$."


def test_every_search_says_what_it_did_not_look_in(library):
    library.write("papers/scan.pdf", pdf(([], [])))
    library.write("papers/cover.pdf", pdf((["From an archive"], []), ([], []), ([], [])))
    for number, name in ((5, "scan"), (6, "gone"), (7, "cover")):
        add_work(library, number, file=f"papers/{name}.pdf")

    assert "--papers" in library.ok("search", "drone").err
    assert "--papers" in library.ok("search", "--meaning", "report").err
    for command in (
        ["search", "--papers", "drone"],
        ["suggest", "--idea", IDEA],
        ["suggest", "--row", "1"],
        ["next"],
    ):
        result = library.ok(*command, "--format", "json")
        no_paper, scan, gone, cover = result.json["not_searched"]
        assert "no paper to search for LIT-4" in no_paper
        assert "LIT-5: it holds no text" in scan
        assert "LIT-6: the file is missing" in gone
        assert "LIT-7: it has no text on 2 of its 3 pages" in cover
        assert scan in library.ok(*command).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--papers"], "needs some words"),
        (["--papers", "moss", "--kind", "claim"], "a paper has no kind"),
        (["--papers", "moss", "--work", "LIT-99"], "LIT-99"),
    ],
)
def test_a_search_of_papers_that_makes_no_sense_is_refused(library, arguments, message):
    result = library.run("search", *arguments)
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize("words", ['drone" OR "x', "NEAR(a b)", "body: *", "^", "\ud800 \0 ́"])
def test_a_query_is_only_ever_words(library, words):
    for flags in ([], ["--meaning"]):
        assert library.run("search", "--papers", *flags, words).code in (0, 2)
    assert found(library, "minutes NOT drone") == []


def test_work_without_papers_keeps_one_work_and_its_readings(moss):
    add_work(moss, 8, title="Water on walls")
    results = moss.json("search", "water", "--work", "LIT-7")["results"]
    assert {result["work"] for result in results} == {"LIT-7"}
    assert "NOTE-4.C1" in ids_in(results)


def test_a_paper_that_has_an_idea_is_suggested_and_one_that_only_cites_it_is_not(library):
    (work,) = library.json("suggest", "--idea", IDEA)["works"]
    (suggestion,) = library.json("suggest", "--row", "1")["suggestions"]

    for suggested in (work, suggestion):
        assert suggested["id"] == "LIT-3"
        assert suggested["passages"][0]["page"] == 2
        assert DRONE in suggested["passages"][0]["text"]
    assert DRONE in library.ok("suggest", "--row", "1").out


def test_nothing_to_suggest_for_a_row_is_not_taken_to_show_that_it_is_new(library):
    library.ok("new", "row", "--title", "Zygotes")
    answer = library.ok("suggest", "--row", "2").out
    assert "Nothing to suggest for ROW-2. That does not show that it is new." in answer


def test_a_suggested_work_is_shown_with_its_marks_and_its_title_once(library):
    library.ok("new", "notice", "LIT-3", "--kind", "retraction", "--issued", "2020")
    assert "1. LIT-3 [retracted]  Report 3\n" in library.ok("suggest", "--row", "1").out
    for_the_idea = library.ok("suggest", "--idea", IDEA).out
    assert "1. LIT-3 [retracted]  Report 3 (undated)\n    Why: " in for_the_idea


def test_a_work_does_not_sink_for_want_of_a_paper_nor_for_its_readers_own_words(library):
    add_work(library, 4, abstract=IDEA)
    add_work(library, 5, FILLER * 9 + "A drone saw slates.")
    note = {"id": "NOTE-1", "date": "2026-03-05", "work": "LIT-1", "depth": "full"}
    library.add({**note, "claims": [{"id": "C1", "statement": IDEA, "strength": "weak"}]})

    *first, last = ids_in(library.json("suggest", "--idea", IDEA)["works"])

    assert sorted(first) == ["LIT-1", "LIT-3", "LIT-4"]
    assert last == "LIT-5"


def test_a_word_that_a_question_repeats_counts_for_more(empty):
    for number, title in enumerate(["Ferns", "Lichens", "Oaks", "Elms", "Yews"], start=1):
        add_work(empty, number, title=title)
    for question, best in (("ferns ferns lichens", "LIT-1"), ("ferns lichens lichens", "LIT-2")):
        assert ids_in(empty.json("suggest", "--idea", question)["works"])[0] == best


def test_a_highlight_in_a_draft_is_suggested_with_its_words(library):
    note = {"id": "NOTE-1", "date": "2026-03-05", "draft": True, "work": "LIT-3"}
    library.add({**note, "claims": [{"id": "C1", "quote": DRONE}]})
    for subject in (["--row", "1"], ["--idea", IDEA]):
        (claim,) = library.json("suggest", *subject)["claims"]
        assert (claim["statement"], claim["command"]) == (DRONE, None)
        assert "draft" in claim["reason"]


def test_next_puts_a_paper_like_an_unowned_part_after_what_rows_depend_on(library):
    library.append("ROW-1", "cites: [LIT-4]\n")

    queue = library.json("next")["queue"]

    assert ids_in(queue) == ["LIT-4", "LIT-3", "LIT-1", "LIT-2"]
    assert "like ROW-1.P1" in queue[1]["reason"]
    assert DRONE in queue[1]["passages"][0]["text"]
    assert DRONE in library.ok("next").out

    compare(library, "LIT-1", "owns")
    assert not any(task["passages"] for task in library.json("next")["queue"])


def test_next_does_not_call_unread_works_read(empty):
    assert "no works" in empty.ok("next").out
    add_work(empty, 1, status="rejected")
    assert "rejected" in empty.ok("next").out


def test_the_likeliest_works_for_a_part_leave_out_those_compared(library):
    service = Service(LiveRecord(library.root))
    assert [work.id for work in likeliest_works(service, "ROW-1.P1").works] == ["LIT-3"]
    compare(library, "LIT-3", "owns")
    assert likeliest_works(service, "ROW-1.P1").works == []


def test_the_likeliest_passages_of_one_work_are_the_readers_own_text(practice, papers_read):
    service = Service(LiveRecord(practice.root))

    passages = likeliest_passages(service, "LIT-3", "ROW-1.P3").passages

    (name,) = papers_read
    (path,) = practice.root.rglob(name)
    pages = reader.read_paper(path, service.current().cache).pages
    assert "regains its full capacity" in passages[0].text
    for page, start, text, _ in passages:
        assert pages[page - 1][start : start + len(text)] == text


def test_only_a_paper_that_changed_is_read_again(library, papers_read, monkeypatch):
    trust_file_times_at_once(monkeypatch)
    assert found(library, "wet") == [("LIT-3", 2)]
    papers_read.clear()

    library.write("papers/3.txt", "Dry tiles.")
    library.path("LIT-2").unlink()

    assert found(library, "drone") == []
    assert found(library, "tiles") == [("LIT-3", 1)]
    assert papers_read == ["3.txt"]


def test_an_index_that_has_been_changed_ranks_as_a_new_one_does(library, monkeypatch):
    def answer():
        return library.json("suggest", "--idea", "the committee sprayed spores in spring")

    answer()
    add_work(library, 1, DRONE * 3)
    add_work(library, 5, file="papers/3.txt")
    library.path("LIT-2").unlink()
    os.utime(library.path("papers/3.txt"))
    changed = answer()
    assert sorted(ids_in(changed["works"])) == ["LIT-1", "LIT-3", "LIT-5"]

    (index,) = library.root.glob(".record-cache/papers-*.sqlite")
    index.write_bytes(b"damaged" * 999)
    assert answer() == changed
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    assert answer() == changed


def test_indexing_shows_its_progress_and_goes_on_where_it_was_stopped(empty, monkeypatch):
    trust_file_times_at_once(monkeypatch)
    for number in range(1, 41):
        add_work(empty, number, DRONE)
    reports = []

    class StoppingOnce:
        def progress(self, job):
            return self.report

        def report(self, done, total):
            reports.append((done, total))
            if reports == [(0, 40), (16, 40)]:
                raise KeyboardInterrupt

    service = Service(LiveRecord(empty.root), StoppingOnce())
    request = Search("drone", papers=True, limit=50)
    with pytest.raises(KeyboardInterrupt):
        QUERY.ask(service, request)

    assert len(QUERY.ask(service, request).json()["results"]) == 40
    assert reports[2:] == [(0, 24), (16, 24), (24, 24)]


def test_a_server_answers_from_what_is_indexed_and_names_what_is_not(library, monkeypatch):
    trust_file_times_at_once(monkeypatch)
    found(library, "drone")
    add_work(library, 5, DRONE)
    may_go_on = threading.Event()
    read_paper = reader.read_paper

    def slowly(path, cache):
        may_go_on.wait()
        return read_paper(path, cache)

    monkeypatch.setattr(reader, "read_paper", slowly)
    indexer = BackgroundIndexer()
    service = Service(LiveRecord(library.root), paper_indexer=indexer)
    indexer.start(service)

    meanwhile = QUERY.ask(service, Search("wet", papers=True)).json()
    may_go_on.set()
    indexer.wait(60)
    afterwards = QUERY.ask(service, Search("wet", papers=True)).json()

    assert ids_in(meanwhile["results"]) == ["LIT-3"]
    assert "Still indexing the paper of LIT-5" in meanwhile["not_searched"][-1]
    assert sorted(ids_in(afterwards["results"])) == ["LIT-3", "LIT-5"]
    assert indexer.state == (False, 1, 1, "")


def test_a_passage_is_found_by_meaning_with_no_word_in_common(library, monkeypatch):
    monkeypatch.delenv("RECORD_MODEL")
    add_work(library, 5, FILLER * 5, "Whales sing across the ocean. " * 9)
    question = ("cetacean vocalisation", "--meaning")
    assert found(library, *question) == [("LIT-5", 2)]

    add_work(library, 6, *[FILLER * 60] * 40)
    result = library.json("search", "--papers", "--meaning", IDEA)
    assert result["results"][0]["id"] == "LIT-3"
    assert "weighed by meaning" in result["not_searched"][-1]
    assert found(library, *question, "--work", "LIT-5") == [("LIT-5", 2)]
