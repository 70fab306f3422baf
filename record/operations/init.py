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

# A new record.yaml.
_SETTINGS = """\
# yaml-language-server: $schema=schemas/record.schema.json
format: {format}
title: {title}
# rules:
#   stale: error            # error, warning or off, for any rule that is a warning by default
# remotes:
#   OTHER: https://example.org/record/{{id}}.html
"""
# The configuration of pre-commit.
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
# A GitHub workflow that validates the record and publishes its site.
_WORKFLOW = """\
# In the repository's settings, choose GitHub Actions as the source of Pages, and set the
# Actions variable RECORD_SOURCE to where pip finds litrecord, such as a git+https address.
name: record
on:
  pull_request:
  push:
permissions:
  contents: read
# Each run must know what the one before it published.
concurrency: record-${{{{ github.ref }}}}
jobs:
  validate:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: {folder}
    env:
      SOURCE: ${{{{ vars.RECORD_SOURCE }}}}
      BASE: ${{{{ github.event.pull_request.base.sha || github.event.before }}}}
      PUBLISHED_BRANCH: refs/heads/${{{{ github.event.repository.default_branch }}}}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: '3.12'
      - run: pip install "${{SOURCE:?Set the Actions variable RECORD_SOURCE}}"
      - name: Choose the commit to compare with
        run: |
          # A new branch, or a forced push, has no commit before it here.
          git cat-file -e "$BASE^{{commit}}" || BASE=HEAD
          git fetch origin '+refs/record/*:refs/record/*'
          # The push before this one may have failed its check, and never been published.
          if [ "$GITHUB_REF" = "$PUBLISHED_BRANCH" ] && git show-ref refs/record/published; then
            BASE=refs/record/published
            if ! git merge-base --is-ancestor "$BASE" HEAD; then
              # History was rewritten, so judge it as one commit on top of what was published.
              GIT_AUTHOR_DATE=$(git log --format=%aI "$BASE..HEAD" | sort | sed -n 1p)
              export GIT_AUTHOR_DATE
              git config user.name record
              git config user.email record@example.org
              git reset --soft "$BASE"
              git commit --allow-empty --message 'All that differs from what was published'
            fi
          fi
          echo "BASE=$BASE" >> "$GITHUB_ENV"
      - run: record validate --since "$BASE" --format github
      - run: record site -o "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{{{ runner.temp }}}}/site
  publish:
    if: github.ref == format('refs/heads/{{0}}', github.event.repository.default_branch)
    needs: validate
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{{{ steps.deploy.outputs.page_url }}}}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
      - uses: actions/checkout@v7
      - name: Remember what was published
        run: git push --force origin "$GITHUB_SHA:refs/record/published"
"""


class Started(NamedTuple):
    created: list[Path]
    # The files that were already there, and were left alone.
    kept: list[Path]


def start_record(root: Path, title: str, *, hook: bool, pages: bool, dry_run: bool) -> Started:
    """Write the files of an empty record. It needs no transaction, since nothing is changed."""
    if not dry_run:
        root.mkdir(parents=True, exist_ok=True)
    files = _record_files(root, title) | _repository_files(root, hook=hook, pages=pages)
    missing = {path: text.encode() for path, text in files.items() if not os.path.lexists(path)}
    if not dry_run:
        write_all(missing)
    kept = [path for path in files if path not in missing]
    return Started(list(missing), kept)


def _record_files(root: Path, title: str) -> dict[Path, str]:
    files = {
        root / SETTINGS: _SETTINGS.format(format=FORMAT, title=emit.flow(title)),
        root / ".gitignore": "/_site/\n",
        root / ".vscode/settings.json": _editor_settings(),
    }
    for kind in ENTRY_KINDS:
        if not (root / kind.folder).is_dir():
            files[root / kind.folder / ".gitkeep"] = ""
    for name, text in schema_files(BUILT_IN).items():
        files[root / "schemas" / name] = text
    return files


def _editor_settings() -> str:
    schemas = {}
    for kind in ENTRY_KINDS:
        schemas[f"./schemas/{kind.name}.schema.json"] = f"{kind.folder}/**/*.yaml"
    return json.dumps({"yaml.schemas": schemas}, indent=2) + "\n"


def _repository_files(root: Path, *, hook: bool, pages: bool) -> dict[Path, str]:
    """The files that pre-commit and GitHub look for at the top of the repository."""
    # The record's folder, from the top of the repository.
    folder = ""
    if root.is_dir():
        folder = Git(root).prefix.rstrip("/")
    way_up = "../" * len(Path(folder).parts)
    top = Path(os.path.normpath(root / way_up))

    files = {}
    if hook:
        command = emit.flow(_hook_command(folder))
        files[top / ".pre-commit-config.yaml"] = _HOOK.format(command=command)
    if pages:
        directory = emit.flow(folder or ".")
        files[top / ".github/workflows/record.yml"] = _WORKFLOW.format(folder=directory)
    return files


def _hook_command(folder: str) -> str:
    if not folder:
        return "record validate --staged"
    return shlex.join(["record", "-C", folder, "validate", "--staged"])
