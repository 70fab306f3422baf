"""The rules. Each is declared once, beside the function that checks it: see `catalogue`."""
