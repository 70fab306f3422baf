"""Citations by author and year, and their list, for the formats that have no BibTeX behind them."""

import string
from collections.abc import Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.identifiers import doi_url
from record.model.items import Name
from record.text.markdown import FORMULA_IN_A_TITLE
from record.text.plain import collapse, fold, is_web_address, join_filled, printable, shorten
from record.views.article.runs import Kind, Line, Run, in_italics, line_of, with_full_stop

# A work that names nobody is cited by this many characters of its title.
_CITED_TITLE_LENGTH = 40
_UNDATED = "n.d."


class Reference(NamedTuple):
    names: str
    # With a letter, if another work in the list would be cited in the same words.
    year: str
    entry: Line


def names_of(work: Work) -> str:
    """How a sentence names the work: “Vale and Orsk”, “Vale et al.” or its title."""
    people = work.authors or work.editors
    if not people:
        return printable(f"“{shorten(work.title or 'Untitled', _CITED_TITLE_LENGTH)}”")
    if len(people) > 2:
        return _tidy(f"{people[0].surname} et al.")
    return _tidy(" and ".join(person.surname for person in people))


def references_to(record: Snapshot, works: Iterable[str]) -> dict[str, Reference]:
    """By each work's id, in alphabetical order."""
    alike: dict[tuple[str, str], list[Work]] = {}
    entries = [record.get(Work, work) for work in set(works)]
    for work in sorted(entries, key=_alphabetically):
        alike.setdefault((names_of(work), _year_of(work)), []).append(work)

    references = {}
    for (names, year), group in alike.items():
        for index, work in enumerate(group):
            lettered = year + letter(index) if len(group) > 1 else year
            references[work.id] = Reference(names, lettered, _entry(work, lettered))
    return references


def letter(index: int) -> str:
    """a to z from 0 on, and then aa, bb and so on."""
    repeats, position = divmod(index, len(string.ascii_lowercase))
    return string.ascii_lowercase[position] * (repeats + 1)


def _alphabetically(work: Work) -> tuple[list[str], str, str, str]:
    people = [fold(person.surname) for person in work.authors or work.editors]
    return people or [fold(work.title)], _year_of(work), fold(work.title), work.id


def _year_of(work: Work) -> str:
    """A published preprint is cited as the published version, as it is in an exported file."""
    return (work.venue_date or work.published)[:4] or _UNDATED


def _entry(work: Work, year: str) -> Line:
    people = "; ".join(map(_surname_first, work.authors or work.editors))
    if work.editors and not work.authors:
        people += " (ed.)"
    title = with_full_stop(_title(work))
    sentences = [line_of(title, f" ({year}).")]
    if people:
        sentences = [line_of(_tidy(people), f" ({year})."), title]
    sentences += [_venue(work), with_full_stop(line_of(_tidy(work.publisher)))]
    sentences.append(line_of(_tidy(_address(work))))

    entry = sentences[0]
    for sentence in filter(None, sentences[1:]):
        entry += line_of(" ", sentence)
    return entry


def _surname_first(person: Name) -> str:
    if person.organization or not person.family:
        return person.surname
    return join_filled(", ", person.surname, person.given, person.suffix)


def _title(work: Work) -> Line:
    title = []
    for index, piece in enumerate(FORMULA_IN_A_TITLE.split(_tidy(work.title))):
        is_formula = index % 2 == 1
        if is_formula:
            title.append(Run(Kind.FORMULA, piece, owner=work.id))
        else:
            title += line_of(piece)
    return title


def _venue(work: Work) -> Line:
    volume = f"{work.volume}({work.issue})" if work.issue else work.volume
    place = _tidy(join_filled(", ", volume, work.pages))
    gap = ", " if work.venue and place else ""
    return with_full_stop(line_of(in_italics(line_of(_tidy(work.venue))), gap, place))


def _address(work: Work) -> str:
    if work.doi:
        return doi_url(work.doi)
    if work.arxiv:
        return f"arXiv:{work.arxiv}"
    if is_web_address(work.url):
        return work.url
    return ""


def _tidy(text: str) -> str:
    return printable(collapse(text))
