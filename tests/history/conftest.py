"""The tests of the guard and the merge run again with git set up to mislead the command.

A few do so in the usual run, and all of them where LONG_RUNS is set.
"""

import pytest
from hostile_git import hostile_environment
from support import Folder, scaled

MODULES = ("test_baseline", "test_guard", "test_merge", "test_no_past")
USUAL_MODULES = ("test_baseline",)


def pytest_generate_tests(metafunc):
    if metafunc.module.__name__.endswith(scaled(usual=USUAL_MODULES, long=MODULES)):
        metafunc.parametrize("git_settings", ["plain git", "hostile git"], indirect=True)


@pytest.fixture(autouse=True)
def git_settings(request, monkeypatch):
    if getattr(request, "param", "") != "hostile git":
        return
    hostile = hostile_environment()
    for name, value in hostile.items():
        monkeypatch.setenv(name, value)
    run_git = Folder.git

    def run_plain_git(folder, *arguments, **options):
        """The test's own steps, such as a merge, must still do what they say."""
        with pytest.MonkeyPatch.context() as patch:
            for name in hostile:
                patch.delenv(name)
            return run_git(folder, *arguments, **options)

    monkeypatch.setattr(Folder, "git", run_plain_git)
