"""What a text editor is told about a record. `session.Session` is the way in."""
