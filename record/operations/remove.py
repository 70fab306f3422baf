"""Removing an entry or item that was filed by a slip."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from record.analysis.namers import namers_of
from record.analysis.standing import is_withdrawn
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.fixes import REASON, Fix, with_fix
from record.model.kinds import CORRECTION
from record.model.places import Place
from record.model.terms import ALLOWANCES, holding
from record.operations.arguments import errors_about
from record.operations.guarding import refused_edits
from record.operations.sameday import is_written_by_the_tool
from record.operations.transaction import Transaction
from record.syntax import emit
from record.syntax.editor import Editor
from record.syntax.yamltree import Path
from record.text.plain import listing


class Removed(NamedTuple):
    id: str
    # All of it, as YAML.
    text: str
    # What was only about it, and went with it, in words.
    also: list[str]


@dataclass(frozen=True)
class Remove:
    """Remove an entry or item that nothing names, if the guard allows it."""

    id: str

    def apply(self, transaction: Transaction) -> Removed:
        record = transaction.record
        ref = find(record, self.id, field="id")
        _refuse_a_section(record, ref)
        entry_id = ids.entry_of(ref)
        with errors_about("id"):
            # This refuses a file that has errors or shares its id.
            transaction.edit(entry_id)

        refused_already = set(refused_edits(transaction, entry_id))
        also = _drop_automatic_reviews(transaction, ref)
        record = transaction.settle()
        if namers := namers_of(record, ref):
            raise _refusal(record, ref, f"{ref} is named by {_in_words(record, ref, namers)}")

        # The thing is gone by the time that the guard can judge, so the refusal is worded now.
        guards_refusal = _refusal(record, ref, _why_guarded(record, ref))
        also += _drop_allowances(transaction, ref)
        if ids.name_of(ref):
            also += _drop_from_signoffs(transaction, ref)
            text = take_out_item(transaction, ref)
        else:
            text = transaction.edit(ref).text
            transaction.delete(record.by_id[ref])
        if not refused_already.issuperset(refused_edits(transaction, entry_id)):
            raise guards_refusal
        return Removed(ref, text, also)


def take_out_item(transaction: Transaction, ref: str) -> str:
    """Returns the item as YAML."""
    editor = transaction.edit(ids.entry_of(ref))
    file = transaction.reread(editor)
    path = file.path_to(Place(ids.name_of(ref)))
    node = editor.root.at(path)
    assert node
    text = editor.source_of(path) or emit.flow(node.data)
    take_out(editor, path)
    return text.rstrip("\n") + "\n"


def take_out(editor: Editor, path: Path) -> None:
    """Removes a member of a list or a mapping, and with the last member also their key."""
    parent = editor.root.at(path[:-1])
    assert parent
    members = parent.elements() if isinstance(path[-1], int) else parent.child_nodes()
    editor.remove(path if len(members) > 1 else path[:-1])


def withdrawal_of(ref: str) -> Fix:
    arguments = {"target": ref, "kind": "withdrawal"}
    return Fix("Correct", f"Withdraw {ref}", arguments, needs={"why": REASON})


def _refusal(record: Snapshot, ref: str, cause: str) -> RecordError:
    message = f"{cause}, so it cannot be removed"
    if is_withdrawn(record, ref):
        return RecordError(f"{message}; it is withdrawn already", field="id")
    fix = withdrawal_of(ref)
    return RecordError(with_fix(f"{message}, only withdrawn", fix), field="id", fix=fix)


def _why_guarded(record: Snapshot, ref: str) -> str:
    if CORRECTION.names(ref):
        return f"{ref} is part of what the record says of earlier days"
    return f"{ref} has a past"


def _in_words(record: Snapshot, ref: str, namers: list[str]) -> str:
    """An item's own entry stands among its namers for a review there."""
    entry_id = ids.entry_of(ref)
    reviews = record.outlines[entry_id].reviews
    is_reviewed = any(review.target == ids.name_of(ref) for review in reviews)
    phrases = []
    for namer in namers:
        if namer == entry_id and is_reviewed:
            phrases.append(f"a review in {namer}")
        else:
            phrases.append(namer)
    return listing(phrases)


def _refuse_a_section(record: Snapshot, ref: str) -> None:
    name = ids.name_of(ref)
    if not name or record.item(ref):
        return
    entry_id = ids.entry_of(ref)
    heading = record.entry(entry_id).headings()[name]
    arguments = {"target": f"{entry_id}.sections.{heading}", "value": ""}
    fix = Fix("Set", f"Take out {ref}", arguments)
    message = with_fix(f"{ref} is a section, which is taken out by emptying it", fix)
    raise UsageError(message, field="id", fix=fix)


def _drop_automatic_reviews(transaction: Transaction, ref: str) -> list[str]:
    """Such a review came with the item unasked, and so does not count as naming it."""
    name = ids.name_of(ref)
    if not name:
        return []
    entry = transaction.record.entry(ids.entry_of(ref))
    dropped = []
    for position, review in reversed(list(enumerate(entry.reviews))):
        is_of_today = review.date >= transaction.today
        if review.target == name and is_of_today and is_written_by_the_tool(review):
            take_out(transaction.edit(entry.id), ["reviews", position])
            dropped.append(f"its review against {review.of}")
    return dropped


def _drop_from_signoffs(transaction: Transaction, ref: str) -> list[str]:
    """A sign-off that kept the name would vouch for the next item to be given it."""
    entry = transaction.record.entry(ids.entry_of(ref))
    editor = transaction.edit(entry.id)
    name = ids.name_of(ref)
    dropped = []
    for position, signoff in reversed(list(enumerate(entry.signoffs))):
        if name not in signoff.of:
            continue
        if set(signoff.of) == {name}:
            take_out(editor, ["signoffs", position])
        else:
            _take_name_out(editor, ["signoffs", position], signoff.of, name)
        dropped.append(f"its sign-off by {signoff.by} on {signoff.date}")
    return dropped


def _take_name_out(editor: Editor, signoff: Path, names: Sequence[str], name: str) -> None:
    for index in reversed(range(len(names))):
        if names[index] == name:
            take_out(editor, [*signoff, "of", index])
    if editor.root.at([*signoff, "seen", name]):
        take_out(editor, [*signoff, "seen", name])


def _drop_allowances(transaction: Transaction, ref: str) -> list[str]:
    """An allowance that kept the id would hide a warning on the next thing to be given it."""
    record = transaction.record
    dropped = []
    for outline in record.having(holding, ALLOWANCES):
        if outline.id == ref or outline.damaged:
            continue
        for position, key in reversed(list(enumerate(outline.allow))):
            subject = key.partition(" ")[2]
            named = record.resolve(ids.whole(subject, outline.id)) if subject else None
            if not named or ref not in (named, ids.entry_of(named)):
                continue
            editor = transaction.edit(outline.id)
            typed_key, reason = list(editor.root.data["allow"].items())[position]
            take_out(editor, ["allow", typed_key])
            dropped.append(f"“{key}” in the `allow` of {outline.id}: {reason}")
    return dropped
