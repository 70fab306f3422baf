"""Citations in Typst.

A quotation mark starts a string only in code, so the reader follows how markup and code nest.
"""

import re
from collections.abc import Iterator

from record.manuscript.marks import BREAK, OPAQUE, Mark, MarkKind, with_markup_replaced

# One character of a label's name.
_NAME = r"[\w:.-]"
# The tokens that mean the same in markup and in code.
_ANYWHERE = (
    r"(?P<skip>//[^\n]*|(?<!`)(?P<fence>`{3,}+).*?(?P=fence)|`[^`]*`)"
    r"|(?P<comment>/\*)"
    rf"|@(?P<ref>{_NAME}*[\w-])"
    rf"|<(?P<label>{_NAME}+)>"
)
_MARKUP_TOKEN = re.compile(
    r"\\.|https?://[^\s\[\]<>]*"  # An escape or a web address, which is passed over.
    rf"|{_ANYWHERE}"
    r"|#(?P<statement>(?=(?:let|set|show|import|include|if|for|while|context)\b))"
    r"|#(?P<call>[\w.-]*)(?P<open>[({])"
    r"|(?P<content>\[)"
    r"|(?P<close>\])",
    re.S,
)
_CODE_TOKEN = re.compile(
    rf"{_ANYWHERE}"
    r'|label\(\s*"(?P<named_label>[^"]+)"\s*\)'
    r'|\binclude\b\s*(?:"(?P<file>[^"\n]+)"(?!\s*\+)|(?P<computed_file>[^\n]*))'
    r'|"(?:[^"\\\n]|\\.)*"'  # A string, which is passed over.
    r"|(?P<call>\b[\w.-]*|)(?P<open>[({])"
    r"|(?P<content>\[)"
    r"|(?P<close>[)}\]])"
    r"|(?P<end>[\n;])",
    re.S,
)
_COMMENT_SIGN = re.compile(r"/\*|\*/")

# The modes that the reader can be in. Within `cite(…)` or `ref(…)`, the mode is that name.
_MARKUP = "markup"
# Code that ends with its line.
_STATEMENT = "statement"
# Any other code in brackets.
_CALL = "call"
# What `<name>` is, in each mode in which it matters.
_LABEL_MEANS = {
    "cite": MarkKind.KEY,
    "ref": MarkKind.KEY_OR_LABEL,
    _MARKUP: MarkKind.LABEL,
}

# Each kind of markup, with what it prints.
_NOT_PROSE = [
    # Code, a formula and a web address.
    (re.compile(r"(?<!`)(`{3,}+).*?\1|`[^`]*`|(?<!\\)\$[^$]*\$|https?://\S+", re.S), OPAQUE),
    # A comment.
    (re.compile(r"//[^\n]*|/\*.*?\*/", re.S), ""),
    # A heading, a list's bullet, and a line that only sets something up.
    (re.compile(r"(?m)^[ \t]*(?:=+ .*|[-+] |#(?:let|set|show|import|include)\b.*)"), BREAK),
    # A reference with its supplement, and a label.
    (re.compile(rf"@{_NAME}*[\w-](?:\[[^\[\]]*\])?|<{_NAME}+>"), OPAQUE),
    # A call of a function, with its arguments.
    (re.compile(r"#[\w.-]*\w(?:\((?:[^()\[\]]|\([^()]*\)|\[[^\[\]]{0,20}\])*+\))?"), OPAQUE),
    # The marks of emphasis and of an escape.
    (re.compile(r"[*_\\]"), ""),
    # A space that does not break.
    (re.compile("~"), " "),
]

# The named groups of a token.
_Groups = dict[str, str | None]


def prose(text: str) -> str:
    return with_markup_replaced(text, _NOT_PROSE)


def marks(text: str) -> Iterator[Mark]:
    modes = [_MARKUP]
    position = 0
    while True:
        mode = modes[-1]
        pattern = _MARKUP_TOKEN if mode == _MARKUP else _CODE_TOKEN
        token = pattern.search(text, position)
        if not token:
            return
        position = token.end()
        groups = token.groupdict()
        if groups["comment"]:
            position = _end_of_comment(text, token.start())
        elif mark := _mark_of(groups, token.start(), mode):
            yield mark
        elif inner_mode := _mode_opened_by(groups):
            modes.append(inner_mode)
        elif mode == _STATEMENT and (groups["close"] or groups["end"]):
            modes.pop()
            # The bracket that ends a statement also closes what is around it, so it is read again.
            position = token.start()
        elif groups["close"] and len(modes) > 1:
            modes.pop()


def _mark_of(groups: _Groups, offset: int, mode: str) -> Mark | None:
    if key := groups["ref"]:
        return Mark(offset, key, MarkKind.KEY_OR_LABEL)
    label = groups["label"] or groups.get("named_label")
    if label and mode in _LABEL_MEANS:
        return Mark(offset, label, _LABEL_MEANS[mode])
    if file := groups.get("file"):
        return Mark(offset, file, MarkKind.INCLUDE)
    if expression := groups.get("computed_file"):
        return Mark(offset, expression, MarkKind.UNFOLLOWED)
    return None


def _mode_opened_by(groups: _Groups) -> str | None:
    if groups.get("statement") is not None:
        return _STATEMENT
    if groups["content"]:
        return _MARKUP
    if not groups["open"]:
        return None
    if groups["call"] in ("cite", "ref"):
        return groups["call"]
    return _CALL


def _end_of_comment(text: str, start: int) -> int:
    """Comments nest."""
    depth = 0
    for sign in _COMMENT_SIGN.finditer(text, start):
        depth += 1 if sign[0] == "/*" else -1
        if depth == 0:
            return sign.end()
    return len(text)
