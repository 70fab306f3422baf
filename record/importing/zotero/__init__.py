"""Zotero's data folder: its works, citation keys, PDFs and highlights."""
