"""Making two entries for one work into one."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from record.engine.arguments import find
from record.engine.entryfile import read_entry
from record.engine.respelling import files_naming
from record.history.merge.renumbering import renumbered
from record.history.merge.values import same
from record.model import ids
from record.model.dates import wholly_later
from record.model.entries import Work
from record.model.errors import UsageError
from record.model.kinds import CORRECTION, WORK
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import FIXED, PROSE
from record.model.undo import trace
from record.operations.recording import Planned, Reason, record_corrections
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.offsets import comments_in
from record.text.plain import as_list, as_text

_KEPT_APART = ("draft", "key", "published", "origin")


class Combined(NamedTuple):
    old: str
    new: str
    path: str
    # The fields in which the two differed. The old values are kept under `extra`.
    differing: list[str]


@dataclass(frozen=True)
class Combine:
    old: str
    new: str

    def apply(self, work: Transaction) -> Combined:
        record = work.record
        old, new = find(record, self.old, WORK), find(record, self.new, WORK)
        if old == new:
            raise UsageError(f"{self.old} and {self.new} are one entry already")
        if record.outlines[new].draft and not record.outlines[old].draft:
            raise UsageError(f"{new} is a draft; keep the other, with: record combine {new} {old}")
        moves, taken = {old: new}, list(record.outlines[new].items)
        for item in sorted(
            record.entry(old).items(), key=lambda one: ids.sort_key(f"{old}.{one.id}")
        ):
            taken.append(ids.next_item_id(item.KIND, taken))
            moves[f"{old}.{item.id}"] = f"{new}.{taken[-1]}"
        work.edit(old)
        others = [one for one in record.by_id.values() if one.id != old and not one.outline.damaged]
        naming = {
            one.id
            for name in (old, *record.outlines[old].aliases)
            for one in files_naming(record, others, name)
        }
        for name in sorted(naming):
            work.edit(name).replace_all(renumbered(record, name, moves)[1])
        joiner = _Joiner(work, work.edit(new), old, renumbered(record, old, moves)[1])
        joiner.run()
        work.delete(record.by_id[old])
        return Combined(old, new, record.path_of(new), list(joiner.differing))


class _Joiner:
    def __init__(self, work: Transaction, editor: Editor, old_id: str, old_data: bytes) -> None:
        """The old entry's text already bears the new id, and free numbers for its items."""
        self.work, self.editor, self.old_id, self.old_text = (
            work,
            editor,
            old_id,
            Editor(old_id, old_data),
        )
        self.old, self.new = (
            read_entry(old_data, work.record.registry).readable_entry(),
            work.reread(editor).readable_entry(),
        )
        self.given: dict[str, Any] = self.old_text.root.data
        self.differing: dict[str, Any] = {}

    def run(self) -> None:
        corrected = {step.place for step in trace(self.new) if step.changed}
        for name, spec in self.new.fields().items():
            if self.given.get(name) and not spec.has(FIXED) and name not in _KEPT_APART:
                self._join(name, is_open=Place("", name) not in corrected)
        self._join_sections()
        self._join_names()
        self._bring_items()
        planned = self._earliest_appearance()
        if self.differing:
            self._put("extra", f"from {self.old_id}", self.differing)
        self._bring_comments()
        record_corrections(self.editor, self.work.reread(self.editor).readable_entry(), [planned])

    def _held(self, name: str) -> Any:
        return self.editor.root.data.get(name, "")

    def _put(self, mapping: str, key: str, value: Any) -> None:
        self.editor.set(
            *(([mapping, key], value) if self._held(mapping) else ([mapping], {key: value}))
        )

    def _join(self, name: str, *, is_open: bool) -> None:
        spec, theirs, ours = self.new.fields()[name], self.given[name], self._held(name)
        if self.old.value(name) == self.new.value(name):
            return
        if is_open and (spec.link or name in ("tags", "other_keys")):
            added = (
                one
                for one in self.old.value(name)
                if one not in (*self.new.value(name), self.new.id)
            )
            self.editor.extend([name], list(added))
        elif is_open and spec.is_mapping:
            for key, value in theirs.items():
                if not same(value, (ours or {}).get(key, value)):
                    self.differing[f"{name} {key}"] = value
                else:
                    self._put(name, key, value)
        elif is_open and (not ours or spec.has(PROSE) or name == "macros"):
            self.editor.set([name], f"{ours.rstrip()}\n\n{theirs}" if ours else theirs)
        else:
            self.differing[name] = theirs

    def _join_sections(self) -> None:
        headings = self.new.headings()
        for name, heading in self.old.headings().items():
            held, text = self.new.sections.get(headings.get(name, "")), self.old.sections[heading]
            if not same(held, text):
                self._put(
                    "sections",
                    headings.get(name, heading),
                    f"{held.rstrip()}\n\n{text}" if held else text,
                )

    def _join_names(self) -> None:
        assert isinstance(self.old, Work) and isinstance(self.new, Work)
        self.editor.set(
            ["aliases"], [*self.new.aliases, self.old_id, *self.old.aliases], after="id"
        )
        if self.old.key and not self.new.key:
            self.editor.set(["key"], self.old.key)
        elif self.old.key not in ("", self.new.key):
            self.editor.set(
                ["other_keys"],
                [*as_list(self._held("other_keys") or []), self.old.key],
                after="key",
            )
        if self.old.origin and not self.new.origin:
            self.editor.set(["origin"], self.old.origin)

    def _bring_items(self) -> None:
        """The work has been on file since the earlier of the two days."""
        if self.old.date and self.old.date < self.new.date:
            file = self.work.reread(self.editor)
            for item in (one for one in self.new.items() if not one.date):
                self.editor.set(file.path_to(Place(item.id, "date")), self.new.date, after="id")
            self.editor.set(["date"], self.old.date)
        inherited = {
            key: value
            for key, value in (
                ("date", self.old.date),
                ("by", self.old.by or self.work.by * bool(self.new.by)),
            )
            if value
        }
        remarks = self._corrections_as_remarks()
        for key in (*self.old.item_models(), "reviews"):
            for given in filter(None, as_list(self.given.get(key, ""))):
                head = {"id": given["id"]} if "id" in given else {}
                self.editor.insert(
                    [key], head | inherited | remarks.get(given.get("id", ""), given)
                )
        for signoff in self.old.signoffs:
            if items := [name for name in signoff.names() if name]:
                self.editor.insert(
                    ["signoffs"], {"date": signoff.date, "by": signoff.by, "of": items}
                )

    def _corrections_as_remarks(self) -> dict[str, dict[str, Any]]:
        """Those of the old entry's own fields, and a withdrawal of all of it, no longer fit. Their words are kept."""
        found, given = {}, {one["id"]: one for one in as_list(self.given.get(CORRECTION.key) or [])}
        present, old = Places(self.work.reread(self.editor).readable_entry()), Places(self.old)
        for step in trace(self.old):
            place, one = step.place, step.correction
            is_of_a_text = (
                place
                and place.is_section
                and step.changed
                and present.value(place) != old.value(place)
            )
            if place == WHOLE_ENTRY or (place and not place.name and one.has_was) or is_of_a_text:
                what = f"said “{as_text(one.was)}” there" if one.has_was else "was withdrawn"
                kept = {
                    key: value
                    for key, value in given.get(one.id, {}).items()
                    if key not in ("was", "now")
                }
                whole = {"target": "title", "kind": "clarification"} if place == WHOLE_ENTRY else {}
                now = f", and then “{one.now}”" if one.has_now else ""
                found[one.id] = (
                    kept
                    | whole
                    | {"why": f"{one.why.strip()}\n\nThe entry `{self.old_id}` {what}{now}."}
                )
        return found

    def _earliest_appearance(self) -> Planned:
        """The correction that dates the combination. It also gives the work its first appearance."""
        assert isinstance(self.old, Work) and isinstance(self.new, Work)
        theirs, ours = self.old.published, self.new.published
        why = f"`{self.old_id}` was another entry for this work, and is now part of this one."
        reason = Reason(self.work.date, "clarification", why, self.old_id, self.work.by)
        if theirs not in ("", ours) and (theirs.startswith(ours) or wholly_later(ours, theirs)):
            self.editor.set(["published"], theirs)
            return Planned(Place("", "published"), {"was": ours or None}, reason)
        self.differing |= {"published": theirs} if not ours.startswith(theirs) else {}
        return Planned(Place("", "title"), {}, reason)

    def _bring_comments(self) -> None:
        found = (match[0].rstrip() for match in comments_in(self.old_text.text, self.old_text.root))
        if comments := [one for one in found if one not in self.editor.text]:
            text = "\n".join(
                [*self.editor.text.splitlines(), f"# From {self.old_id}:", *comments, ""]
            )
            self.editor.replace_all(self.editor.saved_as_this(text))
