"""Import, export, and the check of a manuscript."""
