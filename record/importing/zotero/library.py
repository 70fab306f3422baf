"""The items of a Zotero library, each as a citation with its PDF and its highlights.

The tables are those of resource/schema/userdata.sql in Zotero's source. Notes are never read.
"""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from record.formats.citation import Citation
from record.importing.zotero.attachments import Attachment, read_attachments
from record.importing.zotero.citations import Creator, as_citation
from record.importing.zotero.collections import items_in
from record.importing.zotero.database import copy_of
from record.model.progress import Progress
from record.store.portable import posix_path_from

# Before Zotero had a field for citation keys, the add-on Better BibTeX kept them here.
_BETTER_BIBTEX = "better-bibtex.sqlite"

# The entries of feeds are items too, in libraries of their own type.
_ITEMS = """
    SELECT itemID, key, typeName, groupID, itemID IN (SELECT itemID FROM deletedItems)
    FROM items
    JOIN itemTypesCombined USING (itemTypeID)
    JOIN libraries USING (libraryID)
    LEFT JOIN groups USING (libraryID)
    WHERE libraries.type IN ('user', 'group')
        AND typeName NOT IN ('attachment', 'note', 'annotation')
    ORDER BY libraries.type = 'group', dateAdded, itemID
"""
# A type may have its own name for a base field, such as `university` for `publisher`.
_FIELDS = """
    SELECT itemID, fieldName, value
    FROM itemData
    JOIN items USING (itemID)
    JOIN itemDataValues USING (valueID)
    LEFT JOIN baseFieldMappingsCombined USING (itemTypeID, fieldID)
    JOIN fieldsCombined ON fieldsCombined.fieldID = coalesce(baseFieldID, itemData.fieldID)
"""
_CREATORS = """
    SELECT itemID, creatorType, coalesce(primaryField, 0) OR creatorType = 'author',
        coalesce(firstName, ''), coalesce(lastName, ''), coalesce(fieldMode, 0)
    FROM itemCreators
    JOIN items USING (itemID)
    JOIN creators USING (creatorID)
    JOIN creatorTypes USING (creatorTypeID)
    LEFT JOIN itemTypeCreatorTypes USING (itemTypeID, creatorTypeID)
    ORDER BY orderIndex
"""
_TAGS = "SELECT itemID, name FROM itemTags JOIN tags USING (tagID) ORDER BY name"


@dataclass
class Item:
    # Zotero's own key, such as 5KW7TMDH, which never changes.
    key: str
    # Its path is a link that shows the item in Zotero.
    citation: Citation
    attachments: list[Attachment]

    @property
    def paper(self) -> Attachment | None:
        """The PDF that has been marked most, or else the oldest. Any that is here comes first."""
        pdfs = [attachment for attachment in self.attachments if attachment.is_pdf]
        return max(pdfs, key=lambda pdf: (bool(pdf.path), len(pdf.highlights)), default=None)


@dataclass
class Library:
    database: Path
    items: list[Item] = field(default_factory=list)
    # The PDFs that belong to no item.
    loose_pdfs: list[Attachment] = field(default_factory=list)
    keys_in_the_bin: set[str] = field(default_factory=set)


def read_library(path: Path, root: Path, collection: str | None, progress: Progress) -> Library:
    """`path` is that of the database, and `root` that of the record."""
    library = Library(path)
    with copy_of(path) as database:
        chosen = items_in(database, collection) if collection else None
        rows = database.execute(_ITEMS).fetchall()
        fields = _fields_by_item(database)
        creators = defaultdict(list)
        for item, *creator in database.execute(_CREATORS):
            creators[item].append(Creator(*creator))
        tags = defaultdict(list)
        for item, tag in database.execute(_TAGS):
            tags[item].append(tag)
        attachments = defaultdict(list)
        for attachment in read_attachments(database, path.parent):
            attachments[attachment.parent].append(attachment)
    citation_keys = _better_bibtex_keys(path.parent / _BETTER_BIBTEX)

    for done, (item_id, key, item_type, group, is_in_the_bin) in enumerate(rows):
        progress(done, len(rows))
        if is_in_the_bin:
            library.keys_in_the_bin.add(key)
        elif chosen is None or item_id in chosen:
            link = _link_to(key, group)
            citation = as_citation(
                link, item_type, fields[item_id], creators[item_id], tags[item_id]
            )
            citation.fields["key"] = citation.fields["key"] or citation_keys.get(key, "")
            item = Item(key, citation.tidy(), attachments[item_id])
            if item.paper and item.paper.path:
                citation.fields["file"] = _as_file_field(item.paper.path, root)
            library.items.append(item)

    for attachment in attachments[None]:
        if attachment.is_pdf and (chosen is None or attachment.item in chosen):
            library.loose_pdfs.append(attachment)
    return library


def _fields_by_item(database: sqlite3.Connection) -> dict[int, dict[str, str]]:
    fields: dict[int, dict[str, str]] = defaultdict(dict)
    for item, name, value in database.execute(_FIELDS):
        # The column has no type, so a volume may come as a number.
        fields[item][name] = str(value)
    return fields


def _better_bibtex_keys(path: Path) -> dict[str, str]:
    """The citation keys, by the keys of their items."""
    if not path.is_file():
        return {}
    with copy_of(path) as database:
        tables = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'citationkey'")
        if not tables.fetchone():
            return {}
        return dict(database.execute("SELECT itemKey, citationKey FROM citationkey"))


def _link_to(key: str, group: int | None) -> str:
    library = f"groups/{group}" if group else "library"
    return f"zotero://select/{library}/items/{key}"


def _as_file_field(path: Path, root: Path) -> str:
    """A path from the record or from the home folder holds on the user's other machines too."""
    path = path.resolve()
    if path.is_relative_to(root.resolve()):
        return posix_path_from(root.resolve(), path)
    home = Path.home().resolve()
    if path.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    return path.as_posix()
