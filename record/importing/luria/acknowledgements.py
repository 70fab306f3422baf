"""Keeping the warnings quiet that a luria entry has already answered, in a comment."""

import re
from collections.abc import Collection

from record.importing.pages.page import Page
from record.model import ids, mentions

# One that holds for the whole file, or stands in the front matter beside the links.
_RETIRED_IS_KNOWN = re.compile(r"(?m)(?:inactive-ok-file|^#\s*inactive-ok):(?P<codes>[^—\n]*)")
_MISSING_IS_KNOWN = re.compile(r"unresolved-ok(?:-block|-file)?:(?P<codes>[^—\n]*)")
# The comment's own words were hidden on luria's site, and a reason is shown on ours.
_REASON = "Acknowledged in luria."


def allow_acknowledged(
    page: Page, retired_sources: set[str], known_ids: Collection[str], prefixes: ids.Prefixes
) -> None:
    """`retired_sources` are the retired entries that the page depends on.

    Only a warning that would be given is allowed, since an idle allowance is itself a warning.
    """
    prose = [block for blocks in page.text.sections.values() for block in blocks]
    prose.append(str(page.text.front.get("summary", "")))
    text = "\n".join(page.text.comments + prose)

    retired = _acknowledged(_RETIRED_IS_KNOWN, text, prefixes) & retired_sources
    keys = [f"retired-source {entry_id}" for entry_id in retired]
    for entry_id in _acknowledged(_MISSING_IS_KNOWN, text, prefixes):
        # A missing work, note or row gets a placeholder, and so no warning.
        is_missing = entry_id not in known_ids and ids.prefix_of(entry_id) not in ids.BUILT_IN
        if is_missing and any(_mentions(block, entry_id, prefixes) for block in prose):
            keys.append(f"unknown-mention {entry_id}")
    if keys:
        page.declared["allow"] = dict.fromkeys(sorted(keys), _REASON)


def _acknowledged(directive: re.Pattern[str], text: str, prefixes: ids.Prefixes) -> set[str]:
    entry_ids = set()
    for codes in directive.findall(text):
        # An allowance cannot lapse, so one that is to lapse is not made.
        if "until" in codes:
            continue
        for code in re.split(r"[\s,]+", codes):
            if entry_id := ids.entry_id(code, prefixes):
                entry_ids.add(entry_id)
    return entry_ids


def _mentions(text: str, entry_id: str, prefixes: ids.Prefixes) -> bool:
    spans = mentions.spans(text, prefixes)
    return any(ids.entry_id(text[start:end], prefixes) == entry_id for start, end in spans)
