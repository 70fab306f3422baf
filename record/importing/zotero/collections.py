"""Which items a collection holds."""

import sqlite3

from record.model.errors import UsageError
from record.text.plain import did_you_mean, fold, listing

# Each collection that is not in the bin, with its path. That of a group starts with its name.
_PATHS = """
    WITH RECURSIVE live AS (
        SELECT * FROM collections
        WHERE collectionID NOT IN (SELECT collectionID FROM deletedCollections)
    ), paths (collectionID, path) AS (
        SELECT collectionID, coalesce(groups.name || '/', '') || collectionName
        FROM live LEFT JOIN groups USING (libraryID) WHERE parentCollectionID IS NULL
        UNION ALL
        SELECT live.collectionID, path || '/' || collectionName
        FROM live JOIN paths ON live.parentCollectionID = paths.collectionID
    )
"""
_ITEMS_BY_PATH = f"""{_PATHS}
    SELECT path, itemID FROM paths LEFT JOIN collectionItems USING (collectionID)
    UNION ALL
    SELECT name, itemID FROM groups LEFT JOIN items USING (libraryID)
"""


def items_in(database: sqlite3.Connection, name: str) -> set[int]:
    """The items of a collection or a group, with those of the collections within it."""
    rows = database.execute(_ITEMS_BY_PATH).fetchall()
    chosen = _path_called(name, sorted({path for path, _ in rows}))
    return {item for path, item in rows if f"{path}/".startswith(f"{chosen}/")}


def _path_called(name: str, paths: list[str]) -> str:
    """The name may be a whole path, such as Thesis/Methods, or its end."""
    if name in paths:
        return name
    wanted = fold(name.strip(" /"))
    fitting = [path for path in paths if f"/{fold(path)}".endswith(f"/{wanted}")]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        message = f"“{name}” may be {listing(fitting, 'or')}; give one of these"
    elif paths:
        message = f"Zotero has no collection “{name}”; {did_you_mean(name, paths)}"
    else:
        message = "this Zotero library has no collections"
    raise UsageError(message, field="collection")
