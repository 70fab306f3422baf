"""The calls of the Compare screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import cell, compare, suggestions

SCREEN = Screen(
    title="Compare",
    position=30,
    calls={
        "browse": compare.browse,
        "cell": cell.open_cell,
        "passages": cell.passages,
        "judge": cell.judge,
    },
    unlocked_calls={"suggest": suggestions.suggest},
)
