"""Input past these limits is refused at once. docs/limits.md states them for users."""

MEGABYTE = 1024 * 1024

ENTRY_BYTES = 8 * MEGABYTE
IMPORT_BYTES = 64 * MEGABYTE
RETRACTIONS_BYTES = 512 * MEGABYTE
PAPER_BYTES = 512 * MEGABYTE
REPLY_BYTES = 64 * MEGABYTE
NESTING = 50
SHEET_CELLS = 10_000_000
FILE_EVALUATIONS = 50_000


def too_large(limit: int) -> str:
    return f"the file is larger than the limit of {limit // MEGABYTE} MB; split it"
