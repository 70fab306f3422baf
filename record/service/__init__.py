"""A live record, with every query and command as a typed request and result.

A front end opens a `core.Service`, turns its own calls into requests, and presents the results. It
decides nothing. Modules here are imported one by one, so that a command loads only what it needs.
"""
