"""A luria record's configuration, as the declarations and fields that hold the same."""

import graphlib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from record.importing.page import TAKEN_BY_A_WORK, TAKEN_BY_ANY, Page
from record.model import ids
from record.model.declarations import base_model, is_free_kind_name
from record.model.errors import RecordError
from record.model.kinds import NOTE, ROW, WORK
from record.model.limits import IMPORT_BYTES
from record.model.vocabulary import STATUSES
from record.syntax.decoding import UnreadableError, read_text
from record.text.plain import as_list, as_text, listing

_NAMES = ("luria.yaml", "luria.toml")
_FOLDERS_ABOVE = 3
# luria does not say which links are dependencies, but these names do.
_DEPENDING = frozenset(
    (
        "source",
        "sources",
        "grounds",
        "depends_on",
        "premises",
        "based_on",
        "evidence",
        "requires",
        "assumes",
        "derived_from",
        "supported_by",
        "integrates",
    )
)
_RETIRING = ("rejected", "superseded", "withdrawn", "retracted", "refuted")
_LONGEST_TEXT = 80


class Reference(NamedTuple):
    to: list[str]
    converse: str
    is_derived: bool
    is_required: bool


@dataclass
class Luria:
    path: Path
    config: dict[str, Any]
    # What to declare in record.yaml.
    settings: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @property
    def schemes(self) -> dict[str, dict[str, Any]]:
        return {
            prefix.upper(): _mapping(one)
            for prefix, one in _mapping(self.config.get("schemes")).items()
        }

    def entry_files(self) -> Iterator[Path]:
        for prefix, scheme in self.schemes.items():
            folder = self.path.parent / str(scheme.get("dir", ""))
            yield from sorted(
                one for one in folder.glob("*.md") if one.name.upper().startswith(f"{prefix}-")
            )

    def references(self, prefix: str) -> dict[str, Reference]:
        found = {
            name.lower(): Reference(
                [str(one).upper() for one in as_list(spec.get("scheme") or [])],
                str(spec.get("converse") or "").lower(),
                spec.get("derived") is True,
                spec.get("required", True) is True,
            )
            for name, given in _mapping(self.schemes.get(prefix, {}).get("references")).items()
            if (spec := _mapping(given))
        }
        if prefix in (WORK.prefix, NOTE.prefix):
            # A record says it on the newer entry.
            found["supersedes"] = Reference([prefix], "superseded_by", False, False)
            found["superseded_by"] = Reference([prefix], "supersedes", True, False)
        return found

    def vocabulary(self, prefix: str, name: str) -> list[str]:
        """The older configuration keeps each in a file beside the entries."""
        scheme = self.schemes[prefix]
        called = _mapping(_mapping(scheme.get("fields")).get(name)).get("vocabulary")
        called = str(called or {"status": "statuses", "tags": "tags"}.get(name, ""))
        table, beside = (
            _mapping(self.config.get("vocabularies")).get(called),
            self.path.parent / str(scheme.get("dir", "")) / f"{called}.yaml",
        )
        table = _mapping(table or (_read(beside) if called and beside.is_file() else None))
        return [str(term) for term in _mapping(table.get("terms")) or table]


def luria_around(path: Path) -> Luria | None:
    """The luria record that this folder is, or that it lies in."""
    for folder in [path.resolve(), *path.resolve().parents][: _FOLDERS_ABOVE + 1]:
        for file in (folder / name for name in _NAMES if (folder / name).is_file()):
            config = _mapping(_read(file))
            return Luria(file, _mapping(config.get("luria")) or config)
    return None


def declare(luria: Luria, pages: list[Page]) -> None:
    """Fills `luria.settings`, and moves each page's declared values from its front matter to `own`."""
    by_prefix = {
        prefix: [page for page in pages if page.given.startswith(f"{prefix}-")]
        for prefix in luria.schemes
    }
    if unusable := [
        prefix
        for prefix in by_prefix
        if prefix == ROW.prefix or not re.fullmatch("[A-Z]{1,20}", prefix)
    ]:
        raise RecordError(
            f"{luria.path}: the scheme {unusable[0]} cannot be a kind here; rename it there first"
        )
    links, kinds = _Links(luria, by_prefix), {}
    for prefix, own in by_prefix.items():
        title = str(luria.schemes[prefix].get("title") or "")
        name = next(
            one for one in (prefix.lower(), f"own-{prefix.lower()}") if is_free_kind_name(one)
        )
        kind = {
            "name": name * (prefix not in ids.BUILT_IN),
            "links": links.declared(prefix),
            "fields": _fields(luria, prefix, own),
        }
        kinds[prefix] = {key: kind[key] for key in ("name", "fields", "links") if kind[key]}
        luria.remarks += [f"{prefix} ({title}) is declared as the kind {name}"] * bool(
            title and kind["name"]
        )
    closed = (
        one
        for one in by_prefix
        if _mapping(_mapping(luria.schemes[one].get("fields")).get("tags")).get("closed") is True
    )
    tags = (
        [tag for prefix in by_prefix for tag in luria.vocabulary(prefix, "tags")]
        if any(closed)
        else []
    )
    luria.settings = {
        "remotes": dict(_remotes(luria)),
        "tags": list(dict.fromkeys(tags)),
        "kinds": {k: v for k, v in kinds.items() if v},
    }
    if others := [
        *_mapping(luria.config.get("journals")),
        *_mapping(luria.config.get("fragments")),
    ]:
        luria.remarks.append(f"{listing(others)} hold no entries with ids, and are not imported")


class _Links:
    """Each link is stored at one end, with all that either end says of it."""

    def __init__(self, luria: Luria, pages: dict[str, list[Page]]) -> None:
        self.luria, self.pages, self.prefixes = (
            luria,
            pages,
            tuple(dict.fromkeys([*ids.BUILT_IN, *pages])),
        )
        self.held: dict[tuple[str, str], list[str]] = {}
        self.depending: dict[str, set[str]] = {}
        names = {
            one: page.given
            for own in pages.values()
            for page in own
            for one in page.names(self.prefixes)
        }
        for prefix, own in pages.items():
            for name, reference in luria.references(prefix).items():
                for page in own:
                    self._take(page, name, reference, names)

    def declared(self, prefix: str) -> dict[str, Any]:
        found, model = {}, base_model(prefix)
        for name, reference in self.luria.references(prefix).items():
            refs = {
                page.given: self.held.get((page.given, name), []) for page in self.pages[prefix]
            }
            if self._is_worked_out(name, reference) or (prefix, name) == (NOTE.prefix, "paper"):
                continue
            link, targets = (
                model.link_fields().get(name),
                {ref for named in refs.values() for ref in named},
            )
            depends = (name in _DEPENDING or name == "rests_on") and self._may_depend(
                prefix, name, refs
            )
            is_built_in = (
                link
                and link.depends == depends
                and (not link.to or all(map(model.KIND.names, targets)))
            )
            key = name if is_built_in else _free_key(prefix, name)
            for page in (one for one in self.pages[prefix] if refs[one.given]):
                page.own[key] = list(dict.fromkeys(refs[page.given]))
            if not is_built_in:
                to = [
                    one
                    for one in dict.fromkeys([*reference.to, *map(ids.prefix_of, sorted(targets))])
                    if one in self.prefixes
                ]
                is_required = (
                    reference.is_required and prefix not in ids.BUILT_IN and all(refs.values())
                )
                converse = (
                    key if reference.converse == name else re.sub(r"\W", "_", reference.converse)
                )
                settings = {
                    "to": to,
                    "required": is_required,
                    "depends": depends and converse != key,
                    "converse": converse,
                }
                found[key] = {one: value for one, value in settings.items() if value}
        return found

    def _take(self, page: Page, name: str, reference: Reference, names: dict[str, str]) -> None:
        typed = [as_text(one).strip("[] ") for one in as_list(page.text.front.get(name, []))]
        refs = [ids.entry_id(one, self.prefixes, remote=True) or "" for one in typed]
        refs = [names.get(ref, ref) for ref in refs]
        if not all(refs) or name == "paper":
            return
        if not self._is_worked_out(name, reference):
            self.held.setdefault((page.given, name), []).extend(
                ref for ref in refs if ref != page.given
            )
        elif all(
            ref in names and reference.converse in self.luria.references(ids.prefix_of(ref))
            for ref in refs
        ):
            for ref in refs:
                self.held.setdefault((ref, reference.converse), []).append(page.given)
        else:
            # Its other end is not here to hold it, so it stays under `extra`.
            return
        page.take(name)

    def _is_worked_out(self, name: str, reference: Reference) -> bool:
        """Where luria stores both ends, the passive one is the converse."""
        others = [
            one for to in reference.to if (one := self.luria.references(to).get(reference.converse))
        ]
        if reference.converse == name or not others or any(one.is_derived for one in others):
            return False
        return reference.is_derived or (name.endswith("_by"), name) > (
            reference.converse.endswith("_by"),
            reference.converse,
        )

    def _may_depend(self, prefix: str, name: str, refs: dict[str, list[str]]) -> bool:
        trial = self.depending | {
            one: self.depending.get(one, set()).union(named) for one, named in refs.items()
        }
        try:
            graphlib.TopologicalSorter(trial).prepare()
        except graphlib.CycleError as error:
            circle = " → ".join(error.args[1])
            self.luria.remarks.append(
                f"{prefix}.{name} is not taken as a dependency, since it goes in a circle: {circle}"
            )
            return False
        self.depending = trial
        self.luria.remarks.append(
            f"{prefix}.{name} is taken as a dependency, since its name says so"
        )
        return True


def _fields(luria: Luria, prefix: str, pages: list[Page]) -> dict[str, Any]:
    """Those that luria declares, and any other key that holds only text, such as `keywords`."""
    scheme, found = luria.schemes[prefix], {}
    specs = {name.lower(): _mapping(one) for name, one in _mapping(scheme.get("fields")).items()}
    taken = {
        *TAKEN_BY_ANY,
        *luria.references(prefix),
        *(TAKEN_BY_A_WORK if prefix == WORK.prefix else ()),
    }
    for name in dict.fromkeys(
        one
        for one in (*specs, *(key for page in pages for key in page.text.front))
        if one not in taken
    ):
        holding = {page.given: page.text.front[name] for page in pages if name in page.text.front}
        texts = [one for value in holding.values() for one in as_list(value)]
        if not all(isinstance(one, str) for one in texts) or (
            name == "title" and prefix == NOTE.prefix
        ):
            continue
        vocabulary = luria.vocabulary(prefix, name)
        values = (
            list(dict.fromkeys(one.strip().lower() for one in (*vocabulary, *texts)))
            if vocabulary or name == "status"
            else []
        )
        is_status, key = (
            (prefix, name) == (WORK.prefix, "status"),
            name if (prefix, name) == (WORK.prefix, "status") else _free_key(prefix, name),
        )
        retiring = (
            (str(scheme.get("retires_on", "")).lower(), *_RETIRING)
            if prefix not in ids.BUILT_IN
            else ("rejected",)
        )
        declared = {
            "type": "prose"
            * (not values and any(len(one) > _LONGEST_TEXT or "](" in one for one in texts)),
            "values": [one for one in values if not (is_status and one in STATUSES)],
            "retired": [one for one in values if name == "status" and one in retiring],
            "many": not is_status
            and (
                specs.get(name, {}).get("many") is True
                or any(isinstance(one, list) for one in holding.values())
            ),
            "required": prefix not in ids.BUILT_IN
            and specs.get(name, {}).get("required") is True
            and len(holding) == len(pages),
        }
        found[key] = {one: value for one, value in declared.items() if value} or {"type": "text"}
        for page in (one for one in pages if one.given in holding):
            page.own[key] = page.text.front[name] if name == "status" else page.take(name)
    return found


def _free_key(prefix: str, name: str) -> str:
    key = re.sub("[^a-z0-9]+", "_", name).strip("_")
    return f"luria_{key}" if key in base_model(prefix).fields() or not key[:1].isalpha() else key


def _remotes(luria: Luria) -> Iterator[tuple[str, str]]:
    """Not those such as DOI, whose identifiers are no ids."""
    for prefix, given in _mapping(luria.config.get("remotes")).items():
        remote = _mapping(given)
        place = f"{remote.get('ref', 'main')}/{remote.get('dir', 'record/decisions.d')}"
        in_repository = f"https://github.com/{remote.get('repo')}/blob/{place}"
        address = str(remote.get("url") or "").replace(
            "{code}", "{id}"
        ) or f"{in_repository}/{{id}}.md" * ("repo" in remote)
        if (
            address
            and "uid" not in remote
            and prefix.isalnum()
            and prefix.upper() not in (*ids.BUILT_IN, *luria.schemes)
        ):
            yield prefix.upper(), address


def _read(path: Path) -> Any:
    try:
        text = read_text(path, IMPORT_BYTES)
        return tomllib.loads(text) if path.suffix == ".toml" else yaml.load(text, yaml.CSafeLoader)
    except (UnreadableError, tomllib.TOMLDecodeError, yaml.YAMLError) as error:
        raise RecordError(f"{path} cannot be read: {' '.join(str(error).split())}") from None


def _mapping(value: Any) -> dict[str, Any]:
    return {str(key): one for key, one in value.items()} if isinstance(value, dict) else {}
