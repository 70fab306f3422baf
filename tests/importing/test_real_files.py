"""Papers, bibliographies, notes and tables as other tools write them."""

import subprocess

import pytest

BIB = "@article{orsk2020, title={Moss on roofs}, author={Orsk, Ana and Ek, Bo}, year=2020, doi={10.5555/m1}}\n"
TURN = "We weighed them.\nThe cushions held more than\n1 The scales were lent.\n1\fthe gravel did.\nThe end.\n2"


def imported(folder, name, text):
    folder.write(name, text)
    folder.ok("import", name)


@pytest.mark.parametrize(
    ("paper", "quote", "is_found"),
    [
        ("wet all year-apart from July", "apart from July", True),
        ("the moss-\ncovered slates", "the moss covered slates", True),
        ("the rule of Br¨uckner", "rule of Brückner", True),
        ("the rule of Br¨uckner", "rule of Bruckner", False),
        ("苔藓能够储\n存大量的雨水", "储存大量", True),
        ("苔藓不能储存雨水", "苔藓…能储存", False),
        ("moss holds rain [3, 4] for days", "holds rain for days", True),
        ("moss holds rain [3] for days", "holds rain [4] for days", False),
        ("a non-linear effect was seen", "linear effect was seen", False),
        ("the roof was error-free", "the roof was error", False),
        (TURN, "held more than the gravel", True),
        (TURN, "held less than the gravel", False),
    ],
)
def test_a_quotation_is_found_whatever_the_typesetting_and_a_changed_one_is_not(
    moss, paper, quote, is_found
):
    moss.write("paper.txt", paper)
    moss.append("LIT-7", "file: paper.txt\n")
    moss.replace("NOTE-4", "support: Table 2", f"quote: '{quote}'")
    assert ("quote-not-found" not in moss.rules()) == is_found


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Thoughts\nGood.\n\n> [!info]\n> **Citekey**:: @orsk2020\n"),
        ("@Other name.md", "doi:: 10.5555/m1\ntitle:: @Other name\n\n- Good.\n"),
        ("Moss on roofs.md", "# Thoughts\n\nGood.\n"),
        ("@orsk2020.md", "---\ntitle: Moss on roofs: a survey\n---\nGood.\n"),
    ],
)
def test_a_note_reaches_the_work_that_is_held(empty, name, text):
    imported(empty, "l.bib", BIB)
    imported(empty, name, text)
    assert empty.json("show", "NOTE-1")["work"] == "LIT-1" and len(empty.files()) == 2


@pytest.mark.parametrize(
    ("name", "text", "families"),
    [
        ("a.bib", "@misc{a, title={T}, author={林大海,周小山}}", ["林大海", "周小山"]),
        ("a.bib", "@misc{a, title={T}, author={Ek, Bo et al.}}", ["Ek"]),
        (
            "@a.md",
            '---\ntitle: T\nauthors: ["[[@Bo Ek]]", "[[People/Ana Orsk|Ana Orsk]]"]\n---\nGood.\n',
            ["Ek", "Orsk"],
        ),
        ("a.csv", 'Title,Authors,Year,Status\nT,"Lind, Cy; Vik, Di",2018,Read\n', ["Lind", "Vik"]),
        ("a.csv", "Title,Author,DOI\nT,Cy Lind et al.,10.5555/x\n", ["Lind"]),
    ],
)
def test_authors_and_tables_of_papers(empty, name, text, families):
    imported(empty, name, text)
    assert [one["family"] for one in empty.json("show", "LIT-1")["authors"]] == families
    assert empty.json("render")["rows"] == []


@pytest.mark.parametrize(
    "field", ["Full Text:p/a.pdf:application/pdf;S:p/a.html:text/html", ":p/a.pdf:PDF", "p/a.pdf"]
)
def test_a_file_field_links_the_pdf(empty, field):
    empty.write("lib/p/a.pdf", "%PDF-")
    imported(
        empty, "lib/l.bib", rf"@article{{a, title={{T}}, journal={{\mnras}}, file={{{field}}}}}"
    )
    work = empty.json("show", "LIT-1")
    assert (work["file"], work["venue"]) == (
        "lib/p/a.pdf",
        "Monthly Notices of the Royal Astronomical Society",
    )


def test_a_work_answers_to_a_second_key_and_to_a_notion_relation(empty):
    imported(empty, "l.bib", BIB)
    empty.commit()
    imported(empty, "m.bib", BIB.replace("orsk2020", "Orsk:20"))
    empty.write("p.tex", r"\cite{Orsk:20}")
    assert [one["rule"] for one in empty.json("manuscript", "p.tex")["findings"]] == [
        "unread-citation"
    ]
    imported(
        empty,
        "map.csv",
        f"Name,Status,Prior art\nIdea,Known,../Papers%20a/Orsk%202020%20{'0a' * 16}.md\n",
    )
    assert empty.json("show", "ROW-1")["cites"] == ["LIT-1"] and empty.silent() == []


def test_a_file_that_is_only_announced_to_git_is_not_judged(moss):
    moss.commit().write("notes/NOTE-9.yaml", "id: NOTE-9\n")
    moss.git("add", "-N", "notes/NOTE-9.yaml")
    assert moss.run("validate", "--staged").code == 0


def test_gits_own_reason_for_refusing_a_repository_is_given(moss, monkeypatch):
    moss.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "dubious ownership" in moss.run("validate", "--staged").err


def test_a_manuscript_beside_the_record_is_named_from_the_top_of_the_repository(moss):
    subprocess.run(["git", "init", "-q", moss.root.parent], check=True)
    (moss.root.parent / "main.tex").write_text(r"\cite{nobody}")
    assert "file=main.tex," in moss.ok("manuscript", "../main.tex", "--format", "github").out


def test_a_table_of_papers_as_a_chat_or_a_data_frame_gives_it(empty):
    imported(empty, "a.csv", "```csv\nTitle,Authors,Year\nSe\u0301dum,Di Vik,2017.0\n```\n")
    work = empty.json("show", "LIT-1")
    assert (work["title"], work["published"], work["extra"], len(empty.files())) == (
        "Sédum",
        "2017",
        {},
        1,
    )
