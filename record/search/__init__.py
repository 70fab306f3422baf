"""Passages, their index, and ranking."""
