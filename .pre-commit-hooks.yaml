- id: record
  name: record validate
  description: Check the staged record, and refuse edits that no correction records.
  entry: record validate --staged
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
  # Deleted files are never passed to a hook, and deleting a cited work must be caught.
  always_run: true
  pass_filenames: false
  # Warnings do not fail the hook, and would otherwise be hidden.
  verbose: true
