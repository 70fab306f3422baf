"""A paper's citations, set against the map."""
