"""Declaring a luria record in record.yaml, and making its pages fit what is declared."""

import re
from os.path import relpath
from pathlib import Path
from typing import Any

from record.engine.patternchecks import check_patterns
from record.importing.luria.acknowledgements import allow_acknowledged
from record.importing.luria.config import LuriaRecord, texts_in
from record.importing.luria.fields import declare_fields, fill_in_defaults
from record.importing.luria.links import Links, add_undeclared_references
from record.importing.luria.losses import Losses, add_keys_left_behind
from record.importing.luria.names import add_alias, settle_id
from record.importing.luria.patterns import Patterns
from record.importing.luria.prose import Prose
from record.importing.luria.publishing import unpublished
from record.importing.luria.remotes import Remotes
from record.importing.luria.requirements import Requirements
from record.importing.luria.settings import add_losses, add_settings
from record.importing.luria.statuses import split_status_note
from record.importing.pages.page import Page
from record.importing.report import Location, Report
from record.model import ids
from record.model.declarations import is_free_kind_name
from record.model.kinds import WORK
from record.model.relations import relations_by_name
from record.operations.transaction import Transaction
from record.store.portable import relative_path
from record.text.plain import as_list, as_text, listing

_DAY_IN_A_JOURNALS_ID = re.compile(r"-(\d{4})(\d\d)(\d\d)-\d{6}$")


class _Declaring:
    """What is declared moves from each page's front matter to its `declared`."""

    def __init__(self, transaction: Transaction, luria: LuriaRecord, pages: list[Page]) -> None:
        self._transaction = transaction
        self._luria = luria
        self._pages = pages
        self._pages_by_prefix: dict[str, list[Page]] = {prefix: [] for prefix in luria.prefixes}
        for page in pages:
            self._pages_by_prefix[ids.prefix_of(page.given_id)].append(page)
        self._guesses: list[str] = []
        self._losses = Losses()

    def run(self, report: Report) -> None:
        luria = self._luria
        settings_before = self._transaction.record.settings_text
        add_keys_left_behind(luria, self._losses)
        remotes = Remotes(luria, self._losses)
        self._prepare_pages(remotes)

        already_declared = self._transaction.record.settings.kinds
        for prefix, pages in self._pages_by_prefix.items():
            add_undeclared_references(luria, prefix, pages, already_declared)
        links = Links(luria, self._pages_by_prefix, already_declared, self._guesses)
        kinds = {prefix: self._kind(prefix, links) for prefix in luria.prefixes}
        self._add_settings(
            unpublished=unpublished(luria, self._pages_by_prefix),
            mentions_in=self._globs(),
            remotes=remotes.settings(),
            tags=self._tags(),
            kinds={prefix: kind for prefix, kind in kinds.items() if kind},
        )
        # Patterns are checked against the kinds, which must therefore be declared first.
        self._add_patterns(links, kinds)
        self._allow_acknowledged(links)

        location = Location(relative_path(luria.config_path))
        if self._transaction.record.settings_text != settings_before:
            report.add_guesses(location, self._guesses)
        for line in add_losses(self._transaction, self._losses):
            report.add_problem(location, line)

    def _prepare_pages(self, remotes: Remotes) -> None:
        luria = self._luria
        is_whole = len(self._pages) == len(luria.entry_ids)
        aliases = {}
        for page in self._pages:
            page.comes_with_its_record = is_whole
            settle_id(luria, page)
            split_status_note(page)
            if ids.prefix_of(page.given_id) in luria.journals:
                _date_by_its_moment(page)
        for prefix, pages in self._pages_by_prefix.items():
            fill_in_defaults(luria, prefix, pages)
        for page in self._pages:
            if alias := add_alias(luria, page):
                aliases[alias] = page.given_id
        prose = Prose(luria, self._pages, remotes, aliases)
        for page in self._pages:
            prose.rewrite(page)

    def _kind(self, prefix: str, links: Links) -> dict[str, Any]:
        folder = self._luria.kinds[prefix].get("dir")
        if not folder or not self._luria.folder_of(prefix).is_dir():
            self._losses.add(f"schemes.{prefix}.dir", "no such folder was found")
        kind: dict[str, Any] = {}
        if prefix not in ids.BUILT_IN:
            name = prefix.lower()
            kind["name"] = name if is_free_kind_name(name) else f"own-{name}"
            # A menu would otherwise make a title of the name, such as “Adr” or “Own-claim”.
            kind["title"] = prefix
        if title := self._luria.kinds[prefix].get("title"):
            kind["title"] = str(title)
        declared_links = links.declare(prefix)
        pages = self._pages_by_prefix[prefix]
        already_declared = self._transaction.record.settings.kinds
        kind["fields"] = declare_fields(self._luria, prefix, pages, already_declared, self._guesses)
        kind["links"] = declared_links
        for name, spec in self._luria.specs(prefix, "references").items():
            if spec.get("many") is False and name != "paper":
                self._losses.add(f"schemes.{prefix}.references.{name}.many", "a link is a list")
        return {key: value for key, value in kind.items() if value}

    def _tags(self) -> list[str]:
        """Listing tags forbids others, so this is done only if luria does, for some scheme."""
        tags = []
        is_any_closed = False
        for prefix, pages in self._pages_by_prefix.items():
            spec = self._luria.specs(prefix, "fields").get("tags", {})
            tags += self._luria.vocabulary(prefix, "tags")
            if spec.get("vocabulary") and spec.get("closed", True):
                is_any_closed = True
                continue
            for page in pages:
                tags += map(as_text, as_list(page.text.front.get("tags", [])))
        return list(dict.fromkeys(tags)) if is_any_closed else []

    def _globs(self) -> list[str]:
        """`code.globs`, from the root of this record, which must hold the files."""
        root = self._transaction.record.root.resolve()
        globs = []
        for glob in texts_in(self._luria.section("code").get("globs")):
            path = self._luria.root / glob
            if path.is_relative_to(root) and ".." not in path.parts:
                globs.append(Path(relpath(path, root)).as_posix())
            else:
                self._losses.add("code.globs", "these files lie outside the record")
        return globs

    def _add_patterns(self, links: Links, kinds: dict[str, dict[str, Any]]) -> None:
        record = self._transaction.record
        link_names = set(relations_by_name(record.registry))
        patterns = Patterns(self._luria, links, link_names, record.settings.kinds)
        patterns.translate()
        for prefix in self._luria.schemes:
            Requirements(self._luria, prefix, links, patterns).add(kinds[prefix])
        texts = {name: pattern.declaration["match"] for name, pattern in patterns.by_name.items()}
        _, faults = check_patterns(texts | record.settings.pattern_texts, record.registry)

        declarations = {}
        rules = {}
        chains = []
        for name, pattern in patterns.by_name.items():
            if name in faults:
                patterns.refused[pattern.source] = faults[name]
                continue
            declarations[name] = pattern.declaration
            if pattern.source.startswith("chains."):
                chains.append(name)
            # A pattern that the record has already keeps the level that it was given here.
            if pattern.is_an_error and name not in record.settings.patterns:
                rules[name] = "error"
        self._add_settings(patterns=declarations, rules=rules)
        if chains:
            self._guesses.append(f"each chain is a pattern whose page is a tree: {listing(chains)}")
        for source, fault in patterns.refused.items():
            self._losses.add(source, f"no pattern can say this ({fault})")
        self._add_levels_left_behind()

    def _add_levels_left_behind(self) -> None:
        for key in ("fail_on", "mute"):
            for name in texts_in(self._luria.section("lint").get(key)):
                if name not in self._luria.section("patterns"):
                    reason = f"these checks under lint.{key} are luria's own"
                    self._losses.add(name, reason)

    def _add_settings(self, **settings: Any) -> None:
        for setting in add_settings(self._transaction, settings):
            self._losses.add(
                setting, "record.yaml differs, and is yours to change; to follow luria, write"
            )

    def _allow_acknowledged(self, links: Links) -> None:
        record = self._transaction.record
        prefixes = record.registry.prefixes
        known_ids = set(record.names)
        retired = set()
        for page in self._pages:
            known_ids.update(page.all_ids(prefixes))
            kind = record.settings.kinds.get(ids.prefix_of(page.given_id))
            status = kind.own_fields.get("status") if kind else None
            if status and as_text(page.declared.get("status")).lower() in status.retired:
                retired.add(page.given_id)
        for page in self._pages:
            sources: set[str] = set()
            if page.given_id not in retired:
                sources.update(links.dependencies.get(page.given_id, ()))
                if page.text.claims or page.text.passages_by_row:
                    sources.update(page.ids_under("paper", WORK.prefix))
            allow_acknowledged(page, sources & retired, known_ids, prefixes)


def declare_luria_record(
    transaction: Transaction, luria: LuriaRecord, all_pages: list[Page], report: Report
) -> None:
    """Nothing is declared if none of the pages belongs to this luria record."""
    pages = [page for page in all_pages if Path(page.path).resolve() in luria.entry_ids]
    if pages:
        _Declaring(transaction, luria, pages).run(report)


def _date_by_its_moment(page: Page) -> None:
    """A journal's entry is filed under the moment that its `created` gives, to the second."""
    front = page.text.front
    if created := as_text(front.pop("created", "")):
        front.setdefault("date", created[: len("2026-01-01")])
    elif day := _DAY_IN_A_JOURNALS_ID.search(page.given_id):
        front.setdefault("date", day.expand(r"\1-\2-\3"))
