"""Entries without their comments and local paths, and where each of those stood.

Pages are made from a snapshot that holds these entries. So nothing that shortens, compares or
indexes a text ever sees what was taken out, on today's pages or on those of a past day.
"""

import re
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from record.analysis.links import links_to
from record.engine.index import Source
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import EACH_ENTRY, table
from record.model import ids
from record.model.base import Model
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.items import Correction, Name
from record.model.outline import CorrectionOutline, Outline
from record.model.outlining import outline_of
from record.model.undo import Step, occurrences, replace_passage, trace
from record.site.privacy import is_a_file_name, is_unpublished_extra
from record.syntax.decoding import decode
from record.syntax.yamltree import Document, read_yaml
from record.text.plain import collapse, shorten
from record.text.private import LOCAL_FILE, Cut, cuts_in, may_be_private, public, without

AnyModel = TypeVar("AnyModel", bound=Model)
# The keys and positions that lead to a value from the top of its file.
Keys = tuple[str | int, ...]

# A paper's `file` is needed to check quotations, and is kept from the pages by privacy.py.
_NOT_REDACTED = ("file", "macros", "corrections")
# The fields of an outline that repeat an entry's words.
_WORDS_OF_AN_OUTLINE = (
    *("title", "label", "first_author", "title_key"),
    *("tags", "sections", "mentions", "mention_places"),
)
# In YAML's double quotes, these can hide a sign from a search of the file's text.
_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]{2}|u00|U00|\w?/|\r?\n)")
# Where a cut starts: something that YAML writes the same in every style.
_LANDMARK = re.compile(r"%%|<!--|[A-Za-z0-9]+")


class _Change(NamedTuple):
    keys: Keys
    # It is the key that was changed, such as a section's heading, and not its value.
    is_key: bool
    text: str
    cut: Cut


def redacted_sources(record: Snapshot) -> dict[str, Source]:
    """By path, what stands in for each file that holds something private."""
    sources = [_redacted_source(record, name) for name in redactions.at(record)]
    return {source.path: source for source in sources}


@table(list[str], among=EACH_ENTRY)
def redactions(record: Snapshot, name: str) -> dict[str, list[str]]:
    """For each entry that the site changes, `path:line: change` for each change."""
    source = record.by_id[name]
    text = decode(record.read(source))
    if not may_be_private(text) and not _ESCAPE.search(text):
        return {}
    redactor = _Redactor()
    redactor.entry(record.entry(name))
    if not redactor.changes:
        return {}
    return {"": _remarks(source.path, record.file(source).document, redactor.changes)}


def redactions_of_the_title(record: Snapshot) -> list[str]:
    """The same remarks, for the title in record.yaml."""
    redactor = _Redactor()
    redactor.value(record.settings.title, ("title",))
    if not redactor.changes:
        return []
    return _remarks("record.yaml", read_yaml(decode(record.settings_text)), redactor.changes)


@derived
def _redacted_source(record: Snapshot, name: str) -> Source:
    source = record.by_id[name]
    entry = _Redactor().entry(record.entry(name))
    outline = _with_words_of(entry, source.outline)
    _refuse_links_to_renamed_sections(record, outline)
    return source.redacted_as(entry, outline)


def _with_words_of(entry: Entry, outline: Outline) -> Outline:
    """The rest of the outline stays, since sign-offs and quotations are judged as written."""
    redacted = outline_of(entry, trace(entry), spans={})
    fields = [name for name in _WORDS_OF_AN_OUTLINE if hasattr(outline, name)]
    words = {name: getattr(redacted, name) for name in fields}
    items = dict(outline.items)
    for name, correction in outline.items_of_type(CorrectionOutline):
        items[name] = replace(correction, place=dict(redacted.corrections())[name].place)
    return replace(outline, items=items, **words)


def _refuse_links_to_renamed_sections(record: Snapshot, redacted: Outline) -> None:
    """A section is named after its heading, so such a link would publish the heading's words."""
    renamed = set(record.outlines[redacted.id].sections.split()) - set(redacted.sections.split())
    if not renamed:
        return
    for link in links_to(record, redacted.id):
        if ids.name_of(link.target) in renamed:
            place = f"{record.path_of(link.source)}:{record.span_of(link.source).line}"
            raise RecordError(
                f"{place}: the site is left as it was, since {link.source} names {link.target}, "
                "whose heading holds a comment or a path; move that out of the heading"
            )


class _Redactor:
    """Makes redacted copies, and lists what it changed."""

    def __init__(self) -> None:
        self.changes: list[_Change] = []

    def entry(self, entry: Entry) -> Entry:
        redacted = self._model(entry, ())
        if not entry.corrections:
            return redacted
        section_names = dict(zip(entry.headings(), redacted.headings(), strict=False))
        steps = {step.correction.id: step for step in trace(entry)}
        corrections = []
        for index, correction in enumerate(entry.corrections):
            step = steps[correction.id]
            correction = self._correction(step, ("corrections", index))
            if step.place and step.place.is_section:
                name = section_names.get(step.place.name, step.place.name)
                correction = correction.replacing({"target": name})
            corrections.append(correction)
        return redacted.replacing({"corrections": tuple(corrections)})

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
        cuts = cuts_in(text)
        self.changes += [_Change(keys, is_key, text, cut) for cut in cuts]
        return without(text, cuts)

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
        is_extra = keys[:1] == ("extra",)
        redacted: dict[str, Any] = {}
        for key, value in mapping.items():
            inner_keys = (*keys, key)
            if keys == ("extra",) and is_unpublished_extra(key, value):
                continue
            shown_key = self._text(key, inner_keys, is_key=True)
            # Two headings may have differed only in what was taken out.
            while shown_key != key and (shown_key in mapping or shown_key in redacted):
                shown_key += " (again)"
            if is_extra and is_a_file_name(value) and not cuts_in(value):
                whole = Cut(0, len(value), is_comment=False)
                self.changes.append(_Change(inner_keys, False, value, whole))
                redacted[shown_key] = LOCAL_FILE
            else:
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

    def _correction(self, step: Step, keys: Keys) -> Correction:
        correction = step.correction
        if step.place and step.place.field in _NOT_REDACTED:
            return correction.replacing({"why": self._text(correction.why, (*keys, "why"))})
        if not step.changed or not isinstance(step.before, str):
            return self._model(correction, keys)
        before = public(step.before)
        after = public(step.after)
        if before == step.before and after == step.after:
            return correction.replacing({"why": self._text(correction.why, (*keys, "why"))})

        redacted = self._model(correction, keys)
        if _leads_back(redacted, after, before):
            return redacted
        if correction.has_now:
            # Its passage lies within a comment or a path, and has no sign of that itself.
            in_a_comment = any(cut.is_comment for cut in cuts_in(step.before))
            passage = Cut(0, len(correction.was), is_comment=in_a_comment)
            self.changes.append(_Change((*keys, "was"), False, correction.was, passage))
        return _with_whole_value(redacted, before, after)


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


def _remarks(path: str, document: Document, changes: list[_Change]) -> list[str]:
    located = sorted((_line_of(document, change), _wording(change)) for change in changes)
    return [f"{path}:{line}: {wording}" for line, wording in dict.fromkeys(located)]


def _wording(change: _Change) -> str:
    if change.cut.is_comment:
        return "a comment is left out of the site"
    path = shorten(change.text[change.cut.start : change.cut.end], 200)
    return f"the path “{path}” is shown as {LOCAL_FILE}"


def _line_of(document: Document, change: _Change) -> int:
    """A value is not spelled as its file spells it, so occurrences of a landmark are counted."""
    assert document.root
    node = document.root.nearest(change.keys)
    if change.is_key and node.key:
        node = node.key
    landmark = _LANDMARK.search(change.text, change.cut.start, change.cut.end)
    if not landmark:
        return node.position[0]
    start = node.start
    if node.is_block_text:
        # The line of the | or > may hold a comment of YAML's own.
        start = document.text.index("\n", start)
    in_file = re.compile(re.escape(landmark[0])).finditer(document.text, start, node.end)
    offsets = [match.start() for match in in_file] or [node.start]
    earlier = change.text.count(landmark[0], 0, landmark.start())
    offset = offsets[min(earlier, len(offsets) - 1)]
    return document.span_of(node, offset, offset).line
