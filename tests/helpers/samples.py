"""Small inputs that the tests of several packages share."""

import csv
import html
import io
import re

from support import SHARED

# Text that a spreadsheet, a browser, a template, a table, a terminal or TeX would take as code.
HOSTILE = (
    "=1+1 <script>alert(1)</script> [x](javascript:alert(1)) {{ 7*7 }} "
    'a|b "]; \x1b[31m \\input{/etc/passwd} 100%'
)

BIB = (
    "% A comment, with = signs\n"
    '@string{je = "Journal of " # {Examples}}\n'
    "@Article{vale2019,\n"
    "  Author = {{Office for Rivers and Lakes} and van der Beek, Ada and Bo de la Torre"
    ' and M{\\"u}ller, Jr., J\\"{o}rg},\n'
    "  % note = {left out},\n"
    '  title = "{Water} in {\\em Sphagnum}: $\\beta$ \\& 5\\% --- \\\'etude",\n'
    "  journal = je, year = 2019, month = may, pages = {1--9},\n"
    "  doi = {10.5555/0001-0002(99)00123-X}, eprint = {2101.00010v2},"
    " archivePrefix = {arXiv}, shelf = {B 4}\n"
    "}\n"
)

RIS = """Exported from somewhere
TY  - JOUR
AU  - Vale, Ines
AU  - Office for Rivers and Lakes
TI  - Water in
  Sphagnum, étude
T2  - Journal of Examples
PY  - 2019
DA  - 2019/05//
SP  - 1
EP  - 9
DO  - 10.5555/moss.7
ER  -

TY  - BOOK
TI  - Ferns
PY  - 2001
ER  -
"""

MEDLINE = (
    "PMID- 123\n"
    "DP  - 2019 May 3\n"
    "TI  - Water in \n"
    "      Sphagnum.\n"
    "FAU - Valé, Ines\n"
    "AU  - Vale I\n"
    "CN  - The Moss Group\n"
    "AID - 10.5555/moss.7 [doi]\n"
)

CSL = (
    '[{"id": "vale", "type": "book", "title": "<i>Mösses</i>", '
    '"author": [{"family": "van der Beek", "given": "Ada"}], '
    '"issued": {"date-parts": [["2019", 5]]}}]'
)

# A map of ideas, as CSV.
MAP = """\
Number,Idea,Verdict,Citations
1,Moss as a spongé,known,Vale & de la Torre 2019
2,"Ferns, too",NOVEL-NARROW,vale2019water; 10.5555/MOSS.7
"""

# A note on a paper, as plain text.
READING = """Contribution
Moss holds water, as LIT-3 had guessed.
Correction (2026-04-02, from NOTE-9): It was LIT-5 that guessed.
Claims
| id | claim | strength | support |
|---|---|---|---|
| C1 | The kernel P_{W|S} is \\|small\\| | proof (sketch) | §2 |
| 2 | It scales | weak–moderate | Table 1 |
Bearing on the record
Row 12 (“sponge”). The rôle holds; see NOTE-9 C4.
"""

# Settings that declare a kind of entry, and add to a built-in one.
OWN_KINDS = """\
tags: [moss, drainage]
kinds:
  THEORY:
    name: account
    fields:
      status: {values: [proposed, active, rejected], required: true, retired: [rejected]}
      promote_when: {type: prose, challenges: true}
      weight: {type: number}
      settled: {type: flag}
      items: {many: true}
    links:
      source: {to: [LIT, NOTE], required: true, depends: true, converse: accounts}
      rivals: {to: THEORY, converse: rivals}
  LIT:
    fields:
      status: {values: [deferred], retired: [rejected]}
    links:
      compared_against: {to: LIT}
"""

# Values that YAML or a command line could take for something other than text.
AWKWARD = [
    "no",
    "1705.07800",
    "- a dash",
    "--date",
    "-h",
    "a: b # c",
    "[x]",
    "{y}",
    "'",
    '"\\n"',
    "  padded  ",
    "two\nlines\n",
    "\n\nblank first",
    "tab\there",
    "trailing\n\n",
    "null",
    "*star",
    "a\r\nb",
    "é 𝒲 \u2028 \x1b[0m",
    "%",
    "? x",
    "|",
    "---",
]

# A work whose every field needs care in some bibliographic format.
AWKWARD_WORK = {
    "id": "LIT-50",
    "date": "2026-01-01",
    "key": "odd:key_1",
    "published": "2020-02-03",
    "type": "post-weblog",
    "title": (
        "50% of {A} & B_1 #2 ~ \\input{x} ^ $5 or $6, $x_1^2$ -- “q” ''r'' β ≤ log₂ Şimşekli 苔"
    ),
    "authors": [
        "Plato",
        "Rey Vega, Leonardo",
        {"organization": "Smith and Sons, Ltd"},
        "de la Torre, Jr., Bo",
    ],
    "tags": ["a, b"],
    "url": "https://example.org/a_b%20c#d~e",
    "extra": {"note": "Seen 100%", "year": "odd"},
}


def text_of(markup):
    """HTML without its tags."""
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def as_workbook(text):
    """CSV as the bytes of a spreadsheet, with a title above the table and a blank column beside."""
    # Few tests need openpyxl, and it is slow to load.
    import openpyxl

    book = openpyxl.Workbook()
    for row in [["My map"], [], *csv.reader(io.StringIO(text))]:
        cells = [float(cell) if cell.isdigit() else cell for cell in row]
        book.active.append([None, *cells])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def real_bibliographies():
    """The path within the outside samples, and the number of items, of each real export."""
    if not SHARED.is_dir():
        return []
    lines = (SHARED / "data/SOURCES.tsv").read_text().splitlines()
    rows = csv.reader(lines, delimiter="\t")
    return [(row[0], int(row[4])) for row in rows if row[0].startswith("bibliographies/")]


def note_of_claims(grounds):
    """NOTE-5 for the `moss` fixture, with a claim that rests on each of the grounds.

    A bearing on ROW-12 rests on the last claim.
    """
    lines = ["id: NOTE-5", "date: 2026-03-05", "work: LIT-7", "depth: full", "claims:"]
    for number, ground in enumerate(grounds, 1):
        lines.append(f"  - {{id: C{number}, statement: S, strength: weak, rests_on: [{ground}]}}")
    lines.append(f"bearings: [{{id: B1, row: 12, role: related, rests_on: C{len(grounds)}}}]")
    return "\n".join(lines) + "\n"
