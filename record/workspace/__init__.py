"""A snapshot of a record's files, from disk, git or unsaved text; its indexes; the cache."""
