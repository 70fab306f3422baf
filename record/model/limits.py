"""Input past these limits is refused at once. docs/limits.md states them for users."""

MEGABYTE = 1024 * 1024

# An entry's file, or record.yaml.
ENTRY_BYTES = 8 * MEGABYTE
# A file that is imported.
IMPORT_BYTES = 64 * MEGABYTE
# A downloaded list of retractions.
RETRACTIONS_BYTES = 512 * MEGABYTE
# A work's paper.
PAPER_BYTES = 512 * MEGABYTE
# A file that is dropped on the desk.
UPLOAD_BYTES = 200 * MEGABYTE
# One reply from a bibliographic service.
REPLY_BYTES = 64 * MEGABYTE
# The levels of lists and mappings in a YAML file.
NESTING = 50
# The cells of an imported spreadsheet.
SHEET_CELLS = 10_000_000
# The evaluations that one file's `checks` may need.
FILE_EVALUATIONS = 50_000
# The length of a pattern, and how many may stand in a chain of which each uses the next.
PATTERN_CHARACTERS = 2_000
PATTERN_NESTING = 20
# The steps that matching a pattern may take from each entry, and how many more in all.
PATTERN_STEPS_AN_ENTRY = 200
PATTERN_STEPS = 1_000_000


def too_large(limit: int) -> str:
    """The message for a file that has more bytes than a limit allows."""
    return f"the file is larger than the limit of {limit // MEGABYTE} MB; split it"
