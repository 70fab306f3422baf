"""Values derived from a record: links, staleness, history, a past date."""
