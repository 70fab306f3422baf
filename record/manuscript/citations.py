"""The citations in a manuscript and in the files that it includes."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from record.manuscript import pandoc, typst
from record.manuscript.latex import Latex
from record.manuscript.signs import Mark, Sign
from record.model.errors import RecordError
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text

_DEEPEST = 50
_LATEX = (".tex", ".ltx", ".rnw")
MANUSCRIPTS = (*_LATEX, ".typ", ".md", ".markdown", ".qmd", ".rmd")


class Spot(NamedTuple):
    file: Path
    line: int
    column: int
    text: str
    # KEY; INCLUDE for a file that is missing; or UNFOLLOWED.
    sign: Sign

    @property
    def is_key(self) -> bool:
        return self.sign is Sign.KEY


def citations_in(
    main: Path, unsaved: Mapping[str, str], is_known: Callable[[str], bool]
) -> list[Spot]:
    """`unsaved` holds, by real path, the text that stands in for a file's. `is_known` tells the record's keys."""
    suffix, seen = main.suffix.lower(), set[str]()
    marks_in: Callable[[str], Iterator[Mark]]
    marks_in = (
        typst.marks if suffix == ".typ" else Latex().marks if suffix in _LATEX else pandoc.marks
    )

    def spots_in(file: Path, depth: int) -> Iterator[Spot]:
        seen.add(os.path.realpath(file))
        text = _text_of(file, unsaved)
        starts = [0, *(match.end() for match in re.finditer("\n", text))]
        for offset, value, sign in marks_in(text):
            line, included = (
                bisect_right(starts, offset),
                sign is Sign.INCLUDE and _included(main, file, value),
            )
            if not included or depth > _DEEPEST:
                yield Spot(
                    file,
                    line,
                    offset - starts[line - 1] + 1,
                    value,
                    Sign.UNFOLLOWED if included else sign,
                )
            elif os.path.realpath(included) not in seen:
                yield from spots_in(included, depth + 1)

    spots = list(spots_in(main, 0))
    labels = {spot.text for spot in spots if spot.sign is Sign.LABEL}

    def is_a_label(key: str) -> bool:
        return not is_known(key) and (
            key in labels or (suffix != ".typ" and pandoc.is_like_a_cross_reference(key))
        )

    return [
        spot._replace(sign=Sign.KEY) if spot.sign is Sign.KEY_OR_LABEL else spot
        for spot in spots
        if spot.sign is not Sign.LABEL
        and not (spot.sign is Sign.KEY_OR_LABEL and is_a_label(spot.text))
    ]


def _text_of(file: Path, unsaved: Mapping[str, str]) -> str:
    real = os.path.realpath(file)
    try:
        return re.sub(
            r"\r\n?", "\n", unsaved[real] if real in unsaved else read_text(file, IMPORT_BYTES)
        )
    except UnreadableError as error:
        raise RecordError(f"{file}:{error.line}: {error}") from None


def _included(main: Path, file: Path, name: str) -> Path | None:
    name = name.replace("\0", "")
    if main.suffix.lower() in _LATEX:
        choices = [
            folder / (name + end) for folder in (main.parent, file.parent) for end in (".tex", "")
        ]
    else:
        folders = (
            (file.parent, main.parent)
            if main.suffix.lower() == ".typ"
            else (main.parent, file.parent)
        )
        choices = [folder / name.lstrip("/") for folder in folders]
    return next(filter(os.path.isfile, choices), None)
