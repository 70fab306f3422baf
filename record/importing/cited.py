"""The works that a cell of a map cites, by id, key, DOI, or author and year."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from record.importing.filing import Filing
from record.model import identifiers, ids
from record.model.kinds import WORK
from record.model.outline import WorkOutline
from record.text.plain import words

# Notion exports a relation as the other page's path, or as its name and then its address.
_NOTION_ADDRESS = re.compile(
    r" \((?:https://(?:\w+\.)?notion\.\w+/[^\s()]*|[^\s()]{1,500}%20[0-9a-f]{32}\.md)\)"
)
_NOTION_PAGE = re.compile(r"(?<!\S)(?:[^\s/]{1,300}/){0,9}([^\s/]{1,300})%20[0-9a-f]{32}\.md")
_AUTHOR_YEAR = re.compile(r"\(?([^\d()]{2,120}?)[\s,(]*(\d{4})[a-z]?\)*")


def cited_works(filing: Filing, cell: str) -> Iterator[tuple[str, list[str]]]:
    """Each citation as typed, with the works that it could mean. A comma may also stand within one."""
    cell = _NOTION_PAGE.sub(lambda match: unquote(match[1]), _NOTION_ADDRESS.sub("", cell))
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
                yield (
                    (pending + part).strip(),
                    _by_author_and_year(filing, (pending + part).strip()),
                )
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
    return [name] if name and WORK.names(name) else []


def _by_author_and_year(filing: Filing, typed: str) -> list[str]:
    match = _AUTHOR_YEAR.fullmatch(typed)
    if not match or not _surnames(match[1]):
        return []
    return [
        name
        for name, work in filing.works.items()
        if work.published[:4] == match[2] and _fits(match[1], work)
    ]


def _fits(typed: str, work: WorkOutline) -> bool:
    """Xu alone may mean any work that Xu leads. With more names, all those in the work's label must be there."""
    who = work.label.removesuffix(work.published[:4])
    named, held, leader = _surnames(typed), _surnames(who), _surnames(who.partition(" & ")[0])
    if named in (leader, words(work.first_author)):
        return "al" not in words(typed) or " et al." in who or " & " in who
    return named == held or (" et al." in who and "," in typed and named[: len(held)] == held)


def _surnames(text: str) -> list[str]:
    return [word for word in words(text) if word not in ("and", "et", "al")]
