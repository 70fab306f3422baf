"""One item of a bibliography, as the fields of a work."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from anyascii import anyascii
from pydantic import ValidationError

from record.formats.versions import FIRST_PUBLISHED
from record.model import identifiers
from record.model.dates import partial_date
from record.model.entries import Work
from record.model.names import split_name
from record.text.plain import as_text, collapse, words

Fields = dict[str, Any]
ORDER = (
    "id", "aliases", "date", "title", "authors", "editors", "published", "type", "venue", "venue_date",
    "publisher", "volume", "issue", "pages", "doi", "arxiv", "pmid", "isbn", "url", "key", "work", "depth",
    "statement", "location", "verdict", "status", "tags",
)  # fmt: skip
_MINOR = frozenset(
    "a an the on of in for to and from with how what why is are do does towards toward".split()
)
_MARKUP = re.compile(
    r"</?(?:i|b|u|em|strong|sub|sup|sc|scp|tt|span|italic|bold|(?:jats|mml):[\w-]+)(?:\s[^<>]{0,300})?/?>"
)
_ET_AL = re.compile(r",?\s(?:and\s)?\{?et[ ~]al\.?\}?(?=,|\s*$)")
_INSTITUTION = re.compile(
    r"(?i)\b(?:for|of|the|and|group|team|committee|consortium|collaboration|organi[sz]ation|institute|university|"
    r"society|association|office|council|agency|cent(?:er|re)|foundation|commission|network|inc|ltd)\b|&"
)


@dataclass
class Citation:
    """With a `problem`, the item could not be read. `guesses` say what was read in one of several ways."""

    path: str
    line: int
    fields: Fields = field(default_factory=dict)
    problem: str = ""
    guesses: list[str] = field(default_factory=list)

    def keep(self, key: str, value: str) -> None:
        """Put a value that has no field of its own under `extra`."""
        if value := collapse(value):
            extra = self.fields.setdefault("extra", {})
            name = _field_name(key)
            extra[name] = f"{extra[name]}; {value}" if extra.get(name, value) != value else value

    def set_date(self, text: str) -> None:
        """The start of a range counts, and a bare year where no more can be read."""
        text = collapse(text)
        for attempt in (
            text,
            re.split(r"/(?=\d{4}|$)|–|--", text)[0],
            *re.findall(r"(?<![\d-])[12]\d{3}(?!\d)", text)[:1],
        ):
            try:
                self.fields["published"] = partial_date(attempt)
                break
            except ValueError:
                continue
        if text and (attempt != text or "published" not in self.fields):
            self.keep("date-as-given", text)
            self.guesses.append(
                f"the date “{text}” is taken as {self.fields.get('published', 'unknown')}"
            )

    def tidy(self) -> "Citation":
        """Leave only values that a work can hold, keeping the others under `extra`."""
        fields: Fields = {
            key: collapse(plain(unicodedata.normalize("NFC", value)))
            if isinstance(value, str)
            else value
            for key, value in self.fields.items()
            if value
        }
        self.fields = fields = {key: value for key, value in fields.items() if value}
        if self.problem:
            return self
        for key in ("authors", "editors"):
            if key in fields:
                fields[key] = [
                    _shortest(name) for name in fields[key] if "".join(name.values()).strip(", ")
                ]
        _find_identifiers(fields)
        if "published" in fields and FIRST_PUBLISHED in fields.get("extra", {}):
            fields["venue_date"], fields["published"] = (
                fields["published"],
                fields["extra"].pop(FIRST_PUBLISHED),
            )
        try:
            work = Work.model_validate({"id": "LIT-0", **fields})
        except ValidationError as invalid:
            for error in invalid.errors():
                if (key := str(error["loc"][0])) in fields:
                    self.keep(f"{key}-as-given", str(fields.pop(key)))
                    self.guesses.append(
                        f"{key} is kept under `extra`: {error['msg'].removeprefix('Value error, ')}"
                    )
            work = Work.model_validate({"id": "LIT-0", **fields})
        fields |= {
            key: getattr(work, key)
            for key in ("doi", "arxiv", "pmid", "published", "type")
            if key in fields
        }
        if "tags" in fields:
            fields["tags"] = list(dict.fromkeys(filter(None, map(collapse, fields["tags"]))))
        if not work.title:
            where = ", ".join(
                filter(None, (work.venue and f"{work.venue} {work.volume}".strip(), work.pages))
            )
            if work.doi or work.arxiv or (work.venue and work.published):
                fields["title"] = f"[Untitled: {where or work.doi or work.arxiv}]"
                self.guesses.append(f"it has no title, and is filed as {fields['title']}")
            else:
                self.problem = "it has no title; add one"
        return self


def person_or_organisation(text: str) -> dict[str, str]:
    """A name from a format that does not say which it is. A comma at the end marks an organisation."""
    text = collapse(text)
    if initials := re.fullmatch(r"([^,]*[^\W\dA-Z]) ((?:[A-Z]\.?-?){1,3})", text):
        text = (
            text
            if _INSTITUTION.search(text) or initials[2] in ("II", "III")
            else f"{initials[1]}, {initials[2]}"
        )
    if not text.endswith(",") and (
        "," in text or not (_INSTITUTION.search(text) or text.count(" ") > 4)
    ):
        try:
            return split_name(text)
        except ValueError:
            pass
    return {"organization": text.removesuffix(",")}


def several_names(names: str) -> list[str]:
    """A comma separates two names only where each side is a name of several words."""
    pieces = re.split(r";|,? and | & ", _ET_AL.sub("", names))
    lists = (
        one.split(",") if all(" " in side.strip() for side in one.split(",")) else [one]
        for one in pieces
    )
    return [name for listed in lists for name in listed]


def without_et_al(names: str) -> str:
    """As BibTeX says it."""
    return _ET_AL.sub(" and others", names)


def inverted(parts: Mapping[str, str]) -> str:
    """A name as `de la Torre, Bo`."""
    surname = f"{parts.get('particle', '')} {parts['family']}".strip()
    return ", ".join(filter(None, (surname, parts.get("given"), parts.get("suffix"))))


def usual_key(work: Work) -> str:
    """Such as vale2019water."""
    who = "".join(
        words(
            anyascii(
                next((one.family or one.surname for one in (*work.authors, *work.editors)), "")
            )
        )
    )
    what = next((word for word in words(anyascii(work.title)) if word not in _MINOR), "work")
    return (
        f"{who[:24]}{work.published[:4]}{what[:24]}" if who else f"{what[:24]}{work.published[:4]}"
    )


def plain(text: str) -> str:
    """Without the tags that publishers put in titles and abstracts."""
    return _MARKUP.sub("", re.sub(r"</jats:(?:p|title)>|</?p>", " ", text)) if "<" in text else text


def split_keywords(text: str) -> list[str]:
    return text.split(";" if ";" in text else ",")


def joined_keywords(tags: tuple[str, ...]) -> str:
    return "; ".join(tags) + ";" if any("," in tag for tag in tags) else ", ".join(tags)


def extra_fields(work: Work) -> dict[str, str]:
    """A work's `extra`, as names and text that every format can hold."""
    named = {_field_name(key): collapse(as_text(value)) for key, value in work.extra.items()}
    return {name: value for name, value in sorted(named.items()) if value}


def _field_name(key: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", anyascii(key).lower()).strip("-")[:80] or "field"


def _shortest(name: dict[str, str]) -> str | dict[str, str]:
    """On one line, where that reads back as the same name."""
    parts = {key: collapse(value).rstrip(", ") for key, value in name.items() if value.strip(", ")}
    if "given" in parts and "family" not in parts:
        parts["family"] = parts.pop("given")
    if "family" in parts:
        line = inverted(parts)
        try:
            return line if split_name(line) == parts else parts
        except ValueError:
            pass
    return parts


def _find_identifiers(fields: Fields) -> None:
    url = fields.get("url", "")
    if "doi" not in fields and re.match(r"(?i)https?://(?:dx\.)?doi\.org/10\.\d+/\S+$", url):
        fields["doi"] = url
    # An arXiv DOI says no more than the arXiv id, and leaves room for the journal's.
    preprint = identifiers.arxiv_in(fields.get("doi", ""))
    if preprint and identifiers.arxiv_in(fields.get("arxiv", preprint)) == preprint:
        fields["arxiv"] = preprint
        del fields["doi"]
    in_venue = re.search(r"(?i)arxiv:\s*\S+", fields.get("venue", ""))
    for text in (url if "arxiv" in url.lower() else "", in_venue[0] if in_venue else ""):
        if "arxiv" not in fields and (number := identifiers.arxiv_in(text)):
            fields["arxiv"] = number
