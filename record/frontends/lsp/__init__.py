"""The language server, which brings a record into an editor."""
