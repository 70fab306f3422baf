"""A module for each screen, as `screen.py` describes."""
