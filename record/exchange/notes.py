"""Filing Markdown and plain-text notes: luria's works and readings, Obsidian's literature notes, and bare text."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from record.exchange.citation import Citation, Fields, person_or_organisation
from record.exchange.filing import Filing, fingerprint, slug_id
from record.exchange.notetext import OPENING, NoteText, read_note
from record.exchange.report import Line, Report
from record.model import ids
from record.model.dates import full_date
from record.model.entries import MODELS
from record.model.fields import as_list
from record.model.text import title_key
from record.model.vocabulary import DEPTHS, RELATIONS
from record.render.writer import as_text

_DEPTHS = {**{depth: depth for depth in DEPTHS}, "read": "full", "skimmed": "skim", "unread": "abstract"}
_STATUSES = {
    "unavailable": "unreachable",
    "unfetched": "unreachable",
    "unreachable": "unreachable",
    "rejected": "rejected",
}
_NEAR_RELATIONS = {"rivals": "discusses", "compared_against": "cites"}
_KEY_NAMES = ("citekey", "citationkey", "citation-key", "citation_key", "cite_key", "bibtex_key", "key")
_WORK_NAMES = {
    "title": ("title",), "venue": ("venue", "journal", "publication", "container-title"), "doi": ("doi",),
    "arxiv": ("arxiv",), "url": ("url",), "abstract": ("abstract",), "publisher": ("publisher",), "pmid": ("pmid",),
    "volume": ("volume",), "issue": ("issue",), "pages": ("pages",), "isbn": ("isbn",),
}  # fmt: skip


@dataclass
class Page:
    """One file. `name` is the id that it is filed under, once known."""

    path: str
    text: NoteText
    given: str
    origin: str
    name: str = ""
    guesses: list[str] = field(default_factory=list)

    def take(self, *keys: str) -> Any:
        return self.text.front.pop(next((key for key in keys if key in self.text.front), ""), "")

    def ids_in(self, key: str, prefix: str) -> list[str]:
        """A key that holds anything else too stays, to be kept under `extra`."""
        typed = [
            one.strip("[] ") for value in as_list(self.text.front.get(key, [])) for one in as_text(value).split(",")
        ]
        found = [name for one in typed if (name := ids.entry_id(one) or "").startswith(prefix)]
        if len(found) == len(typed) and key in (*RELATIONS, "formerly", "paper", "work"):
            self.take(key)
        return found


def read_page(path: str, text: str) -> Page:
    """Raises UnreadableError."""
    file = PurePath(path)
    leading = re.match(r"(?i)(?:lit|note)-(?:\d+(?!\w)|[a-z0-9]+$)", file.stem)
    given = ids.entry_id(leading[0]) or "" if leading else ""
    heading = None if given else re.search(r"(?m)^# ((?:LIT|NOTE)-[a-z0-9]+):", text)
    given = given or (ids.entry_id(heading[1]) or "" if heading else "")
    note = read_note(
        text,
        plain=file.suffix.lower() == ".txt" or not re.search(r"(?m)^#|\A---", text),
        with_claims=not given.startswith("LIT"),
    )
    if not given and (stated := ids.entry_id(as_text(note.front.get("id")))) and stated.startswith("NOTE"):
        given = stated
    return Page(path, note, given, f"{fingerprint(*text.split())}-{fingerprint(file.stem)}")


class Pages:
    def __init__(self, filing: Filing, report: Report, read: str) -> None:
        """`read` is the work for notes that give no `paper`."""
        self.filing, self.report, self.read = filing, report, read
        self._clashing: set[str] = set()
        self._same_text = {origin.partition("-")[0]: name for origin, name in filing.origins.items()}

    def file(self, page: Page) -> None:
        try:
            is_new = self._work(page) if page.given.startswith("LIT") else self._note(page)
        except ValueError as error:
            self.report.skip(page.path, 1, str(error))
            return
        self.report.count(is_new)
        self.report.guess(page.path, 1, [*page.guesses, *page.text.guesses] if is_new else [])

    def link_supersessions(self, pages: list[Page]) -> None:
        for page in pages:
            for later in (
                page.ids_in("superseded_by", page.name.partition("-")[0]) if page.name in self.filing.new else ()
            ):
                fields = self.filing.new.get(self.filing.resolve(later) or "")
                if fields and "draft" not in fields and fields["id"] != page.name:
                    fields.setdefault("supersedes", []).append(page.name)

    def _known(self, page: Page) -> bool:
        """Whether this file was imported before, as it is or in an earlier state."""
        outline = self.filing.record.names.get(page.given)
        if outline and outline.origin.partition("-")[2] == page.origin.partition("-")[2]:
            return self._left_alone(page, outline.id)
        return False

    def _left_alone(self, page: Page, name: str) -> bool:
        page.name = name
        outline = self.filing.record.outlines.get(name)
        if outline and outline.origin.partition("-")[0] != page.origin.partition("-")[0]:
            self.report.problems.append(
                Line(page.path, 1, f"{name} is already filed with other text, and is left as it is")
            )
        return True

    def _work(self, page: Page) -> bool:
        filing, name = self.filing, page.given
        if self._known(page):
            return False
        page.text.front.setdefault("title", re.sub(r"^LIT-\w+:\s*", "", page.text.title))
        status = as_text(page.text.front.get("status")).lower()
        citation = self._citation(page, as_text(page.take(*_KEY_NAMES)))
        if citation.problem:
            raise ValueError(citation.problem)
        fields: Fields = citation.fields | {"status": _STATUSES.get(status, "")}
        for key in (*RELATIONS, *_NEAR_RELATIONS):
            fields.setdefault(_NEAR_RELATIONS.get(key, key), []).extend(page.ids_in(key, "LIT"))
            if key in _NEAR_RELATIONS and key in page.text.front:
                page.guesses.append(f"`{key}` is filed as `{_NEAR_RELATIONS[key]}`")
        common = self._common(page, "work", fields["title"])
        fields |= common | {"extra": fields.get("extra", {}) | common["extra"]}
        held, holder = filing.match(citation.fields), filing.resolve(name)
        if holder and not filing.is_vacant(name):
            if held != holder and title_key(fields["title"]) != filing.works[holder].title_key:
                self._clashing.add(name)
                raise ValueError(f"{name} is another work in this record; rename one of the two, and import again")
            held = holder
        elif held in filing.record.outlines and held and not holder:
            filing.aliases[name] = held
            filing.fills[held]["aliases"] = [
                *filing.record.outlines[held].aliases,
                *filing.fills[held].get("aliases", ()),
                name,
            ]
        else:
            page.name, _, remark = filing.file_work({key: value for key, value in fields.items() if value}, name)
            self.report.problems += [Line(page.path, 1, remark)] * bool(remark)
            return True
        # With no corrections of their own to hold them, the dated paragraphs go back into the text.
        for remark_on in page.text.remarks:
            fields["sections"][remark_on.heading] = (
                f"{fields['sections'].get(remark_on.heading, '')}\nCorrection, {remark_on.date}: {remark_on.text}\n"
            )
        filing.fill(held, {key: value for key, value in fields.items() if key != "aliases"})
        page.name = held
        return False

    def _note(self, page: Page) -> bool:
        filing, text = self.filing, page.text
        if not any(text.sections.values()) and not (text.front or text.claims or text.remarks):
            raise ValueError("the file is empty")
        if self._known(page):
            return False
        if not page.given and (same := self._same_text.get(page.origin.partition("-")[0])):
            return not self._left_alone(page, same)
        work = self._work_read(page)
        if work in self._clashing:
            raise ValueError(f"it is a reading of {work}, which could not be imported")
        readings = [one for one in filing.record.of_kind("note") if one.origin or one.id == filing.resolve(page.given)]
        for one in readings if page.given not in filing.new else ():
            is_same = (
                one.id == filing.resolve(page.given)
                if page.given
                else one.origin.endswith(page.origin.partition("-")[2])
            )
            if is_same and filing.record.work_of(one.id) == work:
                return not self._left_alone(page, one.id)
        if page.given and not filing.is_vacant(page.given):
            raise ValueError(f"{page.given} is another note in this record; rename one of the two, and import again")
        page.name = page.given or filing.numbers.next("note")
        depth = _DEPTHS.get(as_text(text.front.get("depth") or text.front.get("status")).lower())
        page.guesses += ["the depth of reading is not given, and is taken as partial"] * (not depth)
        bearings = [
            {"id": f"B{number}", "row": int(row), "role": "related", "text": "\n\n".join(dict.fromkeys(passages))}
            for number, (row, passages) in enumerate(text.rows.items(), 1)
        ]
        page.guesses += [
            f"the passage on row {one['row']} is a `related` bearing; sharpen its role" for one in bearings
        ]
        claims = [{key: value for key, value in claim.items() if value} for claim in text.claims]
        fields = self._common(
            page, "note", filing.works[work].title if work in filing.works else "", [*claims, *bearings]
        )
        corrections = fields.pop("corrections")
        filing.add(
            {
                "id": page.name,
                "work": work,
                "depth": depth or "partial",
                **fields,
                "claims": claims,
                "bearings": bearings,
                "corrections": corrections,
            }
        )
        return True

    def _work_read(self, page: Page) -> str:
        filing, stem = self.filing, PurePath(page.path).stem
        if named := [*page.ids_in("paper", "LIT"), *page.ids_in("work", "LIT")] or [self.read] * bool(self.read):
            return named[0] if named[0] in self._clashing else filing.placeholder(named[0])
        key = as_text(page.take(*_KEY_NAMES)).lstrip("@") or (
            stem[1:] if stem.startswith("@") else stem if stem.lower() in filing.keys else ""
        )
        front = dict(page.text.front)
        if key and page.text.title and ({"author", "authors"} & front.keys()):
            page.text.front.setdefault("title", page.text.title)
        citation = self._citation(page, key)
        held = filing.keys.get(key.lower()) if key else None
        if (
            not citation.problem
            and not held
            and (key or {"authors", "doi", "arxiv", "published"} & citation.fields.keys())
        ):
            held, is_new, _ = filing.file_work(citation.fields)
            if is_new:
                return held
        # What the front matter says of a work already held stays with the note.
        page.text.front = front
        if held or key:
            return held or filing.placeholder(slug_id(key))
        raise ValueError(
            "nothing says what this is a reading of; give `--work LIT-n`, or a citekey in its front matter"
        )

    def _citation(self, page: Page, key: str) -> Citation:
        citation = Citation(page.path, 1, {name: as_text(page.take(*keys)) for name, keys in _WORK_NAMES.items()})
        named = page.take("authors", "author") or page.text.front.get("first_author", [])
        if isinstance(named, str):
            several = named.count(",") > 1 or all(" " in one.strip() for one in named.split(","))
            named = (
                re.split(r";| and | & ", named)
                if re.search(r";| and | & ", named) and not several
                else re.split(r",? and |[;,]| & ", named)
                if several
                else [named]
            )
        citation.fields["authors"] = [
            person_or_organisation(as_text(one).strip("[] ")) for one in as_list(named) if as_text(one).strip()
        ]
        citation.fields["key"] = key
        citation.set_date(as_text(page.take("published", "year")))
        page.guesses += citation.tidy().guesses
        return citation

    def _common(self, page: Page, kind: str, title: str, items: list[dict[str, Any]] | None = None) -> Fields:
        text, filing = page.text, self.filing
        days = [remark.date for remark in text.remarks]
        try:
            given = as_text(text.front.get("date") or text.front.get("created"))
            days.append(full_date(given))
            if days[-1] == min(days):
                page.take("date", "created")
            else:
                page.guesses.append(f"a correction is older than its date, so it is dated {min(days)}")
        except ValueError as error:
            page.guesses.append(
                f"{error if given else 'it has no date'}; it is dated {min(days, default=filing.today)}"
            )
        summary = as_text(page.take("summary"))
        corrected = {remark.heading for remark in text.remarks}
        sections = {
            heading: "\n\n".join(blocks) + "\n" * bool(blocks)
            for heading, blocks in text.sections.items()
            if blocks or heading in corrected or not (text.claims and "claim" in heading.lower())
        }
        if not summary and OPENING not in corrected and len(sections) > 1 and next(iter(sections)) == OPENING:
            summary = sections.pop(OPENING)
        taken = {*MODELS[kind].model_fields, *(item["id"] for item in items or ())}
        corrections = [
            {
                "id": f"K{number}",
                "date": one.date,
                "target": ids.section_name(one.heading, taken),
                "kind": "error",
                **({"source": one.source} if one.source else {}),
                "why": one.text,
            }
            for number, one in enumerate(sorted(text.remarks, key=lambda one: one.date), 1)
        ]
        tags = page.take("tags", "tag")
        tags = re.split(r"[,;]\s*|\s+(?=#)", tags) if isinstance(tags, str) else as_list(tags)
        aliases = [
            one
            for one in page.ids_in("formerly", ids.PREFIXES[kind])
            if one != page.given and filing.is_vacant(one) and one not in filing.new
        ]
        aliases = [one for one in aliases if one not in filing.record.names or page.given not in filing.record.names]
        extra = {
            key: value
            for key, value in text.front.items()
            if not (key == "number" and page.given.endswith(f"-{value}"))
        }
        if title_key(re.sub(r"^(?:LIT|NOTE)-\w+:", "", text.title)) not in (
            "",
            title_key(title),
            title_key(as_text(extra.get("title"))),
        ):
            extra["heading"] = text.title
        return {
            "date": min(days, default=filing.today),
            "aliases": aliases,
            "tags": [name for tag in tags if (name := as_text(tag).strip().lstrip("#"))],
            "summary": summary,
            "sections": sections,
            "corrections": corrections,
            "origin": page.origin,
            "extra": extra | ({"comments": text.comments} if text.comments else {}),
        }
