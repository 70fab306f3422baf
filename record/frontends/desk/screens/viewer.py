"""The calls of the paper viewer, which is part of other screens."""

from record.frontends.desk.screen import File, Screen
from record.service.desk import viewer
from record.service.desk.session import Desk


def _picture(desk: Desk, request: viewer.OfPage) -> File:
    return File(viewer.picture(desk, request), "image/png")


SCREEN = Screen(
    unlocked_calls={
        "paper": viewer.paper,
        "page": viewer.page,
        "places": viewer.places_of,
        "find": viewer.find_words,
    },
    unlocked_files={"picture": _picture},
)
