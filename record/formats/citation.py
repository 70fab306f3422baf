"""One item of a bibliography, as the fields of a work, and what every format does to those."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from anyascii import anyascii
from pydantic import ValidationError

from record.formats.names import shortest_spelling
from record.formats.versions import FIRST_PUBLISHED
from record.model import identifiers
from record.model.dates import partial_date
from record.model.entries import Work
from record.text.plain import as_text, collapse, join_filled, words

# The keys of an entry with their plain values, as they will be written to its file.
Fields = dict[str, Any]

# The order of the keys in a file that an import writes.
KEY_ORDER = (
    "id",
    "aliases",
    "date",
    "title",
    "authors",
    "editors",
    "published",
    "type",
    "venue",
    "venue_date",
    "publisher",
    "volume",
    "issue",
    "pages",
    "doi",
    "arxiv",
    "pmid",
    "isbn",
    "url",
    "key",
    "work",
    "depth",
    "statement",
    "location",
    "verdict",
    "status",
    "tags",
)
# Every format demands a type, so an export carries this word for a work that has none.
NO_TYPE = "none"
# Words of a title that are passed over in making a key.
_MINOR_WORDS = frozenset(
    "a an the on of in for to and from with how what why is are do does towards toward".split()
)
_LONGEST_WORD_IN_A_KEY = 24
_LONGEST_EXTRA_NAME = 80
_PARAGRAPH_TAG = re.compile(r"</jats:(?:p|title)>|</?p>")
_INLINE_TAG = re.compile(
    r"</?(?:i|b|u|em|strong|sub|sup|sc|scp|tt|span|italic|bold|(?:jats|mml):[\w-]+)"
    r"(?:\s[^<>]{0,300})?/?>"
)
_DOI_ADDRESS = re.compile(r"(?i)https?://(?:dx\.)?doi\.org/10\.\d+/\S+$")
# What some tools write for an identifier that they lack.
_BLANK_IDENTIFIER = re.compile(r"0+|null")
_WITHIN_A_DATE_RANGE = re.compile(r"/(?=\d{4}|$)|–|--")
_YEAR = re.compile(r"(?<![\d-])[12]\d{3}(?!\d)")
# The fields that the model spells in a standard way.
_NORMALISED_FIELDS = ("doi", "arxiv", "pmid", "published", "type")


@dataclass
class Citation:
    """An item of a bibliography, and the file and line that it came from."""

    path: str
    line: int
    fields: Fields = field(default_factory=dict)
    # Why the item could not be read, if it could not.
    problem: str = ""
    # Each says how something was read that might have been read otherwise.
    guesses: list[str] = field(default_factory=list)

    def add_extra(self, key: str, value: str) -> None:
        """Puts a value that has no field of its own under `extra`, after any that is there."""
        value = collapse(value)
        if not value:
            return
        extra = self.fields.setdefault("extra", {})
        name = _extra_name(key)
        if extra.setdefault(name, value) != value:
            extra[name] += f"; {value}"

    def set_date(self, text: str) -> None:
        """Sets `published`. If only part of the text can be read, all of it goes under `extra`."""
        text = collapse(text)
        date = _date_or_none(text)
        is_whole = date is not None
        if date is None:
            date = _date_within(text)
        if date is not None:
            self.fields["published"] = date
        if text and not is_whole:
            self.add_extra("date-as-given", text)
            taken = self.fields.get("published", "unknown")
            self.guesses.append(f"the date “{text}” is taken as {taken}")

    def tidy(self) -> "Citation":
        """Leaves only values that a work can hold, and moves the others under `extra`."""
        self.fields = fields = _cleaned(self.fields)
        if self.problem:
            return self
        _shorten_names(fields)
        _drop_blank_identifiers(fields)
        _find_identifiers(fields)
        _restore_first_date(fields)
        work = self._as_valid_work()
        for key in _NORMALISED_FIELDS:
            if key in fields:
                fields[key] = getattr(work, key)
        if "tags" in fields:
            tags = dict.fromkeys(map(collapse, fields["tags"]))
            fields["tags"] = [tag for tag in tags if tag]
        if not work.title:
            self._make_up_a_title(work)
        return self

    def _as_valid_work(self) -> Work:
        """Moves each field that the model refuses under `extra`."""
        try:
            return _as_work(self.fields)
        except ValidationError as invalid:
            errors = invalid.errors()
        for error in errors:
            key = str(error["loc"][0])
            if key in self.fields:
                self.add_extra(f"{key}-as-given", str(self.fields.pop(key)))
                reason = error["msg"].removeprefix("Value error, ")
                self.guesses.append(f"{key} is kept under `extra`: {reason}")
        return _as_work(self.fields)

    def _make_up_a_title(self, work: Work) -> None:
        """A work with no title is filed only if something else tells which work it is."""
        if not (work.doi or work.arxiv or (work.venue and work.published)):
            self.problem = "it has no title; add one"
            return
        volume = f"{work.venue} {work.volume}".strip() if work.venue else ""
        place = join_filled(", ", volume, work.pages)
        title = f"[Untitled: {place or work.doi or work.arxiv}]"
        self.fields["title"] = title
        self.guesses.append(f"it has no title, and is filed as {title}")


def usual_key(work: Work) -> str:
    """A citation key of the first surname, the year and a word of the title: `vale2019water`."""
    surname = ""
    if names := work.authors or work.editors:
        surname = "".join(words(anyascii(names[0].family or names[0].surname)))
    title_words = [word for word in words(anyascii(work.title)) if word not in _MINOR_WORDS]
    word = title_words[0][:_LONGEST_WORD_IN_A_KEY] if title_words else "work"
    year = work.published[:4]
    if not surname:
        return word + year
    return surname[:_LONGEST_WORD_IN_A_KEY] + year + word


def without_tags(text: str) -> str:
    """The text without the tags that publishers put in titles and abstracts."""
    if "<" not in text:
        return text
    return _INLINE_TAG.sub("", _PARAGRAPH_TAG.sub(" ", text))


def split_keywords(text: str) -> list[str]:
    """Splits at semicolons, or at commas if there is no semicolon."""
    separator = ";" if ";" in text else ","
    return text.split(separator)


def joined_keywords(tags: tuple[str, ...]) -> str:
    """The inverse of `split_keywords`. A final semicolon keeps even a single tag whole."""
    if any("," in tag for tag in tags):
        return "; ".join(tags) + ";"
    return ", ".join(tags)


def carried_type(work: Work, implied: str) -> str:
    """The type that an export must carry in a free field, if its own type implies another."""
    if work.type == implied:
        return ""
    return work.type or NO_TYPE


def extra_fields(work: Work) -> dict[str, str]:
    """A work's `extra`, as names and text that every format can hold."""
    named = {_extra_name(key): collapse(as_text(value)) for key, value in work.extra.items()}
    # An imported page's hidden comments are kept as a list. A bibliography's field is one text.
    if isinstance(work.extra.get("comments"), list):
        del named["comments"]
    return {name: value for name, value in sorted(named.items()) if value}


def _extra_name(key: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", anyascii(key).lower()).strip("-")
    return name[:_LONGEST_EXTRA_NAME] or "field"


def _date_or_none(text: str) -> str | None:
    try:
        return partial_date(text)
    except ValueError:
        return None


def _date_within(text: str) -> str | None:
    """The start of a range of dates, or else the first year in the text."""
    date = _date_or_none(_WITHIN_A_DATE_RANGE.split(text)[0])
    if date is None and (year := _YEAR.search(text)):
        return _date_or_none(year[0])
    return date


def _as_work(fields: Fields) -> Work:
    return Work.model_validate({"id": "LIT-0", **fields})


def _cleaned(fields: Fields) -> Fields:
    """The fields that are not empty, with each text on one line and free of tags."""
    cleaned = {}
    for key, value in fields.items():
        if value and isinstance(value, str):
            value = collapse(without_tags(unicodedata.normalize("NFC", value)))
        if value:
            cleaned[key] = value
    return cleaned


def _shorten_names(fields: Fields) -> None:
    for key in ("authors", "editors"):
        if key in fields:
            filled = [name for name in fields[key] if "".join(name.values()).strip(", ")]
            fields[key] = [shortest_spelling(name) for name in filled]


def _drop_blank_identifiers(fields: Fields) -> None:
    """Two works with the PubMed id 0 would otherwise be taken for one."""
    for key in ("doi", "arxiv", "pmid"):
        if _BLANK_IDENTIFIER.fullmatch(str(fields.get(key))):
            del fields[key]


def _find_identifiers(fields: Fields) -> None:
    """Fills in a DOI or an arXiv id that is given only within some other field."""
    url = fields.get("url", "")
    if "doi" not in fields and _DOI_ADDRESS.match(url):
        fields["doi"] = url

    # An arXiv DOI says no more than the arXiv id, and dropping it leaves room for the journal's.
    preprint = identifiers.arxiv_in(fields.get("doi", ""))
    if preprint and identifiers.arxiv_in(fields.get("arxiv", preprint)) == preprint:
        fields["arxiv"] = preprint
        del fields["doi"]

    if "arxiv" in fields:
        return
    if "arxiv" in url.lower() and (number := identifiers.arxiv_in(url)):
        fields["arxiv"] = number
        return
    mention = re.search(r"(?i)arxiv:\s*\S+", fields.get("venue", ""))
    if mention and (number := identifiers.arxiv_in(mention[0])):
        fields["arxiv"] = number


def _restore_first_date(fields: Fields) -> None:
    """Undoes `versions.as_cited`, by which an export gives the date of the published version."""
    if "published" in fields and FIRST_PUBLISHED in fields.get("extra", {}):
        fields["venue_date"] = fields["published"]
        fields["published"] = fields["extra"].pop(FIRST_PUBLISHED)
