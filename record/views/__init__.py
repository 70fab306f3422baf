"""Rows, notes and works as plain data, shared by every output format."""
