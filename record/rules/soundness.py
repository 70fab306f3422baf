"""Remembering that a record has no errors, since every command that reads it must know."""

import hashlib

from record.model.findings import Finding
from record.workspace.snapshot import Snapshot

_NAME = "sound.json"


def errors_unless_known_sound(record: Snapshot) -> list[Finding]:
    """Errors follow from the files' paths and bytes alone."""
    listing = "".join([f"{path}\0{source.digest}\0" for path, source in record.files.items()])
    state = hashlib.sha256(listing.encode(errors="surrogateescape") + record.setting.text).hexdigest()
    if record.cache.read(_NAME, str) == state:
        return []
    from record.rules.run import errors

    found = errors(record)
    if not found:
        record.cache.write(_NAME, state)
    return found
