"""The words in a cell of a row's chart, which its story shows too."""

from collections.abc import Mapping
from typing import NamedTuple

from record.analysis.allowances import QUOTE_NOT_FOUND
from record.views.contract import CellView, RowBearingView

# The marks of a bearing, or of a claim beneath it, that its cell repeats.
_REPEATED_MARKS = (QUOTE_NOT_FOUND, "stale", "unchecked")


class CellRole(NamedTuple):
    # A bearing's role, or for a work with none, "credited" or "cited".
    role: str
    # What qualifies "owns", such as "first of those read".
    remark: str
    # The first bearing that has this role, if any.
    bearing: str

    @property
    def is_first(self) -> bool:
        return self.remark.startswith("first")


class CellWords(NamedTuple):
    roles: list[CellRole]
    marks: list[str]


def by_id(bearings: list[RowBearingView]) -> dict[str, RowBearingView]:
    return {bearing["id"]: bearing for bearing in bearings}


def cell_words(cell: CellView, bearings_by_id: Mapping[str, RowBearingView]) -> CellWords:
    bearings = [bearings_by_id[ref] for ref in cell["bearings"]]
    roles = []
    for role in cell["roles"]:
        first = next(bearing for bearing in bearings if bearing["role"] == role)
        roles.append(CellRole(role, cell["remark"] if role == "owns" else "", first["id"]))
    if cell["credited"]:
        roles.append(CellRole("credited", remark="", bearing=""))
    if cell["cited"] and not roles:
        roles.append(CellRole("cited", remark="", bearing=""))

    found = set(cell["marks"])
    for bearing in bearings:
        for evidence in (bearing, *bearing["claims"]):
            found.update(evidence["marks"])
    return CellWords(roles, [mark for mark in _REPEATED_MARKS if mark in found])
