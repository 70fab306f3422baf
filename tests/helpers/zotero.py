"""A Zotero data folder that a test can fill, made from nothing or from a real one."""

import sqlite3
import tarfile

from support import SHARED

# Only the tables and columns that an import reads, and a table of notes, which it must not.
TABLES = """
    CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type, editable, filesEditable);
    CREATE TABLE groups (groupID INTEGER PRIMARY KEY, libraryID, name, description, version);
    CREATE TABLE groupItems (itemID INTEGER PRIMARY KEY, createdByUserID INT);
    CREATE TABLE settings (setting, key, value);
    CREATE TABLE itemTypesCombined (itemTypeID INTEGER PRIMARY KEY, typeName);
    CREATE TABLE fieldsCombined (fieldID INTEGER PRIMARY KEY, fieldName);
    CREATE TABLE baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
    CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType);
    CREATE TABLE itemTypeCreatorTypes (itemTypeID, creatorTypeID, primaryField);
    CREATE TABLE items (
        itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key, dateAdded DEFAULT CURRENT_TIMESTAMP
    );
    CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
    CREATE TABLE itemData (itemID INT, fieldID INT, valueID, PRIMARY KEY (itemID, fieldID));
    CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName, lastName, fieldMode);
    CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
    CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name);
    CREATE TABLE itemTags (itemID, tagID, type);
    CREATE TABLE itemNotes (itemID, parentItemID, note);
    CREATE TABLE itemAttachments (itemID, parentItemID, linkMode, contentType, path);
    CREATE TABLE itemAnnotations (
        itemID, parentItemID, type, text, comment, pageLabel, sortIndex, position, isExternal
    );
    CREATE TABLE collections (
        collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, libraryID, key
    );
    CREATE TABLE collectionItems (collectionID, itemID);
    CREATE TABLE deletedItems (itemID);
    CREATE TABLE deletedCollections (collectionID);
    INSERT INTO libraries VALUES (1, 'user', 1, 1);
"""
TYPES = "journalArticle thesis patent preprint book attachment annotation note"
FIELDS = (
    "title date DOI extra volume pages publicationTitle publisher university number archiveID"
    " citationKey abstractNote accessDate"
)
ROLES = "author editor inventor translator"


def real_folder(path):
    """The folder that Zotero 6 wrote, with five works."""
    with tarfile.open(SHARED / "data/zotero/library.tar.xz") as archive:
        archive.extractall(path, filter="data")
    return Zotero(path)


def empty_folder(path):
    path.mkdir()
    zotero = Zotero(path)
    zotero.database.executescript(TABLES)
    for name in TYPES.split():
        zotero.insert("itemTypesCombined", typeName=name)
    for name in FIELDS.split():
        zotero.insert("fieldsCombined", fieldName=name)
    for name in ROLES.split():
        zotero.insert("creatorTypes", creatorType=name)
    for kind, base, field in [
        ("thesis", "publisher", "university"),
        ("preprint", "number", "archiveID"),
    ]:
        zotero.insert(
            "baseFieldMappingsCombined",
            itemTypeID=zotero.type_id(kind),
            baseFieldID=zotero.field_id(base),
            fieldID=zotero.field_id(field),
        )
    zotero.insert(
        "itemTypeCreatorTypes",
        itemTypeID=zotero.type_id("patent"),
        creatorTypeID=zotero.role_id("inventor"),
        primaryField=1,
    )
    return zotero


class Zotero:
    def __init__(self, path):
        self.path = path
        self.database = sqlite3.connect(path / "zotero.sqlite", isolation_level=None)
        self.database.execute("PRAGMA synchronous = OFF")
        self.keys = {}

    def run(self, statement, *values):
        return self.database.execute(statement, values)

    def insert(self, table, **columns):
        marks = ", ".join("?" for _ in columns)
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({marks})"
        return self.run(statement, *columns.values()).lastrowid

    def type_id(self, name):
        return self._one("SELECT itemTypeID FROM itemTypesCombined WHERE typeName = ?", name)

    def field_id(self, name):
        return self._one("SELECT fieldID FROM fieldsCombined WHERE fieldName = ?", name)

    def role_id(self, name):
        return self._one("SELECT creatorTypeID FROM creatorTypes WHERE creatorType = ?", name)

    def item(self, kind="journalArticle", *, library=1, **fields):
        key = f"KEY{len(self.keys):05}"
        item = self.insert("items", itemTypeID=self.type_id(kind), libraryID=library, key=key)
        self.keys[item] = key
        self.set(item, **fields)
        return item

    def set(self, item, **fields):
        for name, value in fields.items():
            self.run("INSERT OR IGNORE INTO itemDataValues (value) VALUES (?)", value)
            value_id = self._one("SELECT valueID FROM itemDataValues WHERE value = ?", value)
            self.insert("itemData", itemID=item, fieldID=self.field_id(name), valueID=value_id)

    def creator(self, item, given, family, role="author"):
        """Without a given name, it is a name in one field."""
        person = self.insert("creators", firstName=given, lastName=family, fieldMode=not given)
        place = self._one("SELECT count(*) FROM itemCreators WHERE itemID = ?", item)
        role_id = self.role_id(role)
        self.insert(
            "itemCreators", itemID=item, creatorID=person, creatorTypeID=role_id, orderIndex=place
        )

    def tag(self, item, name):
        self.insert("itemTags", itemID=item, tagID=self.insert("tags", name=name), type=0)

    def attach(self, parent, path, data=None):
        """With `data`, the file is stored in the folder."""
        item = self.item("attachment")
        self.insert(
            "itemAttachments",
            itemID=item,
            parentItemID=parent,
            linkMode=0 if path.startswith("storage:") else 2,
            contentType="application/pdf",
            path=path,
        )
        if data:
            file = self.path / "storage" / self.keys[item] / path.removeprefix("storage:")
            file.parent.mkdir(parents=True)
            file.write_bytes(data)
        return item

    def annotate(self, attachment, text, comment=None, *, kind=1, label="41", offset=0):
        item = self.item("annotation")
        self.insert(
            "itemAnnotations",
            itemID=item,
            parentItemID=attachment,
            type=kind,
            text=text,
            comment=comment,
            pageLabel=label,
            sortIndex=f"00000|{offset:06}|00000",
            position="{}",
            isExternal=0,
        )
        return item

    def collection(self, name, *items, parent=None):
        collection = self.insert(
            "collections", collectionName=name, parentCollectionID=parent, libraryID=1, key=name
        )
        self.run("UPDATE collections SET key = collectionID")
        for item in items:
            self.insert("collectionItems", collectionID=collection, itemID=item)
        return collection

    def bin(self, item):
        self.insert("deletedItems", itemID=item)

    def _one(self, query, *values):
        return self.run(query, *values).fetchone()[0]
