"""The YAML parser's errors, reworded as a cause and a cure."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from record.model.limits import NESTING

TOO_DEEP = f"the file is nested deeper than the limit of {NESTING} levels; flatten it"
_QUOTE_IT = "put the whole value in 'single quotes', or on the next lines after a |"
_QUOTE_IT_OTHERWISE = 'put the whole value in "double quotes", or on the next lines after a |'
_BAD_ESCAPE = "in double quotes a backslash starts an escape; use 'single quotes' instead"
_NEVER_CLOSED = "this quotation mark is never closed; close it"
# Words of the parser's message, and what to say in its place. The first that fits is used.
_HINTS = {
    "maximum nesting depth": TOO_DEEP,
    "mapping values are not allowed": (
        f"a colon and a space inside a value start a new key; {_QUOTE_IT}"
    ),
    "found unknown escape": _BAD_ESCAPE,
    # The misspelling is the parser's.
    "hexdecimal number": _BAD_ESCAPE,
    "while scanning a quoted scalar": _NEVER_CLOSED,
    "cannot start any token": f"a value cannot start with this character; {_QUOTE_IT}",
    # This fits both "an alias" and "an anchor".
    "while scanning an a": f"a value cannot start with * or &; {_QUOTE_IT}",
    "while scanning a tag": f"a value cannot start with !; {_QUOTE_IT}",
    "while scanning a block scalar": (
        f"text after | or > belongs on the next lines, indented; or {_QUOTE_IT}"
    ),
    "while scanning a simple key": (
        "this line has no `key:`; indent it to continue a value, or add the colon"
    ),
    "while parsing a flow": (
        "this [ or { is not closed, or holds text that needs quotes; close it, or quote it"
    ),
    "sequence entries are not allowed": (
        f"a value cannot start with a dash and a space; {_QUOTE_IT}"
    ),
    "while parsing a block": (
        f"the indentation does not line up, or text follows a closing quote or ]; {_QUOTE_IT}"
    ),
}
# The parser notices that one of these is unfinished only some way past the mistake.
_UNFINISHED = ("quoted scalar", "simple key", "flow sequence", "flow mapping")
# A line up to the end of its key, with the indentation and any dashes as group 1.
_KEY = re.compile(r"([ -]*)\w[\w -]*:(?: |$)")
_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


class Hint(NamedTuple):
    """A message and its place. Lines and columns count from 1."""

    line: int
    column: int
    message: str


def explain(error: yaml.YAMLError, lines: list[str]) -> Hint:
    """Says why the file with these lines could not be parsed."""
    for number, line in enumerate(lines, 1):
        if hint := _evident_mistake(number, line):
            return hint
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return Hint(1, 1, "the file cannot be read as YAML; save it as plain UTF-8 text")

    if hint := _unclosed_quotation(error, lines):
        return hint

    complaint = f"{error.context or ''} {error.problem}"
    mark = error.problem_mark
    if error.context_mark and _is_about_something_unfinished(complaint):
        mark = error.context_mark
    number = min(mark.line + 1, len(lines))
    line = lines[number - 1]
    if hint := _bad_indentation(number, line):
        return hint
    message = _reworded(complaint, number, line)
    if "'" in line:
        # The value's own single quotes would close those that were put around it.
        message = message.replace(_QUOTE_IT, _QUOTE_IT_OTHERWISE)
    return Hint(number, mark.column + 1, message)


def _evident_mistake(number: int, line: str) -> Hint | None:
    """A mistake that explains the failure, wherever the parser happened to stop."""
    if re.match(r"(<{7}|>{7}) ", line):
        message = (
            "a merge conflict is unresolved; remove the markers and keep what both sides wrote, "
            "as `record merge` does in a merge that git has begun"
        )
        return Hint(number, 1, message)
    if line.startswith("```"):
        message = "a Markdown code fence was saved with the YAML; delete both lines of backticks"
        return Hint(number, 1, message)
    if match := re.match(r"[ -]*\w+:\xa0", line):
        message = "a non-breaking space follows this colon; type an ordinary space"
        return Hint(number, match.end(), message)
    if match := _FORBIDDEN_CHARACTER.search(line):
        message = f"YAML forbids the control character U+{ord(match[0]):04X}; delete it"
        return Hint(number, match.start() + 1, message)
    return None


def _unclosed_quotation(error: yaml.MarkedYAMLError, lines: list[str]) -> Hint | None:
    """A quoted value that runs over a later key. The parser fails only at some sign far below."""
    for start, end in _quoted_values(error, lines):
        opening_line = lines[start.line]
        indentation = len(opening_line) - len(opening_line.lstrip(" -"))
        for line in lines[start.line + 1 : end.line + 1]:
            key = _KEY.match(line)
            if key and len(key[1]) <= indentation:
                return Hint(start.line + 1, start.column + 1, _NEVER_CLOSED)
    return None


def _quoted_values(error: yaml.MarkedYAMLError, lines: list[str]) -> Iterator[tuple[Any, Any]]:
    """The marks at both ends of each quoted value, as far as the parser came."""
    with contextlib.suppress(yaml.YAMLError):
        for event in yaml.parse("\n".join(lines), yaml.CBaseLoader):
            if isinstance(event, yaml.ScalarEvent) and event.style in ('"', "'"):
                yield event.start_mark, event.end_mark
    if "quoted scalar" in (error.context or "") and error.context_mark:
        yield error.context_mark, error.problem_mark


def _is_about_something_unfinished(complaint: str) -> bool:
    return "escape" not in complaint and any(words in complaint for words in _UNFINISHED)


def _bad_indentation(number: int, line: str) -> Hint | None:
    if re.match(r" *\t", line):
        message = "a tab is used for indentation; indent with spaces"
        return Hint(number, line.index("\t") + 1, message)
    if re.match(" *\xa0", line):
        message = "a non-breaking space is used for indentation; indent with ordinary spaces"
        return Hint(number, 1, message)
    return None


def _reworded(complaint: str, number: int, line: str) -> str:
    if "mapping values" in complaint and line.count(": ") < 2 and number > 1:
        return (
            "this line is indented as part of the value above, yet holds a colon; "
            f"line it up, or {_QUOTE_IT}"
        )
    for words, hint in _HINTS.items():
        if words in complaint:
            return hint
    return f"{complaint.strip()}; check the quotes and indentation"
