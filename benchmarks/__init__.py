"""Timing `record` beside its peers. Run with `make bench`."""
