"""The text, words and pictures that the one reader gives."""

import io
import os
import subprocess
import sys
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsers import FLAGS
from pdfs import pdf
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from selections import quotation_boxes
from support import program
from typesetting import typeset

from record.model.errors import UsageError
from record.papers import workers
from record.papers.locating import quotation_spans
from record.papers.pages import paper_in
from record.papers.reader import outline_of, page_png, page_words, read_paper, read_papers
from record.papers.values import PaperError
from record.store.cache import Cache

PROSE = [
    "We weighed every cushion after the storm, on",
    "scales that a school had lent to us. The largest",
    "cushions held more water than the gravel beds",
    "that lay beside them, and they dried more",
    "slowly in the sun than we had ever expected.",
]
LOCKED = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (
    b"a" * 64,
    b"b" * 64,
)


@pytest.fixture
def saved(tmp_path):
    """Saves a paper, and gives the arguments with which to read it."""

    def save(data, name="a.pdf"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name, Cache(tmp_path)

    return save


def numbered(lines, x, size=8):
    placed = []
    for row, line in enumerate(lines):
        y = 700 - 20 * row
        placed += [f"@{x} {y} {size} {41 + row}", f"@80 {y} 10 {line}"]
    return placed


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["some 10^8^ spores in 10^-3^ m^2^"], "some 10⁸ spores in 10⁻³ m²"),
        (["all 2^n+1^ or 2^qn^ on the 4^th^ day"], "all 2ⁿ⁺¹ or 2^(qn) on the 4th day"),
        (["as others found.^3,4^ We did not"], "as others found.³,⁴ We did not"),
        (["a sur-", "prisingly wet roof"], "a surprisingly wet roof"),
        (["a mixed-", "mode survey"], "a mixed-mode survey"),
        (["a moss-free or moss-", "free roof"], "a moss-free or moss-free roof"),
        (["the Hunter-", "Blair roof"], "the Hunter-Blair roof"),
        (["it was sur-", "@300 50 10 12"], "it was sur-\n12"),
        (["an eﬃcient ﬁlter, 𝑥 and Br¨uckner"], "an efficient filter, 𝑥 and Brückner"),
        (["the rule of Godel", "@158.2 700.1 10 ¨ "], "the rule of Gödel"),
        (numbered(PROSE, x=40), "\n".join(PROSE)),
        (numbered(PROSE, x=420), "\n".join(PROSE)),
        (numbered(PROSE, x=40, size=10), "\n".join(PROSE)),
    ],
)
def test_the_text_is_the_words_as_printed(saved, lines, text):
    assert read_paper(*saved(typeset(lines))).pages == [text]


@pytest.mark.parametrize(
    "item", ["Vale and Orsk wrote of the moss on roofs", "if (x > 0) { y = f(x); z = g(y); }"]
)
def test_the_numbers_of_a_list_or_a_program_stay(saved, item):
    [text] = read_paper(*saved(typeset(numbered([item] * 5, x=40, size=10)))).pages
    assert text.splitlines() == [f"{number} {item}" for number in range(41, 46)]


def test_a_fonts_own_codes_are_ligatures_in_words_and_nowhere_else(saved):
    line = "a signi\x0ccant e\x0bect on the \x0cnal roof, where \x0b = 2\x01"
    [text] = read_paper(*saved(typeset([line]))).pages
    assert text == "a significant effect on the final roof, where � = 2�"


def test_a_code_that_cannot_be_a_ligature_is_left_unknown(saved):
    [text] = read_paper(*saved(typeset(["fun\rtional and rea\rtive"]))).pages
    assert text == "fun�tional and rea�tive"


def test_a_gap_that_is_made_by_spacing_out_two_letters_is_a_space(saved):
    as_typeset = b"<" + b"the network bandwidth is low".hex().encode() + b"> Tj"
    spaced_out = b"(the networ) Tj 6 Tc (kb) Tj 0 Tc [600 (andwidth is low)] TJ"
    data = pdf((["the network bandwidth is low"], []))
    assert as_typeset in data
    path, cache = saved(data.replace(as_typeset, spaced_out.ljust(len(as_typeset))))
    assert read_paper(path, cache).pages == ["the network bandwidth is low"]
    assert page_words(path, cache, 1).words[2].text == "bandwidth"


def test_hebrew_is_in_the_order_of_reading_from_whichever_end_it_is_drawn(saved):
    line = "הטחב על הגג אוגר מים"
    assert read_paper(*saved(typeset([line], from_the_right=True))).pages == [line]
    assert read_paper(*saved(typeset([line[::-1]]), "b.pdf")).pages == [line]
    with_a_number = "הטחב אוגר 12.5 ליטר."
    drawn = ".רטיל 12.5 רגוא בחטה"
    assert read_paper(*saved(typeset([drawn]), "c.pdf")).pages == [with_a_number]


@pytest.mark.parametrize(
    ("drawn", "line"),
    [
        ("םימ (גגה לע) בחטה", "הטחב (על הגג) מים"),
        ("םימ )גגה לע( בחטה", "הטחב (על הגג) מים"),
        (".ءام 12.5 بلحطلا ﻻ", "لا الطحلب 12.5 ماء."),
    ],
)
def test_brackets_numbers_and_ligatures_read_from_the_right(saved, drawn, line):
    assert read_paper(*saved(typeset([drawn]))).pages == [line]


def test_lam_with_alef_keeps_its_order_where_a_font_spells_it_as_two_letters(saved):
    data = typeset(["مﻻسلا"]).replace(b"<fefb> endbfchar", b"<06440627> endbfchar")
    assert read_paper(*saved(data)).pages == ["السلام"]


def test_arabic_from_a_browser_is_read_as_it_was_typed(tmp_path):
    lines = ["الطحالب لا تحتفظ بالماء (في الصيف) إلا قليلا", "قال مُحَمَّد والسلام"]
    path = program("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        page.set_content("<body dir=rtl style='font: 14pt DejaVu Sans'>" + "<p>".join(lines))
        page.pdf(path=tmp_path / "a.pdf")
    [text] = read_paper(tmp_path / "a.pdf", Cache(tmp_path)).pages
    assert unicodedata.normalize("NFC", text) == unicodedata.normalize("NFC", "\n".join(lines))


def test_a_quotation_needs_no_vowel_marks_and_may_have_joiners(saved):
    paper = paper_in(*saved("قال مُحَمَّد کتابها".encode(), "a.txt"))
    assert paper.holds("قال محمد کتاب\N{ZERO WIDTH NON-JOINER}ها")


@pytest.mark.parametrize("padding", range(990, 1002))
def test_a_run_that_starts_at_a_lone_accent_is_found_wherever_it_stands(saved, padding):
    paper = paper_in(*saved(f"{'a' * padding} (2006). ˆ\nSubmitted in May".encode(), "a.txt"))
    assert paper.find("ˆ Submitted in")
    assert paper.find("Submitted in")


def test_the_second_half_of_a_broken_word_is_no_quotation(saved):
    assert not paper_in(*saved(b"a non-\nlinear model", "a.txt")).holds("linear model")


def test_signs_that_tex_does_not_name_are_never_read_as_digits(tmp_path):
    # Without the map, TeX draws the font as bitmaps that have only their codes.
    head = r"\documentclass{article}\pdfmapfile{}\pdfgentounicode=0"
    body = r"Let $k'$ or $k^0$ be $10^0$ if $a\ne b$ and $6=c$."
    (tmp_path / "a.tex").write_text(rf"{head}\begin{{document}}{body}\end{{document}}")
    subprocess.run(
        [program("pdflatex"), "-interaction=batchmode", "a.tex"], cwd=tmp_path, check=True
    )
    [text] = read_paper(tmp_path / "a.pdf", Cache(tmp_path)).pages
    assert "Letk′ork⁰be10⁰ifa≠band6=c" in text.replace(" ", "")


def test_exponents_that_tex_sets_stay_exponents(saved, tmp_path):
    body = r"We saw $3\times10^{-8}$ of $2^n$ in $O(n^2)$ or $1\frac12$ days."
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(source)
    subprocess.run(
        [program("pdflatex"), "-interaction=batchmode", "a.tex"], cwd=tmp_path, check=True
    )
    [text] = read_paper(tmp_path / "a.pdf", Cache(tmp_path)).pages
    assert "10⁻⁸ of 2ⁿ in O(n²) or 1 1 2 days" in text


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pdf(([], [])), "scan"),
        (typeset(["a\x01\x04b\x05\x06 c\x07\x10\x11d"]), "scan"),
        (b"", "damaged"),
        (typeset(PROSE)[:200], "damaged"),
        (typeset(PROSE).replace(b"/Root", LOCKED + b" /Root"), "encrypted"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "lfs-pointer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_paper_with_no_text_has_a_named_reason(saved, data, reason):
    with pytest.raises(PaperError) as caught:
        read_paper(*saved(data))
    assert caught.value.reason == reason


def test_many_papers_come_in_order_each_with_its_text_or_its_reason(saved, tmp_path):
    good, cache = saved(typeset(PROSE))
    large, _ = saved(b"", "large.pdf")
    os.truncate(large, 513 * 1024 * 1024)
    paths = [saved(b"%PDF-", "bad.pdf")[0], tmp_path / "gone.pdf", large, good]
    results = dict(read_papers(paths, cache))
    assert list(results) == paths
    assert [results[path].reason for path in paths[:3]] == ["damaged", "missing", "too-large"]
    assert results[good].pages == ["\n".join(PROSE)]


@pytest.mark.parametrize(
    ("job", "argument", "reason"),
    [("os:_exit", 1, "damaged"), ("time:sleep", 60, "too-slow"), ("math:sqrt", -1, "unreadable")],
)
def test_a_worker_that_dies_or_hangs_fails_only_its_job(saved, monkeypatch, job, argument, reason):
    with monkeypatch.context() as patch, pytest.raises(PaperError) as caught:
        patch.setattr(workers, "SECONDS_FOR_A_PAGE", 0.2 if reason == "too-slow" else 30)
        workers.in_worker(job, argument)
    assert caught.value.reason == reason
    assert read_paper(*saved(typeset(PROSE))).pages


def test_a_job_whose_worker_is_killed_once_is_done_again(tmp_path):
    mark = str(tmp_path / "killed")
    job = f"import os\nif not os.path.exists({mark!r}): os.mkdir({mark!r}); os._exit(9)"
    assert workers.in_worker("builtins:exec", job) is None


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_busy_worker_ends_with_its_parent(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    job = f"import time; held = open({str(pipe)!r}, 'w'); time.sleep(25); print('late', file=held)"
    job += "; held.flush()"
    code = f"from record.papers.workers import in_worker; in_worker('builtins:exec', {job!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as parent, pipe.open() as from_the_worker:
        parent.kill()
        assert from_the_worker.read() == ""


def test_a_paper_is_extracted_again_only_when_its_bytes_change(saved, monkeypatch):
    path, cache = saved(typeset(["Moss."]))
    read_paper(path, cache)
    with monkeypatch.context() as patch:
        patch.delattr(workers, "in_worker")
        assert read_paper(path.rename(path.with_name("b.pdf")), cache).pages == ["Moss."]
    assert read_paper(*saved(typeset(["Fern."]), "b.pdf")).pages == ["Fern."]


def test_threads_read_at_once_and_leave_none_behind(saved):
    path, cache = saved(typeset(*([f"Page {number}"] for number in range(1, 9))))
    threads = threading.active_count()
    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(lambda number: page_words(path, cache, number), range(1, 9)))
    assert [page.words[1].text for page in pages] == list("12345678")
    list(read_papers([path], cache))
    assert threading.active_count() == threads


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("skew", [0, 90])
def test_words_lie_on_their_ink_and_in_order_on_a_rotated_and_cropped_page(saved, rotation, skew):
    keys = f"/Rotate {rotation} /CropBox [30 100 560 760]"
    lines = [f"@150 {500 - 14 * row} 10 {line}" for row, line in enumerate(PROSE)]
    path, cache = saved(typeset(lines, keys=keys, skew=skew))
    page = page_words(path, cache, 1)
    assert page.text == "\n".join(PROSE)
    assert [page.text[word.start : word.end] for word in page.words] == page.text.split()

    ink = ImageOps.invert(Image.open(io.BytesIO(page_png(path, 1, width=600))).convert("L"))
    for word in page.words:
        left, top, right, bottom = word.box
        box = [left * ink.width, top * ink.height, right * ink.width + 1, bottom * ink.height + 1]
        box = [int(edge) for edge in box]
        assert ink.crop(box).getbbox()
        ink.paste(0, box)
    assert ink.getextrema()[1] < 128


def test_a_picture_has_the_width_asked_for_within_a_bound(saved):
    path, _ = saved(typeset(PROSE))
    assert Image.open(io.BytesIO(page_png(path, 1, width=300))).width == 300
    vast = Image.open(io.BytesIO(page_png(path, 1, width=10**6)))
    assert vast.width * vast.height < 8_100_000
    with pytest.raises(UsageError, match="ends on page 1"):
        page_png(path, 2)


def test_a_quotation_has_a_box_for_each_line_on_each_page(saved):
    path, cache = saved(typeset([*PROSE[:2], "@300 50 10 1"], PROSE[2:]))
    quote = "the storm, on scales … The largest cushions held"
    pages = read_paper(path, cache).pages
    spans = quotation_spans(path, cache, quote)
    covered = [pages[page - 1][start:end] for page, start, end in spans]
    assert covered == ["the storm, on\nscales", "The largest", "cushions held"]
    boxes = quotation_boxes(path, cache, quote)
    assert [len(boxes[1]), len(boxes[2])] == [3, 1]
    assert (boxes[2][0].left, boxes[2][0].right) == pytest.approx((80 / 600, 158 / 600), abs=0.002)
    assert quotation_boxes(path, cache, "the smallest cushions") == {}


def test_page_one_gives_its_lines_with_their_sizes(saved):
    lines = read_paper(*saved(typeset(["@80 750 18 Moss on roofs", *PROSE]))).first_lines
    assert [(line.text, line.size) for line in lines[:2]] == [("Moss on roofs", 18), (PROSE[0], 10)]


def test_the_outline_is_the_bookmarks_or_else_the_headings(saved):
    pages = (["Abstract", "1 Introduction", *PROSE], ["12 Roofs were wet", "1.1 Our roofs"])
    headings = [("Abstract", 1, 1), ("1 Introduction", 1, 1), ("1.1 Our roofs", 2, 2)]
    assert outline_of(*saved(typeset(*pages))) == headings
    bookmark = "/Outlines << /First << /Title (Roofs) /Dest [8 0 R /Fit] >> >>"
    assert outline_of(*saved(typeset(*pages, catalogue=bookmark), "b.pdf")) == [("Roofs", 2, 1)]
