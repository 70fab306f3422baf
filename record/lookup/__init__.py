"""Asking Crossref, doi.org, arXiv and OpenAlex about works. This is the only network code.

Each command has two steps. The first fetches, and holds no lock on the record. The second is an
operation that writes what was fetched.
"""
