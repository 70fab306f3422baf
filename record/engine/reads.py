"""Names for what can be read of a snapshot, and so be found changed. An entry's outline goes by the entry's name."""

from record.model.terms import Terms

# What is read by whatever looks at all the files.
EVERYTHING = "*"
# Before a name: the id that it stands for. Before an id: the file's bytes, or the lines at which its items stand.
MEANING, TEXT, PLACES = "=", "'", "^"
# Which files repeat an id.
SHADOWED = "*shadowed"


def listed(terms: Terms, term: str) -> str:
    """The outlines that are listed under a term."""
    return f"{terms.__name__} {term}"


def members(terms: Terms, term: str) -> str:
    """Only which entries those are."""
    return f"={terms.__name__} {term}"
