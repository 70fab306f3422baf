import pytest
from browsers import FLAGS
from playwright.sync_api import sync_playwright
from support import program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)
