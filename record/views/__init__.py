"""Typed values that say what a reader is told. Only what is declared here is published."""
