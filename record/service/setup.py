"""What needs no loaded record: starting one, and the schema of the one in a folder."""

from importlib.util import find_spec
from pathlib import Path

import msgspec

from record.engine.loader import load
from record.engine.settingsfile import read_settings, settings_bytes
from record.engine.snapshot import Snapshot
from record.model.base import FieldSpec
from record.model.errors import RecordError
from record.model.registry import BUILT_IN, Registry
from record.model.schemas import is_unedited_schema, schema_files
from record.operations.fieldnames import unambiguous_name
from record.operations.init import start_record
from record.operations.new import models_to_add, plain_fields, required_fields
from record.operations.protected import refuse_protected
from record.service.endings import refuse_file_for_folder
from record.service.paths import path_in_record
from record.store.extras import command_for_extra
from record.store.files import find_root
from record.store.outputs import Copy, Destination


def require_extra(extra: str, package: str) -> None:
    """`package` is one that the extra brings."""
    if not find_spec(package):
        raise RecordError(f"this needs the extra `{extra}`; run: {command_for_extra(extra)}")


class Init(msgspec.Struct, frozen=True, kw_only=True):
    folder: Path
    title: str | None = None
    # Add a pre-commit configuration.
    hook: bool = False
    # Add a workflow for pull requests and GitHub Pages.
    pages: bool = False
    dry_run: bool = False


class Started(msgspec.Struct, frozen=True):
    """Paths are from the new record's root."""

    created: list[str]
    # The files that were there already, and are left alone.
    kept: list[str]

    def json(self) -> dict[str, list[str]]:
        return {"files": self.created, "kept": self.kept}


def init(request: Init) -> Started:
    root = request.folder.resolve()
    title = request.title or "Literature record"
    started = start_record(
        root, title, hook=request.hook, pages=request.pages, dry_run=request.dry_run
    )
    created = [path_in_record(path, root) for path in started.created]
    kept = [path_in_record(path, root) for path in started.kept]
    return Started(created, kept)


class Schemas(msgspec.Struct, frozen=True):
    files: list[Path]
    copies: list[Copy]


def write_schemas(inside: Path, output: Path | None) -> Schemas:
    """Writes the JSON Schemas of the record around `inside`, by default to its schemas folder."""
    refuse_file_for_folder(output)
    folder = output or find_root(inside) / "schemas"
    schemas = schema_files(_registry_around(inside))
    files = {folder / name: text.encode() for name, text in schemas.items()}
    record = _record_around(inside)
    if record:
        refuse_protected(record, files)
    destination = Destination(record.root if record else None, folder, "schemas")
    return Schemas(list(files), destination.write(files, is_own=is_unedited_schema))


def _record_around(folder: Path) -> Snapshot | None:
    try:
        return load(find_root(folder))
    except RecordError:
        return None


class KindToAdd(msgspec.Struct, frozen=True):
    """A kind of entry or item that `new` can make."""

    name: str
    # By name, the fields that a caller can give as plain values.
    fields: dict[str, FieldSpec]
    required: frozenset[str]
    # Every field that is only true or false, plain or not.
    switches: frozenset[str]

    def unambiguous_name(self, field: str) -> str:
        """What to call a field, for a front end that has an argument of the same name."""
        return unambiguous_name(field, self.fields)


def kinds_to_add(inside: Path) -> list[KindToAdd]:
    """Those of the record around this folder, with any that it declares itself."""
    kinds = []
    for name, model in models_to_add(_registry_around(inside)).items():
        switches = frozenset(spec.name for spec in model.fields().values() if spec.is_flag)
        kinds.append(KindToAdd(name, plain_fields(model), required_fields(model), switches))
    return kinds


def _registry_around(folder: Path) -> Registry:
    """Outside a record, or in one that cannot be opened, only the built-in kinds are known."""
    try:
        _, registry, _ = read_settings(settings_bytes(find_root(folder)))
    except RecordError:
        return BUILT_IN
    return registry
