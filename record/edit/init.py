"""Starting a record."""

import json
import os
import shlex
from pathlib import Path

from record.edit import emit
from record.loading.files import SETTINGS
from record.loading.git import Git
from record.model import ids
from record.model.schemas import schema_files
from record.model.vocabulary import FORMAT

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
repos:
  - repo: local
    hooks:
      - id: record
        name: record validate
        entry: {command}
        language: system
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
      BASE: ${{{{ github.event.pull_request.base.sha || 'HEAD' }}}}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: pip install "${{SOURCE:?Set the Actions variable RECORD_SOURCE}}"
      - run: record validate --since "$BASE" --format github
      - run: record site -o "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v3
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
        uses: actions/deploy-pages@v4
"""


def starting_files(root: Path, title: str, *, hook: bool, pages: bool) -> dict[Path, bytes]:
    """All that a new record holds. The caller writes those that are not there yet."""
    schemas = {f"./schemas/{kind}.schema.json": f"{folder}/**/*.yaml" for kind, folder in ids.FOLDERS.items()}
    files = {
        root / SETTINGS: _SETTINGS.format(format=FORMAT, title=emit.flow(title)),
        root / ".gitignore": "/_site/\n",
        root / ".vscode/settings.json": json.dumps({"yaml.schemas": schemas}, indent=2) + "\n",
        **{root / folder / ".gitkeep": "" for folder in ids.FOLDERS.values() if not (root / folder).is_dir()},
        **{root / "schemas" / name: text for name, text in schema_files().items()},
    }
    # Git and GitHub look for these at the top of the repository.
    folder = Git(root).prefix.rstrip("/") if root.is_dir() else ""
    top = Path(os.path.normpath(root / ("../" * len(Path(folder).parts))))
    if hook:
        command = shlex.join(["record", *(["-C", folder] if folder else []), "validate", "--staged"])
        files[top / ".pre-commit-config.yaml"] = _HOOK.format(command=emit.flow(command))
    if pages:
        files[top / ".github/workflows/record.yml"] = _WORKFLOW.format(folder=emit.flow(folder or "."))
    return {path: text.encode() for path, text in files.items()}
