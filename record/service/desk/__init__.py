"""What the desk asks of a record, and does to it.

`session.Desk` is one run of the desk. Each screen has a module of functions that take it and a
request, and give what the screen shows, in a researcher's words.
"""
