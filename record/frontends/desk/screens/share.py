"""The calls and the downloads of the Share screen."""

from record.frontends.desk.screen import File, Screen
from record.service.desk import manuscripts, share
from record.service.desk.session import Desk


def download(desk: Desk, request: share.Wanted) -> File:
    name, content = share.download(desk, request)
    return File(content, "application/octet-stream", name)


SCREEN = Screen(
    title="Share",
    position=60,
    calls={"browse": share.browse, "check-manuscript": manuscripts.check},
    files={"download": download},
)
