"""The calls of the frame around every screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import committing, drafts, frame, opening, people
from record.service.desk.session import Desk

SCREEN = Screen(
    calls={
        "status": frame.status,
        "undo": Desk.undo,
        "redo": Desk.redo,
        "allow-folder": frame.allow_folder,
        "look-again": frame.look_again,
        "start": opening.start,
        "introduce": people.introduce,
        "commit": committing.commit,
    },
    # What is typed must be kept even while a long import holds the record.
    unlocked_calls={
        "drafts": drafts.all_drafts,
        "keep-draft": drafts.keep,
        "forget-draft": drafts.forget,
        "uncommitted": committing.uncommitted,
        "progress": frame.progress,
        "warm-up": opening.warm_up,
    },
)
