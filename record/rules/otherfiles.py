"""The ids in the files that `mentions_in` names, which are checked as those in prose are."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from record.engine.settingsfile import span_in_settings
from record.engine.snapshot import Snapshot
from record.model import mentions
from record.model.findings import Span
from record.model.outline import Outline
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import Example, files, settings
from record.rules.fault import Fault
from record.rules.references import (
    UNKNOWN_MENTION,
    UNKNOWN_REFERENCE,
    UNKNOWN_REMOTE,
    broken_mention,
)
from record.store.files import SETTINGS
from record.store.otherfiles import OtherFiles

# Only in these do backticks and indentation mark code, in which an id is no mention.
_MARKDOWN_ENDINGS = (".md", ".markdown", ".qmd", ".rmd")

UNCHECKED_FILE = declare(
    Rule(
        name="unchecked-file",
        number=265,
        summary="`mentions_in` names no file, or one that cannot be read.",
        why="The ids that it was meant to cover have not been checked.",
        example=Example(
            files(settings("mentions_in: [darfts/*.md]"), "# drafts/plan.md\nRead more."),
            wrong="darfts",
            right="drafts",
        ),
    )
)


@check(Scope.OTHER_FILES, UNCHECKED_FILE)
def _unchecked_files(record: Snapshot, others: OtherFiles) -> Iterator[Fault]:
    for pattern in others.unmatched:
        message = f"“{pattern}” names no file; write a path from the root, such as docs/**/*.md"
        span = span_in_settings(record.root, ["mentions_in"])
        yield Fault(UNCHECKED_FILE.name, "", message, path=SETTINGS, span=span)
    for path, reason in others.unreadable.items():
        message = f"its ids were not checked: {reason}"
        yield Fault(UNCHECKED_FILE.name, "", message, path=path, span=Span())


@check(Scope.OTHER_FILES, UNKNOWN_REFERENCE, UNKNOWN_REMOTE, UNKNOWN_MENTION)
def _mentions_in_other_files(record: Snapshot, others: OtherFiles) -> Iterator[Fault]:
    no_entry = Outline()
    for path, text in others.texts.items():
        find = mentions.spans_in_text
        if path.lower().endswith(_MARKDOWN_ENDINGS):
            find = mentions.spans
        line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        for start, end in find(text, record.registry.prefixes):
            for fault in broken_mention(record, no_entry, text[start:end], place=""):
                line = bisect_right(line_starts, start)
                column = start - line_starts[line - 1] + 1
                span = Span(line, column, line, column + len(fault.needle))
                yield fault._replace(path=path, span=span)
