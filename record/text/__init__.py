"""Plain text, Markdown, formulas and arithmetic. Nothing here knows what a record is."""
