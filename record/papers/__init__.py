"""A paper's text, layout, highlights and quotations."""
