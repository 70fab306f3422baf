"""Translating a luria record's configuration into the declarations of record.yaml.

luria calls a kind of entry a scheme, and a link a reference. Its entries are imported as pages.
"""
