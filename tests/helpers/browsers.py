"""Opening a site in Chromium."""

import contextlib

from playwright.sync_api import expect

# The machine may be busy, and the first answer of a desk includes loading the record.
expect.set_options(timeout=15_000)

# These keep Chromium from reaching for a graphics card or the network.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextlib.contextmanager
def watched(browser, base, **options):
    """A page that must raise no error, and ask for nothing outside the site."""
    page = browser.new_page(base_url=base, **options)
    page.requested = []
    faults = []

    def note_errors(message):
        if message.type == "error":
            faults.append(message.text)

    page.on("request", lambda request: page.requested.append(request.url))
    page.on("console", note_errors)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    yield page
    page.close()
    assert faults == []
    assert [url for url in page.requested if not url.startswith(base)] == []
