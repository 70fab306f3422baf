"""The calls of the Check screen."""

from record.frontends.desk.screen import Screen
from record.service.desk.check import answers, cards

SCREEN = Screen(
    title="Check",
    position=50,
    calls={
        "browse": cards.browse,
        "accept": answers.accept,
        "edit": answers.edit,
        "reject": answers.reject,
    },
)
