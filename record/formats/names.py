"""The names of authors and editors, as bibliographies give them."""

import contextlib
import re
import unicodedata
from collections.abc import Mapping

from record.model.names import split_name
from record.text.plain import collapse, join_filled

# Either an `organization`, or some of `family`, `given`, `particle` and `suffix`.
NameParts = dict[str, str]

_ET_AL = re.compile(r",?\s(?:and\s)?\{?et[ ~]al\.?\}?(?=,|\s*$)")
# PubMed's form of a name, such as `Vale IM`.
_SURNAME_THEN_INITIALS = re.compile(
    r"(?P<surname>[^,]*[^\W\dA-Z]) (?P<initials>(?:[A-Z]\.?-?){1,3}|(?:[^\W\da-z]\.[ -]?){1,6})"
    r"(?:,? (?P<suffix>[JS]r\.?|\d(?:nd|rd|th)))?"
)
_INITIALS_OR_SUFFIX = re.compile(r"[A-Z]{1,3}|(?:[^\W\d]\b[. -]{0,2}){1,6}|[JS]r\.?")
_WORD_OF_AN_ORGANISATION = re.compile(
    r"(?i)\b(?:for|of|the|and|group|team|committee|consortium|collaboration|organi[sz]ation"
    r"|institute|university|society|association|office|council|agency|cent(?:er|re)|foundation"
    r"|commission|network|inc|ltd)\b|&"
)
# A name of more words than this, with no comma, is taken for an organisation's.
_MOST_WORDS = 5
# After a given name, one of these starts the surname even if it has a capital letter.
_PARTICLES = "de del della der den di da dos du la le ten ter van vanden vander von el al".split()


def person_or_organisation(text: str) -> NameParts:
    """Reads a name from a format that does not say which of the two it is."""
    text = _with_comma_before_initials(collapse(text))
    if not _looks_like_an_organisation(text):
        with contextlib.suppress(ValueError):
            parts = split_name(text)
            return parts if "," in text else _with_whole_surname(parts)
    return {"organization": text.removesuffix(",")}


def _with_comma_before_initials(text: str) -> str:
    match = _SURNAME_THEN_INITIALS.fullmatch(text)
    if not match or _WORD_OF_AN_ORGANISATION.search(text):
        return text
    if match["initials"] in ("II", "III"):
        return text
    return join_filled(", ", *match.groups())


def _with_whole_surname(parts: NameParts) -> NameParts:
    """In `David De Roure` the surname is more than the last word."""
    given = parts.get("given", "").split()
    for index in range(1, len(given)):
        if given[index].lower() in _PARTICLES:
            surname = join_filled(" ", *given[index:], parts.pop("particle", ""), parts["family"])
            return parts | {"given": " ".join(given[:index]), "family": surname}
    return parts


def without_particles(surname: str) -> str:
    """`roure` for `de roure`, in lower case. Sources differ on where such a surname starts."""
    words = surname.split(" ")
    while len(words) > 1 and words[0] in _PARTICLES:
        del words[0]
    return " ".join(words)


def _looks_like_an_organisation(text: str) -> bool:
    """A comma at the end is how reference managers mark one. A comma elsewhere shows a person."""
    if "," in text:
        return text.endswith(",")
    return bool(_WORD_OF_AN_ORGANISATION.search(text)) or len(text.split()) > _MOST_WORDS


def several_names(text: str) -> list[str]:
    """Splits a list of names. Commas part them only if no semicolon or bar does."""
    text = _ET_AL.sub("", text)
    # PubMed ends its list with a full stop, which is no part of the last initials.
    if text.count(".") == 1 and re.search(r"\w [A-Z]{1,4}, .* [A-Z]{1,4}\.$", text):
        text = text.removesuffix(".")
    if re.search(r"[;|]", text):
        return re.split(r"[;|](?: (?:and|&) )?", text)
    pieces = re.split(r",? and |,? & ", text)
    # In "Vale, Ek and Ode", the last name shows that all are surnames.
    if len(pieces) > 1 and not re.search(r"[ ,]", pieces[-1].strip()):
        return ",".join(pieces).split(",")
    names = []
    for piece in pieces:
        names += _names_between_commas(piece)
    return names


def _names_between_commas(text: str) -> list[str]:
    """A comma may part two names, or a surname from its given names."""
    sides = [side.strip() for side in text.split(",") if side.strip()]
    names: list[str] = []
    for side in sides:
        if names and _INITIALS_OR_SUFFIX.fullmatch(side):
            names[-1] += f", {side}"
        else:
            names.append(side)
    if len(names) == 2 and _is_one_inverted_name(*names):
        return [text]
    if len(names) < len(sides) or len(sides) % 2 or all(" " in side for side in sides):
        return names or [text]
    if any(_SURNAME_THEN_INITIALS.fullmatch(side) for side in sides[::2]):
        return names
    return [f"{family}, {given}" for family, given in zip(sides[::2], sides[1::2], strict=True)]


def _is_one_inverted_name(first: str, second: str) -> bool:
    """As in `de la Torre, Bo Erik`, `De Roure, David C.` or `Doe, Jr., Ann`."""
    if "," in first:
        return "," not in second and " " not in second
    if _SURNAME_THEN_INITIALS.fullmatch(first) or "," in second:
        return False
    return first[0].islower() or bool(_SURNAME_THEN_INITIALS.fullmatch(second))


def with_and_others(names: str) -> str:
    """Replaces `et al.` by BibTeX's `and others`."""
    return _ET_AL.sub(" and others", names)


def inverted(parts: Mapping[str, str]) -> str:
    """A person's name with the surname first, as in `de la Torre, Bo`."""
    surname = f"{parts.get('particle', '')} {parts['family']}".strip()
    return join_filled(", ", surname, parts.get("given"), parts.get("suffix"))


def shortest_spelling(name: NameParts) -> str | NameParts:
    """A name as one line of text if that reads back as the same name, and otherwise in parts."""
    parts = {}
    for part, text in name.items():
        if text.strip(", "):
            parts[part] = collapse(unicodedata.normalize("NFC", text)).rstrip(", ")
    if "given" in parts and "family" not in parts:
        parts["family"] = parts.pop("given")
    if "family" in parts:
        line = inverted(parts)
        with contextlib.suppress(ValueError):
            if split_name(line) == parts:
                return line
    return parts
