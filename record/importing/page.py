"""One imported note, and the fields of an entry that it gives."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from record.formats.citation import Citation, Fields, person_or_organisation, several_names
from record.importing.filing import fingerprint
from record.importing.notetext import OPENING, NoteText, Remark, read_note
from record.model import ids
from record.model.dates import full_date
from record.model.entries import Entry, Note, Work
from record.model.kinds import NOTE, ROW, WORK
from record.model.traits import Trait
from record.model.vocabulary import DEPTHS
from record.syntax.decoding import UnreadableError
from record.text.plain import as_list, as_text, title_key

_DEPTHS = {
    **{depth: depth for depth in DEPTHS},
    "read": "full",
    "skimmed": "skim",
    "unread": "abstract",
}
_UNREACHABLE = ("unavailable", "unfetched", "unreachable")
_KEY_NAMES = (
    "citekey",
    "citationkey",
    "citation-key",
    "citation_key",
    "cite_key",
    "bibtex_key",
    "key",
)
_VENUE_NAMES = ("venue", "journal", "publication", "container-title")
_SAME_NAMES = (
    "title",
    "doi",
    "arxiv",
    "url",
    "abstract",
    "publisher",
    "pmid",
    "volume",
    "issue",
    "pages",
    "isbn",
)
_ID_IN_NAME = re.compile(r"(?i:lit|note)-\d+(?!\w)|(?:LIT|NOTE)-[a-z0-9]+$")
_INLINE_FIELD = re.compile(r"(?m)^[>*\t -]{0,20}([A-Za-z][\w -]{0,30}?)\*{0,2}:: +(\S.*)$")
_ID_IN_HEADING = re.compile(r"([A-Z]+-\w+):\s*")
# The keys of front matter that have a place of their own in an entry, or say nothing that its id does not.
TAKEN_BY_ANY = (
    "title",
    "date",
    "created",
    "tags",
    "tag",
    "summary",
    "formerly",
    "history",
    "number",
    "version",
    "depth",
    "paper",
    "work",
    "id",
)
TAKEN_BY_A_WORK = (
    *_SAME_NAMES,
    *_VENUE_NAMES,
    *_KEY_NAMES,
    "authors",
    "author",
    "first_author",
    "published",
    "year",
    *Work.relations(),
)


@dataclass
class Page:
    """Each key of the front matter is taken out as it is used, and the rest are kept under `extra`."""

    path: str
    text: NoteText
    # The id that the file gives itself, if any.
    given: str
    # Fingerprints of its text and of its name.
    marks: tuple[str, str]
    # The id that it is filed under, once known.
    name: str = ""
    guesses: list[str] = field(default_factory=list)
    # The values of declared fields and links.
    own: Fields = field(default_factory=dict)

    @property
    def is_work(self) -> bool:
        return WORK.names(self.given)

    def names(self, prefixes: ids.Prefixes) -> list[str]:
        """Its id, and those that it had before."""
        former = (
            ids.entry_id(as_text(one), prefixes)
            for one in as_list(self.text.front.get("formerly", []))
        )
        return [self.given, *filter(None, former)]

    def take(self, *keys: str) -> Any:
        return self.text.front.pop(next((key for key in keys if key in self.text.front), ""), "")

    def take_key(self) -> str:
        return as_text(self.take(*_KEY_NAMES)).lstrip("@")

    def ids_in(self, key: str, prefix: str) -> list[str]:
        """A key that holds anything else too is not taken."""
        typed = [one.strip("[] ") for one in as_text(self.text.front.get(key)).split(",")]
        found = [
            name for one in typed if (name := ids.entry_id(one, (prefix,)) or "").startswith(prefix)
        ]
        if len(found) == len(typed) and key in (*Work.relations(), "formerly", "paper", "work"):
            self.take(key)
        return found

    def citation(self, key: str) -> Citation:
        """The work that the front matter describes."""
        fields: Fields = {name: as_text(self.take(name)) for name in _SAME_NAMES}
        named = self.take("authors", "author") or self.text.front.get("first_author", [])
        names = (
            _shown(as_text(one)).strip("[] ")
            for one in (several_names(_shown(named)) if isinstance(named, str) else as_list(named))
        )
        fields |= {"venue": as_text(self.take(*_VENUE_NAMES)), "key": key}
        citation = Citation(
            self.path,
            1,
            fields | {"authors": [person_or_organisation(one) for one in names if one]},
        )
        citation.set_date(as_text(self.take("published", "year")))
        self.guesses += citation.tidy().guesses
        return citation

    def work_fields(self, today: str) -> Fields:
        """Raises ValueError with the cause."""
        self.text.front.setdefault("title", _ID_IN_HEADING.sub("", self.text.title, count=1))
        citation, status = (
            self.citation(self.take_key()),
            as_text(self.text.front.get("status")).lower(),
        )
        if citation.problem:
            raise ValueError(citation.problem)
        fields = citation.fields
        fields["status"] = (
            "unreachable" if status in _UNREACHABLE else status if status == "rejected" else ""
        )
        fields |= {key: self.ids_in(key, WORK.prefix) for key in Work.relations()}
        common = self._common_fields(Work, fields["title"], today, {})
        fields |= common | {"extra": fields.get("extra", {}) | common["extra"]}
        return {key: value for key, value in fields.items() if value}

    def note_fields(self, title: str, today: str) -> Fields:
        """`title` is that of the work read."""
        text = self.text
        depth = _DEPTHS.get(as_text(text.front.get("depth") or text.front.get("status")).lower())
        if not depth:
            self.guesses.append("the depth of reading is not given, and is taken as partial")
        bearings = []
        for number, (row, passages) in enumerate(text.rows.items(), 1):
            passage = "\n\n".join(dict.fromkeys(passages))
            bearings.append(
                {"id": f"B{number}", "row": int(row), "role": "related", "text": passage}
            )
            self.guesses.append(
                f"the passage on row {row} is a `related` bearing; sharpen its role"
            )
        items: Fields = {"claims": text.claims, "bearings": bearings}
        return {"depth": depth or "partial", **self._common_fields(Note, title, today, items)}

    def own_kinds_fields(self, model: type[Entry], today: str) -> Fields:
        title = (
            as_text(self.take("title"))
            or _ID_IN_HEADING.sub("", self.text.title, count=1)
            or self.given
        )
        for spec in (one for one in model.fields_with(Trait.DECLARED) if one.name not in self.own):
            self.own[spec.name] = self.take(spec.name)
        return {
            "title": title,
            **self._common_fields(model, title, today, {"claims": self.text.claims}),
        }

    def _common_fields(self, model: type[Entry], title: str, today: str, items: Fields) -> Fields:
        text, summary = self.text, as_text(self.take("summary"))
        self._take_history()
        corrected = {remark.heading for remark in text.remarks}
        sections = {
            heading: "\n\n".join(blocks) + "\n" * bool(blocks)
            for heading, blocks in text.sections.items()
            if blocks
            or heading in corrected
            or not (heading == OPENING or (text.claims and "claim" in heading.lower()))
        }
        if (
            not summary
            and OPENING not in corrected
            and len(sections) > 1
            and next(iter(sections)) == OPENING
        ):
            summary = sections.pop(OPENING)
        taken = {
            *model.names_before_sections(),
            *(item["id"] for listed in items.values() for item in listed),
        }
        corrections = []
        for number, one in enumerate(sorted(text.remarks, key=lambda one: one.date), 1):
            head = {
                "id": f"K{number}",
                "date": one.date,
                "target": ids.section_name(one.heading, taken) if one.heading else "summary",
            }
            source = {"source": one.source} if one.source else {}
            corrections.append(
                head
                | {
                    "kind": one.kind,
                    **source,
                    **({"now": one.paragraph} if one.paragraph else {}),
                    "why": one.text,
                }
            )
        aliases = [one for one in self.ids_in("formerly", model.KIND.prefix) if one != self.given]
        fields: Fields = {
            "date": self._date(today),
            "aliases": aliases,
            "tags": self._tags(),
            "summary": summary,
        }
        if "status" in self.own:
            self.take("status")
        fields |= {
            **self.own,
            "sections": sections,
            **items,
            "corrections": corrections,
            "origin": "-".join(self.marks),
        }
        return fields | {"extra": self._extra(title)}

    def _take_history(self) -> None:
        """luria's `history` is a list of a version, a date and a note."""
        try:
            lines = [
                (full_date(one["date"]), one) for one in as_list(self.text.front.get("history", []))
            ]
        except (KeyError, TypeError, ValueError):
            return
        for day, one in lines:
            others = (
                f"{key.capitalize()} {as_text(value)}."
                for key, value in one.items()
                if key not in ("date", "note")
            )
            why = " ".join([*others, as_text(one.get("note"))]).strip() or "Revised."
            self.text.remarks.append(Remark(day, "", "", why, kind="clarification"))
        self.take("history")

    def _date(self, today: str) -> str:
        """No later than any of its corrections, which could otherwise not be placed."""
        days = [remark.date for remark in self.text.remarks]
        given = as_text(self.text.front.get("date") or self.text.front.get("created"))
        try:
            day, cause = full_date(given), "a correction is older than its date"
            if day <= min(days, default=day):
                self.take("date", "created")
                return day
        except ValueError as error:
            cause = str(error) if given else "it has no date"
        self.guesses.append(f"{cause}; it is dated {min(days, default=today)}")
        return min(days, default=today)

    def _tags(self) -> list[str]:
        given = self.take("tags", "tag")
        tags = re.split(r"[,;]\s*|\s+(?=#)", given) if isinstance(given, str) else as_list(given)
        return [name for tag in tags if (name := as_text(tag).strip().lstrip("#"))]

    def _extra(self, title: str) -> Fields:
        extra = dict(self.text.front)
        if self.given.endswith(f"-{extra.get('number')}"):
            del extra["number"]
        heading = title_key(_ID_IN_HEADING.sub("", self.text.title, count=1))
        if heading not in ("", title_key(title), title_key(as_text(extra.get("title")))):
            extra["heading"] = self.text.title
        return extra | ({"comments": self.text.comments} if self.text.comments else {})


def read_page(path: str, text: str, prefixes: ids.Prefixes) -> Page:
    """Raises UnreadableError."""
    file, own = PurePath(path), tuple(one for one in prefixes if one != ROW.prefix)
    in_name, in_heading = (
        _ID_IN_NAME.match(file.stem),
        re.search(f"(?m)^# {_ID_IN_HEADING.pattern}", text),
    )
    given = ids.entry_id(in_name[0] if in_name else file.stem * file.stem[:1].isupper(), own) or ""
    given = given or (ids.entry_id(in_heading[1], own) or "" if in_heading else "")
    if not given and in_heading and in_heading[1] == file.stem and not ROW.holds(file.stem):
        prefix = file.stem.partition("-")[0]
        raise UnreadableError(
            f"{prefix} is no kind of entry here; import its luria record's whole folder, or declare {prefix}"
        )
    plain = file.suffix.lower() == ".txt" or not re.search(r"(?m)^#|\A---", text)
    note = read_note(text, plain=plain, with_claims=not WORK.names(given))
    note.front = note.front if given else _inline_fields(text) | note.front
    stated = ids.entry_id(as_text(note.front.get("id"))) or ""
    given = given or (stated if NOTE.names(stated) else "")
    return Page(path, note, given, (fingerprint(*text.split()), fingerprint(file.stem)))


def _shown(name: str) -> str:
    """Of a link such as [[People/Ana Orsk|Ana]] or [[@Bo Ek]], the name that it shows."""
    return re.sub(r"\[\[(?:[^\[\]]*[|/])?@?([^\[\]|/]*)\]\]", r"\1", name)


def _inline_fields(text: str) -> Fields:
    """What Logseq's and Dataview's `name:: value` lines say of the paper. The lines stay in the text."""
    found: Fields = {}
    for name, value in _INLINE_FIELD.findall(text):
        if (key := "-".join(name.lower().split())) in (
            *_KEY_NAMES[:-1],
            "doi",
            "arxiv",
            "title",
            "authors",
            "author",
            "year",
        ):
            found.setdefault(key, value.strip().lstrip("@"))
    return found
