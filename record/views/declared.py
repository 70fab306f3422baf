"""An entry's declared fields and links, as a reader gets them."""

from record.analysis.links import Edge, links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec
from record.model.entries import Entry
from record.model.traits import PROSE, Trait
from record.views.contract import DeclaredView
from record.views.fields import shown_value


def declared_views(record: Snapshot, entry: Entry) -> list[DeclaredView]:
    """Those that hold something, and then the backlinks that have names of their own."""
    specs = entry.fields_with(Trait.DECLARED)
    values = {
        spec.name: shown_value(record, spec, entry.value(spec.name), entry.id) for spec in specs
    }
    forms = {spec.name: _form(spec) for spec in specs}
    for edge in links_to(record, entry.id) if record.registry.declarations else ():
        if (name := converse_of(record, edge)) and forms.setdefault(name, "links") == "links":
            values[name] = list(dict.fromkeys([*values.get(name, ()), edge.source]))
    held = (
        (name, value)
        for name, value in values.items()
        if value not in ("", [], None) and value is not False
    )
    return [DeclaredView(name=name, form=forms[name], value=value) for name, value in held]


def converse_of(record: Snapshot, edge: Edge) -> str:
    link = (
        None
        if ids.name_of(edge.source)
        else record.registry.links_of(edge.source, "").get(edge.relation)
    )
    return link.converse if link else ""


def _form(spec: FieldSpec) -> str:
    return "links" if spec.link else "prose" if spec.has(PROSE) else "text"
