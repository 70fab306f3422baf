"""What a row tells a reader, in every format and on the site."""

import html
import re
from xml.etree import ElementTree

import pytest
from support import WHY

EARLIER = {
    "id": "LIT-2",
    "date": "2026-03-02",
    "title": "Bog water",
    "authors": ["Oke, Tola"],
    "published": "2001",
}


def said(folder):
    return [
        part["full"]["text"]
        for part in folder.json("render", "--row", "12")["rows"][0]["answer"]["parts"]
    ]


def site(folder):
    folder.ok("site")
    return {name: content.decode() for name, content in folder.files("_site").items()}


def test_each_part_has_its_own_answer_and_none_claims_that_nobody_had_it(moss):
    assert said(moss) == [
        "First in Vale & de la Torre 2019 (LIT-7). "
        "It was read in full, and the finding rests on 1 claim, graded moderate.",
        "Not looked into.",
    ]
    moss.ok(
        "new",
        "bearing",
        "NOTE-4",
        "--row",
        "12",
        "--part",
        "P2",
        "--role",
        "precedes",
        "--text",
        "Slower.",
    )
    assert said(moss)[1].startswith("Not established: none found in 1 work read.")


@pytest.mark.parametrize(
    ("published", "opening", "ending"),
    [
        ("2001", "First among the works read", "is cited but unread, and earlier."),
        ("2019", "First among the works read", "is cited but unread, and may be earlier."),
        ("2022", "First in", "graded moderate."),
    ],
)
def test_first_is_qualified_by_an_unread_work_that_may_be_earlier(moss, published, opening, ending):
    moss.add(EARLIER | {"published": published})
    moss.replace("ROW-12", "[LIT-7]", "[LIT-7, LIT-2]")
    assert said(moss)[0].startswith(opening) and said(moss)[0].endswith(ending)


@pytest.mark.parametrize("form", ["text", "markdown", "html", "latex", "csv"])
def test_the_map_answers_part_by_part_in_every_format(example, form):
    text = " ".join(html.unescape(example.ok("render", "--format", form).out).split())
    assert all(words in text for words in ("Raginsky 2017", "Zou 2015", "McCandlish", "none found"))
    assert "nobody owns" not in text and "disagrees" in text


def test_a_retracted_first_owner_is_marked_and_the_row_says_what_to_look_at(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    answer = moss.json("render")["rows"][0]["answer"]
    assert "[retracted]" in answer["parts"][0]["brief"]["text"]
    assert re.search("retracted on 2026-04-01.*Look again at P1", answer["again"][-1]["text"])
    assert "retracted" in site(moss)["index.html"].partition("<tbody")[2].partition("</table")[0]


def test_the_story_rings_the_first_owner_and_lists_the_changes_of_verdict(moss):
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "open", *WHY)
    drawn = ElementTree.fromstring(moss.ok("graph", "--row", "12", "--format", "svg").out)
    texts = [one.text for one in drawn.findall(".//{*}text")]
    assert {"P1 known", "P2 open", "2019-05", "first"} <= set(texts)
    assert texts[-1].endswith("P2: novel → open")


def test_no_local_path_reaches_any_file_and_a_web_address_is_untouched(moss):
    address = "https://example.org/home/vale/moss.pdf"
    moss.append(
        "LIT-7",
        f"tags: [/home/secret/x]\nsummary: In /Users/secret/My Papers/hidden one.pdf, or {address}\n",
    )
    moss.replace("ROW-12", "Moss as a roof sponge", "Moss of /home/secret/roof")
    moss.replace("NOTE-4", "between shoots.", "between shoots. <!-- secret -->")
    moss.ok(
        "correct",
        "NOTE-4.C1.support",
        "--now",
        "Table 3",
        "--kind",
        "error",
        "--why",
        "See ~/secret/a.pdf",
    )
    files = site(moss)
    assert [
        name for name, text in files.items() if re.search("secret|hidden one", name + text)
    ] == []
    assert address in files["LIT-7.html"]


def test_a_draft_work_that_a_row_needs_shows_none_of_its_words(moss):
    moss.append("LIT-7", "draft: true\n")
    assert [name for name, text in site(moss).items() if "cushion mosses" in text] == []


def test_the_feed_keeps_its_ids_through_a_rename(moss):
    moss.ok("correct", "NOTE-4.C1.support", "--now", "Table 3", *WHY)
    before = re.findall("<id>.*?</id>", site(moss)["corrections.xml"])
    moss.ok("rename", "NOTE-4", "NOTE-vale")
    assert len(before) == 2 and re.findall("<id>.*?</id>", site(moss)["corrections.xml"]) == before


@pytest.mark.parametrize(
    "formula",
    [
        "$$\n    a\n    + b\n    = c\n    $$",
        r"$\widetilde{x} \mbox{if} \mathbbm{1} \sum_{\substack{i\\j}} \cancel{y} \boxed{z}$",
        r"$$x \tag{1}$$",
    ],
)
def test_formulas_as_papers_write_them_are_typeset(moss, formula):
    moss.replace("NOTE-4", "Cushions hold water between shoots.", formula)
    assert "formula" not in moss.ok("site").err
    assert moss.read("_site/NOTE-4.html").count("<math") == 1


def test_a_small_file_changes_the_look_and_a_template_builds_on_the_built_in_one(moss):
    moss.write("templates/custom.css", ":root { --cool: teal; }")
    moss.write("templates/row.md.j2", "Draft of ours\n\n{% include 'row.md.j2' %}")
    moss.write("templates/rwo.md.j2", "misnamed")
    result = moss.ok("render", "--row", "12")
    assert result.out.startswith("Draft of ours") and "Who had it first" in result.out
    assert "rwo.md.j2" in result.err
    assert any("--cool: teal" in text for name, text in site(moss).items() if name.endswith(".css"))


@pytest.mark.parametrize("name", ["LIT-7", "10.5555/moss.7", "vale2019water", "Vale et al. 2019"])
def test_a_search_for_a_name_gives_that_entry_first(moss, name):
    moss.replace("NOTE-4", "between shoots.", "LIT-7 10.5555/moss.7 vale2019water Vale et al. 2019")
    assert moss.json("search", name)["results"][0]["id"] == "LIT-7"


def test_a_formula_in_a_title_is_typeset_in_its_heading_and_readable_in_previews(moss):
    moss.replace("LIT-7", "Water storage", r"$\alpha$-storage")
    files = site(moss)
    assert "<math" in re.search("<h1.*?</h1>", files["LIT-7.html"], re.S)[0]
    assert "α-storage in cushion" in files["search/0.js"]
