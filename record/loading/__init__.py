"""Find files, read YAML with positions, and cache what was read."""
