"""Making the references in imported text resolve."""

import re
from collections.abc import Callable
from typing import Any

from record.formats.citation import Fields
from record.history.passages import change_between
from record.importing.filing import Filing, slug_id
from record.model import ids, mentions
from record.model.base import Model
from record.model.entries import Entry, Note
from record.model.items import Part
from record.model.kinds import ITEM_KINDS
from record.model.traits import PROSE, Trait
from record.syntax.offsets import spliced

_CODE_OR = r"(```.*?```|`[^`\n]*`)|"
_FILE_LINK = re.compile(
    _CODE_OR
    + r"\[([^\[\]\n]{1,300})\]\((?!https?:)<?(?:[^()\s]{0,300}/)?([^()/\s]{1,200})\.md(?:#[^()\s]{0,200})?>?\)",
    re.S,
)
_WIKILINK = re.compile(
    _CODE_OR + r"(?<!!)\[\[([^\[\]|#\n]{1,300})(#[^\[\]|\n]{0,300})?(?:\|([^\[\]\n]{0,300}))?\]\]",
    re.S,
)
_CITATIONS = re.compile(_CODE_OR + r"\[[^\[\]\n]{0,200}(?<![\w.])@[^\[\]]{1,600}\](?!\()", re.S)
CITED_KEY = re.compile(r"(?<![\w.\\/])@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))")
_IMPORTED: list[type[Model]] = [Note, *Note.nested().values(), Part]
_PROSE = frozenset(spec.name for model in _IMPORTED for spec in model.fields_with(PROSE))


class Linker:
    def __init__(self, filing: Filing, files: dict[str, str]) -> None:
        """`files` gives the id of each imported file, by its name in lower case."""
        self.filing, self.files = filing, files
        self._prefixes = filing.record.registry.prefixes
        self.guesses: list[str] = []

    def link(self, model: type[Entry], fields: Fields) -> Fields:
        """The same fields, with links as ids, and a placeholder made for each entry that is missing."""
        linked: Fields = self._each_text(fields, self._linked)
        for spec in (
            one
            for one in model.fields_with(PROSE)
            if one.has(Trait.DECLARED) and one.name in fields
        ):
            linked[spec.name] = self._each_text(fields[spec.name], self._linked, is_prose=True)
        _place_remarks(linked)
        if "title" in fields and "title" in model.fields() and model.fields()["title"].has(PROSE):
            linked["title"] = self._mentions(fields["title"])
        lists = (key for key in model.link_fields() if isinstance(fields.get(key), list))
        named = [
            ref for key in lists for ref in fields[key] if ids.entry_id(ref, model.PREFIXES) == ref
        ]
        named += [one["source"] for one in fields.get("corrections", ()) if "source" in one]
        for name in (*named, *(f"ROW-{bearing['row']}" for bearing in fields.get("bearings", ()))):
            self.filing.placeholder(name)
        return linked

    def _linked(self, text: str) -> str:
        return self._mentions(self._as_ids(text))

    def _each_text(self, value: Any, change: Callable[[str], str], is_prose: bool = False) -> Any:
        if isinstance(value, dict):
            return {
                key: one
                if key == "extra" and not is_prose
                else self._each_text(one, change, is_prose or key in _PROSE)
                for key, one in value.items()
            }
        if isinstance(value, list):
            return [self._each_text(one, change, is_prose) for one in value]
        return change(value) if is_prose and isinstance(value, str) else value

    def _as_ids(self, text: str) -> str:
        def named(words: str, name: str) -> str:
            return (
                words
                if name
                in (ids.entry_id(one, self._prefixes) for one in re.findall(r"[A-Z]+-\w+", words))
                else f"{words} ({name})"
            )

        def file_link(match: re.Match[str]) -> str:
            name = match[2] and (
                ids.entry_id(match[3], self._prefixes)
                or self.files.get(match[3].lower().replace("%20", " "))
            )
            return (
                named(match[2], name)
                if name
                else match[2]
                if match[2] and match[2] == match[3]
                else match[0]
            )

        def wikilink(match: re.Match[str]) -> str:
            target = (match[2] or "").strip().rpartition("/")[2].removesuffix(".md")
            name = target and (
                self.files.get(target.lower())
                or ids.entry_id(target, self._prefixes)
                or self._by_key(target)
            )
            return (
                named((match[4] or target + (match[3] or "")).lstrip("@"), name)
                if name
                else match[0]
            )

        def citations(match: re.Match[str]) -> str:
            return match[1] or CITED_KEY.sub(
                lambda key: self._by_key(f"@{key[1] or key[2]}"), match[0]
            )

        if "[" in text:
            text = _CITATIONS.sub(
                citations, _WIKILINK.sub(wikilink, _FILE_LINK.sub(file_link, text))
            )
        return text

    def _by_key(self, typed: str) -> str:
        """A key marked with @ that names no work yet gets a placeholder."""
        key = typed.removeprefix("@")
        return self.filing.keys.get(key.lower()) or (
            self.filing.placeholder(slug_id(key)) if key != typed else ""
        )

    def _mentions(self, text: str) -> str:
        registry, changes = self.filing.record.registry, []
        for start, end in mentions.spans(text, registry.prefixes):
            for ref, length, must_exist in mentions.readings(text[start:end], registry):
                entry, item = ids.entry_of(ref), ids.name_of(ref)
                if ids.is_remote(ref) or (not item and self.filing.resolve(entry)):
                    break
                if must_exist and ids.prefix_of(ref) in ids.BUILT_IN:
                    name = self.filing.placeholder(entry)
                    if item and not self._holds(name, item):
                        at = (
                            start
                            + length
                            - len(re.split(r"[. ]", text[start : start + length])[-1])
                        )
                        changes.append((at - 1, start + length, f" ({text[at : start + length]})"))
                        self.guesses.append(
                            f"there is no {ref}, so the mention links to {entry} alone"
                        )
                    break
        return spliced(text, changes)

    def _holds(self, name: str, item: str) -> bool:
        if name in self.filing.new:
            return any(
                one["id"] == item
                for kind in ITEM_KINDS
                for one in self.filing.new[name].get(kind.key, ())
            )
        return item in self.filing.record.outlines[name].items


def _place_remarks(fields: Fields) -> None:
    """A correction paragraph that stays in its section is recorded as inserted, so that earlier days lack it."""
    texts = list(fields.get("sections", {}).values())
    for correction in reversed(fields.get("corrections", [])):
        paragraph = correction.pop("now", "")
        for index, text in enumerate(texts if paragraph else ()):
            heading = list(fields["sections"])[index]
            if paragraph in text and correction["target"].removeprefix(
                "section-"
            ) == ids.heading_slug(heading).removeprefix("section-"):
                texts[index] = text.replace(f"{paragraph}\n\n", "", 1)
                correction.update(change_between(texts[index], text), why=correction.pop("why"))
                break
