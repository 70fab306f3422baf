import html
import random
import re
import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from generate import random_record, sentence
from samples import text_of
from support import SHARED, needs_shared


def dead_links(site):
    pages = {name: data.decode() for name, data in site.items() if name.endswith((".html", ".xml"))}
    anchors = {name: re.findall(r' id="([^"]+)"', text) for name, text in pages.items()}
    assert [name for name, ids in anchors.items() if len(ids) != len(set(ids))] == []
    dead = []
    for name, text in pages.items():
        for link in re.findall(r'<\w+ [^<>]*?(?:href|src)="(?!https?:|data:)([^"]*)"', text):
            file, _, anchor = unquote(html.unescape(link)).partition("#")
            if (file or name) not in site or (anchor and anchor not in anchors[file or name]):
                dead.append((name, link))
    return dead


def built(folder, *arguments):
    folder.ok("site", *arguments)
    return folder.files("_site")


@pytest.mark.parametrize("arguments", [[], ["--as-of", "2026-10-01"]])
def test_the_example_has_no_dead_link(example, arguments):
    site = built(example, *arguments)
    assert dead_links(site) == [] and ("NOTE-780.html" in site) == (not arguments)
    feed = ElementTree.fromstring(site["corrections.xml"])
    assert feed.findtext("{*}entry/{*}title") == (
        "Error in The thermodynamic bridge (ROW-13.P3.verdict)"
        if arguments
        else "Error in Xu & Raginsky 2017 (NOTE-306.B3.text)"
    )


def test_a_note_shows_each_correction_beside_its_passage(example):
    page = built(example)["NOTE-306.html"].decode()
    order = [
        page.index(f'id="NOTE-306{name}"')
        for name in (".contribution", ".K1", ".key-insight", ".B3", ".K2", ".B4", ":errata")
    ]
    assert order == sorted(order) and "the reader's own inference" in page


def test_a_works_page(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n")
    page = text_of(built(moss)["LIT-7.html"].decode())
    assert all(
        words in page
        for words in (
            "This work has been retracted.",
            "@misc{vale2019water",
            "Moss as a roof sponge",
            "NOTE-4",
        )
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_rebuild_gives_what_a_fresh_build_does(empty, seed):
    rng, entries = random.Random(seed), random_record(seed)
    empty.add(*entries.values())
    built(empty)
    for turn in range(6):
        note, work, row = (
            f"NOTE-{rng.randint(1, 5)}",
            f"LIT-{rng.randint(1, 5)}",
            f"ROW-{rng.randint(1, 2)}",
        )
        why = [
            "--kind",
            rng.choice(["error", "wording", "update"]),
            "--why",
            f"See LIT-later and {work}.",
        ]
        empty.run(
            *rng.choice(
                [
                    ["correct", f"{note}.C1", "--now", sentence(rng), *why],
                    ["correct", f"{work}.title", "--now", sentence(rng), *why],
                    ["correct", f"{note}.work", "--now", work, *why],
                    ["correct", f"{row}.P1.cites", "--now", work, *why],
                    ["correct", f"{note}.depth", "--now", "skim", *why],
                    ["correct", f"{note}.B1.role", "--now", "absent", *why],
                    ["correct", note, "--kind", "withdrawal", "--why", "So."],
                    ["correct", f"{row}.title", "--now", f"On {note}", *why],
                    ["rename", work, f"LIT-{turn + 10}"],
                    ["rename", work, "LIT-later"],
                    ["new", "note", "--work", work],
                ]
            )
        )
        if rng.random() < 0.3:
            empty.add(
                {
                    "id": f"LIT-{turn + 20}",
                    "date": "2026-03-01",
                    "title": "New",
                    "cites": work,
                    "tags": ["A"],
                }
            )
        shutil.rmtree(empty.path("fresh"), ignore_errors=True)
        empty.ok("site", "-o", "fresh")
        assert built(empty) == empty.files("fresh")
        assert dead_links(empty.files("fresh")) == []


@pytest.mark.parametrize("seed", range(8))
def test_a_rows_step_to_a_date_shows_what_the_whole_record_of_that_date_does(empty, seed):
    def body(page):
        shown = re.search(
            r"(?s)<h2>.*?(?=<h2>The citation graph|<h2>Pointed at|</main>)", page.decode()
        )
        return text_of(shown[0]).split()

    empty.add(*random_record(seed, size=8).values())
    empty.run(
        "correct",
        "NOTE-1.B1.row",
        "--now",
        "4",
        "--kind",
        "error",
        "--why",
        "So.",
        "--date",
        "2026-03-10",
    )
    steps = {name: page for name, page in built(empty).items() if "-on." in name}
    assert steps
    for day in {name.split(".")[1] for name in steps}:
        then = built(empty, "--as-of", day)
        for name in (name for name in steps if day in name):
            assert body(steps[name]) == body(then[name.partition("-on.")[0] + ".html"]), name


def test_only_what_changed_is_written_and_only_its_own_files_are_removed(moss):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\n")
    moss.write("_site/CNAME", "example.org")
    built(moss)
    shutil.copy(moss.path("_site/LIT-8.html"), moss.path("_site/kept.html"))
    shutil.rmtree(moss.path(".record-cache"))
    assert moss.json("site")["written"] == 0
    moss.path("LIT-8").unlink()
    moss.path("_site/style.css").unlink()
    untouched = moss.path("_site/NOTE-4.html").stat().st_ino
    assert {"CNAME", "kept.html", "style.css"} <= built(moss).keys() and not moss.path(
        "_site/LIT-8.html"
    ).exists()
    assert moss.path("_site/NOTE-4.html").stat().st_ino == untouched


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_site/index.html", "Mine."),
        ("LIT-7", "id: LIT-7\n"),
        ("templates/site/work.html.j2", "{{ 1 / 0 }}"),
    ],
)
def test_a_build_that_cannot_finish_leaves_the_last_site_whole(moss, name, text):
    built(moss)
    moss.replace("ROW-12", "roof sponge", "sponge")
    moss.write(name, text)
    before = moss.files("_site")
    assert moss.run("site").code == 1 and moss.files("_site") == before


def test_drafts_and_local_paths_are_not_published(moss):
    moss.write("papers/hidden.txt", "Hidden words.")
    moss.append(
        "LIT-7",
        "file: papers/hidden.txt\nurl: file:///home/hidden/a.pdf\nextra: {file: 'hidden.pdf:PDF', shelf: B4}\n",
    )
    moss.ok(
        "correct",
        "LIT-7.file",
        "--now",
        "./papers/hidden.txt",
        "--kind",
        "update",
        "--why",
        "Moved.",
    )
    moss.replace(
        "NOTE-4",
        "shoots.",
        r"shoots. See LIT-8, [it](file:///Users/hidden/a.pdf), C:\hidden\a.pdf and /home/hidden/b.",
    )
    moss.replace("NOTE-4", "    support:", "    quote: other words\n    support:")
    moss.add(
        "id: LIT-8\ndraft: true\ntitle: Unfinished\n",
        "id: NOTE-5\ndraft: true\nbearings: [{id: B1, row: 12, text: Unfinished}]\n",
    )
    site = built(moss)
    published = b"".join(site.values()).decode()
    assert (
        not re.search(r"(?i)hidden[./\\ ]\w*(txt|pdf|words|b)|Unfinished", published)
        and str(moss.root) not in published
    )
    assert "B4" in published and dead_links(site) == []
    assert (
        b"Unfinished" in built(moss, "--drafts")["LIT-8.html"]
        and dead_links(moss.files("_site")) == []
    )


def test_text_stays_text(hostile):
    site = built(hostile)
    assert not [
        name for name, data in site.items() if re.search(rb'<script>|href="javascript|\x1b', data)
    ]
    assert dead_links(site) == [] and ElementTree.fromstring(site["corrections.xml"]).findtext(
        "{*}entry/{*}summary"
    ).count("{{ 7*7 }}")


def test_formulas_use_the_records_macros_and_a_failure_is_reported_with_its_line(moss):
    moss.append(
        "record.yaml", "macros: '\\newcommand{\\R}{\\mathbb{R}} \\def\\loop{\\loop\\loop}'\n"
    )
    moss.replace(
        "NOTE-4", "shoots.", "shoots in $\\R^2$,\n    but not $\\nosuch{<b>}$ or $\\loop$."
    )
    for _ in range(2):
        result = moss.ok("site")
        assert result.err.count("notes/NOTE-4.yaml:9: the formula") == 2
    page = moss.read("_site/NOTE-4.html")
    assert "<mi>ℝ</mi>" in page and "$\\nosuch{&lt;b&gt;}$" in page


def test_a_page_stays_small_however_much_points_at_it(moss):
    text = "Words of a bearing. " * 20
    bearings = [
        {"id": f"B{n}", "row": 12, "role": "related", "text": text, "rests_on": "NOTE-4.C1"}
        for n in range(1, 1201)
    ]
    moss.add(
        {
            "id": "NOTE-5",
            "date": "2026-03-05",
            "work": "LIT-7",
            "depth": "full",
            "bearings": bearings,
        }
    )
    site = built(moss)
    assert (
        max(len(data) for name, data in site.items() if name.endswith(".html")) < 300_000
        and dead_links(site) == []
    )
    assert (
        sum(
            data.count(b'class="item bearing')
            for name, data in site.items()
            if name.startswith("ROW-12") and "-on." not in name
        )
        == 1201
    )


@needs_shared
def test_every_formula_of_the_real_documents(empty):
    post = (SHARED / "example/epiplexity-post.txt").read_text()
    preamble = re.search(r"(?m)^\$ (.*) \$$", post)
    body = post.replace(preamble[0], "")
    empty.add(
        {
            "id": "LIT-1",
            "date": "2026-01-01",
            "title": "A post",
            "macros": preamble[1],
            "summary": body,
        }
    )
    note = (SHARED / "example/reading-note.txt").read_text()
    empty.ok("import", SHARED / "example/reading-note.txt", "--work", "LIT-1")
    assert empty.ok("site").err == ""
    assert (
        empty.read("_site/LIT-1.html").count("<math")
        == len(re.findall(r"\$\$.+?\$\$|\$.+?\$", body))
        > 20
    )
    page = text_of(empty.read("_site/NOTE-781.html"))
    assert [
        word
        for word in note.split()
        if re.search(r"[_^*|√≤Σ<>]", word) and "---" not in word and word not in page
    ] == []
