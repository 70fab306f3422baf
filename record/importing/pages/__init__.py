"""Importing pages. A page is a Markdown or plain-text file that becomes one entry.

`text` takes the file apart, `page` says what it is, `fields` makes the entry's fields, and `filer`
decides whether the entry is new and which work it is a reading of.
"""
