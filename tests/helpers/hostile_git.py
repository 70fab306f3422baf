"""Legal settings of git, each of which changes what some command prints or does."""

import os
import shutil
import subprocess

SETTINGS = {
    "branch.main.mergeOptions": "--squash --ff-only",
    "color.ui": "always",
    "column.ui": "always",
    "core.abbrev": "4",
    "core.quotePath": "true",
    "core.useReplaceRefs": "true",
    "diff.autoRefreshIndex": "false",
    "diff.external": "true",
    "diff.noPrefix": "true",
    "diff.orderFile": "a file that is not there",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "oneline",
    # With this for a program, git prints words about any signature.
    "gpg.program": "false",
    "i18n.logOutputEncoding": "UTF-16",
    "log.date": "relative",
    "log.decorate": "full",
    "log.follow": "true",
    "log.mailmap": "true",
    "log.showSignature": "true",
    "merge.conflictStyle": "diff3",
    "merge.ff": "only",
    "merge.log": "true",
    "rerere.autoUpdate": "true",
    "rerere.enabled": "true",
    "status.branch": "true",
    "status.relativePaths": "true",
    "status.short": "true",
    "status.showUntrackedFiles": "all",
}
VARIABLES = {
    "GIT_DIFF_OPTS": "-u9",
    "GIT_EXTERNAL_DIFF": "true",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TRACE": "/dev/stdout",
    "GIT_TRACE2": "/dev/stdout",
    "LANGUAGE": "de",
}


def hostile_environment(names=(*SETTINGS, *VARIABLES)):
    """The variables that give git these of the settings and variables above."""
    environment = {name: VARIABLES[name] for name in names if name in VARIABLES}
    settings = [f"'{name}={SETTINGS[name]}'" for name in names if name in SETTINGS]
    if settings:
        environment["GIT_CONFIG_PARAMETERS"] = " ".join(settings)
    return environment


def sign_the_last_commit(folder):
    """Gives it a signature that nobody can verify, which needs no key."""
    header, _, message = folder.git("cat-file", "commit", "HEAD").stdout.partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n AAAA\n -----END PGP SIGNATURE-----"
    command = ["git", "hash-object", "-w", "-t", "commit", "--stdin"]
    commit = f"{header}\n{signature}\n\n{message}"
    name = subprocess.check_output(command, cwd=folder.root, input=commit, text=True)
    folder.git("update-ref", "HEAD", name.strip())


def wrap_git(monkeypatch, folder, script):
    """Puts a shell script on the PATH as `git`. In the script, $GIT is the real one."""
    folder.mkdir()
    wrapper = folder / "git"
    wrapper.write_text(f"#!/bin/sh\nGIT='{shutil.which('git')}'\n{script}\n")
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
