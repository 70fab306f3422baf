"""Which works have which files as their papers."""

import filecmp
import os
from collections import defaultdict
from pathlib import Path

from record.engine.snapshot import Snapshot
from record.importing.filing import Filing
from record.papers.paths import path_of_paper


def works_by_paper(record: Snapshot) -> dict[str, list[str]]:
    """The ids of the works whose `file` each is, by its real path."""
    works = defaultdict(list)
    for work in record.works():
        if work.file:
            works[real_path(record.root, work.file)].append(work.id)
    return dict(works)


def real_path(root: Path, file: str) -> str:
    """One spelling for all the ways in which a work's `file` may name the same file."""
    return os.path.realpath(path_of_paper(root, file))


def paper_of(filing: Filing, work_id: str) -> str:
    """The work's `file`, which this import may have given it."""
    file: str = filing.pending(work_id).get("file") or filing.catalogue.outlines[work_id].file
    return file


def is_a_copy(filing: Filing, work_id: str, path: Path) -> bool:
    """Whether the work's paper has the same bytes as this file."""
    paper = real_path(filing.record.root, paper_of(filing, work_id))
    try:
        return filecmp.cmp(paper, path, shallow=False)
    except OSError:
        return False
