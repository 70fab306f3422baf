"""The calls of the Ideas screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import ideas

SCREEN = Screen(
    title="Ideas",
    position=20,
    calls={
        "browse": ideas.browse,
        "add": ideas.add_idea,
        "add-parts": ideas.add_parts,
        "change": ideas.change,
        "drop": ideas.drop,
    },
)
