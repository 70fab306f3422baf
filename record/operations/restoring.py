"""Putting back, as committed, what no correction can change."""

from collections.abc import Callable
from functools import partial

from record.history.guard import Breach
from record.history.revision import Revision
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.fingerprints import Fingerprint
from record.model.items import Correction, Review, Signoff
from record.model.places import Place
from record.model.traits import GUARDED
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.yamltree import Path


class Restorer:
    """Restores the parts of one entry, in the editor of its file."""

    def __init__(self, transaction: Transaction, editor: Editor, revision: Revision) -> None:
        assert revision.source
        self.transaction = transaction
        self.editor = editor
        self.revision = revision
        self.entry_id = revision.source.id
        self.committed = revision.committed
        self.committed_editor = Editor(revision.committed.path, revision.committed.data)

    def restore(self) -> list[str]:
        """Return a line about each thing that was put back."""
        lines = self._restore_what_was_removed()
        lines += self._restore_dates_and_credit()
        lines += self._restore_what_a_merge_lost()
        lines += self._restore_corrections()
        for edit in self.revision.edits_of(Breach.REVIEW_ALTERED):
            lines.append(self._restore_review(int(edit.which)))
        for edit in self.revision.edits_of(Breach.SIGNOFF_ALTERED):
            lines.append(self._restore_signoff(int(edit.which)))
        for edit in self.revision.edits_of(Breach.ALIAS_DROPPED):
            lines.append(self._restore_alias(str(edit.which)))
        return lines

    def _places(self, breach: Breach) -> list[Place]:
        return [edit.place for edit in self.revision.edits_of(breach)]

    def _entry(self) -> Entry:
        return self.transaction.reread(self.editor).readable_entry()

    def _restore_what_was_removed(self) -> list[str]:
        removed = self._places(Breach.REMOVED)
        self._restore_items([place.name for place in removed if not place.is_section])
        for place in removed:
            if place.is_section:
                self._restore_section(place.name)
        return [f"restored {self.entry_id}.{place}" for place in removed]

    def _restore_dates_and_credit(self) -> list[str]:
        places = self._places(Breach.REDATED) + self._places(Breach.CREDIT_ALTERED)
        self._restore_values(places)
        return [f"restored {self.entry_id}.{place}" for place in places]

    def _restore_what_a_merge_lost(self) -> list[str]:
        """These stand as only one side had them, so the merged value holds all that they say."""
        places = self._places(Breach.LOST)
        self._restore_values([place for place in places if not place.is_section])
        for place in places:
            if place.is_section:
                self._restore_section(place.name)
        return [f"restored {self.entry_id}.{place}" for place in places]

    def _restore_corrections(self) -> list[str]:
        altered = self._places(Breach.CORRECTION_ALTERED)
        fields = []
        for place in altered:
            fields += [Place(place.name, spec.name) for spec in Correction.fields_with(GUARDED)]
        self._restore_values(fields)
        return [f"restored the correction {self.entry_id}.{place.name}" for place in altered]

    def _restore_values(self, places: list[Place]) -> None:
        file = self.transaction.reread(self.editor)
        edits: list[Callable[[], None]] = []
        for place in places:
            old = self.committed.file.node(place)
            new = file.node(place)
            if old and not new and place.field == "unaware_of":
                edits.append(partial(self.editor.set, file.path_to(place), old.data, after="date"))
            elif old and (not new or new.data != old.data):
                edits.append(partial(self.editor.set, file.path_to(place), old.data))
            elif new and not old:
                edits.append(partial(self.editor.remove, file.path_to(place)))
        self.editor.in_a_batch(edits)

    def _restore_items(self, names: list[str]) -> None:
        """Each goes back to its old position among those that stayed."""
        positions_by_list: dict[str | int, list[int]] = {}
        for name in names:
            key, position = self.committed.file.path_to(Place(name))
            positions_by_list.setdefault(key, []).append(int(position))
        for key, (first, *others) in positions_by_list.items():
            # The first goes in alone, since it may have to bring back the list itself.
            self._insert([key, first], first)
            # The others go in together, so each position counts none of them.
            edits: list[Callable[[], None]] = []
            for still_missing, position in enumerate(others):
                edits.append(partial(self._insert, [key, position], position - still_missing))
            self.editor.in_a_batch(edits)

    def _insert(self, committed_path: Path, position: int) -> None:
        """Copy an element of a list from the committed file, with its layout and comments."""
        node = self.committed_editor.root.at(committed_path)
        assert node
        text = self.committed_editor.source_of(committed_path)
        self.editor.insert(committed_path[:-1], node.data, position, text)

    def _restore_section(self, name: str) -> None:
        heading = self.revision.old.headings()[name]
        text = self.revision.old.sections[heading]
        sections = self.editor.root.child("sections")
        if sections and sections.data:
            self.editor.set(["sections", heading], text)
        else:
            self.editor.set(["sections"], {heading: text})

    def _restore_review(self, position: int) -> str:
        old = self.revision.old.reviews[position]
        subject_of = partial(self.revision.same.subject_of, owner=self.entry_id)
        for index, review in enumerate(self._entry().reviews):
            is_altered = review not in self.revision.old.reviews
            if is_altered and subject_of(review) == subject_of(old):
                self._reset_review(index, review, old)
                break
        else:
            self._insert(["reviews", self.committed.entry.reviews.index(old)], position)
        return f"restored the review of {old.of} in {self.entry_id}"

    def _reset_review(self, index: int, altered: Review, old: Review) -> None:
        """Put back all but its `why`, which may be edited."""
        if old.date:
            self.editor.set(["reviews", index, "date"], old.date)
        if old.by:
            self.editor.set(["reviews", index, "by"], old.by)
        elif altered.by:
            self.editor.remove(["reviews", index, "by"])
        if old.accepted:
            self.editor.set(["reviews", index, "accepted"], old.accepted.model_dump())

    def _restore_signoff(self, position: int) -> str:
        old = self.revision.old.signoffs[position]
        for index, signoff in enumerate(self._entry().signoffs):
            is_altered = signoff not in self.revision.old.signoffs
            if is_altered and signoff.date == old.date:
                self.editor.set(["signoffs", index, "by"], old.by)
                self.editor.set(["signoffs", index, "of"], list(old.of))
                self._restore_seen(index, old)
                break
        else:
            self._insert(["signoffs", self.committed.entry.signoffs.index(old)], position)
        return f"restored the sign-off of {old.date} in {self.entry_id}"

    def _restore_seen(self, index: int, old: Signoff) -> None:
        path: Path = ["signoffs", index, "seen"]
        if self.editor.root.at(path):
            self.editor.remove(path)
        seen = {name: Fingerprint.read(stored).as_stored() for name, stored in old.seen.items()}
        if seen:
            self.editor.set(path, seen)

    def _restore_alias(self, alias: str) -> str:
        holder = self.transaction.record.names.get(alias)
        if holder:
            raise RecordError(
                f"{alias} was committed as an alias of {self.entry_id}, and now names {holder.id}; "
                f"give {holder.id} another id or alias, and run this again"
            )
        self.editor.insert(["aliases"], alias)
        return f"restored the alias {alias} of {self.entry_id}"
