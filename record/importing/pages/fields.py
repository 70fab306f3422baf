"""The fields of the entry that a page becomes. Making them uses up the page's front matter."""

import re

from record.formats.citation import Citation, Fields
from record.formats.names import person_or_organisation, several_names
from record.importing.pages.bearings import claims_named
from record.importing.pages.byline import read_byline
from record.importing.pages.page import CITATION_KEY_FIELDS, FIRST_AUTHOR_FIELDS, Page
from record.importing.pages.remarks import Remark, history_line_as_prose, read_history
from record.importing.pages.text import OPENING_HEADING, PageText
from record.model import ids
from record.model.dates import full_date
from record.model.entries import Entry, Note, Work
from record.model.kinds import WORK
from record.model.traits import Trait
from record.model.vocabulary import DEPTHS
from record.text.plain import as_list, as_text, collapse, join_filled, title_key, words

# The depth of reading for each `status` that other tools give a note.
_DEPTH_SYNONYMS = {"read": "full", "skimmed": "skim", "unread": "abstract"}
# The statuses that say that a work's text could not be had.
_UNREACHABLE_STATUSES = ("unavailable", "unfetched", "unreachable")
_VENUE_KEYS = ("venue", "journal", "publication", "container-title")
# The keys of front matter that are a work's fields of the same name.
_SAME_NAMED_KEYS = (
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
# The keys of front matter that have a place in any entry, or say nothing that its id does not.
KEYS_OF_ANY_ENTRY = (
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
# The further keys that have a place in a work.
KEYS_OF_A_WORK = (
    *_SAME_NAMED_KEYS,
    *_VENUE_KEYS,
    *CITATION_KEY_FIELDS,
    "authors",
    "author",
    "first_author",
    "published",
    "year",
    *Work.relations(),
)
# A link such as [[People/Ana Orsk|Ana]] or [[@Bo Ek]], with the name that it shows.
_LINK_TO_A_PERSON = re.compile(r"\[\[(?:[^\[\]]*[|/])?@?(?P<shown>[^\[\]|/]*)\]\]")
# How the remark for the first line of luria's `history` starts.
FIRST_VERSION = "Version 1."
_BETWEEN_TAGS = re.compile(r"[,;]\s*|\s+(?=#)")


def take_citation(page: Page, key: str) -> Citation:
    """The work that the front matter describes, under the given citation key."""
    fields: Fields = {name: page.take_text(name) for name in _SAME_NAMED_KEYS}
    fields["venue"] = page.take_text(*_VENUE_KEYS)
    fields["key"] = key
    fields["authors"] = [person_or_organisation(name) for name in _take_author_names(page)]
    citation = Citation(page.path, page.line, fields)
    if not fields["authors"] and "first_author" in page.text.front:
        _take_first_author(page, citation)
    citation.set_date(page.take_text("published", "year"))
    page.guesses += citation.tidy().guesses
    return citation


def work_fields(page: Page, today: str) -> Fields:
    """Raises ValueError, with the cause, if the page does not describe a work."""
    page.text.front.setdefault("title", page.title)
    citation = take_citation(page, page.take_citation_key())
    if citation.problem:
        raise ValueError(citation.problem)

    fields = citation.fields
    fields["status"] = _work_status(page)
    for relation in Work.relations():
        fields[relation] = page.take_ids(relation, WORK.prefix)
    common = _common_fields(page, Work, title=fields["title"], today=today, items={})
    extra = fields.get("extra", {}) | common["extra"]
    fields |= common
    fields["extra"] = extra
    return {name: value for name, value in fields.items() if value}


def note_fields(page: Page, work_title: str, today: str) -> Fields:
    """All the fields of a reading but its `work`."""
    depth = _depth(page)
    items = {"claims": page.text.claims, "bearings": _bearings(page)}
    common = _common_fields(page, Note, title=work_title, today=today, items=items)
    return {"depth": depth, **common}


def declared_kind_fields(page: Page, model: type[Entry], today: str) -> Fields:
    """The fields of an entry of a kind that record.yaml declares."""
    title = page.take_text("title") or page.title or page.given_id
    for spec in model.fields_with(Trait.DECLARED):
        if spec.name not in page.declared:
            page.declared[spec.name] = page.take(spec.name)
    items = {"claims": page.text.claims}
    common = _common_fields(page, model, title=title, today=today, items=items)
    return {"title": title, **common}


def _take_author_names(page: Page) -> list[str]:
    """Beside a field for the first author, `author` may hold only the others."""
    holds_everyone = "authors" in page.text.front
    names = _names_in(page.take("authors", "author"))
    if holds_everyone or page.given_id:
        return names
    first = _names_in(page.take(*FIRST_AUTHOR_FIELDS))[:1]
    if first and names and set(words(first[0])) <= set(words(names[0])):
        return names
    return first + names


def _names_in(value: object) -> list[str]:
    if isinstance(value, str):
        value = several_names(_without_links(value))
    names = []
    for author in as_list(value or []):
        if name := _without_links(as_text(author)).strip("[] "):
            names.append(name)
    return names


def _take_first_author(page: Page, citation: Citation) -> None:
    """The byline has the other authors. Without one, the list is marked as cut short."""
    first_author = _without_links(page.take_text("first_author"))
    opening = page.text.sections.get(OPENING_HEADING) or [""]
    byline = read_byline(opening[0], first_author)
    if not byline:
        byline = {"authors": [person_or_organisation(first_author)], "is_cut_short": True}
        page.guesses.append("only the first author is known, so a bibliography adds “and others”")
    if byline.pop("is_cut_short"):
        citation.add_extra("more-authors", "yes")
    for name, value in byline.items():
        citation.fields[name] = citation.fields.get(name) or value


def _without_links(names: str) -> str:
    return _LINK_TO_A_PERSON.sub(r"\g<shown>", names)


def _work_status(page: Page) -> str:
    status = as_text(page.text.front.get("status")).lower()
    if status in _UNREACHABLE_STATUSES:
        return "unreachable"
    if status == "rejected":
        return status
    return ""


def _depth(page: Page) -> str:
    front = page.text.front
    typed = as_text(front.get("depth") or front.get("status")).lower()
    depth = _DEPTH_SYNONYMS.get(typed, typed)
    if depth in DEPTHS:
        return depth
    page.guesses.append("the depth of reading is not given, and is taken as partial")
    return "partial"


def _bearings(page: Page) -> list[Fields]:
    """Prose does not say what role a work has for a row, so each bearing is only `related`."""
    bearings: list[Fields] = []
    for row, passages in page.text.passages_by_row.items():
        text = "\n\n".join(dict.fromkeys(passages))
        bearing = {"id": f"B{len(bearings) + 1}", "row": row, "role": "related", "text": text}
        if claims := [name for name in claims_named(text) if name in page.text.typed_claim_ids]:
            bearing["rests_on"] = claims
        bearings.append(bearing)
        page.guesses.append(f"the passage on row {row} is a `related` bearing; sharpen its role")
    return bearings


def _common_fields(
    page: Page, model: type[Entry], *, title: str, today: str, items: Fields
) -> Fields:
    """The fields that every kind of entry has. `items` has the lists of claims and bearings."""
    _take_history(page)
    page.text.unlink_headings(kept=page.held_headings)
    summary = page.take_text("summary")
    sections = _sections(page.text)
    if not summary and _opening_is_a_summary(page.text, sections):
        summary = sections.pop(OPENING_HEADING)
        sections = _with_own_heading_back(page, sections)
    date = _take_date(page, today)
    sections |= _take_first_version(page, date)
    sections |= _take_undated_history(page)
    former_ids = dict.fromkeys(page.take_ids("formerly", model.KIND.prefix) + page.aliases)
    if "status" in page.declared:
        page.take("status")
    return {
        "date": date,
        "aliases": [former_id for former_id in former_ids if former_id != page.given_id],
        "tags": _take_tags(page),
        "summary": summary,
        **page.declared,
        "sections": sections,
        **items,
        "corrections": _corrections(page.text.remarks, model, items),
        "origin": str(page.origin),
        # This comes last, since it holds whatever front matter nothing else has taken.
        "extra": _extra(page, title),
    }


def _take_history(page: Page) -> None:
    remarks = read_history(page.text.front.get("history", []))
    if remarks is not None:
        page.text.remarks += remarks
        versions = ["1", *(line.get("version") for line in as_list(page.take("history") or []))]
        # luria's count of an entry's versions would otherwise be cited as the work's own.
        if page.given_id and page.text.front.get("version") in versions:
            page.take("version")


def _take_first_version(page: Page, date: str) -> dict[str, str]:
    """What the history says of the entry as it was filed is no change to it, so is a section."""
    heading = FIRST_VERSION.rstrip(".")
    if page.first_version_is_a_remark or heading in page.text.sections:
        return {}
    for remark in page.text.remarks:
        if remark.date == date and remark.why.partition(". ")[0] in (heading, FIRST_VERSION):
            page.text.remarks.remove(remark)
            note = remark.why.removeprefix(FIRST_VERSION).strip()
            return {heading: f"{note}\n"} if note else {}
    return {}


def _take_undated_history(page: Page) -> dict[str, str]:
    """A history in which some line has no day cannot be remarks, so it is a section."""
    lines = as_list(page.text.front.get("history", []))
    is_taken = "versions" in map(ids.heading_slug, page.text.sections)
    if is_taken or not lines or not all(isinstance(line, dict) for line in lines):
        return {}
    page.take("history")
    items = []
    for line in lines:
        item = join_filled(": ", as_text(line.get("date")), history_line_as_prose(line))
        items.append(f"- {collapse(item)}\n")
    return {"Versions": "".join(items)}


def _sections(text: PageText) -> dict[str, str]:
    sections = {}
    for heading, blocks in text.sections.items():
        if blocks:
            sections[heading] = "\n\n".join(blocks) + "\n"
        elif _keeps_empty_section(text, heading):
            sections[heading] = ""
    return sections


def _keeps_empty_section(text: PageText, heading: str) -> bool:
    """An empty section stays, unless its heading is made up or it held only the claims."""
    if _is_corrected(text, heading):
        return True
    if text.claims and "claim" in heading.lower():
        return False
    return heading != OPENING_HEADING


def _opening_is_a_summary(text: PageText, sections: dict[str, str]) -> bool:
    """Text before the first heading is a summary, unless a correction needs it as its target."""
    headings = list(sections)
    if len(headings) < 2 or headings[0] != OPENING_HEADING:
        return False
    return not _is_corrected(text, OPENING_HEADING)


def _with_own_heading_back(page: Page, sections: dict[str, str]) -> dict[str, str]:
    """The page's own “Notes” became “Notes (2)” while the opening text had that heading."""
    renamed = {}
    for heading, text in sections.items():
        as_typed = heading.removesuffix(" (2)")
        was_displaced = ids.heading_slug(as_typed) == ids.heading_slug(OPENING_HEADING)
        is_named = heading in page.held_headings or _is_corrected(page.text, heading)
        is_free = as_typed not in renamed
        renamed[as_typed if was_displaced and is_free and not is_named else heading] = text
    return renamed


def _is_corrected(text: PageText, heading: str) -> bool:
    return any(remark.heading == heading for remark in text.remarks)


def _corrections(remarks: list[Remark], model: type[Entry], items: Fields) -> list[Fields]:
    # A section cannot be a target under a name that a field or an item has.
    taken_names = set(model.names_before_sections())
    for listed in items.values():
        taken_names.update(item["id"] for item in listed)

    corrections = []
    for number, remark in enumerate(sorted(remarks, key=lambda remark: remark.date), start=1):
        target = "summary"
        if remark.heading:
            target = ids.section_name(remark.heading, taken_names)
        correction = {
            "id": f"K{number}",
            "date": remark.date,
            "target": target,
            "kind": remark.kind,
        }
        if remark.source:
            correction["source"] = remark.source
        if remark.paragraph:
            # The linker completes this, once the section's text is final.
            correction["now"] = remark.paragraph
        correction["why"] = remark.why
        corrections.append(correction)
    return corrections


def _take_date(page: Page, today: str) -> str:
    """The entry's date. It is no later than any correction, which could otherwise not be placed."""
    front = page.text.front
    typed = as_text(front.get("date") or front.get("created"))
    correction_dates = [remark.date for remark in page.text.remarks]
    try:
        date = full_date(typed)
    except ValueError as error:
        cause = str(error) if typed else "it has no date"
    else:
        if all(date <= corrected for corrected in correction_dates):
            page.take("date", "created")
            return date
        cause = "a correction is older than its date"
    date = min(correction_dates, default=today)
    page.guesses.append(f"{cause}; it is dated {date}")
    return date


def _take_tags(page: Page) -> list[str]:
    given = page.take("tags", "tag")
    if isinstance(given, str):
        given = _BETWEEN_TAGS.split(given)
    tags = []
    for typed in as_list(given):
        if tag := as_text(typed).strip().lstrip("#"):
            tags.append(tag)
    return tags


def _extra(page: Page, title: str) -> Fields:
    """All that the page says and that has no field, so that nothing is lost."""
    extra = dict(page.text.front)
    if page.given_id.endswith(f"-{extra.get('number')}"):
        del extra["number"]
    heading = title_key(page.title)
    known_titles = (title_key(title), title_key(as_text(extra.get("title"))))
    if heading and heading not in known_titles:
        extra["heading"] = page.text.title
    if page.text.comments:
        extra["comments"] = page.text.comments
    return extra
