"""The words that people and other tools use for our fields and kinds."""

from collections.abc import Collection

from record.text.plain import nearest

# Each with our word for the same thing.
_SYNONYMS = {
    "year": "published",
    "journal": "venue",
    "paper": "work",
    "claim": "statement",
    "reason": "why",
    "idea": "row",
    "reading": "note",
}


def name_meant(name: str, known: Collection[str]) -> str | None:
    """Of the known names, the one for the same thing, or else one that is spelt nearly so."""
    synonym = _SYNONYMS.get(name.lower())
    if synonym in known:
        return synonym
    return nearest(name, list(known))
