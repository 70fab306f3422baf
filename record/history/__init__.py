"""A past date, and the guard that keeps it true."""
