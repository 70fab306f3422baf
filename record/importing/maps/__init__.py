"""Importing tables.

A map has an idea on each line, and a list of papers has a work on each. A grid has papers on one
side and ideas on the other.
"""
