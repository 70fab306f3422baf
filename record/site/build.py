"""Building the site, making again only what has changed."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from record.history.past import as_of
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.model.text import count
from record.render.documents import formula_remarks
from record.render.templates import BUILT_IN, CUSTOM_STYLE
from record.rules.run import findings
from record.site.addresses import address_units
from record.site.entries import entry_units
from record.site.folder import Folder
from record.site.indexes import index_units
from record.site.pages import Files, Pages, Unit, digest
from record.site.privacy import shown_entries, without_the_words_of_drafts
from record.site.search import Shards
from record.syntax.decoding import read_text
from record.workspace.cache import code_stamp
from record.workspace.parallel import in_parallel
from record.workspace.snapshot import Snapshot
from record.workspace.writing import lock_on

_ASSETS = {
    "style.css": ("style.css", "site/site.css", CUSTOM_STYLE),
    "site.js": tuple(f"site/{name}.js" for name in ("dom", "shards", "tables", "graph", "preview", "search")),
}
# Of a unit: the digest of what it depends on, its files with their marks, and its remarks.
Result = tuple[str, dict[str, str], list[str]]
Made = dict[str, Result]


class Built(NamedTuple):
    files: int
    written: int
    removed: int
    remarks: list[str]
    drafts_left_out: Sequence[str] = ()


def build(
    present: Snapshot, target: Path, *, day: str | None, drafts: bool, progress: Callable[[int, int], None]
) -> Built:
    if errors := [one for one in findings(present) if one.severity == "error"]:
        lines = "".join(
            f"\n{one.path}:{one.line}:{one.column}: error[{one.rule}]: {one.message}" for one in errors[:50]
        )
        raise RecordError(f"the site is left as it was, since the record has {count(len(errors), 'error')}:{lines}")
    hidden = [] if drafts else [name for name, one in present.outlines.items() if one.draft and one.date]
    present = present if drafts else without_the_words_of_drafts(present)
    judged = as_of(present, day) if day else present
    pages = Pages(judged if drafts else shown_entries(judged))
    with lock_on(target.resolve()):
        folder = Folder(target)
        try:
            built = _build(pages, judged, folder, progress)
            return built._replace(remarks=[*built.remarks, *pages.templates.remarks()], drafts_left_out=hidden)
        finally:
            folder.discard()


def _build(pages: Pages, judged: Snapshot, folder: Folder, progress: Callable[[int, int], None]) -> Built:
    record, stamp = pages.record, _stamp(pages.record)
    kept = f"site-{digest(folder.path.resolve())}.json"
    before, made = record.cache.read(kept, Made) or {}, Made()
    shards = Shards(record)

    def make(share: Sequence[tuple[str, Unit]]) -> list[tuple[str, Result]]:
        results = []
        for done, (key, unit) in enumerate(share):
            progress(done * len(due) // len(share), len(due))
            states = {name: folder.stage(name, text) for name, text in unit.make().items()}
            results.append((unit.name, (key, states, formula_remarks(pages.writer))))
            pages.writer.failed_formulas.clear()
        return results

    states: dict[str, str] = {}
    # The filters are cut from the shards, and so come after them.
    first = itertools.chain(
        _assets(pages), address_units(pages), entry_units(pages), index_units(pages, judged), shards.units()
    )
    for units in (first, [shards.filters(folder.first_line)]):
        due = []
        for unit in units:
            key, last = digest((stamp, unit.depends_on)), before.get(unit.name)
            if last and last[0] == key and all(folder.marks.get(name) == mark for name, mark in last[1].items()):
                made[unit.name] = last
            else:
                due.append((key, unit))
        for name, result in in_parallel(make, due, list[tuple[str, Result]], least=30):
            made[name] = result
            states |= result[1]
    progress(1, 1)
    wanted = {name for _, files, _ in made.values() for name in files}
    written, removed = folder.finish(states, wanted)
    for _, files, _ in made.values():
        files.update({name: folder.marks[name] for name in files})
    if states or made.keys() != before.keys():
        record.cache.write(kept, made)
    return Built(len(wanted), written, removed, sorted({one for _, _, remarks in made.values() for one in remarks}))


def _stamp(record: Snapshot) -> str:
    """What every page depends on."""
    aliases = sorted((alias, outline.id) for outline in record.outlines.values() for alias in outline.aliases)
    code = code_stamp("views", "render", "site", "history", "formats", BUILT_IN, record.root / "templates")
    return digest((code, record.cache.stamp, record.settings, record.as_of, aliases))


def _assets(pages: Pages) -> Iterator[Unit]:
    def joined() -> Files:
        paths = {name: filter(None, map(pages.templates.find, sources)) for name, sources in _ASSETS.items()}
        return {name: "\n".join(read_text(path, ENTRY_BYTES) for path in found) for name, found in paths.items()}

    yield Unit("assets", "", joined)
