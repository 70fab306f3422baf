"""The table and the prose for an article, in each of their formats."""
