"""A live record, with every query and command as a typed request and result."""
