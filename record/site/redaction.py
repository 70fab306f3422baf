"""Entries without their comments and local paths, and where each of those stood.

Pages are made from a snapshot that holds these entries. So nothing that shortens, compares or
indexes a text ever sees what was taken out, on today's pages or on those of a past day.
"""

import re
from typing import Any, TypeVar

from msgspec.structs import replace

from record.engine.index import Source
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import EACH_ENTRY, table
from record.model.base import Model
from record.model.entries import Entry, Work
from record.model.items import Correction, Name, Review
from record.model.outline import CorrectionOutline, Outline
from record.model.outlining import outline_of
from record.model.places import Places
from record.model.undo import Step, occurrences, replace_passage, trace
from record.site.privacy import is_unpublished_extra, start_of_a_file_name
from record.site.remarks import Change, Keys, remarks_on, wording_of
from record.site.sections import SIGN_OF_A_SECTION, respelled, respellings_in, told_apart
from record.syntax.decoding import decode
from record.syntax.yamltree import read_yaml
from record.text.plain import collapse, is_web_address
from record.text.private import Cut, cuts_in, may_be_private, public, without

AnyModel = TypeVar("AnyModel", bound=Model)

# A paper's `file` is needed to check quotations, and is kept from the pages by privacy.py.
_NOT_REDACTED = ("file", "macros", "corrections")
# The fields of an outline that repeat an entry's words.
_WORDS_OF_AN_OUTLINE = (
    *("title", "label", "first_author", "title_key"),
    *("tags", "sections", "mentions", "mention_places"),
    *("references", "reviews", "allow"),
)
# The keys whose values may name a local file by a relative path.
_MAY_NAME_A_FILE = re.compile(r"extra|url(?![\"']?:\s*[\"']?https?://)")
# In YAML's double quotes, these can hide a sign from a search of the file's text.
_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]{2}|u00|U00|\w?/|\r?\n)")


def redacted_sources(record: Snapshot) -> dict[str, Source]:
    """By path, what stands in for each file that holds something private."""
    sources = [_redacted_source(record, name) for name in redactions.at(record)]
    return {source.path: source for source in sources}


@table(list[str], among=EACH_ENTRY)
def redactions(record: Snapshot, name: str) -> dict[str, list[str]]:
    """For each entry that the site changes, `path:line: change` for each change."""
    source = record.by_id[name]
    text = decode(record.read(source))
    if not _may_be_changed(text, source.outline):
        return {}
    redactor = _Redactor(record)
    redactor.entry(record.entry(name))
    if not redactor.changes:
        return {}
    return {"": remarks_on(source.path, record.file(source).document, redactor.changes)}


def _may_be_changed(text: str, outline: Outline) -> bool:
    """A quick test, which spares most entries from being loaded."""
    if may_be_private(text) or _MAY_NAME_A_FILE.search(text):
        return True
    if _ESCAPE.search(text) or SIGN_OF_A_SECTION.search(text):
        return True
    # A link may be typed loosely, as in “NOTE-4 Key insight”. The outline has it as an id.
    for held in outline.ever_held():
        for refs in held.references.values():
            if any(map(SIGN_OF_A_SECTION.search, refs)):
                return True
    return False


def redactions_of_the_title(record: Snapshot) -> list[str]:
    """The same remarks, for the title in record.yaml."""
    redactor = _Redactor(record)
    redactor.value(record.settings.title, ("title",))
    if not redactor.changes:
        return []
    return remarks_on("record.yaml", read_yaml(decode(record.settings_text)), redactor.changes)


@derived
def _redacted_source(record: Snapshot, name: str) -> Source:
    source = record.by_id[name]
    redactor = _Redactor(record)
    entry = redactor.entry(record.entry(name))
    outline = _with_words_of(entry, source.outline)
    return source.redacted_as(entry, outline, respellings=" ".join(redactor.respellings))


def _with_words_of(entry: Entry, outline: Outline) -> Outline:
    """The rest of the outline stays, since sign-offs and quotations are judged as written."""
    redacted = outline_of(entry, trace(entry), spans={})
    fields = [name for name in _WORDS_OF_AN_OUTLINE if hasattr(outline, name)]
    words = {name: getattr(redacted, name) for name in fields}
    items = {}
    for name, item in outline.items.items():
        items[name] = replace(item, references=redacted.items[name].references)
    for name, correction in redacted.items_of_type(CorrectionOutline):
        items[name] = replace(items[name], place=correction.place, former=correction.former)
    return replace(outline, items=items, **words)


class _Redactor:
    """Makes redacted copies, and lists what it changed."""

    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self.changes: list[Change] = []
        # The ids that it put in place of those of sections. They depend on other files.
        self.respellings: list[str] = []

    def entry(self, entry: Entry) -> Entry:
        redacted = self._model(entry, ())
        if isinstance(entry, Work) and entry.url and not is_web_address(entry.url):
            self._note_left_out(("url",))
        if not entry.corrections and not entry.reviews:
            return redacted
        section_names = dict(zip(entry.headings(), redacted.headings(), strict=False))
        places = Places(entry)
        reviews = [_retargeted(review, places, section_names) for review in redacted.reviews]
        steps = {step.correction.id: step for step in trace(entry)}
        corrections = []
        for index, correction in enumerate(entry.corrections):
            step = steps[correction.id]
            correction = self._correction(step, ("corrections", index))
            if step.place and step.place.is_section:
                name = section_names.get(step.place.name, step.place.name)
                correction = correction.replacing({"target": name})
            corrections.append(correction)
        return redacted.replacing({"corrections": tuple(corrections), "reviews": tuple(reviews)})

    def value(self, value: Any, keys: Keys) -> Any:
        if isinstance(value, str):
            return self._text(value, keys)
        if isinstance(value, tuple | list):
            elements = [self.value(inner, (*keys, index)) for index, inner in enumerate(value)]
            return type(value)(elements)
        if isinstance(value, dict):
            return self._mapping(value, keys)
        if isinstance(value, Name):
            return self._name(value, keys)
        if isinstance(value, Model):
            return self._model(value, keys)
        return value

    def _text(self, text: str, keys: Keys, *, is_key: bool = False) -> str:
        cuts = cuts_in(text) or _local_file_in(text, keys)
        for cut in cuts:
            self.changes.append(Change(keys, text, cut, wording_of(text, cut), is_key))
        shown = without(text, cuts)
        if is_key and keys[0] == "sections":
            # Other entries name a section by its heading, which must not depend on them in turn.
            return shown
        respellings = respellings_in(self._record, shown)
        for start, end, ref in respellings:
            wording = f"{shown[start:end]} is shown as {ref}, since its heading is changed"
            written = Cut(start, end, is_comment=False)
            self.changes.append(Change(keys, shown, written, wording, is_key))
            self.respellings.append(ref)
        return respelled(shown, respellings)

    def _note_left_out(self, keys: Keys) -> None:
        name = ".".join(map(str, keys))
        nothing = Cut(0, 0, is_comment=False)
        wording = f"{name} is left out of the site"
        self.changes.append(Change(keys, "", nothing, wording, is_key=True))

    def _shown(self, text: str) -> str:
        """The same as `_text`, for a text that is not written in the file as it stands."""
        shown = public(text)
        return respelled(shown, respellings_in(self._record, shown))

    def _model(self, model: AnyModel, keys: Keys) -> AnyModel:
        changed = {}
        for name in model.fields():
            value = model.value(name)
            if value and name not in _NOT_REDACTED:
                redacted = self.value(value, (*keys, name))
                if redacted != value:
                    changed[name] = redacted
        return model.replacing(changed) if changed else model

    def _mapping(self, mapping: dict[str, Any], keys: Keys) -> dict[str, Any]:
        redacted: dict[str, Any] = {}
        for key, value in mapping.items():
            inner_keys = (*keys, key)
            if keys == ("extra",) and is_unpublished_extra(key, value):
                self._note_left_out(inner_keys)
                continue
            shown_key = self._text(key, inner_keys, is_key=True)
            if shown_key != key:
                shown_key = told_apart(shown_key, {*mapping, *redacted} - {key})
            redacted[shown_key] = self.value(value, inner_keys)
        return redacted

    def _name(self, name: Name, keys: Keys) -> Name:
        """A comment may have been split between the given name and the family name."""
        shown = self._text(str(name), keys).strip()
        if shown == str(name).strip():
            return name
        if name.organization or not shown:
            return name.replacing({"organization": shown or "?", "family": "", "given": ""})
        return Name.model_validate(shown)

    def _names_a_section(self, values: tuple[object, ...]) -> bool:
        """Whether one of them is the id of a section that the site calls something else."""
        return any(respellings_in(self._record, str(value)) for value in values)

    def _correction(self, step: Step, keys: Keys) -> Correction:
        correction = step.correction
        if step.place and step.place.field in _NOT_REDACTED:
            return correction.replacing({"why": self._text(correction.why, (*keys, "why"))})
        if step.changed and isinstance(step.before, tuple) and self._names_a_section(step.before):
            # The earlier links may be typed loosely, and are respelled only as ids.
            correction = correction.replacing({"was": list(step.before)})
        if not step.changed or not isinstance(step.before, str):
            return self._model(correction, keys)
        before = self._shown(step.before)
        after = self._shown(step.after)
        if before == step.before and after == step.after:
            return correction.replacing({"why": self._text(correction.why, (*keys, "why"))})

        redacted = self._model(correction, keys)
        if _leads_back(redacted, after, before):
            return redacted
        if correction.has_now:
            # Its passage lies within a comment or a path, and has no sign of that itself.
            in_a_comment = any(cut.is_comment for cut in cuts_in(step.before))
            passage = Cut(0, len(correction.was), is_comment=in_a_comment)
            wording = wording_of(correction.was, passage)
            self.changes.append(Change((*keys, "was"), correction.was, passage, wording))
        return _with_whole_value(redacted, before, after)


def _local_file_in(text: str, keys: Keys) -> list[Cut]:
    """A relative path is no secret in prose, but is one where an import keeps attachments."""
    if keys[0] != "extra":
        return []
    start = start_of_a_file_name(text)
    if start is None:
        return []
    return [Cut(start, len(text), is_comment=False)]


def _retargeted(review: Review, places: Places, section_names: dict[str, str]) -> Review:
    """A review of a section names it as the site does."""
    place = places.find_or_none(review.target)
    if not place or not place.is_section:
        return review
    return review.replacing({"target": section_names.get(place.name, place.name)})


def _leads_back(correction: Correction, after: str, before: str) -> bool:
    """Whether undoing the correction turns one text into the other, which differs from it."""
    if collapse(before) == collapse(after):
        return False
    if not correction.has_now:
        return bool(before.strip())
    if not correction.was.strip() or len(occurrences(after, correction.now)) != 1:
        return False
    return collapse(replace_passage(after, correction.now, correction.was)) == collapse(before)


def _with_whole_value(correction: Correction, before: str, after: str) -> Correction:
    """The correction with the whole earlier text, or as a remark if no published word changed."""
    kept = correction.model_fields_set - {"was", "now"}
    values = {name: getattr(correction, name) for name in kept}
    if collapse(before) != collapse(after):
        values["was"] = before if before.strip() else None
    return Correction.model_construct(**values)
