"""The format of a record: its schema, ids and outlines, as frozen types and pure functions."""
