"""Reading the line under a work's title: "Ilse Brandt & Femi Okoro (2019), *Ditches 3(2), 4–9*"."""

import re

from record.formats.citation import Fields
from record.formats.names import person_or_organisation, with_and_others
from record.text.plain import collapse, words

_BYLINE = re.compile(
    r"(?P<names>[^()\[\]*:;\d]+?),? (?:\(eds?\.\) )?\(\d{4}[^()]*\)"
    r"(?:[,.]? \*(?P<venue>[^*]+)\*(?P<rest>[^—]*))?"
)
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |, (?![JS]r\b)")
# A journal's name, then "211(4489): 1390–1396" or "2 (1), 67".
_VOLUME_AND_PAGES = re.compile(
    r"(?P<venue>\D+?),? (?P<volume>\d{1,4}) ?(?:\((?P<issue>[\d–-]+)\))?"
    r"[:,] ?(?P<pages>[a-z]?\d+(?:[–-]\d+)?)(?=$|[,;.]| \()"
)
_INITIALS = re.compile(r"(?:\w\.[ -]?)+")


def read_byline(paragraph: str, first_author: str) -> Fields:
    """The authors, and what it says of the venue. Nothing unless it starts with that author."""
    byline = _BYLINE.match(collapse(paragraph))
    if not byline:
        return {}
    names = _BETWEEN_NAMES.split(with_and_others(byline["names"]))
    surname = words(first_author)
    # In "Brandt, I., Okoro, F." a comma may or may not part two people.
    if not all(map(_is_like_a_name, names)) or words(names[0])[-len(surname) :] != surname:
        return {}

    authors = [person_or_organisation(name) for name in names if name != "others"]
    if " " in first_author and names[0].endswith(f" {first_author}") and first_author.istitle():
        authors[0] = {"family": first_author, "given": names[0].removesuffix(first_author).strip()}
    fields: Fields = {"authors": authors, "is_cut_short": "others" in names}
    if not byline["venue"]:
        return fields
    if details := _VOLUME_AND_PAGES.match((byline["venue"] + byline["rest"]).strip()):
        return fields | details.groupdict(default="") | {"type": "article-journal"}
    return fields | {"venue": byline["venue"]}


def _is_like_a_name(text: str) -> bool:
    """A name ends in a capitalised word, as a sentence that starts with a name need not."""
    if text == "others":
        return True
    last_word = text.rpartition(" ")[2]
    return not last_word.islower() and not _INITIALS.fullmatch(text)
