"""Filing the lines of a map as rows."""

import re
import unicodedata

from record.analysis.evidence import cites as cited_by_row
from record.formats.citation import Fields
from record.importing.cited import cited_works
from record.importing.filing import Filing, fingerprint
from record.importing.report import Line, Report
from record.importing.tables import MapLine
from record.model import ids
from record.model.dates import full_date
from record.model.kinds import ROW
from record.model.vocabulary import VERDICTS
from record.text.plain import collapse, listing, shorten, title_key, words

_LONGEST_TITLE = 120
_DOUBTS = frozenset(("not", "no", "un", "partly", "partially"))


def row_number(line: MapLine) -> str | None:
    typed = (
        unicodedata.normalize("NFKC", line.cells.get("number", "")).strip("#*` ").removesuffix(".")
    )
    if (
        re.fullmatch(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]\+?0?\d)?", typed)
        and float(typed.replace(",", ".")).is_integer()
    ):
        return f"ROW-{float(typed.replace(',', '.')):.0f}"
    return ids.row_id(typed) if re.search(r"(?i)\d|row-", typed) else None


def file_row(filing: Filing, report: Report, line: MapLine) -> str:
    """Returns the id of the row, if one is added."""
    try:
        fields, guesses = _fields(line, filing.today)
        held = _held(filing, row_number(line), fields)
    except ValueError as error:
        report.skip(line.path, line.line, str(error))
        return ""
    report.count(not held)
    cites, unresolved, remarks = list[str](), list[str](), list[str]()
    for typed, works in cited_works(filing, line.cells.get("cites", "")):
        if len(works) == 1:
            cites += works
        else:
            unresolved.append(typed)
            cause = (
                f"ambiguous: it could be {listing(works, 'or')}"
                if works
                else "unknown: no work here fits it"
            )
            remarks.append(f"the citation “{shorten(typed, 60)}” is {cause}")
    if held in filing.record.outlines and (
        more := set(cites) - set(cited_by_row(filing.record, held))
    ):
        remarks.append(
            f"{held} is left as it is; to cite {listing(sorted(more))}, use `record correct {held}.cites`"
        )
    report.problems += [Line(line.path, line.line, remark) for remark in remarks]
    if held:
        return ""
    name = row_number(line) or filing.numbers.next(ROW)
    fields["extra"] |= {"unresolved citations": "; ".join(unresolved)} if unresolved else {}
    filing.add(fields | {"id": name, "cites": list(dict.fromkeys(cites))})
    report.guess(line.path, line.line, guesses)
    return name


def _fields(line: MapLine, today: str) -> tuple[Fields, list[str]]:
    """Also what was guessed. Raises ValueError with the cause."""
    cells, extra, guesses = line.cells, dict(line.others), []
    idea = cells.get("title") or cells.get("statement", "")
    if not idea:
        raise ValueError("the line has no idea")
    if "surplus" in cells:
        raise ValueError(
            "it has more cells than there are headings; quote a cell that holds the separator"
        )
    if cells.get("number") and not (row_number(line) or "").startswith("ROW-"):
        raise ValueError(f"“{shorten(cells['number'], 30)}” is not a row's number")
    title = (
        idea if len(idea) <= _LONGEST_TITLE and "\n" not in idea else shorten(idea, _LONGEST_TITLE)
    )
    verdict, is_sure = _verdict(cells.get("verdict", ""))
    if not is_sure:
        extra["verdict as given"] = cells["verdict"]
        guesses.append(f"the verdict “{shorten(cells['verdict'], 50)}” is taken as {verdict}")
    statements = [
        text for text in dict.fromkeys((idea, cells.get("statement", ""))) if text and text != title
    ]
    fields = {
        "date": full_date(cells.get("date") or today),
        "title": title,
        "statement": "\n\n".join(statements),
        "verdict": verdict,
        "location": cells.get("location", ""),
        "tags": [tag for tag in map(collapse, re.split("[,;]", cells.get("tags", ""))) if tag],
        "origin": fingerprint("row", title_key(idea) or idea),
        "extra": extra,
    }
    return fields, guesses


def _verdict(typed: str) -> tuple[str, bool]:
    """Also whether it says all that was typed. NOVEL-NARROW is narrow."""
    said = set(words(typed))
    said -= {"novel"} if "narrow" in said else set()
    named = said.intersection(VERDICTS)
    verdict = next(iter(named)) if len(named) == 1 and not said & _DOUBTS else "open"
    return verdict, said <= {verdict}


def _held(filing: Filing, name: str | None, fields: Fields) -> str:
    """The row that this line already is. Raises ValueError if its number is another's."""
    same = [
        row.id
        for row in filing.record.rows()
        if collapse(row.title).lower() == fields["title"].lower()
    ]
    same += filter(None, [filing.origins.get(fields["origin"])])
    if not name:
        return next(iter(same), "")
    holder = filing.resolve(name) or ""
    if holder not in same and not filing.is_vacant(name):
        raise ValueError(f"{name} is already another idea, and is left as it is")
    return holder if holder in same else ""
