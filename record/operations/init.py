"""Starting a record."""

import json
import os
import shlex
from pathlib import Path
from typing import NamedTuple

from record.model.kinds import ENTRY_KINDS
from record.model.registry import BUILT_IN
from record.model.schemas import schema_files
from record.model.vocabulary import FORMAT
from record.store.atomic import write_all
from record.store.files import SETTINGS
from record.store.git import Git
from record.syntax import emit

_SETTINGS = """\
# yaml-language-server: $schema=schemas/record.schema.json
format: {format}
title: {title}
# rules:
#   stale: error            # error, warning or off, for any rule that is a warning by default
# remotes:
#   OTHER: https://example.org/record/{{id}}.html
"""
_HOOK = """\
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: record
        name: record validate
        entry: {command}
        language: system
        stages: [pre-commit, pre-merge-commit]
        always_run: true
        pass_filenames: false
        verbose: true
"""
_WORKFLOW = """\
# In the repository's settings, choose GitHub Actions as the source of Pages, and set the
# Actions variable RECORD_SOURCE to where pip finds litrecord, such as a git+https address.
name: record
on:
  pull_request:
  push:
permissions:
  contents: read
jobs:
  validate:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: {folder}
    env:
      SOURCE: ${{{{ vars.RECORD_SOURCE }}}}
      BASE: ${{{{ github.event.pull_request.base.sha || github.event.before }}}}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: '3.12'
      - run: pip install "${{SOURCE:?Set the Actions variable RECORD_SOURCE}}"
      # A new branch, or a forced push, has no commit before it here.
      - run: git cat-file -e "$BASE^{{commit}}" || echo "BASE=HEAD" >> "$GITHUB_ENV"
      - run: record validate --since "$BASE" --format github
      - run: record site -o "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{{{ runner.temp }}}}/site
  publish:
    if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
    needs: validate
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{{{ steps.deploy.outputs.page_url }}}}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
"""


class Started(NamedTuple):
    created: list[Path]
    kept: list[Path]


def start_record(root: Path, title: str, *, hook: bool, pages: bool, dry_run: bool) -> Started:
    """There is no record yet to hold a transaction. Files that are already there are left alone."""
    if not dry_run:
        root.mkdir(parents=True, exist_ok=True)
    files = _starting_files(root, title, hook=hook, pages=pages)
    missing = {path: data for path, data in files.items() if not os.path.lexists(path)}
    if not dry_run:
        write_all(missing)
    return Started(list(missing), [path for path in files if path not in missing])


def _starting_files(root: Path, title: str, *, hook: bool, pages: bool) -> dict[Path, bytes]:
    schemas = {
        f"./schemas/{kind.name}.schema.json": f"{kind.folder}/**/*.yaml" for kind in ENTRY_KINDS
    }
    files = {
        root / SETTINGS: _SETTINGS.format(format=FORMAT, title=emit.flow(title)),
        root / ".gitignore": "/_site/\n",
        root / ".vscode/settings.json": json.dumps({"yaml.schemas": schemas}, indent=2) + "\n",
        **{
            root / kind.folder / ".gitkeep": ""
            for kind in ENTRY_KINDS
            if not (root / kind.folder).is_dir()
        },
        **{root / "schemas" / name: text for name, text in schema_files(BUILT_IN).items()},
    }
    # Git and GitHub look for these at the top of the repository.
    folder = Git(root).prefix.rstrip("/") if root.is_dir() else ""
    top = Path(os.path.normpath(root / ("../" * len(Path(folder).parts))))
    if hook:
        command = shlex.join(
            ["record", *(["-C", folder] if folder else []), "validate", "--staged"]
        )
        files[top / ".pre-commit-config.yaml"] = _HOOK.format(command=emit.flow(command))
    if pages:
        files[top / ".github/workflows/record.yml"] = _WORKFLOW.format(
            folder=emit.flow(folder or ".")
        )
    return {path: text.encode() for path, text in files.items()}
