"""Frozen types, ids and pure functions on text. No I/O."""
