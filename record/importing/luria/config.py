"""Finding a luria record, and reading its configuration."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from record.model import ids
from record.model.errors import RecordError
from record.model.kinds import NOTE, WORK
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text
from record.text.plain import as_list, collapse

_CONFIG_NAMES = ("luria.yaml", "luria.toml")
# The configuration is looked for in an imported folder, and in this many folders above it.
_FOLDERS_ABOVE = 3
# The vocabulary of a field whose scheme does not name one.
_USUAL_VOCABULARIES = {"status": "statuses", "tags": "tags"}


class Reference(NamedTuple):
    """A kind of link, as luria declares it."""

    # The prefixes of the schemes that it may point to.
    targets: list[str]
    # The name of the same link, seen from its other end.
    converse: str
    # Whether luria works it out from its converse.
    is_derived: bool = False
    is_required: bool = False


@dataclass
class LuriaRecord:
    config_path: Path
    config: dict[str, Any]

    @cached_property
    def schemes(self) -> dict[str, dict[str, Any]]:
        """Each scheme's configuration, by its prefix in upper case."""
        schemes = self.section("schemes")
        return {prefix.upper(): as_mapping(scheme) for prefix, scheme in schemes.items()}

    @cached_property
    def prefixes(self) -> list[str]:
        return [prefix for prefix in self.schemes if prefix.isalpha()]

    @cached_property
    def entry_ids(self) -> dict[Path, str]:
        """The id of the entry in each file, by the file's resolved path."""
        entry_ids = {}
        for prefix in self.schemes:
            for file in sorted(self._folder_of(prefix).glob("*.md")):
                name = re.fullmatch(rf"(?i){re.escape(prefix)}-(?:(\d+)(?:-.*)?|(.+))", file.stem)
                if name:
                    code = f"{prefix}-{name[1] or name[2]}"
                    entry_ids[file.resolve()] = ids.entry_id(code, (prefix,)) or ""
        return entry_ids

    def section(self, name: str) -> dict[str, Any]:
        """A mapping at the top of the configuration."""
        return as_mapping(self.config.get(name))

    def field_specs(self, prefix: str) -> dict[str, dict[str, Any]]:
        """The configuration of each field of a scheme, by its name as it is written there."""
        fields = as_mapping(self.schemes[prefix].get("fields"))
        return {name: as_mapping(spec) for name, spec in fields.items()}

    def references(self, prefix: str) -> dict[str, Reference]:
        """The links of a scheme, by their names in lower case."""
        scheme = self.schemes.get(prefix, {})
        references = {}
        for name, value in as_mapping(scheme.get("references")).items():
            if spec := as_mapping(value):
                references[name.lower()] = _read_reference(spec)
        if prefix in (WORK.prefix, NOTE.prefix):
            # A record stores this link on the newer entry, whichever end luria stores it at.
            references["supersedes"] = Reference([prefix], converse="superseded_by")
            references["superseded_by"] = Reference(
                [prefix], converse="supersedes", is_derived=True
            )
        return references

    def vocabulary(self, prefix: str, field: str) -> list[str]:
        """The words that a field of a scheme may hold. It is empty for a field of free text."""
        spec = self.field_specs(prefix).get(field, {})
        name = str(spec.get("vocabulary") or _USUAL_VOCABULARIES.get(field, ""))
        table = self.section("vocabularies").get(name)
        # Older versions of luria keep each vocabulary in a file beside the entries.
        file = self._folder_of(prefix) / f"{name}.yaml"
        if not table and name and file.is_file():
            table = _read_file(file)
        table = as_mapping(table)
        return list(as_mapping(table.get("terms")) or table)

    def _folder_of(self, prefix: str) -> Path:
        return self.config_path.parent / str(self.schemes[prefix].get("dir", ""))


def find_luria_records(paths: list[Path]) -> list[LuriaRecord]:
    """Each luria record that one of the paths is, or lies in."""
    records = {}
    for path in paths:
        config_path = _config_above(path.resolve())
        if config_path and config_path not in records:
            config = as_mapping(_read_file(config_path))
            # The whole configuration may stand under the key `luria`.
            config = as_mapping(config.get("luria")) or config
            records[config_path] = LuriaRecord(config_path, config)
    return list(records.values())


def as_mapping(value: Any) -> dict[str, Any]:
    """The value with its keys as text. Anything that is not a mapping counts as an empty one."""
    if not isinstance(value, dict):
        return {}
    return {str(key): inner for key, inner in value.items()}


def _config_above(path: Path) -> Path | None:
    for folder in (path, *path.parents[:_FOLDERS_ABOVE]):
        for name in _CONFIG_NAMES:
            if (folder / name).is_file():
                return folder / name
    return None


def _read_reference(spec: dict[str, Any]) -> Reference:
    schemes = as_list(spec.get("scheme") or [])
    return Reference(
        targets=[str(scheme).upper() for scheme in schemes],
        converse=str(spec.get("converse") or "").lower(),
        is_derived=spec.get("derived") is True,
        is_required=spec.get("required", True) is True,
    )


def _read_file(path: Path) -> Any:
    try:
        text = read_text(path, IMPORT_BYTES)
        if path.suffix == ".toml":
            return tomllib.loads(text)
        return yaml.load(text, yaml.CSafeLoader)
    except (UnreadableError, tomllib.TOMLDecodeError, yaml.YAMLError) as error:
        raise RecordError(f"{path} cannot be read: {collapse(str(error))}") from None
