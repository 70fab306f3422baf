"""The calls of the Read screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import read, readings

SCREEN = Screen(
    title="Read",
    position=40,
    calls={
        "browse": read.browse,
        "open": read.open_work,
        "add-claim": read.add_claim,
        "change-claim": read.change_claim,
        "change-note": read.change_note,
        "drop": readings.drop_item,
    },
)
