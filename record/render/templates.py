"""Jinja templates: the built-in ones, overridden by name from a record's templates/ folder."""

import csv
import io
import json
import os
import re
import traceback
from collections.abc import Callable, MutableMapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.render.terminal import columns, wrap
from record.render.writer import Writer
from record.syntax.decoding import UnreadableError, read_text
from record.text.plain import as_text, count, did_you_mean, listing, printable, shorten
from record.views.cells import by_id, cell_words
from record.views.credit import with_shared_credit
from record.views.fields import declared_fields
from record.views.links import other_link_labels, other_links
from record.views.row import evidence_by_part
from record.views.verdicts import meaning_of_verdict


def _built_in_folder() -> Path:
    """A wheel holds the templates inside the package, and a checkout holds them beside it."""
    package = Path(__file__).parent.parent
    if (package / "templates").is_dir():
        return package / "templates"
    return package.parent / "templates"


# The folder of the built-in templates.
BUILT_IN = _built_in_folder()
# A style sheet of the record's own, which is added after the built-in one.
CUSTOM_STYLE = "custom.css"
_CSS_COMMENT = re.compile(r"/\*.*?\*/", re.S)
_SETS_A_BACKGROUND_OR_INK = re.compile(r"--(?:paper|wash|ink)\s*:")
_HAS_A_DARK_VARIANT = re.compile(r"prefers-color-scheme|light-dark\(")
# A template's name with this prefix means the built-in one, even where it is overridden.
_BUILT_IN_PREFIX = "builtin/"
# The methods of a writer that are filters of the same name. Not every writer has them all.
_WRITER_FILTERS = (
    "plain",
    "prose",
    "inline",
    "ref",
    "work",
    "label",
    "title_of",
    "identifier",
    "flags",
    "was_and_now",
    "cell",
    "cite",
    "difference",
    "linked",
    "tag",
    "say",
    "in_place",
    "leading_to",
)
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@")


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """In a template, `row.items` is the view's key and not the dict's method."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Globals are copied for each page and include, which is slow for Jinja's ChainMap."""
        return {**self.globals, **(d or {})}

    def join_path(self, template: str, parent: str) -> str:
        """An override that extends, includes or imports its own name gets the built-in template."""
        if template == parent:
            return _BUILT_IN_PREFIX + template
        return template


class _SandboxedEnvironment(_Environment, SandboxedEnvironment):
    """A record may come from someone else, and so may its templates."""


class Templates:
    """The templates of one record, with the filters of one writer."""

    def __init__(self, writer: Writer) -> None:
        self._own_folder = _own_folder(writer.record.root)
        environment_class = _SandboxedEnvironment if self._own_folder else _Environment
        self._environment = environment_class(
            *writer.DELIMITERS,
            loader=jinja2.FunctionLoader(self._load),
            autoescape=writer.AUTOESCAPE,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            cache_size=-1,
            extensions=["jinja2.ext.do"],
        )
        self._environment.filters.update(_filters(writer))
        self._environment.filters["fit_to_custom_style"] = self.fit_to_custom_style

    def render(self, name: str, **values: Any) -> str:
        """Fills `name.j2`. A fault in a record's own template is reported with its line."""
        try:
            return self._environment.get_template(f"{name}.j2").render(values)
        except jinja2.TemplateSyntaxError as error:
            raise RecordError(f"templates/{error.name}:{error.lineno}: {error.message}") from None
        except RecordError:
            raise
        except Exception as error:
            place = _failing_place(error)
            if not self._own_folder or not place:
                raise
            cause = f"{type(error).__name__}: {error}"
            raise RecordError(f"{place}: the template failed: {cause}") from None

    def find(self, name: str) -> Path | None:
        """The file of this name: the record's own if it has one, or else the built-in one."""
        folders = [BUILT_IN]
        if name.startswith(_BUILT_IN_PREFIX):
            name = name.removeprefix(_BUILT_IN_PREFIX)
        elif self._own_folder:
            folders.insert(0, self._own_folder)
        # A template must not be able to include any other file of the reader's.
        if ".." in name or Path(name).is_absolute():
            return None
        for folder in folders:
            if (folder / name).is_file():
                return folder / name
        return None

    def is_overridden(self, name: str) -> bool:
        return self._own_folder is not None and (self._own_folder / f"{name}.j2").is_file()

    def fit_to_custom_style(self, style: str) -> str:
        """The style without its dark colours, if custom.css sets paper or ink with no dark variant.

        They would otherwise be mixed with the record's own, and give white on white.
        """
        path = self.find(CUSTOM_STYLE)
        custom = _CSS_COMMENT.sub("", read_text(path, ENTRY_BYTES)) if path else ""
        if not _SETS_A_BACKGROUND_OR_INK.search(custom) or _HAS_A_DARK_VARIANT.search(custom):
            return style
        style = style.replace("color-scheme: light dark", "color-scheme: light", 1)
        return style.replace("screen and (prefers-color-scheme: dark)", "not all", 1)

    def remarks(self) -> list[str]:
        """A remark on each of the record's files that overrides nothing and that no other names."""
        if not self._own_folder:
            return []
        own_files = _template_files(self._own_folder)
        known = [CUSTOM_STYLE]
        for path in BUILT_IN.rglob("*.*"):
            known.append(path.relative_to(BUILT_IN).as_posix())
        sources = [path.read_bytes() for name, path in own_files.items() if name.endswith(".j2")]
        all_source = b"".join(sources)

        remarks = []
        for name in sorted(own_files):
            if name in known or os.fsencode(name) in all_source:
                continue
            hint = did_you_mean(name, known)
            remarks.append(f"templates/{name} is not used, since no template has that name; {hint}")
        return remarks

    def _load(self, name: str) -> tuple[str, str, None] | None:
        """A template's source and path, as Jinja's FunctionLoader takes them."""
        path = self.find(name)
        if not path:
            return None
        try:
            return read_text(path, ENTRY_BYTES), str(path), None
        except UnreadableError as error:
            raise RecordError(f"templates/{name}:{error.line}: {error}") from None


def _own_folder(root: Path) -> Path | None:
    """A record's templates/ folder, unless it has none or that is the built-in folder itself."""
    folder = root / "templates"
    if folder.is_dir() and folder.resolve() != BUILT_IN.resolve():
        return folder
    return None


def _template_files(folder: Path) -> dict[str, Path]:
    """A folder's files by name, without hidden ones and editors' backups."""
    files = {}
    for path in folder.rglob("*"):
        is_hidden = path.name.startswith((".", "#", "_")) or path.name.endswith("~")
        if path.is_file() and not is_hidden:
            files[path.relative_to(folder).as_posix()] = path
    return files


def _failing_place(error: Exception) -> str:
    """`templates/name:line` of the innermost template that failed, preferring the record's own."""
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if frame.filename.endswith(".j2")]
    if not frames:
        return ""
    own_frames = [frame for frame in frames if not frame.filename.startswith(str(BUILT_IN))]
    innermost = (own_frames or frames)[-1]
    name = innermost.filename.rpartition("templates/")[2]
    return f"templates/{name}:{innermost.lineno}"


def _filters(writer: Writer) -> dict[str, Callable[..., Any]]:
    """Every filter, by the name that users' templates rely on."""
    registry = writer.record.registry
    filters: dict[str, Callable[..., Any]] = {
        "typeset": writer.title,
        "wrap": wrap,
        "one_line": _on_one_line,
        "columns": columns,
        "csv": csv_line,
        "json": as_json,
        "text": as_text,
        "counted": count,
        "listing": listing,
        "shorten": shorten,
        "said_once": with_shared_credit,
        "by_id": by_id,
        "cell_words": cell_words,
        "declared_fields": declared_fields,
        "by_part": evidence_by_part,
        "meaning": meaning_of_verdict,
        "other_links": partial(other_links, registry),
        "other_link_labels": partial(other_link_labels, registry),
    }
    for name in _WRITER_FILTERS:
        if hasattr(writer, name):
            filters[name] = getattr(writer, name)
    return filters


def _on_one_line(markup: str) -> Markup:
    """For `{% filter one_line %}`, which lets a template's own long paragraph be wrapped."""
    return Markup(" ").join(escape(markup).split())


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def csv_line(cells: list[Any]) -> str:
    """A line of CSV. A cell that a spreadsheet would run gets an apostrophe in front."""
    texts = []
    for cell in cells:
        text = printable(as_text(cell).strip())
        if text.startswith(_FORMULA_SIGNS):
            text = "'" + text
        texts.append(text)
    line = io.StringIO()
    csv.writer(line).writerow(texts)
    return line.getvalue().removesuffix("\r\n")
