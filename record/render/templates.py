"""Jinja templates: the built-in ones, overridden by name from a record's templates/ folder."""

import csv
import io
import json
import os
import re
import traceback
from collections.abc import Callable, MutableMapping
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
from record.views.credit import said_once
from record.views.row import evidence_by_part

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the templates inside the package, and a checkout beside it.
BUILT_IN = next(
    folder for folder in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if folder.is_dir()
)
# A style sheet of the record's own, which is added after the built-in one.
CUSTOM_STYLE = "custom.css"
_BUILT_IN_NAME = "builtin/"
_needs_escaping = re.compile("[&<>'\"]").search


def _escaped_to_be_joined(value: Any) -> str:
    """As `markupsafe.escape`, which was 6% of a site's build, mostly for a wrapping that a page has no use for."""
    kind = type(value)
    if kind is Markup or (kind is str and not _needs_escaping(value)):
        return value  # type: ignore[no-any-return]
    return "" if kind is jinja2.Undefined else escape(value)


class _Template(jinja2.Template):
    @classmethod
    def from_code(cls, *arguments: Any, **options: Any) -> jinja2.Template:
        """Compiled templates call `escape` on each value that they write, and on nothing else."""
        template = super().from_code(*arguments, **options)
        template.root_render_func.__globals__["escape"] = _escaped_to_be_joined
        return template


class _KeysFirst(jinja2.Environment):
    """In a template, `row.items` is the view's key and not the dict's method."""

    template_class = _Template

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """They are copied for each page and each include, which is slow for Jinja's own chain of mappings."""
        return {**self.globals, **(d or {})}

    def join_path(self, template: str, parent: str) -> str:
        """An override that extends or imports its own name gets the built-in template."""
        return f"{_BUILT_IN_NAME}{template}" if template == parent else template


class _Sandbox(_KeysFirst, SandboxedEnvironment):
    """A record may come from someone else, and so may its templates."""


class Templates:
    def __init__(self, writer: Writer) -> None:
        own = writer.record.root / "templates"
        self.folders = (
            [own, BUILT_IN] if own.is_dir() and own.resolve() != BUILT_IN.resolve() else [BUILT_IN]
        )
        # Braces are too common in LaTeX to mark anything else there.
        marks = (
            ("<%", "%>", "<<", ">>", "<#", "#>")
            if writer.extension == "tex"
            else ("{%", "%}", "{{", "}}", "{#", "#}")
        )
        self._environment = (_Sandbox if len(self.folders) > 1 else _KeysFirst)(
            *marks,
            loader=jinja2.FunctionLoader(self._source),
            autoescape=writer.extension == "html",
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            cache_size=-1,
            extensions=["jinja2.ext.do"],
        )
        self.filters: dict[str, Callable[..., Any]] = self._environment.filters
        for name in (
            "plain",
            "prose",
            "inline",
            "ref",
            "work",
            "label",
            "title_of",
            "cell",
            "cite",
            "difference",
            "linked",
            "tag",
            "say",
            "in_place",
            "leading_to",
        ):
            if hasattr(writer, name):
                self.filters[name] = getattr(writer, name)
        self.filters["typeset"] = writer.title
        self.filters.update(
            wrap=wrap, columns=columns, csv=csv_line, json=as_json, text=as_text,
            counted=count, listing=listing, shorten=shorten, said_once=said_once, by_part=evidence_by_part,
        )  # fmt: skip

    def render(self, name: str, **values: Any) -> str:
        try:
            return self._environment.get_template(f"{name}.j2").render(values)
        except jinja2.TemplateSyntaxError as error:
            raise RecordError(f"templates/{error.name}:{error.lineno}: {error.message}") from None
        except RecordError:
            raise
        except Exception as error:
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if frame.filename.endswith(".j2")
            ]
            if len(self.folders) == 1 or not frames:
                raise
            own = [
                frame for frame in frames if not frame.filename.startswith(str(BUILT_IN))
            ] or frames
            place = f"templates/{own[-1].filename.rpartition('templates/')[2]}:{own[-1].lineno}"
            raise RecordError(
                f"{place}: the template failed: {type(error).__name__}: {error}"
            ) from None

    def find(self, name: str) -> Path | None:
        folders, name = (
            [BUILT_IN] if name.startswith(_BUILT_IN_NAME) else self.folders,
            name.removeprefix(_BUILT_IN_NAME),
        )
        paths = (
            folder / name for folder in folders if ".." not in name and not Path(name).is_absolute()
        )
        return next((path for path in paths if path.is_file()), None)

    def remarks(self) -> list[str]:
        """On each file of the record's own that overrides nothing, and that none of the others names."""
        own = {
            path.relative_to(self.folders[0]).as_posix(): path
            for path in self.folders[0].rglob("*")
            if self.folders[1:] and path.is_file()
        }
        own = {
            name: path
            for name, path in own.items()
            if path.name[0] not in ".#_" and not name.endswith("~")
        }
        known = (
            [
                CUSTOM_STYLE,
                *(path.relative_to(BUILT_IN).as_posix() for path in BUILT_IN.rglob("*.*")),
            ]
            if own
            else []
        )
        texts = b"".join(path.read_bytes() for name, path in own.items() if name.endswith(".j2"))
        strays = (
            name for name in sorted(own) if name not in known and os.fsencode(name) not in texts
        )
        return [
            f"templates/{name} is not used, since no template has that name; {did_you_mean(name, known)}"
            for name in strays
        ]

    def _source(self, name: str) -> tuple[str, str, None] | None:
        path = self.find(name)
        try:
            return (read_text(path, ENTRY_BYTES), str(path), None) if path else None
        except UnreadableError as error:
            raise RecordError(f"templates/{name}:{error.line}: {error}") from None


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def csv_line(cells: list[Any]) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = (printable(as_text(cell).strip()) for cell in cells)
    line = io.StringIO()
    csv.writer(line).writerow(
        "'" + text if text.startswith(("=", "+", "-", "@")) else text for text in texts
    )
    return line.getvalue().removesuffix("\r\n")
