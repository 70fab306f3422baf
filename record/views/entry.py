"""Any entry, item or section, with its standing and the corrections made to it."""

from typing import Any

from record.analysis.dependencies import dependencies_of
from record.analysis.history import chronological
from record.analysis.links import Link
from record.analysis.queue import rows_by_work
from record.analysis.staleness import marks, staleness_of
from record.analysis.standing import standing_of
from record.checks.audit import audit_row
from record.checks.run import Judge
from record.checks.stale import stale_in
from record.loading.record import Record
from record.model import ids
from record.model.entries import Work
from record.model.fields import Model
from record.model.identifiers import doi_url, is_web_address
from record.model.items import Item
from record.model.vocabulary import RELATIONS
from record.views.changes import View, change_view, local, shown_changes

_REFERENCES = frozenset((*RELATIONS, "rests_on", "work", "row", "source"))
_NOT_COPIED = frozenset(("sections", "reviews", *ids.ITEM_LISTS.values()))


def entry_view(record: Record, name: str, *, wording: bool = False) -> View:
    """An entry's own fields, with ids made whole. `history` holds its corrections, and `changes` those of one place."""
    entry = record.entry(name)
    changes = [f"{name}.{item.id}" for item in entry.items() if item.id[0] in "KN"]
    history = [change_view(record, ref) for ref in shown_changes(record, chronological(record, set(changes)), wording)]
    reviews = [
        {
            "date": one.date,
            "target": f"{name}.{one.target}".rstrip("."),
            "of": local(record, one.of, name),
            "why": one.why,
        }
        for one in entry.reviews
    ]
    beside: dict[str, list[View]] = {}
    for change in history:
        beside.setdefault(change["place"], []).append(change)

    def placed(ref: str) -> View:
        return {"id": ref, "name": ids.name_of(ref), **standing_view(record, ref), "changes": beside.get(ref, [])}

    view: View = _fields(record, entry, name) | placed(name) | {"kind": ids.kind_of(name), "label": record.label(name)}
    view["sections"] = [
        placed(f"{name}.{section}") | {"heading": heading, "text": entry.sections[heading]}
        for section, heading in entry.headings().items()
    ]
    for key in entry.item_lists[:-1]:
        view[key] = [item_fields(record, item, name) | placed(f"{name}.{item.id}") for item in getattr(entry, key)]
    shown = {one["id"] for key in ("sections", "claims", "bearings", "errata") if key in view for one in view[key]}
    elsewhere = {change["id"] for ref, changes in beside.items() if ref not in shown for change in changes}
    view["other_changes"] = [change for change in history if change["id"] in elsewhere]
    view |= {"history": history, "reviews": reviews, "findings": open_findings(record, name)}
    return view | _work(record, entry) if isinstance(entry, Work) else view


def standing_view(record: Record, ref: str) -> View:
    standing = standing_of(record)
    return {
        "live": standing.is_live(ref),
        "marks": marks(record, ref),
        "stale_since": staleness_of(record).causes.get(ref, []),
        "challenged_by": [challenge.id for challenge in standing.against.get(ref, ())]
        + ([standing.superseded[ref]] if ref in standing.superseded else []),
    }


def item_fields(record: Record, item: Item, owner: str) -> View:
    return _fields(record, item, owner) | {"id": f"{owner}.{item.id}", "date": record.date_of(f"{owner}.{item.id}")}


def place_view(record: Record, ref: str) -> View:
    """One item or section, with its `kind`."""
    entry, kind = entry_view(record, ids.entry_of(ref), wording=True), ids.kind_of(ref)
    key = {"section": "sections", "correction": "history", "notice": "history"}.get(kind) or ids.ITEM_LISTS[
        ids.name_of(ref)[0]
    ]
    found = next(one for one in entry[key] if one["id"] == ref)
    return {"kind": kind, "label": entry["label"], **found}


def backlink_views(links: list[Link]) -> list[View]:
    return [{"id": link.source, "relation": link.relation, "target": link.target} for link in links]


def citation_key(record: Record, work: str) -> str:
    """A work without a key is cited by its id, which does not change as the record grows."""
    return record.outlines[work].key or work


def _fields(record: Record, holder: Model, owner: str) -> View:
    view: View = {}
    for key, value in holder.__dict__.items():
        if key in _REFERENCES and value:
            view[key] = (
                local(record, value, owner) if isinstance(value, str) else [local(record, one, owner) for one in value]
            )
        elif key not in _NOT_COPIED:
            view[key] = [_plain(one) for one in value] if isinstance(value, tuple) else value
    return view


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json", exclude_defaults=True) if isinstance(value, Model) else value


def open_findings(record: Record, name: str) -> list[View]:
    faults = [*stale_in(record, name), *(audit_row(record, name) if name.startswith("ROW-") else ())]
    return [
        {"rule": fault.rule, "id": fault.id, "message": fault.message, "cause": fault.cause}
        for fault in filter(Judge(record).reports, faults)
    ]


def _work(record: Record, work: Work) -> View:
    dependencies = dependencies_of(record)
    addresses = {
        f"doi:{work.doi}": work.doi and doi_url(work.doi),
        f"arXiv:{work.arxiv}": work.arxiv and f"https://arxiv.org/abs/{work.arxiv}",
        f"PMID {work.pmid}": work.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{work.pmid}/",
        work.url: is_web_address(work.url) and work.url,
    }
    people = ", ".join(map(str, work.authors or work.editors)) + " (ed.)" * bool(work.editors and not work.authors)
    volume = work.volume + (f"({work.issue})" if work.issue else "")
    source = [f"{work.venue} {volume}".strip(), work.pages, work.publisher, work.published]
    return {
        "people": people,
        "source": ", ".join(filter(None, [*source, work.isbn and f"ISBN {work.isbn}"])),
        "addresses": [{"text": text, "url": url} for text, url in addresses.items() if url],
        "relations": {
            key: [local(record, ref, work.id) for ref in refs] for key in RELATIONS if (refs := getattr(work, key))
        },
        "readings": [
            {"id": note.id, "date": note.date, "depth": note.word, "marks": marks(record, note.id)}
            for note in dependencies.readings.get(work.id, ())
        ],
        "rows": rows_by_work(record).get(work.id, []),
    }
