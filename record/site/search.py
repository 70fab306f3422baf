"""The text that search and previews load: shards of entries, and for each a Bloom filter of its words' starts.

An entry's shard follows from its id, so one changed note rewrites one shard.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from functools import partial

from record.analysis.search import passages
from record.analysis.staleness import marks
from record.loading.record import Record
from record.model import ids
from record.model.text import words
from record.site.facts import facts
from record.site.pages import Files, Unit, digest
from record.site.privacy import without_paths

_ENTRIES_A_SHARD = 16
_FILTERS_A_FILE = 32
_LENGTHS = (3, 5, 8)
_BITS_A_WORD = 8


def search_units(record: Record, stamp: str) -> Iterator[Unit]:
    known, count = facts(record), 1 << ((len(record.outlines) - 1) // _ENTRIES_A_SHARD).bit_length()
    shards: list[list[str]] = [[] for _ in range(count)]
    for name in sorted(record.outlines):
        shards[zlib.crc32(name.encode()) % count].append(name)
    keys = [digest((stamp, [(name, known[name]) for name in names])) for names in shards]
    filters = record.cache.read("site-filters.json", dict[str, str]) or {}
    before = len(filters)

    def shard(number: int) -> Files:
        text = _script(str(number), _passages(record, shards[number]))
        filters[keys[number]] = _filter(text)
        return {f"search/{number}.js": text}

    def filter_file(start: int) -> Files:
        numbers = range(start, min(count, start + _FILTERS_A_FILE))
        for number in numbers:
            if keys[number] not in filters:
                shard(number)
        name = f"filters-{start // _FILTERS_A_FILE}"
        return {f"search/{name}.js": _script(name, [filters[keys[number]] for number in numbers])}

    index = {"shards": count, "perFile": _FILTERS_A_FILE, "lengths": _LENGTHS}
    yield Unit("search/index", count, lambda: {"search/index.js": _script("index", index)})
    for number, key in enumerate(keys):
        yield Unit(f"search/{number}", key, partial(shard, number))
    for start in range(0, count, _FILTERS_A_FILE):
        yield Unit(f"search/filters-{start}", keys[start : start + _FILTERS_A_FILE], partial(filter_file, start))
    if len(filters) != before:
        record.cache.write("site-filters.json", {key: filters[key] for key in keys if key in filters})


def _passages(record: Record, names: list[str]) -> list[tuple[str, str, str, str]]:
    found = []
    for name in names:
        label = record.label(name)
        for ref, title, body in passages(record.entry(name)):
            kind = ", ".join([ids.kind_of(ref), *marks(record, ref)])
            text = without_paths(body.replace("**", "").replace("\n", " ").replace("\t", " "))
            found.append((ref, kind, without_paths(title or label), text))
    return found


def _script(name: str, value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'recordData("{name}",{text});\n'


def _filter(script: str) -> str:
    distinct = set(words(" ".join(set(script.replace("\\u003c", " ").split()))))
    starts = {word[:length] for word in distinct for length in _LENGTHS if len(word) >= length}
    size = max(8, len(starts)) * _BITS_A_WORD
    bits = bytearray(size // 8)
    for code in map(zlib.crc32, map(str.encode, starts)):
        for bit in (code % size, (code + (code >> 15)) % size, (code + 2 * (code >> 15)) % size):
            bits[bit >> 3] |= 1 << (bit & 7)
    return base64.b64encode(bits).decode()
