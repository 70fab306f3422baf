"""Citations in Pandoc's Markdown, and in Quarto's."""

import re
from collections.abc import Iterator

import pyromark

from record.importing.linking import CITED_KEY
from record.manuscript.latex import Latex
from record.manuscript.signs import Mark, Sign, blanked

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_SILENT = re.compile(r"<!--.*?-->|https?://[^\s>)\]]+|(?<=\])\([^()\s]*\)", re.S)
# Pandoc has more kinds of list than CommonMark, and what is indented under one is no code.
_UNDER_A_LIST = re.compile(
    rb"(?m)^ {0,3}\(?(?:[A-Za-z#]|[ivxIVX]+|\d+|@[\w-]*)[.)] .*\n(?:\S.*\n)*(?:[ \t].*\n|\n)*[ \t]*\Z"
)
_EXAMPLE = re.compile(
    r"(?m)(?:\A|(?<=\n\n)|(?<=\n)(?=\(@[\w-]*\) .*\n\(@)|(?<=\.\n))\(@([\w-]+)\) "
)
_LABEL = re.compile(r"\{[^{}\n]*?#([\w:.-]+)|(?:#|//|%%)\| *label: *([\w:-]+)")
_INCLUDE = re.compile(r"""(?<!\{)\{\{< *(include|embed) +(?:"([^"]+)"|(\S+?))(?: [^>]*)?>\}\}""")
# The filters and Quarto keep these prefixes for cross-references.
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|tab|eq|sec|lst|thm|lem|def|cor|prp|cnj|exm|exr|sol|rem|alg|nte|tip|wrn|imp|cau)[:-]"
)


def is_like_a_cross_reference(key: str) -> bool:
    return bool(_CROSS_REFERENCE.match(key))


def marks(source: str) -> Iterator[Mark]:
    text = _SILENT.sub(lambda match: blanked(match[0]), _without_code(source))
    yield from (Mark(one.start(), one[1] or one[2], Sign.LABEL) for one in _LABEL.finditer(source))
    yield from (Mark(one.start(), one[1], Sign.LABEL) for one in _EXAMPLE.finditer(text))
    yield from (
        Mark(one.start(), one[1] or one[2], Sign.KEY_OR_LABEL) for one in CITED_KEY.finditer(text)
    )
    for one in _INCLUDE.finditer(text):
        yield Mark(
            one.start(), one[2] or one[3], Sign.INCLUDE if one[1] == "include" else Sign.UNFOLLOWED
        )
    # Raw LaTeX passes through to a PDF.
    yield from (one for one in Latex().marks(text.replace("%", " ")) if one.sign is Sign.KEY)


def _without_code(text: str) -> str:
    data, pieces, done = text.encode(errors="replace"), [], 0
    for event, place in _PARSER.events_with_range(data.decode()):
        start, end, what = place["start"], place["end"], repr(event)[:40]
        is_indented = "'CodeBlock': 'Indented'" in what
        is_code = what.startswith(
            ("{'Code'", "{'InlineMath'", "{'DisplayMath'", "{'Start': {'CodeBlock'")
        )
        if (
            is_code
            and start >= done
            and not (is_indented and _UNDER_A_LIST.search(data, max(start - 2000, 0), start))
        ):
            pieces += [data[done:start].decode(), blanked(data[start:end].decode())]
            done = end
    return "".join([*pieces, data[done:].decode()])
