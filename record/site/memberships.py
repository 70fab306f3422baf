"""The lists of claims and tags that each entry is in."""

from record.analysis.authorship import is_unchecked
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, table
from record.model.outline import ClaimOutline
from record.site.pages import tag_key

# What starts each kind of key in `memberships`. A strength or a tag's key follows.
CLAIMS = "claims "
TAGGED = "tag "
# The strength that stands for claims of every strength.
ANY_STRENGTH = ""
# What stands for a strength in the list of the claims that no person has checked.
UNCHECKED = "unchecked"


@table(str, among=EACH_ENTRY)
def memberships(record: Snapshot, name: str) -> dict[str, str]:
    """The lists that an entry is in. The value under a tag is the entry's own spelling of it."""
    outline = record.outlines[name]
    lists = {}
    for claim_name, claim in outline.items_of_type(ClaimOutline):
        lists[CLAIMS + ANY_STRENGTH] = ""
        lists[CLAIMS + claim.strength] = ""
        if is_unchecked(record, f"{name}.{claim_name}"):
            lists[CLAIMS + UNCHECKED] = ""
    for tag in outline.tags:
        lists.setdefault(TAGGED + tag_key(tag), tag)
    return lists
