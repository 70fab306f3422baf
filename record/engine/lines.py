"""The line at which each finding stands. They are kept, since a large record's warnings lie in thousands of files."""

import functools
from collections.abc import Callable

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.limits import ENTRY_BYTES
from record.syntax.decoding import encoding_of, read_bytes
from record.syntax.yamltree import split_lines


def lines_at(record: Snapshot, findings: list[Finding]) -> Callable[[Finding], str]:
    sources = record.files

    @functools.lru_cache(maxsize=4)
    def lines(path: str) -> list[str]:
        try:
            data = (
                record.read(sources[path])
                if path in sources
                else read_bytes(record.root / path, ENTRY_BYTES)
            )
        except RecordError:
            return []
        return split_lines(data.decode(encoding_of(data), "replace"))

    known, kept, found = (
        (record.cache.read("lines", dict[str, str]) if findings else None) or {},
        {},
        {},
    )
    for path, number in ((one.path, one.line) for one in findings):
        key = f"{source.digest} {number}" if (source := sources.get(path)) and source.digest else ""
        found[path, number] = line = known.get(key) or "".join(lines(path)[number - 1 : number])
        if key and line:
            kept[key] = line
    if not kept.keys() <= known.keys():
        record.cache.write("lines", kept)
    return lambda finding: found[finding.path, finding.line]
