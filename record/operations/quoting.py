"""What a claim says while it is no more than a quotation."""

import re
from collections.abc import Mapping
from typing import Any

from record.model import ids, mentions
from record.model.vocabulary import UNGRADED
from record.syntax.offsets import spliced
from record.text.markdown import losing_nothing
from record.text.plain import collapse

# The fields of a claim that a file must hold, but that a caller may leave out.
FILLED_IN = ("statement", "strength")

# Where a backslash keeps a sign from being read as Markdown. A sign that stands alone, as in
# "p < 0.05" or "[12]", needs none.
_BEFORE_MARKUP = re.compile(r"(?=[\\*`$]|~~|(?<![^\W_])_|<[A-Za-z/!?]|&#?\w+;|(?<=\])\()")


def with_defaults(claim: Mapping[str, Any], prefixes: ids.Prefixes) -> dict[str, Any]:
    """A new claim's values. It is ungraded, and states its quotation, unless it says otherwise."""
    statement = claim.get("statement", "")
    if not statement.strip():
        statement = as_statement(claim.get("quote", ""), prefixes)
    defaults = {"statement": statement, "strength": claim.get("strength") or UNGRADED}
    others = {name: value for name, value in claim.items() if name not in defaults}
    return defaults | others


def as_statement(quote: str, prefixes: ids.Prefixes) -> str:
    """Markdown that shows a paper's words as they are. None of them names a thing in the record."""
    text = losing_nothing(_BEFORE_MARKUP.sub(r"\\", collapse(quote)))
    as_code = []
    for start, end in mentions.spans(text, prefixes):
        as_code.append((start, end, f"`{text[start:end]}`"))
    return spliced(text, as_code)
