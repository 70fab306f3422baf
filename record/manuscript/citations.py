"""The citations in a manuscript: LaTeX, Pandoc Markdown or Typst."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from record.importing.linking import CITED_KEY
from record.model.errors import RecordError
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text

# In each of these, group 1 is text that only looks like the start of a comment.
_SILENT = {
    "latex": re.compile(
        r"(\\[\\%]|\\(?:url|href)\{[^{}\n]*\})|%[^\n]*|\\verb\*?([^\w\s])[^\n]*?\2|\\end\{document\}.*"
        r"|\\begin\{(comment|verbatim|lstlisting|minted)\*?\}.*?(?:\\end\{\3\*?\}|\Z)|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)",
        re.S,
    ),
    "markdown": re.compile(
        r"(\\.)|<!--.*?(?:-->|\Z)|(?:^|(?<=\n))(```|~~~).*?(?:\n\2|\Z)|`[^`\n]+`|https?://[^\s>)\]]+", re.S
    ),
    "typst": re.compile(
        r'(\\.|(?<=include )"[^"\n]*")|https?://\S+|//[^\n]*|/\*.*?(?:\*/|\Z)'
        r'|```.*?(?:```|\Z)|`[^`]*`|(?<=import )"[^"\n]*"|(?<=[(:,] )"[^"\n]*"',
        re.S,
    ),
}
_LATEX_CITE = re.compile(r"\\([A-Za-z]{0,20}[Cc]ite[A-Za-z]{0,20})\*?")
_NOT_CITATIONS = re.compile(r"style|citetext|defcite|Declare|Every|Next|citereset|citeindex|mancite|font|format")
_ARGUMENT = re.compile(r"\s*(?:\[(?:[^\[\]{}]|\{[^{}]{0,500}\}){0,1000}+\]|<[^<>]{0,200}>|\{([^{}]{0,20000})\})")
_LATEX_INPUT = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\s*\{([^{}]*)\})(?:\s*\{([^{}#]+)\}| +([\w./-]+))")
_TYPST_INPUT = re.compile(r'include ()"([^"\n]+)"()')
_TYPST_CITE = re.compile(r'(?<![\w\\"])@([\w:.-]*\w)|cite\(\s*(?:<([^<>\s]+)>|label\(\s*"([^"]+)")')
_CROSS_REFERENCE = re.compile(r"(?i)(?:fig|tbl|tab|eq|sec|lst|thm|lem|def|cor|prp)[:-]")


class Spot(NamedTuple):
    file: Path
    line: int
    column: int
    # A citation key, or the name of an included file that is missing.
    text: str
    is_key: bool = True


def citations_in(main: Path, unsaved: Mapping[str, str]) -> list[Spot]:
    """`unsaved` holds, by real path, the text that stands in for a file's."""
    suffix = main.suffix.lower()
    language = "typst" if suffix == ".typ" else "latex" if suffix in (".tex", ".ltx", ".rnw") else "markdown"
    spots, labels, pending, seen = [], set[str](), [main], set[str]()
    while pending:
        file = pending.pop(0)
        if os.path.realpath(file) in seen:
            continue
        seen.add(os.path.realpath(file))
        try:
            real = os.path.realpath(file)
            source = unsaved[real] if real in unsaved else read_text(file, IMPORT_BYTES)
            text = _SILENT[language].sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), source)
        except UnreadableError as error:
            raise RecordError(f"{file}:{error.line}: {error}") from None
        found = [(at, key, True) for at, key in (_latex if language == "latex" else _at_signs)(text, language)]
        labels.update(re.findall(r"(?<!cite\()<([\w:.-]+)>", text) if language == "typst" else ())
        for match in (
            (_LATEX_INPUT if language == "latex" else _TYPST_INPUT).finditer(text) if language != "markdown" else ()
        ):
            name = os.path.join(match[1] or "", (match[2] or match[3]).strip().strip('"').replace("\0", ""))
            folders = (main.parent, file.parent) if language == "latex" else (file.parent, main.parent)
            choices = (
                folder / (name.lstrip("/") if language == "typst" else name + end)
                for folder in folders
                for end in (".tex", "")
            )
            included = next(filter(os.path.isfile, choices), None)
            pending += [included] if included else []
            found += [] if included else [(match.start(), name, False)]
        line = counted = 0
        for at, value, is_key in sorted(found):
            line, counted = line + text.count("\n", counted, at), at
            spots.append(Spot(file, line + 1, at - text.rfind("\n", 0, at), value, is_key))
    return [spot for spot in spots if spot.text not in labels]


def _latex(text: str, _: str) -> Iterator[tuple[int, str]]:
    for command in _LATEX_CITE.finditer(text):
        name, at = command[1], command.end()
        # \cites takes many keys, and \volcite a volume before its key.
        many, passed = name.endswith("cites"), "volcite" not in name.lower()
        if notes := many and re.compile(r"(?:\s*\([^()]{0,300}\)){1,2}").match(text, at):
            at = notes.end()
        while not _NOT_CITATIONS.search(name) and (argument := _ARGUMENT.match(text, at)):
            at = argument.end()
            if argument[1] is not None:
                for key in re.finditer(r"[^\s,*][^\s,]*", argument[1]) if passed else ():
                    if not re.search(r"[#\\]", key[0]):
                        yield argument.start(1) + key.start(), key[0]
                if passed and not many:
                    break
                passed = not passed or "volcite" not in name.lower()


def _at_signs(text: str, language: str) -> Iterator[tuple[int, str]]:
    for match in (_TYPST_CITE if language == "typst" else CITED_KEY).finditer(text):
        key = next(filter(None, match.groups()))
        if language == "typst" or not _CROSS_REFERENCE.match(key):
            yield match.start(), key
