"""What only the whole paper can tell about its words."""

import re

from record.papers.values import Spelling

_UNDECIDED = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def spelling_of(drafts: list[str]) -> Spelling:
    return Spelling()


def spelled(draft: str, spelling: Spelling) -> str:
    return _UNDECIDED.sub("", draft)


def spelled_sources(draft: str, sources: list[int], spelling: Spelling) -> list[int]:
    pairs = zip(draft, sources, strict=True)
    return [source for letter, source in pairs if not _UNDECIDED.match(letter)]
