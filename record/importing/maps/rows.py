"""Filing the lines of a map as rows. A row that exists is never changed."""

import re
import unicodedata

from record.analysis.evidence import cites as cited_by_row
from record.formats.citation import Fields
from record.importing.filing import Filing
from record.importing.maps.citations import TypedCitation, citations_in
from record.importing.maps.lines import SURPLUS, TOO_MANY_CELLS, MapLine
from record.importing.report import Location, Report
from record.model import ids
from record.model.dates import full_date
from record.model.fixes import Fix, with_fix
from record.model.kinds import ROW
from record.model.origins import row_origin
from record.model.vocabulary import VERDICTS
from record.rules.plainfixes import PlainFixes
from record.text.plain import collapse, listing, shorten, words

# A longer idea is shortened for the row's title, and is given whole in its statement.
_LONGEST_TITLE = 120
# A verdict with one of these words, such as "not novel", does not mean what its other word says.
_QUALIFIERS = frozenset(("not", "no", "un", "partly", "partially"))
# A number as a spreadsheet may write it: 12, 12.0, 12,0 or 1.2E+01.
_SPREADSHEET_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]\+?0?\d)?")


def given_row_id(line: MapLine) -> str | None:
    """The id that the line's number stands for, if it has a number that can be read."""
    cell = unicodedata.normalize("NFKC", line.cells.get("number", ""))
    typed = cell.strip("#*` ").removesuffix(".")
    if _SPREADSHEET_NUMBER.fullmatch(typed):
        number = float(typed.replace(",", "."))
        if number.is_integer():
            return f"ROW-{number:.0f}"
    if re.search(r"(?i)\d|row-", typed):
        return ids.row_id(typed)
    return None


def file_row(filing: Filing, report: Report, line: MapLine) -> str:
    """Returns the id of the row, whether it was added or matched. A skipped line gives nothing."""
    location = Location(line.path, line.line)
    given_id = given_row_id(line)
    try:
        _check_line(line, given_id)
        fields, guesses = _row_fields(line, filing.date)
        held_id = _held_row(filing, given_id, fields)
    except ValueError as error:
        report.skip(location, str(error))
        return ""
    report.count(is_new=not held_id)

    cited = []
    unresolved = []
    for citation in citations_in(filing, line.cells.get("cites", "")):
        if len(citation.candidates) == 1:
            cited.append(citation.candidates[0])
        else:
            unresolved.append(citation.text)
            report.add_problem(location, _why_unresolved(citation))
    if held_id:
        if advice := _advice_on_new_citations(filing, held_id, cited):
            report.add_problem(location, advice)
        return held_id

    if unresolved:
        fields["extra"]["unresolved citations"] = "; ".join(unresolved)
    row_id = given_id or filing.numbers.next(ROW)
    fields["id"] = row_id
    fields["cites"] = list(dict.fromkeys(cited))
    filing.add(fields)
    report.add_guesses(location, guesses)
    return row_id


def _idea(line: MapLine) -> str:
    return line.cells.get("title") or line.cells.get("statement", "")


def _check_line(line: MapLine, given_id: str | None) -> None:
    """Raises ValueError, with the cause, if the line cannot be a row."""
    if not _idea(line):
        raise ValueError("the line has no idea")
    if SURPLUS in line.cells:
        raise ValueError(TOO_MANY_CELLS)
    number = line.cells.get("number")
    if number and not (given_id and given_id.startswith("ROW-")):
        raise ValueError(f"“{shorten(number, 30)}” is not a row's number")


def _row_fields(line: MapLine, today: str) -> tuple[Fields, list[str]]:
    """The row's fields but its id and citations, and what was guessed.

    Raises ValueError for a date that cannot be read.
    """
    cells = line.cells
    idea = _idea(line)
    title = idea
    if len(idea) > _LONGEST_TITLE or "\n" in idea:
        title = shorten(idea, _LONGEST_TITLE)
    paragraphs = []
    for text in (idea, cells.get("statement", "")):
        if text and text != title and text not in paragraphs:
            paragraphs.append(text)

    extra = dict(line.other_cells)
    guesses = []
    typed_verdict = cells.get("verdict", "")
    verdict, is_exact = _read_verdict(typed_verdict)
    if not is_exact:
        extra["verdict as given"] = typed_verdict
        guesses.append(f"the verdict “{shorten(typed_verdict, 50)}” is taken as {verdict}")

    tags = [collapse(tag) for tag in re.split("[,;]", cells.get("tags", ""))]
    fields = {
        "date": full_date(cells.get("date") or today),
        "title": title,
        "statement": "\n\n".join(paragraphs),
        "verdict": verdict,
        "location": cells.get("location", ""),
        "tags": [tag for tag in tags if tag],
        "origin": row_origin(idea),
        "extra": extra,
    }
    return fields, guesses


def _read_verdict(typed: str) -> tuple[str, bool]:
    """The verdict, and whether it says all that was typed. A mixture of verdicts is `open`."""
    typed_words = set(words(typed))
    # NOVEL-NARROW is one verdict, and no mixture.
    if "narrow" in typed_words:
        typed_words.discard("novel")
    named = typed_words.intersection(VERDICTS)
    verdict = "open"
    if len(named) == 1 and typed_words.isdisjoint(_QUALIFIERS):
        verdict = named.pop()
    return verdict, typed_words <= {verdict}


def _held_row(filing: Filing, given_id: str | None, fields: Fields) -> str:
    """The id of the row that this line already is. Raises ValueError if its number is another's."""
    title = fields["title"].lower()
    same_rows = [row.id for row in filing.record.rows() if collapse(row.title).lower() == title]
    if imported_id := filing.by_origin.get(fields["origin"]):
        same_rows.append(imported_id)

    if not given_id:
        return same_rows[0] if same_rows else ""
    id_holder = filing.resolve(given_id)
    if id_holder and id_holder in same_rows:
        return id_holder
    if not filing.is_vacant(given_id):
        raise ValueError(f"{given_id} is already another idea, and is left as it is")
    return ""


def _why_unresolved(citation: TypedCitation) -> str:
    subject = f"the citation “{shorten(citation.text, 60)}”"
    if citation.candidates:
        return f"{subject} is ambiguous: it could be {listing(citation.candidates, 'or')}"
    return f"{subject} is unknown: no work here fits it"


def _advice_on_new_citations(filing: Filing, row_id: str, cited: list[str]) -> str:
    """How to add the works that the line cites and the existing row does not, if there are any."""
    if row_id not in filing.record.outlines:
        return ""
    missing = set(cited) - set(cited_by_row(filing.record, row_id))
    if not missing:
        return ""
    works = sorted(missing)
    citation = {"target": f"{row_id}.cites", "add": works}
    reason = {"kind": "clarification", "why": "Cited in the map."}
    fix = Fix("Correct", f"Cite {listing(works)} in {row_id}", citation | reason)
    fix = PlainFixes(filing.record, filing.transaction.today).in_place_of(fix)
    return with_fix(f"{row_id} is left as it is. To cite {listing(works)}", fix)
