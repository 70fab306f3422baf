"""The keys by which a memo notes what was read of a snapshot.

A change to the files is described by the same keys. The key of an entry's outline is the entry's
name, and that of a derived value is the function's name with its arguments.
"""

from record.model.terms import Terms

# Read by whatever looks at all the files. Every change touches it.
EVERYTHING = "*"
# Which files repeat an id.
SHADOWED = "*shadowed"
# This prefix and a name make the key of the id that the name resolves to.
MEANING = "="
# This prefix and an id make the key of the bytes of the entry's file.
TEXT = "'"
# This prefix and an id make the key of the lines at which the entry and its items stand.
POSITIONS = "^"
# This prefix and a work's `file` make the key of the bytes of that paper.
PAPER = "%"
# This prefix, a table's name and one of its subjects make the key of a cell.
CELL = "@"


def listed(terms: Terms, term: str) -> str:
    """The outlines that are listed under a term."""
    return f"{terms.__name__} {term}"


def members(terms: Terms, term: str) -> str:
    """Which entries are listed under a term, whatever their outlines hold."""
    return f"={terms.__name__} {term}"


def facet(name: str, ref: str) -> str:
    """One facet of an entry or item."""
    return f"~{name} {ref}"


def cell(table: str, subject: str) -> str:
    """One subject's cell in a table."""
    return f"{CELL}{table} {subject}"


def whole_table(table: str) -> str:
    return f"#{table}"


def filed_under(table: str, key: str) -> str:
    """What the cells of a table have filed under one key."""
    return f"#{table} {key}"
