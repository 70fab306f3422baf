"""The text that the site's search and previews load.

Entries are dealt into *shards* by their ids, so one changed note rewrites one shard. Each shard
has a Bloom filter of the starts of its words. The filters are cut crosswise into *slices*, and
all the bits for one start lie in one slice, so loading that slice tells which shards may hold
a word. A filter also holds whole *names*, such as ids and DOIs, so that what a query names is found
however common its words are. templates/site/search.js reads all this, and must agree with it.
"""

import base64
import json
import re
import zlib
from array import array
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.identifiers import arxiv_in
from record.model.kinds import WORK
from record.render.plaintext import PlainTextWriter
from record.search.hits import marks_shown
from record.search.passages import BETWEEN_TEXTS, passages
from record.search.words import citations_of
from record.site.pages import Files, Unit
from record.text.plain import fold, words

# There are enough shards that the average one holds at most this many entries.
_ENTRIES_PER_SHARD = 16
# The size of a shard's filter. Each slice of it is a whole number of base64 groups.
_FILTER_BITS = 6144 * 8
# There are as many slices as shards, up to this many.
_MOST_SLICES = 128
# The lengths, in characters, of the starts of a word that go into a filter.
_START_LENGTHS = (3, 5, 8)
# How many bits each start sets.
_BITS_PER_START = 3
# How many words' bits are cached. The same words recur in shard after shard.
_CACHED_WORDS = 50_000
# In a filter, this keeps a name apart from the start of a word.
_NAME_START = "="
_TEX_COMMAND = re.compile(r"\\([A-Za-z]{2,})")
# A shard's file starts with a comment that holds its filter.
_COMMENT_START = "// "


class _Passage(NamedTuple):
    """What one search result or preview shows. The scripts read it as an array."""

    id: str
    # Such as "claim, stale".
    kind_and_marks: str
    title: str
    text: str
    # The key of each name by which it can be looked up exactly, one to a line.
    names: str
    # Words that find it and are not shown, such as “beta” for a formula's β.
    hidden_words: str


class Shards:
    def __init__(self, record: Snapshot) -> None:
        self.record = record
        count = _shard_count(len(record.outlines))
        self.slices = min(count, _MOST_SLICES)
        # The ids of each shard's entries.
        self.members: list[list[str]] = [[] for _ in range(count)]
        for name in sorted(record.outlines):
            self.members[zlib.crc32(name.encode()) % count].append(name)
        self._filter_maker = _FilterMaker(self.slices)
        self._prefixes = [prefix.lower() for prefix in record.registry.prefixes]
        # Nearly every shard holds the word “lit”, so the ids that it mentions count as names too.
        self._numbered_id = re.compile(rf"(?:{'|'.join(self._prefixes)})[\W_]+[0-9]+")

    def names(self) -> list[str]:
        """The names of the shards' units."""
        return [f"search/{number}" for number in range(len(self.members))]

    def unit(self, number: int) -> Unit:
        make = partial(self._shard_file, number)
        given = (self.slices, self.members[number])
        return Unit(f"search/{number}", make, given, _first_lines)

    def unit_called(self, name: str) -> Unit | None:
        names = self.names()
        if name not in names:
            return None
        return self.unit(names.index(name))

    def filters(self, first_line: Callable[[str], str], digests: list[str]) -> Unit:
        """The unit that cuts the slices, from shards that have been written already.

        `first_line` reads that of one of the site's files. `digests` are of the shards' filters.
        """
        return Unit("search/filters", partial(self._slice_files, first_line), given=digests)

    def _shard_file(self, number: int) -> Files:
        writer = PlainTextWriter(self.record)
        shard: list[_Passage] = []
        for name in self.members[number]:
            shard += _passages_of(writer, name)
        all_text = " ".join(" ".join(passage) for passage in shard)
        names = "\n".join(passage.names for passage in shard).split("\n")
        names += self._numbered_id.findall(fold(all_text))
        comment = _COMMENT_START + self._filter_maker.filter_of(
            all_text, set(map(_name_key, names))
        )
        return {f"search/{number}.js": f"{comment}\n{data_script(str(number), shard)}"}

    def _slice_files(self, first_line: Callable[[str], str]) -> Files:
        filters = []
        for name in self.names():
            comment = first_line(f"{name}.js")
            filters.append(comment.removeprefix(_COMMENT_START).removesuffix("\n"))
        width = len(filters[0]) // self.slices
        files = {}
        for number in range(self.slices):
            start = number * width
            pieces = [whole[start : start + width] for whole in filters]
            files[f"search/slice-{number}.js"] = data_script(f"slice-{number}", pieces)
        index = {
            "shards": len(filters),
            "slices": self.slices,
            "lengths": _START_LENGTHS,
            "prefixes": self._prefixes,
        }
        files["search/index.js"] = data_script("index", index)
        return files


class _FilterMaker:
    """Makes Bloom filters. The numbers of bits are passed as packed bytes, which join quickly."""

    def __init__(self, slices: int) -> None:
        self._slices = slices
        self._cached_bits_of_chunk = lru_cache(_CACHED_WORDS)(self._bits_of_chunk)
        self._cached_bits_of_word = lru_cache(_CACHED_WORDS)(self._bits_of_word)

    def filter_of(self, text: str, names: set[str]) -> str:
        """The filter of a text's words and of some names, in base64."""
        chunks = set(text.split())
        packed = b"".join(map(self._cached_bits_of_chunk, chunks))
        packed += b"".join(self._bits_of(_NAME_START + name) for name in names)
        # Writing binary digits and converting them once is quicker than setting each bit.
        digits = bytearray(b"0" * _FILTER_BITS)
        set_digit = ord("1")
        for bit in array("H", packed):
            digits[bit] = set_digit
        digits.reverse()
        content = int(digits, 2).to_bytes(_FILTER_BITS // 8, "little")
        return base64.b64encode(content).decode()

    def _bits_of_chunk(self, chunk: str) -> bytes:
        """A chunk is what stands between two spaces, and may hold several words."""
        return b"".join(map(self._cached_bits_of_word, words(chunk)))

    def _bits_of_word(self, word: str) -> bytes:
        starts = [word[:length] for length in _START_LENGTHS if length <= len(word)]
        return b"".join(map(self._bits_of, starts))

    def _bits_of(self, key: str) -> bytes:
        """One checksum chooses the slice, the first bit within it, and the step to the next."""
        checksum = zlib.crc32(key.encode())
        slice_bits = _FILTER_BITS // self._slices
        slice_start = checksum % self._slices * slice_bits
        first = checksum >> 7
        step = checksum >> 19
        bits = array("H")
        for index in range(_BITS_PER_START):
            bits.append(slice_start + (first + index * step) % slice_bits)
        return bits.tobytes()


def is_cut_from_the_shards(file: str) -> bool:
    """Whether a file of the site can be made only after every shard."""
    return file.startswith(("search/slice-", "search/index."))


def data_script(name: str, value: object) -> str:
    """A script that hands a value to the page, since one opened from a file may fetch no JSON."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    without_tags = text.replace("<", "\\u003c")
    return f'recordData("{name}",{without_tags});\n'


def _shard_count(entry_count: int) -> int:
    """It is a power of two, so that a growing record seldom deals its entries anew."""
    count = 1
    while count * _ENTRIES_PER_SHARD < entry_count:
        count *= 2
    return count


def _passages_of(writer: PlainTextWriter, entry: str) -> list[_Passage]:
    record = writer.record
    label = record.label(entry)
    shown = []
    for ref, title, body in passages(record.entry(entry)):
        names = _names_of_an_entry(record, entry) if ref == entry else [ref]
        # Each of the texts that make up the body is Markdown on its own.
        texts = [writer.inline(text, entry) for text in body.split(BETWEEN_TEXTS)]
        as_plain_text = writer.title if WORK.names(entry) else writer.inline
        passage = _Passage(
            id=ref,
            kind_and_marks=", ".join([record.kind_name(ref), *marks_shown(record, ref)]),
            title=as_plain_text(title or label, entry),
            text=BETWEEN_TEXTS.join(texts),
            names="\n".join(dict.fromkeys(map(_name_key, names))),
            hidden_words=" ".join(sorted(set(_TEX_COMMAND.findall(title + body)))),
        )
        shown.append(passage)
    return shown


def _names_of_an_entry(record: Snapshot, entry: str) -> list[str]:
    """What a reader may type to mean this entry."""
    outline = record.outlines[entry]
    names = [entry, *outline.aliases, outline.title]
    if WORK.names(entry):
        work = record.get(Work, entry)
        names += [work.key, *work.other_keys, work.doi, work.arxiv, arxiv_in(work.doi), work.pmid]
        names += citations_of(work)
    return [name for name in names if name]


def _name_key(name: str) -> str:
    """It must agree with `nameKey` in templates/site/query.js."""
    kept = [word for word in words(name) if word != "and"]
    return re.sub(r"\b0+(?=\d)", "", " ".join(kept), flags=re.ASCII)


def _first_lines(files: Files) -> list[str]:
    return [text.partition("\n")[0] for text in files.values()]
