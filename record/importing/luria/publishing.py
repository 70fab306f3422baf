"""What the owner of a luria record keeps off its site."""

from fnmatch import fnmatch
from os.path import relpath
from pathlib import Path

from record.importing.luria.config import LuriaRecord, texts_in
from record.importing.pages.page import Page

# How many of the characters of a day name a journal's page, by its `granularity`.
_LENGTHS_OF_A_PERIOD = {"year": 4, "month": 7, "day": 10}


def unpublished(luria: LuriaRecord, pages_by_prefix: dict[str, list[Page]]) -> list[str]:
    """Ids, and the prefix of each kind of which a new entry would be kept off too."""
    site = luria.section("site")
    if not site.get("publish", True):
        return list(luria.prefixes)
    globs = texts_in(site.get("exclude"))

    def is_excluded(*files: Path | None) -> bool:
        paths = [Path(relpath(file, luria.root)).as_posix() for file in files if file]
        return any(fnmatch(path, glob) for path in paths for glob in globs)

    names = []
    for prefix, pages in pages_by_prefix.items():
        any_entry = luria.folder_of(prefix) / f"{prefix}-any.md"
        if prefix in luria.journals:
            any_page = _page_of_a_period(luria, prefix, "any")
        else:
            any_page = luria.assembled_page(prefix)
        if is_excluded(any_entry, any_page):
            names.append(prefix)
            continue
        for page in pages:
            day = str(page.text.front.get("date", ""))
            if is_excluded(Path(page.path).resolve(), _page_of_a_period(luria, prefix, day)):
                names.append(page.given_id)
    return names


def _page_of_a_period(luria: LuriaRecord, prefix: str, day: str) -> Path | None:
    """The page on which luria shows a journal's entries of that day."""
    index = luria.assembled_page(prefix)
    if not index or prefix not in luria.journals:
        return None
    granularity = str(luria.journals[prefix].get("granularity"))
    length = _LENGTHS_OF_A_PERIOD.get(granularity, _LENGTHS_OF_A_PERIOD["month"])
    return index.with_name(f"{day[:length]}.md")
