"""The syntax of BibTeX: its blocks, its @strings, and the fields that an entry inherits.

The values that this gives are still TeX. What they mean for a work is decided in `bibtex`.
"""

import re
from collections.abc import Iterator, Mapping

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Block, Entry, ParsingFailedBlock

from record.formats.bibtex_vocabulary import MONTHS
from record.formats.citation import Citation
from record.formats.texcodec import decode
from record.model.limits import ENTRY_BYTES
from record.text.plain import shorten

# What an entry does not take from the parent that its crossref names.
_NOT_INHERITED = (
    "crossref",
    "ids",
    "doi",
    "eprint",
    "abstract",
    "shorttitle",
    "sorttitle",
    "indextitle",
    "annotation",
)
# The opening of an entry that goes straight on to a field, with no key.
_KEYLESS_OPENING = re.compile(r"(?i)(@(?!string|comment|preamble)\w+\s*[{(])(?=\s*[\w-]+\s*=)")
_BLOCK_START = re.compile(r"@\w+\s*[{(]")
# A number, or the name of a @string.
_BARE_WORD = re.compile(r"[^\s#{}\"=%,]+")
_ESCAPE_BRACE_OR_QUOTE = re.compile(r'\\.|\{|\}|"', re.S)
# What may follow one piece of a value: comments, and then a # or the end.
_AFTER_A_PIECE = re.compile(r"\s*(?:%[^\n]*\s*)*(#\s*|\Z)")
# These limits stop a file whose strings or parents refer to each other without end.
_DEEPEST_STRING = 20
_MOST_PARENTS = 20
_MOST_GENERATIONS = 3
_LONGEST_VALUE = ENTRY_BYTES // 8


def blocks_in(text: str) -> Iterator[Block]:
    """The entries, strings and unreadable blocks of a file."""
    text = _without_comment_lines(text)
    # The parser takes an empty key, but not a missing one.
    text = _KEYLESS_OPENING.sub(r"\1,", text)
    for block in parse_string(text, parse_stack=[]).blocks:
        # The parser fails a block for a repeated key or field, but the importer deals with those.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        yield block


def _without_comment_lines(text: str) -> str:
    """Blanks each line that starts with %, unless it stands within a value."""
    lines = []
    depth = 0
    for line in text.split("\n"):
        if _BLOCK_START.match(line):
            depth = 0
        if depth <= 1 and line.lstrip().startswith("%"):
            line = ""
        lines.append(line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines)


class Library:
    """The @strings and entries that one file can refer to, by their keys in lower case."""

    def __init__(self, strings: Mapping[str, str], entries: Mapping[str, Entry]) -> None:
        self._strings = strings
        self._entries = entries
        self._expanded_strings: dict[str, str] = {}

    def fields_of(self, entry: Entry, citation: Citation, generation: int = 0) -> dict[str, str]:
        """An entry's own and inherited fields. Raises ValueError if one cannot be read.

        Whatever had to be guessed is noted in `citation`.
        """
        fields = self._own_fields(entry, citation)
        if generation >= _MOST_GENERATIONS:
            return fields
        parent_keys = fields.get("crossref", "").split(",") + fields.pop("xdata", "").split(",")
        for key in map(str.strip, parent_keys[:_MOST_PARENTS]):
            if not key:
                continue
            parent = self._entries.get(key.lower())
            if not parent:
                citation.guesses.append(
                    f"its crossref “{key}” is in none of the files, so nothing is inherited"
                )
                continue
            # Guesses about the parent are reported where the parent itself is read.
            inherited = self.fields_of(parent, Citation(path="", line=0), generation + 1)
            if parent.entry_type.lower() != "xdata":
                fields.pop("crossref", None)
                inherited = _inherited_by_crossref(inherited, child=fields)
            fields = inherited | fields
        return fields

    def _own_fields(self, entry: Entry, citation: Citation) -> dict[str, str]:
        fields: dict[str, str] = {}
        for field in entry.fields:
            name = _field_name(field.key)
            value = self._value(field.value, citation, depth=0)
            if fields.setdefault(name, value) == value:
                continue
            if name == "keywords":
                fields[name] += f";{value}"
            else:
                citation.add_extra(f"second-{name}", decode(value))
                citation.guesses.append(
                    f"{name} is given twice; the first is used, and the second kept under `extra`"
                )
        return fields

    def _value(self, source: str, citation: Citation, depth: int) -> str:
        """Joins the pieces between the # signs of a value, with its @strings expanded."""
        source = source.strip()
        pieces = []
        position = 0
        while position < len(source):
            if word := _BARE_WORD.match(source, position):
                pieces.append(self._string(word[0], citation, depth))
                end = word.end()
            else:
                end = end_of_group(source, position)
                pieces.append(source[position + 1 : end - 1])
            separator = _AFTER_A_PIECE.match(source, end)
            if not separator or end == position:
                cause = "a comma or a pair of braces is missing"
                raise ValueError(f"“{shorten(source, 50)}” is not one value; {cause}")
            position = separator.end()
            if len(pieces) > 1 and sum(map(len, pieces)) > _LONGEST_VALUE:
                raise ValueError("its strings expand to more than a megabyte")
        return "".join(pieces)

    def _string(self, name: str, citation: Citation, depth: int) -> str:
        """The value of a @string. A month, a number or an unknown name stands for itself."""
        key = name.lower()
        if key not in self._strings:
            if key[:3] not in MONTHS and not name[0].isdigit():
                citation.guesses.append(
                    f"the @string {name} is in none of the files, so its name stands for it"
                )
            return name
        if key not in self._expanded_strings:
            if depth > _DEEPEST_STRING:
                raise ValueError(f"the @string {name} is defined by itself")
            self._expanded_strings[key] = self._value(self._strings[key], citation, depth + 1)
        return self._expanded_strings[key]


def _field_name(typed: str) -> str:
    """The parser puts any comment that precedes a field's name in that name."""
    name = typed.rpartition("\n")[2].strip().lower()
    if not re.fullmatch(r"[^\s,{}]+", name):
        cure = "check the commas and braces near it"
        raise ValueError(f"“{shorten(typed, 40)}” is not a field's name; {cure}")
    return name


def _inherited_by_crossref(parent: dict[str, str], child: dict[str, str]) -> dict[str, str]:
    """The parent's title becomes the child's book title. A date is never made up from both."""
    inherited = {name: value for name, value in parent.items() if name not in _NOT_INHERITED}
    for name in ("title", "subtitle"):
        inherited.setdefault(f"book{name}", inherited.pop(name, ""))
    if "date" in child or "year" in child:
        for name in ("date", "year", "month"):
            inherited.pop(name, None)
    return inherited


def end_of_group(source: str, start: int) -> int:
    """The offset past the brace or quote that closes the one at `start`; `start` if none does."""
    if source[start] == "{":
        closing = "}"
        depth = 1
    elif source[start] == '"':
        closing = '"'
        depth = 0
    else:
        return start
    for match in _ESCAPE_BRACE_OR_QUOTE.finditer(source, start + 1):
        if match[0] == "{":
            depth += 1
        elif match[0] == "}":
            depth -= 1
        if depth == 0 and match[0] == closing:
            return match.end()
    return start
