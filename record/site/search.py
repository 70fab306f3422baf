"""The text that search and previews load.

Entries are dealt into shards by their ids, so one changed note rewrites one shard. Each shard has a Bloom filter of
its words' starts, and the filters are cut crosswise into slices: one slice tells which shards may hold a word.
"""

import base64
import json
import zlib
from array import array
from collections.abc import Callable
from functools import lru_cache, partial

from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.search.passages import passages
from record.search.words import names_of_an_entry
from record.site.pages import Files, Unit
from record.site.privacy import public
from record.text.plain import words

_ENTRIES_A_SHARD = 16
_FILTER_BITS = 6144 * 8
_ONE = ord("1")
_WORDS_REMEMBERED = 50_000
_MOST_SLICES = 128
_LENGTHS = (3, 5, 8)


class Shards:
    def __init__(self, record: Snapshot) -> None:
        self.record = record
        self._bits_of_typed = lru_cache(_WORDS_REMEMBERED)(self._bits_of_each_word)
        self._bits_of_word = lru_cache(_WORDS_REMEMBERED)(self._bits)
        count = 1 << (max(0, len(record.outlines) - 1) // _ENTRIES_A_SHARD).bit_length()
        self.slices = min(count, _MOST_SLICES)
        self.members: list[list[str]] = [[] for _ in range(count)]
        for name in sorted(record.outlines):
            self.members[zlib.crc32(name.encode()) % count].append(name)

    def names(self) -> list[str]:
        return [f"search/{number}" for number in range(len(self.members))]

    def unit(self, number: int) -> Unit:
        return Unit(
            f"search/{number}",
            partial(self._shard, number),
            (self.slices, self.members[number]),
            _filter_in,
        )

    def unit_called(self, name: str) -> Unit | None:
        return self.unit(self.names().index(name)) if name in self.names() else None

    def filters(self, first_line: Callable[[str], str], seals: list[str]) -> Unit:
        def make() -> Files:
            whole = [first_line(f"search/{number}.js")[3:-1] for number in range(len(self.members))]
            # Each slice of a filter is a whole number of base64 groups, so the text can be cut as it is.
            width = len(whole[0]) // self.slices
            cuts = {
                f"slice-{at}": [one[at * width : (at + 1) * width] for one in whole]
                for at in range(self.slices)
            }
            index = {"shards": len(whole), "slices": self.slices, "lengths": _LENGTHS}
            return {
                f"search/{name}.js": script(name, value)
                for name, value in {**cuts, "index": index}.items()
            }

        return Unit("search/filters", make, seals)

    def _shard(self, number: int) -> Files:
        found, record = [], self.record
        for name in self.members[number]:
            label, names = record.label(name), names_of_an_entry(record, name)
            for ref, title, body in passages(record.entry(name)):
                text = public(body.replace("**", "").replace("\n", " "))
                found.append(
                    (
                        ref,
                        ", ".join([record.kind_name(ref), *marks(record, ref)]),
                        public(_readable(title or label)),
                        text,
                        public("\n".join(names) if ref == name else ref),
                    )
                )
        bloom = self._filter(" ".join([text for passage in found for text in passage]))
        return {f"search/{number}.js": f"// {bloom}\n{script(str(number), found)}"}

    def _filter(self, text: str) -> str:
        digits = bytearray(b"0" * _FILTER_BITS)
        for bit in array("H", b"".join(map(self._bits_of_typed, set(text.split())))):
            digits[bit] = _ONE
        return base64.b64encode(int(digits[::-1], 2).to_bytes(_FILTER_BITS // 8, "little")).decode()

    def _bits_of_each_word(self, typed: str) -> bytes:
        """Of what stands between two spaces."""
        return b"".join(map(self._bits_of_word, words(typed)))

    def _bits(self, word: str) -> bytes:
        """The numbers of those that its starts set."""
        bits, size = array("H"), _FILTER_BITS // self.slices
        for start in (word[:length] for length in _LENGTHS if len(word) >= length):
            code = zlib.crc32(start.encode())
            at, first, step = code % self.slices * size, code >> 7, code >> 19
            bits.extend(
                (at + first % size, at + (first + step) % size, at + (first + 2 * step) % size)
            )
        return bits.tobytes()


def is_cut_from_the_shards(file: str) -> bool:
    return file.startswith(("search/slice-", "search/index."))


def _filter_in(files: Files) -> list[str]:
    return [text.partition("\n")[0] for text in files.values()]


def _readable(title: str) -> str:
    """A preview is plain text, so a title's formulas are given in Unicode signs."""
    if "$" not in title:
        return title
    from record.formats.texcodec import with_formulas_as_text

    return with_formulas_as_text(title)


def script(name: str, value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'recordData("{name}",{text});\n'
