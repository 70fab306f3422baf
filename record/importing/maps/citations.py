"""Finding the works that a map's cell cites, by id, key, DOI, or author and year."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from record.importing.filing import Filing
from record.importing.works import find_held_work
from record.model import identifiers, ids
from record.model.kinds import WORK
from record.model.outline import WorkOutline
from record.text.plain import words

# Notion exports a relation as the other page's name with its address in brackets, or as its path.
_NOTION_ADDRESS = re.compile(
    r" \((?:https://(?:\w+\.)?notion\.\w+/[^\s()]*|[^\s()]{1,500}%20[0-9a-f]{32}\.md)\)"
)
_NOTION_PATH = re.compile(
    r"(?<!\S)(?:[^\s/]{1,300}/){0,9}(?P<name>[^\s/]{1,300})%20[0-9a-f]{32}\.md"
)
_LATEX_CITE = re.compile(r"\\cite\w*\{(?P<keys>[^{}]*)\}")
# These always stand between two citations.
_SURE_SEPARATOR = re.compile(r"[;\n|]|<br ?/?>")
# These may also stand within one, as in "Xu, Raginsky, 2017".
_POSSIBLE_SEPARATOR = re.compile(r",|(?<=\d{4}) and |(?<=\d{4}\)) and ")
AUTHORS_AND_YEAR = re.compile(r"\(?(?P<authors>[^\d()]{2,120}?)[\s,(]*(?P<year>\d{4})[a-z]?\)*")
# A key as reference managers make it, such as vale2019water or Vale_2019, or any after an @.
CITATION_KEY = re.compile(r"@[\w:.-]+|[^\W\d][\w:-]{0,40}?(?:1[6-9]|20)\d\d(?!\d)[\w:-]*")
_IDENTIFIER = re.compile(r"(?i)\b10\.\d{4,9}/|\b\d{4}\.\d{4,5}\b|^LIT-\w+$|\bet al\b|\\cite")
_NAME_THEN_BRACKETS = re.compile(r"[^()\[\]]{1,80}[(\[](?P<bracketed>[^()\[\]]{1,200})[)\]]")
# In a list of authors, only these words start in lower case.
_SMALL_WORDS_OF_NAMES = frozenset("and et al van von der den de del la le di da dos bin".split())
# What people write for "no citation".
_NOTHING = ("", "-", "–", "—", "none", "n/a")


class TypedCitation(NamedTuple):
    text: str
    # The ids of the works that it could mean.
    candidates: list[str]


def citation_after_a_name(text: str) -> str:
    """`Chen et al., 2019` in `KBRD (Chen et al., 2019)`, or else nothing."""
    match = _NAME_THEN_BRACKETS.fullmatch(text)
    # Capitals alone, as in "Proteus (CGO 2025)", name a conference and not an author.
    if not match or match["bracketed"].isupper() or not looks_like_a_citation(match["bracketed"]):
        return ""
    return match["bracketed"]


def looks_like_a_citation(text: str) -> bool:
    """Whether the text names a paper, held or not, in some other way than by its title."""
    if _IDENTIFIER.search(text) or CITATION_KEY.fullmatch(text) or citation_after_a_name(text):
        return True
    match = AUTHORS_AND_YEAR.fullmatch(" ".join(text.split()))
    if not match:
        return False
    names = re.findall(r"[^\W\d][\w'’-]*", match["authors"])
    return all(not name[0].islower() or name in _SMALL_WORDS_OF_NAMES for name in names)


def citations_in(filing: Filing, cell: str) -> list[TypedCitation]:
    citations = []
    for piece in _SURE_SEPARATOR.split(_without_markup(cell)):
        text = piece.strip(" []`")
        if text.lower() in _NOTHING:
            continue
        # A DOI may hold a comma, so the whole piece is tried first.
        if candidates := _by_identifier(filing, text):
            citations.append(TypedCitation(text, candidates))
        else:
            citations += _citations_between_commas(filing, text)
    return citations


def _without_markup(cell: str) -> str:
    cell = _NOTION_ADDRESS.sub("", cell)
    cell = _NOTION_PATH.sub(lambda path: unquote(path["name"]), cell)
    return _LATEX_CITE.sub(r"\g<keys>;", cell)


def _citations_between_commas(filing: Filing, text: str) -> list[TypedCitation]:
    citations = []
    # The names that have been read since the last citation, and wait for their year.
    names = ""
    for part in _POSSIBLE_SEPARATOR.split(text):
        if identified := _as_identifiers(filing, part):
            if names:
                citations.append(TypedCitation(names.strip(", "), []))
            citations += identified
            names = ""
        elif re.search(r"\d", part):
            typed = (names + part).strip()
            citations.append(TypedCitation(typed, _by_authors_and_year(filing, typed)))
            names = ""
        elif part.strip():
            names += f"{part},"
    if names:
        citations.append(TypedCitation(names.strip(", "), []))
    return citations


def _as_identifiers(filing: Filing, text: str) -> list[TypedCitation]:
    """A citation for each word, if every word is an id or identifies a held work."""
    citations = []
    for word in text.split():
        candidates = _by_identifier(filing, word)
        if not candidates and not ids.entry_id(word):
            return []
        citations.append(TypedCitation(word, candidates))
    return citations


def _by_identifier(filing: Filing, typed: str) -> list[str]:
    """The work that has this id, citation key, arXiv id or DOI, as a list of one or none."""
    identifier = typed.strip("[]@`").removesuffix(".")
    if not identifier:
        return []
    entry_id = (
        filing.resolve(ids.entry_id(identifier) or "")
        or filing.catalogue.find_by_key(identifier)
        or _by_arxiv_id_or_doi(filing, identifier)
    )
    if entry_id and WORK.names(entry_id):
        return [entry_id]
    return []


def _by_arxiv_id_or_doi(filing: Filing, typed: str) -> str | None:
    for field, standardise in (("arxiv", identifiers.arxiv), ("doi", identifiers.doi)):
        try:
            work_id = find_held_work(filing, {field: standardise(typed)})
        except ValueError:
            continue
        if work_id:
            return work_id
    return None


def _by_authors_and_year(filing: Filing, typed: str) -> list[str]:
    match = AUTHORS_AND_YEAR.fullmatch(typed)
    if not match or not _surnames(match["authors"]):
        return []
    candidates = []
    for work_id, work in filing.catalogue.outlines.items():
        if work.published[:4] == match["year"] and _authors_fit(match["authors"], work):
            candidates.append(work_id)
    return candidates


def _authors_fit(typed: str, work: WorkOutline) -> bool:
    """Whether the typed authors could be those of the work, whose label is like "Xu & Ek 2017"."""
    label = work.label.removesuffix(work.published[:4])
    typed_names = _surnames(typed)
    label_names = _surnames(label)
    first_author = _surnames(label.partition(" & ")[0])
    label_is_cut_short = " et al." in label

    # "Xu" may mean any work whose first author is Xu, and "Xu et al." any with coauthors too.
    if typed_names in (first_author, words(work.first_author)):
        has_coauthors = label_is_cut_short or " & " in label
        return has_coauthors or "al" not in words(typed)
    # A list such as "Xu, Ek and Vale" fits the label "Xu et al.".
    if label_is_cut_short and "," in typed:
        return typed_names[: len(label_names)] == label_names
    return typed_names == label_names


def _surnames(text: str) -> list[str]:
    return [word for word in words(text) if word not in ("and", "et", "al")]
