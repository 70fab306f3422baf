"""New entries and items."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from record.analysis.evidence import cites, readings_of
from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.items import Bearing, Item
from record.model.kinds import BEARING, CLAIM, ERRATUM, NOTE, PART, ROW, WORK
from record.model.registry import Registry
from record.model.traits import FIXED
from record.operations.correct import Correct
from record.operations.numbers import Numbers
from record.operations.sameday import review_what_was_seen
from record.operations.skeletons import draft_text, schema_line
from record.operations.transaction import Transaction
from record.operations.values import to_write
from record.syntax import emit
from record.text.plain import did_you_mean, listing

ADDED_BY_COMMAND = (CLAIM, BEARING, PART, ERRATUM)
_NOT_GIVEN = ("draft", "origin")


class Created(NamedTuple):
    id: str
    path: str


def models_to_add(registry: Registry) -> dict[str, type[Entry] | type[Item]]:
    """By the name of their kind."""
    items = (one for model in registry.models.values() for one in model.item_models().values())
    return {
        **registry.models,
        **{one.KIND.name: one for one in items if one.KIND in ADDED_BY_COMMAND},
    }


def plain_fields(model: type[Model]) -> dict[str, FieldSpec]:
    return {
        name: spec
        for name, spec in model.fields().items()
        if not spec.has(FIXED) and name not in _NOT_GIVEN
    }


@dataclass(frozen=True)
class New:
    kind: str
    # The entry that an item goes into.
    target: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    # For an entry: instead of the next number; and no draft.
    id: str = ""
    ready: bool = False
    # For a bearing: also cite its work.
    cite: bool = False

    def apply(self, work: Transaction) -> Created:
        model = self._model(work.record.registry)
        if self.cite and not issubclass(model, Bearing):
            raise UsageError(f"{argument('cite')} goes with a bearing")
        created = self._entry(work, model) if issubclass(model, Entry) else self._item(work, model)
        review_what_was_seen(work, [created.id])
        return created

    def _model(self, registry: Registry) -> type[Entry] | type[Item]:
        models = models_to_add(registry)
        by_prefix = {model.KIND.prefix.lower(): model for model in registry.models.values()}
        if model := (by_prefix | models).get(self.kind.strip().lower()):
            return model
        raise UsageError(
            f"“{self.kind}” is not a kind that can be added; {did_you_mean(self.kind, list(models))}"
        )

    def _entry(self, work: Transaction, model: type[Entry]) -> Created:
        numbers, kind, prefixes = Numbers(work.record), model.KIND, model.PREFIXES
        if self.target:
            raise UsageError(
                f"a new {kind.name} goes into no other entry; to choose its id, give {argument('id')}"
            )
        given = ids.entry_id(self.id, prefixes) or ids.entry_id(
            f"{kind.prefix}-{self.id}", prefixes
        )
        name = given if self.id else numbers.next(kind)
        if not name or not kind.names(name):
            raise UsageError(
                f"“{self.id}” is not an id for a {kind.name}; use a number, or letters, digits and hyphens"
            )
        if name in numbers.taken:
            raise RecordError(f"{name} is taken, here or on another branch; choose another id")
        head = {"id": name, "date": work.date, **work.signature}
        values = _written(work.record, model, self.values, name, complete=self.ready)
        text = emit.document(head | values) if self.ready else draft_text(model, head, values)
        return Created(
            name, work.create(name, (schema_line(work.record.root, kind) + text).encode())
        )

    def _item(self, work: Transaction, model: type[Item]) -> Created:
        record, kind = work.record, model.KIND
        if self.id or self.ready:
            raise UsageError(
                f"{argument('id')} and {argument('ready')} go with an entry, and not with a {kind.name}"
            )
        owner = _holder(record, self.target, model)
        if work.date < record.date_of(owner):
            raise UsageError(
                f"{owner} was filed on {record.date_of(owner)}; give that day or a later one"
            )
        values = _written(record, model, _with_part_split_off(self.values), owner, complete=True)
        if "part" in values:
            find(record, f"{find(record, str(values['row']), ROW)}.{values['part']}")
        name = ids.next_item_id(kind, record.outlines[owner].items)
        editor = work.edit(owner)
        with editor.exactly():
            editor.insert([kind.key], {"id": name, "date": work.date, **work.signature, **values})
        if self.cite:
            _cite_its_work(
                work,
                f"{owner}.{name}",
                ids.within(find(record, str(values["row"]), ROW), values.get("part", "")),
            )
        return Created(f"{owner}.{name}", record.path_of(owner))


def _holder(record: Snapshot, target: str, model: type[Item]) -> str:
    kinds = [
        name for name, one in record.registry.models.items() if model.KIND.key in one.item_models()
    ]
    if not target:
        raise UsageError(f"name the {listing(kinds, 'or')} that the {model.KIND.name} goes into")
    usual = record.registry.models[kinds[0]].KIND
    owner = find(record, f"{usual.prefix}-{target}" if target.isdigit() else target)
    if record.kind_name(owner) not in kinds:
        readings = (
            [note.id for note in readings_of(record, owner)]
            if WORK.names(owner) and usual is NOTE
            else None
        )
        cure = (
            f"; name {listing(readings, 'or')}"
            if readings
            else f"; run: record new note --work {owner}"
        )
        wanted = f"a {model.KIND.name} goes into a {listing(kinds, 'or')}"
        raise UsageError(
            f"{owner} is a {record.kind_name(owner)}, but {wanted}{cure * (readings is not None)}"
        )
    return owner


def _with_part_split_off(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """A part may be named by its whole id, in either field."""
    whole = next(
        (one for key in ("part", "row") if isinstance(one := values.get(key), str) and "." in one),
        "",
    )
    if not whole:
        return values
    row, _, part = whole.partition(".")
    if values.get("row") not in (None, whole) and ids.row_id(str(values["row"])) != ids.row_id(row):
        raise UsageError(f"{whole} is not a part of row {values['row']}")
    return {**values, "row": row, "part": part}


def _written(
    record: Snapshot, model: type[Model], given: Mapping[str, Any], owner: str, *, complete: bool
) -> dict[str, Any]:
    fields, kind = plain_fields(model), model.__name__.lower()
    if unknown := next((name for name in given if name not in fields), None):
        raise UsageError(
            f"a {kind} has no {argument(unknown)}; it takes {listing(map(argument, fields), most=50)}"
        )
    values = {
        name: to_write(record, model, spec, given[name], owner)
        for name, spec in fields.items()
        if name in given
    }
    values = {name: value for name, value in values.items() if value is not None}
    if complete and (
        missing := [
            name
            for name in model.required()
            if name in fields and not str(values.get(name, "")).strip()
        ]
    ):
        choices = [
            f"{argument(name)} is {listing(fields[name].choices, 'or')}"
            for name in missing
            if fields[name].choices
        ]
        raise UsageError("; ".join([f"a {kind} needs {listing(map(argument, missing))}", *choices]))
    return dict(sorted(values.items(), key=lambda pair: pair[0] in Entry.fields()))


def _cite_its_work(work: Transaction, bearing: str, part: str) -> None:
    record = work.settle()
    read = record.work_of(bearing)
    if not read:
        raise UsageError(f"{ids.entry_of(bearing)} names no work, so there is none to cite")
    cited = (
        cites(record, part)
        if ids.name_of(part)
        else record.resolve_all(record.holder(part).references.get("cites", ()))
    )
    if read not in cited:
        Correct(f"{part}.cites", "clarification", f"Cited for {bearing}.", add=(read,)).apply(work)
