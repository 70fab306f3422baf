"""Manuscripts as people have them: Word files, Overleaf's zip and MyST."""

import json
from xml.sax.saxutils import escape, quoteattr

import pytest
from wordfiles import field, paragraph, run, word_file, zipped, zotero

TITLE = "Water held by cushions of moss"
MOSS = f"""id: LIT-1
date: 2026-03-02
title: {TITLE}
authors: [Ann Vale]
published: 2019
key: vale2019
doi: 10.1000/moss
origin: ORIGIN
file: moss.txt
"""
BY_DOI = {"itemData": {"DOI": "10.1000/MOSS", "title": "Another spelling"}}


@pytest.fixture
def library(empty):
    from record.model.origins import with_zotero_item

    origin = json.dumps(with_zotero_item("", "3GKMD43T", []))
    empty.write("notes/LIT-1.yaml", MOSS.replace("ORIGIN", origin))
    empty.write("moss.txt", "The cushions held twelve times their mass.")
    return empty


def findings(folder, name, members):
    folder.write(name, zipped(members))
    return folder.json("manuscript", name)["findings"]


def rules(folder, name, members):
    return [finding["rule"] for finding in findings(folder, name, members)]


CITATION = field(zotero(BY_DOI))


@pytest.mark.parametrize(
    ("item", "rule"),
    [
        (BY_DOI, "unread-citation"),
        ({"uris": ["http://zotero.org/users/1/items/3GKMD43T"]}, "unread-citation"),
        ({"itemData": {"citation-key": "vale2019", "title": "Moss"}}, "unread-citation"),
        ({"itemData": {"note": "Citation Key: vale2019", "title": "Moss"}}, "unread-citation"),
        ({"itemData": {"title": TITLE.upper()}}, "unread-citation"),
        ({"itemData": {"citation-key": "vale2019", "DOI": "10.1000/fern"}}, "unknown-citation"),
        ({"itemData": {"title": TITLE, "DOI": "10.1000/fern"}}, "unknown-citation"),
        ({"uris": 7, "itemData": {"author": 3, "issued": [], "title": {}}}, "unknown-citation"),
    ],
)
def test_a_word_citation_is_matched_to_its_work(library, item, rule):
    assert rules(library, "p.docx", word_file(paragraph(field(zotero(item))))) == [rule]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        (paragraph(f"<w:ins>{CITATION}</w:ins>"), "unread-citation"),
        (paragraph(f"<w:del>{CITATION}</w:del>"), "no-citations"),
        (paragraph(f"<w:moveFrom>{CITATION}</w:moveFrom>"), "no-citations"),
        (paragraph(f"<w:fldSimple w:instr={quoteattr(zotero(BY_DOI))}/>"), "unread-citation"),
        (
            paragraph(f"<w:r><w:txbxContent>{paragraph(CITATION)}</w:txbxContent></w:r>"),
            "unread-citation",
        ),
    ],
    ids=["inserted", "deleted", "moved", "simple", "text box"],
)
def test_citations_are_read_as_if_tracked_changes_were_accepted(library, body, rule):
    assert rules(library, "p.docx", word_file(body)) == [rule]


@pytest.mark.parametrize("name", ["ZOTERO_BREF_a", "ZOTERO_BREF_a1"], ids=["first", "copied"])
def test_a_citation_in_a_bookmark_is_read_from_the_properties(library, name):
    code = zotero(BY_DOI).removeprefix(" ADDIN ")
    properties = ""
    for number, start in enumerate(range(0, len(code), 9), 1):
        value = escape(code[start : start + 9])
        properties = (
            f'<property name="ZOTERO_BREF_a_{number}"><v>{value}</v></property>{properties}'
        )
    start = f'<w:bookmarkStart w:id="0" w:name="{name}"/>'
    members = word_file(paragraph(start, run("(Vale 2019)"), '<w:bookmarkEnd w:id="0"/>'))
    assert "damaged" in findings(library, "p.docx", members)[0]["message"]
    members["docProps/custom.xml"] = f"<Properties>{properties}</Properties>"
    relationship = '<Relationship Type="x/custom-properties" Target="docProps/custom.xml"/>'
    members["_rels/.rels"] = f"<Relationships>{relationship}</Relationships>"
    assert rules(library, "p.docx", members) == ["unread-citation"]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_cites_for_its_sentence_and_places_are_given_in_words(library, kind):
    heading = paragraph('<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>', run("Related work"))
    reference = f'<w:r><w:{kind}Reference w:id="5"/></w:r>'
    cell = paragraph(run("Moss “held twen"), run("ty times their mass.”"), reference, run(" So."))
    parts = {
        f"{kind}s": f'<w:{kind} w:id="5">{paragraph(CITATION)}</w:{kind}>',
        "styles": '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
    }
    members = word_file(f"{heading}<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>", **parts)
    unread, misquoted = findings(library, "p.docx", members)
    place = "under “Related work”, in a table, in the paragraph that starts “Moss “held twenty"
    assert misquoted["rule"] == "misquoted"
    assert f"({place}" in misquoted["message"]
    assert f"(in {kind} 1, {place}" in unread["message"]
    assert " | " not in library.ok("manuscript", "p.docx").out


@pytest.mark.parametrize(
    ("citation", "reason"),
    [
        (field("ADDIN EN.CITE <EndNote/>"), "EndNote"),
        (field(" CITATION Val19 \\l 1033 "), "Word's own"),
        (field(' ADDIN ZOTERO_ITEM CSL_CITATION {"citationIt'), "damaged"),
        (
            f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_e"/></w:sdtPr>{run("1")}</w:sdt>',
            "Mendeley Cite",
        ),
        (run("(Ode et al., 2012)"), "plain text"),
        (run(" [3, 4]"), "plain text"),
    ],
    ids=["EndNote", "Word", "damaged", "Mendeley Cite", "author and year", "numbers"],
)
def test_citations_that_cannot_be_read_are_reported(library, citation, reason):
    (alone,) = findings(library, "p.docx", word_file(paragraph(citation)))
    assert alone["rule"] == "no-citations"
    assert reason in alone["message"]
    _, beside = findings(library, "p.docx", word_file(paragraph(CITATION) + paragraph(citation)))
    assert beside["rule"] == "unchecked-citation"
    assert reason in beside["message"]


def test_a_bibliography_and_a_date_are_no_typed_citations(library):
    bibliography = field(" ADDIN ZOTERO_BIBL {} CSL_BIBLIOGRAPHY ", "Ode (2012). Ferns.")
    body = paragraph(run("We sampled (March 2019) "), CITATION) + paragraph(bibliography)
    assert rules(library, "p.docx", word_file(body)) == ["unread-citation"]


@pytest.mark.parametrize(
    "start",
    [" ADDIN ZOTERO_ITEM CSL_CITATION ", "ADDIN CSL_CITATION "],
    ids=["Zotero", "Mendeley Desktop"],
)
def test_each_item_of_a_citation_is_checked_and_an_unknown_one_is_named(library, start):
    ferns = {"title": "Ferns", "author": [{"family": "Ode"}], "issued": {"date-parts": [["2012"]]}}
    code = start + json.dumps({"citationItems": [BY_DOI, {"itemData": ferns}]})
    library.write("p.docx", zipped(word_file(paragraph(field(code)))))
    said = library.ok("manuscript", "p.docx").out
    assert "(LIT-1) is unread" in said
    assert "Ode 2012, “Ferns” is not in the record" in said
    assert "unchecked-citation" not in said


def test_the_main_file_of_a_zip_is_found_and_followed_only_within_it(library):
    library.write("outside.tex", r"\cite{outside}")
    members = {
        "letter.tex": r"\documentclass{letter} \input{reply}",
        "cover.tex": r"\documentclass{article} \includegraphics{moss}",
        "src/thesis.tex": "\\documentclass{book}\n\\input{parts/one}\\input{../../outside}",
        "parts/one.tex": "% \\documentclass{book}\r\n\\cite{vale2019}",
        "figure.tex": r"\documentclass[tikz]{standalone}",
        "unused.tex": b"caf\xe9 \\cite{unused}",
        "../outside.tex": r"\cite{outside}",
    }
    found = findings(library, "p.zip", members)
    assert [(finding["rule"], finding["path"], finding["line"]) for finding in found] == [
        ("missing-input", "p.zip/letter.tex", 1),
        ("unread-citation", "p.zip/parts/one.tex", 2),
        ("missing-input", "p.zip/src/thesis.tex", 2),
    ]


def test_a_zip_that_unpacks_past_the_limit_is_refused(empty):
    empty.write("p.zip", zipped({"main.tex": bytes(65 * 1024 * 1024)}))
    assert "limit of 64 MB" in empty.run("manuscript", "p.zip").err


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("p.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as a .docx"),
        ("p.docx", b"\xd0\xcf\x11\xe0\xa1\xb1", "password"),
        ("p.odt", zipped({"content.xml": ""}), "Bookmarks"),
        ("p.pdf", b"%PDF-1.4\n", "the file that it was made from"),
        ("p.docx", b"PK\x03\x04\xff", "damaged"),
        ("p.docx", zipped({"word/document.xml": "<a"}), "damaged"),
        ("p.xlsx", zipped({"[Content_Types].xml": ""}), "not a Word document"),
        ("p.zip", zipped({"a.pdf": ""}), "no LaTeX file"),
    ],
    ids=range(8),
)
def test_a_file_that_is_not_read_is_refused_with_the_way_forward(empty, name, data, advice):
    empty.write(name, data)
    result = empty.run("manuscript", name)
    assert result.code != 0
    assert advice in result.err


MYST = """(intro)=
See @intro, {cite:p}`{see}a{p. 3},b`, {cite}`c; d`, [](doi:10.1000/e),
<doi:10.1000/i>, [Vale](https://doi.org/10.1000/%6A) and ``{cite}`code` ``.
% {cite}`comment`

````{note}
As {cite:t}`f` and [@g] say.
```python
{cite}`code`
```
````

```{code-cell} python
@decorator
```

```{include} more.md
```
"""


def test_myst_roles_directives_and_includes_are_read(empty):
    empty.write("p.md", MYST)
    empty.write("more.md", ":::{tip}\n{footcite}`h`\n:::\n")
    found = empty.json("manuscript", "p.md")["findings"]
    keys = [finding["message"].split()[5].rstrip(";") for finding in found]
    assert sorted(keys) == ["10.1000/e", "10.1000/i", "10.1000/j", *"abcdfgh"]


def test_a_key_that_is_given_to_an_unknown_macro_is_reported(library):
    library.write("p.tex", r"\cite{other} \label{vale2019} \source[p.~3]{vale2019} \note{moss}")
    _, finding = library.json("manuscript", "p.tex")["findings"]
    assert finding["rule"] == "unchecked-citation"
    assert "1 citation (“vale2019”)" in finding["message"]
    assert "\\source" in finding["message"]
