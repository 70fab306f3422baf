"""What MyST adds to Markdown: roles that cite, and directives that hold prose or include a file."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from record.manuscript.marks import Mark, MarkKind, blanked

_ROLE_NAME = re.compile(r"\{(?:foot)?cite(?::\w+)*\}")
_ROLE = re.compile(rf"{_ROLE_NAME.pattern}`(?P<keys>[^`]+)`")
# A key, or a note in braces such as `{see}` or `{p. 3}`.
_KEY_OR_NOTE = re.compile(r"\{[^{}]*\}|@?(?P<key>[^\s,;{}]+)")
_FENCE = re.compile(
    r"[ \t]*(?P<fence>`{3,}|~{3,}|:{3,}) *(?:\{(?P<directive>[\w:-]+)\})?(?P<rest>.*)"
)
# Quarto writes a cell of code as MyST writes a directive, so those that hold prose must be named.
_HOLDS_PROSE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|aside"
    r"|margin|sidebar|topic|epigraph|pull-quote|blockquote|figure|(?:list-|csv-)?table|glossary"
    r"|dropdown|card|div|container|only|grid.*|tab-.*|prf:.*|proof.*|exercise.*|solution.*"
    r"|include|toctree"
)
_INCLUDE = re.compile(r"(?m)^ *\{include\} +(\S.*?) *$")
_TABLE_OF_CONTENTS = re.compile(r"(?m)^ *\{toctree\}")
_LABEL = re.compile(r"(?m)^ *(?:\(([\w:.-]+)\)=|:(?:label|name): *([\w:.-]+)) *$")
_DOI_LINK = re.compile(
    r"(?:(?P<text>\[[^\[\]]{1,200}\]\()|\[\]\(|<(?=doi:))"
    r"(?:doi:|https?://(?:dx\.)?doi\.org/)(?P<doi>10\.[^\s()<>]+)[)>]"
)


def without_fences(source: str) -> str:
    """With no fences around the directives that hold prose, which then do not pass for code."""
    lines = source.split("\n")
    # Each fence that is open, and whether it holds prose.
    fences: list[tuple[str, bool]] = []
    for number, line in enumerate(lines):
        match = _FENCE.fullmatch(line)
        if not match:
            continue
        is_bare = not match["directive"] and not match["rest"].strip()
        is_in_code = bool(fences) and not fences[-1][1]
        if fences and is_bare and match["fence"].startswith(fences[-1][0]):
            _, holds_prose = fences.pop()
        elif is_in_code:
            continue
        else:
            is_named = bool(_HOLDS_PROSE.fullmatch(match["directive"] or ""))
            holds_prose = is_named or match["fence"].startswith(":")
            fences.append((match["fence"], holds_prose))
        if holds_prose and (is_bare or match["directive"]):
            lines[number] = _without_fence(line, match.end("fence"))
    return "\n".join(lines)


def _without_fence(line: str, end: int) -> str:
    """Before a directive's name the spaces are no-break ones, since an indented line is code."""
    if not line[end:].strip():
        return blanked(line)
    return "\N{NO-BREAK SPACE}" * end + line[end:]


def marks(source: str, without_code: str) -> Iterator[Mark]:
    """A role's keys stand in backticks, so only its name is left in the text without code."""
    for name in _ROLE_NAME.finditer(without_code):
        role = _ROLE.match(source, name.start())
        line_start = source.rfind("\n", 0, name.start()) + 1
        if role and not source.startswith("%", line_start):
            for key in _KEY_OR_NOTE.finditer(source, *role.span("keys")):
                if key["key"]:
                    yield Mark(key.start("key"), key["key"], MarkKind.KEY)
    # To MyST any link to a DOI is a citation. To Pandoc, one that has a text is only a link.
    is_myst = _ROLE_NAME.search(without_code) or _LABEL.search(without_code)
    for link in _DOI_LINK.finditer(source):
        is_in_prose = without_code[link.start()] != " "
        if is_in_prose and (is_myst or not link["text"]):
            yield Mark(link.start("doi"), unquote(link["doi"]), MarkKind.KEY)
    directives = without_code.replace("\N{NO-BREAK SPACE}", " ")
    for include in _INCLUDE.finditer(directives):
        yield Mark(include.start(1), include[1], MarkKind.INCLUDE)
    for contents in _TABLE_OF_CONTENTS.finditer(directives):
        yield Mark(contents.start(), "{toctree}", MarkKind.UNFOLLOWED)
    for label in _LABEL.finditer(without_code):
        yield Mark(label.start(), label[1] or label[2], MarkKind.LABEL)
