"""The kinds of entry and of item, and how to tell from a whole id which one it names."""

import msgspec


class EntryKind(msgspec.Struct, frozen=True):
    name: str
    prefix: str
    # Where new files go, relative to the root of the record.
    folder: str

    def names(self, ref: str) -> bool:
        """Whether a whole id names an entry of this kind, in this record."""
        return self.holds(ref) and "." not in ref

    def holds(self, ref: str) -> bool:
        """Whether a whole id names an entry of this kind, or something in one."""
        return ref.partition("-")[0] == self.prefix


class ItemKind(msgspec.Struct, frozen=True):
    name: str
    # What the id of such an item starts with.
    letter: str
    # The entry's key that lists such items.
    key: str

    def names(self, ref: str) -> bool:
        """Whether a whole id names an item of this kind."""
        name = ref.partition(".")[2]
        return name.startswith(self.letter)


WORK = EntryKind("work", "LIT", "notes/works")
NOTE = EntryKind("note", "NOTE", "notes/readings")
ROW = EntryKind("row", "ROW", "notes/rows")
ENTRY_KINDS = (WORK, NOTE, ROW)

CLAIM = ItemKind("claim", "C", "claims")
BEARING = ItemKind("bearing", "B", "bearings")
ERRATUM = ItemKind("erratum", "E", "errata")
PART = ItemKind("part", "P", "parts")
NOTICE = ItemKind("notice", "N", "notices")
CORRECTION = ItemKind("correction", "K", "corrections")
ITEM_KINDS = (CLAIM, BEARING, ERRATUM, PART, NOTICE, CORRECTION)

# What a section is called, where the name of a kind is wanted.
SECTION = "section"

_BY_LETTER = {kind.letter: kind for kind in ITEM_KINDS}


def item_kind(name: str) -> ItemKind | None:
    """The kind of an item with an id such as C1. None for a section, whose name is lower case."""
    return _BY_LETTER.get(name[:1])
