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
from record.model.kinds import NOTE, ROW, WORK
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text
from record.text.plain import as_list, collapse, words

_CONFIG_NAMES = ("luria.yaml", "luria.toml")
# The configuration is looked for in an imported folder, and in this many folders above it.
_FOLDERS_ABOVE = 3
# The vocabulary of a field whose scheme does not name one.
_USUAL_VOCABULARIES = {"status": "statuses", "tags": "tags"}
_LONGEST_PREFIX = 20
# What luria takes for a section that the configuration leaves out.
_DEFAULTS: dict[str, Any] = {
    "schemes": {
        "ADR": {
            "dir": "record/decisions.d",
            "title": "Decisions",
            "retires_on": "Superseded",
            "references": {
                "superseded_by": {
                    "scheme": "ADR",
                    "required": False,
                    "required_when": {"status": ["Superseded"]},
                    "forbidden_when": {"status": ["Active"]},
                },
                "influenced_by": {"scheme": "ADR", "required": False},
            },
        }
    },
    "journals": {
        "devlog": {"dir": "record/devlog.d", "output": "docs/devlog", "title": "Development log"}
    },
}
# A journal's entry is filed under the moment at which it was written.
_MOMENT_IN_A_PATH = re.compile(r"(\d{4})/(\d\d)/(\d\d)/(\d{6})$")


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

    @property
    def root(self) -> Path:
        return self.config_path.parent

    @cached_property
    def schemes(self) -> dict[str, dict[str, Any]]:
        """Each scheme's configuration, by its prefix in upper case."""
        return {prefix.upper(): scheme for prefix, scheme in self.family("schemes").items()}

    @cached_property
    def journals(self) -> dict[str, dict[str, Any]]:
        """Each journal that has a folder, by the prefix that its entries are given."""
        taken = {*ids.BUILT_IN, *self.schemes, *map(str.upper, self.family("remotes"))}
        journals = {}
        for name, journal in self.family("journals").items():
            if not journal.get("dir") or not (self.root / str(journal["dir"])).is_dir():
                continue
            prefix = re.sub("[^A-Z]", "", name.upper())[:_LONGEST_PREFIX] or "JOURNAL"
            while prefix in taken:
                prefix = f"J{prefix}"
            taken.add(prefix)
            journals[prefix] = {"title": name.title(), **journal}
        return journals

    @cached_property
    def kinds(self) -> dict[str, dict[str, Any]]:
        """The schemes and the journals."""
        return self.schemes | self.journals

    @cached_property
    def prefixes(self) -> list[str]:
        """Raises RecordError if one cannot start an id here."""
        for prefix in self.kinds:
            if prefix == ROW.prefix or not re.fullmatch(f"[A-Z]{{1,{_LONGEST_PREFIX}}}", prefix):
                raise RecordError(
                    f"{self.config_path}: the scheme {prefix} cannot be a kind here; "
                    "rename it there first"
                )
        return list(self.kinds)

    @cached_property
    def entry_ids(self) -> dict[Path, str]:
        """The id of the entry in each file, by the file's resolved path."""
        entry_ids = {}
        for prefix in self.prefixes:
            folder = self.folder_of(prefix)
            is_journal = prefix in self.journals
            for file in sorted(folder.glob("**/*.md" if is_journal else "*.md")):
                if is_journal:
                    slug = _slug_in_a_journal(file.relative_to(folder))
                else:
                    slug = _slug_in_a_scheme(prefix, file.stem)
                if entry_id := ids.entry_id(f"{prefix}-{slug}", (prefix,)):
                    entry_ids[file.resolve()] = entry_id
        return entry_ids

    def section(self, name: str) -> dict[str, Any]:
        """A mapping at the top of the configuration."""
        return as_mapping(self.config.get(name, _DEFAULTS.get(name)))

    def family(self, name: str) -> dict[str, dict[str, Any]]:
        """A section that holds one mapping for each of its names."""
        return mappings_in(self.section(name))

    def specs(self, prefix: str, group: str) -> dict[str, dict[str, Any]]:
        """A scheme's `fields`, `references` or `field_groups`, by their names in lower case."""
        specs = mappings_in(self.schemes.get(prefix, {}).get(group))
        return {name.lower(): spec for name, spec in specs.items()}

    def references(self, prefix: str) -> dict[str, Reference]:
        """The links of a scheme, by their names in lower case."""
        return self._references_by_scheme.get(prefix, {})

    @cached_property
    def _references_by_scheme(self) -> dict[str, dict[str, Reference]]:
        return {prefix: self._read_references(prefix) for prefix in self.kinds}

    def _read_references(self, prefix: str) -> dict[str, Reference]:
        references = {}
        for name, spec in self.specs(prefix, "references").items():
            if spec:
                references[name] = _read_reference(spec)
        if prefix in (WORK.prefix, NOTE.prefix):
            # A record stores this link on the newer entry, whichever end luria stores it at.
            successor = str(self.schemes.get(prefix, {}).get("successor") or "superseded_by")
            references["supersedes"] = Reference([prefix], converse=successor.lower())
            references[successor.lower()] = Reference(
                [prefix], converse="supersedes", is_derived=True
            )
        return references

    def vocabulary(self, prefix: str, field: str) -> list[str]:
        """The words that a field of a scheme may hold. It is empty for a field of free text."""
        spec = self.specs(prefix, "fields").get(field, {})
        name = str(spec.get("vocabulary") or _USUAL_VOCABULARIES.get(field, ""))
        table = self.section("vocabularies").get(name)
        # Older versions of luria keep each vocabulary in a file beside the entries.
        file = self.folder_of(prefix) / f"{name}.yaml"
        if not table and name and file.is_file():
            table = _read_file(file)
        table = as_mapping(table)
        return list(as_mapping(table.get("terms")) or table)

    def folder_of(self, prefix: str) -> Path:
        return self.root / str(self.kinds[prefix].get("dir", ""))

    def assembled_page(self, prefix: str) -> Path | None:
        """The one page that luria makes of a whole scheme, or a journal's index."""
        kind = self.kinds[prefix]
        if not kind.get("output"):
            return None
        output = self.root / str(kind["output"])
        if prefix in self.journals:
            return output / "README.md"
        if kind.get("render") == "document":
            return output
        return None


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


def mappings_in(value: Any) -> dict[str, dict[str, Any]]:
    return {name: as_mapping(inner) for name, inner in as_mapping(value).items()}


def texts_in(value: Any) -> list[str]:
    """A setting that may be one word, a list of words, or left out."""
    return [str(element) for element in as_list(value or [])]


def _slug_in_a_scheme(prefix: str, stem: str) -> str:
    """A title may follow the number, as in rfc-004-some-title. Empty if the file is no entry."""
    name = re.fullmatch(rf"(?i){prefix}-(?:(?P<number>\d+)(?:-.*)?|(?P<slug>.+))", stem)
    if not name:
        return ""
    return name["number"] or name["slug"]


def _slug_in_a_journal(file: Path) -> str:
    """Such as 20260804-032711. Empty if the file is no entry."""
    if file.name.startswith("_") or file.stem.lower() == "readme":
        return ""
    path = file.with_suffix("").as_posix()
    if moment := _MOMENT_IN_A_PATH.fullmatch(path):
        return moment.expand(r"\1\2\3-\4")
    return "".join(words(path)).encode("ascii", "ignore").decode()[:64]


def _config_above(path: Path) -> Path | None:
    for folder in (path, *path.parents[:_FOLDERS_ABOVE]):
        for name in _CONFIG_NAMES:
            if (folder / name).is_file():
                return folder / name
    return None


def _read_reference(spec: dict[str, Any]) -> Reference:
    return Reference(
        targets=[scheme.upper() for scheme in texts_in(spec.get("scheme"))],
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
