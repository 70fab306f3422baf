"""The names of authors and editors, as bibliographies give them."""

import contextlib
import re
from collections.abc import Mapping

from record.model.names import split_name
from record.text.plain import collapse, join_filled

# Either an `organization`, or some of `family`, `given`, `particle` and `suffix`.
NameParts = dict[str, str]

_ET_AL = re.compile(r",?\s(?:and\s)?\{?et[ ~]al\.?\}?(?=,|\s*$)")
# PubMed's form of a name, such as `Vale IM`.
_SURNAME_THEN_INITIALS = re.compile(r"([^,]*[^\W\dA-Z]) ((?:[A-Z]\.?-?){1,3})")
_WORD_OF_AN_ORGANISATION = re.compile(
    r"(?i)\b(?:for|of|the|and|group|team|committee|consortium|collaboration|organi[sz]ation"
    r"|institute|university|society|association|office|council|agency|cent(?:er|re)|foundation"
    r"|commission|network|inc|ltd)\b|&"
)
# A name of more words than this, with no comma, is taken for an organisation's.
_MOST_WORDS = 5


def person_or_organisation(text: str) -> NameParts:
    """Reads a name from a format that does not say which of the two it is."""
    text = _with_comma_before_initials(collapse(text))
    if not _looks_like_an_organisation(text):
        with contextlib.suppress(ValueError):
            return split_name(text)
    return {"organization": text.removesuffix(",")}


def _with_comma_before_initials(text: str) -> str:
    match = _SURNAME_THEN_INITIALS.fullmatch(text)
    if not match or _WORD_OF_AN_ORGANISATION.search(text):
        return text
    surname, initials = match.groups()
    if initials in ("II", "III"):
        return text
    return f"{surname}, {initials}"


def _looks_like_an_organisation(text: str) -> bool:
    """A comma at the end is how reference managers mark one. A comma elsewhere shows a person."""
    if "," in text:
        return text.endswith(",")
    return bool(_WORD_OF_AN_ORGANISATION.search(text)) or len(text.split()) > _MOST_WORDS


def several_names(text: str) -> list[str]:
    """Splits a list of names. A comma parts two names only if each side has several words."""
    names: list[str] = []
    for piece in re.split(r";|,? and | & ", _ET_AL.sub("", text)):
        sides = piece.split(",")
        if all(" " in side.strip() for side in sides):
            names += sides
        else:
            names.append(piece)
    return names


def with_and_others(names: str) -> str:
    """Replaces `et al.` by BibTeX's `and others`."""
    return _ET_AL.sub(" and others", names)


def inverted(parts: Mapping[str, str]) -> str:
    """A person's name with the surname first, as in `de la Torre, Bo`."""
    surname = f"{parts.get('particle', '')} {parts['family']}".strip()
    return join_filled(", ", surname, parts.get("given"), parts.get("suffix"))


def shortest_spelling(name: NameParts) -> str | NameParts:
    """A name as one line of text if that reads back as the same name, and otherwise in parts."""
    parts = {part: collapse(text).rstrip(", ") for part, text in name.items() if text.strip(", ")}
    if "given" in parts and "family" not in parts:
        parts["family"] = parts.pop("given")
    if "family" in parts:
        line = inverted(parts)
        with contextlib.suppress(ValueError):
            if split_name(line) == parts:
                return line
    return parts
