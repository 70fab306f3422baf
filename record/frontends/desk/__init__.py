"""The desk: the record in a browser. Its routes are private, and may change with any release."""
