"""Citations in Typst. A quotation mark starts a string only in code, so the reader follows the nesting of modes."""

import re
from collections.abc import Iterator

from record.manuscript.signs import Mark, Sign

_NAME = r"[\w:.-]"
_ANYWHERE = (
    rf"(?P<skip>//[^\n]*|(?P<fence>`{{3,}}).*?(?P=fence)|`[^`]*`)|(?P<comment>/\*)"
    rf"|@(?P<ref>{_NAME}*[\w-])|<(?P<label>{_NAME}+)>"
)
_MARKUP = re.compile(
    rf"\\.|https?://[^\s\[\]<>]*|{_ANYWHERE}|#(?P<statement>(?=(?:let|set|show|import|include|if|for|while|context)\b))"
    r"|#(?P<call>[\w.-]*)(?P<open>[({])|(?P<content>\[)|(?P<close>\])",
    re.S,
)
_CODE = re.compile(
    rf'{_ANYWHERE}|label\(\s*"(?P<named>[^"]+)"\s*\)|\binclude\b\s*(?:"(?P<file>[^"\n]+)"(?!\s*\+)|(?P<computed>[^\n]*))'
    r'|"(?:[^"\\\n]|\\.)*"|(?P<call>\b[\w.-]*|)(?P<open>[({])|(?P<content>\[)|(?P<close>[)}\]])|(?P<end>[\n;])',
    re.S,
)
_COMMENT = re.compile(r"/\*|\*/")


def marks(text: str) -> Iterator[Mark]:
    # Each is `markup`, a `statement`, which ends with its line, or the name of a call.
    modes, at = ["markup"], 0
    while token := (_MARKUP if modes[-1] == "markup" else _CODE).search(text, at):
        at, found, mode = token.end(), token.groupdict(), modes[-1]
        if found["comment"]:
            at = _end_of_comment(text, token.start())
        elif found["ref"]:
            yield Mark(token.start(), found["ref"], Sign.KEY_OR_LABEL)
        elif name := found["label"] or found.get("named"):
            if sign := {"cite": Sign.KEY, "ref": Sign.KEY_OR_LABEL, "markup": Sign.LABEL}.get(mode):
                yield Mark(token.start(), name, sign)
        elif file := found.get("file") or found.get("computed"):
            yield Mark(token.start(), file, Sign.INCLUDE if found["file"] else Sign.UNFOLLOWED)
        elif found.get("statement") is not None:
            modes.append("statement")
        elif found["open"] or found["content"]:
            modes.append(
                "markup"
                if found["content"]
                else found["call"]
                if found["call"] in ("cite", "ref")
                else "call"
            )
        elif mode == "statement" and (found["close"] or found["end"]):
            modes.pop()
            at = token.start()
        elif found["close"] and modes[1:]:
            modes.pop()


def _end_of_comment(text: str, start: int) -> int:
    """Comments nest."""
    depth = 0
    for sign in _COMMENT.finditer(text, start):
        depth += 1 if sign[0] == "/*" else -1
        if not depth:
            return sign.end()
    return len(text)
