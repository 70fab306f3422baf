"""The calls of the frame around every screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import drafts, frame

SCREEN = Screen(
    calls={
        "status": frame.status,
        "undo": frame.undo,
        "allow-folder": frame.allow_folder,
    },
    # What is typed must be kept even while a long import holds the record.
    unlocked_calls={
        "drafts": drafts.all_drafts,
        "keep-draft": drafts.keep,
        "forget-draft": drafts.forget,
    },
)
