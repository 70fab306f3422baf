"""Putting the record's ids in place of those that a source has for its items."""

from collections.abc import Iterable

from record.formats.citation import Fields
from record.importing.filing import Filing
from record.importing.linking import Linker
from record.importing.matching import Match, match_items
from record.importing.pages.page import Page
from record.model import ids
from record.model.kinds import CLAIM
from record.model.origins import read_page_origin
from record.operations.values import as_yaml_gives


class Renumbering:
    """For the pages of an import that the record holds already.

    An unchanged one is matched only if another page names one of its items.
    """

    def __init__(self, filing: Filing, pages: Iterable[Page], linker: Linker) -> None:
        """`linker` links the texts of a page as well as can be done before it is matched."""
        self._filing = filing
        self._linker = linker
        self._pages = {page.filed_id: page for page in pages if self._is_a_held_source(page)}
        self._matches: dict[str, Match] = {}
        # These are matched at once, before their fields are replaced by linked ones.
        for entry_id in filing.updates:
            self.match(entry_id)

    def match(self, entry_id: str) -> Match:
        if entry_id not in self._matches:
            page = self._pages[entry_id]
            unchanged = {"id": entry_id, "draft": True, CLAIM.key: page.text.claims}
            fields = self._filing.updates.get(entry_id, unchanged)
            record = self._filing.record
            model = record.registry.model_of(entry_id)
            # The marks are of the values as they were written, and so with their links in place.
            linked, _ = self._linker.link(model, fields)
            theirs = model.read(as_yaml_gives(linked))
            self._matches[entry_id] = match_items(record, theirs, page.text.typed_claim_ids)
        return self._matches[entry_id]

    def our_ref(self, ref: str) -> str | None:
        """What a source means by the whole id of an item. None if it cannot be told.

        Where the item's own page gives it no id, the one that is typed can only be the record's.
        """
        entry_id = self._filing.resolve(ids.entry_of(ref)) or ""
        page = self._pages.get(entry_id)
        name = ids.name_of(ref)
        if not page or name not in page.text.typed_claim_ids:
            return ref
        our_name = self.match(entry_id).ids.get(name)
        if not our_name:
            return None
        return f"{ids.entry_of(ref)}.{our_name}"

    def will_add(self, entry_id: str, item_id: str) -> bool:
        """Whether the update of an entry gives it an item that it does not have yet."""
        if entry_id not in self._filing.updates:
            return False
        match = self.match(entry_id)
        return not match.doubts and item_id in match.added

    def renumbered(self, fields: Fields) -> Fields:
        """The fields of a changed source, with our id on each item. None may be in doubt."""
        our_ids = self.match(fields["id"]).ids
        model = self._filing.record.registry.model_of(fields["id"])
        renumbered = dict(fields)
        for key in model.item_models().keys() & fields.keys():
            items = []
            for item in fields[key]:
                ours = item | {"id": our_ids.get(item["id"], item["id"])}
                if "rests_on" in item:
                    ours["rests_on"] = [our_ids.get(name, name) for name in item["rests_on"]]
                items.append(ours)
            renumbered[key] = items
        return renumbered

    def _is_a_held_source(self, page: Page) -> bool:
        if page.filed_id in self._filing.updates:
            return True
        outline = self._filing.record.outlines.get(page.filed_id)
        if not outline or outline.damaged:
            return False
        return read_page_origin(outline.origin).text == page.origin.text
