"""What each verdict means, for a reader who has not seen the glossary."""

# The other verdicts are plain words already.
_MEANINGS = {
    "synthesis": "known parts, newly joined",
    "narrow": "new, but near earlier work",
    "novel": "new",
    "open": "not yet decided",
}


def meaning_of_verdict(verdict: str) -> str:
    """Empty if the word needs no explaining."""
    return _MEANINGS.get(verdict, "")
