"""The identifiers and the year that a first page prints, and which of them are the paper's own."""

import re

from record.importing.pdfs.commentary import commentary_in
from record.model import identifiers
from record.papers.values import PaperText

# The second group is the first word of the next line, where the DOI may go on.
_DOI = re.compile(r"\b(10\.\d{4,9}/[^\s\"<>]*)(?=[ ]*\n([^\s\"<>]+)|)")
_ARXIV = re.compile(r"(?i)arXiv:\s?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})")
_AFTER_A_DOI = ".,;:)]"
# What may stand before a DOI on a line that gives the paper's own.
_LABEL_OF_A_DOI = re.compile(
    r"(?i)(?:.*©.*|\W*(?:digital object identifier|as published)?)"
    r"\W*(?:doi\W*)?(?:(?:https?://)?(?:dx\.)?doi\.org/)?"
)
# A repository of data, and what templates print before a paper has a DOI.
_NEVER_OF_A_PAPER = re.compile(r"(?i)10\.5281/|10\.6084/|10\.5061/|xxx|nnn|1122445\.1122456")
_REFERENCES = re.compile(r"(?im)^\W*(?:references|bibliography|notes)\W*$")
# The start of a footnote or a reference, or the words by which a work is cited.
_LIKE_A_CITATION = re.compile(
    r"(?im)^(?:\[\d+\]|[⁰¹²³⁴⁵⁶⁷⁸⁹*∗†]|\d{1,2}\.? ?[A-Z])|\bet al\b|\(\d{4}\)[.,]|\bsee\b"
    r"|original (?:article|paper|version)|published (?:in|as)|version of"
)
# So many lines above a DOI are searched for that.
_LINES_OF_A_CITATION = 2
# One year, and not a range or a list of them. TeX draws the sign as a ring and a letter c.
_COPYRIGHT = re.compile(r"(?:©|Copyright)[ ©c()\ufffd]*((?:19|20)\d\d)(?![,–-]? ?\d)")


def printed_identifiers(paper: PaperText) -> list[str]:
    """Each DOI and arXiv id of the first page, be it the paper's own or one that it cites."""
    front = "\n".join([paper.pages[0], *paper.metadata.values()])
    return list(dict.fromkeys(_identifiers_in(front)))


def uncited_identifiers(paper: PaperText) -> frozenset[str]:
    """Those that stand somewhere else than in a reference, a footnote or a bracket."""
    uncited = _identifiers_in("\n".join(paper.metadata.values()))
    page = _REFERENCES.split(paper.pages[0])[0]
    for match in [*_DOI.finditer(page), *_ARXIV.finditer(page)]:
        above, label = _text_before(match)
        is_in_brackets = label.count("(") > label.count(")")
        if not is_in_brackets and not _LIKE_A_CITATION.search(f"{above}\n{label}"):
            uncited += _readings_of(match)
    return frozenset(uncited)


def own_arxiv_id(paper: PaperText) -> str:
    """Only arXiv's stamp, which runs up the margin, is surely not a citation."""
    for line in paper.first_lines:
        stamp = _ARXIV.match(line.text)
        if stamp and not line.is_level:
            return identifiers.arxiv_in(stamp[0])
    return ""


def own_doi(paper: PaperText, title: str) -> str:
    """The one DOI that the metadata gives, or else the one that stands as an imprint does."""
    if commentary_in(title):
        return ""
    stated = _whole_dois(" ".join(paper.metadata.values())) or _dois_of_the_imprint(paper.pages[0])
    dois = {doi.lower(): doi for doi in stated if not _NEVER_OF_A_PAPER.search(doi)}
    if len(dois) != 1:
        return ""
    return dois.popitem()[1]


def first_appearance(paper: PaperText, arxiv_id: str) -> str:
    """An arXiv id starts with the month of the first version. Failing that, the copyright tells."""
    if arxiv_id:
        digits = arxiv_id.rpartition("/")[2]
        century = "19" if digits.startswith("9") else "20"
        return f"{century}{digits[:2]}-{digits[2:4]}"
    years: set[str] = set(_COPYRIGHT.findall(paper.pages[0]))
    if len(years) != 1:
        return ""
    return years.pop()


def _identifiers_in(text: str) -> list[str]:
    printed = []
    for match in [*_DOI.finditer(text), *_ARXIV.finditer(text)]:
        printed += _readings_of(match)
    return printed


def _readings_of(match: re.Match[str]) -> list[str]:
    """A DOI at the end of a line may be whole, or may go on in the next."""
    if match.re is _ARXIV:
        return [match[0]]
    start, next_word = match.groups(default="")
    return [start.rstrip(_AFTER_A_DOI), (start + next_word).rstrip(_AFTER_A_DOI)]


def _text_before(match: re.Match[str]) -> tuple[str, str]:
    """The few lines above an identifier, and the start of its own line."""
    *above, label = match.string[: match.start()].split("\n")
    return "\n".join(above[-_LINES_OF_A_CITATION:]), label


def _dois_of_the_imprint(page: str) -> list[str]:
    before_references = _REFERENCES.split(page)[0]
    dois = []
    for match in _DOI.finditer(before_references):
        above, label = _text_before(match)
        if _LABEL_OF_A_DOI.fullmatch(label) and not _LIKE_A_CITATION.search(above):
            dois.append(_whole(match))
    return [doi for doi in dois if doi]


def _whole_dois(text: str) -> list[str]:
    dois = [_whole(match) for match in _DOI.finditer(text)]
    return [doi for doi in dois if doi]


def _whole(match: re.Match[str]) -> str:
    """Empty if the DOI may go on in the next line, since half of one would be wrong."""
    start, next_word = match.groups(default="")
    is_broken = start.endswith(("/", "-", "_"))
    may_be_broken = start.endswith(".") and re.search(r"\d", next_word)
    if is_broken or may_be_broken or not re.search(r"/.*\d", start):
        return ""
    return start.rstrip(_AFTER_A_DOI)
