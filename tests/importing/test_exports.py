"""Importing what databases and EndNote export, and following what is mended there."""

import pytest
from imports import counts, import_file, import_path, problems
from support import SHARED, TODAY, needs_shared

ENDNOTE_XML = """<?xml version="1.0"?><xml><records><record>
<ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style>Vale, I.</style></author><author>van Ek, Bo</author></authors></contributors>
<titles><title><style>Moss </style><style face="italic">on roofs</style></title></titles>
<periodical><full-title>Roof Botany</full-title></periodical><pages>1–9</pages><volume>3</volume>
<dates><year>2019</year></dates><electronic-resource-num>10.5555/m1</electronic-resource-num>
</record></records></xml>"""
EXPORTS = {
    "scopus.csv": (
        "Authors,Title,Year,Source title,Volume,Page start,Page end,Cited by,DOI,Source,EID\n"
        '"Vale, I.N., van Ek, B.",Moss on roofs,2019,Roof Botany,3,1,9,1,10.5555/m1,Scopus,2-s2\n'
    ),
    "scopus-in-full.csv": (
        "Authors,Author full names,Title,Year,Source title,Volume,Page start,Page end,DOI\n"
        'Vale I.; van Ek B.,"Vale, Ines (12); van Ek, Bo Erik (34)",'
        "Moss on roofs,2019,Roof Botany,3,1,9,10.5555/m1\n"
    ),
    "pubmed.csv": (
        "PMID,Title,Authors,Citation,First Author,Journal/Book,Publication Year,DOI\n"
        '7,Moss on roofs,"Vale IN, van Ek B.",Roof Bot. 2019;3(2):1-9. doi: 10.5555/m1.,'
        "Vale IN,Roof Botany,2019,10.5555/m1\n"
    ),
    "embase.csv": (
        "SEARCH QUERY,moss\n\nTitle,Author Names,Source,Open URL Link\n"
        'Moss on roofs,"Vale I., van Ek B.",Roof Botany (2019) 3:2 (1-9). Date of Publication: '
        "2019,http://example.org/?sid=EMBASE&id=doi:10.5555%2Fm1&volume=3\n"
    ),
    "embase-by-line.csv": (
        "TITLE,Moss on roofs\nAUTHOR NAMES,Vale I.,van Ek B.\n"
        "SOURCE,Roof Botany (2019) 3 (1-9). Date of Publication: 2019\nDOI,10.5555/m1\n"
    ),
    "lens.csv": (
        "Lens ID,Title,Publication Year,Source Title,Author/s,Volume,Start Page,End Page,DOI,"
        "References\n1-2,Moss on roofs,2019,Roof Botany,Ines Vale; Bo van Ek,3,1,9,10.5555/m1,3-4\n"
    ),
    "openalex.csv": (
        "display_name,authorships.author.display_name,primary_location.source.display_name,"
        "publication_year,biblio.volume,biblio.first_page,biblio.last_page,doi,is_retracted,is_oa\n"
        "Moss on roofs,Ines Vale|Bo van Ek,Roof Botany,2019,3,1,9,https://doi.org/10.5555/m1,"
        "False,True\n"
    ),
    "openalex-in-full.csv": (
        "title,authorships.author.display_name,primary_location.source.display_name,cited_by_count,"
        "publication_year,biblio.volume,pages,doi,locations.is_oa,locations.is_accepted\n"
        "Moss on roofs,Ines Vale|Bo van Ek,Roof Botany,2,2019,3,1-9,10.5555/m1,True,yes\n"
    ),
    "covidence.csv": (
        "Title,Authors,Published Year,Journal,Volume,Pages,DOI\n"
        'Moss on roofs,"Vale, I.; van Ek, B.",2019,Roof Botany,3,1-9,10.5555/m1\n'
    ),
    "refworks.tsv": (
        "Authors, Primary\tTitle Primary\tPeriodical Full\tPub Year\tVolume\tStart Page\t"
        "Other Pages\tDOI\n"
        "Vale,Ines;van Ek,Bo\tMoss on roofs\tRoof Botany\t2019\t3\t1\t9\t10.5555/m1\n"
    ),
    "ebsco.csv": (
        "Article Title,Author,Journal Title,Year of Pub.,Volume,Pages,DOI\n"
        'Moss on roofs,"Vale, I.; van Ek, B.",Roof Botany,="2019",="3",="1-9",10.5555/m1\n'
    ),
    "savedrecs.txt": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Vale, IN\n   van Ek, B\n"
        "TI Moss on\n   roofs\nSO Roof Botany\nPY 2019\nVL 3\nBP 1\nEP 9\nDI 10.5555/m1\nER\n\nEF\n"
    ),
    "savedrecs-with-tabs.txt": (
        "PT\tAU\tTI\tSO\tAB\tPY\tVL\tBP\tEP\tDI\n"
        'J\tVale, IN; van Ek, B\tMoss on roofs\tRoof Botany\t"Open\t2019\t3\t1\t9\t10.5555/m1\t\n'
    ),
    "endnote.enw": (
        "%0 Journal Article\n%T Moss on roofs\n%A Vale, Ines\n%A van Ek, Bo\n%J Roof Botany\n"
        "%X One paragraph.\n\nAnother.\n\n%D 2019\n%V 3\n%P 1–9\n%R 10.5555/m1\n"
    ),
    "endnote.xml": ENDNOTE_XML,
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_work(empty, name):
    assert counts(import_file(empty, name, EXPORTS[name])) == {"added": 1}

    work = empty.json("show", "LIT-1")
    assert work["label"] == "Vale & van Ek 2019"
    assert (work["title"], work["venue"]) == ("Moss on roofs", "Roof Botany")
    assert (work["volume"], work["pages"], work["doi"]) == ("3", "1–9", "10.5555/m1")
    assert work["type"] == "article-journal"


@needs_shared
@pytest.mark.parametrize(
    ("name", "label", "venue", "published"),
    [
        ("embase.csv", "Liu & Adler 2014", "Endoscopic Ultrasound", "2014"),
        ("lens.csv", "Radanliev et al. 2020", "Environment systems & decisions", "2020-11-22"),
        ("web_of_science.txt", "Toh 2026", "SURVEY REVIEW", "2026-02-25"),
        ("endnote.enw", "Preißel & Stachmann 2016", "", "2016"),
        ("endnote.xml", "Ahmad et al. 2015", "Br J Cancer", "2015-03-03"),
    ],
)
def test_a_real_export_gives_works_alone(empty, name, label, venue, published):
    result = import_path(empty, SHARED / "data/exports" / name)

    assert result.code == 0
    assert all(entry_id.startswith("LIT-") for entry_id in empty.entries())
    work = empty.json("show", "LIT-1")
    assert (work["label"], work["venue"], work["published"]) == (label, venue, published)


@pytest.mark.parametrize(
    ("authors", "families"),
    [
        ("Vale, I. N., & Ek, B.-A.", ["Vale", "Ek"]),
        ("Vale, Ines, Ek, Bo", ["Vale", "Ek"]),
        ("Vale, Ek and Ode", ["Vale", "Ek", "Ode"]),
        ("Ines Vale, Bo Ek, and Ana Ode", ["Vale", "Ek", "Ode"]),
        ("Vale I.N.A.B., Ek B., Jr., Öde Å.", ["Vale", "Ek", "Öde"]),
        ("['Vale, Ines', 'Ek, Bo']", ["Vale", "Ek"]),
        ("De Roure, David C.", ["De Roure"]),
        (
            "David De Roure; Bo Van Der Ek; Al Vale; Ana Le",
            ["De Roure", "Van Der Ek", "Vale", "Le"],
        ),
        ("Bo Van Ek Jr.; O\u0308de, A.", ["Van Ek", "Öde"]),
        ("Van Ek, Bo Erik; Vale, Ines", ["Van Ek", "Vale"]),
    ],
)
def test_a_list_of_authors_is_split_however_it_is_punctuated(empty, authors, families):
    import_file(empty, "a.csv", f'Title,Authors\nT,"{authors}"\n')
    assert [name["family"] for name in empty.json("show", "LIT-1")["authors"]] == families


@pytest.mark.parametrize(
    "table",
    [
        "Title,Year,Citations\nMoss,2019,14",
        "Paper,Topic,Status\nMoss,Roofs,Read",
        "Title,Authors,Year,Claim,Status\nMoss,Ines Vale,2019,It holds water,open",
        "Title,Author,Edition,Series,Rights,Manual Tags\nMoss,Ines Vale,1,,,",
        "Title,Authors,Randomised,Sample,Country\nMoss,Ines Vale,yes,,",
        "Title,DOI,Read?,Included,RCT\nMoss,10.5555/m1,yes,no,yes",
    ],
)
def test_a_table_of_papers_is_never_filed_as_ideas(empty, table):
    import_file(empty, "a.csv", table)
    assert list(empty.entries()) == ["LIT-1"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Title,Status\nMoss,Read\n", "could be papers or ideas"),
        ("a.csv", "Title,Authors\nMoss,Vale, I.\n", "more cells than there are headings"),
        ("a.xml", ENDNOTE_XML[:-30], "the XML is damaged"),
        ("a.xml", "<?xml version='1.0'?><library/>", "export the references as RIS"),
    ],
)
def test_what_cannot_be_read_is_skipped_with_its_cause(empty, name, text, cause):
    (problem,) = problems(import_file(empty, name, text))
    assert cause in problem
    assert empty.entries() == {}


def test_biblatex_ids_and_accents_of_the_aps_are_read(empty):
    author = r"\ifmmode \check{S}\else \v{S}\fi{}imek, B."
    entry = "@inproceedings{a, ids={b, c}, title={T}, eventtitle={Roof Days}, author={%s}}"
    import_file(empty, "a.bib", entry % author + "\n@misc{c, title={Another}}")

    work = empty.json("show", "LIT-1")
    assert (work["label"], work["venue"], work["other_keys"]) == ("Šimek", "Roof Days", ["b"])
    assert empty.json("show", "LIT-2")["key"] == "c"


@pytest.mark.parametrize(
    "entry",
    [
        "@misc{lichen, title={Lichen}, author={Prynne, Oda}, year=2012}",
        "@misc{prynne2012, title={Lichen}, author={Prynne, Oda}, year=2012}",
        "@misc{lichen, title={Lichen}, year=2012, doi={10.5555/l}}",
        "TY  - JOUR\nTI  - Lichen\nAU  - Prynne, Oda\nPY  - 2012\nER  - \n",
    ],
)
def test_a_mended_year_is_reported_and_then_taken_as_a_correction(empty, entry):
    import_file(empty, "a.bib", entry)
    path = "notes/works/LIT-1.yaml"
    empty.write(path, empty.read(path).replace(TODAY, "2026-03-02"))
    empty.commit()
    mended = entry.replace("2012", "2011")

    result = import_file(empty, "a.bib", mended)
    assert result.code == 1
    assert any("dated 2012 in the record, and 2011 here" in text for text in problems(result))
    assert empty.json("show", "LIT-1")["published"] == "2012"

    assert import_file(empty, "a.bib", mended, "--update").json["updated"] == ["LIT-1"]
    assert list(empty.entries()) == ["LIT-1"]
    work = empty.entries()["LIT-1"]
    assert (str(work["published"]), len(work["corrections"])) == ("2011", 1)
    assert import_file(empty, "a.bib", mended).code == 0
    assert import_file(empty, "a.bib", entry).code == 1


@pytest.mark.parametrize("title", ["Moss", "A title that was edited"])
def test_a_work_held_under_the_last_word_of_a_surname_is_known_again(empty, title):
    import_file(empty, "a.bib", "@misc{roure2019, title={Moss}, author={Bo De Roure}, year=2019}")
    empty.run("set", "LIT-1.title", title)

    table = "Title,Authors,Year\nMoss,Bo De Roure,2019\n"
    assert counts(import_file(empty, "a.csv", table)) == {"matched": 1}
    work = empty.json("show", "LIT-1")
    assert (work["label"], work["key"], work["title"]) == ("Roure 2019", "roure2019", title)


def test_pubmed_ids_are_read_however_they_are_written_and_zero_is_none(empty):
    table = "Title,PubMed ID\nMoss,0\nFerns,0\nLichen,PUBMED 12\nAlgae,１３\n"
    assert counts(import_file(empty, "a.csv", table)) == {"added": 4}
    pmids = [empty.json("show", f"LIT-{number}")["pmid"] for number in (1, 2, 3, 4)]
    assert pmids == ["", "", "12", "13"]


def test_a_number_is_an_issue_only_beside_a_volume(empty):
    import_file(empty, "a.csv", "Title,Year,Volume,Number\nMoss,2019,3,2\nFerns,2019,,7\n")
    assert [empty.json("show", name)["issue"] for name in ("LIT-1", "LIT-2")] == ["2", ""]


def test_a_year_that_may_be_another_is_reported(empty):
    result = import_file(empty, "a.csv", "Title,Authors,Study year\nMoss,Vale,2011\n")
    assert "is not taken for the year" in result.json["guessed"][0]["message"]
    assert empty.json("show", "LIT-1")["published"] == ""


def test_of_the_xml_in_a_folder_only_that_of_endnote_is_read(empty):
    empty.write("in/library.xml", ENDNOTE_XML)
    empty.write("in/settings.xml", "<?xml version='1.0'?><settings/>")
    assert counts(import_path(empty, "in")) == {"added": 1}


def test_proceedings_that_are_given_as_a_series_are_the_venue(empty):
    item = "%0 Conference Proceedings\n%T Moss\n%A Vale, Ines\n%Y Ek, Bo\n%S Roof Days\n%D 2019\n"
    import_file(empty, "a.enw", item)
    work = empty.entries()["LIT-1"]
    assert (work["venue"], work["editors"]) == ("Roof Days", ["Ek, Bo"])


def test_names_that_semicolons_part_are_no_guess(empty):
    result = import_file(empty, "a.tsv", "Title\tAuthors\nMoss\tVale,Ines;Ek,Bo;Ode,Ana\n")
    assert result.json["guessed"] == []


def test_two_editions_stay_two_works(empty):
    first = "@book{ek2001, title={Roofs}, author={Ek, Bo}, year=2001}\n"
    import_file(empty, "a.bib", first)
    second = "@book{ek2009, title={Roofs}, author={Ek, Bo}, year=2009, edition=2}"
    assert counts(import_file(empty, "b.bib", second)) == {"added": 1}
    assert counts(import_file(empty, "a.bib", first + first.replace("2001", "2003")))["added"] == 1
