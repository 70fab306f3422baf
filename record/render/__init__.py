"""Views and findings as text in each output format."""
