"""New entries and items."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

from record.analysis.evidence import cites, readings_of
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids, origins
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.fixes import Fix, with_fix
from record.model.items import Bearing, Claim, Item
from record.model.kinds import BEARING, CLAIM, ERRATUM, NOTE, NOTICE, PART, ROW, WORK
from record.model.places import Place
from record.model.registry import Registry
from record.model.synonyms import name_meant
from record.model.traits import FIXED
from record.operations.arguments import errors_about
from record.operations.correct import Correct
from record.operations.fieldnames import by_field, refuse_ambiguous, unambiguous_name
from record.operations.guarding import CorrectionRule
from record.operations.numbers import Numbers
from record.operations.quoting import FILLED_IN, with_defaults
from record.operations.sameday import review_what_was_seen
from record.operations.set import Set
from record.operations.skeletons import draft_text, schema_line
from record.operations.transaction import Transaction
from record.operations.values import entry_id_given, to_write
from record.syntax import emit
from record.text.plain import did_you_mean, listing, shorten

# The kinds of item that `new` adds.
_ITEM_KINDS = (CLAIM, BEARING, PART, ERRATUM, NOTICE)
# The tool sets these fields itself.
_FIELDS_NOT_GIVEN = ("draft", "origin")


class Created(NamedTuple):
    id: str
    path: str


def models_to_add(registry: Registry) -> dict[str, type[Entry] | type[Item]]:
    """The model of all that `new` can add, by the name of its kind."""
    models: dict[str, type[Entry] | type[Item]] = dict(registry.models)
    for entry_model in registry.models.values():
        for item_model in entry_model.item_models().values():
            if item_model.KIND in _ITEM_KINDS:
                models[item_model.KIND.name] = item_model
    return models


def plain_fields(model: type[Model]) -> dict[str, FieldSpec]:
    """The fields that a caller may give a value for."""
    return {
        name: spec
        for name, spec in model.fields().items()
        if not spec.has(FIXED) and name not in _FIELDS_NOT_GIVEN
    }


def required_fields(model: type[Model]) -> frozenset[str]:
    """The fields that a caller must always give."""
    required = frozenset(model.required())
    if issubclass(model, Claim):
        return required.difference(FILLED_IN)
    return required


@dataclass(frozen=True)
class New:
    """Add an entry, or add an item to an entry."""

    SHOWS_ITS_CHANGES: ClassVar[bool] = True

    kind: str
    # The entry that an item goes into.
    target: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    # For an entry: its id, in place of the next number.
    id: str = ""
    # For an entry: it is complete, and so is not made a draft.
    ready: bool = False
    # For a bearing: also cite its work in the row or part.
    cite: bool = False
    # The front end's own arguments as they were given, since a field may have the same name.
    as_given: Mapping[str, Any] = field(default_factory=dict)

    def apply(self, transaction: Transaction) -> Created:
        model = self._model(transaction.record.registry)
        fields = plain_fields(model)
        values = by_field(self.values, fields)
        own_arguments = {"target": self.target, "ready": self.ready, "cite": self.cite}
        refuse_ambiguous({**own_arguments, **self.as_given}, fields, values)
        return replace(self, values=values)._add(transaction, model)

    def _add(self, transaction: Transaction, model: type[Entry] | type[Item]) -> Created:
        if self.cite and not issubclass(model, Bearing):
            raise UsageError(f"{argument('cite')} goes with a bearing", field="cite")
        if issubclass(model, Entry):
            created = self._add_entry(transaction, model)
        else:
            created = self._add_item(transaction, model)
        review_what_was_seen(transaction, [created.id])
        return created

    def _model(self, registry: Registry) -> type[Entry] | type[Item]:
        by_name = models_to_add(registry)
        by_prefix = {model.KIND.prefix.lower(): model for model in registry.models.values()}
        kind = self.kind.strip().lower()
        model = by_name.get(kind) or by_prefix.get(kind)
        if not model:
            advice = did_you_mean(name_meant(kind, by_name) or kind, list(by_name))
            message = f"“{self.kind}” is not a kind that can be added; {advice}"
            raise UsageError(message, field="kind")
        return model

    def _add_entry(self, transaction: Transaction, model: type[Entry]) -> Created:
        record = transaction.record
        if self.target:
            raise _refusal_of_a_target(model, self.target)
        entry_id = self._free_id(record, model)
        head = {"id": entry_id, "date": transaction.date, **transaction.signature}
        values = _values_to_write(record, model, self.values, entry_id)
        if self.ready:
            _require_complete(model, values)
            text = emit.document(head | values)
        else:
            text = draft_text(model, head, values)
        text = schema_line(record.root, model.KIND) + text
        return Created(entry_id, transaction.create(entry_id, text.encode()))

    def _free_id(self, record: Snapshot, model: type[Entry]) -> str:
        numbers = Numbers(record)
        if not self.id:
            return numbers.next(model.KIND)
        entry_id = entry_id_given(self.id, model.KIND, model.PREFIXES)
        if not entry_id:
            raise UsageError(
                f"“{self.id}” is not an id for a {model.KIND.name}; "
                "use a number, or letters, digits and hyphens",
                field="id",
            )
        if entry_id in numbers.taken:
            message = f"{entry_id} is taken, here or on another branch; choose another id"
            raise RecordError(message, field="id")
        return entry_id

    def _add_item(self, transaction: Transaction, model: type[Item]) -> Created:
        record = transaction.record
        kind = model.KIND
        if self.id or self.ready:
            raise UsageError(
                f"{argument('id')} and {argument('ready')} go with an entry, "
                f"and not with a {kind.name}",
                field="id" if self.id else "ready",
            )
        owner = _entry_to_add_to(record, self.target, model)
        filed = record.date_of(owner)
        if transaction.date < filed:
            message = f"{owner} was filed on {filed}; give that day or a later one"
            raise UsageError(message, field="date")
        values = _values_to_write(record, model, _with_part_split_off(self.values), owner)
        if issubclass(model, Claim):
            values = with_defaults(values, record.registry.prefixes)
        _require_complete(model, values)
        if "part" in values:
            find(record, _subject_of_bearing(record, values), field="part")

        item_id = _free_item_id(record, owner, model)
        with errors_about("target"):
            editor = transaction.edit(owner)
        head = {"id": item_id, "date": transaction.date, **transaction.signature}
        with editor.exactly():
            editor.insert([kind.key], head | values)
        ref = f"{owner}.{item_id}"
        if self.cite:
            cite_its_work(transaction, ref, _subject_of_bearing(record, values))
        return Created(ref, record.path_of(owner))


def _free_item_id(record: Snapshot, owner: str, model: type[Item]) -> str:
    """Never that of an imported item that was removed here, for which an update would take it."""
    outline = record.outlines[owner]
    imported = origins.read_value_marks(outline.origin)
    item_id = ids.next_item_id(model.KIND, outline.items)
    while any(origins.place_mark(Place(item_id, name), "") in imported for name in model.fields()):
        item_id = ids.next_item_id(model.KIND, [item_id])
    return item_id


def _entry_to_add_to(record: Snapshot, target: str, model: type[Item]) -> str:
    """The entry that `target` names, which must be able to hold such an item."""
    item_kind = model.KIND
    holders = {
        name: entry_model.KIND
        for name, entry_model in record.registry.models.items()
        if item_kind.key in entry_model.item_models()
    }
    holder_names = listing(holders, "or")
    if not target:
        example = f"{next(iter(holders.values())).prefix}-1"
        message = f"name the {holder_names} that the {item_kind.name} goes into, such as {example}"
        raise UsageError(message, field="target")
    usual_kind = next(iter(holders.values()))
    if target.isdigit():
        target = f"{usual_kind.prefix}-{target}"
    owner = find(record, target, field="target")
    owner_kind = record.kind_name(owner)
    if owner_kind in holders:
        return owner
    message = f"{owner} is a {owner_kind}, but a {item_kind.name} goes into a {holder_names}"
    if WORK.names(owner) and usual_kind is NOTE:
        raise _refusal_pointing_to_a_note(record, owner, message)
    raise UsageError(message, field="target")


def _refusal_pointing_to_a_note(record: Snapshot, work: str, message: str) -> UsageError:
    notes = [note.id for note in readings_of(record, work)]
    if notes:
        return UsageError(f"{message}; name {listing(notes, 'or')}", field="target")
    fix = Fix("New", f"Start a note on {work}", {"kind": NOTE.name, "values": {"work": work}})
    return UsageError(with_fix(message, fix), field="target", fix=fix)


def _with_part_split_off(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """A part may be named by its whole id, such as ROW-12.P1, in either `part` or `row`."""
    for key in ("part", "row"):
        whole_id = values.get(key)
        if isinstance(whole_id, str) and "." in whole_id:
            break
    else:
        return values
    row, _, part = whole_id.partition(".")
    given_row = values.get("row")
    if given_row not in (None, whole_id) and ids.row_id(str(given_row)) != ids.row_id(row):
        raise UsageError(f"{whole_id} is not a part of row {given_row}", field="part")
    return {**values, "row": row, "part": part}


def _subject_of_bearing(record: Snapshot, values: Mapping[str, Any]) -> str:
    """The whole id of the row or part that a new bearing is on."""
    row = find(record, str(values["row"]), ROW, field="row")
    return ids.within(row, values.get("part", ""))


def _values_to_write(
    record: Snapshot, model: type[Model], given: Mapping[str, Any], owner: str
) -> dict[str, Any]:
    """The given values in the order of the file: the kind's own fields, then the common ones."""
    fields = plain_fields(model)
    for name in given:
        if name not in fields:
            known = listing(map(argument, fields), most=50)
            advice = f"it takes {known}"
            if meant := name_meant(name, fields):
                advice = f"did you mean {argument(meant)}?"
            message = f"a {model.__name__.lower()} has no {argument(name)}; {advice}"
            raise UsageError(message, field=name)
    own = {}
    common = {}
    for name, spec in fields.items():
        if name not in given:
            continue
        value = to_write(record, model, spec, given[name], owner)
        if value is None:
            continue
        if name in Entry.fields():
            common[name] = value
        else:
            own[name] = value
    return own | common


def _refusal_of_a_target(model: type[Entry], target: str) -> UsageError:
    """What follows the kind is most often meant as the entry's work or its title."""
    field_name = "work" if model.KIND is NOTE else "title"
    advice = f"to choose its id, give {argument('id')}"
    if field_name in plain_fields(model):
        meant = f"if “{shorten(target, 60)}” is its {field_name}, give it as {argument(field_name)}"
        advice = f"{meant}; {advice}"
    return UsageError(f"a new {model.KIND.name} goes into no other entry: {advice}", field="target")


def _require_complete(model: type[Model], values: Mapping[str, Any]) -> None:
    fields = plain_fields(model)
    required = [name for name in model.required() if name in fields]
    missing = [name for name in required if not str(values.get(name, "")).strip()]
    if not missing:
        return
    message = f"a {model.__name__.lower()} needs {listing(map(argument, missing))}"
    if issubclass(model, Claim):
        message += f" or {argument('quote')}"
    for name in missing:
        if fields[name].choices:
            message += f"; {argument(name)} is {listing(fields[name].choices, 'or')}"
        other_name = unambiguous_name(name, fields)
        if other_name != name:
            message += f"; where `new` has that name for its own use, give {argument(other_name)}"
    raise UsageError(message, field=missing[0])


def cite_its_work(transaction: Transaction, bearing: str, subject: str) -> None:
    """Add the bearing's work to the `cites` of its row or part, unless it is cited already."""
    record = transaction.settle()
    work = record.work_of(bearing)
    if not work:
        message = f"{ids.entry_of(bearing)} names no work, so there is none to cite"
        raise UsageError(message, field="cite")
    if _is_cited(record, work, subject):
        return
    target = f"{subject}.cites"
    if CorrectionRule(transaction).applies_to(subject):
        Correct(target, "clarification", f"Cited for {bearing}.", add=(work,)).apply(transaction)
    else:
        Set(target, add=(work,)).apply(transaction)


def _is_cited(record: Snapshot, work: str, subject: str) -> bool:
    if ids.name_of(subject):
        return work in cites(record, subject)
    # For a row, what only its parts cite does not count.
    return work in record.resolve_all(record.holder(subject).references.get("cites", ()))
