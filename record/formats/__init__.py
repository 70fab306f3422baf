"""BibTeX, RIS, CSL and TeX, to and from plain citations. It knows nothing of the record."""
