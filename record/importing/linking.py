"""Turning the references in imported text into ids that resolve.

A reference is a Markdown link to another file, a wikilink, a Pandoc citation, or a bare id.
"""

import re
from typing import Any, Protocol

from record.formats.citation import Fields
from record.history.passages import change_between
from record.importing.filing import Filing, placeholder_id
from record.model import ids, mentions
from record.model.base import Model
from record.model.entries import Entry, Note
from record.model.items import Part
from record.model.kinds import ITEM_KINDS
from record.model.traits import PROSE, Trait
from record.syntax.offsets import spliced

# The three patterns below match code first, so that a reference inside code is left alone.
_CODE_OR = r"(?P<code>```.*?```|`[^`\n]*`)|"
# [label](folder/stem.md#heading)
_FILE_LINK = re.compile(
    _CODE_OR + r"\[(?P<label>[^\[\]\n]{1,300})\]"
    r"\((?!https?:)<?(?:[^()\s]{0,300}/)?(?P<stem>[^()/\s]{1,200})\.md(?:#[^()\s]{0,200})?>?\)",
    re.S,
)
# [[target#heading|label]], but not an embedded file, which starts with an exclamation mark.
_WIKILINK = re.compile(
    _CODE_OR + r"(?<!!)\[\[(?P<target>[^\[\]|#\n]{1,300})"
    r"(?P<heading>#[^\[\]|\n]{0,300})?(?:\|(?P<label>[^\[\]\n]{0,300}))?\]\]",
    re.S,
)
# [see @vale2019, p. 3; @orsk2001]
_PANDOC_CITATION = re.compile(
    _CODE_OR + r"\[[^\[\]\n]{0,200}(?<![\w.])@[^\[\]]{1,600}\](?!\()", re.S
)
# One key in a Pandoc citation: @{key} in the first group, or @key in the second.
CITED_KEY = re.compile(r"(?<![\w.\\/])@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))")
_LIKE_AN_ID = re.compile(r"[A-Z]+-\w+")


def _prose_field_names() -> frozenset[str]:
    models: list[type[Model]] = [Note, *Note.nested().values(), Part]
    names: set[str] = set()
    for model in models:
        names.update(spec.name for spec in model.fields_with(PROSE))
    return frozenset(names)


# The built-in fields that hold prose, in an entry or in one of its items.
_PROSE_FIELDS = _prose_field_names()


class ItemIds(Protocol):
    """Tells how the record numbers the items of sources that it holds already."""

    def our_ref(self, ref: str) -> str | None: ...

    def will_add(self, entry_id: str, item_id: str) -> bool: ...


class Linker:
    def __init__(
        self, filing: Filing, ids_by_file_name: dict[str, str], item_ids: ItemIds | None = None
    ) -> None:
        """`ids_by_file_name` has each imported page's id, under its file's stem in lower case.

        Without `item_ids`, the id of an item is taken as it is typed.
        """
        self._filing = filing
        self._item_ids = item_ids
        self._ids_by_file_name = ids_by_file_name
        self._registry = filing.record.registry
        self._guesses: list[str] = []

    def link(self, model: type[Entry], fields: Fields) -> tuple[Fields, list[str]]:
        """Returns a copy of the fields with references as ids, and what was guessed in that.

        Each entry that is referred to and does not exist gets a placeholder.
        """
        self._guesses = []
        linked: Fields = self._link_value(fields, is_prose=False)
        for spec in model.fields_with(PROSE):
            if spec.has(Trait.DECLARED) and spec.name in fields:
                linked[spec.name] = self._link_value(fields[spec.name], is_prose=True)
        # This follows the linking, since a correction must quote the text as it will be written.
        _record_paragraphs_as_inserted(linked)

        title_spec = model.fields().get("title")
        if "title" in fields and title_spec and title_spec.has(PROSE):
            linked["title"] = self._resolve_mentions(fields["title"])
        for name in model.link_fields().keys() & fields.keys():
            linked[name] = self._with_our_item_ids(fields[name], owner=fields.get("id", ""))
        for entry_id in _linked_entry_ids(model, fields):
            self._filing.resolve_or_add_placeholder(entry_id)
        return linked, self._guesses

    def _with_our_item_ids(self, links: Any, *, owner: str) -> Any:
        """The value of a link field. A link whose item is in doubt goes to its entry."""
        if isinstance(links, list):
            return [self._with_our_item_ids(link, owner=owner) for link in links]
        typed_ref = isinstance(links, str) and ids.reference(links, self._registry.prefixes)
        if not typed_ref or not self._item_ids:
            return links
        ref = ids.whole(typed_ref, owner)
        our_ref = self._item_ids.our_ref(ref)
        if our_ref == ref:
            return links
        if not our_ref:
            entry_id = ids.entry_of(ref)
            self._guesses.append(f"{ref} is not known here, so the link goes to {entry_id} alone")
            return entry_id
        return our_ref

    def _link_value(self, value: Any, *, is_prose: bool) -> Any:
        """Links all the prose in a value, however deep it lies."""
        if isinstance(value, dict):
            return self._link_mapping(value, is_prose=is_prose)
        if isinstance(value, list):
            return [self._link_value(element, is_prose=is_prose) for element in value]
        if is_prose and isinstance(value, str):
            return self._resolve_mentions(self._links_as_ids(value))
        return value

    def _link_mapping(self, mapping: Fields, *, is_prose: bool) -> Fields:
        linked = {}
        for key, value in mapping.items():
            # `extra` is kept as it came. Within prose, that key is only a section's heading.
            if key == "extra" and not is_prose:
                linked[key] = value
            else:
                linked[key] = self._link_value(value, is_prose=is_prose or key in _PROSE_FIELDS)
        return linked

    def _links_as_ids(self, text: str) -> str:
        if "[" not in text:
            return text
        text = _FILE_LINK.sub(self._replace_file_link, text)
        text = _WIKILINK.sub(self._replace_wikilink, text)
        return _PANDOC_CITATION.sub(self._replace_citation, text)

    def _replace_file_link(self, link: re.Match[str]) -> str:
        if link["code"]:
            return link[0]
        label = link["label"]
        stem = link["stem"]
        entry_id = ids.entry_id(stem, self._registry.prefixes)
        if not entry_id:
            entry_id = self._ids_by_file_name.get(stem.lower().replace("%20", " "))
        if entry_id:
            return self._label_with_id(label, entry_id)
        # The link leads nowhere here, and its address says nothing that its label does not.
        if label == stem:
            return label
        return link[0]

    def _replace_wikilink(self, link: re.Match[str]) -> str:
        if link["code"]:
            return link[0]
        file_name = link["target"].strip().rpartition("/")[2]
        target = file_name.removesuffix(".md")
        entry_id = self._wikilink_target_id(target)
        if not entry_id:
            return link[0]
        label = link["label"] or target + (link["heading"] or "")
        return self._label_with_id(label.lstrip("@"), entry_id)

    def _wikilink_target_id(self, target: str) -> str | None:
        """A wikilink names an imported file, an id, or a citation key, in that order."""
        if not target:
            return None
        if entry_id := self._ids_by_file_name.get(target.lower()):
            return entry_id
        if entry_id := ids.entry_id(target, self._registry.prefixes):
            return entry_id
        if target.startswith("@"):
            return self._cited_work(target.removeprefix("@"))
        return self._filing.catalogue.find_by_key(target)

    def _replace_citation(self, citation: re.Match[str]) -> str:
        if citation["code"]:
            return citation[0]
        return CITED_KEY.sub(lambda key: self._cited_work(key[1] or key[2]), citation[0])

    def _cited_work(self, key: str) -> str:
        """The id of the work with this key, or of a placeholder that waits for it."""
        if work_id := self._filing.catalogue.find_by_key(key):
            return work_id
        return self._filing.resolve_or_add_placeholder(placeholder_id(key))

    def _label_with_id(self, label: str, entry_id: str) -> str:
        """A link's label, followed by the id unless the label already mentions it."""
        for word in _LIKE_AN_ID.findall(label):
            if ids.entry_id(word, self._registry.prefixes) == entry_id:
                return label
        return f"{label} ({entry_id})"

    def _resolve_mentions(self, text: str) -> str:
        """Makes every id in the text resolve, since one that does not is an error."""
        replacements = []
        for start, end in mentions.spans(text, self._registry.prefixes):
            mentioned = self._mentioned_item(text[start:end])
            if not mentioned:
                continue
            ref, length = mentioned
            ref_end = start + length
            item = re.split(r"[. ]", text[start:ref_end])[-1]
            item_start = ref_end - len(item)
            our_ref = self._item_ids.our_ref(ref) if self._item_ids else ref
            if not our_ref or not self._has_item(our_ref):
                # An item can have no placeholder, so "NOTE-4.C9" becomes "NOTE-4 (C9)".
                replacements.append((item_start - 1, ref_end, f" ({item})"))
                entry_id = ids.entry_of(ref)
                self._guesses.append(f"there is no {ref}, so the mention links to {entry_id} alone")
            elif our_ref != ref:
                replacements.append((item_start, ref_end, ids.name_of(our_ref)))
        return spliced(text, replacements)

    def _mentioned_item(self, mention: str) -> tuple[str, int] | None:
        """Gives the mentioned entry a placeholder if it needs one.

        If the mention is of an item, returns its id and its typed length.
        """
        for ref, length, must_exist in mentions.candidates(mention, self._registry):
            entry_id = ids.entry_of(ref)
            item_id = ids.name_of(ref)
            if ids.is_remote(ref):
                return None
            if not item_id and self._filing.resolve(entry_id):
                return None
            if must_exist and ids.prefix_of(ref) in ids.BUILT_IN:
                self._filing.resolve_or_add_placeholder(entry_id)
                return (ref, length) if item_id else None
            if must_exist and item_id and self._filing.resolve(entry_id):
                return ref, length
        return None

    def _has_item(self, ref: str) -> bool:
        entry_id = self._filing.resolve(ids.entry_of(ref)) or ""
        item_id = ids.name_of(ref)
        if self._item_ids and self._item_ids.will_add(entry_id, item_id):
            return True
        if entry_id not in self._filing.new:
            return item_id in self._filing.record.outlines[entry_id].items
        fields = self._filing.new[entry_id]
        for kind in ITEM_KINDS:
            if any(item["id"] == item_id for item in fields.get(kind.key, ())):
                return True
        return False


def _linked_entry_ids(model: type[Entry], fields: Fields) -> list[str]:
    """The entries that are named in link fields, as corrections' sources, and by bearings."""
    entry_ids = []
    for name in model.link_fields():
        refs = fields.get(name)
        if isinstance(refs, list):
            entry_ids += [ref for ref in refs if ids.entry_id(ref, model.PREFIXES) == ref]
    for correction in fields.get("corrections", ()):
        if "source" in correction:
            entry_ids.append(correction["source"])
    for bearing in fields.get("bearings", ()):
        entry_ids.append(f"ROW-{bearing['row']}")
    return entry_ids


def _record_paragraphs_as_inserted(fields: Fields) -> None:
    """Records each correction paragraph that stays in its section as an insertion.

    The section then lacks the paragraph on any day before the correction. Such a correction
    arrives with its paragraph as `now`.
    """
    # Each section's text, with the paragraphs of the later corrections taken out.
    earlier_texts = dict(fields.get("sections", {}))
    for correction in reversed(fields.get("corrections", [])):
        paragraph = correction.pop("now", "")
        if not paragraph:
            continue
        for heading, text in earlier_texts.items():
            if paragraph in text and _targets_section(correction, heading):
                before = text.replace(f"{paragraph}\n\n", "", 1)
                earlier_texts[heading] = before
                # `why` is put back after the change, so that it comes last in the file.
                why = correction.pop("why")
                correction.update(change_between(before, text), why=why)
                break


def _targets_section(correction: Fields, heading: str) -> bool:
    # A section's name gains this prefix where its slug is the name of a field or an item.
    target: str = correction["target"].removeprefix("section-")
    return target == ids.heading_slug(heading).removeprefix("section-")
