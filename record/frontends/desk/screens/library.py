"""The calls of the Library screen."""

from record.frontends.desk.screen import Screen
from record.service.desk import finding, intake, library, works

SCREEN = Screen(
    title="Library",
    position=10,
    calls={
        "browse": library.browse,
        "open": library.open_work,
        "search": finding.search_the_record,
        "search-papers": finding.search_the_papers,
        "sources": intake.sources,
        "add-by-hand": works.add_by_hand,
        "mend": works.mend,
        "combine": works.combine,
        "file-notice": works.file_notice,
        "drop": works.drop,
    },
    unlocked_calls={
        "take-uploads": intake.take_uploads,
        "take-folder": intake.take_folder,
        "look-up": intake.look_up,
    },
)
