"""Keeping the warnings quiet that a luria entry has already answered, in a comment."""

import re

from record.importing.pages.page import Page
from record.model import ids

# One that holds for the whole file, or stands in the front matter beside the links.
_RETIRED_IS_KNOWN = re.compile(r"(?:inactive-ok-file|^#\s*inactive-ok):(?P<codes>[^—]*)")
# The comment's own words were hidden on luria's site, and a reason is shown on ours.
_REASON = "Acknowledged in luria."


def allow_acknowledged(page: Page, retired_sources: set[str], prefixes: ids.Prefixes) -> None:
    """`retired_sources` are the retired entries that the page depends on."""
    allowed = {}
    for comment in page.text.comments:
        directive = _RETIRED_IS_KNOWN.search(comment)
        # An allowance cannot lapse, so one that is to lapse is not made.
        if not directive or "until" in directive["codes"]:
            continue
        for code in re.split(r"[\s,]+", directive["codes"]):
            entry_id = ids.entry_id(code, prefixes)
            if entry_id in retired_sources:
                allowed[f"retired-source {entry_id}"] = _REASON
    if allowed:
        page.declared["allow"] = allowed
