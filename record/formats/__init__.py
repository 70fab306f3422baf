"""Other tools' formats, to and from works and entries. Nothing here reads a record's files."""
