"""The text of the line at which each finding stands.

The lines are cached, since a large record's warnings lie in thousands of files.
"""

import functools
from collections.abc import Callable

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.limits import ENTRY_BYTES
from record.syntax.decoding import encoding_of, read_bytes
from record.syntax.yamltree import split_lines


def lines_at(record: Snapshot, findings: list[Finding]) -> Callable[[Finding], str]:
    """A function that gives the line of any of these findings, or nothing if it has none."""
    sources = record.files
    lines_of = functools.lru_cache(maxsize=4)(functools.partial(_lines_of, record))
    cached: dict[str, str] = {}
    if findings:
        cached = record.cache.read("lines", dict[str, str]) or {}
    to_cache = {}
    lines = {}
    for finding in findings:
        source = sources.get(finding.path)
        key = ""
        if source and source.digest:
            key = f"{source.digest} {finding.line}"
        line = cached.get(key) or _line_numbered(finding.line, lines_of(finding.path))
        lines[finding.path, finding.line] = line
        if key and line:
            to_cache[key] = line
    if to_cache.keys() - cached.keys():
        record.cache.write("lines", to_cache)
    return lambda finding: lines[finding.path, finding.line]


def _line_numbered(number: int, lines: list[str]) -> str:
    if 1 <= number <= len(lines):
        return lines[number - 1]
    return ""


def _lines_of(record: Snapshot, path: str) -> list[str]:
    try:
        if path in record.files:
            data = record.read(record.files[path])
        else:
            data = read_bytes(record.root / path, ENTRY_BYTES)
    except RecordError:
        return []
    # A Word file is a zip, and has no lines to show.
    if data.startswith(b"PK\x03\x04"):
        return []
    return split_lines(data.decode(encoding_of(data), "replace"))
