"""One imported page: the id that it gives itself, and the front matter that is left to use."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, ClassVar

from record.formats.citation import Fields
from record.importing.pages.text import PageText, read_page_text
from record.importing.report import Location
from record.model import ids
from record.model.kinds import NOTE, ROW, WORK
from record.model.origins import PageOrigin, page_origin
from record.syntax.decoding import UnreadableError
from record.text.plain import as_list, as_text

# The names that note-taking tools give a citation key.
_CITATION_KEY_NAMES = (
    "citekey",
    "citationkey",
    "citation-key",
    "citation_key",
    "cite_key",
    "bibtex_key",
)
# In front matter, a bare `key` means a citation key too.
CITATION_KEY_FIELDS = (*_CITATION_KEY_NAMES, "key")
# Logseq's and Dataview's `name:: value` lines.
_INLINE_FIELD = re.compile(r"(?m)^[>*\t -]{0,20}([A-Za-z][\w -]{0,30}?)\*{0,2}:: +(\S.*)$")
# The inline fields that say which paper a note is about.
_INLINE_FIELD_NAMES = (*_CITATION_KEY_NAMES, "doi", "arxiv", "title", "authors", "year")
# Zotero Integration's templates give each author a field, and the first a field of its own.
FIRST_AUTHOR_FIELDS = ("firstauthor", "first-author")
_AUTHOR_FIELDS = (*FIRST_AUTHOR_FIELDS, "author")
_LINE_BREAK_TAG = re.compile(r"</?br ?/?>")

_ID_IN_FILE_NAME = re.compile(r"(?i:lit|note)-\d+(?!\w)|(?:LIT|NOTE)-[a-z0-9]+$")
# luria's titles read "THEORY-3: Capillary storage".
_ID_IN_TITLE = re.compile(r"([A-Z]+-\w+):\s*")
_ID_IN_HEADING = re.compile(f"(?m)^# {_ID_IN_TITLE.pattern}")
# A marked heading, or front matter.
_SIGN_OF_MARKDOWN = re.compile(r"(?m)^#|\A---")


@dataclass
class Page:
    """Each key of the front matter is taken out as it is used. The rest end up under `extra`."""

    # What is reported of a page is put on its first line.
    line: ClassVar[int] = 1

    path: str
    text: PageText
    # The id that the file gives itself, if any.
    given_id: str
    origin: PageOrigin
    # The id of the entry that it was added as or matched with, once that is known.
    filed_id: str = ""
    guesses: list[str] = field(default_factory=list)
    # The values of the fields and links that record.yaml declares.
    declared: Fields = field(default_factory=dict)
    # The ids that it answers to, besides those under `formerly`.
    aliases: list[str] = field(default_factory=list)
    # The stems of the files that it may have been imported from, besides those under `formerly`.
    earlier_file_names: list[str] = field(default_factory=list)
    # Whether all of its luria record is being imported. Its fields then depend on other files too.
    comes_with_its_record: bool = False
    # Whether the entry that it updates has the first line of its `history` as a correction.
    first_version_is_a_remark: bool = False
    # The headings of the entry that it updates.
    held_headings: list[str] = field(default_factory=list)

    @property
    def location(self) -> Location:
        return Location(self.path, self.line)

    @property
    def is_work(self) -> bool:
        return WORK.names(self.given_id)

    @property
    def title(self) -> str:
        """The page's first heading, without an id before it."""
        return _ID_IN_TITLE.sub("", self.text.title, count=1)

    def all_ids(self, prefixes: ids.Prefixes) -> list[str]:
        """The page's id, its aliases, and the ids that it had before."""
        entry_ids = [self.given_id, *self.aliases]
        for typed in as_list(self.text.front.get("formerly", [])):
            if former_id := ids.entry_id(as_text(typed), prefixes):
                entry_ids.append(former_id)
        return entry_ids

    def former_names(self) -> list[str]:
        """What its file may once have been called, without the ending."""
        formerly = [as_text(typed) for typed in as_list(self.text.front.get("formerly", []))]
        return self.earlier_file_names + formerly

    def take(self, *keys: str) -> Any:
        """Takes out the first of these keys that the front matter has. Returns its value, or ""."""
        for key in keys:
            if key in self.text.front:
                return self.text.front.pop(key)
        return ""

    def take_text(self, *keys: str) -> str:
        return as_text(self.take(*keys))

    def take_citation_key(self) -> str:
        return self.take_text(*CITATION_KEY_FIELDS).lstrip("@")

    def ids_under(self, key: str, prefix: str) -> list[str]:
        """The ids with this prefix that the front matter lists under a key."""
        entry_ids = []
        for typed in self._listed_under(key):
            entry_id = ids.entry_id(typed, (prefix,))
            if entry_id and entry_id.startswith(prefix):
                entry_ids.append(entry_id)
        return entry_ids

    def take_ids(self, key: str, prefix: str) -> list[str]:
        """Like `ids_under`, and takes the key out unless it lists something else as well."""
        entry_ids = self.ids_under(key, prefix)
        if len(entry_ids) == len(self._listed_under(key)):
            self.take(key)
        return entry_ids

    def _listed_under(self, key: str) -> list[str]:
        value = as_text(self.text.front.get(key))
        return [element.strip("[] ") for element in value.split(",")]


def read_page(path: str, source: str, prefixes: ids.Prefixes, given_id: str = "") -> Page:
    """Without `given_id`, the file itself may give one. Raises UnreadableError."""
    file = PurePath(path)
    given_id = given_id or _id_in_name_or_heading(file.stem, source, prefixes)
    may_be_plain = file.suffix.lower() == ".txt" or not _SIGN_OF_MARKDOWN.search(source)
    text = read_page_text(
        source,
        prefixes,
        may_be_plain=may_be_plain,
        with_claims=not WORK.names(given_id),
        is_from_obsidian=not given_id,
    )
    if not given_id:
        text.front = _inline_fields(source) | text.front
        stated_id = ids.entry_id(as_text(text.front.get("id"))) or ""
        if NOTE.names(stated_id):
            given_id = stated_id
    return Page(path, text, given_id, page_origin(source, file.stem))


def _id_in_name_or_heading(stem: str, source: str, prefixes: ids.Prefixes) -> str:
    """Raises UnreadableError for a luria entry of a kind that the record does not declare."""
    # A page is never a row: one that is named after a row is a note about it.
    page_prefixes = tuple(prefix for prefix in prefixes if prefix != ROW.prefix)
    if entry_id := _id_in_file_name(stem, page_prefixes):
        return entry_id
    heading = _ID_IN_HEADING.search(source)
    if not heading:
        return ""
    if entry_id := ids.entry_id(heading[1], page_prefixes):
        return entry_id
    if heading[1] == stem and not ROW.holds(stem):
        prefix = stem.partition("-")[0]
        raise UnreadableError(
            f"{prefix} is no kind of entry here; "
            f"import its luria record's whole folder, or declare {prefix}"
        )
    return ""


def _id_in_file_name(stem: str, prefixes: ids.Prefixes) -> str | None:
    if match := _ID_IN_FILE_NAME.match(stem):
        return ids.entry_id(match[0], prefixes)
    # A name in lower case, such as "note-taking", is only words.
    if stem[:1].isupper():
        return ids.entry_id(stem, prefixes)
    return None


def _inline_fields(source: str) -> Fields:
    """What `name:: value` lines say of the paper. The lines also stay in the text."""
    fields: Fields = {}
    authors = []
    for typed_name, value in _INLINE_FIELD.findall(_LINE_BREAK_TAG.sub("\n", source)):
        name = "-".join(typed_name.lower().split())
        if name in _INLINE_FIELD_NAMES:
            fields.setdefault(name, value.strip().lstrip("@"))
        elif name in _AUTHOR_FIELDS:
            authors.append(value.strip())
    if authors:
        fields["author"] = "; ".join(dict.fromkeys(authors))
    return fields
