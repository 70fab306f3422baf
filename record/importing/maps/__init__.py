"""Importing tables. A map has an idea on each line, and a list of papers has a work on each."""
