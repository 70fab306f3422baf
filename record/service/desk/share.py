"""The Share screen: the table, the prose, the bibliography and the site, to take away."""

import io
import re
import zipfile
from typing import Literal

import msgspec

from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import full_date
from record.model.errors import UsageError
from record.model.kinds import BEARING, ROW, WORK
from record.render.formats import PAPER_FORMATS, VIEWS
from record.service import documents
from record.service.core import on_day
from record.service.desk import prose
from record.service.desk.keeping import FOLDER
from record.service.desk.prose import Prose
from record.service.desk.session import Desk
from record.service.desk.wording import as_sentence, in_plain_words
from record.views.article.doubts import BARELY_READ, MEANINGS

_IDEAS_IN_A_PREVIEW = 8
_LINES_IN_A_PREVIEW = 60
_MOST_DOUBTS_LISTED = 200
_BIBLIOGRAPHY_ENDINGS = {"bibtex": ".bib", "biblatex": ".bib", "ris": ".ris", "csl-json": ".json"}
# The doubts that the Check screen has cards for.
_SETTLED_BY_A_CARD = re.compile(r"\b(?:unchecked|stale|quotation)\b")
# The line that follows a file's name in a remark.
_LINE = re.compile(r"(?<=ml):\d+:")
_FORMATS = {**VIEWS, "bibliography": tuple(_BIBLIOGRAPHY_ENDINGS), "site": ("zip",)}


class Wanted(msgspec.Struct, frozen=True, kw_only=True):
    what: Literal["table", "prose", "bibliography", "site", "manuscript"] = "table"
    format: str = ""
    # Ids, with commas between. With none, all the ideas.
    rows: str = ""
    as_of: str = ""

    @property
    def chosen_rows(self) -> list[str]:
        return [row for row in self.rows.split(",") if row]

    @property
    def day(self) -> str | None:
        try:
            return full_date(self.as_of) if self.as_of else None
        except ValueError as error:
            raise UsageError(str(error), field="as_of") from None


class Idea(msgspec.Struct, frozen=True):
    id: str
    title: str


class DoubtShown(msgspec.Struct, frozen=True):
    message: str
    # Where to look at it: a screen, and a place on that.
    screen: str
    place: dict[str, str]


class Preview(msgspec.Struct, frozen=True, kw_only=True):
    document: Prose = []
    # The start of a bibliography, as its file has it.
    text: str = ""
    # What the preview leaves out, or why there is none.
    caption: str = ""
    is_empty: bool = False
    doubts: list[DoubtShown] = []
    doubt_count: int = 0
    # Whether the Check screen has anything that could settle one.
    has_cards: bool = False
    remarks: list[str] = []


class Offer(msgspec.Struct, frozen=True, kw_only=True):
    ideas: list[Idea]
    work_count: int
    formats: list[str]
    preview: Preview


def browse(desk: Desk, request: Wanted) -> Offer:
    record = desk.current()
    ideas = [Idea(row.id, row.title) for row in record.rows() if is_live(record, row.id)]
    # An idea that was chosen may since have been dropped.
    rows = [idea.id for idea in ideas if idea.id in request.chosen_rows]
    request = msgspec.structs.replace(request, rows=",".join(rows))
    preview = Preview()
    try:
        if request.what in VIEWS:
            preview = _preview_of_article(desk, request)
        elif request.what == "bibliography":
            preview = _preview_of_bibliography(desk, request)
    except UsageError as error:
        preview = Preview(caption=in_plain_words(record, str(error)), is_empty=True)
    return Offer(
        ideas=ideas,
        work_count=len(record.ids_of(WORK)),
        formats=list(_FORMATS.get(request.what, ())),
        preview=preview,
    )


def _preview_of_article(desk: Desk, request: Wanted) -> Preview:
    record = desk.current()
    rows = _rows_on_the_day(record, request)
    # LaTeX has doubts of its own, such as a table that is too wide for its page.
    whole = _article(desk, request, rows, "latex" if request.format == "latex" else "html")
    page = _article(desk, request, rows[:_IDEAS_IN_A_PREVIEW], "html").text
    caption = ""
    if len(rows) > _IDEAS_IN_A_PREVIEW:
        caption = (
            f"These are the first {_IDEAS_IN_A_PREVIEW} ideas. The file has all {len(rows):,}."
        )
    return Preview(
        document=prose.tree_of(page.partition("<main>")[2].partition("</main>")[0]),
        caption=caption,
        doubts=[_doubt_shown(record, *doubt) for doubt in whole.doubts[:_MOST_DOUBTS_LISTED]],
        doubt_count=len(whole.doubts),
        has_cards=any(_SETTLED_BY_A_CARD.search(doubt.message) for doubt in whole.doubts),
        remarks=[in_plain_words(record, _LINE.sub(":", remark)) for remark in whole.remarks],
    )


def _rows_on_the_day(record: Snapshot, request: Wanted) -> list[str]:
    past = on_day(record, request.day)
    rows = [row for row in past.ids_of(ROW) if is_live(past, row)]
    if request.chosen_rows:
        rows = [row for row in rows if row in request.chosen_rows]
    if not rows:
        raise UsageError("none of these ideas was in the record on that day; choose a later one")
    return rows


def _article(desk: Desk, request: Wanted, rows: list[str], form: str) -> documents.Document:
    render = documents.Render(view=request.what, format=form, rows=rows, as_of=request.day)
    return documents.render(desk.service, render)


def _format_of(request: Wanted) -> str:
    formats = _FORMATS.get(request.what)
    if not formats:
        raise UsageError("there is no such file to take")
    return request.format if request.format in formats else formats[0]


def _doubt_shown(record: Snapshot, ref: str, message: str) -> DoubtShown:
    text = as_sentence(_with_plain_marks(message))
    entry = ids.entry_of(ref)
    if ROW.names(entry):
        return DoubtShown(text, "ideas", {"row": entry})
    if BEARING.names(ref) and entry in record.outlines:
        return DoubtShown(text, "read", {"work": record.work_of(entry) or ""})
    # How much was read is said beside the paper.
    if message.endswith(MEANINGS[BARELY_READ]):
        return DoubtShown(text, "read", {"work": entry})
    return DoubtShown(text, "library", {"work": entry})


def _with_plain_marks(message: str) -> str:
    """The marks follow the last colon. What stands before that is the person's own text."""
    subject, colon, reasons = message.rpartition(": ")
    reasons = reasons.replace("stale", "needs another look")
    return subject + colon + reasons.replace("quote-not-found", "quotation not found")


def _preview_of_bibliography(desk: Desk, request: Wanted) -> Preview:
    text = _bibliography(desk, request).text
    lines = text.splitlines()
    shown = lines[:_LINES_IN_A_PREVIEW]
    if not text.strip("[] \n"):
        return Preview(caption="These ideas cite no work yet. Choose others.", is_empty=True)
    caption = "This is the start of the file." if len(lines) > len(shown) else ""
    return Preview(text="\n".join(shown), caption=caption)


def _bibliography(desk: Desk, request: Wanted) -> documents.Document:
    export = documents.Export(format=_format_of(request), rows=request.chosen_rows)
    document = documents.export(desk.service, export)
    assert isinstance(document, documents.Document)
    return document


def download(desk: Desk, request: Wanted) -> tuple[str, bytes]:
    """A name for the file, and its bytes."""
    form = _format_of(request)
    if request.what == "bibliography":
        return f"references{_BIBLIOGRAPHY_ENDINGS[form]}", _bibliography(desk, request).data
    stem = f"{request.what}-{request.day}" if request.day else request.what
    if request.what == "site":
        return f"{stem}.zip", _zipped_site(desk, request.day)
    rows = _rows_on_the_day(desk.current(), request)
    return f"{stem}{PAPER_FORMATS[form].ending}", _article(desk, request, rows, form).data


def _zipped_site(desk: Desk, day: str | None) -> bytes:
    """The folder is kept, so that the next zip makes only the pages that have changed."""
    # This makes the desk's folder, and has git ignore it.
    desk.keeping.write("site-day", day)
    folder = desk.root / FOLDER / "site"
    documents.build_site(desk.service, documents.BuildSite(folder=folder, as_of=day))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            # A link may have come with somebody else's record, and lead to any file.
            if path.is_file() and not path.is_symlink():
                archive.write(path, f"site/{path.relative_to(folder).as_posix()}")
    return content.getvalue()
