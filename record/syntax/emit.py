"""Values as YAML in the record's own style. Text is quoted wherever any YAML reader could mistake it."""

import functools
import re
from typing import Any

_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_ESCAPES = re.compile(f"[{_UNPRINTABLE}]")
_ESCAPED = re.compile(f'[{_UNPRINTABLE}\t\n"\\\\]')
_NOT_A_PLAIN_START, _NOT_PLAIN = (
    re.compile(r"""[\s!-'*,>?@\[\]`{|}:-]|\.\.\."""),
    re.compile(r"[:#](?:(?<=:)(?:\s|$)|(?<=\s#))"),
)
_NOT_PLAIN_IF_NESTED = re.compile(r"[,\[\]{}?:]")
_TYPED = re.compile(
    r"(?i)[-+.]?\d[\d_.:a-fox+-]*|[-+]?\.(?:inf|nan)|y|n|yes|no|on|off|true|false|null|~|=|<<|\d{4}-\d.*"
)
_DAY = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")
_WIDEST_FLOW, _SHORT = 90, 40


def escaped(text: str) -> str:
    """As it stands within double quotes. Numbered escapes cannot be mistaken for LaTeX commands."""
    return _ESCAPED.sub(
        lambda match: f"\\{match[0]}" if match[0] in '"\\' else f"\\u{ord(match[0]):04X}", text
    )


def is_mistakable(text: str) -> bool:
    """Whether, without quotes, some YAML reader would take it for a number or the like, or refuse it."""
    return "\t" in text or bool(_TYPED.fullmatch(text) and not _DAY.fullmatch(text))


def flow(value: Any, *, nested: bool = False) -> str:
    """On one line. `nested` is for a value within [ ] or { }."""
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(
                f"{flow(key, nested=True)}: {flow(one, nested=True)}" for key, one in value.items()
            )
            + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(flow(one, nested=True) for one in value) + "]"
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    return (_short_scalar if len(value) < _SHORT else _scalar)(value, nested)


def _scalar(text: str, nested: bool) -> str:
    if not text.isprintable() and ("\n" in text or _NEEDS_ESCAPES.search(text)):
        return f'"{escaped(text)}"'
    is_cut_short = (":" in text or "#" in text) and _NOT_PLAIN.search(text)
    unsafe = not text or _NOT_A_PLAIN_START.match(text) or text[-1].isspace() or is_cut_short
    if unsafe or (nested and _NOT_PLAIN_IF_NESTED.search(text)) or is_mistakable(text):
        return "'" + text.replace("'", "''") + "'"
    return text


# Keys, dates and names recur from entry to entry.
_short_scalar = functools.lru_cache(maxsize=256)(_scalar)


def after_colon(value: Any, indent: int) -> str:
    """What follows `key:` or `-`, where that stands at this indentation."""
    pad = " " * (indent + 2)
    if isinstance(value, dict) and value:
        return f"\n{pad}{mapping(value, indent + 2)}"
    if isinstance(value, list | tuple) and value:
        if len(flow(value)) > _WIDEST_FLOW or any(
            isinstance(one, dict) and len(one) > 1 for one in value
        ):
            return "".join(f"\n{pad}{element(one, indent + 2)}" for one in value)
    elif (
        isinstance(value, str)
        and "\n" in value
        and value[0].strip()
        and not _NEEDS_ESCAPES.search(value)
    ):
        lines = value.rstrip("\n").split("\n")
        if lines[-1].strip() and not value.endswith("\n\n"):
            return f" |{'' if value.endswith(chr(10)) else '-'}" + "".join(
                f"\n{pad}{one}" if one else "\n" for one in lines
            )
    return f" {flow(value)}"


def mapping(values: dict[str, Any], indent: int) -> str:
    """The first line has no indentation of its own."""
    return f"\n{' ' * indent}".join(
        f"{flow(key)}:{after_colon(value, indent)}" for key, value in values.items()
    )


def element(value: Any, indent: int) -> str:
    return (
        f"- {mapping(value, indent + 2)}"
        if isinstance(value, dict) and value
        else f"-{after_colon(value, indent)}"
    )


def document(values: dict[str, Any]) -> str:
    return (
        mapping(
            {key: value for key, value in values.items() if value not in ("", [], (), {}, None)}, 0
        )
        + "\n"
    )
