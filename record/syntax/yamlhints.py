"""The YAML parser's errors, reworded as a cause and a cure."""

import re

import yaml

from record.model.limits import NESTING

_QUOTE = "put the whole value in 'single quotes', or on the next lines after a |"
TOO_DEEP = f"the file is nested deeper than the limit of {NESTING} levels; flatten it"
_HINTS = (
    ("maximum nesting depth", TOO_DEEP),
    (
        "mapping values are not allowed",
        f"a colon and a space inside a value start a new key; {_QUOTE}",
    ),
    (
        "found unknown escape",
        "in double quotes a backslash starts an escape; use 'single quotes' instead",
    ),
    (
        "hexdecimal number",
        "in double quotes a backslash starts an escape; use 'single quotes' instead",
    ),
    ("while scanning a quoted scalar", "this quotation mark is never closed; close it"),
    ("cannot start any token", f"a value cannot start with this character; {_QUOTE}"),
    ("while scanning an a", f"a value cannot start with * or &; {_QUOTE}"),
    ("while scanning a tag", f"a value cannot start with !; {_QUOTE}"),
    (
        "while scanning a block scalar",
        f"text after | or > belongs on the next lines, indented; or {_QUOTE}",
    ),
    (
        "while scanning a simple key",
        "this line has no `key:`; indent it to continue a value, or add the colon",
    ),
    (
        "while parsing a flow",
        "this [ or { is not closed, or holds text that needs quotes; close it, or quote it",
    ),
    ("sequence entries are not allowed", f"a value cannot start with a dash and a space; {_QUOTE}"),
    (
        "while parsing a block",
        f"the indentation does not line up, or text follows a closing quote or ]; {_QUOTE}",
    ),
)
_AT_CONTEXT = ("quoted scalar", "simple key", "flow sequence", "flow mapping")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


def explain(error: yaml.YAMLError, lines: list[str]) -> tuple[int, int, str]:
    """The line, the column and the message."""
    for number, line in enumerate(lines, 1):
        if re.match(r"(<{7}|>{7}) ", line):
            return number, 1, "a merge conflict is unresolved; keep one side and remove the markers"
        if line.startswith("```"):
            return (
                number,
                1,
                "a Markdown code fence was saved with the YAML; delete both lines of backticks",
            )
        if match := re.match(r"[ -]*\w+:\xa0", line):
            return (
                number,
                match.end(),
                "a non-breaking space follows this colon; type an ordinary space",
            )
        if match := _FORBIDDEN.search(line):
            return (
                number,
                match.start() + 1,
                f"YAML forbids the control character U+{ord(match[0]):04X}; delete it",
            )
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return 1, 1, "the file cannot be read as YAML; save it as plain UTF-8 text"
    said = f"{error.context or ''} {error.problem}"
    mark = error.problem_mark
    if error.context_mark and any(sign in said for sign in _AT_CONTEXT) and "escape" not in said:
        mark = error.context_mark
    number = min(mark.line, len(lines) - 1)
    if re.match(r" *\t", lines[number]):
        return (
            number + 1,
            lines[number].index("\t") + 1,
            "a tab is used for indentation; indent with spaces",
        )
    if re.match(" *\xa0", lines[number]):
        return (
            number + 1,
            1,
            "a non-breaking space is used for indentation; indent with ordinary spaces",
        )
    hint = next(
        (hint for sign, hint in _HINTS if sign in said),
        f"{said.strip()}; check the quotes and indentation",
    )
    if "mapping values" in said and lines[number].count(": ") < 2 and number:
        hint = f"this line is indented as part of the value above, yet holds a colon; line it up, or {_QUOTE}"
    return number + 1, mark.column + 1, hint
