"""Making two entries for one work into one."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from record.analysis.authorship import has_changed_since_signed, signoffs_of
from record.engine.entryfile import read_entry
from record.engine.naming import find
from record.engine.respelling import files_naming
from record.engine.snapshot import Snapshot
from record.history.merge.renumbering import renumbered
from record.history.merge.values import mean_the_same
from record.model import ids, origins
from record.model.dates import wholly_later
from record.model.entries import Entry, Work
from record.model.errors import UsageError
from record.model.fingerprints import Fingerprint
from record.model.fixes import Fix, shell_command
from record.model.items import Correction
from record.model.kinds import CORRECTION, WORK
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import FIXED, PROSE
from record.model.undo import Step, trace
from record.operations.guarding import CorrectionRule
from record.operations.recording import Planned, Reason, record_corrections
from record.operations.signing import renew_signoff
from record.operations.transaction import Transaction
from record.operations.unmarked import mark_what_was_taken_in
from record.syntax.editor import Editor
from record.syntax.offsets import comments_in
from record.text.plain import as_list, as_text

# These fields have rules of their own, and are not joined like the others.
_SPECIAL_FIELDS = ("draft", "key", "published", "origin")
# Besides links, these lists take the elements of both entries.
_JOINED_LISTS = ("tags", "other_keys")


class Combined(NamedTuple):
    old: str
    new: str
    path: str
    # The fields in which the two differed. The old values are kept under `extra`.
    differing: list[str]


@dataclass(frozen=True)
class Combine:
    """Move all that the `old` work says into the `new` one, and make its id an alias."""

    SHOWS_ITS_CHANGES: ClassVar[bool] = True

    old: str
    new: str

    def apply(self, transaction: Transaction) -> Combined:
        record = transaction.record
        old = find(record, self.old, WORK, field="old")
        new = find(record, self.new, WORK, field="new")
        if old == new:
            raise UsageError(f"{self.old} and {self.new} are one entry already", field="new")
        _refuse_keeping_only_a_draft(record, old, new)
        moves = _new_ids(record, old, new)
        checked = [moves[ref] for ref in moves if ref != old and signoffs_of(record, ref)]
        # This refuses a file that has errors or shares its id.
        transaction.edit(old)
        rule = CorrectionRule(transaction)
        needs_a_correction = rule.applies_to(old) or rule.applies_to(new)

        for entry_id in _entries_naming(record, old):
            editor = transaction.edit(entry_id)
            editor.replace_all(renumbered(record, entry_id, moves).data)
        joiner = _Joiner(
            transaction, transaction.edit(new), old, renumbered(record, old, moves).data
        )
        joiner.run(with_a_correction=needs_a_correction)
        transaction.delete(record.by_id[old])
        _keep_checked(transaction, new, checked)
        mark_what_was_taken_in(transaction, record, old, new)
        return Combined(old, new, record.path_of(new), list(joiner.differing))


def _refuse_keeping_only_a_draft(record: Snapshot, old: str, new: str) -> None:
    if record.outlines[new].draft and not record.outlines[old].draft:
        fix = Fix("Combine", f"Keep {old} instead", arguments={"old": new, "new": old})
        message = f"{new} is a draft; keep the other, with: {shell_command(fix)}"
        raise UsageError(message, field="new", fix=fix)


def _keep_checked(transaction: Transaction, entry_id: str, items: list[str]) -> None:
    """Some corrections are reworded as remarks when they move, and say no more for that."""
    record = transaction.settle()
    reworded = [
        ref for ref in items if record.resolve(ref) and has_changed_since_signed(record, ref)
    ]
    renew_signoff(transaction, entry_id, reworded)


def _new_ids(record: Snapshot, old: str, new: str) -> dict[str, str]:
    """The id that the old entry, and each of its items, will have."""
    moves = {old: new}
    taken = list(record.outlines[new].items)
    items = sorted(record.entry(old).items(), key=lambda item: ids.sort_key(f"{old}.{item.id}"))
    for item in items:
        item_id = ids.next_item_id(item.KIND, taken)
        taken.append(item_id)
        moves[f"{old}.{item.id}"] = f"{new}.{item_id}"
    return moves


def _entries_naming(record: Snapshot, entry_id: str) -> list[str]:
    """The other sound entries that name this one, by its id or by an alias."""
    others = [
        source
        for source in record.by_id.values()
        if source.id != entry_id and not source.outline.damaged
    ]
    naming: set[str] = set()
    for name in (entry_id, *record.outlines[entry_id].aliases):
        naming.update(source.id for source in files_naming(record, others, name))
    return sorted(naming)


def _as_work(entry: Entry) -> Work:
    assert isinstance(entry, Work)
    return entry


class _Joiner:
    """Writes what the old entry says into the file of the new one."""

    def __init__(
        self, transaction: Transaction, editor: Editor, old_id: str, old_data: bytes
    ) -> None:
        """`old_data` already bears the new id, and free numbers for its items."""
        self.transaction = transaction
        self.editor = editor
        self.old_id = old_id
        self.old_editor = Editor(old_id, old_data)
        self.old = _as_work(read_entry(old_data, transaction.record.registry).readable_entry())
        self.new = _as_work(self._joined_so_far())
        # The old entry's values, as they are typed.
        self.old_values: dict[str, Any] = self.old_editor.root.data
        # The old values that could not be joined with the new ones, by field.
        self.differing: dict[str, Any] = {}

    def run(self, *, with_a_correction: bool) -> None:
        self._join_fields()
        self._join_sections()
        self._join_names()
        self._take_the_earlier_date()
        self._bring_items()
        self._bring_signoffs()
        correction = self._join_publication_dates()
        replaced_date = correction.change.get("was")
        if replaced_date and not with_a_correction:
            self._set_key("extra", f"published before {self.old_id} joined", replaced_date)
        if self.differing:
            self._set_key("extra", f"from {self.old_id}", self.differing)
        self._bring_comments()
        if with_a_correction:
            today = self.transaction.today
            record_corrections(self.editor, self._joined_so_far(), [correction], today=today)

    def _joined_so_far(self) -> Entry:
        return self.transaction.reread(self.editor).readable_entry()

    def _present_value(self, name: str) -> Any:
        return self.editor.root.data.get(name, "")

    def _set_key(self, mapping: str, key: str, value: Any) -> None:
        if self._present_value(mapping):
            self.editor.set([mapping, key], value)
        else:
            self.editor.set([mapping], {key: value})

    def _join_fields(self) -> None:
        corrected = {step.place for step in trace(self.new) if step.changed}
        for name, spec in self.new.fields().items():
            if spec.has(FIXED) or name in _SPECIAL_FIELDS:
                continue
            if not self.old_values.get(name) or self.old.value(name) == self.new.value(name):
                continue
            if Place("", name) in corrected:
                # Changing it would break the way back through its corrections.
                self.differing[name] = self.old_values[name]
            else:
                self._join_field(name)

    def _join_field(self, name: str) -> None:
        spec = self.new.fields()[name]
        old_value = self.old_values[name]
        new_value = self._present_value(name)
        if spec.link or name in _JOINED_LISTS:
            known = (*self.new.value(name), self.new.id)
            added = [element for element in self.old.value(name) if element not in known]
            self.editor.extend([name], added)
        elif spec.is_mapping:
            self._join_mapping(name, old_value, new_value or {})
        elif not new_value or spec.has(PROSE) or name == "macros":
            self.editor.set([name], _appended(new_value, old_value))
        else:
            self.differing[name] = old_value

    def _join_mapping(self, name: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        for key, value in old.items():
            if key in new and not mean_the_same(value, new[key]):
                self.differing[f"{name} {key}"] = value
            else:
                self._set_key(name, key, value)

    def _join_sections(self) -> None:
        new_headings = self.new.headings()
        for name, old_heading in self.old.headings().items():
            old_text = self.old.sections[old_heading]
            new_text = self.new.sections.get(new_headings.get(name, ""))
            if not mean_the_same(new_text, old_text):
                heading = new_headings.get(name, old_heading)
                self._set_key("sections", heading, _appended(new_text, old_text))

    def _join_names(self) -> None:
        """Every id and citation key of the old entry must go on working."""
        aliases = list(dict.fromkeys([*self.new.aliases, self.old_id, *self.old.aliases]))
        self.editor.set(["aliases"], aliases, after="id")
        if self.old.key and not self.new.key:
            self.editor.set(["key"], self.old.key)
        elif self.old.key not in ("", self.new.key):
            other_keys = as_list(self._present_value("other_keys") or [])
            self.editor.set(["other_keys"], [*other_keys, self.old.key], after="key")
        origin = self.new.origin or self.old.origin
        # Otherwise the next import from Zotero would add the old work again.
        for key, marks in origins.read_zotero_items(self.old.origin).items():
            origin = origins.with_zotero_item(origin, key, marks)
        if origin != self.new.origin:
            self.editor.set(["origin"], origin)

    def _take_the_earlier_date(self) -> None:
        """The work has been on file since the earlier of the two days."""
        if not self.old.date or self.old.date >= self.new.date:
            return
        file = self.transaction.reread(self.editor)
        for item in self.new.items():
            # An item with no date has its entry's, and must not move back with it.
            if not item.date:
                self.editor.set(file.path_to(Place(item.id, "date")), self.new.date, after="id")
        self.editor.set(["date"], self.old.date)

    def _bring_items(self) -> None:
        inherited = self._inherited_fields()
        remarks = self._corrections_as_remarks()
        for key in (*self.old.item_models(), "reviews"):
            for fields in as_list(self.old_values.get(key, "")):
                if not fields:
                    continue
                head = {}
                if "id" in fields:
                    head["id"] = fields["id"]
                    fields = remarks.get(fields["id"], fields)
                self.editor.insert([key], head | inherited | fields)

    def _inherited_fields(self) -> dict[str, str]:
        """What the old entry's items took from it, and must say for themselves in the new one."""
        inherited = {}
        if self.old.date:
            inherited["date"] = self.old.date
        if self.old.by:
            inherited["by"] = self.old.by
        elif self.new.by:
            # Without a `by` they would pass for the work of the new entry's author.
            inherited |= self.transaction.signature
        return inherited

    def _bring_signoffs(self) -> None:
        """A sign-off still vouches for the old entry's items, but not for the joined fields."""
        for signoff in self.old.signoffs:
            items = [name for name in signoff.names() if name]
            if not items:
                continue
            fields: dict[str, Any] = {"date": signoff.date, "by": signoff.by, "of": items}
            if seen := signoff.seen_by_name():
                fields["seen"] = {name: Fingerprint.read(seen[name]).as_stored() for name in items}
            self.editor.insert(["signoffs"], fields)

    def _corrections_as_remarks(self) -> dict[str, dict[str, Any]]:
        """Remarks that keep the words of the old corrections that no longer fit, by their ids."""
        corrections = as_list(self.old_values.get(CORRECTION.key) or [])
        fields_by_id = {fields["id"]: fields for fields in corrections}
        old = Places(self.old)
        joined = Places(self._joined_so_far())
        remarks = {}
        for step in trace(self.old):
            if _no_longer_fits(step, old, joined):
                name = step.correction.id
                remarks[name] = self._as_remark(step, fields_by_id.get(name, {}))
        return remarks

    def _as_remark(self, step: Step, fields: dict[str, Any]) -> dict[str, Any]:
        remark = {key: value for key, value in fields.items() if key not in ("was", "now")}
        if step.place == WHOLE_ENTRY:
            remark["target"] = "title"
            remark["kind"] = "clarification"
        why = step.correction.why.strip()
        remark["why"] = f"{why}\n\nThe entry `{self.old_id}` {_in_words(step.correction)}."
        return remark

    def _join_publication_dates(self) -> Planned:
        """Keep the earlier or more exact date. Return the correction that dates the combination."""
        old_date = self.old.published
        new_date = self.new.published
        reason = Reason(
            date=self.transaction.date,
            kind="clarification",
            why=f"`{self.old_id}` was another entry for this work, and is now part of this one.",
            source=self.old_id,
            by=self.transaction.by,
        )
        old_adds_nothing = new_date.startswith(old_date)
        if not old_adds_nothing:
            if old_date.startswith(new_date) or wholly_later(new_date, old_date):
                self.editor.set(["published"], old_date)
                return Planned(Place("", "published"), {"was": new_date or None}, reason)
            self.differing["published"] = old_date
        return Planned(Place("", "title"), {}, reason)

    def _bring_comments(self) -> None:
        matches = comments_in(self.old_editor.text, self.old_editor.root)
        comments = [match[0].rstrip() for match in matches]
        missing = [comment for comment in comments if comment not in self.editor.text]
        if missing:
            lines = [*self.editor.text.splitlines(), f"# From {self.old_id}:", *missing]
            text = "\n".join(lines) + "\n"
            self.editor.replace_all(self.editor.encoded_alike(text))


def _appended(text: str | None, addition: Any) -> Any:
    """The addition as a further paragraph of the text, or alone if there is no text."""
    if not text:
        return addition
    return f"{text.rstrip()}\n\n{addition}"


def _no_longer_fits(step: Step, old: Places, joined: Places) -> bool:
    """Whether a correction is of the old entry as a whole, of its fields, or of a joined text."""
    place = step.place
    if not place:
        return False
    if place == WHOLE_ENTRY:
        return True
    if not place.name:
        return step.correction.has_was
    return place.is_section and step.changed and joined.value(place) != old.value(place)


def _in_words(correction: Correction) -> str:
    words = "was withdrawn"
    if correction.has_was:
        words = f"said “{as_text(correction.was)}” there"
    if correction.has_now:
        words += f", and then “{correction.now}”"
    return words
