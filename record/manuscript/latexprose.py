"""The prose of a LaTeX file."""

import re

from record.formats.texcodec import decode
from record.manuscript.latex import NOT_RUN, STYLES
from record.manuscript.marks import BREAK, OPAQUE, SILENT, in_place_of, with_markup_replaced

# An argument, with one level of braces within it.
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_OPTION = r"\[[^\[\]]{0,300}+\]"
# An argument that is a name or a list of names, and so no prose.
_NAMES = r"\{\s*+[^\s{},]*+(?:\s*+,\s*+[^\s{},]*+)*+\s*+\}"
_DISPLAYS = "equation|align|gather|multline|eqnarray|displaymath|tikzpicture|thebibliography"
_WHOLE_PIECES = [
    (re.compile(r"\A.*?\\begin\{document\}", re.S), BREAK),
    (re.compile(r"\\iffalse\b(?:(?!\\if).)*?\\(?:else|fi)\b", re.S), ""),
    (re.compile(rf"\\begin\{{({_DISPLAYS})\*?\}}.*?(?:\\end\{{\1\*?\}}|\Z)", re.S), OPAQUE),
    (
        re.compile(r"(?<!\\)(?:\$\$?(?:[^$\\]|\\.){1,2000}+\$\$?|\\[(\[].{0,2000}?\\[)\]])", re.S),
        OPAQUE,
    ),
    (re.compile(rf"\\(?:label|index|todo|sout|deleted|nocite)\b(?:{_OPTION})?{_GROUP}"), ""),
    (re.compile(rf"\\(?:part|chapter|(?:sub)*section|paragraph)\*?(?:{_OPTION})?{_GROUP}"), BREAK),
    (
        re.compile(rf"\\(?:begin|end){_GROUP}(?:{_OPTION})?|\\(?:item|par|caption)\b|(?<!\\)&"),
        BREAK,
    ),
]
_TOKEN = re.compile(
    r"""(?P<accent>\\["'`^~=.](?:[A-Za-z]|\{\\?[A-Za-z]\})|\\[cvuHkr]\{[A-Za-z]\})"""
    rf"|(?P<citing_quote>\\(?:text|block)cquote\*?(?:{_OPTION})*{_NAMES}(?:{_OPTION})?\{{)"
    rf"|(?P<quote>\\(?:enquote|textquote|blockquote|say)\*?(?:{_OPTION})*\{{)"
    r"|\\(?:[lc]?dots|textellipsis|textquote(?:dbl)?(?:left|right))\b(?:\{\})?"
    rf"|(?P<style>\\(?:{'|'.join(STYLES)})\b *)"
    rf"|(?P<command>\\[A-Za-z@]+\*?(?:{_OPTION}|{_NAMES})*+)"
    r"|\\.|``|''(?!')|---?|[`~{}]",
    re.S,
)
_PRINTED = {
    "``": "“",
    "''": "”",
    "`": "‘",
    "--": "–",
    "---": "—",
    "~": " ",
    "\\textquotedblleft": "“",
    "\\textquotedblright": "”",
    "\\textquoteleft": "‘",
    "\\textquoteright": "’",
    **dict.fromkeys(["\\dots", "\\ldots", "\\cdots", "\\textellipsis"], "…"),
    **dict.fromkeys(["\\\\", "\\ ", "\\\n", "\\,", "\\;", "\\:"], " "),
    **{f"\\{sign}": sign for sign in "%&$#_"},
}


def prose(source: str) -> str:
    text = NOT_RUN.sub(_without_comment, source)
    text = with_markup_replaced(text, _WHOLE_PIECES)
    # What the end of each open brace prints.
    closers: list[str] = []
    return _TOKEN.sub(lambda token: in_place_of(token[0], _printed(token, closers)), text)


def _without_comment(match: re.Match[str]) -> str:
    if match["kept"]:
        return match[0]
    filler = SILENT if match[0].startswith("%") else OPAQUE
    return filler * len(match[0])


def _printed(token: re.Match[str], closers: list[str]) -> str:
    if token["accent"]:
        return decode(token[0])
    if token["citing_quote"]:
        closers.append("”")
        return f"{OPAQUE}“"
    if token["quote"]:
        closers.append("”")
        return "“"
    if token["command"]:
        return OPAQUE
    if token[0] == "{":
        closers.append("")
    elif token[0] == "}" and closers:
        return closers.pop()
    return _PRINTED.get(token[0].removesuffix("{}"), "")
