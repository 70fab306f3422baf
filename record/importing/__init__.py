"""Importing what other tools wrote: bibliographies, notes, maps, vaults and PDF highlights.

`importer.Import` is the operation. It reads the files (`inputs`), files what they hold in memory
(`attempt`, `filing`), and hands the result to a transaction.
"""
