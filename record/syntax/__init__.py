"""YAML with positions, and editing it in place. Nothing here knows what a record is."""
