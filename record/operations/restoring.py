"""Putting back, as committed, what no correction can change."""

from collections.abc import Iterator
from functools import partial

from record.history.guard import Breach, Edit
from record.history.revision import Revision
from record.model.errors import RecordError
from record.model.items import Correction
from record.model.places import Place
from record.model.traits import GUARDED
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.yamltree import Path


class Restorer:
    def __init__(self, work: Transaction, editor: Editor, revision: Revision) -> None:
        assert revision.source
        self.work, self.editor, self.revision, self.name = (
            work,
            editor,
            revision,
            revision.source.id,
        )
        self.old_file = revision.committed.file
        self.old_text = Editor(revision.committed.path, revision.committed.data)

    def restore(self) -> Iterator[str]:
        """Gives a line on each thing put back."""
        removed = [edit.place for edit in self._edits(Breach.REMOVED)]
        self._restore_items([place.name for place in removed if not place.is_section])
        for heading in (
            self.revision.old.headings()[place.name] for place in removed if place.is_section
        ):
            self._restore_section(heading)
        yield from (f"restored {self.name}.{place}" for place in removed)
        fixed = [
            edit.place
            for breach in (Breach.REDATED, Breach.CREDIT_ALTERED)
            for edit in self._edits(breach)
        ]
        self._restore_values(fixed)
        yield from (f"restored {self.name}.{place}" for place in fixed)
        altered = [edit.place.name for edit in self._edits(Breach.CORRECTION_ALTERED)]
        self._restore_values(
            [Place(name, spec.name) for name in altered for spec in Correction.fields_with(GUARDED)]
        )
        yield from (f"restored the correction {self.name}.{name}" for name in altered)
        for edit in self._edits(Breach.REVIEW_ALTERED):
            yield self._restore_review(int(edit.which))
        for edit in self._edits(Breach.SIGNOFF_ALTERED):
            yield self._restore_signoff(int(edit.which))
        for edit in self._edits(Breach.ALIAS_DROPPED):
            yield self._restore_alias(str(edit.which))

    def _edits(self, breach: Breach) -> list[Edit]:
        return [edit for edit in self.revision.edits if edit.breach is breach]

    def _restore_values(self, places: list[Place]) -> None:
        file, changes = self.work.reread(self.editor), []
        for place in places:
            old, new = self.old_file.node(place), file.node(place)
            if old and (not new or new.data != old.data):
                changes.append(partial(self.editor.set, file.path_to(place), old.data))
            elif new and not old:
                changes.append(partial(self.editor.remove, file.path_to(place)))
        self.editor.at_once(list(changes))

    def _restore_items(self, names: list[str]) -> None:
        """Each goes back to its old place among those that stayed."""
        by_list: dict[str | int, list[int]] = {}
        for name in names:
            key, index = self.old_file.items[name][0]
            by_list.setdefault(key, []).append(int(index))
        for key, (first, *others) in by_list.items():
            self._insert([key, first], first)
            places = {index: index - before for before, index in enumerate(others)}
            self.editor.at_once(
                [partial(self._insert, [key, index], places[index]) for index in others]
            )

    def _insert(self, old_path: Path, at: int) -> None:
        node = self.old_text.root.at(old_path)
        assert node
        self.editor.insert(old_path[:-1], node.data, at, self.old_text.source_of(old_path))

    def _restore_section(self, heading: str) -> None:
        text, listed = self.revision.old.sections[heading], self.editor.root.child("sections")
        if listed and listed.data:
            self.editor.set(["sections", heading], text)
        else:
            self.editor.set(["sections"], {heading: text})

    def _restore_review(self, index: int) -> str:
        old, same = self.revision.old.reviews[index], self.revision.same
        present = self.work.reread(self.editor).readable_entry().reviews
        twins = (
            at
            for at, one in enumerate(present)
            if one not in self.revision.old.reviews
            and same.subject_of(one, self.name) == same.subject_of(old, self.name)
        )
        if (redated := next(twins, None)) is not None:
            accepted = old.accepted and old.accepted.model_dump()
            for key, value in {"date": old.date, "by": old.by, "accepted": accepted}.items():
                if value:
                    self.editor.set(["reviews", redated, key], value)
                elif key == "by" and present[redated].by:
                    self.editor.remove(["reviews", redated, key])
        else:
            self._insert(["reviews", self.revision.committed.entry.reviews.index(old)], index)
        return f"restored the review of {old.of} in {self.name}"

    def _restore_signoff(self, index: int) -> str:
        old, present = (
            self.revision.old.signoffs[index],
            self.work.reread(self.editor).readable_entry().signoffs,
        )
        altered = (
            at
            for at, one in enumerate(present)
            if one not in self.revision.old.signoffs and one.date == old.date
        )
        if (at := next(altered, None)) is not None:
            self.editor.set(["signoffs", at, "by"], old.by)
            self.editor.set(["signoffs", at, "of"], list(old.of))
        else:
            self._insert(["signoffs", self.revision.committed.entry.signoffs.index(old)], index)
        return f"restored the sign-off of {old.date} in {self.name}"

    def _restore_alias(self, alias: str) -> str:
        if holder := self.work.record.names.get(alias):
            raise RecordError(
                f"{alias} was committed as an alias of {self.name}, and now names {holder.id}; "
                f"give {holder.id} another id or alias, and run this again"
            )
        self.editor.insert(["aliases"], alias)
        return f"restored the alias {alias} of {self.name}"
