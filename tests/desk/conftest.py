import contextlib
import functools

import pytest
from browsers import FLAGS
from desks import RunningDesk
from playwright.sync_api import sync_playwright
from support import program


@pytest.fixture(scope="module")
def new_context():
    """Makes a browser context. Chromium starts only when the first is asked for."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def browser():
            path = program("chromium")
            playwright = stack.enter_context(sync_playwright())
            return playwright.chromium.launch(executable_path=path, args=FLAGS)

        yield lambda **options: browser().new_context(**options)


@pytest.fixture
def desk_on(new_context):
    """Starts the desk on a folder. Its pages must raise no error, and ask for nothing outside."""
    started = []

    def start(folder, *arguments):
        started.append(RunningDesk(folder, arguments, new_context))
        return started[-1]

    yield start
    for desk in started:
        desk.close()
    assert [fault for desk in started for fault in desk.faults] == []
