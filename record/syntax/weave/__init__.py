"""The text of a merged YAML file, once the merge has decided what the file must say.

`woven` drafts the text from the lines that each side typed. `reconciled` edits the draft until it
says what was decided, and holds the comments of both sides. `with_markers` marks the conflicts.
"""

from record.syntax.weave.draft import woven
from record.syntax.weave.markers import with_markers
from record.syntax.weave.reconcile import reconciled
from record.syntax.weave.sides import IdPath

__all__ = ["IdPath", "reconciled", "with_markers", "woven"]
