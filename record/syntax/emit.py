"""Writing values as YAML. Text is quoted wherever any YAML reader could mistake it."""

import functools
import re
from typing import Any

# Characters that YAML can hold only as escapes within double quotes.
_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_UNPRINTABLE_CHARACTER = re.compile(f"[{_UNPRINTABLE}]")
_ESCAPED_IN_DOUBLE_QUOTES = re.compile(f'[{_UNPRINTABLE}\t\n"\\\\]')
# At the start of a value without quotes, YAML gives each of these a meaning.
_SPECIAL_START = re.compile(r"""[\s!-'*,>?@\[\]`{|}:-]|\.\.\.""")
# A colon before a space starts a key, and a # after a space starts a comment.
_ENDS_A_PLAIN_VALUE = re.compile(r"[:#](?:(?<=:)(?:\s|$)|(?<=\s#))")
_SPECIAL_WITHIN_BRACKETS = re.compile(r"[,\[\]{}?:]")
# What some YAML reader takes for a number, a truth value, null, an operator or a time.
_TYPED_VALUE = re.compile(
    r"(?i)[-+.]?\d[\d_.:a-fox+-]*"
    r"|[-+]?\.(?:inf|nan)"
    r"|y|n|yes|no|on|off|true|false|null|~|=|<<"
    r"|\d{4}-\d.*"
)
_FULL_DATE = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")
# A list that would take more characters than this gets a line for each element.
_WIDEST_FLOW_LIST = 90
# The spelling of a text shorter than this is cached.
_SHORT_TEXT = 40


def document(values: dict[str, Any]) -> str:
    """A whole file. Keys with empty values are left out."""
    filled = {key: value for key, value in values.items() if value not in ("", [], (), {}, None)}
    return mapping(filled, indent=0) + "\n"


def mapping(values: dict[str, Any], indent: int) -> str:
    """A line for each key. The caller indents the first line."""
    pairs = [f"{flow(key)}:{after_colon(value, indent)}" for key, value in values.items()]
    separator = "\n" + " " * indent
    return separator.join(pairs)


def element(value: Any, indent: int) -> str:
    """An element of a block list, from its dash on."""
    if isinstance(value, dict) and value:
        return f"- {mapping(value, indent + 2)}"
    return f"-{after_colon(value, indent)}"


def after_colon(value: Any, indent: int) -> str:
    """The text that follows a `key:` or a `-` that stands at this indentation."""
    inner = indent + 2
    new_line = "\n" + " " * inner
    if isinstance(value, dict) and value:
        return new_line + mapping(value, inner)
    if isinstance(value, list | tuple) and _needs_a_block_list(value):
        return "".join(new_line + element(member, inner) for member in value)
    if isinstance(value, str) and _fits_a_literal_block(value):
        return _literal_block(value, inner)
    return f" {flow(value)}"


def flow(value: Any, *, nested: bool = False) -> str:
    """The value on one line. Pass `nested` for a value that stands within [ ] or { }."""
    if isinstance(value, str):
        if len(value) < _SHORT_TEXT:
            return _cached_scalar(value, nested)
        return _scalar(value, nested)
    if isinstance(value, dict):
        pairs = [flow_pair(key, member) for key, member in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        members = [flow(member, nested=True) for member in value]
        return "[" + ", ".join(members) + "]"
    if value is None:
        return "null"
    return str(value).lower()


def flow_pair(key: str, value: Any) -> str:
    """A key and its value, as they stand within { }."""
    return f"{flow(key, nested=True)}: {flow(value, nested=True)}"


def escaped(text: str) -> str:
    """The text as it stands within double quotes."""
    return _ESCAPED_IN_DOUBLE_QUOTES.sub(_escape, text)


def is_mistakable(text: str) -> bool:
    """Whether, without quotes, some YAML reader would refuse it, or read it as other than text.

    A full date is written without quotes all the same, as people write it.
    """
    if "\t" in text:
        return True
    return bool(_TYPED_VALUE.fullmatch(text)) and not _FULL_DATE.fullmatch(text)


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character in '"\\':
        return f"\\{character}"
    # Unlike \t and \n, a numbered escape cannot be mistaken for the start of a LaTeX command.
    return f"\\u{ord(character):04X}"


def _scalar(text: str, nested: bool) -> str:
    if not text.isprintable() and ("\n" in text or _UNPRINTABLE_CHARACTER.search(text)):
        return f'"{escaped(text)}"'
    if _needs_quotes(text, nested):
        return "'" + text.replace("'", "''") + "'"
    return text


# Keys, dates and names recur from entry to entry.
_cached_scalar = functools.lru_cache(maxsize=256)(_scalar)


def _needs_quotes(text: str, nested: bool) -> bool:
    if not text or _SPECIAL_START.match(text) or text[-1].isspace():
        return True
    if (":" in text or "#" in text) and _ENDS_A_PLAIN_VALUE.search(text):
        return True
    if nested and _SPECIAL_WITHIN_BRACKETS.search(text):
        return True
    return is_mistakable(text)


def _needs_a_block_list(values: list[Any] | tuple[Any, ...]) -> bool:
    if any(isinstance(value, dict) and len(value) > 1 for value in values):
        return True
    return len(flow(values)) > _WIDEST_FLOW_LIST


def _fits_a_literal_block(text: str) -> bool:
    """Whether the text has several lines, and would read back the same from a block after a |."""
    if "\n" not in text or text[0].isspace() or _UNPRINTABLE_CHARACTER.search(text):
        return False
    last_line = text.rstrip("\n").rpartition("\n")[2]
    return bool(last_line.strip()) and not text.endswith("\n\n")


def _literal_block(text: str, indent: int) -> str:
    header = " |" if text.endswith("\n") else " |-"
    lines = [header]
    for line in text.rstrip("\n").split("\n"):
        lines.append(" " * indent + line if line else "")
    return "\n".join(lines)
