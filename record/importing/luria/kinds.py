"""Declaring a luria record in record.yaml: a kind for each scheme, its tags, and its remotes."""

import re
from pathlib import Path
from typing import Any

from record.importing.luria.config import LuriaRecord, as_mapping
from record.importing.luria.fields import declare_fields
from record.importing.luria.links import Links
from record.importing.luria.settings import add_settings
from record.importing.pages.page import Page
from record.importing.report import Location, Report
from record.model import ids
from record.model.declarations import is_free_kind_name
from record.model.errors import RecordError
from record.model.kinds import ROW
from record.operations.transaction import Transaction
from record.store.portable import relative_path
from record.text.plain import listing

_VALID_PREFIX = re.compile("[A-Z]{1,20}")


def declare_luria_record(
    transaction: Transaction, luria: LuriaRecord, all_pages: list[Page], report: Report
) -> None:
    """Declares what the luria record's entries need, and reports what was guessed.

    The values of the declared fields and links move from each page's front matter to its
    `declared`. Nothing is declared if none of the pages belongs to this luria record.
    """
    entry_files = set(luria.entry_ids)
    pages = [
        page for page in all_pages if page.given_id and Path(page.path).resolve() in entry_files
    ]
    if not pages:
        return
    _check_prefixes(luria)

    guesses: list[str] = []
    kinds = _declare_kinds(luria, pages, guesses)
    add_settings(transaction, {"remotes": _remotes(luria), "tags": _tags(luria), "kinds": kinds})
    left_behind = [*luria.section("journals"), *luria.section("fragments")]
    if left_behind:
        guesses.append(f"{listing(left_behind)} hold no entries with ids, and are not imported")
    location = Location(relative_path(luria.config_path))
    report.add_guesses(location, guesses)


def _check_prefixes(luria: LuriaRecord) -> None:
    for prefix in luria.schemes:
        if prefix == ROW.prefix or not _VALID_PREFIX.fullmatch(prefix):
            raise RecordError(
                f"{luria.config_path}: the scheme {prefix} cannot be a kind here; "
                "rename it there first"
            )


def _declare_kinds(luria: LuriaRecord, pages: list[Page], guesses: list[str]) -> dict[str, Any]:
    pages_by_prefix = {}
    for prefix in luria.schemes:
        pages_by_prefix[prefix] = [page for page in pages if page.given_id.startswith(f"{prefix}-")]
    links = Links(luria, pages_by_prefix, guesses)

    kinds = {}
    for prefix, scheme in luria.schemes.items():
        kind: dict[str, Any] = {}
        if prefix not in ids.BUILT_IN:
            kind["name"] = _kind_name(prefix)
        declared_links = links.declare(prefix)
        if declared_fields := declare_fields(luria, prefix, pages_by_prefix[prefix]):
            kind["fields"] = declared_fields
        if declared_links:
            kind["links"] = declared_links
        if kind:
            kinds[prefix] = kind
        if "name" in kind and scheme.get("title"):
            guesses.append(f"{prefix} ({scheme['title']}) is declared as the kind {kind['name']}")
    return kinds


def _kind_name(prefix: str) -> str:
    name = prefix.lower()
    if is_free_kind_name(name):
        return name
    return f"own-{name}"


def _tags(luria: LuriaRecord) -> list[str]:
    """The tags of every scheme. Listing tags forbids others, so this is done only if luria does."""
    if not any(_has_closed_tags(luria, prefix) for prefix in luria.schemes):
        return []
    tags = []
    for prefix in luria.schemes:
        tags += luria.vocabulary(prefix, "tags")
    return list(dict.fromkeys(tags))


def _has_closed_tags(luria: LuriaRecord, prefix: str) -> bool:
    spec = luria.field_specs(prefix).get("tags", {})
    return spec.get("closed") is True


def _remotes(luria: LuriaRecord) -> dict[str, str]:
    """The address of the entries of each other record, by its prefix."""
    remotes = {}
    for name, value in luria.section("remotes").items():
        remote = as_mapping(value)
        prefix = name.upper()
        # A remote with a `uid`, such as DOI, has identifiers that are not ids.
        if "uid" in remote or not name.isalnum():
            continue
        if prefix in ids.BUILT_IN or prefix in luria.schemes:
            continue
        if address := _remote_address(remote):
            remotes[prefix] = address
    return remotes


def _remote_address(remote: dict[str, Any]) -> str:
    if remote.get("url"):
        return str(remote["url"]).replace("{code}", "{id}")
    if "repo" not in remote:
        return ""
    branch = remote.get("ref", "main")
    folder = remote.get("dir", "record/decisions.d")
    return f"https://github.com/{remote['repo']}/blob/{branch}/{folder}/{{id}}.md"
