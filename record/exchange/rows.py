"""Filing the lines of a map as rows."""

import re
import unicodedata
from collections.abc import Iterator

from record.exchange.filing import Filing, fingerprint
from record.exchange.report import Line, Report
from record.exchange.tables import MapLine
from record.model import identifiers, ids
from record.model.dates import full_date
from record.model.text import collapse, listing, shorten, title_key, words
from record.model.vocabulary import VERDICTS

_AUTHOR_YEAR = re.compile(r"\(?([^\d()]{2,120}?)[\s,(]*(\d{4})[a-z]?\)*")
_JOINING = ("and", "et", "al")
_LONGEST_TITLE = 120


def row_number(line: MapLine) -> str | None:
    typed = unicodedata.normalize("NFKC", line.cells.get("number", "")).strip("#*` ").removesuffix(".")
    if re.fullmatch(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]\+?0?\d)?", typed) and float(typed.replace(",", ".")).is_integer():
        return f"ROW-{float(typed.replace(',', '.')):.0f}"
    return ids.row_id(typed) if re.search(r"(?i)\d|row-", typed) else None


def file_row(filing: Filing, report: Report, line: MapLine) -> None:
    cells, name = line.cells, row_number(line)
    idea = cells.get("title") or cells.get("statement", "")
    origin, holder = fingerprint("row", title_key(idea)), filing.resolve(name) if name else None
    title = idea if len(idea) <= _LONGEST_TITLE and "\n" not in idea else shorten(idea, _LONGEST_TITLE)
    if not idea:
        return report.skip(line.path, line.line, "the line has no idea")
    if "surplus" in cells:
        return report.skip(
            line.path, line.line, "it has more cells than there are headings; quote a cell that holds the separator"
        )
    if cells.get("number") and (not name or not name.startswith("ROW-")):
        return report.skip(line.path, line.line, f"“{shorten(cells['number'], 30)}” is not a row's number")
    same = {
        filing.origins.get(origin),
        *(row.id for row in filing.record.of_kind("row") if title_key(row.title) == title_key(title)),
    } - {None}
    if holder in same if name else same:
        return report.count(False)
    if name and not filing.is_vacant(name):
        return report.skip(line.path, line.line, f"{name} is already another idea, and is left as it is")
    extra, guesses, date = dict(line.others), [], filing.today
    said = set(words(cells.get("verdict", "")))
    verdicts = [word for word in VERDICTS if word in said and not (word == "novel" and "narrow" in said)]
    verdict = verdicts[0] if len(verdicts) == 1 and not said & {"not", "no", "un", "partly", "partially"} else "open"
    if said - {verdict, "novel"} or (verdict == "open" and "novel" in said):
        extra["verdict as given"] = cells["verdict"]
        guesses.append(f"the verdict “{shorten(cells['verdict'], 50)}” is taken as {verdict}")
    try:
        date = full_date(cells.get("date") or date)
    except ValueError as error:
        return report.skip(line.path, line.line, str(error))
    cites = []
    for typed, works in _citations(filing, cells.get("cites", "")):
        if len(works) == 1:
            cites += works
        else:
            extra.setdefault("unresolved citations", "")
            extra["unresolved citations"] = f"{extra['unresolved citations']}; {typed}".removeprefix("; ")
            cause = (
                f"is ambiguous: it could be {listing(works, 'or')}"
                if works
                else "is unknown: it names no work in the record"
            )
            report.problems.append(Line(line.path, line.line, f"the citation “{shorten(typed, 60)}” {cause}"))
    statement = "\n\n".join(
        dict.fromkeys(
            filter(
                None, (idea if idea != title else "", cells.get("statement") if cells.get("statement") != title else "")
            )
        )
    )
    filing.add(
        {
            "id": name or filing.numbers.next("row"),
            "date": date,
            "title": title,
            "statement": statement,
            "verdict": verdict,
        }
        | {
            "location": cells.get("location", ""),
            "tags": [tag for tag in map(collapse, re.split("[,;]", cells.get("tags", ""))) if tag],
        }
        | {"cites": list(dict.fromkeys(cites)), "origin": origin, "extra": extra}
    )
    report.count(True)
    return report.guess(line.path, line.line, guesses)


def _citations(filing: Filing, cell: str) -> Iterator[tuple[str, list[str]]]:
    """Each citation as typed, with the works that it could mean. A comma may also stand within one."""
    cell = re.sub(r"\\cite\w*\{([^{}]*)\}", r"\1;", cell)
    for piece in filter(None, (one.strip(" []`") for one in re.split(r"[;\n|]|<br ?/?>", cell))):
        if piece in ("-", "–", "—") or piece.lower() in ("none", "n/a"):
            continue
        if works := _by_identifier(filing, piece):
            yield piece, works
            continue
        pending = ""
        for part in re.split(r",|(?<=\d{4}) and |(?<=\d{4}\)) and ", piece):
            tokens = [(token, _by_identifier(filing, token)) for token in part.split()]
            if tokens and all(works or ids.entry_id(token) for token, works in tokens):
                yield from [(pending.strip(", "), [])] * bool(pending) + tokens
                pending = ""
            elif re.search(r"\d", part):
                yield (pending + part).strip(), _by_author_and_year(filing, (pending + part).strip())
                pending = ""
            elif part.strip():
                pending += f"{part},"
        yield from [(pending.strip(", "), [])] * bool(pending)


def _by_identifier(filing: Filing, typed: str) -> list[str]:
    typed = typed.strip("[]@`").removesuffix(".")
    name = filing.resolve(ids.entry_id(typed) or "") or filing.keys.get(typed.lower() or " ")
    for key, read in (("arxiv", identifiers.arxiv), ("doi", identifiers.doi)):
        try:
            name = name or filing.match({key: read(typed)})
        except ValueError:
            continue
    return [name] if name and name.startswith("LIT-") else []


def _by_author_and_year(filing: Filing, typed: str) -> list[str]:
    match = _AUTHOR_YEAR.fullmatch(typed)
    if not match:
        return []
    named, is_group = [word for word in words(match[1]) if word not in _JOINING], "al" in words(match[1])
    found = []
    for name, work in filing.works.items():
        if work.published[:4] == match[2] and named:
            held = [word for word in words(work.label)[:-1] if word not in _JOINING]
            # "Xu 2017" may mean any work that Xu leads; with more names, all that are held must fit.
            first = words(work.label.split(" & ")[0].split(" et al.")[0].removesuffix(match[2]))
            alone = named in (first, words(work.first_author)) and (
                not is_group or " et al." in work.label or " & " in work.label
            )
            if alone or named == held or (" et al." in work.label and named[: len(held)] == held and "," in match[1]):
                found.append(name)
    return found
