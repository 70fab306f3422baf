"""Filing entries from outside: knowing a work again, filling what is empty, and never overwriting."""

import hashlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from anyascii import anyascii

from record.formats.citation import ORDER, Fields, usual_key
from record.formats.versions import (
    OF_ONE_VERSION,
    is_preprint,
    is_published_version,
    once_published,
)
from record.model import ids
from record.model.dates import wholly_later
from record.model.entries import Entry, Work
from record.model.findings import with_command
from record.model.identifiers import identities
from record.model.kinds import NOTE, WORK
from record.model.outline import WorkOutline
from record.model.outlining import work_facts
from record.operations.numbers import Numbers
from record.operations.skeletons import schema_line
from record.operations.transaction import Transaction
from record.syntax import emit
from record.text.plain import words

_IN_A_KEY = ("title", "authors", "editors", "published")
_NOT_FILLED = ("id", "date", "origin", "status", "corrections")


def fingerprint(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:12]


def source_of_origin(origin: str) -> str:
    """Without the marks of the values."""
    return "-".join(origin.split("-")[:2])


def work_outline(fields: Fields) -> WorkOutline:
    named = {
        key: fields[key]
        for key in ("title", "authors", "editors", "published", "doi", "arxiv", "pmid", "key")
        if key in fields
    }
    return work_facts(Work.read({"id": "LIT-0", **named}))


def slug_id(key: str) -> str:
    """The id of the placeholder that stands for a citation key until its work is imported."""
    slug = "".join(words(anyascii(key)))[:60]
    return f"LIT-{'key' * (not re.search('[a-z]', slug))}{slug}"


class Filing:
    def __init__(self, work: Transaction) -> None:
        self.work, self.record, self.today = work, work.record, work.date
        self.numbers = Numbers(self.record)
        # Entries to write, and empty fields to fill in those that exist.
        self.new: dict[str, Fields] = {}
        self.fills: dict[str, Fields] = defaultdict(dict)
        # What the sources of entries now say, where that has changed.
        self.updates: dict[str, Fields] = {}
        self.works: dict[str, WorkOutline] = {}
        self.keys: dict[str, str] = {}
        self.origins = {
            source_of_origin(one.origin): one.id
            for one in self.record.outlines.values()
            if one.origin
        }
        self.aliases: dict[str, str] = {}
        # Keys that the input holds, which a made-up key must leave free.
        self.reserved: set[str] = set()
        self._by_sign: dict[str, list[str]] = defaultdict(list)
        for outline in self.record.works():
            self._index(outline.id, outline)

    def resolve(self, name: str) -> str | None:
        return self.aliases.get(name) or (name if name in self.new else self.record.resolve(name))

    def is_vacant(self, name: str) -> bool:
        """Whether nothing but a placeholder holds this id."""
        if name in self.new or name in self.aliases:
            return self.new.get(name, {}).get("draft", False) is True
        outline = self.record.names.get(name)
        return not outline or (
            outline.draft and not outline.damaged and self.record.entry(outline.id).is_placeholder
        )

    def placeholder(self, name: str) -> str:
        """The present id of an entry, which is made if there is none."""
        if not self.resolve(name):
            self.add({"id": name, "draft": True})
        return self.resolve(name) or name

    def match(self, fields: Fields, outline: WorkOutline | None = None) -> str | None:
        """The held work that this is. Two different DOIs or arXiv ids are never one work."""
        wanted = outline or work_outline(fields)
        for name in (name for sign in _signs(wanted) for name in self._by_sign.get(sign, ())):
            mine, theirs = (
                dict(key.rpartition(" ")[::2] for key in identities(one.doi, one.arxiv))
                for one in (wanted, self.works[name])
            )
            if (mine.get("DOI") and mine["DOI"] == theirs.get("DOI")) or all(
                theirs.get(kind, value) == value for kind, value in mine.items()
            ):
                return name
        return self.origins.get(_origin(wanted))

    def file_work(self, fields: Fields, name: str = "") -> tuple[str, bool, str]:
        """Returns the id, whether the work is new, and any remark on its key. With a name, it is new."""
        outline, remark = work_outline(fields), ""
        key, held = fields.get("key", ""), None if name else self.match(fields, outline)
        if held:
            self.fill(held, fields)
            self._keep_other_key(held, fields)
            kept = self.works[held].key
            remarks = [f"{key} is {held}, which keeps its key {kept}"] * bool(
                key and kept and key != kept
            )
            if _appeared_earlier(self._held(held), fields):
                cure = f'record correct {held}.published --now {fields["published"]} --kind update --why "Its preprint."'
                remarks.append(
                    with_command(
                        f"{held} first appeared in {fields['published']}, as a preprint", cure
                    )
                )
            return held, False, ". ".join(remarks)
        waiting = slug_id(key) if key else ""
        name = name or (
            waiting
            if waiting and self.resolve(waiting) and self.is_vacant(waiting)
            else self.numbers.next(WORK)
        )
        if not key or key.lower() in self.keys:
            outline.key = self._free_key(
                key
                or usual_key(
                    Work.read(
                        {"id": name, **{one: fields[one] for one in _IN_A_KEY if one in fields}}
                    )
                )
            )
            remark = (
                f"the key {key} is already {self.keys[key.lower()]}'s, so {name} has {outline.key}"
                if key
                else ""
            )
        self.add(
            {
                "date": self.today,
                "origin": _origin(outline),
                **fields,
                "id": name,
                "key": outline.key,
            }
        )
        self._index(name, outline)
        return name, True, remark

    def _keep_other_key(self, name: str, fields: Fields) -> None:
        """A paper may cite the work by this key."""
        if name not in self.new and self.record.outlines[name].damaged:
            return
        target, entry = (
            self.new.get(name) or self.fills[name],
            None if name in self.new else self.record.get(Work, name),
        )
        if (key := fields.get("key", "")) and key.lower() not in self.keys:
            self.keys[key.lower()] = name
            target.setdefault("other_keys", list(entry.other_keys) if entry else []).append(key)

    def add(self, fields: Fields) -> None:
        name = fields["id"]
        self.new[name] = fields
        self.numbers.taken.update((name, *fields.get("aliases", ())))
        self.aliases |= dict.fromkeys(fields.get("aliases", ()), name)
        self.origins.setdefault(source_of_origin(fields.get("origin", "")), name)

    def add_alias(self, held: str, alias: str) -> None:
        self.aliases[alias] = held
        self.fills[held].setdefault("aliases", list(self.record.outlines[held].aliases)).append(
            alias
        )

    def fill(self, name: str, fields: Fields) -> list[str]:
        """Returns the fields that were empty."""
        target = self.new.get(name) or self.fills[name]
        if name not in self.new and self.record.outlines[name].damaged:
            return []
        entry = None if name in self.new else self.record.entry(name)
        corrected = (
            {correction.target.lower() for correction in entry.corrections} if entry else set()
        )
        filled, fields = (
            self._with_one_version(name, fields, corrected) if WORK.names(name) else ([], fields)
        )
        for key, value in fields.items():
            present = (entry.value(key) if entry and key in entry.fields() else None) or {}
            if (
                key in _NOT_FILLED
                or key in corrected
                or not value
                or (key == "key" and value.lower() in self.keys)
            ):
                continue
            if isinstance(value, dict):
                taken = set(map(ids.heading_slug, present))
                target[key] = {
                    one: text for one, text in value.items() if ids.heading_slug(one) not in taken
                } | target.get(key, {})
            elif not present and not target.get(key):
                target[key] = value
                filled.append(key)
        if filled and name in self.works:
            self._index(
                name,
                work_outline((entry.model_dump(exclude_defaults=True) if entry else {}) | target),
            )
        return filled

    def _with_one_version(
        self, name: str, fields: Fields, corrected: set[str]
    ) -> tuple[list[str], Fields]:
        """Makes a preprint its published version. Returns the fields that this changed, and those left to fill."""
        target, held = self.new.get(name) or self.fills[name], self._held(name)
        if changes := once_published(held, fields) if corrected.isdisjoint(OF_ONE_VERSION) else {}:
            extra = fields.get("extra", {}) | changes.pop("extra", {})
            # None takes a value out of its file.
            target |= {key: value or None for key, value in changes.items()}
            return list(changes), {
                key: fields[key] for key in fields if key not in OF_ONE_VERSION
            } | {"extra": extra}
        are_two_versions = any(
            is_preprint(one) and is_published_version(other)
            for one, other in ((held, fields), (fields, held))
        )
        if name in self.new and _appeared_earlier(held, fields):
            target |= {
                "published": fields["published"],
                "venue_date": held.get("venue_date") or held["published"],
            }
        left_out = (
            OF_ONE_VERSION if are_two_versions else ("venue_date",) if held.get("venue") else ()
        )
        return [], {key: value for key, value in fields.items() if key not in left_out}

    def _held(self, name: str) -> Fields:
        """With what has been filled so far."""
        entry = {} if name in self.new else self.record.entry(name).__dict__
        return {
            key: value
            for key, value in (entry | (self.new.get(name) or self.fills[name])).items()
            if value
        }

    def stage(self) -> dict[str, str]:
        """Hand it all to the transaction. Returns the entry that each path holds."""
        paths = {}
        # What is pointed at goes first, so that the record resolves if the writing is stopped.
        for name in sorted(
            self.new, key=lambda name: ("draft" not in self.new[name], NOTE.names(name))
        ):
            fields = self.new[name]
            fields = fields if fields.keys() <= {"id", "draft"} else self.work.signature | fields
            last = {key: fields[key] for key in ("origin", "extra") if key in fields}
            ordered = {
                key: fields[key]
                for key in ("id", "date", "by", *ORDER, *fields)
                if key in fields and key not in last
            } | last
            text = schema_line(
                self.record.root, self.record.registry.entry_kind(name)
            ) + emit.document(ordered)
            vacant = next(
                (
                    self.record.by_id[one]
                    for one in (name, *fields.get("aliases", ()))
                    if one in self.record.by_id
                ),
                None,
            )
            paths[
                self.work.replace(vacant, text.encode())
                if vacant
                else self.work.create(name, text.encode())
            ] = name
        for name, fields in self.fills.items():
            for path, value in _settings(fields, self.record.entry(name)):
                if path[0] in self.record.registry.model_of(name).item_models():
                    value = [
                        {"id": item["id"], "date": self.today, **self.work.signature, **item}
                        for item in value
                    ]
                self.work.edit(name).remove(path) if value is None else self.work.edit(name).set(
                    path, value
                )
                paths[self.record.by_id[name].path] = name
        return paths

    def _index(self, name: str, outline: WorkOutline) -> None:
        self.works[name] = outline
        for key in (outline.key, *outline.other_keys):
            self.keys.setdefault(key.lower(), name)
        for sign in _signs(outline):
            self._by_sign[sign].append(name)

    def _free_key(self, stem: str) -> str:
        endings = itertools.chain(
            ["", *"abcdefghijklmnopqrstuvwxyz"], map("-{}".format, itertools.count(27))
        )
        return next(
            key
            for end in endings
            if (key := stem + end).lower() not in self.keys and key.lower() not in self.reserved
        )


def _appeared_earlier(held: Fields, offered: Fields) -> bool:
    dates = held.get("published", ""), offered.get("published", "")
    return (
        is_published_version(held) and is_preprint(offered) and all(dates) and wholly_later(*dates)
    )


def _signs(work: WorkOutline) -> list[str]:
    by_title = (
        [f"{work.title_key} {work.first_author} {work.published[:4]}"] if work.title_key else []
    )
    return [*identities(work.doi, work.arxiv), *[f"PMID {work.pmid}"] * bool(work.pmid), *by_title]


def _origin(work: WorkOutline) -> str:
    return fingerprint(
        work.title_key or work.title,
        work.first_author,
        work.published[:4],
        *identities(work.doi, work.arxiv),
    )


def _settings(fields: Fields, entry: Entry) -> Iterator[tuple[list[str], Any]]:
    for key, value in fields.items():
        if isinstance(value, dict) and entry.value(key):
            yield from (([key, inner], one) for inner, one in value.items())
        elif value or value is None:
            yield [key], value
